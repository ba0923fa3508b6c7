/* A room's cells. Each is told to players as a whole, and so is encoded once for all of them.
 *
 * In a room with `object_range_m` a cell is a square. Those of level 0 are half the range across,
 * and each level's are twice the last's. A player is at level 0. An object is filed by its middle,
 * at the first level where it reaches at most a quarter of a cell from that, so a long bridge is in
 * range from either end.
 *
 * A large room with no range has cells too, over which its objects are spread by id. Then a change
 * to one object spoils only a small part of the snapshot that joiners share. */
#include "base/hash.h"
#include "world/state/state.h"

#include <assert.h>

enum { OBJECTS_PER_SPREAD_CELL = 128, LEVEL_MAX = 31, NAME_SIZE = 2 * sizeof(struct cell_key) + 1 };

static void name_key(char name[NAME_SIZE], struct cell_key key) {
    const unsigned char *bytes = (const unsigned char *)&key;
    for (size_t i = 0; i < sizeof key; i++) {
        *name++ = (char)('a' + bytes[i] / 16);
        *name++ = (char)('a' + bytes[i] % 16);
    }
    *name = '\0';
}

double cell_size_m(const struct cells *cells, int32_t level) {
    return cells->range_m / 2 * (double)(1u << level);
}

struct cell_key cell_key_at(const struct cells *cells, int32_t level, double x, double z) {
    double size_m = cell_size_m(cells, level);
    return (struct cell_key){level, (int32_t)floor(clamp(x / size_m, -1e9, 1e9)),
                             (int32_t)floor(clamp(z / size_m, -1e9, 1e9))};
}

struct cell_key cell_key_of(const struct cells *cells, const char *object,
                            const struct body *body) {
    if (!cells->range_m)
        return (struct cell_key){.x = (int32_t)(hash_text(0, object) % (uint64_t)cells->spread)};
    struct vec3 size = body->shape.size;
    double radius_m = (body->shape.kind == SHAPE_BOX ? vec3_length(vec3_flat(size)) : size.x) / 2;
    int32_t level = 0;
    while (level < LEVEL_MAX && radius_m > cell_size_m(cells, level) / 4) level++;
    return cell_key_at(cells, level, body->frame.pos.x, body->frame.pos.z);
}

double cell_distance_m(const struct cells *cells, struct cell_key key, struct vec3 pos) {
    double size_m = cell_size_m(cells, key.level);
    double across = fabs(pos.x - (key.x + 0.5) * size_m) - size_m / 2,
           along = fabs(pos.z - (key.z + 0.5) * size_m) - size_m / 2;
    return vec3_length((struct vec3){MAX(across, 0), 0, MAX(along, 0)});
}

struct cell *cell_find(const struct cells *cells, struct cell_key key) {
    char name[NAME_SIZE];
    name_key(name, key);
    return map_get(&cells->by_name, name);
}

struct cell *cell_require(struct world *world, struct cells *cells, struct cell_key key) {
    struct cell *cell = cell_find(cells, key);
    if (cell) return cell;
    cell = mem_alloc(sizeof *cell + NAME_SIZE);
    cell->key = key;
    cell->version = ++world->serial;
    name_key(cell->name, key);
    map_put(&cells->by_name, cell->name, cell);
    cells->levels |= 1u << key.level;
    return cell;
}

static void cell_free(struct cell *cell) {
    EACH(struct object *, object, cell->objects) (*object)->cell = NULL;
    VEC_FREE(cell->objects);
    VEC_FREE(cell->players);
    VEC_FREE(cell->viewers);
    free(cell);
}

void cell_release(struct cells *cells, struct cell *cell) {
    if (cell->objects.count || cell->players.count || cell->viewers.count) return;
    map_remove(&cells->by_name, cell->name);
    cell_free(cell);
}

void cell_file_object(struct world *world, struct object *object) {
    struct cells *cells = object->room->cells;
    struct cell *from = object->cell, *to = NULL;
    if (object_is_here(&object->now) && !object->bearer)
        to = cell_require(world, cells, cell_key_of(cells, object->id, &object->now.body));
    if (from) from->version = ++world->serial;
    if (to == from) return;
    if (from) {
        from->objects.at[from->objects.count - 1]->place_in_cell = object->place_in_cell;
        VEC_SWAP_REMOVE(from->objects, object->place_in_cell);
    }
    object->cell = to;
    if (!to) return;
    to->version = ++world->serial;
    object->place_in_cell = (uint32_t)to->objects.count;
    VEC_PUSH(to->objects, object);
}

void cells_make(struct world *world, struct room *room, double range_m) {
    assert(!room->cells);
    room->cells = mem_alloc(sizeof *room->cells);
    *room->cells =
        (struct cells){range_m, (int32_t)(room->objects.count / OBJECTS_PER_SPREAD_CELL + 1), 1};
    MAP_EACH(struct object, object, &room->objects) cell_file_object(world, object);
}

void cells_free(struct room *room) {
    if (!room->cells) return;
    MAP_EACH(struct cell, cell, &room->cells->by_name) cell_free(cell);
    map_free(&room->cells->by_name);
    free(room->cells);
    room->cells = NULL;
}

player_vec cells_players_near(const struct object *object, const struct body *body) {
    const struct room *room = object->room;
    if (!room_has_range(room)) return room->players;
    if (object->bearer) {
        const struct interest *interest = object->bearer->interest;
        return interest && object->bearer->now.room == room ? interest->home->viewers
                                                            : room->players;
    }
    struct cell_key key = cell_key_of(room->cells, object->id, body);
    const struct cell *cell = cell_find(room->cells, key);
    /* Nobody views a level until it has had a cell. */
    return cell && cell->viewers.count ? cell->viewers : room->players;
}
