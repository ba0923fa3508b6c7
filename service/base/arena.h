/* Many allocations with one lifetime. An arena is empty when zeroed. */
#pragma once

#include "base/memory.h"

#include <stdarg.h>

struct arena {
    struct arena_block *newest;
};

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (count)))

/* Zeroed, and aligned for pointers and doubles. */
NEVER_NULL void *arena_alloc(struct arena *arena, size_t size);
NEVER_NULL void *arena_copy(struct arena *arena, const void *bytes, size_t size);
/* A copy of `text`, or NULL for NULL. */
char *arena_text(struct arena *arena, const char *text);
NEVER_NULL PRINTF_LIKE(2) char *arena_format(struct arena *arena, const char *format, ...);
NEVER_NULL __attribute__((format(printf, 2, 0))) char *
arena_vformat(struct arena *arena, const char *format, va_list arguments);

/* The bytes that it holds, used or not. */
size_t arena_size(const struct arena *arena);
/* Forgets every allocation, and keeps one block for the next. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);
