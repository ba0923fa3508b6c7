/* The kernel's count of what a socket has received. libwebsockets answers pings without telling
 * us, so this is the only place where they show. */
#pragma once

#include <stdint.h>

struct tcp_counters {
    uint64_t bytes;
    uint32_t segments; /* It wraps. */
};

/* Zeroes where the system does not count. */
struct tcp_counters tcp_counters_read(int descriptor);
