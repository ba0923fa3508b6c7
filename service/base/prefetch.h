/* Fetches memory into the CPU's cache ahead of use. With many rooms, each has left the cache since
 * its last tick, and its lines come far sooner together than in turn. Without this the server takes
 * 11% more CPU time for 2,400 players on their own sockets, and 15% for 7,040 through hosts. */
#pragma once

#include <stddef.h>

/* How many things are worth fetching at once. */
enum { PREFETCH_GROUP_MAX = 16 };

/* Unless it is inlined, GCC finds that it has no effect and drops it. */
__attribute__((always_inline)) static inline void prefetch(const void *bytes, size_t size) {
    enum { CACHE_LINE_BYTES = 64 };
    for (size_t at = 0; at < size; at += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)bytes + at);
    if (size) __builtin_prefetch((const char *)bytes + size - 1); /* It may straddle one more. */
}
