/* A room's tick, which sends the views and poses that have changed since the last. */
#include "base/prefetch.h"
#include "world/publish/publish.h"

enum {
    PREFETCH_STEPS = 3,
    HANDLE_BYTES = 128, /* The listener reads about so much of one, to find who hears a view. */
};

/* A room is seldom in the cache when its tick comes. docs/performance.md has what fetching ahead
 * saves. */
static void prefetch_indexes(const struct room *room) {
    size_t views = 0;
    EACH(struct player *, player, room->players) views += (*player)->view_stale;
    grid_prefetch(&room->layout_grid, views);
    grid_prefetch(&room->blocker_grid, views);
    bvh_prefetch(&room->dropped_tree, views);
}

static bool has_place(const struct room *room, ptrdiff_t place) {
    return place >= 0 && (size_t)place < room->players.count;
}

/* While one view is worked out, each of the next three is a step further in being fetched. */
static void prefetch_after(const struct room *room, ptrdiff_t place) {
    struct player *const *players = room->players.at;
    if (has_place(room, place + 1)) view_prefetch(players[place + 1]);
    if (has_place(room, place + 2) && players[place + 2]->view_stale) {
        const struct player *player = players[place + 2];
        prefetch(player->prompt_cache.bytes, player->prompt_cache.size);
        prefetch(player->sent_near.at, player->sent_near.count * sizeof *player->sent_near.at);
        prefetch(player->handle, HANDLE_BYTES);
    }
    if (has_place(room, place + 3)) prefetch(players[place + 3], sizeof **players);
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
        if ((*player)->interest) interest_follow_at_tick(world, *player);
        if (use && (use->news_held || (use->item && target_has_moved(world, use))))
            invalidate_view_position(world, *player);
    }
    if (!anyone_moved) return;
    invalidate_readers(world, room, READ_POSITIONS);
    if (world->catalogue->has_player_objects) invalidate_views_of_movers(world, room);
}

void tick_emit(struct world *world, struct room *room) {
    for (ptrdiff_t place = -PREFETCH_STEPS; place < 0; place++) prefetch_after(room, place);
    prefetch_indexes(room);
    for (size_t i = 0; i < room->players.count; i++) {
        prefetch_after(room, (ptrdiff_t)i);
        view_emit(world, room->players.at[i], true);
        if (room->players.at[i]->menu) menu_emit(world, room->players.at[i]);
        scratch_reset(world);
    }
    poses_emit(world, room);
    world->listener->ticked(world->listener, room->handle);
}
