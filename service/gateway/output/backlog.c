/* Keeps the memory of unsent output within its limits, at the cost of those who do not read.
 *
 * A long queue is no fault of a client's: the pace and the disk hold output back too. Only one
 * whose socket takes no more, which is called choked, is closed as too slow. */
#include "gateway/internal.h"

static size_t total_limit(const struct gateway *gateway) {
    return (size_t)gateway->options.limits.total_send_queue_bytes;
}

static bool over_own_limit(const struct connection *connection) {
    return connection->outbox.size > connection_limits(connection)->send_queue_bytes;
}

static void drop(struct connection *connection, enum closing reason) {
    if (connection->stage != STAGE_OPEN) return;
    connection_send_deferred(connection, connection->submitted);
    outbox_free(&connection->outbox);
    connection_close(connection, reason);
}

/* The longest choked go first, so that a reader's short pause does not count against it. */
static void drop_choked(struct gateway *gateway) {
    struct connection *oldest;
    while ((oldest = TAILQ_FIRST(&gateway->choked)) &&
           gateway->pool.queued_bytes > total_limit(gateway)) {
        connection_clear_choked(oldest);
        if (oldest->outbox.size > BACKLOG_FREE_BYTES) drop(oldest, CLOSING_TOO_SLOW);
    }
}

static void check(struct connection *connection) {
    struct gateway *gateway = connection->gateway;
    if (connection->choked && over_own_limit(connection)) drop(connection, CLOSING_TOO_SLOW);
    drop_choked(gateway);
    /* The last resort, as when the disk stalls and nothing may be sent. */
    if (gateway->pool.queued_bytes > 2 * total_limit(gateway) &&
        connection->outbox.size > BACKLOG_FREE_BYTES)
        drop(connection, CLOSING_OVERLOADED);
}

void backlog_add(struct connection *connection, message_vec messages, uint64_t round) {
    if (connection->stage != STAGE_OPEN) return;
    connection_queue(connection, messages, round);
    if (connection->outbox.size > BACKLOG_FREE_BYTES) check(connection);
}

void backlog_note_choked(struct connection *connection) {
    if (!connection->choked) TAILQ_INSERT_TAIL(&connection->gateway->choked, connection, in_choked);
    connection->choked = true;
    check(connection);
}

/* Whether there is memory for a room's snapshot, which no other client shares. */
static bool admits_snapshot(struct connection *connection) {
    struct gateway *gateway = connection->gateway;
    drop_choked(gateway);
    size_t limit = total_limit(gateway);
    if (connection->outbox.size <= BACKLOG_FREE_BYTES) limit += limit / 2;
    return !over_own_limit(connection) && gateway->pool.queued_bytes <= limit;
}

bool backlog_admits(struct connection *connection, const struct command *command, bool relay_full,
                    struct refusal *refusal) {
    if (relay_full || connection->client.waiting >= connection_limits(connection)->messages.burst)
        return refuse(refusal, REASON_OVERLOADED, "Too many of your messages are waiting.");
    return command->type != COMMAND_JOIN || admits_snapshot(connection) ||
           refuse(refusal, REASON_OVERLOADED,
                  "Too much output is waiting to be sent. Try again shortly.");
}
