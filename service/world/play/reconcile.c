/* Bringing a room or player up to date with the content, at a swap and at load. Live state stays:
 * an edit never locks a door again, refills a crate or brings back what was taken. */
#include "base/hash.h"
#include "world/play/play.h"

static void rebind_player(struct world *world, struct player *player, bool rules_edited) {
    struct holder carried = {&player->entity, PLACE_CARRIED};
    index_refile(world, &carried);
    player->edited = rules_edited;
    EACH_NESTED(instance, &carried)
    player->edited |= definitions_item_was_edited(instance->now.item);
}

/* Of a player, an object or a store. Returns whether the last swap edited the item of any. */
static bool reconcile_instances(struct world *world, struct entity *owner) {
    bool edited = false;
    for (struct holder holder = {owner}; holder_next(&holder);) {
        EACH_NESTED(instance, &holder) {
            struct holder inside = holder_inside(instance);
            if (instance->contents) index_refile(world, &inside);
            spoilage_reconcile(world, instance);
            edited |= definitions_item_was_edited(instance->now.item);
        }
    }
    return edited;
}

static void reconcile_facts(struct world *world, struct player *player) {
    struct context context = context_for_player(world, player, "content", NULL);
    money_reconcile(&context);
    random_save_secrets(world, &player->entity);
}

void reconcile_player(struct world *world, struct player *player) {
    reconcile_facts(world, player);
    reconcile_instances(world, &player->entity);
}

void reconcile_store(struct world *world, struct shared_store *store) {
    if (!store->is_copy) reconcile_instances(world, &store->entity);
    invalidate_store_readers(world, store);
}

static const struct placed *placed_today(const struct context *context, struct object *object) {
    if (object->bearer) return character_player_object(context->world, object->bearer);
    if (object->origin == ORIGIN_LAYOUT)
        return definitions_layout_object(context->world, context->room->layout, object->id);
    if (object->origin == ORIGIN_DROPPED)
        return object->ground ? object->ground->now.item->ground : NULL;
    return spawned_placed(context, object->spawned);
}

static void redefine_object(const struct context *context, struct object *object) {
    const struct placed *placed = placed_today(context, object);
    EDIT(context->world, object, next) {
        next->placed = placed;
        if (!placed) continue;
        text_list states = placed->interactable->states;
        if (!next->state || !text_listed(states, next->state))
            next->state = definitions_intern(context->world, !states.count ? NULL
                                                             : next->state ? states.at[0]
                                                                           : placed->state);
        next->body.shape = placed->body.shape;
        if (!next->moved && !object->bearer) next->body.frame = placed->body.frame;
    }
    index_refile(context->world, &(struct holder){&object->entity, PLACE_CONTAINER});
}

static const struct dialogue_node *node_find(const struct dialogue *dialogue, const char *id) {
    EACH(const struct dialogue_node, node, dialogue->nodes)
        if (text_equal(node->id, id)) return node;
    return NULL;
}

/* The use's option in the new content, or NULL if it is not there unchanged. */
static const struct option *option_today(struct world *world, struct use *use) {
    const struct option *old = use->now.option;
    const struct interactable *interactable = interactable_of(world, use->object);
    if (use->item) {
        const struct item_use *today = use->item->use;
        return today && today->option.fingerprint == old->fingerprint ? &today->option : NULL;
    }
    if ((use->scripted != NULL) != script_defines(world, &interactable->script, HOOK_OPTIONS))
        return NULL;
    if (use->scripted) {
        const struct option *own = use_compile_option(world, use, old->source);
        return own && own->fingerprint == old->fingerprint ? own : NULL;
    }
    EACH(const struct option, option, interactable->options)
        if (text_equal(option->id, old->id) && option->fingerprint == old->fingerprint)
            return option;
    return NULL;
}

static bool rebind_use(struct world *world, struct use *use) {
    const struct option *option =
        !use->object || use->object->now.placed ? option_today(world, use) : NULL;
    if (!option) return false;
    EDIT(world, use, next) {
        next->option = option;
        if (next->node) next->node = node_find(option->dialogue, next->node->id);
    }
    return true;
}

static bool is_the_stack_of(const struct object *object, const struct placed *placed) {
    if (!object->ground || !placed->stack.item) return !object->ground && !placed->stack.item;
    return items_equal(object->ground->now.item, placed->stack.item);
}

