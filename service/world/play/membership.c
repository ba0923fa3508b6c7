/* Players coming to the server and into rooms, and leaving them. */
#include "world/play/play.h"

#include <assert.h>

/* Time for the player who caused a room to be made to come into it. */
enum { EXPIRE_MIN_MS = 1 };

void membership_update_expiry(struct world *world, struct room *room) {
    if (!room->on_demand) return;
    if (room->players.count)
        timer_cancel(world, room, TIMER_EXPIRE, room->id);
    else
        timer_set(world, room, TIMER_EXPIRE, room->id,
                  world->now_ms + MAX(room->layout->expire_ms, EXPIRE_MIN_MS));
}

static void set_room(struct world *world, struct player *player, struct room *room) {
    EDIT(world, player, next) {
        next->room = room;
        next->travel = (struct travel){0};
        next->seen_ms = world->now_ms;
    }
}

void membership_number_player(struct player *player) {
    struct room *room = player->now.room;
    player->number = room->spare_numbers.count ? room->spare_numbers.at[--room->spare_numbers.count]
                                               : ++room->last_player_number;
}

static void add_to_feed(struct world *world, const struct player *player, bool joined,
                        const char *cause) {
    struct membership_record change = {joined, player->id, player->now.room->id, cause,
                                       world->now_ms};
    VEC_PUSH(world->journal.history,
             (struct record){.kind = RECORD_MEMBERSHIP, .membership = change});
}

/* Exit wiring may teleport the player into yet another zone. */
static void forget_zones(struct world *world, struct player *player) {
    for (struct fact *fact = player->facts, *next; fact; fact = next) {
        next = fact->next;
        if (fact->kind == FACT_ZONE) journal_set_exists(world, &fact->entity, false);
    }
}

void membership_leave(struct world *world, struct player *player, enum leave_cause cause) {
    struct room *room = player->now.room;
    struct refusal refusal;
    struct context context = context_for_player(world, player, "leave", &refusal);
    timer_actions_catch_up(world, room, player);
    if (player->use) use_finish(world, player->use, "left");
    player_object_remove(world, player, "left");
    wiring_fire_isolated(&context, room->layout->on, "leave", "");
    wiring_fire_isolated(&context, room->layout->on, "leave:", leave_cause_names[cause]);
    zones_leave_all(&context);
    forget_zones(world, player);
    timer_cancel(world, room, TIMER_REJOIN, player->id);

    const char **ids = SCRATCH(world, const char *, 1);
    ids[0] = player->id;
    emit_on_commit_to_player(world, player,
                             (struct event){.type = EVENT_LEFT, .left.cause = cause});
    emit_on_commit_to_room(world, room, NULL,
                           (struct event){.type = EVENT_PLAYERS, .players.left = {ids, 1}});
    add_to_feed(world, player, false, leave_cause_names[cause]);
    set_room(world, player, NULL);
    membership_update_expiry(world, room);
}

void membership_await_rejoin(struct world *world, struct player *player) {
    struct room *room = player->now.room;
    if (!timer_find(room, TIMER_REJOIN, player->id))
        timer_set(world, room, TIMER_REJOIN, player->id,
                  world->now_ms + room_rules(room)->rejoin_ms);
}

void membership_go_offline(struct world *world, struct player *player) {
    struct use *trade = trade_of(player);
    if (trade) use_finish(world, trade, "left");
    player->online = player->has_detection = player->has_tracking = false;
    EDIT(world, player, next) next->seen_ms = world->now_ms;
    membership_await_rejoin(world, player);
}

void membership_create_player(struct world *world, struct player *player, bool guest) {
    if (player->now.exists) return;
    EDIT(world, player, next) {
        next->exists = true;
        next->guest = guest;
        next->seen_ms = world->now_ms;
    }
    reconcile_player(world, player);
}

