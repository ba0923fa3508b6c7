/* What a game client may cost the server. docs/limits.md tells what happens beyond each. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct gateway_limits {
    int64_t connections, connections_per_address, guests_per_minute;
    int64_t hello_ms, silence_ms;
    int64_t frame_bytes, messages_per_second, send_queue_bytes;
    int64_t host_frame_bytes, host_messages_per_second, host_send_queue_bytes;
    int64_t total_send_queue_bytes;
};

/* One row for each field, from which the command line makes its flags. */
struct gateway_limit {
    const char *flag; /* Without its dashes. */
    size_t offset;    /* In struct gateway_limits. */
    int64_t by_default, least, most;
    const char *help;
};

enum { GATEWAY_LIMIT_COUNT = sizeof(struct gateway_limits) / sizeof(int64_t) };
extern const struct gateway_limit gateway_limit_table[GATEWAY_LIMIT_COUNT];
