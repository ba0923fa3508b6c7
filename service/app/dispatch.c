#include "app/dispatch.h"

#include "app/hearers.h"
#include "app/joining.h"
#include "app/receipts.h"
#include "app/residency.h"

bool command_is_light(enum command_type type) {
    return type == COMMAND_PING || type == COMMAND_MOVE || type == COMMAND_RELEASE ||
           type == COMMAND_CLOSE || type == COMMAND_CANCEL || type == COMMAND_LEAVE;
}

static void run_as_admin(struct app *app, struct seat *seat, const struct command *command,
                         struct result *result) {
    world_run(app->world, seat->player, command, false, result);
    if (result->refusal.reason) return;
    if (command->type == COMMAND_KICK && seat->own.client)
        client_dismiss(app, seat->own.client, "kicked");
    if (command->type == COMMAND_ACT)
        world_run(app->world, seat->player, &(struct command){.type = COMMAND_READ_PLAYER}, false,
                  result);
    if (!result->player) return;
    app->player_read = *result->player;
    app->player_read.online = app_player_online(app, seat->id);
    result->player = &app->player_read;
}

/* Whether a connection that has not joined the player to a room may still send this. */
static bool needs_no_room(const struct seat *seat, bool linked, enum command_type type) {
    bool unheld = !seat->own.venue && !seat->host.venue;
    switch (type) {
    /* A host that comes back may let go of a player, unless another connection has them by now. */
    case COMMAND_LEAVE: return linked || unheld;
    case COMMAND_CONFIGURE: return linked;
    /* A key may come up just after its player was put out of the room. */
    case COMMAND_RELEASE:
    case COMMAND_CLOSE:
    case COMMAND_CANCEL: return linked && unheld;
    default: return false;
    }
}

static bool run_for_player(struct app *app, struct seat *seat, struct client *client,
                           const struct command *command, struct result *result) {
    bool from_host = client->kind == CLIENT_HOST;
    const struct link *link = from_host ? &seat->host : &seat->own;
    bool linked = link->client == client;
    /* A retry is answered even if the player has since been put out of the room. */
    enum key_status key = command->key ? receipts_check(app, seat, command, result) : KEY_NEW;
    if (key != KEY_NEW) return key == KEY_ANSWERED;

    if (!(linked && link->venue) && !needs_no_room(seat, linked, command->type)) {
        refuse(&result->refusal, REASON_NOT_JOINED, "%s",
               from_host ? "This host has not joined that player to a room."
                         : "Join a room first.");
        return true;
    }
    world_run(app->world, seat->player, command, from_host, result);
    if (result->refusal.reason) return true;
    if (command->type == COMMAND_INTERACT) seat->claimant = link;
    if (command->key) receipts_save(app, seat, command, result);
    return true;
}

static bool dispatch_to_seat(struct app *app, struct seat *seat, struct client *client,
                             const struct command *command, struct result *result) {
    switch (command->type) {
    case COMMAND_PING: return true;
    case COMMAND_HELLO: seat_greet(app, seat, client, command); return true;
    case COMMAND_JOIN: return seat_join(app, seat, client, command, result);
    default:
        if (client->kind != CLIENT_ADMIN) return run_for_player(app, seat, client, command, result);
        run_as_admin(app, seat, command, result);
        return true;
    }
}

static void dispatch_to_venue(struct app *app, struct venue *venue, struct client *client,
                              const struct command *command, struct result *result) {
    if (command->type == COMMAND_CREATE_ROOM) {
        struct room_order order = {command->layout, command->group, .actor = command->actor,
                                   .purpose = ROOM_FOR_ADMIN};
        if (!venue_make(app, venue, order, &result->refusal)) return;
    }
    if (command->type == COMMAND_WATCH_ROOM && world_room_status(venue->room).exists)
        venue_watch(app, venue, client);
    else
        world_run_on_room(app->world, venue->room, command, result);
    if (command->type == COMMAND_ACT_ON_ROOM && client->kind == CLIENT_ADMIN &&
        !result->refusal.reason)
        world_run_on_room(app->world, venue->room, &(struct command){.type = COMMAND_READ_ROOM},
                          result);
}

bool dispatch(struct app *app, struct lane *lane, struct client *client,
              const struct command *command, struct result *result) {
    struct seat *seat = CONTAINER_OF(lane, struct seat, lane);
    struct venue *venue = CONTAINER_OF(lane, struct venue, lane);
    if (!(lane->for_room ? venue_ready(app, venue) : seat_ready(app, seat))) return false;
    if (lane->residence == UNLOADABLE)
        refuse_unloadable(&result->refusal);
    else if (lane->for_room)
        dispatch_to_venue(app, venue, client, command, result);
    else
        return dispatch_to_seat(app, seat, client, command, result);
    return true;
}

static void report_refusal(struct app *app, const struct command *command,
                           const struct refusal *refusal) {
    const struct seat *seat = map_get(&app->seats, command->player);
    const struct venue *venue = seat ? world_player_status(seat->player).room : NULL;
    struct event event = {
        .type = EVENT_REFUSAL,
        .room = venue ? venue->id : command->room,
        .player = command->player,
        .refused = {command_names[command->type], command->object, command->option, refusal},
    };
    app->stats.refusals[refusal->reason]++;
    if (log_allowed(&app->refusal_log, "refused", app->now_ms))
        log_line(LOG_INFO, "refused", "player=%s room=%s request=%s reason=%s: %s",
                 event.player ? event.player : "-", event.room ? event.room : "-",
                 event.refused.request, reason_names[refusal->reason], refusal->message);
    app_tell_observers(app, &event);
}

void dispatch_reply(struct app *app, struct client *client, const struct command *command,
                    const struct result *result) {
    if (result->refusal.reason && client->kind != CLIENT_ADMIN)
        report_refusal(app, command, &result->refusal);
    if (!client->dismissed) client->calls->reply(client, command, result);
}
