/* JSON that has been written before, found by a hash of what it says. Players who walk past one
 * object, in any copy of its room, are mostly told the same of it. Without it, the server takes 7%
 * more CPU time for 7,040 walking players through hosts. Empty when zeroed. */
#pragma once

#include "json/writer.h"

enum {
    JSON_CACHE_ENTRIES_MAX = 6144,
    JSON_CACHE_BYTES_MAX = 2 * 1024 * 1024, /* At either limit it starts afresh. */
};

struct json_cache {
    struct json_cache_entry *slots;
    size_t count;
    struct buffer text;
};

/* Writes an array's element: as it was written for that hash before, or else by `write`. */
void json_cache_write(struct json_cache *cache, struct writer *writer, uint64_t hash,
                      void (*write)(struct writer *writer, const void *subject),
                      const void *subject);
void json_cache_free(struct json_cache *cache);
