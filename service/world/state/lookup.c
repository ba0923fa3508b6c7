/* Finding things by id. Each returns NULL if there is none. */
#include "world/state/state.h"

struct object *room_find_object(const struct room *room, const char *id) {
    struct object *object = map_get(&room->objects, id);
    return object && object_is_here(&object->now) ? object : NULL;
}

struct player *room_find_player(const struct world *world, const struct room *room,
                                const char *id) {
    struct player *player = map_get(&world->players, id);
    return player && room && player->now.room == room ? player : NULL;
}

static int compare_ids(const void *a, const void *b) {
    return strcmp((*(struct object *const *)a)->id, (*(struct object *const *)b)->id);
}

void objects_sort_by_id(object_pointers list) {
    qsort(list.at, list.count, sizeof *list.at, compare_ids);
}

object_pointers room_objects(struct world *world, const struct room *room) {
    object_pointers list = {SCRATCH(world, struct object *, room->objects.count), 0};
    MAP_EACH(struct object, object, &room->objects) list.at[list.count++] = object;
    objects_sort_by_id(list);
    return list;
}

struct instance *instance_find(const struct holder *holder, const char *id) {
    EACH_NESTED(instance, holder)
    if (text_equal(instance->id, id)) return instance;
    return NULL;
}

static bool is_trading(const struct use *use) {
    return use && use->now.phase == PHASE_OPEN && use->now.option->trade && !use->now.dismissal;
}

struct use *trade_of(const struct player *player) {
    if (is_trading(player->use)) return player->use;
    struct use *use = player->object ? player->object->uses : NULL;
    while (use && !is_trading(use)) use = use->next;
    return use;
}

const struct layout *room_layout(const struct world *world, const struct room *room) {
    if (room->now.exists) return room->layout;
    return room->elsewhere ? catalogue_layout(world->catalogue, room->elsewhere->layout) : NULL;
}

const struct zone *layout_find_zone(const struct layout *layout, const char *id) {
    EACH(const struct zone, zone, layout->zones)
        if (text_equal(zone->id, id)) return zone;
    return NULL;
}

const struct spawn *layout_find_spawn(const struct layout *layout, const char *id) {
    EACH(const struct spawn, spawn, layout->spawns)
        if (!id || text_equal(spawn->id, id)) return spawn;
    return NULL;
}
