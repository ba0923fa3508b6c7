#include "base/text.h"
#include "gateway/connection.h"
#include "gateway/websockets.h"

enum {
    SWEEP_MS = 250,
    DRAIN_MS = 3000, /* For a client to take what it is owed before `closing`. */
    BYTES_PER_MESSAGE = 256,
};

static const char *const closing_messages[CLOSING_COUNT] = {
    [CLOSING_REPLACED] = "This player logged in on another connection.",
    [CLOSING_KICKED] = "An admin removed this player.",
    [CLOSING_SHUTDOWN] = "The server is stopping.",
    [CLOSING_TOO_SLOW] = "Too much was waiting for this client to read it.",
    [CLOSING_TOO_LARGE] = "A frame was larger than the limit.",
    [CLOSING_RATE_LIMITED] = "This client sent far more than its rate limit.",
    [CLOSING_OVERLOADED] = "The server cannot take this player now. Try again shortly.",
    [CLOSING_HELLO_TIMEOUT] = "No good hello came in time.",
    [CLOSING_SILENT] = "Nothing was heard from this client for too long.",
};

struct connection *connection_create(struct gateway *gateway, int descriptor,
                                     struct address address) {
    struct connection *connection = mem_alloc(sizeof *connection);
    connection->gateway = gateway;
    connection->descriptor = descriptor;
    connection->address = address;
    connection->received_ms = connection->metered_ms = gateway_now_ms(gateway);
    connection->deadline_ms = gateway_now_ms(gateway) + gateway->options.limits.hello_ms;
    connection->spent = &connection->spent_alone;
    connection->client.calls = &output_calls;
    lws_dll2_add_tail(&connection->in_all, &gateway->all);
    return connection;
}

void connection_close(struct connection *connection, enum closing reason) {
    struct gateway *gateway = connection->gateway;
    if (connection->stage == STAGE_HANDSHAKE) socket_abort(connection);
    if (connection->stage != STAGE_OPEN) return;
    gateway->stats.closings[reason]++;
    if (reason > CLOSING_SHUTDOWN &&
        log_allowed(&gateway->log_limit, "closing", gateway_now_ms(gateway)))
        log_line(LOG_INFO, "closing", "%s from %s: %s",
                 connection->identity ? connection->identity : "A client", connection->peer->key,
                 closing_names[reason]);

    output_send_deferred(connection, connection->submitted);
    connection->stage = STAGE_DRAINING;
    connection->closing = reason;
    connection->deadline_ms = gateway_now_ms(gateway) + DRAIN_MS;
    output_closing(connection, closing_messages[reason]);
}

void connection_detach(struct connection *connection) {
    if (!connection->attached) return;
    connection->attached = false;
    app_disconnect(connection->gateway->app, &connection->client);
}

void connection_free(struct connection *connection) {
    inbox_run(&connection->gateway->inbox);
    connection->stage = STAGE_ENDED;
    connection_detach(connection);
    output_send_deferred(connection, connection->submitted);
    outbox_free(&connection->outbox);
    lws_dll2_remove(&connection->in_all);
    lws_dll2_remove(&connection->in_pending);
    lws_dll2_remove(&connection->in_choked);
    if (connection->spent != &connection->spent_alone)
        rate_usage_release(&connection->gateway->rate_usage, connection->spent);
    if (connection->peer) connection->peer->connections--;
    if (connection->sender == SENDER_HOST) connection->gateway->stats.hosts--;
    buffer_free(&connection->partial);
    free(connection->identity);
    free(connection->only_room);
    free(connection);
}

static void check_silence(struct connection *connection, int64_t now_ms) {
    int64_t silent_ms = now_ms - connection->received_ms;
    int64_t limit_ms = connection->gateway->options.limits.silence_ms;
    if (silent_ms > limit_ms)
        connection_close(connection, CLOSING_SILENT);
    else if (silent_ms >= limit_ms / 4 && !connection->pinged)
        socket_ping(connection);
}

static void check_deadline(struct connection *connection, int64_t now_ms) {
    if (connection->stage == STAGE_OPEN) input_meter(connection, now_ms);
    if (connection->stage == STAGE_OPEN && connection->sender != SENDER_ANONYMOUS) {
        check_silence(connection, now_ms);
    } else if (now_ms <= connection->deadline_ms) {
        return;
    } else if (connection->stage == STAGE_OPEN) {
        connection_close(connection, CLOSING_HELLO_TIMEOUT);
    } else if (connection->stage == STAGE_LINGERING) {
        socket_close(connection);
    } else {
        socket_abort(connection);
    }
}

static void finish_stopping(struct gateway *gateway) {
    app_unobserve(gateway->app, &gateway->observer);
    uv_close((uv_handle_t *)&gateway->sweeping, NULL);
    uv_close((uv_handle_t *)&gateway->pacing, NULL);
    lws_context_destroy(gateway->context);
    gateway->stopped(gateway->stopped_context);
}

