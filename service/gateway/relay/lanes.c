/* Takes each of a client's commands to the node that holds its subject, even as that moves. */
#include "gateway/relay/internal.h"

enum {
    RETRY_MS = 100, /* And then until the loop wakes, which the gateway's sweep sees to. */
    WAIT_MS_MAX = 8000,
    IDLE_MS = 60000,
    WAITING_BYTES_MAX = 256 * 1024 * 1024,         /* For all connections. */
    PASSED_BYTES_MAX = PEER_MESSAGE_BYTES_MAX / 2, /* Numbers may grow as they are written out. */
};

static struct connection *connection_of(struct client *client) {
    return CONTAINER_OF(client, struct connection, client);
}

static void close_if_settled(struct connection *connection) {
    if (connection->hello || connection->client.waiting || connection->marks_out) return;
    if (connection->routing)
        MAP_EACH(const struct lane, lane, &connection->routing->lanes)
            if (!lane->settling) return;
    connection_close(connection, CLOSING_SHUTDOWN);
}

void lanes_take_mark(struct connection *connection, uint64_t mark) {
    connection->marks_out--;
    connection->answered = MAX(connection->answered, mark);
    connection_send_deferred(connection, connection->answered);
    if (connection->leaving) close_if_settled(connection);
}

static void on_reply(struct client *client, const struct command *command,
                     const struct result *result) {
    struct connection *connection = connection_of(client);
    if (command->mark)
        lanes_take_mark(connection, (uint64_t)command->mark);
    else if (command->type != COMMAND_ATTACH)
        output_calls.reply(client, command, result);
    else if (result->refusal.reason)
        connection_close(connection, CLOSING_SHUTDOWN); /* So that it comes back, and joins. */
}

/* False, having refused it, if it is too large. The bytes are the relay's scratch. */
static bool pack(const struct lane *lane, const struct command *command, struct bytes *passed) {
    struct buffer *out = relay_scratch(lane->connection->gateway->relay);
    passed_add(out, lane->subject, command);
    *passed = bytes_in(out);
    if (out->size <= PASSED_BYTES_MAX) return true;
    struct result result = {0};
    refuse(&result.refusal, REASON_BAD_REQUEST, "The message is too large to pass between nodes.");
    on_reply(&lane->connection->client, command, &result);
    return false;
}

static void keep(struct lane *lane, struct buffer *queue, const struct command *command) {
    struct command timed = *command;
    if (!timed.waiting_since_ms) timed.waiting_since_ms = gateway_now_ms(lane->connection->gateway);
    struct bytes passed;
    if (pack(lane, &timed, &passed)) lane_queue(lane, queue, passed);
}

void lanes_submit(struct connection *connection, const struct command *command) {
    struct lane *lane =
        lane_find(connection, subject_of(connection, command, (char[SUBJECT_SIZE]){0}));
    struct bytes passed;
    if (!lane) {
        app_submit(connection->gateway->app, &connection->client, command);
    } else if (lane->stage != LANE_OPEN) {
        keep(lane, &lane->held, command);
    } else if (pack(lane, command, &passed)) {
        lane->used_ms = gateway_now_ms(connection->gateway);
        route_send(lane->route, RELAY_COMMAND, passed);
    }
}

static void on_elsewhere(struct client *client, const struct command *command, int64_t node) {
    struct connection *connection = connection_of(client);
    const char *subject = subject_of(connection, command, (char[SUBJECT_SIZE]){0});
    struct lane *lane = lane_find(connection, subject);
    if (lane && lane->route) { /* Against invariant 3, so the client has to start afresh. */
        connection_close(connection, CLOSING_SHUTDOWN);
        return;
    }
    if (!lane) lane = lane_create(connection, subject);
    lane->next_node = node;
    lane->round = app_pending_round(connection->gateway->app);
    lane_enter(lane, LANE_SAVING, 0);
    keep(lane, &lane->returned, command);
}

struct client_calls lanes_calls(void) {
    struct client_calls calls = output_calls;
    calls.reply = on_reply;
    calls.elsewhere = on_elsewhere;
    return calls;
}

/* Submits it, unless it is `overdue`. */
static void unpack_and_submit(struct connection *connection, const struct passed *passed,
                              bool overdue) {
    struct unpacked unpacked;
    bool valid = passed_unpack(passed, connection, &unpacked);
    if (valid && overdue)
        refuse(&unpacked.refusal, REASON_OVERLOADED,
               "The server that has this %s cannot be reached. Try again shortly.",
               subject_room(passed->subject) ? "room" : "player");
    if (valid && !overdue) {
        lanes_submit(connection, &unpacked.command);
    } else {
        connection->gateway->stats.refusals[unpacked.refusal.reason]++;
        on_reply(&connection->client, &unpacked.command,
                 &(struct result){.refusal = unpacked.refusal});
    }
    cJSON_Delete(unpacked.json);
}

static void retry_shortly(struct lane *lane) {
    lane->retry_ms = gateway_now_ms(lane->connection->gateway) + RETRY_MS;
    lane_enter(lane, LANE_RETRYING, 0);
}

