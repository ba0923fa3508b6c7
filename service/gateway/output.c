#include "base/text.h"
#include "gateway/connection.h"

enum {
    LINGER_MS = 200,
    QUEUE_DRAIN_MS = 10000, /* The pace rises for a queue that would take longer than this. */
    GUEST_TOKEN_S = 30 * 24 * 3600,
};

static struct connection *connection_of(struct client *client) {
    return CONTAINER_OF(client, struct connection, client);
}

static struct buffer *fresh_lines(struct gateway *gateway) {
    gateway->lines.size = 0;
    return &gateway->lines;
}

static void move_to(struct connection *connection, struct lws_dll2_owner *list) {
    if (connection->in_pending.owner == list) return;
    lws_dll2_remove(&connection->in_pending);
    lws_dll2_add_tail(&connection->in_pending, list);
}

void output_make_ready(struct connection *connection) {
    move_to(connection, &connection->gateway->ready);
}

/* Asks for a frame as soon as `round` is saved. */
static void make_due(struct connection *connection, uint64_t round) {
    connection->first_due = connection->due ? MIN(connection->first_due, round) : round;
    connection->last_due = MAX(connection->last_due, round);
    connection->due = true;
    output_make_ready(connection);
}

static void add(struct connection *connection, message_vec messages, uint64_t round) {
    outbox_add(&connection->outbox, messages, round, app_saved_round(connection->gateway->app));
}

static void queue(struct connection *connection, message_vec messages, uint64_t round) {
    if (connection->stage != STAGE_OPEN) return;
    add(connection, messages, round);
    if (connection->outbox.size > BACKLOG_FREE_BYTES) backlog_check(connection);
}

/* What was last written to fresh_lines(), until this is next called. */
static message_vec as_messages(struct gateway *gateway) {
    messages_write(&gateway->messages, &gateway->message_pool, &gateway->lines);
    return gateway->messages;
}

void output_closing(struct connection *connection, const char *message) {
    struct gateway *gateway = connection->gateway;
    uint64_t round = app_pending_round(gateway->app);
    encode_closing(fresh_lines(gateway), closing_names[connection->closing], message);
    add(connection, as_messages(gateway), round);
    make_due(connection, round);
}

static void write_content(struct gateway *gateway, const struct catalogue *previous,
                          message_vec *messages) {
    struct buffer lines = {0}; /* Too large to keep as scratch. */
    encode_content(&lines, app_catalogue(gateway->app), previous);
    messages_write(messages, &gateway->message_pool, &lines);
    buffer_free(&lines);
}

static void send_content(struct connection *connection) {
    struct gateway *gateway = connection->gateway;
    if (!gateway->content.count) write_content(gateway, NULL, &gateway->content);
    queue(connection, gateway->content, app_pending_round(gateway->app));
    connection->has_content = true;
}

void output_content_changed(struct observer *observer, const struct catalogue *previous) {
    struct gateway *gateway = CONTAINER_OF(observer, struct gateway, observer);
    uint64_t round = app_pending_round(gateway->app);
    messages_clear(&gateway->content);
    message_vec changes = {0};
    write_content(gateway, previous, &changes);
    CONNECTION_EACH(connection, gateway) {
        if (!connection->has_content) continue;
        queue(connection, changes, round);
        make_due(connection, round);
    }
    messages_free(&changes);
}

static void write_reply(struct buffer *lines, const struct connection *connection,
                        const struct command *command, const struct result *result,
                        const char *token) {
    struct gateway *gateway = connection->gateway;
    struct reply_context context = {
        .host = connection->sender == SENDER_HOST,
        .now_ms = app_now_ms(gateway->app),
        .identity = connection->identity,
        .revision = app_catalogue(gateway->app)->revision,
        .token = token,
    };
    encode_reply(lines, command, result, &context);
}

