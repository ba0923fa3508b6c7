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
    if (room && room->room_wide_reads & changed) invalidate_room_views(world, room);
}

void invalidate_inventory(struct world *world, struct player *player) {
    invalidate_readers(world, player->now.room, READ_PLAYERS);
    invalidate_view(world, player);
    if (player->inventory_stale || player->entering) return;
    player->inventory_stale = true;
    VEC_PUSH(world->stale_inventories, player);
}

void invalidate_views_near(struct world *world, struct object *object, const struct body *body) {
    object->view_serial = ++world->serial;
    invalidate_readers(world, object->room, READ_ITEMS);
    EACH(struct player *, player, object->room->players)
        if (body_flat_distance(body, (*player)->now.pos) <= (*player)->near_m + 1e-3)
            invalidate_view(world, *player);
    for (struct use *use = object->uses; use; use = use->next) invalidate_view(world, use->player);
}

void invalidate_object(struct world *world, struct object *object, enum staleness staleness) {
    /* Invariant 14. */
    assert(!world->stale_objects.count || world->stale_objects.at[0]->room == object->room);
    if (!object->stale) VEC_PUSH(world->stale_objects, object);
    object->stale = MAX(object->stale, staleness);
}

void invalidate_room_vars(struct world *world, struct room *room, enum staleness staleness) {
    assert(!world->stale_vars || world->stale_vars_room == room);
    world->stale_vars_room = room;
    world->stale_vars = MAX(world->stale_vars, staleness);
}
