/* Deadlines, earliest first; equal ones in the order set. Embed a `struct deadline` in its owner.
 * Both types are empty when zeroed. */
#pragma once

#include "base/vec.h"

#define NEVER_MS INT64_MAX

struct deadline {
    int64_t due_ms;
    uint64_t order;
    size_t position; /* From 1; 0 while not in a heap. */
};

struct heap {
    VEC(struct deadline *) nodes;
    uint64_t next_order;
};

/* Adds or moves a deadline. NEVER_MS takes it out. */
void heap_set(struct heap *heap, struct deadline *deadline, int64_t due_ms);
int64_t heap_next_ms(const struct heap *heap);
/* Takes out the earliest deadline if it is due, else returns NULL. */
struct deadline *heap_pop_due(struct heap *heap, int64_t now_ms);
void heap_free(struct heap *heap);
