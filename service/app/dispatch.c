/* Running one command whose turn has come. */
#include "app/internal.h"

static void run_as_admin(struct app *app, struct player_handle *player,
                         const struct command *command, struct result *result) {
    world_run(app->world, player->in_world, command, false, result);
    if (result->refusal.reason) return;
    if ((command->type == COMMAND_KICK || command->ban.reason) && player->own.client)
        links_dismiss(app, player->own.client,
                      command->ban.reason ? DISMISSAL_BANNED : DISMISSAL_KICKED);
    if (command->type == COMMAND_ACT || command->type == COMMAND_BAN)
        world_run(app->world, player->in_world, &(struct command){.type = COMMAND_READ_PLAYER},
                  false, result);
    if (!result->player) return;
    app->player_read = *result->player;
    app->player_read.online = app_player_online(app, player->id);
    result->player = &app->player_read;
}

/* Whether a connection that has not joined the player to a room may still send this. */
static bool allowed_before_join(const struct player_handle *player, bool linked,
                                enum command_type type) {
    bool is_free = !player->own.room && !player->host.room;
    switch (command_specs[type].before_join) {
    case BEFORE_JOIN_IF_LINKED: return linked;
    case BEFORE_JOIN_IF_LINKED_OR_FREE: return linked || is_free;
    case BEFORE_JOIN_IF_LINKED_AND_FREE: return linked && is_free;
    case BEFORE_JOIN_NEVER: break;
    }
    return false;
}

static bool run_for_player(struct app *app, struct player_handle *player, struct client *client,
                           const struct command *command, struct result *result) {
    bool from_host = client->kind == CLIENT_HOST;
    const struct player_link *link = from_host ? &player->host : &player->own;
    bool linked = link->client == client;
    /* A retry is answered even if the player has since been put out of the room. */
    enum key_status key = command->key ? receipts_check(app, player, command, result) : KEY_NEW;
    if (key != KEY_NEW) return key == KEY_ANSWERED;

    if (!(linked && link->room) && !allowed_before_join(player, linked, command->type)) {
        refuse(&result->refusal, REASON_NOT_JOINED, "%s",
               from_host ? "This host has not joined that player to a room."
                         : "Join a room first.");
        return true;
    }
    world_run(app->world, player->in_world, command, from_host, result);
    if (result->refusal.reason) return true;
    if (result->use[0]) player->last_presser = link;
    if (command->key) receipts_save(app, player, command, result);
    return true;
}

static bool dispatch_to_player(struct app *app, struct player_handle *player, struct client *client,
                               const struct command *command, struct result *result) {
    switch (command->type) {
    case COMMAND_PING: return true;
    case COMMAND_HELLO: return greeting_hello(app, player, client, command, &result->refusal);
    case COMMAND_JOIN: return joining_join(app, player, client, command, result);
    case COMMAND_ATTACH:
        greeting_attach(app, player, client, command, &result->refusal);
        return true;
    case COMMAND_ERASE: erasure_request(app, player, command); return false;
    case COMMAND_RETURN: return returns_run(app, player, command, result);
    default:
        if (client->kind != CLIENT_ADMIN)
            return run_for_player(app, player, client, command, result);
        run_as_admin(app, player, command, result);
        return true;
    }
}

static void dispatch_to_room(struct app *app, struct room_handle *room, struct client *client,
                             const struct command *command, struct result *result) {
    if (command->type == COMMAND_CREATE_ROOM) {
        struct room_order order = {command->layout, command->group, .actor = command->actor,
                                   .purpose = ROOM_FOR_ADMIN};
        if (!room_order_make(app, room, order, &result->refusal)) return;
    }
    if (command->type == COMMAND_WATCH_ROOM && world_room_status(room->in_world).exists)
        links_watch_room(app, room, client);
    else
        world_run_on_room(app->world, room->in_world, command, result);
    if (command->type == COMMAND_ACT_ON_ROOM && client->kind == CLIENT_ADMIN &&
        !result->refusal.reason)
        world_run_on_room(app->world, room->in_world, &(struct command){.type = COMMAND_READ_ROOM},
                          result);
}

/* A host matches events to its players by id, so it has to use the one that events have. */
static void refuse_linked(struct refusal *refusal, const char *player) {
    refuse(refusal, REASON_UNKNOWN_PLAYER, "That is the login of the player %s. Use their id.",
           player);
    refusal_add_text(refusal, "player", player);
}

