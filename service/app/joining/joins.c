/* A player joining a room. */
#include "app/internal.h"

enum {
    JOINING_MS_PER_TURN = 2,
    LARGE_JOIN_RECORDS = 2000, /* Every reply waits for these, so other joins do not add to them. */
};

void joining_fill_result(const struct player_handle *player, struct result *result) {
    struct player_status status = world_player_status(player->in_world);
    const struct room_handle *room = status.room;
    if (!room) return;
    text_copy(result->room_id, sizeof result->room_id, room->id);
    result->pos = status.pos;
    result->epoch = status.epoch;
}

static void enter(struct app *app, struct player_handle *player, struct client *client,
                  struct room_handle *room, const struct command *command, struct result *result) {
    enum arrival arrival = world_player_status(player->in_world).room == room ? ARRIVAL_REJOIN
                           : command->invited || client->kind == CLIENT_HOST  ? ARRIVAL_INVITED
                                                                              : ARRIVAL_JOIN;
    if (!world_admits(app->world, room->in_world, player->in_world, arrival, &result->refusal))
        return;
    if (command->name) world_log_in(app->world, player->in_world, command->name, false);
    if (!world_enter(app->world, player->in_world, room->in_world, arrival, &result->refusal))
        return;

    struct player_link *link = client->kind == CLIENT_HOST ? &player->host : &player->own;
    if (link->client && link->client != client) link_displace(app, player, link);
    link_attach(player, link, client, app->now_ms);
    link_subscribe(app, player, link, room, !command->has_poses || command->poses);
    world_finish_join(app->world, player->in_world, arrival, true);
    joining_fill_result(player, result);
}

/* A join costs as much as a hundred moves, and hundreds come at once when a match starts or a
 * server comes back. So each turn of the loop takes only a few, and play goes on between them. */
static bool must_yield(struct app *app) {
    if (app->saved < app->large_join_round) return true;
    app->resume_wanted |= app->joining_ms >= JOINING_MS_PER_TURN;
    return app->joining_ms >= JOINING_MS_PER_TURN;
}

bool joining_join(struct app *app, struct player_handle *player, struct client *client,
                  const struct command *command, struct result *result) {
    if (!app_welcomes(app, player->id, &result->refusal)) return true;
    struct room_handle *room = residency_room(app, command->room);
    const struct place_request *request = far_rooms_place_request(app, player, room);
    if (request ? !request->question.answered : !residency_load_room(app, room)) return false;
    if (command->resume) room = world_room_to_resume(player->in_world, room->in_world);
    if (app->node.id && !room->queue.leased)
        return far_joins_join(app, player, client, room, command, &result->refusal);
    if (room->queue.residence == RESIDENCE_UNLOADABLE) {
        residency_refuse_unloadable(&result->refusal);
        return true;
    }
    bool makes_room = command->layout && !world_room_status(room->in_world).exists;
    /* The count of a maker's rooms, which the store has just given, is good only at once. */
    if (!(makes_room && player->answer) && must_yield(app)) return false;

    int64_t start_ms = app_now_ms(app);
    size_t records = app->filling->records.list.count;
    if (makes_room &&
        !room_order_make_on_demand(app, player, room, room_order_for_join(player, client, command),
                                   &result->refusal))
        return false;
    if (!result->refusal.reason) enter(app, player, client, room, command, result);
    app->joining_ms += app_now_ms(app) - start_ms;
    if (app->filling->records.list.count - records > LARGE_JOIN_RECORDS)
        app->large_join_round = app_pending_round(app);
    return true;
}
