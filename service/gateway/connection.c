/* A connection's life, and what is queued for it. Nothing here reads or writes its socket. */
#include "gateway/internal.h"

enum { DRAIN_MS = 3000 }; /* For a client to take what it is owed before `closing`. */

const struct closing_spec closing_specs[CLOSING_COUNT] = {
    [CLOSING_REPLACED] = {"This player logged in on another connection.", LWS_CLOSE_STATUS_NORMAL},
    [CLOSING_KICKED] = {"An admin removed this player.", LWS_CLOSE_STATUS_NORMAL},
    [CLOSING_BANNED] = {"This player is banned.", LWS_CLOSE_STATUS_POLICY_VIOLATION},
    [CLOSING_SHUTDOWN] = {"The server is stopping.", LWS_CLOSE_STATUS_GOINGAWAY},
    [CLOSING_TOO_SLOW] = {"Too much was waiting for this client to read it.",
                          LWS_CLOSE_STATUS_POLICY_VIOLATION, .logged = true},
    [CLOSING_TOO_LARGE] = {"A frame was larger than the limit.", LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE,
                           .logged = true},
    [CLOSING_RATE_LIMITED] = {"This client sent far more than its rate limit.",
                              LWS_CLOSE_STATUS_POLICY_VIOLATION, .logged = true},
    [CLOSING_OVERLOADED] = {"The server cannot take this player now. Try again shortly.",
                            LWS_CLOSE_STATUS_UNEXPECTED_CONDITION, .logged = true},
    [CLOSING_HELLO_TIMEOUT] = {"No good hello came in time.", LWS_CLOSE_STATUS_POLICY_VIOLATION,
                               .logged = true},
    [CLOSING_SILENT] = {"Nothing was heard from this client for too long.",
                        LWS_CLOSE_STATUS_POLICY_VIOLATION, .logged = true},
};

message_vec connection_take_lines(struct gateway *gateway, bool compact, message_vec *messages) {
    if (compact) {
        compact_encode_lines(&gateway->compact, &gateway->lines);
        messages_take_records(messages, &gateway->pool, &gateway->compact);
    } else {
        messages_write(messages, &gateway->pool, &gateway->lines);
    }
    gateway->lines.size = 0;
    return *messages;
}

void connection_move_to(struct connection *connection, struct connection_list *list) {
    if (connection->pending == list) return;
    if (connection->pending) TAILQ_REMOVE(connection->pending, connection, in_pending);
    if (list) TAILQ_INSERT_TAIL(list, connection, in_pending);
    connection->pending = list;
}

void connection_make_ready(struct connection *connection) {
    struct gateway *gateway = connection->gateway;
    if (connection->pending != &gateway->long_queues)
        connection_move_to(connection, &gateway->ready);
}

void connection_make_due(struct connection *connection, uint64_t round) {
    connection->first_due = connection->due ? MIN(connection->first_due, round) : round;
    connection->last_due = MAX(connection->last_due, round);
    connection->due = true;
    connection_make_ready(connection);
}

void connection_queue(struct connection *connection, message_vec messages, uint64_t round) {
    outbox_add(&connection->outbox, messages, round, app_saved_round(connection->gateway->app));
}

void connection_send_deferred(struct connection *connection, uint64_t answered) {
    struct deferred_refusal *first;
    while ((first = connection->first_deferred) && first->after <= answered) {
        connection->first_deferred = first->next;
        if (connection->stage == STAGE_OPEN) {
            connection_queue(connection, first->messages, connection->ping_round);
            connection_make_due(connection, connection->ping_round);
        }
        messages_free(&first->messages);
        free(first);
    }
}

void connection_clear_choked(struct connection *connection) {
    if (connection->choked) TAILQ_REMOVE(&connection->gateway->choked, connection, in_choked);
    connection->choked = false;
}