/* Returns true. */
static bool send_elsewhere(const struct command_queue *queue, const struct client *client,
                           struct result *result) {
    *result = (struct result){0};
    if (client->calls->elsewhere)
        result->elsewhere = queue->holder;
    else
        refuse(&result->refusal, REASON_OVERLOADED, "Another node holds that. Try again shortly.");
    return true;
}

bool dispatch_command(struct app *app, struct command_queue *queue, struct client *client,
                      const struct command *command, struct result *result) {
    struct player_handle *player = CONTAINER_OF(queue, struct player_handle, queue);
    struct room_handle *room = CONTAINER_OF(queue, struct room_handle, queue);
    struct store_handle *store = CONTAINER_OF(queue, struct store_handle, queue);
    enum lease_kind kind = queue->kind;
    if (!(kind == LEASE_PLAYER ? residency_load_player(app, player)
          : kind == LEASE_ROOM ? residency_load_room(app, room)
                               : residency_load_store(app, store)))
        return false;
    const char *linked = linked_player_of(queue);
    if (linked && client->kind != CLIENT_HOST) {
        app->resume_wanted = true; /* The scheduler passes it on. */
        return false;
    }
    if (queue->residence == RESIDENCE_ELSEWHERE) return send_elsewhere(queue, client, result);
    if (linked)
        refuse_linked(&result->refusal, linked);
    else if (command->type == COMMAND_RESERVE_PLACE)
        far_rooms_answer(app, room, command);
    else if (queue->residence == RESIDENCE_UNLOADABLE)
        residency_refuse_unloadable(&result->refusal);
    else if (kind == LEASE_ROOM)
        dispatch_to_room(app, room, client, command, result);
    else if (kind == LEASE_STORE)
        world_run_on_store(app->world, store->in_world, command, result);
    else if (!dispatch_to_player(app, player, client, command, result))
        return false;
    /* The command may have moved its own subject, to be run where that has gone. */
    if (queue->residence == RESIDENCE_ELSEWHERE) return send_elsewhere(queue, client, result);
    return !queue_waits_for_load(app, queue, &result->refusal);
}

static void report_refusal(struct app *app, const struct command *command,
                           const struct refusal *refusal) {
    const struct player_handle *player = map_get(&app->players, command->player);
    const struct room_handle *room = player ? world_player_status(player->in_world).room : NULL;
    struct event event = {
        .type = EVENT_REFUSAL,
        .room = room ? room->id : command->room,
        .player = command->player,
        .refused = {command_specs[command->type].name, command->object, command->option, refusal},
    };
    app->stats.refusals[refusal->reason]++;
    if (log_allowed(&app->refusal_log, "refused", app->now_ms))
        log_line(LOG_INFO, "refused", "player=%s room=%s request=%s reason=%s: %s",
                 event.player ? event.player : "-", event.room ? event.room : "-",
                 event.refused.request, reason_names[refusal->reason], refusal->message);
    observers_emit(app, &event);
}

/* What happened to a player while their connection was on its way to them ends it, as it would have
 * done had it been there. */
static bool dismiss_latecomer(struct app *app, struct client *client, enum reason reason) {
    if (reason != REASON_LOGIN_IN_USE && reason != REASON_BANNED && reason != REASON_UNKNOWN_PLAYER)
        return false;
    links_dismiss(app, client,
                  reason == REASON_LOGIN_IN_USE ? DISMISSAL_REPLACED
                  : reason == REASON_BANNED     ? DISMISSAL_BANNED
                                                : DISMISSAL_KICKED);
    return true;
}

void dispatch_reply(struct app *app, struct client *client, const struct command *command,
                    const struct result *result) {
    if (result->elsewhere) {
        client->calls->elsewhere(client, command, result->elsewhere);
        return;
    }
    if (command->type == COMMAND_ATTACH && client->kind == CLIENT_PLAYER &&
        dismiss_latecomer(app, client, result->refusal.reason))
        return;
    if (result->refusal.reason && client->kind != CLIENT_ADMIN)
        report_refusal(app, command, &result->refusal);
    if (!client->dismissed) client->calls->reply(client, command, result);
}
