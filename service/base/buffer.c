#include "base/buffer.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

void buffer_grow(struct buffer *buffer, size_t more) {
    buffer->capacity = MAX(buffer->capacity * 2, buffer->size + more + 64);
    buffer->bytes = mem_resize(buffer->bytes, buffer->capacity);
}

void buffer_format(struct buffer *buffer, const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    vsnprintf(buffer_reserve(buffer, size), size + 1, format, again);
    buffer->size += size;
    va_end(again);
    va_end(arguments);
}

bool buffer_add_file(struct buffer *buffer, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    size_t got;
    while ((got = fread(buffer_reserve(buffer, BUFSIZ), 1, BUFSIZ, file)) > 0) buffer->size += got;
    bool whole = !ferror(file);
    int cause = errno;
    fclose(file);
    errno = cause;
    return whole;
}

char *buffer_text(struct buffer *buffer) {
    *buffer_reserve(buffer, 0) = '\0';
    return buffer->bytes;
}

void buffer_free(struct buffer *buffer) {
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
