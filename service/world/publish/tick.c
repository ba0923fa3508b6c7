/* A room's tick, which sends the views and poses that have changed since the last. */
#include "base/prefetch.h"
#include "world/publish/publish.h"

/* A room is seldom in the cache when its tick comes. Fetching ahead, here and in the views, saves
 * 15% of the processor's time for players who come through hosts. */
static void prefetch_views(const struct room *room) {
    size_t views = 0;
    EACH(struct player *, player, room->players) prefetch(*player, sizeof **player);
    EACH(struct player *, player, room->players) {
        views += (*player)->view_stale;
        prefetch((*player)->prompt_cache.bytes, (*player)->prompt_cache.size);
    }
    grid_prefetch(&room->layout_grid, views);
    grid_prefetch(&room->blocker_grid, views);
}

void tick_invalidate_views(struct world *world, struct room *room) {
    EACH(struct player *, player, room->players)
        if ((*player)->moved) invalidate_readers(world, room, READ_POSITIONS);
}

void tick_emit(struct world *world, struct room *room) {
    prefetch_views(room);
    for (size_t i = 0; i < room->players.count; i++) {
        if (i + 1 < room->players.count) view_prefetch(room->players.at[i + 1]);
        view_emit(world, room->players.at[i]);
        scratch_reset(world);
    }
    poses_emit(world, room);
    world->listener->ticked(world->listener, room->handle);
}
