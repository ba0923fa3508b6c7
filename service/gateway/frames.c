/* Puts frames together from what the sockets give, within the limits on bytes.
 *
 * Players' frames wait in an inbox until the loop has read every socket that had any. Run together,
 * they find the code still in the cache, and their players can be fetched into it several at a
 * time. With 2,400 walking players on their own sockets, the server takes 5% more CPU time without
 * the inbox, and 4% more without the prefetching alone. */
#include "base/prefetch.h"
#include "gateway/internal.h"

enum { BYTES_PER_READ = 32 }; /* So that a flood of empty frames costs something too. */

static void run_group(struct inbox *inbox, const struct received_frame *frames, size_t count) {
    const char *players[PREFETCH_GROUP_MAX];
    for (size_t i = 0; i < count; i++) {
        prefetch(frames[i].connection, offsetof(struct connection, in_all));
        prefetch(players[i] = frames[i].connection->identity, 1);
    }
    app_prefetch(frames->connection->gateway->app, players, count);
    for (size_t i = 0; i < count; i++)
        input_take_frame(frames[i].connection, buffer_text(&inbox->text) + frames[i].start,
                         frames[i].size);
}

void inbox_run(struct inbox *inbox) {
    for (size_t first = 0; first < inbox->frames.count; first += PREFETCH_GROUP_MAX)
        run_group(inbox, &inbox->frames.at[first],
                  MIN(inbox->frames.count - first, PREFETCH_GROUP_MAX));
    inbox->frames.count = inbox->text.size = 0;
}

static void refuse_oversize(struct connection *connection, size_t limit) {
    struct refusal refusal;
    refuse(&refusal, REASON_BAD_REQUEST, "A frame may be at most %zu bytes.", limit);
    refusal_add_number(&refusal, "limit_bytes", (double)limit);
    output_refusal(connection, &(struct command){COMMAND_TYPE_COUNT}, &refusal);
    connection_close(connection, CLOSING_TOO_LARGE);
}

void frames_receive(struct connection *connection, const char *bytes, size_t size, size_t coming,
                    bool last) {
    const struct sender_limits *limits = connection_limits(connection);
    struct inbox *inbox = &connection->gateway->inbox;
    struct buffer *partial = &connection->partial;
    connection->gateway->stats.bytes_received += size;
    if (connection->stage != STAGE_OPEN) return;

    bool oversize =
        coming > limits->frame_bytes || partial->size + size + coming > limits->frame_bytes;
    bool too_fast = !oversize && !allowance_spend(&connection->spent->bytes, limits->bytes,
                                                  (double)size + BYTES_PER_READ,
                                                  gateway_now_ms(connection->gateway));
    bool whole = last && !partial->size;
    /* A new client's hello may change their limits, and a host's frames are batches already. */
    if (whole && !oversize && !too_fast && connection->sender == SENDER_PLAYER) {
        VEC_PUSH(inbox->frames, (struct received_frame){connection, inbox->text.size, size});
        buffer_add(&inbox->text, bytes, size);
        return;
    }

    inbox_run(inbox);
    if (oversize) {
        refuse_oversize(connection, limits->frame_bytes);
    } else if (too_fast) {
        connection_close(connection, CLOSING_RATE_LIMITED);
    } else if (whole) {
        input_take_frame(connection, bytes, size);
    } else {
        buffer_add(partial, bytes, size);
        if (!last) return;
        input_take_frame(connection, partial->bytes, partial->size);
        partial->size = 0;
        /* A host's every batch comes in pieces. */
        if (connection->sender != SENDER_HOST) buffer_free(partial);
    }
}

void frames_meter(struct connection *connection, int64_t now_ms) {
    double seconds = (double)(now_ms - connection->metered_ms) / 1000;
    if (seconds < BURST_S) return;
    struct tcp_counters before = connection->metered,
                        now = tcp_counters_read(connection->descriptor);
    connection->metered = now;
    connection->metered_ms = now_ms;

    struct rate rate = connection_limits(connection)->bytes;
    double cost = (double)(now.bytes - before.bytes) +
                  (double)(now.segments - before.segments) * BYTES_PER_READ;
    if (cost > rate.burst + rate.per_second * seconds)
        connection_close(connection, CLOSING_RATE_LIMITED);
}
