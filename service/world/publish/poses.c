/* Sending players where their neighbours have moved to, so that the cost grows with the crowd and
 * not the room.
 *
 * With `object_range_m`, each of the room's cells has an event, which goes to its viewers. Without
 * it, players are grouped here into squares of `pose_range_m`. All in one square hear one event,
 * with the moves in that square and the eight around it. */
#include "world/publish/publish.h"

/* A connection that falls behind again loses what it has yet to be sent, so the nearest players are
 * in events of their own. */
enum { CATCH_UP_POSES_PER_EVENT = 64 };

struct member {
    int32_t x, z;
    bool newcomer; /* To this cell: they may have missed where its neighbours came to rest. */
    struct player *player;
};
typedef LIST(struct member) member_list;

static int compare_cells(const void *left, const void *right) {
    const struct member *a = left, *b = right;
    if (a->x != b->x) return a->x < b->x ? -1 : 1;
    return (a->z > b->z) - (a->z < b->z);
}

static size_t first_from(member_list members, int32_t x, int32_t z) {
    struct member wanted = {.x = x, .z = z};
    size_t low = 0, high = members.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_cells(&members.at[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void emit_to_player(struct world *world, struct player *player, struct event *event) {
    bool only_own = event->poses.count == 1 && event->poses.at[0].player == player->id;
    if (player->pose_need == POSES_OF_MOVERS && event->poses.count && !only_own)
        emit_now(world, AUDIENCE_OWN_SOCKET, player->now.room, player, event);
}

static void emit_to_cell(struct world *world, member_list members, size_t first, size_t end,
                         struct event *event) {
    bool everyone = false;
    for (size_t i = first; i < end; i++) everyone |= members.at[i].newcomer;
    int32_t x = members.at[first].x, z = members.at[first].z;

    event->serial = event->poses.count = 0;
    for (int32_t column = x - 1; column <= x + 1; column++) {
        size_t last = first_from(members, column, z + 2);
        for (size_t i = first_from(members, column, z - 1); i < last; i++)
            if (everyone || members.at[i].player->moved)
                event->poses.at[event->poses.count++] = describe_pose(members.at[i].player);
    }
    for (size_t i = first; i < end; i++) emit_to_player(world, members.at[i].player, event);
}

static void emit_by_cell(struct world *world, struct room *room, struct event *event) {
    double cell_m = fmax(room_rules(room)->pose_range_m, 1);
    member_list members = {SCRATCH(world, struct member, room->players.count), 0};
    EACH(struct player *, at, room->players) {
        struct player *player = *at;
        int32_t x = (int32_t)floor(clamp(player->now.pos.x / cell_m, -1e9, 1e9));
        int32_t z = (int32_t)floor(clamp(player->now.pos.z / cell_m, -1e9, 1e9));
        bool newcomer = x != player->pose_cell[0] || z != player->pose_cell[1];
        members.at[members.count++] = (struct member){x, z, newcomer, player};
        player->pose_cell[0] = x;
        player->pose_cell[1] = z;
    }
    qsort(members.at, members.count, sizeof *members.at, compare_cells);
    for (size_t first = 0, end; first < members.count; first = end) {
        end = first_from(members, members.at[first].x, members.at[first].z + 1);
        emit_to_cell(world, members, first, end, event);
    }
}

/* Cells would reach this far anyway, and one event for all is cheaper. */
static bool close_together(const struct room *room) {
    struct rect area = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    EACH(struct player *, player, room->players) {
        struct vec3 pos = (*player)->now.pos;
        area = (struct rect){MIN(area.min_x, pos.x), MIN(area.min_z, pos.z), MAX(area.max_x, pos.x),
                             MAX(area.max_z, pos.z)};
    }
    return MAX(area.max_x - area.min_x, area.max_z - area.min_z) <=
           2 * room_rules(room)->pose_range_m;
}

static void emit_by_pose_range(struct world *world, struct room *room, struct event *event) {
    bool together = close_together(room), reunited = together && room->poses_split;
    room->poses_split = !together;
    event->poses.count = 0;
    EACH(struct player *, player, room->players)
        if ((*player)->moved || reunited)
            event->poses.at[event->poses.count++] = describe_pose(*player);
    emit_now(world, AUDIENCE_AT_ANY_RANGE, room, NULL, event);

    if (together)
        EACH(struct player *, player, room->players) emit_to_player(world, *player, event);
    else
        emit_by_cell(world, room, event);
}

static void list_movers(struct event *event, player_vec players) {
    event->serial = event->poses.count = 0;
    EACH(struct player *, player, players)
        if ((*player)->moved) event->poses.at[event->poses.count++] = describe_pose(*player);
}

static void emit_by_object_range(struct world *world, struct room *room, struct event *event) {
    list_movers(event, room->players);
    emit_now(world, AUDIENCE_AT_ANY_RANGE, room, NULL, event);
    uint64_t serial = event->serial;
    EACH(struct player *, player, room->players) {
        struct cell *cell = (*player)->interest->home;
        if (!(*player)->moved || cell->poses_serial == serial) continue;
        cell->poses_serial = serial;
        list_movers(event, cell->players);
        EACH(struct player *, viewer, cell->viewers) emit_to_player(world, *viewer, event);
    }
}

struct neighbour {
    double distance_m;
    const struct player *player;
};
typedef VEC(struct neighbour) neighbour_vec;

static int nearest_first(const void *left, const void *right) {
    const struct neighbour *a = left, *b = right;
    if (a->distance_m != b->distance_m) return a->distance_m < b->distance_m ? -1 : 1;
    return a->player->number < b->player->number ? -1 : 1;
}

/* Those of the `others` who are at most so far along either axis. */
static void add_neighbours(neighbour_vec *neighbours, const struct player *player,
                           player_vec others, double most_m) {
    EACH(struct player *, other, others) {
        struct vec3 offset = vec3_sub((*other)->now.pos, player->now.pos);
        if (*other != player && MAX(fabs(offset.x), fabs(offset.z)) <= most_m)
            VEC_PUSH(*neighbours, (struct neighbour){vec3_length(offset), *other});
    }
}

/* Where everybody stands whose moves the player would have heard. */
static void catch_up(struct world *world, struct player *player, struct event *event) {
    struct room *room = player->now.room;
    neighbour_vec neighbours = {0};
    if (player->interest)
        EACH(const struct viewed_cell, viewed, player->interest->viewed)
            add_neighbours(&neighbours, player, viewed->cell->players, INFINITY);
    else
        add_neighbours(&neighbours, player, room->players,
                       2 * fmax(room_rules(room)->pose_range_m, 1));
    LIST_SORT(neighbours, nearest_first);
    for (size_t next = 0; next < neighbours.count;) {
        event->serial = event->poses.count = 0;
        while (next < neighbours.count && event->poses.count < CATCH_UP_POSES_PER_EVENT)
            event->poses.at[event->poses.count++] = describe_pose(neighbours.at[next++].player);
        emit_now(world, AUDIENCE_OWN_SOCKET, room, player, event);
    }
    VEC_FREE(neighbours);
}

void poses_emit(struct world *world, struct room *room) {
    bool anyone_moved = false;
    EACH(struct player *, player, room->players) anyone_moved |= (*player)->moved;
    if (!anyone_moved && !room->poses_owed) return;

    struct event event = {.type = EVENT_POSES, .room = room->id};
    event.poses.at = SCRATCH(world, struct pose_info, room->players.count);
    room->poses_owed = false;
    EACH(struct player *, player, room->players) {
        /* Asking drops what is unsent, so a crowd at rest would keep each other catching up. */
        if (!anyone_moved && (*player)->pose_need != POSES_LATER) continue;
        enum pose_need need = world->listener->pose_need(world->listener, (*player)->handle);
        (*player)->pose_need = need;
        room->poses_owed |= need == POSES_LATER;
        if (need == POSES_OF_ALL) catch_up(world, *player, &event);
    }
    if (room->poses_owed) invalidate_room_tick(world, room);
    if (!anyone_moved) return;

    event.serial = 0;
    (room_has_range(room) ? emit_by_object_range : emit_by_pose_range)(world, room, &event);
    EACH(struct player *, player, room->players) (*player)->moved = (*player)->walked = false;
}
