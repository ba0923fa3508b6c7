#include "world/tick.h"

#include "base/hash.h"
#include "base/prefetch.h"
#include "world/change.h"
#include "world/journal.h"
#include "world/poses.h"
#include "world/view.h"

enum { SEARCHES_PER_MOVE = 2 };

void world_prefetch(const struct player *const *players, size_t count) {
    for (size_t i = 0; i < count; i++) prefetch(players[i], sizeof *players[i]);
    for (size_t i = 0; i < count; i++)
        if (players[i]->room) prefetch(players[i]->room, sizeof *players[i]->room);
    for (size_t i = 0; i < count; i++)
        if (players[i]->room && (!i || players[i]->room != players[i - 1]->room))
            grid_prefetch(&players[i]->room->blocker_grid, SEARCHES_PER_MOVE);
}

static void prefetch_views(const struct room *room) {
    size_t views = 0;
    EACH(struct player *, player, room->players) prefetch(*player, sizeof **player);
    EACH(struct player *, player, room->players) {
        views += (*player)->view_stale;
        prefetch((*player)->offers.bytes, (*player)->offers.size);
    }
    grid_prefetch(&room->layout_grid, views);
    grid_prefetch(&room->blocker_grid, views);
}

static void tick(struct world *world, struct alarm *alarm) {
    struct room *room = CONTAINER_OF(alarm, struct room, tick);
    stir_for_walks(world, room);
    world->listener->ticking(world->listener, room->owner);
    prefetch_views(room);
    for (size_t i = 0; i < room->players.count; i++) {
        if (i + 1 < room->players.count) view_prefetch(room->players.at[i + 1]);
        view_tell(world, room->players.at[i]);
        journal_sweep(world);
    }
    poses_tell(world, room);
    world->listener->ticked(world->listener, room->owner);
}

void tick_request(struct world *world, struct room *room) {
    if (room->tick.deadline.position) return;
    /* Each room keeps its own beat, so that they do not all tick together. */
    int64_t beat_ms = (int64_t)(hash_text(0, room->id) % (uint64_t)world->tick_ms);
    int64_t since_ms = (world->now_ms + beat_ms) % world->tick_ms;
    room->tick.ring = tick;
    heap_set(&world->alarms, &room->tick.deadline, world->now_ms - since_ms + world->tick_ms);
}
