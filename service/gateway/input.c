/* Turns each frame into commands for the app, within the limits on messages. A hello is checked
 * here, since the app knows nothing of tokens. */
#include "base/prefetch.h"
#include "gateway/internal.h"

static void submit(struct connection *connection, const struct command *command) {
    connection->attached = true;
    connection->submitted++;
    app_submit(connection->gateway->app, &connection->client, command);
}

/* For what needs no player, and so nothing from the app. */
static void succeed(struct connection *connection, const struct command *command) {
    output_calls.reply(&connection->client, command, &(struct result){0});
}

static bool make_guest(struct connection *connection, const char *name, struct token_claims *claims,
                       struct refusal *refusal) {
    struct gateway *gateway = connection->gateway;
    if (!gateway->options.guests)
        return refuse(refusal, REASON_UNAUTHORIZED, "This server takes no guests. Send a token.");
    if (!peer_spend_guest(connection))
        return refuse(refusal, REASON_RATE_LIMITED,
                      "This address has made too many guests. Come back with a guest's token.");
    char id[GENERATED_ID_SIZE];
    app_generate_id(gateway->app, id);
    *claims = (struct token_claims){.guest = true};
    text_format(claims->subject, sizeof claims->subject, "guest-%s", id);
    text_copy(claims->name, sizeof claims->name, name);
    gateway->stats.guests_made++;
    return true;
}

static bool refuse_rate(struct refusal *refusal, struct rate rate) {
    refuse(refusal, REASON_RATE_LIMITED, "The limit is %.0f messages a second.", rate.per_second);
    refusal_add_number(refusal, "limit_per_second", rate.per_second);
    return false;
}

/* From its hello on, which is the first thing charged, a connection spends its player's rates. */
static bool charge_to_player(struct connection *connection, const char *player, int cost,
                             struct refusal *refusal) {
    struct gateway *gateway = connection->gateway;
    struct rate rate = gateway->player_limits.messages;
    struct rate_usage *spent = rate_usage_hold(&gateway->rate_usage, player);
    if (!allowance_spend(&spent->messages, rate, cost, gateway_now_ms(gateway))) {
        rate_usage_release(&gateway->rate_usage, spent);
        return refuse_rate(refusal, rate);
    }
    connection->spent = spent;
    return true;
}

static bool take_hello(struct connection *connection, struct decoded_message *request,
                       struct refusal *refusal) {
    struct gateway *gateway = connection->gateway;
    struct command command = request->command;
    struct token_claims claims = {0};
    if (command.token) {
        const char *fault = token_verify(&gateway->options.secrets, command.token,
                                         app_utc_ms(gateway->app), &claims);
        /* Each return renews a guest's token, so it would never run out by itself. */
        if (!fault && claims.guest && !gateway->options.guests)
            fault = "The token is a guest's, and this server takes no guests.";
        if (fault) return refuse(refusal, REASON_UNAUTHORIZED, "%s", fault);
    } else if (!make_guest(connection, command.name, &claims, refusal)) {
        return false;
    }
    if (!claims.host && !charge_to_player(connection, claims.subject, request->cost, refusal))
        return false;

    connection->sender = claims.host ? SENDER_HOST : SENDER_PLAYER;
    connection->client.kind = claims.host ? CLIENT_HOST : CLIENT_PLAYER;
    connection->identity = mem_text(claims.subject);
    connection->only_room = *claims.room ? mem_text(claims.room) : NULL;
    if (claims.host) {
        gateway->stats.hosts++;
        succeed(connection, &command);
        return true;
    }
    command.token = NULL; /* It has done its work, and need not be copied if the command waits. */
    command.player = connection->identity;
    command.name = *claims.name ? claims.name : NULL;
    command.guest = claims.guest;
    submit(connection, &command);
    return true;
}