/* No deadline needs to be finer than this, and one pass costs less than a timer for each. */
static void sweep(uv_timer_t *timer) {
    struct gateway *gateway = CONTAINER_OF(timer, struct gateway, sweeping);
    inbox_run(&gateway->inbox);
    CONNECTION_EACH(connection, gateway) check_deadline(connection, gateway_now_ms(gateway));
    peers_sweep(gateway);
    rate_usage_forget(&gateway->rate_usage, gateway_now_ms(gateway) - BURST_S * 1000);
    if (!gateway->stopped) {
        listener_resume(gateway);
        health_sweep(gateway);
    } else if (!gateway->all.count) {
        finish_stopping(gateway);
    }
}

static struct quota quota_of(int64_t frame_bytes, int64_t messages_per_second,
                             int64_t send_queue_bytes) {
    double messages = (double)messages_per_second;
    double bytes = MAX((double)frame_bytes, messages * BYTES_PER_MESSAGE);
    return (struct quota){
        .frame_bytes = (size_t)frame_bytes,
        .send_queue_bytes = (size_t)send_queue_bytes,
        .messages = {messages, messages * BURST_S},
        .bytes = {bytes, bytes * BURST_S},
    };
}

static bool open_port(struct gateway *gateway, char *error, size_t error_size) {
    if (!proxies_parse(&gateway->proxies, gateway->options.trusted_proxies)) {
        text_format(error, error_size,
                    "Trusted proxies must be addresses or ranges with commas between, such as "
                    "127.0.0.1,10.0.0.0/8, and not \"%s\".",
                    gateway->options.trusted_proxies);
        return false;
    }
    if (!listener_open(gateway, error, error_size)) return false;
    if (sockets_start(gateway)) return true;
    close(gateway->listener);
    text_copy(error, error_size, websockets_missing);
    return false;
}

static void run_input(struct observer *observer) {
    inbox_run(&CONTAINER_OF(observer, struct gateway, observer)->inbox);
}

struct gateway *gateway_start(uv_loop_t *uv, struct app *app, const struct gateway_options *options,
                              char *error, size_t error_size) {
    const struct gateway_limits *limits = &options->limits;
    struct gateway *gateway = mem_alloc(sizeof *gateway);
    *gateway = (struct gateway){
        .uv = uv,
        .app = app,
        .observer = {.submit_waiting = run_input,
                     .content_changed = output_content_changed,
                     .turn_ended = output_turn_ended},
        .options = *options,
        .player_quota =
            quota_of(limits->frame_bytes, limits->messages_per_second, limits->send_queue_bytes),
        .host_quota = quota_of(limits->host_frame_bytes, limits->host_messages_per_second,
                               limits->host_send_queue_bytes),
    };
    if (!open_port(gateway, error, error_size)) {
        gateway_free(gateway);
        return NULL;
    }
    uv_poll_init_socket(uv, &gateway->accepting, gateway->listener);
    listener_resume(gateway);
    uv_timer_init(uv, &gateway->pacing);
    uv_timer_init(uv, &gateway->sweeping);
    uv_timer_start(&gateway->sweeping, sweep, SWEEP_MS, SWEEP_MS);
    app_observe(app, &gateway->observer);
    health_sweep(gateway);
    return gateway;
}

int gateway_port(const struct gateway *gateway) {
    return gateway->port;
}

struct gateway_stats gateway_stats(const struct gateway *gateway) {
    struct gateway_stats stats = gateway->stats;
    stats.connections = gateway->all.count;
    stats.queued_bytes = gateway->message_pool.queued_bytes;
    stats.serving = !gateway->stopped && !gateway->health.failing;
    return stats;
}

void gateway_stop(struct gateway *gateway, void (*stopped)(void *context), void *context) {
    enum { STOPPING_SWEEP_MS = 10 };
    inbox_run(&gateway->inbox);
    gateway->stopped = stopped;
    gateway->stopped_context = context;
    listener_close(gateway);
    health_stop(&gateway->health);
    CONNECTION_EACH(connection, gateway) connection_close(connection, CLOSING_SHUTDOWN);
    uv_timer_start(&gateway->sweeping, sweep, 0, STOPPING_SWEEP_MS);
}

void gateway_free(struct gateway *gateway) {
    /* On a loop that is not its own, libwebsockets frees itself only when asked a second time. */
    if (gateway->context) lws_context_destroy(gateway->context);
    MAP_EACH(struct peer, peer, &gateway->peers) free(peer);
    map_free(&gateway->peers);
    rate_usage_free(&gateway->rate_usage);
    proxies_free(&gateway->proxies);
    plain_moves_free(&gateway->moves);
    inbox_free(&gateway->inbox);
    buffer_free(&gateway->id_text);
    output_free(gateway);
    free(gateway);
}
