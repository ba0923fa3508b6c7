/* Erasing a player from all that is loaded. What is theirs is destroyed. What only names them is
 * somebody else's, so it stays and gets the alias: a store whose key is their id may be a guild's.
 *
 * Instances change through the ledger as ever, and the store then rewrites the ledger to match. */
#include "world/commit.h"
#include "world/play/play.h"
#include "world/rules/items/items.h"

struct eraser {
    struct context context;
    const struct erasure *erasure;
    bool changed; /* By erased(), since it was last cleared. */
};

static const char *erased(struct eraser *eraser, enum text_form form, const char *text) {
    const char *result =
        erasure_apply(eraser->erasure, form, text, &eraser->context.world->scratch);
    eraser->changed |= result != text;
    return result;
}

static void erase_in_owned_text(struct eraser *eraser, char **player) {
    const char *result = erased(eraser, FORM_PLAYER, *player);
    if (result == *player) return;
    free(*player);
    *player = mem_text(result);
}

static void erase_in_instance(struct eraser *eraser, struct instance *instance) {
    struct traits traits = instance->now.traits;
    eraser->changed = false;
    EACH(const struct var, var, instance->now.traits.vars) {
        const char *text = erased(eraser, FORM_TEXT, var->value.text);
        if (text != var->value.text)
            traits.vars = vars_with(&eraser->context.world->scratch, traits.vars,
                                    (struct var){var->name, {.text = text}});
    }
    if (eraser->changed) instance_set_traits(&eraser->context, instance, traits);
}

static void erase_in_belongings(struct eraser *eraser, struct entity *owner) {
    struct world *world = eraser->context.world;
    for (struct holder holder = {owner}; holder_next(&holder);)
        EACH_NESTED(instance, &holder) erase_in_instance(eraser, instance);
    for (struct fact *fact = *facts_of(owner), *next; fact; fact = next) {
        next = fact->next;
        eraser->changed = false;
        const char *name = fact->kind == FACT_VAR     ? erased(eraser, FORM_TEXT, fact->name)
                           : fact->kind == FACT_GROUP ? erased(eraser, FORM_GROUP, fact->name)
                                                      : fact->name;
        struct scalar value = {fact->now.value,
                               erased(eraser, fact_text_form(fact->kind), fact->now.text)};
        if (name != fact->name) journal_set_exists(world, &fact->entity, false);
        if (eraser->changed) fact_set_scalar(world, owner, fact->kind, name, value);
    }
}

static void erase_in_timer(struct eraser *eraser, struct timer *timer) {
    struct timer_record record = export_timer(timer);
    eraser->changed = false;
    if (timer->kind == TIMER_ACTIONS || timer->kind == TIMER_OBJECT || timer->kind == TIMER_PLAYER)
        record.name = erased(eraser, FORM_TEXT, record.name);
    record.player = erased(eraser, FORM_PLAYER, record.player);
    record.target = erased(eraser, FORM_PLAYER, record.target);
    record.added_by = erased(eraser, FORM_PLAYER, record.added_by);
    record.actions = erased(eraser, FORM_JSON, record.actions);
    record.params = erased(eraser, FORM_VARS, record.params);
    if (!eraser->changed) return;
    journal_set_exists(eraser->context.world, &timer->entity, false);
    timer_set_from(eraser->context.world, timer->owner, &record);
}

static void commit(struct world *world) {
    world->journal.cannot_wait = true;
    commit_change(world);
}

/* Its uses point into what it was spawned from, so they end first. */
static void respawn_as(struct eraser *eraser, struct object *object, const char *json) {
    struct world *world = eraser->context.world;
    world->journal.cannot_wait = true;
    while (object->uses) use_finish(world, object->uses, "admin");
    commit(world);
    if (!object->now.exists) return;
    struct spawned *old = object->spawned;
    object->spawned = definitions_hold_spawned(world, json);
    const struct placed *placed =
        object->now.placed ? spawned_placed(&eraser->context, object->spawned) : NULL;
    if (object->now.placed && !placed)
        object_remove(&eraser->context, object, PRESENCE_GONE);
    else
        EDIT(world, object, next) next->placed = placed;
    commit(world);
    definitions_release_spawned(world, old);
}

/* Who added an object, and what from, are fixed in any other change. So they are saved from here.
 */
static void erase_in_origin(struct eraser *eraser, struct object *object) {
    struct world *world = eraser->context.world;
    if (!object->now.exists || object->origin == ORIGIN_LAYOUT || object->bearer) return;
    eraser->changed = false;
    const char *added_by = erased(eraser, FORM_PLAYER, object->added_by);
    if (eraser->changed) {
        usage_add(object->room, QUOTA_OBJECTS, added_by, 1);
        usage_add(object->room, QUOTA_OBJECTS, object->added_by, -1);
        erase_in_owned_text(eraser, &object->added_by);
    }
    const char *was = object->spawned ? object->spawned->json : NULL,
               *json = erased(eraser, FORM_JSON, was);
    if (json != was) respawn_as(eraser, object, json);
    struct record record;
    if (eraser->changed && export_entity(&object->entity, &record))
        world->listener->save(world->listener, &record);
}

