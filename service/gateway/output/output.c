/* Encodes what the app says to each client, and queues it with the round that it must wait for. */
#include "base/hash.h"
#include "base/heap.h"
#include "gateway/internal.h"

enum { GUEST_TOKEN_S = 30 * 24 * 3600 };

static struct connection *connection_of(struct client *client) {
    return CONTAINER_OF(client, struct connection, client);
}

static void write_reply(const struct connection *connection, const struct command *command,
                        const struct result *result, const char *token) {
    struct gateway *gateway = connection->gateway;
    struct reply_context context = {
        .host = connection->sender == SENDER_HOST,
        .now_ms = app_now_ms(gateway->app),
        .identity = connection->identity,
        .revision = app_catalogue(gateway->app)->revision,
        .token = token,
        .compact = connection->compact,
    };
    encode_reply(&gateway->lines, command, result, &context);
}

static void send_reply(struct connection *connection, const struct command *command,
                       const struct result *result, const char *token) {
    struct gateway *gateway = connection->gateway;
    /* A ping tells of no change, so it waits only to keep the replies in order. */
    if (command->type != COMMAND_PING) connection->ping_round = app_pending_round(gateway->app);
    write_reply(connection, command, result, token);
    backlog_add(connection, connection_take_lines(gateway, connection->compact, &gateway->messages),
                connection->ping_round);
    connection_make_due(connection, connection->ping_round);
}

void output_refusal(struct connection *connection, const struct command *command,
                    const struct refusal *refusal) {
    struct gateway *gateway = connection->gateway;
    gateway->stats.refusals[refusal->reason]++;
    struct result result = {.refusal = *refusal};
    /* A host's players have no order among them. */
    if (connection->sender == SENDER_HOST || connection->answered == connection->submitted) {
        send_reply(connection, command, &result, NULL);
        return;
    }
    struct deferred_refusal *deferred = mem_alloc(sizeof *deferred);
    deferred->after = connection->submitted;
    write_reply(connection, command, &result, NULL);
    connection_take_lines(gateway, connection->compact, &deferred->messages);
    *(connection->first_deferred ? &connection->last_deferred->next : &connection->first_deferred) =
        deferred;
    connection->last_deferred = deferred;
}

/* A new one at each hello, so that only a guest who stays away loses the way back. */
static char *guest_token(const struct connection *connection, const char *name) {
    const struct gateway *gateway = connection->gateway;
    struct token_claims claims = {.guest = true,
                                  .expires_s = app_utc_ms(gateway->app) / 1000 + GUEST_TOKEN_S};
    text_copy(claims.subject, sizeof claims.subject, connection->identity);
    text_copy(claims.name, sizeof claims.name, name);
    text_copy(claims.room, sizeof claims.room, connection->only_room);
    return token_sign(&gateway->options.secrets, &claims);
}

/* The table waits for nothing, so nothing that is compact can overtake it. */
static void switch_to_compact(struct connection *connection) {
    struct gateway *gateway = connection->gateway;
    if (!gateway->compact_table.count) {
        compact_encode_table(&gateway->compact);
        messages_take_records(&gateway->compact_table, &gateway->pool, &gateway->compact);
    }
    backlog_add(connection, gateway->compact_table, 0);
    connection->compact = true;
}

static void reply_to_hello(struct connection *connection, const struct command *command,
                           const struct result *result) {
    enum reason reason = result->refusal.reason;
    connection_wake_hello(connection, reason ? HELLO_REFUSED : HELLO_OVER);
    if (reason) {
        send_reply(connection, command, result, NULL);
        if (reason != REASON_UNAUTHORIZED && reason != REASON_LOGIN_IN_USE &&
            reason != REASON_BANNED)
            connection_close(connection, CLOSING_OVERLOADED);
        return;
    }
    if (command->player && !text_equal(command->player, connection->identity)) {
        free(connection->identity); /* It was a login, which is linked to a former guest. */
        connection->identity = mem_text(command->player);
    }
    char *token = command->guest ? guest_token(connection, command->name) : NULL;
    if (connection->hello->compact) switch_to_compact(connection);
    content_output_start(connection, connection->hello->content_edition);
    if (command->reply_id)
        send_reply(connection, command, result, token);
    else
        connection_make_due(connection, app_pending_round(connection->gateway->app));
    free(token);
}

static void on_reply(struct client *client, const struct command *command,
                     const struct result *result) {
    struct connection *connection = connection_of(client);
    if (command->type == COMMAND_HELLO)
        reply_to_hello(connection, command, result);
    else if (command->reply_id || result->refusal.reason)
        send_reply(connection, command, result, NULL);
    connection_send_deferred(connection, ++connection->answered);
}

void output_success(struct connection *connection, const struct command *command) {
    on_reply(&connection->client, command, &(struct result){0});
}