struct connection *connection_create(struct gateway *gateway, int descriptor,
                                     struct address address) {
    struct connection *connection = mem_alloc(sizeof *connection);
    connection->gateway = gateway;
    connection->descriptor = descriptor;
    connection->address = address;
    connection->received_ms = connection->metered_ms = gateway_now_ms(gateway);
    connection->deadline_ms = gateway_now_ms(gateway) + gateway->options.limits.hello_ms;
    connection->spent = &connection->spent_alone;
    TAILQ_INSERT_TAIL(&gateway->all, connection, in_all);
    gateway->stats.connections++;
    return connection;
}

void connection_wake_hello(struct connection *connection, enum hello_stage stage) {
    struct hello *hello = connection->hello;
    hello->stage = stage;
    if (!hello->woken) TAILQ_INSERT_TAIL(&connection->gateway->woken, hello, in_woken);
    hello->woken = true;
}

void connection_end_hello(struct connection *connection) {
    struct hello *hello = connection->hello;
    if (!hello) return;
    if (hello->woken) TAILQ_REMOVE(&connection->gateway->woken, hello, in_woken);
    login_abandon(&hello->login);
    free(hello->reply_id);
    free(hello);
    connection->hello = NULL;
}

static void count_closing(const struct connection *connection, enum closing reason) {
    struct gateway *gateway = connection->gateway;
    gateway->stats.closings[reason]++;
    if (closing_specs[reason].logged &&
        log_allowed(&gateway->log_limit, "closing", gateway_now_ms(gateway)))
        log_line(LOG_INFO, "closing", "%s from %s: %s",
                 connection->identity ? connection->identity : "A client", connection->from->key,
                 closing_names[reason]);
}

void connection_close_saying(struct connection *connection, enum closing reason,
                             const char *message) {
    struct gateway *gateway = connection->gateway;
    if (connection->stage == STAGE_HANDSHAKE) socket_abort(connection);
    if (connection->stage != STAGE_OPEN) return;
    if (!connection->is_channel) count_closing(connection, reason);
    connection_send_deferred(connection, connection->submitted);
    connection->stage = STAGE_DRAINING;
    connection->closing = reason;
    connection->deadline_ms = gateway_now_ms(gateway) + DRAIN_MS;
    uint64_t round = app_pending_round(gateway->app);
    if (reason == CLOSING_SHUTDOWN && gateway->relay && app_health(gateway->app) >= NODE_LAPSED) {
        outbox_free(&connection->outbox); /* What it waits for may never be saved. */
        connection->tick_round = round = 0;
    }
    if (connection->is_channel) {
        connection_queue(connection, channel_ending(gateway, reason, message), round);
    } else {
        encode_closing(&gateway->lines, closing_names[reason], message);
        /* As text on either wire, since what a compact record rests on may have been dropped. */
        connection_queue(connection, connection_take_lines(gateway, false, &gateway->messages),
                         round);
    }
    connection_make_due(connection, round);
}

void connection_close(struct connection *connection, enum closing reason) {
    struct refusal ban;
    bool tells_why = reason == CLOSING_BANNED &&
                     !app_welcomes(connection->gateway->app, connection->identity, &ban);
    connection_close_saying(connection, reason,
                            tells_why ? ban.message : closing_specs[reason].message);
}

void connection_detach(struct connection *connection) {
    if (!connection->attached) return;
    connection->attached = false;
    routes_free(connection);
    app_disconnect(connection->gateway->app, &connection->client);
}

void connection_release(struct connection *connection) {
    connection->stage = STAGE_ENDED;
    connection_detach(connection);
    connection_end_hello(connection);
    connection_send_deferred(connection, connection->submitted);
    outbox_free(&connection->outbox);
    connection_move_to(connection, NULL);
    connection_clear_choked(connection);
    buffer_free(&connection->partial);
    buffer_free(&connection->held);
    free(connection->identity);
    free(connection->only_room);
}

void connection_free(struct connection *connection) {
    connection_release(connection);
    TAILQ_REMOVE(&connection->gateway->all, connection, in_all);
    connection->gateway->stats.connections--;
    if (connection->spent != &connection->spent_alone)
        rate_usage_release(&connection->gateway->rate_usage, connection->spent);
    if (connection->from) connection->from->connections--;
    if (connection->sender == SENDER_HOST) connection->gateway->stats.hosts--;
    free(connection);
}