static void reconcile_object(const struct context *context, struct object *object) {
    const struct placed *placed = object->now.placed;
    if (!object->now.exists) return;
    if (object->origin == ORIGIN_DROPPED && placed) object_schedule_decay(context->world, object);

    if (object->now.presence == PRESENCE_HERE && (!placed || !is_the_stack_of(object, placed))) {
        while (object->uses) use_finish(context->world, object->uses, "content");
        object_remove(context, object, PRESENCE_WITHDRAWN);
    }
    if (object->now.presence != PRESENCE_WITHDRAWN || !placed) return;
    /* An item was destroyed when it was withdrawn, but a container's contents spilled. */
    if (placed->stack.item) {
        if (object_has_stack_left(object, &placed->stack))
            object_begin(context, object, placed, NULL);
        return;
    }
    EDIT(context->world, object, next) next->presence = PRESENCE_HERE;
}

static void place_if_missing(const struct context *context, const char *id) {
    const struct placed *placed =
        definitions_layout_object(context->world, context->room->layout, id);
    if (placed && !map_get(&context->room->objects, id))
        object_begin(context, object_new(context->room, id, ORIGIN_LAYOUT, NULL), placed, NULL);
}

void reconcile_missing_objects(const struct context *context) {
    EACH(const struct placed, placed, context->room->layout->objects)
        place_if_missing(context, placed->id);
}

void reconcile_freed_ids(struct world *world) {
    for (size_t i = 0; i < world->journal.entries.count; i++) {
        const struct object *object = (const struct object *)world->journal.entries.at[i].entity;
        if (object->entity.kind != ENTITY_OBJECT || object->now.exists || !object->room->now.exists)
            continue;
        struct context context = context_for_room(world, object->room, "content", NULL);
        place_if_missing(&context, object->id);
    }
}

static void rebind_layout(struct world *world, struct room *room) {
    const struct layout *old = room->layout;
    room->layout = catalogue_layout(world->catalogue, old->definition.id);
    if (!text_equal(old->rules.json, room->layout->rules.json))
        emit_on_commit_to_room(world, room, NULL, describe_setting(room, EVENT_RULES));
    if (old->solids_fingerprint != room->layout->solids_fingerprint)
        emit_on_commit_to_room(world, room, NULL, describe_setting(room, EVENT_SOLIDS));
    if (!vars_equal(old->vars, room->layout->vars) ||
        json_hash(json_get(old->definition.source, "show")) !=
            json_hash(json_get(room->layout->definition.source, "show")))
        invalidate_room_vars(world, room,
                             old->show.count || room->layout->show.count ? STALE_FOR_ALL
                                                                         : STALE_FOR_HOSTS);
}

/* What an edit touches in one room. */
struct edit {
    object_pointers objects; /* By id. */
    text_list new_ids;       /* Of layout objects that the room may lack. */
    bool layout_edited, instances_edited;
};

static void reconcile_holdings(struct world *world, struct room *room, const struct edit *edit) {
    random_save_secrets(world, &room->entity);
    EACH(struct player *, player, room->players)
        (edit->instances_edited ? reconcile_player : reconcile_facts)(world, *player);
    if (!edit->instances_edited) return;
    object_pointers objects = room_objects(world, room);
    EACH(struct object *, object, objects) {
        bool edited = reconcile_instances(world, &(*object)->entity);
        if (edited && object_is_here(&(*object)->now) &&
            describe_object(world, *object).contents.count)
            invalidate_object(world, *object, STALE_FOR_ALL, PART_ITEMS);
    }
}

/* Everything is rebound before anything runs, so that no wiring meets the old content. */
static void reconcile_room(const struct context *context, const struct edit *edit) {
    struct world *world = context->world;
    struct room *room = context->room;
    EACH(struct object *, object, edit->objects) redefine_object(context, *object);
    EACH(struct player *, player, room->players)
        if ((*player)->object) redefine_object(context, (*player)->object);
    reconcile_holdings(world, room, edit);

    struct use **broken = SCRATCH(world, struct use *, room->players.count);
    size_t broken_count = 0;
    EACH(struct player *, player, room->players) {
        struct use *use = (*player)->use;
        if (use && !rebind_use(world, use)) broken[broken_count++] = use;
    }
    EACH(const char *const, id, edit->new_ids) place_if_missing(context, *id);
    for (size_t i = 0; i < broken_count; i++) use_finish(world, broken[i], "content");
    EACH(struct object *, object, edit->objects) reconcile_object(context, *object);

    EACH(struct player *, player, room->players) {
        struct context theirs = context_for_player(world, *player, "content", context->refusal);
        player_object_update(world, *player);
        invalidate_menu(world, *player);
        bool edited = edit->layout_edited || (*player)->edited;
        if (edited && (*player)->online) zones_update(&theirs, NULL);
        /* A prompt may depend on any definition. */
        (edited ? invalidate_inventory : invalidate_view)(world, *player);
    }
}

