/* Marking what may be out of date. The marks cost little and may be wrong in the safe direction: a
 * commit or a tick works the thing out again, and sends it only if it differs. */
#include "base/hash.h"
#include "world/state/state.h"

#include <assert.h>

void invalidate_room_tick(struct world *world, struct room *room) {
    if (room->tick.deadline.position) return;
    /* Each room has its own offset, so that they do not all tick together. */
    int64_t offset_ms = (int64_t)(hash_text(0, room->id) % (uint64_t)world->tick_ms);
    int64_t since_ms = (world->now_ms + offset_ms) % world->tick_ms;
    alarm_set(world, &room->tick, ALARM_TICK, world->now_ms - since_ms + world->tick_ms);
}

void invalidate_view_position(struct world *world, struct player *player) {
    if (!player->now.room || !player->online) return;
    player->view_stale = true;
    invalidate_room_tick(world, player->now.room);
    if (!player->use || player->use_stale) return;
    player->use_stale = true;
    VEC_PUSH(world->stale_uses, player);
}

void invalidate_view(struct world *world, struct player *player) {
    player->prompt_cache.size = 0;
    invalidate_view_position(world, player);
}

void invalidate_room_views(struct world *world, struct room *room) {
    room->room_wide_reads = 0;
    EACH(struct player *, player, room->players) invalidate_view(world, *player);
}

void invalidate_readers(struct world *world, struct room *room, enum room_read changed) {
    if (!room) return;
    if (room->room_wide_reads & changed) invalidate_room_views(world, room);
    EACH(struct player *, player, room->menu_players)
        if ((*player)->menu->reads.room_reads & changed) invalidate_menu(world, *player);
}

void invalidate_menu(struct world *world, struct player *player) {
    if (!player->menu) return;
    player->menu->stale = true;
    if (player->now.room) invalidate_room_tick(world, player->now.room);
}

/* Any object may be what stands in the way of a sight line, or lies in an area that was searched.
 */
void invalidate_menus(struct world *world, struct room *room, const struct entity *changed,
                      const char *name) {
    if (!room) return;
    EACH(struct player *, player, room->menu_players) {
        const struct read_set *reads = &(*player)->menu->reads;
        bool spatial = changed->kind == ENTITY_OBJECT && !name &&
                       (reads->position || reads->room_reads & READ_ITEMS);
        if (!(*player)->menu->stale && (spatial || read_set_has(reads, changed, name)))
            invalidate_menu(world, *player);
    }
}

/* Each becomes a reader again as their view, menu or open container is worked out. */
void invalidate_store_readers(struct world *world, struct shared_store *store) {
    EACH(struct player *, at, store->readers) {
        struct player *reader = *at;
        VEC_DISCARD(reader->stores_read, store);
        invalidate_view(world, reader);
        if (reader->menu && read_set_has(&reader->menu->reads, &store->entity, NULL))
            invalidate_menu(world, reader);
    }
    store->readers.count = 0;
}

void invalidate_views_of_player(struct world *world, const struct player *player) {
    struct object *object = player->object;
    object->view_serial = ++world->serial;
    player_vec near = cells_players_near(object, &object->now.body);
    EACH(struct player *, viewer, near)
        if (view_lists_player(*viewer, player)) invalidate_view_position(world, *viewer);
    for (struct use *use = object->uses; use; use = use->next) invalidate_view(world, use->player);
}

void invalidate_inventory(struct world *world, struct player *player) {
    invalidate_readers(world, player->now.room, READ_PLAYERS);
    invalidate_view(world, player);
    if (player->object) invalidate_views_of_player(world, player);
    if (player->inventory_stale || player->entering) return;
    player->inventory_stale = true;
    VEC_PUSH(world->stale_inventories, player);
}

void invalidate_views_near(struct world *world, struct object *object, const struct body *body) {
    object->view_serial = ++world->serial;
    invalidate_readers(world, object->room, READ_ITEMS);
    player_vec near = cells_players_near(object, body);
    EACH(struct player *, player, near)
        if (body_flat_distance(body, (*player)->now.pos) <= (*player)->near_m + 1e-3)
            invalidate_view(world, *player);
    for (struct use *use = object->uses; use; use = use->next) invalidate_view(world, use->player);
}

void invalidate_views_in_range(struct world *world, struct object *object,
                               const struct body *body) {
    if (!room_has_range(object->room) || object->named) {
        invalidate_room_views(world, object->room);
        return;
    }
    invalidate_views_near(world, object, body);
    player_vec viewers = cells_players_near(object, body);
    EACH(struct player *, viewer, viewers) invalidate_view(world, *viewer);
}

void invalidate_object(struct world *world, struct object *object, enum staleness staleness,
                       unsigned parts) {
    /* Invariant 14. */
    assert(!world->stale_objects.count || world->stale_objects.at[0]->room == object->room);
    if (!object_is_stale(object)) VEC_PUSH(world->stale_objects, object);
    *(staleness == STALE_FOR_ALL ? &object->stale.shown : &object->stale.secret) |= parts;
}

void invalidate_room_vars(struct world *world, struct room *room, enum staleness staleness) {
    assert(!world->stale_vars || world->stale_vars_room == room);
    world->stale_vars_room = room;
    world->stale_vars = MAX(world->stale_vars, staleness);
}
