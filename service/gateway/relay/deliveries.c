/* What a front does with the records that owners send. */
#include "gateway/relay/internal.h"
#include "protocol/relayed.h"

/* It is saved already, and waits only for what this node has queued, such as `content`. */
static void pass_on(struct connection *connection, struct bytes output, bool binary) {
    struct gateway *gateway = connection->gateway;
    if (!output.size) return;
    bool behind = connection->choked || connection->outbox.size > FRAME_BYTES_MAX;
    if (behind && !connection->told_behind && connection->sender == SENDER_PLAYER)
        routes_tell_behind(connection, true);
    uint64_t round = outbox_last_round(&connection->outbox);
    connection->ping_round = MAX(connection->ping_round, round);
    messages_set(&gateway->messages, &gateway->pool, output.at, output.size)->binary = binary;
    backlog_add(connection, gateway->messages, round);
    connection_make_due(connection, round);
}

static void take_returned(struct route *route, struct bytes body) {
    uint64_t node;
    struct passed passed;
    if (number_read(&body, &node) && passed_read(body, &passed))
        lane_take_returned(route, passed.subject, (int64_t)node, &passed);
}

/* The reply is made here, since it has a guest's token and follows `content`. */
static void take_hello(struct route *route, struct bytes body) {
    struct connection *connection = route->connection;
    const char *newline = memchr(body.at, '\n', body.size);
    if (!newline || !connection->hello) return;
    size_t size = (size_t)(newline - body.at);
    cJSON *refusal = json_parse(body.at, size, NULL);
    cJSON *hello = json_parse(newline + 1, body.size - size - 1, NULL);
    struct command command;
    struct result result = {0};
    if (decode_relayed(hello, &route->remote->relay->id_text, &command, &result.refusal))
        decode_relayed_refusal(refusal, &result.refusal);
    command.type = COMMAND_HELLO;
    output_calls.reply(&connection->client, &command, &result);
    if (!result.refusal.reason) route_introduce(route);
    cJSON_Delete(hello);
    cJSON_Delete(refusal);
}

static void take_end(struct connection *connection, struct bytes body) {
    cJSON *closing = json_parse(body.at, body.size, NULL);
    int reason = text_index(closing_names, CLOSING_COUNT, json_text(closing, "reason", ""));
    if (reason < 0) reason = CLOSING_SHUTDOWN;
    connection_close_saying(connection, (enum closing)reason,
                            json_text(closing, "message", closing_specs[reason].message));
    cJSON_Delete(closing);
}

void deliveries_take(struct remote *remote, struct relay_record record) {
    struct route *route = route_of_channel(remote, record.channel);
    if (!route || route->connection->stage != STAGE_OPEN) return;
    struct connection *connection = route->connection;
    uint64_t mark;
    switch (record.kind) {
    case RELAY_TEXT: pass_on(connection, record.body, false); break;
    case RELAY_BINARY: pass_on(connection, record.body, true); break;
    case RELAY_RETURNED: take_returned(route, record.body); break;
    case RELAY_RELEASED:
        if (subject_read(record.body)) lane_take_returned(route, record.body.at, 0, NULL);
        break;
    case RELAY_FLUSHED:
        if (subject_read(record.body)) lane_take_flushed(route, record.body.at);
        break;
    case RELAY_MARK:
        if (number_read(&record.body, &mark)) lanes_take_mark(connection, mark);
        break;
    case RELAY_HELLO: take_hello(route, record.body); break;
    case RELAY_END: take_end(connection, record.body); break;
    default: break;
    }
}
