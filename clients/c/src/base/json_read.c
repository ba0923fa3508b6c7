#include "json.h"

#include <stdio.h>
#include <stdlib.h>

/* Seventeen digits name any double. More can only settle a tie. */
enum { DIGITS_KEPT = 40, EXPONENT_MAX = 100000, REPLACEMENT_CHARACTER = 0xfffd };

enum latch_json_type latch_json_type_of(struct latch_json json) {
    if (json.size == 0) return LATCH_JSON_ABSENT;
    switch (json.text[0]) {
    case '{': return LATCH_JSON_OBJECT;
    case '[': return LATCH_JSON_ARRAY;
    case '"': return json.size >= 2 ? LATCH_JSON_STRING : LATCH_JSON_ABSENT;
    case 't': return LATCH_JSON_TRUE;
    case 'f': return LATCH_JSON_FALSE;
    case 'n': return LATCH_JSON_NULL;
    default: return LATCH_JSON_NUMBER;
    }
}

static bool is_space(char byte) {
    return (unsigned char)byte <= ' ';
}

static const char *skip_space(const char *at, const char *end) {
    while (at < end && is_space(*at)) at++;
    return at;
}

static const char *skip_string(const char *at, const char *end) {
    for (at++; at < end; at++) {
        if (*at == '"') return at + 1;
        if (*at == '\\' && at + 1 < end) at++;
    }
    return end;
}

static const char *skip_container(const char *at, const char *end) {
    for (size_t depth = 0; at < end;) {
        char byte = *at;
        at = byte == '"' ? skip_string(at, end) : at + 1;
        if (byte == '[' || byte == '{') depth++;
        if ((byte == ']' || byte == '}') && --depth == 0) break;
    }
    return at;
}

static const char *skip_value(const char *at, const char *end) {
    if (at < end && *at == '"') return skip_string(at, end);
    if (at < end && (*at == '[' || *at == '{')) return skip_container(at, end);
    while (at < end && *at != ',' && *at != ']' && *at != '}' && !is_space(*at)) at++;
    return at;
}

struct latch_json_cursor latch_json_begin(struct latch_json container) {
    enum latch_json_type type = latch_json_type_of(container);
    if (type != LATCH_JSON_ARRAY && type != LATCH_JSON_OBJECT) return (struct latch_json_cursor){0};
    return (struct latch_json_cursor){.at = container.text, .end = container.text + container.size};
}

/* The value after the bracket, comma or colon at which the cursor stands. */
static struct latch_json step(struct latch_json_cursor *cursor) {
    const char *start = skip_space(cursor->at + 1, cursor->end);
    const char *after = skip_value(start, cursor->end);
    cursor->at = skip_space(after, cursor->end);
    return (struct latch_json){start, (size_t)(after - start)};
}

bool latch_json_next(struct latch_json_cursor *cursor) {
    if (cursor->at == cursor->end || *cursor->at == ']' || *cursor->at == '}') return false;
    cursor->value = step(cursor);
    if (cursor->at < cursor->end && *cursor->at == ':') {
        cursor->name = cursor->value;
        cursor->value = step(cursor);
    }
    return cursor->value.size > 0;
}

size_t latch_json_count(struct latch_json container) {
    size_t count = 0;
    JSON_EACH(each, container) count++;
    return count;
}

struct latch_json latch_json_member(struct latch_json object, const char *name) {
    JSON_EACH(member, object)
        if (latch_json_is(member.name, name)) return member.value;
    return (struct latch_json){0};
}

/* The four digits of the \u escape at `at`, or 0 if there is none. */
static uint32_t code_unit(const char *at, const char *end) {
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u') return 0;
    uint32_t unit = 0;
    for (int i = 2; i < 6; i++) unit = unit << 4 | (uint32_t)((at[i] & 15) + (at[i] > '9' ? 9 : 0));
    return unit & 0xffff;
}