void reconcile_loaded_room(struct world *world, struct room *room) {
    struct refusal refusal;
    struct context context = context_for_room(world, room, "content", &refusal);
    size_t count = room->layout->objects.count;
    const char **ids = SCRATCH(world, const char *, count);
    for (size_t i = 0; i < count; i++) ids[i] = room->layout->objects.at[i].id;
    reconcile_room(&context, &(struct edit){room_objects(world, room), {ids, count}, true, true});
}

/* Of those that were dropped or spawned, the ones whose definition or decay has changed. */
static void find_edited_additions(const struct context *context, bool decay_edited,
                                  object_pointers *edited) {
    struct world *world = context->world;
    struct search all = search_added_objects(world, context->room);
    for (size_t i = all.first; i < all.end; i++) {
        struct object *object = world->found.at[i];
        if (object->now.placed != placed_today(context, object) ||
            (decay_edited && object->origin == ORIGIN_DROPPED))
            edited->at[edited->count++] = object;
    }
    search_end(world, all);
}

void reconcile_edited_room(struct world *world, struct room *room, bool additions_edited) {
    struct refusal refusal;
    struct context context = context_for_room(world, room, "content", &refusal);
    const struct layout *old = room->layout;
    rebind_layout(world, room);
    bool decay_edited = old->rules.ground_expire_ms != room_rules(room)->ground_expire_ms;
    text_list ids = definitions_edited_objects(world, room->layout);
    size_t added = additions_edited || decay_edited ? (size_t)room->added[QUOTA_OBJECTS] : 0;

    object_pointers objects = {SCRATCH(world, struct object *, ids.count + added), 0};
    EACH(const char *const, id, ids) {
        struct object *object = map_get(&room->objects, *id);
        if (object && object->origin == ORIGIN_LAYOUT) objects.at[objects.count++] = object;
    }
    if (added) find_edited_additions(&context, decay_edited, &objects);
    objects_sort_by_id(objects);
    bool layout_edited = old->definition.fingerprint != room->layout->definition.fingerprint;
    reconcile_room(&context, &(struct edit){objects, ids, layout_edited, world->instances_edited});
}

/* Of all that a player's inventory and character follow from, but for their own items. */
static uint64_t rules_fingerprint(const struct catalogue *catalogue) {
    uint64_t hash = hash_integer(json_hash(json_get(catalogue->pack, "rules")),
                                 json_hash(json_get(catalogue->pack, "encumbrance")));
    EACH(const struct definition *const, effect, catalogue->definitions[COLLECTION_EFFECTS])
        hash = hash_integer(hash, (*effect)->fingerprint);
    return hash;
}

bool reconcile_begin_swap(struct world *world, const struct catalogue *catalogue) {
    bool rules_edited = rules_fingerprint(world->catalogue) != rules_fingerprint(catalogue);
    world->catalogue = catalogue;
    if (world->scripts) world->scripts->forget(world->scripts);
    bool additions_edited = definitions_begin_swap(world);
    additions_edited |= spawned_recompile_all(world);
    MAP_EACH(struct player, player, &world->players) rebind_player(world, player, rules_edited);
    MAP_EACH(struct shared_store, store, &world->stores) {
        struct holder holder = holder_of_store(store);
        store->kind = catalogue_store(catalogue, store_name_of(store->address).kind);
        index_refile(world, &holder);
    }
    return additions_edited;
}

void reconcile_roomless_players(struct world *world) {
    MAP_EACH(struct player, player, &world->players) {
        if (player->now.room || !player->now.exists) continue;
        (world->instances_edited ? reconcile_player : reconcile_facts)(world, player);
        if (player->sent_inventory.shown && player->edited) invalidate_inventory(world, player);
    }
}
