/* Growing bytes. A buffer is empty when zeroed. */
#pragma once

#include "base/memory.h"

#include <string.h>

struct buffer {
    char *bytes;
    size_t size, capacity;
};

void buffer_grow(struct buffer *buffer, size_t more);

/* Makes room for `more` bytes and a NUL, and returns where they go. The caller adds to `size`. */
static inline char *buffer_reserve(struct buffer *buffer, size_t more) {
    if (!buffer->bytes || buffer->capacity - buffer->size <= more) buffer_grow(buffer, more);
    return buffer->bytes + buffer->size;
}

static inline void buffer_add(struct buffer *buffer, const void *bytes, size_t size) {
    if (size) memcpy(buffer_reserve(buffer, size), bytes, size);
    buffer->size += size;
}

static inline void buffer_add_byte(struct buffer *buffer, char byte) {
    *buffer_reserve(buffer, 1) = byte;
    buffer->size++;
}

static inline void buffer_add_text(struct buffer *buffer, const char *text) {
    buffer_add(buffer, text, strlen(text));
}

PRINTF_LIKE(2) void buffer_format(struct buffer *buffer, const char *format, ...);
/* Appends a whole file. On failure errno says why. */
bool buffer_add_file(struct buffer *buffer, const char *path);
/* The contents as a C string, until the next change. */
NEVER_NULL char *buffer_text(struct buffer *buffer);
void buffer_free(struct buffer *buffer);
