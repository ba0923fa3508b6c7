#include "base/text.h"

#include <stdio.h>
#include <unicase.h>
#include <unistr.h>

int text_index(const char *const *names, size_t count, const char *text) {
    for (size_t i = 0; text && i < count; i++)
        if (text_equal(names[i], text)) return (int)i;
    return -1;
}

bool text_listed(text_list list, const char *text) {
    return text_index(list.at, list.count, text) >= 0;
}

int text_compare_pointed(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void drop_cut_character(char *text, size_t size) {
    size_t last = size;
    while (last > 0 && (text[--last] & 0xC0) == 0x80) continue;
    if (last < size && !utf8_character_size(text + last, size - last)) text[last] = '\0';
}

void text_copy(char *to, size_t capacity, const char *text) {
    size_t size = text ? strnlen(text, capacity - 1) : 0;
    if (size) memcpy(to, text, size);
    to[size] = '\0';
    if (size == capacity - 1) drop_cut_character(to, size);
}

void text_vformat(char *to, size_t capacity, const char *format, va_list arguments) {
    if ((size_t)vsnprintf(to, capacity, format, arguments) >= capacity)
        drop_cut_character(to, capacity - 1);
}

void text_format(char *to, size_t capacity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vformat(to, capacity, format, arguments);
    va_end(arguments);
}

const char *text_excerpt(char to[EXCERPT_SIZE], const char *text) {
    if (!text || strnlen(text, EXCERPT_SIZE) < EXCERPT_SIZE) return text;
    text_copy(to, EXCERPT_SIZE - strlen("…"), text);
    memcpy(to + strlen(to), "…", sizeof "…");
    return to;
}

size_t utf8_character_size(const char *bytes, size_t available) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *at = (const unsigned char *)bytes;
    if (at[0] < 0x80) return 1;
    if (at[0] < 0xC0 || at[0] > 0xF4) return 0;
    size_t size = at[0] >= 0xF0 ? 4 : at[0] >= 0xE0 ? 3 : 2;
    if (size > available) return 0;

    uint32_t code = at[0] & (0x7Fu >> size);
    for (size_t i = 1; i < size; i++) {
        if ((at[i] & 0xC0) != 0x80) return 0;
        code = code << 6 | (at[i] & 0x3Fu);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < smallest[size] || code > 0x10FFFF || surrogate ? 0 : size;
}

bool utf8_valid(const char *bytes, size_t size) {
    for (size_t at = 0, step; at < size; at += step) {
        step = utf8_character_size(bytes + at, size - at);
        if (!step) return false;
    }
    return true;
}

void utf8_repair(char *text) {
    for (size_t left = strlen(text), size; left; text += size, left -= size) {
        size = utf8_character_size(text, left);
        if (size) continue;
        *text = '?';
        size = 1;
    }
}

size_t utf8_length(const char *text) {
    size_t count = 0;
    for (; *text; text++) count += ((unsigned char)*text & 0xC0) != 0x80;
    return count;
}

/* Other marks are letters in their own right, as the vowels of Devanagari are. */
static bool is_accent(ucs4_t character) {
    return character >= 0x300 && character <= 0x36F;
}

char *text_fold(const char *text) {
    size_t size;
    uint8_t *folded =
        u8_casefold((const uint8_t *)text, strlen(text) + 1, NULL, UNINORM_NFKD, NULL, &size);
    if (!folded) abort(); /* Out of memory. */
    uint8_t *kept = folded;
    ucs4_t character;
    for (const uint8_t *at = folded, *next; (next = u8_next(&character, at)); at = next)
        while (at < next && !is_accent(character)) *kept++ = *at++;
    *kept = '\0';
    return (char *)folded;
}

static bool is_ascii(const char *text) {
    while (*text && !(*text & 0x80)) text++;
    return !*text;
}

/* Most text is ASCII, and needs no copy. */
bool text_contains_folded(const char *text, const char *folded) {
    if (!text) return false;
    char *copy = is_ascii(text) ? NULL : text_fold(text);
    bool found = strcasestr(copy ? copy : text, folded);
    free(copy);
    return found;
}