static message_vec encode(const struct connection *connection, const struct event *event,
                          message_vec *messages) {
    struct gateway *gateway = connection->gateway;
    bool for_host = connection->sender == SENDER_HOST;
    if (connection->compact) {
        if (connection->first_handle && event->room_number) {
            struct event renumbered = *event;
            renumbered.room_number += connection->first_handle;
            compact_encode_event(&gateway->compact, &renumbered, for_host);
        } else {
            compact_encode_event(&gateway->compact, event, for_host);
        }
        messages_take_records(messages, &gateway->pool, &gateway->compact);
    } else {
        encode_event(&gateway->lines, event, for_host, &gateway->json_cache);
        connection_take_lines(gateway, false, messages);
    }
    for (size_t i = 0; event->type == EVENT_POSES && i < messages->count; i++) {
        messages->at[i]->poses = true;
        messages->at[i]->later_page = i > 0;
    }
    return *messages;
}

static uint64_t reusable_key(const struct connection *connection, uint64_t serial) {
    return hash_integer(serial,
                        connection->first_handle | connection->sender << 1 | connection->compact);
}

static message_vec encoded(struct connection *connection, const struct event *event) {
    struct gateway *gateway = connection->gateway;
    if (event->player) return encode(connection, event, &gateway->messages);
    if (event->reusable) {
        uint64_t key = reusable_key(connection, event->serial);
        int64_t now_ms = gateway_now_ms(gateway);
        const message_vec *kept = reusable_find(&gateway->reusables, key, now_ms);
        if (kept) return *kept;
        encode(connection, event, &gateway->messages);
        return reusable_keep(&gateway->reusables, key, &gateway->messages, now_ms);
    }
    struct shared_event *shared =
        &gateway->shared[connection->compact][connection->sender == SENDER_HOST];
    if (!shared->messages.count || shared->serial != event->serial ||
        shared->first_handle != connection->first_handle) {
        shared->first_handle = connection->first_handle;
        shared->serial = event->serial;
        encode(connection, event, &shared->messages);
    }
    return shared->messages;
}

/* Poses do not wait for the disk, but would mean nothing, or be undone, ahead of these. */
static bool places_players(enum event_type type) {
    return type == EVENT_ROOM || type == EVENT_PLAYERS || type == EVENT_LEFT ||
           type == EVENT_CORRECTION;
}

static void on_event(struct client *client, const struct event *event, bool urgent) {
    struct connection *connection = connection_of(client);
    uint64_t round = event->type == EVENT_POSES ? connection->pose_round
                                                : app_pending_round(connection->gateway->app);
    if (places_players(event->type)) connection->pose_round = round;
    backlog_add(connection, encoded(connection, event), round);
    if (urgent) connection_make_due(connection, round);
}

static bool on_resend(struct client *client, uint64_t serial) {
    struct connection *connection = connection_of(client);
    struct gateway *gateway = connection->gateway;
    const message_vec *kept = reusable_find(&gateway->reusables, reusable_key(connection, serial),
                                            gateway_now_ms(gateway));
    if (kept) backlog_add(connection, *kept, app_pending_round(gateway->app));
    return kept != NULL;
}

/* Poses that are still here at the next tick are out of date. They are dropped, and once the client
 * keeps up again it is told where everybody then stands. */
static enum pose_need on_pose_need(struct client *client) {
    struct connection *connection = connection_of(client);
    bool behind = connection->poses_missed
                      ? connection->choked || connection->outbox.size > FRAME_BYTES_MAX
                      : outbox_drop_poses(&connection->outbox, connection->gateway->saved);
    bool missed = connection->poses_missed;
    connection->poses_missed = behind;
    return behind ? POSES_LATER : missed ? POSES_OF_ALL : POSES_OF_MOVERS;
}

static void on_flush(struct client *client) {
    struct connection *connection = connection_of(client);
    if (!connection->outbox.size) return;
    connection->tick_round = outbox_last_round(&connection->outbox);
    /* A host gets so many rooms' ticks that its replies would mostly be waiting. */
    if (!connection->tick_due_ms && connection->sender != SENDER_HOST)
        connection->tick_due_ms = gateway_now_ms(connection->gateway) + TICK_WAIT_MS;
    connection_make_due(connection, 0);
    connection_make_due(connection, connection->tick_round);
}

static void on_dismiss(struct client *client, enum dismissal reason) {
    connection_close(connection_of(client), reason == DISMISSAL_REPLACED ? CLOSING_REPLACED
                                            : reason == DISMISSAL_BANNED ? CLOSING_BANNED
                                                                         : CLOSING_KICKED);
}

const struct client_calls output_calls = {.reply = on_reply,
                                          .event = on_event,
                                          .flush = on_flush,
                                          .dismiss = on_dismiss,
                                          .resend = on_resend,
                                          .pose_need = on_pose_need};

void output_free(struct gateway *gateway) {
    buffer_free(&gateway->lines);
    buffer_free(&gateway->frame);
    messages_free(&gateway->messages);
    for (int compact = 0; compact < 2; compact++) {
        for (int host = 0; host < 2; host++)
            messages_free(&gateway->shared[compact][host].messages);
        messages_free(&gateway->content[compact]);
    }
    messages_free(&gateway->compact_table);
    reusables_sweep(&gateway->reusables, NEVER_MS);
    content_history_free(&gateway->content_history);
    compact_encoder_free(&gateway->compact);
    message_pool_free(&gateway->pool);
    json_cache_free(&gateway->json_cache);
}
