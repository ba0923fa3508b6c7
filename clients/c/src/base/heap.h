/* All of a client's memory, taken from the game's allocator and held to one limit.
 *
 * Failure is sticky: after one allocation fails, all do, until `failed` is cleared. So code that
 * builds something in many steps need check only once, at the end. */
#pragma once

#include "latch.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

struct latch_heap {
    struct latch_allocator allocator;
    size_t used, limit;
    struct latch_block *retired;
    uint64_t hash_seed;
    bool failed;
};

/* Zeroed, and aligned for a pointer, a double or an int64_t. NULL on failure. */
void *latch_allocate(struct latch_heap *heap, size_t size);
char *latch_duplicate(struct latch_heap *heap, const char *text);
/* Both take NULL. A retired block stays as it is until the next sweep, since the game or a queued
 * event may still point into it. */
void latch_free(struct latch_heap *heap, const void *memory);
void latch_retire(struct latch_heap *heap, const void *memory);
void latch_sweep(struct latch_heap *heap);

/* Bytes that grow. Empty when all but `heap` is zero. An addition that fails adds nothing. */
struct latch_buffer {
    struct latch_heap *heap;
    char *bytes; /* Followed by a NUL, unless it is NULL. */
    size_t size, capacity;
};

void latch_add(struct latch_buffer *buffer, const void *bytes, size_t size);
void latch_add_text(struct latch_buffer *buffer, const char *text);
void latch_add_byte(struct latch_buffer *buffer, int byte);
void latch_buffer_cut(struct latch_buffer *buffer, size_t size);
void latch_buffer_free(struct latch_buffer *buffer);
