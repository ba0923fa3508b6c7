/* Allocation that cannot fail. Out of memory aborts: all that was said is already on disk. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member)                                                        \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#define NEVER_NULL __attribute__((returns_nonnull))
/* For a list of rows, `#define ROWS(X) X(CONSTANT, ...) ...`, this makes the enum's constants. */
#define AS_CONSTANT(constant, ...) constant,
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

/* Has large blocks go back to the system when they are freed. Call it before any thread starts. */
void mem_configure(void);
/* Returns free pages to the system, which is slow. Until then a thread keeps what it freed. */
void mem_give_back(void);
/* Logs that memory has run out, and aborts. */
_Noreturn void mem_exhausted(void);
/* Zeroed. Release with free(). */
NEVER_NULL void *mem_alloc(size_t size);
NEVER_NULL void *mem_resize(void *block, size_t size);
/* A copy of `text`, or NULL for NULL. */
char *mem_text(const char *text);
/* A zeroed `type` whose flexible array `member` holds a copy of `text`. Release with free(). */
#define MEM_WITH_TEXT(type, member, text)                                                          \
    ((type *)mem_with_text(sizeof(type), offsetof(type, member), text))
NEVER_NULL void *mem_with_text(size_t size, size_t offset, const char *text);
