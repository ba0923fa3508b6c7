/* The functions of world.h by which a player or a group goes to another node. */
#include "world/commit.h"
#include "world/play/play.h"

/* Long enough for the player's node to save their leaving, and for their join to get here. */
enum { RESERVATION_MS = 3000 };
/* Long enough for a connection to follow its player, even if the first node that it tries is dead.
 */
enum { ATTACH_WAIT_MS = 10000 };

bool world_reserve_place(struct world *world, struct room *room, const struct player *player,
                         enum arrival arrival, struct refusal *refusal) {
    if (!membership_admits(world, room, player, arrival, refusal)) return false;
    reservation_set(world, player, room, world->now_ms + RESERVATION_MS);
    return true;
}

bool world_depart(struct world *world, struct player *player, struct refusal *refusal) {
    commit_begin(world);
    if (!player->now.room) return true;
    struct travel travel = player->now.travel;
    membership_leave(world, player, travel.layout ? LEAVE_TRAVEL : LEAVE_ASKED);
    EDIT(world, player, next) next->travel = travel;
    if (!commit_change(world))
        return refuse(refusal, REASON_LOADING, "Something that this needs is being loaded.");
    /* The next teleport from here must count them, before that room's node can. */
    struct room *destination = map_get(&world->rooms, player->now.travel.room);
    if (destination && destination->elsewhere) destination->elsewhere->player_count++;
    return true;
}

struct player_debts world_player_debts(const struct world *world, const struct player *player) {
    return (struct player_debts){player->rooms_paid_ms, player->invitations_paid_ms,
                                 player->budget.paid_at_us / 1000, player->travel_count,
                                 world->now_ms - player->travels_since_ms};
}

void world_add_debts(const struct world *world, struct player *player, struct player_debts debts) {
    player->rooms_paid_ms = MAX(player->rooms_paid_ms, debts.rooms_ms);
    player->invitations_paid_ms = MAX(player->invitations_paid_ms, debts.invitations_ms);
    player->budget.paid_at_us = MAX(player->budget.paid_at_us, debts.scripts_ms * 1000);
    if (debts.travels <= player->travel_count) return;
    player->travel_count = (int)debts.travels;
    player->travels_since_ms = world->now_ms - debts.travelling_ms;
}

struct command world_attachment(const struct player *player) {
    return (struct command){.type = COMMAND_ATTACH,
                            .epoch = player->now.epoch,
                            .resume = !player->now.travel.layout,
                            .has_detection = player->has_detection,
                            .detection = player->detection,
                            .has_tracking = player->has_tracking,
                            .tracking = player->tracking};
}

void world_await_attachment(struct world *world, struct player *player) {
    struct room *room = player->now.room;
    const struct timer *rejoin = room ? timer_find(room, TIMER_REJOIN, player->id) : NULL;
    int64_t until_ms = world->now_ms + ATTACH_WAIT_MS;
    if (!rejoin || rejoin->due_ms >= until_ms) return;
    commit_begin_without_waiting(world);
    timer_set(world, room, TIMER_REJOIN, player->id, until_ms);
    commit_change(world);
}

void world_attach(struct world *world, struct player *player, const struct command *attachment) {
    commit_begin_without_waiting(world);
    if (attachment->has_detection) player->detection = attachment->detection;
    if (attachment->has_tracking) player->tracking = attachment->tracking;
    player->has_detection |= attachment->has_detection;
    player->has_tracking |= attachment->has_tracking;
    player->sent_carried.count = 0; /* The connection has no list that the next could refer to. */
    /* Epochs are not saved, and the moves that were sent before a teleport must stay ignored. */
    int64_t epoch = attachment->epoch + !attachment->resume;
    if (player->now.epoch >= epoch) return;
    EDIT(world, player, next) next->epoch = epoch;
    commit_without_events(world);
}

void world_tell_position(struct world *world, struct player *player) {
    commit_begin_without_waiting(world);
    emit_on_commit_to_player(world, player, describe_correction(player));
    commit_change(world);
}

void *world_group_room(const struct world *world, const char *id, size_t index) {
    const struct group *group = map_get(&world->groups, id);
    for (size_t i = 0; group && i < group->rooms.count; i++)
        if (group->rooms.at[i].room && !index--) return group->rooms.at[i].room->handle;
    return NULL;
}

void world_forget_group(struct world *world, const char *id) {
    if (map_get(&world->groups, id)) group_free(map_remove(&world->groups, id));
}
