#include "world/reconcile.h"

#include "base/hash.h"
#include "base/text.h"
#include "world/bindings.h"
#include "world/change.h"
#include "world/index.h"
#include "world/journal.h"
#include "world/objects.h"
#include "world/scripts.h"
#include "world/space.h"
#include "world/spawned.h"
#include "world/stowing.h"
#include "world/tell.h"
#include "world/uses.h"
#include "world/zones.h"

const struct section *section_or_lost(struct world *world, const char *id) {
    const struct section *section = section_find(world->catalogue, id);
    if (!section) section = map_get(&world->lost_sections, id);
    if (section) return section;
    struct section *lost = mem_alloc(sizeof *lost);
    lost->id = world_intern(world, id);
    map_put(&world->lost_sections, lost->id, lost);
    return lost;
}

/* Sections may have changed their order, so what is carried is filed afresh. */
static void rebind_player(struct world *world, struct player *player, bool rules_edited) {
    struct instance *instance = player->carried;
    player->carried = NULL;
    player->edited = rules_edited;
    player->character.fresh = false;
    for (struct instance *next; instance; instance = next) {
        next = instance->next;
        player->edited |= bound_item_was_edited(instance->item);
        instance->spot.section = section_or_lost(world, instance->spot.section->id);
        index_update(&instance->entity, &(struct instance){0});
    }
}

static const struct placed *placed_today(const struct scene *scene, struct object *object) {
    if (object->origin == ORIGIN_LAYOUT)
        return bound_layout_object(scene->world, scene->room->layout, object->id);
    if (object->origin == ORIGIN_DROPPED)
        return object->ground ? object->ground->item->ground : NULL;
    return spawned_placed(scene, object->spawned);
}

static void redefine_object(const struct scene *scene, struct object *object) {
    struct world *world = scene->world;
    const struct placed *placed = placed_today(scene, object);
    const void *before = journal_save(world, &object->entity);
    object->placed = placed;
    if (placed) {
        text_list states = placed->interactable->states;
        if (!object->state || !text_listed(states, object->state))
            object->state = world_intern(world, !states.count   ? NULL
                                                : object->state ? states.at[0]
                                                                : placed->state);
        object->body.shape = placed->body.shape;
        if (!object->moved) object->body.frame = placed->body.frame;
    }
    index_update(&object->entity, before);
}

static const struct node *node_find(const struct dialogue *dialogue, const char *id) {
    EACH(const struct node, node, dialogue->nodes)
        if (text_equal(node->id, id)) return node;
    return NULL;
}

static bool rebind_option(struct world *world, struct use *use) {
    const struct interactable *interactable = use->object->placed->interactable;
    uint64_t fingerprint = use->option->fingerprint;
    if ((use->scripted != NULL) != script_defines(world, &interactable->script, HOOK_OPTIONS))
        return false;
    if (use->scripted) {
        const struct option *old = use->option;
        if (use_own_option(world, use, old->source) && use->option->fingerprint == fingerprint)
            return true;
        use->option = old;
        return false;
    }
    EACH(const struct option, option, interactable->options) {
        if (!text_equal(option->id, use->option->id) || option->fingerprint != fingerprint)
            continue;
        use->option = option;
        return true;
    }
    return false;
}

static bool rebind_use(struct world *world, struct use *use) {
    journal_save(world, &use->entity);
    if (!use->object->placed || !rebind_option(world, use)) return false;
    if (use->node) use->node = node_find(use->option->dialogue, use->node->id);
    return true;
}

static bool is_the_stack_of(const struct object *object, const struct placed *placed) {
    if (!object->ground || !placed->stack.item) return !object->ground && !placed->stack.item;
    return same_item(object->ground->item, placed->stack.item);
}

static void reconcile_object(const struct scene *scene, struct object *object) {
    const struct placed *placed = object->placed;
    if (!object->entity.exists) return;
    if (object->origin == ORIGIN_DROPPED && placed) object_schedule_decay(scene->world, object);

    if (object->presence == PRESENCE_HERE && (!placed || !is_the_stack_of(object, placed))) {
        while (object->uses) use_finish(scene->world, object->uses, "content");
        object_remove(scene, object, PRESENCE_WITHDRAWN);
    }
    if (object->presence != PRESENCE_WITHDRAWN || !placed) return;
    /* An item was destroyed when it was withdrawn, but a container's contents spilled. */
    if (placed->stack.item) {
        if (object_stack_left(object, &placed->stack) > 0)
            object_begin(scene, object, placed, NULL);
        return;
    }
    const void *before = journal_save(scene->world, &object->entity);
    object->presence = PRESENCE_HERE;
    index_update(&object->entity, before);
}

static void place_if_missing(const struct scene *scene, const char *id) {
    const struct placed *placed = bound_layout_object(scene->world, scene->room->layout, id);
    if (placed && !map_get(&scene->room->objects, id))
        object_begin(scene, object_new(scene->room, id, ORIGIN_LAYOUT, NULL), placed, NULL);
}

void place_missing_objects(const struct scene *scene) {
    EACH(const struct placed, placed, scene->room->layout->objects)
        place_if_missing(scene, placed->id);
}

