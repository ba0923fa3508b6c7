/* Who is told of what, in a room with `object_range_m`.
 *
 * A player is told of the objects and players in the cells that they view, and of nothing else:
 * every event about a cell goes to its viewers, and a change of viewers is told as things coming
 * into range or going out. Those cells cover the range wherever the player stands within a slack of
 * where they were chosen. A cell is let go only two slacks further out, and a player keeps their
 * home until they are a slack outside it. So pacing up and down a quarter of the range changes
 * nothing, for them or for those who watch. */
#include "world/publish/publish.h"

static const double RANGE_MIN_M = 1;
/* Each costs about as much as a join, and where moves are trusted every one may be a long jump. */
enum { FOLLOWS_BETWEEN_TICKS_MAX = 2 };

/* A view must list nothing that its player has not been told of. */
static double range_of(const struct world *world, const struct room *room) {
    const struct rules *rules = room_rules(room);
    double near_m = fmax(rules->interactor.near_m, world->catalogue->effects_near_m) +
                    world->catalogue->player_radius_m;
    return rules->object_range_m ? fmax(fmax(rules->object_range_m, near_m), RANGE_MIN_M) : 0;
}

/* How near a cell of that level must be to be viewed. What is in it may reach a quarter of its size
 * beyond its edge, which at level 0 is a slack. */
static double reach_m(const struct cells *cells, int32_t level) {
    return cells->range_m + cells_slack_m(cells) + cell_size_m(cells, level) / 4;
}

player_list interest_viewers(struct world *world, const struct cell *cell, const struct cell *other,
                             bool of_other) {
    uint64_t mark = ++world->serial;
    EACH(struct player *, viewer, other->viewers) (*viewer)->interest->mark = mark;
    player_list chosen = {SCRATCH(world, struct player *, cell->viewers.count)};
    EACH(struct player *, viewer, cell->viewers)
        if (((*viewer)->interest->mark == mark) == of_other) chosen.at[chosen.count++] = *viewer;
    return chosen;
}

static player_list all_but(struct world *world, struct player *const *players, size_t count,
                           const struct player *player) {
    player_list others = {SCRATCH(world, struct player *, count)};
    for (size_t i = 0; i < count; i++)
        if (players[i] != player) others.at[others.count++] = players[i];
    return others;
}

/* Tells a player of a cell. They always have themselves. */
static void tell_cell(struct world *world, struct player *player, const struct cell *cell,
                      enum telling telling) {
    struct sockets socket = sockets_of(world, player->now.room, (player_list){&player, 1});
    snapshot_tell_cell(world, player->now.room, cell, telling, &socket.hearer);
    snapshot_tell_players(world, player->now.room,
                          all_but(world, cell->players.at, cell->players.count, player), telling,
                          &socket.hearer);
}

static void stop_viewing(struct cells *cells, struct player *player, size_t index) {
    struct cell *cell = player->interest->viewed.at[index].cell;
    VEC_SWAP_REMOVE(player->interest->viewed, index);
    VEC_DISCARD(cell->viewers, player);
    cell_release(cells, cell);
}

static void stop_viewing_all(struct cells *cells, struct player *player) {
    while (player->interest->viewed.count) stop_viewing(cells, player, 0);
}

static void let_far_cells_go(struct world *world, struct player *player) {
    struct cells *cells = player->now.room->cells;
    for (size_t i = player->interest->viewed.count; i-- > 0;) {
        const struct viewed_cell *viewed = &player->interest->viewed.at[i];
        if (cell_distance_m(cells, viewed->key, player->now.pos) <=
            reach_m(cells, viewed->key.level) + 2 * cells_slack_m(cells))
            continue;
        tell_cell(world, player, viewed->cell, TELL_WENT_OUT_OF_RANGE);
        stop_viewing(cells, player, i);
    }
}

static bool views(const struct interest *interest, struct cell_key key) {
    EACH(const struct viewed_cell, viewed, interest->viewed)
        if (cell_keys_equal(viewed->key, key)) return true;
    return false;
}

