/* The kernel's count of what a socket has received. It is how a flood of WebSocket pings is held
 * to the rate limit: libwebsockets reads and answers them itself, and by design has no callback for
 * them, so no call of the library's would show them. */
#pragma once

#include <stdint.h>

struct tcp_counters {
    uint64_t bytes;
    uint32_t segments; /* It wraps. */
};

/* Zeroes where the system does not count. */
struct tcp_counters tcp_counters_read(int descriptor);
