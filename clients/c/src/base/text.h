#pragma once

#include <stdbool.h>
#include <string.h>

/* NULL equals only NULL. */
static inline bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* Cuts what does not fit, between characters. NULL counts as "". */
static inline void copy_text(char *to, size_t capacity, const char *text) {
    size_t size = text ? strlen(text) : 0;
    if (size >= capacity)
        for (size = capacity - 1; size > 0 && (text[size] & 0xc0) == 0x80;) size--;
    if (size) memmove(to, text, size);
    to[size] = '\0';
}

#define COPY_TEXT(array, text) copy_text(array, sizeof(array), text)

static inline bool has_text(const char *const *texts, size_t count, const char *text) {
    for (size_t i = 0; i < count; i++)
        if (same_text(texts[i], text)) return true;
    return false;
}
