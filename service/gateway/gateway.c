#include "base/listen.h"
#include "gateway/internal.h"
#include "gateway/websockets.h"

enum { BYTES_PER_MESSAGE = 256 };

static void check_silence(struct connection *connection, int64_t now_ms) {
    int64_t silent_ms = now_ms - connection->received_ms;
    int64_t limit_ms = connection->gateway->options.limits.silence_ms;
    if (silent_ms > limit_ms)
        connection_close(connection, CLOSING_SILENT);
    else if (silent_ms >= limit_ms / 4 && !connection->pinged)
        socket_ping(connection);
}

static void check_deadline(struct connection *connection, int64_t now_ms) {
    if (connection->stage == STAGE_OPEN) frames_meter(connection, now_ms);
    if (connection->stage == STAGE_OPEN && connection->sender != SENDER_ANONYMOUS) {
        check_silence(connection, now_ms);
    } else if (now_ms <= connection->deadline_ms) {
        return;
    } else if (connection->stage == STAGE_OPEN) {
        connection_close(connection, CLOSING_HELLO_TIMEOUT);
    } else if (connection->stage == STAGE_LINGERING) {
        socket_events_close(connection);
    } else {
        socket_abort(connection);
    }
}

static void finish_stopping(struct gateway *gateway) {
    if (gateway->relay) relay_stop(gateway->relay);
    gateway->relay = NULL;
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
    for (struct connection *next, *connection = TAILQ_FIRST(&gateway->all); connection;
         connection = next) {
        next = TAILQ_NEXT(connection, in_all); /* The check may free this one, and no other. */
        check_deadline(connection, gateway_now_ms(gateway));
    }
    addresses_sweep(gateway);
    reusables_sweep(&gateway->reusables, gateway_now_ms(gateway));
    rate_usage_forget(&gateway->rate_usage, gateway_now_ms(gateway) - BURST_S * 1000);
    if (gateway->relay) relay_sweep(gateway->relay);
    if (gateway->leaving_per_sweep) draining_sweep(gateway);
    if (!gateway->stopped) {
        listener_resume(gateway);
        health_sweep(gateway);
    } else if (TAILQ_EMPTY(&gateway->all) && !gateway->stats.channels) {
        finish_stopping(gateway);
    }
}

static struct sender_limits sender_limits_of(int64_t frame_bytes, int64_t messages_per_second,
                                             int64_t send_queue_bytes) {
    double messages = (double)messages_per_second;
    double bytes = MAX((double)frame_bytes, messages * BYTES_PER_MESSAGE);
    return (struct sender_limits){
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
    gateway->listener = listen_at((const struct sockaddr *)&gateway->options.address, "game",
                                  &gateway->port, error, error_size);
    if (gateway->listener < 0) return false;
    if (socket_events_start(gateway)) return true;
    close(gateway->listener);
    text_copy(error, error_size, websockets_missing);
    return false;
}

static void submit_waiting(struct observer *observer) {
    inbox_run(&CONTAINER_OF(observer, struct gateway, observer)->inbox);
}

static void turn_ended(struct observer *observer) {
    struct gateway *gateway = CONTAINER_OF(observer, struct gateway, observer);
    if (gateway->relay) relay_resume(gateway->relay);
    input_continue_hellos(gateway);
    sending_turn_ended(observer);
    if (gateway->relay) relay_flush(gateway->relay);
}

struct gateway *gateway_start(uv_loop_t *uv, struct app *app, const struct gateway_options *options,
                              char *error, size_t error_size) {
    const struct gateway_limits *limits = &options->limits;
    struct gateway *gateway = mem_alloc(sizeof *gateway);
    *gateway = (struct gateway){
        .uv = uv,
        .app = app,
        .observer = {.submit_waiting = submit_waiting,
                     .content_changed = content_output_changed,
                     .turn_ended = turn_ended},
        .options = *options,
        .client_calls = &output_calls,
        .all = TAILQ_HEAD_INITIALIZER(gateway->all),
        .ready = TAILQ_HEAD_INITIALIZER(gateway->ready),
        .waiting = TAILQ_HEAD_INITIALIZER(gateway->waiting),
        .pausing = TAILQ_HEAD_INITIALIZER(gateway->pausing),
        .long_queues = TAILQ_HEAD_INITIALIZER(gateway->long_queues),
        .choked = TAILQ_HEAD_INITIALIZER(gateway->choked),
        .woken = TAILQ_HEAD_INITIALIZER(gateway->woken),
        .player_limits = sender_limits_of(limits->frame_bytes, limits->messages_per_second,
                                          limits->send_queue_bytes),
        .host_limits = sender_limits_of(limits->host_frame_bytes, limits->host_messages_per_second,
                                        limits->host_send_queue_bytes),
    };
    if (!open_port(gateway, error, error_size)) {
        gateway_free(gateway);
        return NULL;
    }
    /* A client is told the phrases once, and then hears any node, so none may be one node's own. */
    phrases_init(&gateway->compact.phrases, options->peers ? NULL : app_id_prefix(app));
    if (options->peers) gateway->relay = relay_start(gateway, options->peers);
    content_history_add(&gateway->content_history, app_catalogue(app), NULL);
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
    stats.queued_bytes = gateway->pool.queued_bytes;
    struct login_stats logins = logins_stats(gateway->options.logins);
    stats.token_keys = logins.usable_keys;
    stats.key_fetches = logins.key_fetches;
    stats.key_fetches_failed = logins.key_fetches_failed;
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
    struct connection *connection;
    TAILQ_FOREACH(connection, &gateway->all, in_all) connection_close(connection, CLOSING_SHUTDOWN);
    uv_timer_start(&gateway->sweeping, sweep, 0, STOPPING_SWEEP_MS);
}

void gateway_free(struct gateway *gateway) {
    /* On a loop that is not its own, libwebsockets frees itself only when asked a second time. */
    if (gateway->context) lws_context_destroy(gateway->context);
    MAP_EACH(struct address_usage, usage, &gateway->addresses) free(usage);
    map_free(&gateway->addresses);
    rate_usage_free(&gateway->rate_usage);
    proxies_free(&gateway->proxies);
    plain_moves_free(&gateway->moves);
    VEC_FREE(gateway->inbox.frames);
    buffer_free(&gateway->inbox.text);
    buffer_free(&gateway->id_text);
    output_free(gateway);
    free(gateway);
}
