/* The owner's end of the relay: clients whose sockets are on other nodes. */
#include "gateway/relay/internal.h"
#include "protocol/relayed.h"

/* As many as a front may have connections. */
enum { CHANNELS_MAX = 1000000 };

/* A subject whose commands go back to the front, until that says that it has sent the last. */
struct returning {
    int64_t node;
    struct buffer later; /* A queue of those that have come since, which go behind the app's. */
    bool flush_asked;
    char subject[];
};

static struct relay_channel *channel_of(struct client *client) {
    return CONTAINER_OF(client, struct relay_channel, connection.client);
}

static struct buffer *scratch_of(const struct relay_channel *channel) {
    return relay_scratch(channel->remote->relay);
}

/* Behind all that it has been told so far. */
static void tell(struct relay_channel *channel, enum relay_kind kind, struct bytes body) {
    struct connection *connection = &channel->connection;
    connection->ping_round = app_pending_round(connection->gateway->app);
    channel_tell(channel, kind, body, connection->ping_round);
    connection_make_due(connection, connection->ping_round);
}

static void returning_free(struct returning *returning) {
    buffer_free(&returning->later);
    free(returning);
}

static void flush_if_due(struct relay_channel *channel, const char *subject) {
    struct returning *returning = map_get(&channel->returning, subject);
    if (!returning || !returning->flush_asked || subject_is_parked(&channel->connection, subject))
        return;
    struct bytes rest = bytes_in(&returning->later);
    for (struct passed passed; queue_read(&rest, &passed);) {
        struct buffer *body = scratch_of(channel);
        number_add(body, (uint64_t)returning->node);
        buffer_add(body, passed.whole.at, passed.whole.size);
        tell(channel, RELAY_RETURNED, bytes_in(body));
    }
    tell(channel, RELAY_FLUSHED, subject_bytes(subject));
    returning_free(map_remove(&channel->returning, subject));
}

/* Whether the owner replies to the client itself. A channel counts only these as `submitted`. */
static bool is_answered_here(const struct command *command) {
    return !command->mark && command->type != COMMAND_HELLO && command->type != COMMAND_ATTACH;
}

static void answer(struct relay_channel *channel, const struct command *command,
                   const struct result *result) {
    if (is_answered_here(command)) {
        output_calls.reply(&channel->connection.client, command, result);
    } else if (command->mark) {
        number_add(scratch_of(channel), (uint64_t)command->mark);
        tell(channel, RELAY_MARK, bytes_in(&channel->remote->relay->scratch));
    } else if (command->type == COMMAND_HELLO) {
        struct buffer *body = scratch_of(channel);
        encode_relayed_refusal(body, &result->refusal);
        buffer_add_byte(body, '\n');
        encode_relayed(body, command);
        tell(channel, RELAY_HELLO, bytes_in(body));
        if (result->refusal.reason) return;
        free(channel->connection.identity); /* It may have been a linked login. */
        channel->connection.identity = mem_text(command->player);
    } else if (result->refusal.reason) {
        connection_close(&channel->connection, CLOSING_SHUTDOWN);
    }
}

static void on_reply(struct client *client, const struct command *command,
                     const struct result *result) {
    struct relay_channel *channel = channel_of(client);
    answer(channel, command, result);
    if (channel->returning.count)
        flush_if_due(channel, subject_of(&channel->connection, command, (char[SUBJECT_SIZE]){0}));
}

static void start_returning(struct relay_channel *channel, const char *subject, int64_t node) {
    struct returning *returning = map_get(&channel->returning, subject);
    if (!returning) {
        returning = MEM_WITH_TEXT(struct returning, subject, subject);
        map_put(&channel->returning, returning->subject, returning);
    }
    returning->node = node;
}

static void on_elsewhere(struct client *client, const struct command *command, int64_t node) {
    struct relay_channel *channel = channel_of(client);
    const char *subject = subject_of(&channel->connection, command, (char[SUBJECT_SIZE]){0});
    start_returning(channel, subject, node);
    struct buffer *body = scratch_of(channel);
    number_add(body, (uint64_t)node);
    passed_add(body, subject, command);
    tell(channel, RELAY_RETURNED, bytes_in(body));
    if (is_answered_here(command))
        connection_send_deferred(&channel->connection, ++channel->connection.answered);
    flush_if_due(channel, subject);
}

static enum pose_need on_pose_need(struct client *client) {
    if (!channel_of(client)->behind) return output_calls.pose_need(client);
    channel_of(client)->connection.poses_missed = true;
    return POSES_LATER;
}

struct client_calls channel_calls(void) {
    struct client_calls calls = output_calls;
    calls.reply = on_reply;
    calls.elsewhere = on_elsewhere;
    calls.pose_need = on_pose_need;
    return calls;
}

static void channel_free(struct relay_channel *channel) {
    channel->remote->channels.at[(uint32_t)channel->id] = NULL;
    channel->connection.gateway->stats.channels--;
    connection_release(&channel->connection);
    MAP_EACH(struct returning, returning, &channel->returning) returning_free(returning);
    map_free(&channel->returning);
    free(channel);
}

