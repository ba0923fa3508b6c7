#include "world/reconcile.h"

#include "base/hash.h"
#include "base/text.h"
#include "world/change.h"
#include "world/index.h"
#include "world/journal.h"
#include "world/objects.h"
#include "world/scripts.h"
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

/* Definitions are archived and never removed, so the item is still there. Returns whether one of
 * them was edited. */
static bool rebind_instances(struct world *world, struct instance **list) {
    struct instance *instance = *list;
    bool edited = false;
    *list = NULL;
    for (struct instance *next; instance; instance = next) {
        next = instance->next;
        const struct definition *old = &instance->item->definition;
        instance->item = catalogue_item(world->catalogue, old->id);
        edited |= instance->item->definition.fingerprint != old->fingerprint;
        if (instance->spot.section)
            instance->spot.section = section_or_lost(world, instance->spot.section->id);
        index_update(&instance->entity, &(struct instance){0});
    }
    return edited;
}

static void rebind_player(struct world *world, struct player *player, bool rules_edited) {
    player->edited = rebind_instances(world, &player->carried) || rules_edited;
    rebind_instances(world, &player->stash);
    player->character.fresh = false;
}

static const struct placed *placed_today(const struct scene *scene, struct object *object) {
    if (object->origin == ORIGIN_LAYOUT)
        return map_get(&scene->room->layout->objects_by_id, object->id);
    if (object->origin == ORIGIN_DROPPED)
        return object->ground ? object->ground->item->ground : NULL;
    return spawned_placed(scene, object->spawned);
}

static const char *item_id_of(const struct placed *placed) {
    return placed->stack.item ? placed->stack.item->definition.id : NULL;
}

/* Whether the object can take the new definition as it stands, with nothing to save, tell or index.
 */
static bool is_untouched(const struct object *object, const struct placed *placed) {
    const struct placed *old = object->placed;
    if (!old || !placed || object->presence == PRESENCE_WITHDRAWN) return false;
    text_list states = placed->interactable->states;
    return placed->fingerprint == old->fingerprint &&
           text_equal(item_id_of(placed), item_id_of(old)) &&
           !placed->interactable->blocks.count == !old->interactable->blocks.count &&
           (object->state ? text_listed(states, object->state) : !states.count);
}

/* Returns whether the edit touches it. */
static bool rebind_object(const struct scene *scene, struct object *object) {
    rebind_instances(scene->world, &object->ground);
    rebind_instances(scene->world, &object->contents);
    const struct placed *placed = placed_today(scene, object);
    if (!is_untouched(object, placed)) return true;
    object->placed = placed;
    return false;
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

/* Returns those that need a closer look, by id. */
static object_pointers rebind_objects(const struct scene *scene, bool decay_edited) {
    struct room *room = scene->room;
    object_pointers touched = {
        ARENA_NEW(&scene->world->scratch, struct object *, room->objects.count), 0};
    MAP_EACH(struct object, object, &room->objects) {
        if (rebind_object(scene, object) || (decay_edited && object->origin == ORIGIN_DROPPED))
            touched.at[touched.count++] = object;
    }
    objects_sort(touched);
    EACH(struct object *, object, touched) redefine_object(scene, *object);
    return touched;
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

static void reconcile_object(const struct scene *scene, struct object *object) {
    const struct placed *placed = object->placed;
    const struct item *lies = object->ground ? object->ground->item : NULL;
    if (!object->entity.exists) return;
    if (object->origin == ORIGIN_DROPPED && placed) object_schedule_decay(scene->world, object);

    if (object->presence == PRESENCE_HERE && (!placed || placed->stack.item != lies)) {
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

void place_missing_objects(const struct scene *scene) {
    EACH(const struct placed, placed, scene->room->layout->objects) {
        if (!map_get(&scene->room->objects, placed->id))
            object_begin(scene, object_new(scene->room, placed->id, ORIGIN_LAYOUT, NULL), placed,
                         NULL);
    }
}

static void rebind_layout(struct world *world, struct room *room) {
    const struct layout *old = room->layout;
    room->layout = catalogue_layout(world->catalogue, old->definition.id);
    if (!text_equal(old->rules.json, room->layout->rules.json))
        notify_room(world, room, NULL, setting_event(room, EVENT_RULES));
    if (old->solids_fingerprint != room->layout->solids_fingerprint)
        notify_room(world, room, NULL, setting_event(room, EVENT_SOLIDS));
}

/* Everything is rebound before anything runs, so that no wiring meets the old content. */
void reconcile_room(struct world *world, struct room *room, bool just_loaded) {
    struct refusal refusal;
    struct scene scene = scene_of_room(world, room, "content", &refusal);
    const struct layout *old = room->layout;
    rebind_layout(world, room);
    bool layout_edited = just_loaded ||
                         old->definition.fingerprint != room->layout->definition.fingerprint ||
                         old->objects.count != room->layout->objects.count;
    object_pointers objects =
        rebind_objects(&scene, old->rules.ground_expire_ms != room_rules(room)->ground_expire_ms);

    struct use **broken = ARENA_NEW(&world->scratch, struct use *, room->players.count);
    size_t broken_count = 0;
    EACH(struct player *, player, room->players) {
        struct use *use = (*player)->use;
        if (use && !rebind_use(world, use)) broken[broken_count++] = use;
    }
    if (layout_edited) place_missing_objects(&scene);
    for (size_t i = 0; i < broken_count; i++) use_finish(world, broken[i], "content");
    EACH(struct object *, object, objects) reconcile_object(&scene, *object);

    EACH(struct player *, player, room->players) {
        struct scene theirs = scene_of_player(world, *player, "content", &refusal);
        bool edited = layout_edited || (*player)->edited;
        if (edited && (*player)->online) zones_update(&theirs, NULL);
        /* A prompt may depend on any definition. */
        (edited ? touch_player : stir_player)(world, *player);
    }
    change_commit(world);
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
    world->swaps++;
    if (world->scripts) world->scripts->forget(world->scripts);
    MAP_EACH(struct player, player, &world->players) rebind_player(world, player, rules_edited);
    MAP_EACH(struct room, room, &world->rooms) {
        if (room->entity.exists) reconcile_room(world, room, false);
        journal_sweep(world);
    }
    MAP_EACH(struct player, player, &world->players) {
        if (!player->room && player->told_inventory && player->edited) touch_player(world, player);
    }
    change_commit(world);
    journal_sweep(world);
}