static void view_level(struct world *world, struct player *player, int32_t level) {
    struct cells *cells = player->now.room->cells;
    struct vec3 pos = player->now.pos;
    double reach = reach_m(cells, level);
    struct cell_key low = cell_key_at(cells, level, pos.x - reach, pos.z - reach),
                    high = cell_key_at(cells, level, pos.x + reach, pos.z + reach), key = low;
    for (key.x = low.x; key.x <= high.x; key.x++) {
        for (key.z = low.z; key.z <= high.z; key.z++) {
            if (cell_distance_m(cells, key, pos) > reach || views(player->interest, key)) continue;
            struct cell *cell = cell_require(world, cells, key);
            VEC_PUSH(player->interest->viewed, (struct viewed_cell){key, cell});
            VEC_PUSH(cell->viewers, player);
        }
    }
}

/* Those that are new go at the end of their list. */
static void view_near_cells(struct world *world, struct player *player) {
    struct interest *interest = player->interest;
    interest->from = player->now.pos;
    interest->levels = player->now.room->cells->levels;
    for (int32_t level = 0; (uint64_t)interest->levels >> level; level++)
        if (interest->levels >> level & 1) view_level(world, player, level);
}

static void set_home(struct world *world, struct player *player) {
    struct cells *cells = player->now.room->cells;
    struct vec3 pos = player->now.pos;
    player->interest->home = cell_require(world, cells, cell_key_at(cells, 0, pos.x, pos.z));
    VEC_PUSH(player->interest->home->players, player);
}

static void leave_home(struct cells *cells, struct cell *home, const struct player *player) {
    VEC_DISCARD(home->players, player);
    cell_release(cells, home);
}

/* Tells those who view `cell` and not `other` of the player. */
static void tell_of_player(struct world *world, struct player *player, const struct cell *cell,
                           const struct cell *other, enum telling telling) {
    player_list viewers = interest_viewers(world, cell, other, false);
    struct sockets sockets =
        sockets_of(world, player->now.room, all_but(world, viewers.at, viewers.count, player));
    if (sockets.players.count)
        snapshot_tell_players(world, player->now.room, (player_list){&player, 1}, telling,
                              &sockets.hearer);
}

static bool has_left_home(const struct player *player) {
    const struct cells *cells = player->now.room->cells;
    struct cell_key home = player->interest->home->key;
    struct vec3 pos = player->now.pos;
    return cell_distance_m(cells, home, pos) > cells_slack_m(cells) &&
           !cell_keys_equal(home, cell_key_at(cells, 0, pos.x, pos.z));
}

static void follow_home(struct world *world, struct player *player) {
    if (!has_left_home(player)) return;
    struct cell *last = player->interest->home;
    set_home(world, player);
    tell_of_player(world, player, last, player->interest->home, TELL_WENT_OUT_OF_RANGE);
    tell_of_player(world, player, player->interest->home, last, TELL_CAME_IN_RANGE);
    /* The tick looks only among the new home's viewers for those whose views a move has spoilt. */
    EACH(struct player *, viewer, last->viewers)
        if (view_lists_player(*viewer, player)) (*viewer)->view_stale = true;
    leave_home(player->now.room->cells, last, player);
}

/* From where their cells were chosen. */
static double strayed_m(const struct player *player) {
    return vec3_length(vec3_flat(vec3_sub(player->now.pos, player->interest->from)));
}

static bool needs_other_cells(const struct player *player) {
    const struct cells *cells = player->now.room->cells;
    return strayed_m(player) > cells_slack_m(cells) || player->interest->levels != cells->levels;
}

/* If the player has gone far enough, tells them and others what has come and gone. */
static void follow(struct world *world, struct player *player) {
    struct interest *interest = player->interest;
    const struct cells *cells = player->now.room->cells;
    follow_home(world, player);
    if (!needs_other_cells(player)) return;

    /* A change near them spoils their prompts only if they view its cell, and they may not have. */
    if (strayed_m(player) + player->near_m > cells->range_m + cells_slack_m(cells))
        player->prompt_cache.size = 0;
    let_far_cells_go(world, player);
    size_t kept = interest->viewed.count;
    view_near_cells(world, player);
    for (size_t i = kept; i < interest->viewed.count; i++)
        tell_cell(world, player, interest->viewed.at[i].cell, TELL_CAME_IN_RANGE);
}

