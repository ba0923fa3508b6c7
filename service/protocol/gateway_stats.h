/* What the game port counts, for the admin port to publish. */
#pragma once

#include "model/refusal.h"

/* Why the server ended a connection. */
enum closing {
    CLOSING_REPLACED,
    CLOSING_KICKED,
    CLOSING_SHUTDOWN,
    CLOSING_TOO_SLOW,
    CLOSING_TOO_LARGE,
    CLOSING_RATE_LIMITED,
    CLOSING_OVERLOADED,
    CLOSING_HELLO_TIMEOUT,
    CLOSING_SILENT,
    CLOSING_BANNED,
    CLOSING_COUNT,
};
extern const char *const closing_names[CLOSING_COUNT];

struct gateway_stats {
    bool serving;            /* A client could open a WebSocket. */
    size_t routes, channels; /* Its clients' ends on other nodes, and their clients' on this. */
    size_t connections, hosts, queued_bytes, token_keys; /* Now. The rest only grow. */
    uint64_t key_fetches, key_fetches_failed;
    uint64_t connections_accepted, connections_refused, guests_made;
    uint64_t messages_received, bytes_received, frames_sent, bytes_sent;
    uint64_t refusals[REASON_COUNT]; /* Of messages that never reached the app. */
    uint64_t closings[CLOSING_COUNT];
};
