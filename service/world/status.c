/* The functions of world.h that answer a question, and change nothing. */
#include "base/prefetch.h"
#include "world/play/play.h"

enum { SEARCHES_PER_MOVE = 2 };

void world_prefetch(const struct player *const *players, size_t count) {
    for (size_t i = 0; i < count; i++) prefetch(players[i], sizeof *players[i]);
    for (size_t i = 0; i < count; i++)
        if (players[i]->now.room) prefetch(players[i]->now.room, sizeof *players[i]->now.room);
    for (size_t i = 0; i < count; i++)
        if (players[i]->now.room && (!i || players[i]->now.room != players[i - 1]->now.room))
            grid_prefetch(&players[i]->now.room->blocker_grid, SEARCHES_PER_MOVE);
}

struct room_status world_room_status(const struct room *room) {
    if (!room->now.exists) return (struct room_status){0};
    return (struct room_status){true, room->layout->definition.id, room->group->id,
                                room->players.count};
}

struct ban world_player_ban(const struct world *world, const struct player *player) {
    return fact_ban(world, player);
}

struct player_status world_player_status(const struct player *player) {
    return (struct player_status){
        .exists = player->now.exists,
        .guest = player->now.guest,
        .login = player->login,
        .seen_ms = player->now.seen_ms,
        .room = player->now.room ? player->now.room->handle : NULL,
        .travel_layout = player->now.travel.layout,
        .travel_room = player->now.travel.room,
        .use = player->use ? player->use->id : NULL,
        .phase = player->use ? player->use->now.phase : PHASE_FINISHED,
        .pos = player->now.pos,
        .epoch = player->now.epoch,
    };
}

void *world_room_member(const struct room *room, size_t index) {
    return room->players.at[index]->handle;
}

int64_t world_room_due_ms(const struct room *room) {
    int64_t due_ms = NEVER_MS;
    MAP_EACH(const struct timer, timer, &room->timers)
        if (timer_types[timer->kind].saved) due_ms = MIN(due_ms, timer->due_ms);
    return due_ms;
}

struct destination_status world_destination(const struct player *player) {
    const struct group_room *room =
        group_destination(player->now.room->group, player->now.travel.layout);
    return (struct destination_status){room ? room->id : NULL,
                                       room && group_room_player_count(room)};
}

void *world_room_to_resume(const struct player *player, struct room *asked) {
    struct room *present = player->now.room;
    bool related = present && (text_equal(present->group->name, asked->id) ||
                               present->group == asked->group || teleport_came_from(player, asked));
    return (related ? present : asked)->handle;
}

bool world_may_own_room(const struct world *world, int rooms_owned, struct refusal *refusal) {
    if (rooms_owned < world->rooms_per_player) return true;
    refuse(refusal, REASON_LIMIT_REACHED,
           "You already have %d rooms. They go when they have been empty for a while.",
           rooms_owned);
    refusal_add_number(refusal, "limit", world->rooms_per_player);
    return false;
}

bool world_admits(const struct world *world, const struct room *room, const struct player *player,
                  enum arrival arrival, struct refusal *refusal) {
    return membership_admits(world, room, player, arrival, refusal);
}

bool world_can_load(const struct world *world, const struct records *records,
                    struct refusal *refusal) {
    EACH(const struct record, record, records->list) {
        if (record->kind == RECORD_ROOM && !catalogue_layout(world->catalogue, record->room.layout))
            return refuse(
                refusal, REASON_INTERNAL,
                "The saved room '%s' is of the layout '%s', which the content does not have.",
                record->room.id, record->room.layout);
        if (record->kind == RECORD_INSTANCE &&
            !catalogue_item(world->catalogue, record->instance.item))
            return refuse(
                refusal, REASON_INTERNAL,
                "The saved instance '%s' is of the item '%s', which the content does not have.",
                record->instance.id, record->instance.item);
    }
    return true;
}

int64_t world_player_wait_ms(const struct world *world, const struct player *player) {
    return script_budget_wait_ms(world, &player->budget);
}

bool world_met_new_store(const struct world *world) {
    return world->journal.met_new_store;
}

bool world_may_make_room(const struct world *world, const struct room *room,
                         const struct room_order *order, struct refusal *refusal) {
    return room_may_be_made(world, room, order, refusal);
}

const char *world_group_for_order(struct world *world, const struct room *room,
                                  const struct room_order *order) {
    return room_group_for(world, room, order);
}

int64_t world_next_ms(const struct world *world) {
    return heap_next_ms(&world->alarms);
}

void world_export_room(struct world *world, struct room *room, struct records *records) {
    scratch_reset(world);
    export_room(world, room, records);
}

uint64_t world_hash_room(struct world *world, struct room *room) {
    struct records records = {0};
    world_export_room(world, room, &records);
    uint64_t sum = 0;
    /* Who has a connection is no part of the game, and after a load nobody has. */
    EACH(const struct record, record, records.list)
        if (record->kind != RECORD_TIMER || record->timer.kind != TIMER_REJOIN)
            sum += record_hash(record);
    records_free(&records);
    return sum;
}
