/* Small facts about UTF-8 strings. */
#pragma once

#include "base/vec.h"

#include <stdarg.h>
#include <string.h>

/* Also true of two NULLs. */
static inline bool text_equal(const char *a, const char *b) {
    return a == b || (a && b && *a == *b && strcmp(a, b) == 0);
}

static inline bool text_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The position of `text` among `count` names, some of which may be NULL, or -1. */
int text_index(const char *const *names, size_t count, const char *text);
bool text_listed(text_list list, const char *text);
/* For sorting an array of strings. */
int text_compare_pointed(const void *a, const void *b);

/* These cut what does not fit at a whole character. A NULL `text` copies as "". */
void text_copy(char *to, size_t capacity, const char *text);
PRINTF_LIKE(3) void text_format(char *to, size_t capacity, const char *format, ...);
__attribute__((format(printf, 3, 0))) void text_vformat(char *to, size_t capacity,
                                                        const char *format, va_list arguments);
/* In a variadic function, formats its own arguments into the array `message`. */
#define TEXT_FORMAT_ARGUMENTS(message, format)                                                     \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        text_vformat(message, sizeof(message), format, arguments);                                 \
        va_end(arguments);                                                                         \
    } while (0)

/* For a name that a sender chose, and that each of many faults repeats. It gives `text`, which may
 * be NULL, or if that is long its start and an ellipsis, in `to`. */
enum { EXCERPT_SIZE = 256 + sizeof "…" };
const char *text_excerpt(char to[EXCERPT_SIZE], const char *text);

/* How many bytes the character at `bytes` takes, or 0 if it is not well-formed UTF-8. */
size_t utf8_character_size(const char *bytes, size_t available);
/* How many characters well-formed text has. */
size_t utf8_length(const char *text);
bool utf8_valid(const char *bytes, size_t size);
/* A copy to search in and with, which the caller frees: without case or accents, in any script. */
NEVER_NULL char *text_fold(const char *text);
/* Whether the text has a result of text_fold() in it, whatever its case and accents. NULL has not.
 */
bool text_contains_folded(const char *text, const char *folded);
/* Puts a '?' for each byte that is not part of a character. */
void utf8_repair(char *text);