static void send_reply(struct connection *connection, const struct command *command,
                       const struct result *result, const char *token) {
    struct gateway *gateway = connection->gateway;
    /* A ping tells of no change, so it waits only to keep the replies in order. */
    if (command->type != COMMAND_PING) connection->ping_round = app_pending_round(gateway->app);
    write_reply(fresh_lines(gateway), connection, command, result, token);
    queue(connection, as_messages(gateway), connection->ping_round);
    make_due(connection, connection->ping_round);
}

void output_send_deferred(struct connection *connection, uint64_t answered) {
    struct deferred_refusal *first;
    while ((first = connection->first_deferred) && first->after <= answered) {
        connection->first_deferred = first->next;
        if (connection->stage == STAGE_OPEN) {
            add(connection, first->messages, connection->ping_round);
            make_due(connection, connection->ping_round);
        }
        messages_free(&first->messages);
        free(first);
    }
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
    write_reply(fresh_lines(gateway), connection, command, &result, NULL);
    messages_write(&deferred->messages, &gateway->message_pool, &gateway->lines);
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

static void on_reply(struct client *client, const struct command *command,
                     const struct result *result) {
    struct connection *connection = connection_of(client);
    bool ok = result->refusal.reason == REASON_NONE, hello = command->type == COMMAND_HELLO;
    char *token = hello && ok && command->guest ? guest_token(connection, command->name) : NULL;
    if (hello && ok) send_content(connection);
    if (command->reply_id || !ok)
        send_reply(connection, command, result, token);
    else if (hello)
        make_due(connection, app_pending_round(connection->gateway->app));
    output_send_deferred(connection, ++connection->answered);
    if (hello && !ok) connection_close(connection, CLOSING_OVERLOADED);
    free(token);
}

static message_vec encoded(struct connection *connection, const struct event *event) {
    struct gateway *gateway = connection->gateway;
    if (event->player) {
        encode_event(fresh_lines(gateway), event, connection->sender == SENDER_HOST,
                     &gateway->json_cache);
        return as_messages(gateway);
    }
    if (!gateway->shared.count || gateway->shared_serial != event->serial) {
        gateway->shared_serial = event->serial;
        encode_event(fresh_lines(gateway), event, false, &gateway->json_cache);
        messages_write(&gateway->shared, &gateway->message_pool, &gateway->lines);
    }
    return gateway->shared;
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
    queue(connection, encoded(connection, event), round);
    if (urgent) make_due(connection, round);
}

static void on_flush(struct client *client) {
    struct connection *connection = connection_of(client);
    if (!connection->outbox.size) return;
    connection->tick_round = outbox_last_round(&connection->outbox);
    /* A host hears so many ticks that its replies would mostly be waiting. */
    if (!connection->tick_due_ms && connection->sender != SENDER_HOST)
        connection->tick_due_ms = gateway_now_ms(connection->gateway) + TICK_WAIT_MS;
    make_due(connection, 0);
    make_due(connection, connection->tick_round);
}

static void on_dismiss(struct client *client, enum dismissal reason) {
    connection_close(connection_of(client),
                     reason == DISMISSAL_REPLACED ? CLOSING_REPLACED : CLOSING_KICKED);
}

const struct client_calls output_calls = {on_reply, on_event, on_flush, on_dismiss};

/* A game engine reads its socket once a frame, into a buffer that two full frames would fill. */
static bool must_pause(struct connection *connection) {
    int64_t now_ms = gateway_now_ms(connection->gateway);
    if (now_ms - connection->pace_start_ms >= PACE_MS) {
        connection->pace_start_ms = now_ms;
        connection->paced_bytes = 0;
    }
    return connection->sender != SENDER_HOST && connection->paced_bytes >= FRAME_BYTES_MAX / 2 &&
           connection->paced_bytes >= connection->outbox.size / (QUEUE_DRAIN_MS / PACE_MS);
}

static void send_frame(struct connection *connection) {
    struct gateway *gateway = connection->gateway;
    gateway->frame.size = 0;
    buffer_reserve(&gateway->frame, LWS_PRE);
    gateway->frame.size = LWS_PRE;
    outbox_take_frame(&connection->outbox, gateway->saved, &gateway->frame);
    gateway->stats.frames_sent++;
    gateway->stats.bytes_sent += gateway->frame.size - LWS_PRE;
    connection->paced_bytes += gateway->frame.size - LWS_PRE;
    socket_send(connection, &gateway->frame);
}

static void wake(struct lws_dll2_owner *list) {
    while (list->head) output_make_ready(CONTAINER_OF(list->head, struct connection, in_pending));
}

static void on_pace(uv_timer_t *timer) {
    wake(&CONTAINER_OF(timer, struct gateway, pacing)->pausing);
}

static void serve_shortly(struct connection *connection) {
    struct gateway *gateway = connection->gateway;
    move_to(connection, &gateway->pausing);
    if (!uv_is_active((uv_handle_t *)&gateway->pacing))
        uv_timer_start(&gateway->pacing, on_pace, PACE_MS / 4, 0);
}

/* False if it has to go on later, which is then seen to. */
static bool send_released(struct connection *connection) {
    struct gateway *gateway = connection->gateway;
    /* A busy server always has a commit on its way. Were poses never to wait for it, each tick
     * would take two frames. */
    if (connection->tick_round > gateway->saved &&
        gateway_now_ms(gateway) < connection->tick_due_ms) {
        serve_shortly(connection);
        return false;
    }
    connection->tick_due_ms = 0;
    while (outbox_has_released(&connection->outbox, gateway->saved)) {
        if (connection->stage == STAGE_ENDED) return false;
        if (socket_choked(connection)) {
            backlog_note_choked(connection);
            return false;
        }
        if (connection->in_choked.owner) lws_dll2_remove(&connection->in_choked);
        if (must_pause(connection)) {
            serve_shortly(connection);
            return false;
        }
        send_frame(connection);
    }
    return true;
}

static void serve(struct connection *connection) {
    struct gateway *gateway = connection->gateway;
    if (connection->stage > STAGE_OPEN) connection_detach(connection);
    if (connection->due && connection->first_due <= gateway->saved) {
        if (!send_released(connection)) return;
        connection->first_due = gateway->saved + 1;
        connection->due = connection->last_due > gateway->saved;
    }
    if (connection->due) move_to(connection, &gateway->waiting);
    if (connection->stage == STAGE_DRAINING && !connection->outbox.size &&
        !socket_choked(connection)) {
        connection->stage = STAGE_LINGERING;
        connection->deadline_ms = gateway_now_ms(gateway) + LINGER_MS;
    }
}

/* While one connection's frame is with the kernel, the next two are on their way. */
static void prefetch_for_sending(struct lws_dll2 *pending) {
    enum { LIBRARY_STATE_BYTES = 768 };
    const struct connection *next = CONTAINER_OF(pending, struct connection, in_pending);
    prefetch(next->wsi, LIBRARY_STATE_BYTES);
    prefetch(next->outbox.queue.at, 1);
    if (pending->next)
        prefetch_connection(CONTAINER_OF(pending->next, struct connection, in_pending));
}

void output_turn_ended(struct observer *observer) {
    struct gateway *gateway = CONTAINER_OF(observer, struct gateway, observer);
    if (gateway->saved != app_saved_round(gateway->app)) {
        wake(&gateway->waiting);
        wake(&gateway->pausing);
    }
    gateway->saved = app_saved_round(gateway->app);
    while (gateway->ready.head) {
        struct connection *connection =
            CONTAINER_OF(gateway->ready.head, struct connection, in_pending);
        lws_dll2_remove(&connection->in_pending);
        if (gateway->ready.head) prefetch_for_sending(gateway->ready.head);
        serve(connection);
    }
}

void output_free(struct gateway *gateway) {
    buffer_free(&gateway->lines);
    buffer_free(&gateway->frame);
    messages_free(&gateway->messages);
    messages_free(&gateway->shared);
    messages_free(&gateway->content);
    message_pool_free(&gateway->message_pool);
    json_cache_free(&gateway->json_cache);
}