static void rebind_layout(struct world *world, struct room *room) {
    const struct layout *old = room->layout;
    room->layout = catalogue_layout(world->catalogue, old->definition.id);
    if (!text_equal(old->rules.json, room->layout->rules.json))
        notify_room(world, room, NULL, setting_event(room, EVENT_RULES));
    if (old->solids_fingerprint != room->layout->solids_fingerprint)
        notify_room(world, room, NULL, setting_event(room, EVENT_SOLIDS));
}

/* What an edit touches in one room. */
struct edit {
    object_pointers objects; /* By id. */
    text_list new_ids;       /* Of layout objects that the room may lack. */
    bool layout_edited;
};

/* Everything is rebound before anything runs, so that no wiring meets the old content. */
static void reconcile_room(const struct scene *scene, const struct edit *edit) {
    struct world *world = scene->world;
    struct room *room = scene->room;
    EACH(struct object *, object, edit->objects) redefine_object(scene, *object);

    struct use **broken = ARENA_NEW(&world->scratch, struct use *, room->players.count);
    size_t broken_count = 0;
    EACH(struct player *, player, room->players) {
        struct use *use = (*player)->use;
        if (use && !rebind_use(world, use)) broken[broken_count++] = use;
    }
    EACH(const char *const, id, edit->new_ids) place_if_missing(scene, *id);
    for (size_t i = 0; i < broken_count; i++) use_finish(world, broken[i], "content");
    EACH(struct object *, object, edit->objects) reconcile_object(scene, *object);

    EACH(struct player *, player, room->players) {
        struct scene theirs = scene_of_player(world, *player, "content", scene->refusal);
        bool edited = edit->layout_edited || (*player)->edited;
        if (edited && (*player)->online) zones_update(&theirs, NULL);
        /* A prompt may depend on any definition. */
        (edited ? touch_player : stir_player)(world, *player);
    }
    change_commit(world);
}

void reconcile_loaded_room(struct world *world, struct room *room) {
    struct refusal refusal;
    struct scene scene = scene_of_room(world, room, "content", &refusal);
    size_t count = room->layout->objects.count;
    const char **ids = ARENA_NEW(&world->scratch, const char *, count);
    for (size_t i = 0; i < count; i++) ids[i] = room->layout->objects.at[i].id;
    reconcile_room(&scene, &(struct edit){objects_in(world, room), {ids, count}, true});
}

/* Of those that were dropped or spawned, the ones whose definition or decay has changed. */
static void find_edited_additions(const struct scene *scene, bool decay_edited,
                                  object_pointers *edited) {
    struct world *world = scene->world;
    struct search all = search_added_objects(world, scene->room);
    for (size_t i = all.first; i < all.end; i++) {
        struct object *object = world->found.at[i];
        if (object->placed != placed_today(scene, object) ||
            (decay_edited && object->origin == ORIGIN_DROPPED))
            edited->at[edited->count++] = object;
    }
    search_end(world, all);
}

static void reconcile_edited_room(struct world *world, struct room *room, bool additions_edited) {
    struct refusal refusal;
    struct scene scene = scene_of_room(world, room, "content", &refusal);
    const struct layout *old = room->layout;
    rebind_layout(world, room);
    bool decay_edited = old->rules.ground_expire_ms != room_rules(room)->ground_expire_ms;
    text_list ids = layout_objects_edited(world, room->layout);
    size_t added = additions_edited || decay_edited ? (size_t)room->added[STOCK_OBJECTS] : 0;

    object_pointers objects = {ARENA_NEW(&world->scratch, struct object *, ids.count + added), 0};
    EACH(const char *const, id, ids) {
        struct object *object = map_get(&room->objects, *id);
        if (object && object->origin == ORIGIN_LAYOUT) objects.at[objects.count++] = object;
    }
    if (added) find_edited_additions(&scene, decay_edited, &objects);
    objects_sort(objects);
    bool layout_edited = old->definition.fingerprint != room->layout->definition.fingerprint;
    reconcile_room(&scene, &(struct edit){objects, ids, layout_edited});
}

/* Of all that a player's inventory and character follow from, but for their own items. */
static uint64_t rules_fingerprint(const struct catalogue *catalogue) {
    uint64_t hash = hash_integer(json_hash(json_get(catalogue->pack, "rules")),
                                 json_hash(json_get(catalogue->pack, "encumbrance")));
    EACH(const struct definition *const, effect, catalogue->definitions[COLLECTION_EFFECTS])
        hash = hash_integer(hash, (*effect)->fingerprint);
    return hash;
}

void world_swap_catalogue(struct world *world, const struct catalogue *catalogue) {
    journal_sweep(world);
    bool rules_edited = rules_fingerprint(world->catalogue) != rules_fingerprint(catalogue);
    world->catalogue = catalogue;
    if (world->scripts) world->scripts->forget(world->scripts);
    bool additions_edited = bindings_begin_swap(world);
    additions_edited |= spawned_recompile_all(world);
    MAP_EACH(struct player, player, &world->players) rebind_player(world, player, rules_edited);
    MAP_EACH(struct room, room, &world->rooms) {
        if (room->entity.exists) reconcile_edited_room(world, room, additions_edited);
        journal_sweep(world);
    }
    MAP_EACH(struct player, player, &world->players) {
        if (!player->room && player->told_inventory && player->edited) touch_player(world, player);
    }
    change_commit(world);
    journal_sweep(world);
    bindings_end_swap(world);
}
