/* As a turn of the loop ends, sends each connection what has been saved and is due. */
#include "gateway/internal.h"

enum {
    LINGER_MS = 200,
    LONG_QUEUE_BYTES_PER_TURN = 1024 * 1024, /* About a millisecond of writing. */
    QUEUE_DRAIN_MS = 10000, /* The pace rises for a queue that would take longer than this. */
};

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
    bool binary = outbox_take_frame(&connection->outbox, gateway->saved, &gateway->frame);
    gateway->stats.frames_sent++;
    gateway->stats.bytes_sent += gateway->frame.size - LWS_PRE;
    connection->paced_bytes += gateway->frame.size - LWS_PRE;
    socket_send(connection, &gateway->frame, binary);
}

static void wake(struct connection_list *list) {
    while (!TAILQ_EMPTY(list)) connection_make_ready(TAILQ_FIRST(list));
}

static void on_pace(uv_timer_t *timer) {
    wake(&CONTAINER_OF(timer, struct gateway, pacing)->pausing);
}

static void serve_shortly(struct connection *connection) {
    struct gateway *gateway = connection->gateway;
    connection_move_to(connection, &gateway->pausing);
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
    if (connection->is_channel) {
        if (channel_send(connection)) return true;
        serve_shortly(connection);
        return false;
    }
    while (outbox_has_released(&connection->outbox, gateway->saved)) {
        if (connection->stage == STAGE_ENDED) return false;
        if (socket_choked(connection)) {
            backlog_note_choked(connection);
            return false;
        }
        connection_clear_choked(connection);
        if (must_pause(connection)) {
            serve_shortly(connection);
            return false;
        }
        send_frame(connection);
    }
    if (connection->told_behind) routes_tell_behind(connection, false);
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
    if (connection->due) connection_move_to(connection, &gateway->waiting);
    if (connection->stage == STAGE_DRAINING && !connection->is_channel &&
        !connection->outbox.size && !socket_choked(connection)) {
        connection->stage = STAGE_LINGERING;
        connection->deadline_ms = gateway_now_ms(gateway) + LINGER_MS;
    }
}

/* Snapshots and content go out a little in each turn, so that they keep no reply waiting. */
static void serve_long_queues(struct gateway *gateway) {
    uint64_t end = gateway->stats.bytes_sent + LONG_QUEUE_BYTES_PER_TURN;
    for (struct connection *connection; (connection = TAILQ_FIRST(&gateway->long_queues));) {
        if (gateway->stats.bytes_sent >= end) {
            uv_timer_start(&gateway->pacing, on_pace, 0, 0);
            return;
        }
        connection_move_to(connection, NULL);
        serve(connection);
    }
}

static void serve_ready(struct gateway *gateway) {
    for (struct connection *connection; (connection = TAILQ_FIRST(&gateway->ready));) {
        bool is_long = connection->outbox.size > BACKLOG_FREE_BYTES;
        connection_move_to(connection, is_long ? &gateway->long_queues : NULL);
        if (!is_long) serve(connection);
    }
}

void sending_turn_ended(struct observer *observer) {
    struct gateway *gateway = CONTAINER_OF(observer, struct gateway, observer);
    if (gateway->saved != app_saved_round(gateway->app)) {
        wake(&gateway->waiting);
        wake(&gateway->pausing);
    }
    gateway->saved = app_saved_round(gateway->app);
    serve_ready(gateway);
    serve_long_queues(gateway);
    serve_ready(gateway); /* Closing one connection may have given others something to hear. */
}