/* A NUL or half a surrogate pair has no place in a C string, and becomes U+FFFD. */
static uint32_t code_point(const char **at, const char *end) {
    uint32_t high = code_unit(*at, end);
    *at = end - *at < 6 ? end : *at + 6;
    if (high != 0 && (high < 0xd800 || high > 0xdfff)) return high;
    uint32_t low = code_unit(*at, end);
    if (high >> 10 != 0xd800 >> 10 || low >> 10 != 0xdc00 >> 10) return REPLACEMENT_CHARACTER;
    *at += 6;
    return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}

static size_t encode_utf8(uint32_t point, char bytes[4]) {
    static const unsigned char leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t size = point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--, point >>= 6) bytes[i] = (char)(0x80 | (point & 0x3f));
    bytes[0] = (char)(leads[size] | point);
    return size;
}

/* Reads one character of a string's inside, and returns how many bytes it stands for. */
static size_t unescape(const char **at, const char *end, char bytes[4]) {
    static const char letters[] = "bfnrt", controls[] = "\b\f\n\r\t";
    const char *start = *at;
    if (*start != '\\' || end - start < 2) {
        size_t size = 0;
        do bytes[size++] = *(*at)++;
        while (size < 4 && *at < end && (**at & 0xc0) == 0x80);
        return size;
    }
    if (start[1] == 'u') return encode_utf8(code_point(at, end), bytes);
    const char *letter = strchr(letters, start[1]);
    bytes[0] = letter ? controls[letter - letters] : start[1];
    *at += 2;
    return 1;
}

bool latch_json_is(struct latch_json json, const char *text) {
    if (latch_json_type_of(json) != LATCH_JSON_STRING) return false;
    for (const char *at = json.text + 1, *end = json.text + json.size - 1; at < end;) {
        char bytes[4];
        for (size_t i = 0, size = unescape(&at, end, bytes); i < size; i++, text++)
            if (!*text || *text != bytes[i]) return false;
    }
    return !*text;
}

size_t latch_json_string(struct latch_json json, char *text, size_t capacity) {
    size_t size = 0, written = 0;
    if (latch_json_type_of(json) == LATCH_JSON_STRING) {
        for (const char *at = json.text + 1, *end = json.text + json.size - 1; at < end;) {
            char bytes[4];
            size_t more = unescape(&at, end, bytes);
            size += more;
            for (size_t i = 0; i < more && size < capacity; i++) text[written++] = bytes[i];
        }
    }
    if (capacity) text[written] = '\0';
    return size;
}

static int64_t read_exponent(const char *at, const char *end) {
    bool negative = at < end && *at == '-';
    int64_t exponent = 0;
    for (; at < end && exponent < EXPONENT_MAX; at++)
        if (*at >= '0' && *at <= '9') exponent = exponent * 10 + (*at - '0');
    return negative ? -exponent : exponent;
}

/* strtod() expects the locale's decimal point, so it is given none: 1.25 goes as 125e-2. */
double latch_json_number(struct latch_json json, double otherwise) {
    if (latch_json_type_of(json) != LATCH_JSON_NUMBER) return otherwise;
    char plain[DIGITS_KEPT + 32] = "0";
    size_t size = 1;
    int64_t exponent = 0;
    bool in_fraction = false;
    const char *at = json.text, *end = json.text + json.size;
    for (; at < end && *at != 'e' && *at != 'E'; at++) {
        if (*at == '.') in_fraction = true;
        if (*at < '0' || *at > '9') continue;
        exponent -= in_fraction;
        if (size > DIGITS_KEPT)
            exponent++;
        else if (size > 1 || *at != '0')
            plain[size++] = *at;
    }
    if (at < end) exponent += read_exponent(at + 1, end);
    if (exponent) snprintf(plain + size, sizeof plain - size, "e%lld", (long long)exponent);
    double magnitude = strtod(plain, NULL);
    return json.text[0] == '-' ? -magnitude : magnitude;
}