void interest_follow_at_tick(struct world *world, struct player *player) {
    /* Their last view was of cells whose changes did not reach them. */
    if (player->interest->follows_wanted > FOLLOWS_BETWEEN_TICKS_MAX)
        invalidate_view(world, player);
    player->interest->follows_wanted = 0;
    follow(world, player);
}

void interest_follow_for_view(struct world *world, struct player *player) {
    if (!has_left_home(player) && !needs_other_cells(player)) return;
    if (++player->interest->follows_wanted <= FOLLOWS_BETWEEN_TICKS_MAX) follow(world, player);
}

void interest_start_afresh(struct world *world, struct player *player) {
    stop_viewing_all(player->now.room->cells, player);
    follow_home(world, player);
    view_near_cells(world, player);
}

void interest_begin(struct world *world, struct player *player) {
    if (!room_has_range(player->now.room)) return;
    player->interest = mem_alloc(sizeof *player->interest);
    set_home(world, player);
    view_near_cells(world, player);
}

void interest_end(struct room *room, struct player *player) {
    if (!player->interest) return;
    stop_viewing_all(room->cells, player);
    leave_home(room->cells, player->interest->home, player);
    VEC_FREE(player->interest->viewed);
    free(player->interest);
    player->interest = NULL;
}

/* Of all that the player is told of. */
static void tell_everything(struct world *world, struct player *player, enum telling telling) {
    struct room *room = player->now.room;
    if (player->interest) {
        EACH(const struct viewed_cell, viewed, player->interest->viewed)
            tell_cell(world, player, viewed->cell, telling);
    } else {
        struct sockets socket = sockets_of(world, room, (player_list){&player, 1});
        for (int32_t x = 0; x < room->cells->spread; x++)
            snapshot_tell_cell(world, room, cell_find(room->cells, (struct cell_key){.x = x}),
                               telling, &socket.hearer);
        snapshot_tell_players(world, room,
                              all_but(world, room->players.at, room->players.count, player),
                              telling, &socket.hearer);
    }
    scratch_reset(world);
}

/* The old cells and the new have nothing in common, so everything goes, and comes again. */
void interest_follow_rules(struct world *world, struct room *room) {
    double range_m = room->now.exists ? range_of(world, room) : 0;
    if (range_m == (room->cells ? room->cells->range_m : 0)) return;
    if (!room->cells && room->players.count) cells_make(world, room, 0);
    EACH(struct player *, player, room->players)
        if ((*player)->online) tell_everything(world, *player, TELL_WENT_OUT_OF_RANGE);
    EACH(struct player *, player, room->players) interest_end(room, *player);
    cells_free(room);

    cells_make(world, room, range_m);
    EACH(struct player *, player, room->players) interest_begin(world, *player);
    EACH(struct player *, player, room->players)
        if ((*player)->online) tell_everything(world, *player, TELL_CAME_IN_RANGE);
}

static const struct player *subject_of(const struct world *world, const struct player *about,
                                       const struct event *event) {
    if (event->type != EVENT_PLAYERS) return about;
    return map_get(&world->players, event->players.left.count ? event->players.left.at[0]
                                                              : event->players.joined.at->player);
}

void interest_emit(struct world *world, struct room *room, struct player *about,
                   struct event *event) {
    const struct player *subject = room_has_range(room) ? subject_of(world, about, event) : NULL;
    emit_now(world, subject ? AUDIENCE_AT_ANY_RANGE : AUDIENCE_ROOM, room, about, event);
    if (!subject || event->secret) return;
    EACH(struct player *, viewer, subject->interest->home->viewers)
        if (*viewer != subject) emit_now(world, AUDIENCE_OWN_SOCKET, room, *viewer, event);
}