static void erase_in_room(struct eraser *eraser, struct room *room) {
    struct world *world = eraser->context.world;
    eraser->context.room = room;
    erase_in_owned_text(eraser, &room->owner);
    const char *group = erased(eraser, FORM_GROUP, room->group->id);
    if (group != room->group->id) {
        group_remove_room(world, room);
        group_add_room(world, group, room);
    }
    object_pointers objects = room_objects(world, room);
    EACH(struct object *, object, objects) erase_in_origin(eraser, *object);
    objects = room_objects(world, room);
    EACH(struct object *, object, objects) erase_in_belongings(eraser, &(*object)->entity);
    erase_in_belongings(eraser, &room->entity);
    pointer_vec timers = {0};
    MAP_EACH(struct timer, timer, &room->timers) VEC_PUSH(timers, timer);
    EACH(void *, timer, timers) erase_in_timer(eraser, *timer);
    VEC_FREE(timers);
    commit(world);
}

static void erase_in_player(struct eraser *eraser, struct player *player) {
    struct world *world = eraser->context.world;
    eraser->context.room = player->now.room;
    erase_in_belongings(eraser, &player->entity);
    for (struct timer *timer = player->timers, *next; timer; timer = next) {
        next = timer->next;
        erase_in_timer(eraser, timer);
    }
    const char *room = erased(eraser, FORM_LABEL, player->now.travel.room);
    if (room != player->now.travel.room)
        EDIT(world, player, next) next->travel.room = room;
    commit(world);
}

/* Where what is in the store is to go: itself, unless its key names the player. NULL if that has to
 * be loaded. */
static struct shared_store *successor_of(struct eraser *eraser, struct shared_store *store) {
    const char *address = erased(eraser, FORM_ADDRESS, store->address);
    if (address == store->address || (!store->contents && !store->mail && !store->facts))
        return store;
    return waiting_require_store(eraser->context.world, address);
}

static void erase_in_store(struct eraser *eraser, struct shared_store *store) {
    struct world *world = eraser->context.world;
    struct shared_store *successor = successor_of(eraser, store);
    eraser->context.room = NULL;
    erase_in_belongings(eraser, &store->entity);
    if (erased(eraser, FORM_PLAYER, store->forwarded_to) != store->forwarded_to) {
        free(store->forwarded_to);
        store->forwarded_to = NULL;
    }
    if (successor && successor != store) {
        for (const struct fact *fact = store->facts; fact; fact = fact->next)
            fact_set_scalar(world, &successor->entity, fact->kind, fact->name,
                            (struct scalar){fact->now.value, fact->now.text});
        struct holder holder = holder_of_store(store);
        for (struct instance **first = holder_list(&holder); *first;) {
            struct slot slot = (*first)->now.slot;
            slot.holder.owner = &successor->entity;
            instance_move(&eraser->context, *first, slot);
        }
        facts_clear(world, &store->entity, false);
    }
    commit(world);
}

/* Whoever next has this id starts afresh. */
static void delete_player(struct eraser *eraser, struct player *player,
                          struct shared_store *mailbox) {
    struct world *world = eraser->context.world;
    membership_erase_player(world, player, mailbox, eraser->context.actor);
    EDIT(world, player, next)
        *next = (struct player_state){.selected = NO_SLOT, .look.z = 1, .epoch = next->epoch};
    commit(world);
    player_rename(player, player->id);
    free(player->login);
    player->login = NULL;
}

bool world_erase_everywhere(struct world *world, struct player *player,
                            const struct erasure *erasure, const char *admin) {
    commit_begin(world);
    struct refusal refusal;
    struct eraser eraser = {context_for_room(world, NULL, "erase", &refusal), erasure};
    eraser.context.actor = admin;
    struct shared_store *mailbox =
        waiting_require_store(world, arena_format(&world->scratch, MAIL_KIND "/%s", player->id));
    pointer_vec stores = {0};
    MAP_EACH(struct shared_store, store, &world->stores)
        if (!store->is_copy) VEC_PUSH(stores, store);
    EACH(void *, store, stores)
        if (*store != mailbox) successor_of(&eraser, *store);

    bool is_ready = !commit_must_wait(world);
    if (is_ready) {
        delete_player(&eraser, player, mailbox);
        EACH(void *, store, stores) erase_in_store(&eraser, *store);
        MAP_EACH(struct room, room, &world->rooms)
            if (room->now.exists) erase_in_room(&eraser, room);
        MAP_EACH(struct player, other, &world->players)
            if (other->now.exists) erase_in_player(&eraser, other);
    }
    VEC_FREE(stores);
    return is_ready;
}