static struct relay_channel *channel_create(struct remote *remote, uint64_t id) {
    while (remote->channels.count <= (uint32_t)id) VEC_PUSH(remote->channels, NULL);
    struct relay_channel **place = &remote->channels.at[(uint32_t)id];
    if (*place) channel_free(*place);
    struct relay_channel *channel = mem_alloc(sizeof *channel);
    *channel = (struct relay_channel){{.client.calls = &remote->relay->channel_calls,
                                       .gateway = remote->relay->gateway,
                                       .stage = STAGE_OPEN,
                                       .is_channel = true},
                                      remote,
                                      id};
    remote->relay->gateway->stats.channels++;
    return *place = channel;
}

static void introduce(struct relay_channel *channel, struct bytes body) {
    struct connection *connection = &channel->connection;
    cJSON *client = json_parse(body.at, body.size, NULL);
    bool host = json_bool(client, "host", false);
    connection->sender = host ? SENDER_HOST : SENDER_PLAYER;
    connection->client.kind = host ? CLIENT_HOST : CLIENT_PLAYER;
    free(connection->identity);
    connection->identity = mem_text(json_text(client, "identity", ""));
    connection->first_handle = (uint32_t)json_integer(client, "first_handle", 0);
    /* With another table than the client was given, it sends text, which either wire allows. */
    connection->compact =
        text_equal(json_text(client, "compact", ""), channel->remote->relay->wire_digest);
    cJSON_Delete(client);
}

/* The front cannot see what waits here. A command that has waited already was counted where it did,
 * and may be the `join` for which its player has left a room. */
static bool admits(struct connection *connection, struct unpacked *unpacked) {
    const struct command *command = &unpacked->command;
    return !is_answered_here(command) || command->waiting_since_ms ||
           backlog_admits(connection, command, false, &unpacked->refusal);
}

static void take_command(struct relay_channel *channel, struct bytes body) {
    struct connection *connection = &channel->connection;
    struct passed passed;
    if (!passed_read(body, &passed)) return;
    struct returning *returning = map_get(&channel->returning, passed.subject);
    if (returning) {
        queue_add(&returning->later, body);
        return;
    }
    struct unpacked unpacked;
    if (passed_unpack(&passed, connection, &unpacked) && admits(connection, &unpacked)) {
        connection->attached = true;
        connection->submitted += is_answered_here(&unpacked.command);
        app_submit(connection->gateway->app, &connection->client, &unpacked.command);
    } else if (is_answered_here(&unpacked.command)) {
        output_refusal(connection, &unpacked.command, &unpacked.refusal);
    } else {
        answer(channel, &unpacked.command, &(struct result){.refusal = unpacked.refusal});
    }
    cJSON_Delete(unpacked.json);
}

static void take_flush(struct relay_channel *channel, const char *subject) {
    struct returning *returning = map_get(&channel->returning, subject);
    if (returning) returning->flush_asked = true;
    flush_if_due(channel, subject);
}

static void take_idle(struct relay_channel *channel, const char *subject) {
    const struct connection *connection = &channel->connection;
    if (subject_is_parked(connection, subject) || map_get(&channel->returning, subject) ||
        app_speaks_for(connection->gateway->app, &connection->client, subject))
        return;
    start_returning(channel, subject, 0);
    tell(channel, RELAY_RELEASED, subject_bytes(subject));
}

void channels_take(struct remote *remote, struct relay_record record) {
    uint32_t place = (uint32_t)record.channel;
    struct relay_channel *channel =
        place < remote->channels.count ? remote->channels.at[place] : NULL;
    if (channel && channel->id != record.channel) channel = NULL;
    if (!channel && record.kind == RELAY_OPEN && place < CHANNELS_MAX)
        channel = channel_create(remote, record.channel);
    if (!channel || (channel->connection.stage != STAGE_OPEN && record.kind != RELAY_CLOSE)) return;
    switch (record.kind) {
    case RELAY_OPEN:
        introduce(channel, record.body);
        if (remote->relay->gateway->stopped)
            connection_close(&channel->connection, CLOSING_SHUTDOWN);
        break;
    case RELAY_COMMAND: take_command(channel, record.body); break;
    case RELAY_FLUSH:
        if (subject_read(record.body)) take_flush(channel, record.body.at);
        break;
    case RELAY_IDLE:
        if (subject_read(record.body)) take_idle(channel, record.body.at);
        break;
    case RELAY_BEHIND: channel->behind = record.body.size && *record.body.at; break;
    case RELAY_CLOSE: channel_free(channel); break;
    default: break;
    }
}

/* One that has ended waits for its front to close it, but not for ever. */
void channels_sweep(struct remote *remote, bool close_all) {
    struct gateway *gateway = remote->relay->gateway;
    EACH(struct relay_channel *, channel, remote->channels) {
        if (!*channel) continue;
        struct connection *connection = &(*channel)->connection;
        if (close_all) connection_close(connection, CLOSING_SHUTDOWN);
        if (connection->stage == STAGE_OPEN || gateway_now_ms(gateway) <= connection->deadline_ms)
            continue;
        remote_send(remote, (struct relay_record){RELAY_END, (*channel)->id});
        channel_free(*channel);
    }
}

void channels_free(struct remote *remote) {
    EACH(struct relay_channel *, channel, remote->channels)
        if (*channel) channel_free(*channel);
}
