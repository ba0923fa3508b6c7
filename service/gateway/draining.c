/* A node that is about to stop sends its clients to the others a few at a time, so that they do not
 * all log in again at once. Each is first answered all that it has asked. */
#include "gateway/internal.h"

enum {
    SWEEPS_MAX = 4000 / SWEEP_MS,
    PER_SWEEP_LEAST = 250,
    SETTLE_MS = 2000, /* For a client's last requests to be answered. */
};

void gateway_drain(struct gateway *gateway) {
    inbox_run(&gateway->inbox);
    listener_close(gateway);
    gateway->leaving_per_sweep = MAX(PER_SWEEP_LEAST, gateway->stats.connections / SWEEPS_MAX + 1);
    draining_sweep(gateway);
}

void draining_sweep(struct gateway *gateway) {
    size_t left = gateway->leaving_per_sweep;
    int64_t now_ms = gateway_now_ms(gateway);
    struct connection *connection;
    TAILQ_FOREACH(connection, &gateway->all, in_all) {
        if (connection->stage != STAGE_OPEN) continue;
        if (!connection->leaving) {
            if (!left--) return;
            connection->leaving = true;
            connection->leaving_ms = now_ms;
        }
        if (now_ms - connection->leaving_ms > SETTLE_MS)
            connection_close(connection, CLOSING_SHUTDOWN);
        else
            lanes_settle(connection);
    }
}

bool gateway_drained(const struct gateway *gateway) {
    const struct connection *connection;
    TAILQ_FOREACH(connection, &gateway->all, in_all)
        if (connection->stage == STAGE_OPEN) return false;
    return !gateway->stats.channels;
}