static bool run(struct connection *connection, struct decoded_message *request,
                struct refusal *refusal) {
    struct command *command = &request->command;
    if (command->type == COMMAND_HELLO) return take_hello(connection, request, refusal);
    if (command->room && connection->only_room && !text_equal(command->room, connection->only_room))
        return refuse(refusal, REASON_FORBIDDEN, "This token is only for the room %s.",
                      connection->only_room);
    if (connection->client.waiting >= connection_limits(connection)->messages.burst)
        return refuse(refusal, REASON_OVERLOADED, "Too many of your messages are waiting.");
    if (command->type == COMMAND_JOIN && !backlog_admits_snapshot(connection))
        return refuse(refusal, REASON_OVERLOADED,
                      "Too much output is waiting to be sent. Try again shortly.");

    command->invited = connection->only_room;
    if (connection->sender == SENDER_HOST)
        command->actor = connection->identity;
    else
        command->player = connection->identity;
    if (command->type == COMMAND_PING && !command->player)
        succeed(connection, command);
    else
        submit(connection, command);
    return true;
}

/* Beyond its rate a client is refused, and beyond twice that it is no longer worth answering. */
static bool charge_rate(struct connection *connection, int cost, struct refusal *refusal) {
    struct rate rate = connection_limits(connection)->messages;
    int64_t now_ms = gateway_now_ms(connection->gateway);
    if (allowance_spend(&connection->spent->messages, rate, cost, now_ms)) return true;
    if (!allowance_spend(&connection->spent->excess, rate, 1, now_ms))
        connection_close(connection, CLOSING_RATE_LIMITED);
    return refuse_rate(refusal, rate);
}

/* `refusal` already says why, unless the request is `valid`. */
static void take_request(struct connection *connection, struct decoded_message *request, bool valid,
                         struct refusal *refusal) {
    if (connection->stage != STAGE_OPEN) return;
    connection->gateway->stats.messages_received++;
    if (!charge_rate(connection, request->cost, refusal) || !valid ||
        !run(connection, request, refusal))
        output_refusal(connection, &request->command, refusal);
}

static void take_message(struct connection *connection, const cJSON *message) {
    struct decoded_message request;
    struct refusal refusal;
    bool valid = decode_message(message, connection->sender, &connection->gateway->id_text,
                                &request, &refusal);
    take_request(connection, &request, valid, &refusal);
}

/* Without this, 7,040 walking players through hosts take 3% more CPU time. */
static void prefetch_movers(const struct gateway *gateway, size_t first) {
    const char *players[PREFETCH_GROUP_MAX];
    size_t count = MIN(gateway->moves.list.count - first, PREFETCH_GROUP_MAX);
    for (size_t i = 0; i < count; i++) players[i] = gateway->moves.list.at[first + i].player;
    app_prefetch(gateway->app, players, count);
}

static void take_plain_moves(struct connection *connection) {
    const struct gateway *gateway = connection->gateway;
    for (size_t i = 0; i < gateway->moves.list.count; i++) {
        if (connection->sender == SENDER_HOST && i % PREFETCH_GROUP_MAX == 0)
            prefetch_movers(gateway, i);
        struct decoded_message request = {plain_move_command(&gateway->moves.list.at[i]),
                                          command_specs[COMMAND_MOVE].cost};
        struct refusal refusal;
        take_request(connection, &request, true, &refusal);
    }
}

/* A pose in whole numbers, which is as dense as messages come, has a little more. */
enum { FRAME_BYTES_PER_VALUE = 4 };

void input_take_frame(struct connection *connection, const char *text, size_t size) {
    if (plain_moves_scan(&connection->gateway->moves, text, size, connection->sender)) {
        take_plain_moves(connection);
        return;
    }

    struct refusal refusal;
    struct json_error error;
    size_t values_max = connection_limits(connection)->frame_bytes / FRAME_BYTES_PER_VALUE;
    cJSON *frame = json_parse_at_most(text, size, values_max, &error);
    const cJSON *batch = json_get(frame, "type") ? NULL : json_get(frame, "messages");
    if (!frame) {
        refuse(&refusal, REASON_BAD_REQUEST, "The frame is %s. %s",
               error.too_many_values ? "too large" : "not JSON", error.message);
        take_request(
            connection,
            &(struct decoded_message){.command.type = COMMAND_TYPE_COUNT, .cost = MALFORMED_COST},
            false, &refusal);
    } else if (cJSON_IsArray(batch)) {
        JSON_EACH(message, batch) take_message(connection, message);
    } else {
        take_message(connection, frame);
    }
    cJSON_Delete(frame);
}
