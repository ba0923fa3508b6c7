/* The functions of world.h that make and free the world, and its rooms, players and stores in
 * memory. */
#include "world/state/state.h"

struct world *world_create(const struct world_config *config, struct world_listener *listener) {
    struct world *world = mem_alloc(sizeof *world);
    world->catalogue = config->catalogue;
    world->scripts = config->scripts;
    world->listener = listener;
    world->ids = config->ids;
    world->now_ms = config->now_ms;
    world->tick_ms = config->tick_ms;
    world->rooms_per_player = config->rooms_per_player;
    world->seed = config->seed;
    world->draw_key = config->draw_key ? config->draw_key : "";
    return world;
}

/* Once the numbers have gone round, those of rooms that are still loaded are passed over. */
static uint32_t next_room_number(struct world *world) {
    for (;;) {
        uint32_t number = (uint32_t)(world->rooms_numbered++ % ROOM_NUMBER_MAX) + 1;
        if (world->rooms_numbered <= ROOM_NUMBER_MAX) return number;
        bool used = false;
        MAP_EACH(const struct room, room, &world->rooms) used |= room->number == number;
        if (!used) return number;
    }
}

struct room *world_add_room(struct world *world, const char *id, void *handle) {
    struct room *room = entity_new(ENTITY_ROOM, id);
    room->handle = handle;
    room->number = next_room_number(world);
    map_put(&world->rooms, room->id, room);
    return room;
}

struct player *world_add_player(struct world *world, const char *id, void *handle) {
    struct player *player = player_new(id);
    player->handle = handle;
    map_put(&world->players, player->id, player);
    return player;
}

void world_remove_room(struct world *world, struct room *room) {
    map_remove(&world->rooms, room->id);
    group_remove_room(world, room);
    entity_free(world, &room->entity);
}

void world_remove_player(struct world *world, struct player *player) {
    map_remove(&world->players, player->id);
    entity_free(world, &player->entity);
}

bool world_store_is_idle(const struct shared_store *store, int64_t since_ms) {
    return !store->open_count && store->used_ms <= since_ms;
}

/* Its readers would miss its next change, so they look again when anything is next loaded. */
void world_remove_store(struct world *world, struct shared_store *store) {
    scratch_reset(world);
    world->journal.stores_met.count = 0;
    EACH(struct player *, reader, store->readers) waiting_add_player(world, *reader);
    map_remove(&world->stores, store->address);
    entity_free(world, &store->entity);
}

void world_destroy(struct world *world) {
    scratch_reset(world);
    MAP_EACH(struct room, room, &world->rooms) entity_free(world, &room->entity);
    MAP_EACH(struct player, player, &world->players) entity_free(world, &player->entity);
    MAP_EACH(struct shared_store, store, &world->stores) entity_free(world, &store->entity);
    MAP_EACH(struct group, group, &world->groups) group_free(group);
    definitions_free(world);
    map_free(&world->rooms);
    map_free(&world->players);
    map_free(&world->groups);
    map_free(&world->stores);
    VEC_FREE(world->travellers);
    VEC_FREE(world->reservations);
    VEC_FREE(world->journal.stores_met);
    VEC_FREE(world->waiting_alarms);
    VEC_FREE(world->waiting_players);
    heap_free(&world->alarms);
    VEC_FREE(world->journal.entries);
    VEC_FREE(world->journal.history);
    VEC_FREE(world->journal.events);
    VEC_FREE(world->journal.draws);
    VEC_FREE(world->journal.wirings);
    VEC_FREE(world->journal.landings);
    VEC_FREE(world->journal.menus);
    arena_free(&world->journal.images);
    VEC_FREE(world->stale_objects);
    VEC_FREE(world->stale_inventories);
    VEC_FREE(world->stale_uses);
    VEC_FREE(world->unsettled);
    arena_free(&world->scratch);
    VEC_FREE(world->ended);
    VEC_FREE(world->snippets);
    VEC_FREE(world->trees);
    VEC_FREE(world->replaced_blocks);
    problems_free(&world->problems);
    VEC_FREE(world->found);
    free(world);
}
