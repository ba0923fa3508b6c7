/* A hash map from bytes, which it copies, to blocks of the heap. Empty when zeroed.
 * `entries` is in the order of insertion, but that a removal moves the last into the gap. */
#pragma once

#include "heap.h"

#include <string.h>

struct latch_key {
    const void *bytes;
    size_t size;
};

struct latch_entry {
    struct latch_key key;
    void *value;
    size_t hash;
    size_t next; /* In its bucket. Places count from 1 here and in `buckets`; 0 is none. */
};

struct latch_map {
    struct latch_entry *entries;
    size_t *buckets; /* In the block of `entries`. */
    size_t count, capacity;
    uint64_t seed;
};

/* NULL counts as "". */
static inline struct latch_key text_key(const char *text) {
    return (struct latch_key){text, text ? strlen(text) : 0};
}

void *latch_map_get(const struct latch_map *map, struct latch_key key);
/* NULL past the end. */
void *latch_map_at(const struct latch_map *map, size_t index);
/* Takes `value`, and retires the one that it replaces. If that fails, or `value` is NULL, the map
 * is as it was and `value` is retired. */
bool latch_map_put(struct latch_heap *heap, struct latch_map *map, struct latch_key key,
                   void *value);
/* Retires the value and returns it, or NULL if there was none. */
void *latch_map_remove(struct latch_heap *heap, struct latch_map *map, struct latch_key key);
/* Retires the map with its values. It can be read until the next sweep, but not changed. */
void latch_map_retire(struct latch_heap *heap, const struct latch_map *map);
/* The same, but leaves an empty map to use. */
void latch_map_clear(struct latch_heap *heap, struct latch_map *map);

/* Spreads every bit of `value` over the result. */
uint64_t latch_mix(uint64_t value);