/* Once no node has any of its commands, they can all go to the next. */
static void go_on(struct lane *lane) {
    struct connection *connection = lane->connection;
    struct gateway *gateway = connection->gateway;
    if (subject_is_parked(connection, lane->subject)) {
        retry_shortly(lane);
        return;
    }
    int64_t now_ms = gateway_now_ms(gateway), node = lane->next_node;
    struct buffer queue = lane_take_queue(lane);
    lane->next_node = 0;
    if (!node || node == app_node(gateway->app) || connection->stage != STAGE_OPEN) {
        lane_free(lane);
        lane = NULL;
    } else if (peers_linked(gateway->relay->peers, node)) {
        lane_enter(lane, LANE_OPEN, node);
    } else {
        if (!app_find_node(gateway->app, node)) app_refresh_nodes(gateway->app);
        retry_shortly(lane);
    }

    struct bytes rest = bytes_in(&queue);
    for (struct passed passed; connection->stage == STAGE_OPEN && queue_read(&rest, &passed);) {
        bool overdue = now_ms - passed.waiting_since_ms > WAIT_MS_MAX;
        if (overdue || !lane)
            unpack_and_submit(connection, &passed, overdue);
        else if (lane->route)
            route_send(lane->route, RELAY_COMMAND, passed.whole);
        else
            lane_queue(lane, &lane->held, passed.whole);
    }
    buffer_free(&queue);
}

void lane_take_returned(struct route *route, const char *subject, int64_t node,
                        const struct passed *passed) {
    struct lane *lane = lane_find(route->connection, subject);
    if (!lane || lane->route != route) { /* Against invariant 3. */
        connection_close(route->connection, CLOSING_SHUTDOWN);
        return;
    }
    if (lane->stage == LANE_OPEN) route_send(route, RELAY_FLUSH, subject_bytes(subject));
    lane->stage = LANE_RETURNING;
    lane->next_node = node;
    if (!passed) return;
    struct buffer *timed = relay_scratch(route->remote->relay);
    passed_add_timed(timed, passed, gateway_now_ms(route->connection->gateway));
    lane_queue(lane, &lane->returned, bytes_in(timed));
}

void lane_take_flushed(struct route *route, const char *subject) {
    struct lane *lane = lane_find(route->connection, subject);
    if (lane && lane->route == route && lane->stage == LANE_RETURNING) go_on(lane);
}

void lanes_resume(struct relay *relay) {
    struct gateway *gateway = relay->gateway;
    struct lane *lane;
    while ((lane = TAILQ_FIRST(&relay->saving)) && lane->round <= app_saved_round(gateway->app))
        go_on(lane);
    while ((lane = TAILQ_FIRST(&relay->retrying)) && lane->retry_ms <= gateway_now_ms(gateway))
        go_on(lane);
}

/* A draining owner's go at once, or its stopping would close the host for the sake of players who
 * have left. */
void lanes_sweep(struct connection *connection) {
    if (!connection->routing || connection->sender != SENDER_HOST) return;
    int64_t now_ms = gateway_now_ms(connection->gateway);
    EACH(struct route *, route, connection->routing->routes) {
        const struct node_record *owner =
            app_find_node(connection->gateway->app, (*route)->remote->node);
        (*route)->draining = owner && owner->draining;
    }
    MAP_EACH(struct lane, lane, &connection->routing->lanes) {
        if (lane->stage != LANE_OPEN ||
            (now_ms - lane->used_ms < IDLE_MS && !lane->route->draining))
            continue;
        lane->used_ms = now_ms;
        route_send(lane->route, RELAY_IDLE, subject_bytes(lane->subject));
    }
}

/* A command that does nothing, of which the client hears nothing. It is answered after all that
 * came before it. */
static void mark_subject(struct connection *connection, const char *subject) {
    static const cJSON no_actions = {.type = cJSON_Array};
    struct command mark = {.type = COMMAND_PING, .mark = (int64_t)++connection->submitted};
    mark.room = subject_room(subject);
    if (mark.room) {
        mark.type = COMMAND_ACT_ON_ROOM;
        mark.actor = connection->identity;
        mark.actions = &no_actions;
    } else {
        mark.player = *subject ? subject : connection->identity;
    }
    connection->marks_out++;
    lanes_submit(connection, &mark);
}

void lanes_mark(struct connection *connection) {
    mark_subject(connection, "");
}

bool lanes_full(const struct connection *connection) {
    size_t own = connection->routing->waiting_bytes;
    return own && ((double)own > connection_limits(connection)->bytes.burst ||
                   connection->gateway->relay->waiting_bytes > WAITING_BYTES_MAX);
}

void lanes_settle(struct connection *connection) {
    if (connection->routing && !connection->hello) {
        MAP_EACH(struct lane, lane, &connection->routing->lanes) {
            if (!lane->settling) mark_subject(connection, lane->subject);
            lane->settling = true;
        }
    }
    close_if_settled(connection);
}
