/* Names as people write them: MaxStackSize, max_stack_size and "Max stack size" are one name. */
#include "import/job.h"

#include "base/text.h"

#include <ctype.h>

/* The next character that counts, in lower case, or 0 at `end`. */
static int next_letter(const char **at, const char *end) {
    while (*at < end) {
        unsigned char byte = (unsigned char)*(*at)++;
        if (byte >= 0x80 || isalnum(byte)) return tolower(byte);
    }
    return 0;
}

char *spelling_fold(struct arena *arena, const char *name) {
    const char *end = name + strlen(name);
    char *folded = arena_alloc(arena, (size_t)(end - name) + 1);
    for (char *to = folded; (*to = (char)next_letter(&name, end));) to++;
    return folded;
}

static bool same_letters(const char *a, const char *a_end, const char *b, const char *b_end) {
    for (;;) {
        int letter = next_letter(&a, a_end);
        if (letter != next_letter(&b, b_end)) return false;
        if (!letter) return true;
    }
}

bool spelling_same(const char *a, const char *b) {
    return a && b && same_letters(a, a + strlen(a), b, b + strlen(b));
}

static int rank_of(const char *name, const char *end, const char *choices) {
    for (int rank = 0; *choices; rank++) {
        const char *choice_end = strchrnul(choices, ' ');
        if (same_letters(name, end, choices, choice_end)) return rank;
        choices = choice_end + (*choice_end == ' ');
    }
    return -1;
}

int spelling_rank(const char *name, const char *choices) {
    return name ? rank_of(name, name + strlen(name), choices) : -1;
}

static bool starts_capital_word(const char *text, const char *at) {
    return at > text && isupper((unsigned char)at[0]) && islower((unsigned char)at[-1]);
}

bool spelling_has_word(const char *name, const char *choices) {
    for (const char *word = name, *end; word && *word; word = MAX(end, word + 1)) {
        for (end = word; isalpha((unsigned char)*end) && !starts_capital_word(word, end);) end++;
        if (end > word && rank_of(word, end, choices) >= 0) return true;
    }
    return false;
}

static bool is_id_byte(char byte, bool first) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '-' || (byte == '.' && !first);
}

bool spelling_is_id(const char *text) {
    for (const char *at = text; *at; at++)
        if (!is_id_byte(*at, at == text)) return false;
    return *text;
}

/* The plain letter under one from U+00C0 to U+017F, or a space. iconv's //TRANSLIT depends on the
 * locale, and an id must not. */
static char unaccented(const unsigned char *bytes) {
    static const char letters[] =
        "AAAAAAACEEEEIIIIDNOOOOO OUUUUYTsaaaaaaaceeeeiiiidnooooo ouuuuyty"
        "AaAaAaCcCcCcCcDdDdEeEeEeEeEeGgGgGgGgHhHhIiIiIiIiIiIiJjKkkLlLlLlL"
        "lLlNnNnNnnNnOoOoOoOoRrRrRrSsSsSsSsTtTtTtUuUuUuUuUuUuWwYyYZzZzZzs";
    if (bytes[0] < 0xC3 || bytes[0] > 0xC5) return ' ';
    return letters[(bytes[0] - 0xC3) * 64 + (bytes[1] & 0x3F)];
}

static char *make_id(struct arena *arena, const char *text, bool snake) {
    char *id = arena_alloc(arena, 2 * strlen(text) + 1), *to = id;
    bool gap = false;
    for (const char *at = text; *at; at++) {
        const unsigned char *bytes = (const unsigned char *)at;
        bool continuation = (*bytes & 0xC0) == 0x80, combining_accent = *bytes == 0xCC;
        if (continuation || combining_accent || *at == '\'') continue;
        char byte = *bytes < 0x80 ? *at : unaccented(bytes);
        if (!is_id_byte(byte, to == id)) {
            gap = true;
            continue;
        }
        if (to > id && (gap || (snake && starts_capital_word(text, at)))) *to++ = '_';
        *to++ = snake ? (char)tolower(byte) : byte;
        gap = false;
    }
    return id;
}

char *spelling_id(struct arena *arena, const char *text) {
    return make_id(arena, text, false);
}

char *spelling_snake_id(struct arena *arena, const char *text) {
    return make_id(arena, text, true);
}

/* The size of the space at the start or the end of `text`, or 0. */
static size_t space_size(const char *text, size_t size, bool at_end) {
    static const char *const wide_spaces[] = {"\u00A0", "\u200B", "\u202F", "\u3000", "\uFEFF"};
    if (!size) return 0;
    unsigned char edge = (unsigned char)text[at_end ? size - 1 : 0];
    if (edge < 0x80) return isspace(edge) != 0;
    for (size_t i = 0; i < COUNT_OF(wide_spaces); i++) {
        size_t width = strlen(wide_spaces[i]);
        if (width <= size && memcmp(text + (at_end ? size - width : 0), wide_spaces[i], width) == 0)
            return width;
    }
    return 0;
}

char *spelling_trim(struct arena *arena, const char *text, size_t size) {
    for (size_t width; (width = space_size(text, size, false)); size -= width) text += width;
    for (size_t width; (width = space_size(text, size, true));) size -= width;
    char *copy = arena_alloc(arena, size + 1);
    if (size) memcpy(copy, text, size);
    return copy;
}

bool spelling_padded(const char *text) {
    return space_size(text, strlen(text), false) || space_size(text, strlen(text), true);
}

char *spelling_file_stem(struct arena *arena, const char *path) {
    for (const char *slash; (slash = strpbrk(path, "/\\"));) path = slash + 1;
    const char *dot = strrchr(path, '.');
    return spelling_trim(arena, path, dot ? (size_t)(dot - path) : strlen(path));
}
