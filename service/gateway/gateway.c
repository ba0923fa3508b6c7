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

struct connection *connection_create(struct game *game, int descriptor, struct address address) {
    struct connection *connection = mem_alloc(sizeof *connection);
    connection->game = game;
    connection->descriptor = descriptor;
    connection->address = address;
    connection->heard_ms = connection->metered_ms = game_now_ms(game);
    connection->deadline_ms = game_now_ms(game) + game->options.limits.hello_ms;
    connection->spent = &connection->spent_alone;
    connection->client.calls = &output_calls;
    lws_dll2_add_tail(&connection->in_all, &game->all);
    return connection;
}

void connection_close(struct connection *connection, enum closing reason) {
    struct game *game = connection->game;
    if (connection->stage == STAGE_HANDSHAKE) socket_cut(connection);
    if (connection->stage != STAGE_OPEN) return;
    game->stats.closings[reason]++;
    if (reason > CLOSING_SHUTDOWN && log_allowed(&game->log_limit, "closing", game_now_ms(game)))
        log_line(LOG_INFO, "closing", "%s from %s: %s",
                 connection->identity ? connection->identity : "A client", connection->peer->key,
                 closing_names[reason]);

    output_send_deferred(connection, connection->submitted);
    connection->stage = STAGE_DRAINING;
    connection->closing = reason;
    connection->deadline_ms = game_now_ms(game) + DRAIN_MS;
    output_closing(connection, closing_messages[reason]);
}

void connection_detach(struct connection *connection) {
    if (!connection->attached) return;
    connection->attached = false;
    app_disconnect(connection->game->app, &connection->client);
}

void connection_free(struct connection *connection) {
    inbox_run(&connection->game->inbox);
    connection->stage = STAGE_ENDED;
    connection_detach(connection);
    output_send_deferred(connection, connection->submitted);
    outbox_free(&connection->outbox);
    lws_dll2_remove(&connection->in_all);
    lws_dll2_remove(&connection->in_pending);
    lws_dll2_remove(&connection->in_choked);
    if (connection->spent != &connection->spent_alone)
        allowances_release(&connection->game->allowances, connection->spent);
    if (connection->peer) connection->peer->connections--;
    if (connection->sender == SENDER_HOST) connection->game->stats.hosts--;
    buffer_free(&connection->partial);
    free(connection->identity);
    free(connection->only_room);
    free(connection);
}

static void check_silence(struct connection *connection, int64_t now_ms) {
    int64_t silent_ms = now_ms - connection->heard_ms;
    int64_t limit_ms = connection->game->options.limits.silence_ms;
    if (silent_ms > limit_ms)
        connection_close(connection, CLOSING_SILENT);
    else if (silent_ms >= limit_ms / 4 && !connection->probed)
        socket_probe(connection);
}

static void check_deadline(struct connection *connection, int64_t now_ms) {
    if (connection->stage == STAGE_OPEN) input_meter(connection, now_ms);
    if (connection->stage == STAGE_OPEN && connection->sender != SENDER_STRANGER) {
        check_silence(connection, now_ms);
    } else if (now_ms <= connection->deadline_ms) {
        return;
    } else if (connection->stage == STAGE_OPEN) {
        connection_close(connection, CLOSING_HELLO_TIMEOUT);
    } else if (connection->stage == STAGE_LINGERING) {
        socket_close(connection);
    } else {
        socket_cut(connection);
    }
}

static void finish_stopping(struct game *game) {
    app_unobserve(game->app, &game->observer);
    uv_close((uv_handle_t *)&game->sweeping, NULL);
    uv_close((uv_handle_t *)&game->pacing, NULL);
    lws_context_destroy(game->context);
    game->stopped(game->stopped_context);
}

/* No deadline needs to be finer than this, and one pass costs less than a timer for each. */
static void sweep(uv_timer_t *timer) {
    struct game *game = CONTAINER_OF(timer, struct game, sweeping);
    inbox_run(&game->inbox);
    CONNECTION_EACH(connection, game) check_deadline(connection, game_now_ms(game));
    peers_sweep(game);
    allowances_forget(&game->allowances, game_now_ms(game) - BURST_S * 1000);
    if (!game->stopped) {
        listener_resume(game);
        health_sweep(game);
    } else if (!game->all.count) {
        finish_stopping(game);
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

static bool open_port(struct game *game, char *error, size_t error_size) {
    if (!proxies_parse(&game->proxies, game->options.trusted_proxies)) {
        text_format(error, error_size,
                    "Trusted proxies must be addresses or ranges with commas between, such as "
                    "127.0.0.1,10.0.0.0/8, and not \"%s\".",
                    game->options.trusted_proxies);
        return false;
    }
    if (!listener_open(game, error, error_size)) return false;
    if (sockets_start(game)) return true;
    close(game->listener);
    text_copy(error, error_size, websockets_missing);
    return false;
}

static void run_input(struct observer *observer) {
    inbox_run(&CONTAINER_OF(observer, struct game, observer)->inbox);
}

struct game *game_start(uv_loop_t *uv, struct app *app, const struct game_options *options,
                        char *error, size_t error_size) {
    const struct game_limits *limits = &options->limits;
    struct game *game = mem_alloc(sizeof *game);
    *game = (struct game){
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
    if (!open_port(game, error, error_size)) {
        game_free(game);
        return NULL;
    }
    uv_poll_init_socket(uv, &game->accepting, game->listener);
    listener_resume(game);
    uv_timer_init(uv, &game->pacing);
    uv_timer_init(uv, &game->sweeping);
    uv_timer_start(&game->sweeping, sweep, SWEEP_MS, SWEEP_MS);
    app_observe(app, &game->observer);
    health_sweep(game);
    return game;
}

int game_port(const struct game *game) {
    return game->port;
}

struct game_stats game_stats(const struct game *game) {
    struct game_stats stats = game->stats;
    stats.connections = game->all.count;
    stats.queued_bytes = game->stationery.queued_bytes;
    stats.serving = !game->stopped && !game->health.failing;
    return stats;
}

void game_stop(struct game *game, void (*stopped)(void *context), void *context) {
    enum { STOPPING_SWEEP_MS = 10 };
    inbox_run(&game->inbox);
    game->stopped = stopped;
    game->stopped_context = context;
    listener_close(game);
    health_stop(&game->health);
    CONNECTION_EACH(connection, game) connection_close(connection, CLOSING_SHUTDOWN);
    uv_timer_start(&game->sweeping, sweep, 0, STOPPING_SWEEP_MS);
}

void game_free(struct game *game) {
    /* On a loop that is not its own, libwebsockets frees itself only when asked a second time. */
    if (game->context) lws_context_destroy(game->context);
    MAP_EACH(struct peer, peer, &game->peers) free(peer);
    map_free(&game->peers);
    allowances_free(&game->allowances);
    proxies_free(&game->proxies);
    plain_moves_free(&game->moves);
    inbox_free(&game->inbox);
    buffer_free(&game->id_text);
    output_free(game);
    free(game);
}