void membership_erase_player(struct world *world, struct player *player,
                             struct shared_store *mailbox, const char *admin) {
    assert(!player->now.room);
    struct context context = context_for_room(world, NULL, admin ? "erase" : "expire", NULL);
    context.actor = admin;
    context.player = player;
    instances_destroy_all(&context, &player->entity);
    instances_destroy_all(&context, &mailbox->entity);
    money_forfeit_all(&context);
    timers_cancel_owned(world, &player->entity);
    facts_clear(world, &player->entity, false);
    journal_set_exists(world, &player->entity, false);
}

bool membership_admits(const struct world *world, const struct room *room,
                       const struct player *player, enum arrival arrival, struct refusal *refusal) {
    const struct layout *layout = room->layout;
    if (player->now.room == room) return true;
    if (!room->now.exists)
        return refuse(refusal, REASON_UNKNOWN_ROOM, "There is no room '%s'.", room->id);
    if (arrival == ARRIVAL_TRAVEL) return true;
    if (!layout->entry && arrival != ARRIVAL_INVITED)
        return refuse(refusal, REASON_FORBIDDEN, "The room '%s' is reached only by a teleport.",
                      room->id);
    size_t inbound =
        travellers_inbound(world, room->group, layout->definition.id, room->id, player);
    if (room->players.count + inbound < (size_t)layout->max_players)
        return quota_allows_request(room, player, refusal);
    refuse(refusal, REASON_ROOM_FULL, "The room '%s' is full.", room->id);
    refusal_add_number(refusal, "max_players", layout->max_players);
    return false;
}

void membership_enter(struct world *world, struct player *player, struct room *room,
                      const struct travel *travel) {
    assert(!player->now.room);
    const struct spawn *spawn = layout_find_spawn(room->layout, travel ? travel->spawn : NULL);
    if (!spawn) spawn = room->layout->spawns.at;
    membership_create_player(world, player, false);
    set_room(world, player, room);
    reservation_set(world, player, NULL, 0);
    membership_number_player(player);
    add_to_feed(world, player, true, travel ? "travel" : "join");
    player->sent_appearance = (struct sent){APPEARANCE_OF_NOTHING};
    teleport_put(world, player, travel && travel->has_pos ? travel->pos : spawn->pos,
                 travel ? player->now.look : spawn->look);
    teleport_forget_origins(world, player, travel);
    player_object_update(world, player);
    membership_update_expiry(world, room);

    struct pose_info *pose = SCRATCH(world, struct pose_info, 1);
    *pose = describe_pose(player);
    emit_on_commit_to_room(world, room, NULL,
                           (struct event){.type = EVENT_PLAYERS, .players.joined = {pose, 1}});
}

void membership_finish_join(struct world *world, struct player *player, enum arrival arrival,
                            bool online) {
    struct room *room = player->now.room;
    /* A full budget on every rejoin would be a way to run faster. */
    if (arrival != ARRIVAL_REJOIN || !player->credit_at_ms) {
        player->credit_ms = (double)room_rules(room)->move_burst_ms;
        player->credit_at_ms = world->now_ms;
    }
    player->online = online;
    for (struct timer *timer = player->timers; timer; timer = timer->next)
        timer_schedule(world, timer);
    if (online)
        timer_cancel(world, room, TIMER_REJOIN, player->id);
    else
        membership_await_rejoin(world, player);
    player->sent_inventory = player->sent_character = (struct sent){0};
    player->sent_view = 0;
    player->sent_carried.count = player->sent_near.count = 0;
    if (player->use) {
        player->use->sent_open = (struct sent){0};
        player->use->sent_contents.count = 0;
    }
    struct use *trade = trade_of(player);
    if (trade) trade->trade->sent[trade->player != player] = (struct sent){0};
    invalidate_inventory(world, player);
    invalidate_menus(world, room, &player->entity, NULL);
    if (arrival == ARRIVAL_TRAVEL)
        emit_on_commit_to_player(world, player, describe_correction(player));

    struct refusal refusal;
    struct context context = context_for_player(world, player, "join", &refusal);
    if (arrival != ARRIVAL_REJOIN) wiring_fire_isolated(&context, room->layout->on, "join", "");
    zones_update(&context, NULL);
}
