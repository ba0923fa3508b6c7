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

/* Whoever moved themselves is looked at again anyway, and in a busy room that is nearly everybody.
 */
static void invalidate_views_of_movers(struct world *world, struct room *room) {
    player_vec still = {SCRATCH(world, struct player *, room->players.count)};
    EACH(struct player *, player, room->players)
        if (!(*player)->view_stale && (*player)->online) still.at[still.count++] = *player;
    EACH(struct player *, at, room->players) {
        const struct player *mover = *at;
        if (!mover->moved || !mover->object) continue;
        player_vec viewers = mover->interest ? mover->interest->home->viewers : still;
        EACH(struct player *, viewer, viewers)
            if (detection_may_find(*viewer, mover) || view_lists_player(*viewer, mover))
                invalidate_view_position(world, *viewer);
        for (const struct use *use = mover->object->uses; use; use = use->next)
            invalidate_view_position(world, use->player);
    }
}

static bool target_has_moved(const struct world *world, const struct use *use) {
    const struct item_request *request = &use->item_request;
    const struct object *object = room_find_object(use->room, request->object);
    const struct player *target =
        object ? object->bearer : room_find_player(world, use->room, request->target);
    return target && target->moved;
}

void tick_invalidate_views(struct world *world, struct room *room) {
    bool anyone_moved = false;
    EACH(struct player *, player, room->players) {
        const struct use *use = (*player)->use;
        anyone_moved |= (*player)->moved;
        if ((*player)->interest) interest_follow(world, *player);
        if (use && (use->news_held || (use->item && target_has_moved(world, use))))
            invalidate_view_position(world, *player);
    }
    if (!anyone_moved) return;
    invalidate_readers(world, room, READ_POSITIONS);
    if (world->catalogue->has_player_objects) invalidate_views_of_movers(world, room);
}

void tick_emit(struct world *world, struct room *room) {
    prefetch_views(room);
    for (size_t i = 0; i < room->players.count; i++) {
        if (i + 1 < room->players.count) view_prefetch(room->players.at[i + 1]);
        view_emit(world, room->players.at[i], true);
        if (room->players.at[i]->menu) menu_emit(world, room->players.at[i]);
        scratch_reset(world);
    }
    poses_emit(world, room);
    world->listener->ticked(world->listener, room->handle);
}
