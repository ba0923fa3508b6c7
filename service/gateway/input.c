/* Turns each frame into commands for the app, within the limits on messages. What follows a hello
 * is held until that is answered, since only the answer says who is speaking. */
#include "base/prefetch.h"
#include "gateway/internal.h"

/* In `held`, each text follows one of these. */
struct held_text {
    uint32_t size;
    bool is_frame; /* Or else it is one message of a batch. */
};

static void hold(struct connection *connection, const char *text, size_t size, bool is_frame) {
    struct held_text head = {(uint32_t)size, is_frame};
    if ((double)(connection->held.size + size) > connection_limits(connection)->bytes.burst)
        connection_close(connection, CLOSING_RATE_LIMITED);
    if (connection->stage != STAGE_OPEN) return;
    buffer_add(&connection->held, &head, sizeof head);
    buffer_add(&connection->held, text, size);
}

static bool run(struct connection *connection, struct decoded_message *request,
                struct refusal *refusal) {
    struct command *command = &request->command;
    if (command->type == COMMAND_HELLO) {
        hello_take(connection, command);
        return true;
    }
    if (command->room && connection->only_room && !text_equal(command->room, connection->only_room))
        return refuse(refusal, REASON_FORBIDDEN, "This token is only for the room %s.",
                      connection->only_room);
    if (!backlog_admits(connection, command, connection->routing && lanes_full(connection),
                        refusal))
        return false;

    command->invited = connection->only_room;
    if (connection->sender == SENDER_HOST)
        command->actor = connection->identity;
    else
        command->player = connection->identity;
    if (command->type == COMMAND_PING && !command->player)
        output_success(connection, command);
    else
        connection_submit(connection, command);
    return true;
}

/* Beyond its rate a client is refused, and beyond twice that it is no longer worth answering. */
static bool charge_rate(struct connection *connection, int cost, struct refusal *refusal) {
    struct rate rate = connection_limits(connection)->messages;
    int64_t now_ms = gateway_now_ms(connection->gateway);
    if (allowance_spend(&connection->spent->messages, rate, cost, now_ms)) return true;
    if (!allowance_spend(&connection->spent->excess, rate, 1, now_ms))
        connection_close(connection, CLOSING_RATE_LIMITED);
    return rate_refuse(refusal, rate);
}

/* `refusal` already says why, unless the request is `valid`. */
static void take_request(struct connection *connection, struct decoded_message *request, bool valid,
                         struct refusal *refusal) {
    if (connection->stage != STAGE_OPEN || connection->leaving) return;
    connection->gateway->stats.messages_received++;
    if (charge_rate(connection, request->cost, refusal) && valid &&
        run(connection, request, refusal))
        return;
    output_refusal(connection, &request->command, refusal);
    /* Another node does not tell of each command that it has answered. */
    if (connection->gateway->relay && connection->first_deferred && connection->stage == STAGE_OPEN)
        lanes_mark(connection);
}

static void take_message(struct connection *connection, const cJSON *message) {
    if (connection->hello) {
        char *text = json_print(message); /* Parsed, it would take many times the memory. */
        hold(connection, text, strlen(text), false);
        free(text);
        return;
    }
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

static void refuse_frame(struct connection *connection, struct refusal *refusal) {
    take_request(
        connection,
        &(struct decoded_message){.command.type = COMMAND_TYPE_COUNT, .cost = MALFORMED_COST},
        false, refusal);
}

static void take_packed_moves(struct connection *connection, const char *bytes, size_t size) {
    struct refusal refusal;
    if (packed_moves_read(&connection->gateway->moves, bytes, size, connection->sender, &refusal))
        take_plain_moves(connection);
    else
        refuse_frame(connection, &refusal);
}

/* A pose in whole numbers, which is as dense as messages come, has a little more. */
enum { FRAME_BYTES_PER_VALUE = 4 };

void input_take_frame(struct connection *connection, const char *text, size_t size) {
    if (connection->hello) {
        hold(connection, text, size, true);
        return;
    }
    if (connection->compact && packed_moves_begin(text, size)) {
        take_packed_moves(connection, text, size);
        return;
    }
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
        refuse_frame(connection, &refusal);
    } else if (cJSON_IsArray(batch)) {
        JSON_EACH(message, batch) take_message(connection, message);
    } else {
        take_message(connection, frame);
    }
    cJSON_Delete(frame);
}

/* One of them may be another hello, behind which the rest are held again. */
static void take_held(struct connection *connection) {
    struct buffer held = connection->held;
    connection->held = (struct buffer){0};
    struct held_text head;
    for (size_t at = 0; at < held.size; at += sizeof head + head.size) {
        memcpy(&head, held.bytes + at, sizeof head);
        const char *text = held.bytes + at + sizeof head;
        if (connection->hello) {
            hold(connection, text, head.size, head.is_frame);
        } else if (head.is_frame) {
            input_take_frame(connection, text, head.size);
        } else {
            cJSON *message = json_parse(text, head.size, NULL);
            take_message(connection, message);
            cJSON_Delete(message);
        }
    }
    buffer_free(&held);
}

void input_continue_hellos(struct gateway *gateway) {
    for (struct hello *hello; (hello = TAILQ_FIRST(&gateway->woken));) {
        struct connection *connection = hello->connection;
        TAILQ_REMOVE(&gateway->woken, hello, in_woken);
        hello->woken = false;
        hello_continue(connection);
        if (!connection->hello) take_held(connection);
    }
}
