/* A hash map from strings to non-NULL pointers. Keys are borrowed, and must outlive their entry.
 * A map is empty when zeroed. */
#pragma once

#include "base/memory.h"

struct map {
    struct map_entry {
        const char *key;
        void *value;
    } * entries;
    size_t count, capacity;
};

/* Makes the hash secret, so that nobody can choose keys that collide. Call it before any map holds
 * a key or another thread starts. Without it the hash, and so each map's order, is the same in
 * every run. */
void map_seed(uint64_t seed);
/* The seeded hash, for other tables of keys that a client chooses. Never save it or send it. */
uint64_t map_hash(const char *key);
uint64_t map_hash_integer(uint64_t key);

/* NULL when absent, and for a NULL key. */
void *map_get(const struct map *map, const char *key);
/* Replaces an equal key and its value. */
void map_put(struct map *map, const char *key, void *value);
/* Returns the value that was there, or NULL. */
void *map_remove(struct map *map, const char *key);
/* Starts fetching what map_get() will compare, for up to PREFETCH_GROUP_MAX keys. */
void map_prefetch(const struct map *map, const char *const *keys, size_t count);
void map_free(struct map *map);

/* The next value from *cursor, which starts at 0, or NULL after the last. */
void *map_next(const struct map *map, size_t *cursor);

/* Visits each value, in an order that depends on the seed. The map must not gain or lose keys
 * meanwhile. */
// NOLINTBEGIN(bugprone-macro-parentheses): types cannot be parenthesised.
#define MAP_EACH(type, it, map)                                                                    \
    for (size_t cursor_##it = 0, once_##it = 1; once_##it; once_##it = 0)                          \
        for (type * it; (it = map_next(map, &cursor_##it));)
// NOLINTEND(bugprone-macro-parentheses)
