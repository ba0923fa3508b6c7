/* Unloading what is idle, and giving up its leases. A room and the players in it go together. */
#include "app/internal.h"

static bool player_idle(const struct player_handle *player, int64_t since_ms) {
    return !player->own.client && !player->host.client && queue_is_idle(&player->queue, since_ms);
}

static bool room_idle(const struct app *app, const struct room_handle *room, int64_t since_ms) {
    if (room->sockets.count || room->overseers.count || !queue_is_idle(&room->queue, since_ms))
        return false;
    /* Some node would wake it again at once. */
    if (app->node.id && world_room_status(room->in_world).player_count) return false;
    for (size_t i = world_room_status(room->in_world).player_count; i-- > 0;)
        if (!player_idle(world_room_member(room->in_world, i), since_ms)) return false;
    return world_room_due_ms(room->in_world) > app->horizon_ms;
}

static void unload_idle_stores(struct app *app, int64_t since_ms) {
    VEC(struct store_handle *) idle = {0};
    MAP_EACH(struct store_handle, store, &app->stores)
        if (queue_is_idle(&store->queue, since_ms) &&
            (!store->in_world || world_store_is_idle(store->in_world, since_ms)))
            VEC_PUSH(idle, store);
    EACH(struct store_handle *, store, idle) {
        if ((*store)->in_world) world_remove_store(app->world, (*store)->in_world);
        leases_release(app, &(*store)->queue, 0);
        residency_free_store(map_remove(&app->stores, (*store)->address));
    }
    VEC_FREE(idle);
}

void residency_unload_idle(struct app *app) {
    assert(leases_may_release(app));
    int64_t since_ms = app->now_ms - app->config.idle_ms;
    VEC(struct room_handle *) rooms = {0};
    VEC(struct player_handle *) players = {0};
    MAP_EACH(struct player_handle, player, &app->players)
        if (player_idle(player, since_ms) && !world_player_status(player->in_world).room)
            VEC_PUSH(players, player);
    MAP_EACH(struct room_handle, room, &app->rooms)
        if (room_idle(app, room, since_ms)) VEC_PUSH(rooms, room);

    EACH(struct room_handle *, at, rooms) {
        struct room_handle *room = *at;
        for (size_t i = world_room_status(room->in_world).player_count; i-- > 0;)
            VEC_PUSH(players, world_room_member(room->in_world, i));
        world_remove_room(app->world, room->in_world);
        leases_release(app, &room->queue, 0);
        residency_free_room(map_remove(&app->rooms, room->id));
    }
    EACH(struct player_handle *, player, players) {
        assert(player_idle(*player, since_ms));
        world_remove_player(app->world, (*player)->in_world);
        leases_release(app, &(*player)->queue, 0);
        residency_free_player(map_remove(&app->players, (*player)->id));
    }
    VEC_FREE(rooms);
    VEC_FREE(players);
    unload_idle_stores(app, since_ms);
    leases_release_idle(app, since_ms);
}
