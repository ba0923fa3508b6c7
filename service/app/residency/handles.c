/* The handles of players, rooms and stores, which exist before these are loaded. */
#include "app/internal.h"
#include "base/prefetch.h"

struct player_handle *residency_player(struct app *app, const char *id) {
    struct player_handle *player = map_get(&app->players, id);
    if (player) return player;
    player = MEM_WITH_TEXT(struct player_handle, id, id);
    player->queue =
        (struct command_queue){.kind = LEASE_PLAYER, .id = player->id, .used_ms = app->now_ms};
    player->in_world = world_add_player(app->world, id, player);
    map_put(&app->players, player->id, player);
    return player;
}

struct room_handle *residency_room(struct app *app, const char *id) {
    struct room_handle *room = map_get(&app->rooms, id);
    if (room) return room;
    room = MEM_WITH_TEXT(struct room_handle, id, id);
    room->queue =
        (struct command_queue){.kind = LEASE_ROOM, .id = room->id, .used_ms = app->now_ms};
    room->in_world = world_add_room(app->world, id, room);
    map_put(&app->rooms, room->id, room);
    return room;
}

struct store_handle *residency_store(struct app *app, const char *address) {
    struct store_handle *store = map_get(&app->stores, address);
    if (store) return store;
    store = MEM_WITH_TEXT(struct store_handle, address, address);
    store->queue =
        (struct command_queue){.kind = LEASE_STORE, .id = store->address, .used_ms = app->now_ms};
    map_put(&app->stores, store->address, store);
    return store;
}

void residency_forget_caches(struct player_handle *player) {
    receipts_forget(player);
    free(player->linked_player);
    free(player->place_request);
    player->linked_player = NULL;
    player->place_request = NULL;
}

void residency_free_player(struct player_handle *player) {
    residency_forget_caches(player);
    free(player);
}

void residency_free_room(struct room_handle *room) {
    VEC_FREE(room->sockets);
    VEC_FREE(room->overseers);
    free(room);
}

void residency_free_store(struct store_handle *store) {
    free(store->needed_with);
    free(store);
}

void residency_free(struct app *app) {
    MAP_EACH(struct room_handle, room, &app->rooms) residency_free_room(room);
    MAP_EACH(struct player_handle, player, &app->players) residency_free_player(player);
    MAP_EACH(struct store_handle, store, &app->stores) residency_free_store(store);
    MAP_EACH(char, id, &app->rooms_required) free(id);
    map_free(&app->rooms_required);
    map_free(&app->stores);
    map_free(&app->rooms);
    map_free(&app->players);
}

void app_prefetch(const struct app *app, const char *const *ids, size_t count) {
    const struct player_handle *players[PREFETCH_GROUP_MAX];
    const struct player *resident[PREFETCH_GROUP_MAX];
    size_t found = 0;
    map_prefetch(&app->players, ids, count);
    for (size_t i = 0; i < count; i++) {
        players[found] = map_get(&app->players, ids[i]);
        if (players[found]) prefetch(players[found++], sizeof(struct player_handle));
    }
    for (size_t i = 0; i < found; i++) resident[i] = players[i]->in_world;
    world_prefetch(resident, found);
}
