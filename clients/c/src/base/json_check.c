/* The grammar of RFC 8259, and the UTF-8 of RFC 3629. */
#include "json.h"

struct scan {
    const unsigned char *at, *end;
};

static int peek(const struct scan *scan) {
    return scan->at < scan->end ? *scan->at : -1;
}

static bool take(struct scan *scan, int byte) {
    if (peek(scan) != byte) return false;
    scan->at++;
    return true;
}

static bool take_between(struct scan *scan, int low, int high) {
    return peek(scan) >= low && peek(scan) <= high && take(scan, peek(scan));
}

static bool take_any(struct scan *scan, const char *bytes) {
    return peek(scan) > 0 && strchr(bytes, peek(scan)) && take(scan, peek(scan));
}

static bool take_word(struct scan *scan, const char *word) {
    while (*word && take(scan, *word)) word++;
    return !*word;
}

static void skip_space(struct scan *scan) {
    while (peek(scan) <= ' ' && take_any(scan, " \t\r\n")) continue;
}

static bool digits(struct scan *scan) {
    const unsigned char *start = scan->at;
    while (take_between(scan, '0', '9')) continue;
    return scan->at > start;
}

static bool number(struct scan *scan) {
    take(scan, '-');
    if (!take(scan, '0') && !digits(scan)) return false;
    if (take(scan, '.') && !digits(scan)) return false;
    if (!take(scan, 'e') && !take(scan, 'E')) return true;
    take_any(scan, "+-");
    return digits(scan);
}

static bool escape(struct scan *scan) {
    if (!take(scan, 'u')) return take_any(scan, "\"\\/bfnrt");
    for (int i = 0; i < 4; i++)
        if (!take_any(scan, "0123456789abcdefABCDEF")) return false;
    return true;
}

/* The second byte's range rules out overlong forms, surrogates and what is above U+10FFFF. */
static bool multibyte(struct scan *scan) {
    int first = peek(scan);
    int low = first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80;
    int high = first == 0xed ? 0x9f : first == 0xf4 ? 0x8f : 0xbf;
    return take_between(scan, 0xc2, 0xf4) && take_between(scan, low, high) &&
           (first < 0xe0 || take_between(scan, 0x80, 0xbf)) &&
           (first < 0xf0 || take_between(scan, 0x80, 0xbf));
}

static bool string(struct scan *scan) {
    if (!take(scan, '"')) return false;
    while (!take(scan, '"')) {
        bool good =
            take(scan, '\\') ? escape(scan) : take_between(scan, ' ', 0x7f) || multibyte(scan);
        if (!good) return false;
    }
    return true;
}

static bool name(struct scan *scan) {
    if (!string(scan)) return false;
    skip_space(scan);
    if (!take(scan, ':')) return false;
    skip_space(scan);
    return true;
}

static bool value(struct scan *scan, int depth);

static bool container(struct scan *scan, int closer, int depth) {
    if (depth > JSON_DEPTH_MAX) return false;
    scan->at++;
    skip_space(scan);
    if (take(scan, closer)) return true;
    do {
        skip_space(scan);
        if ((closer == '}' && !name(scan)) || !value(scan, depth)) return false;
        skip_space(scan);
    } while (take(scan, ','));
    return take(scan, closer);
}

static bool value(struct scan *scan, int depth) {
    switch (peek(scan)) {
    case '{': return container(scan, '}', depth + 1);
    case '[': return container(scan, ']', depth + 1);
    case '"': return string(scan);
    case 't': return take_word(scan, "true");
    case 'f': return take_word(scan, "false");
    case 'n': return take_word(scan, "null");
    default: return number(scan);
    }
}

struct latch_json latch_json_check(const char *text, size_t size) {
    const struct latch_json absent = {0};
    if (size == 0) return absent;
    struct scan scan = {(const unsigned char *)text, (const unsigned char *)text + size};
    skip_space(&scan);
    const unsigned char *start = scan.at;
    if (!value(&scan, 0)) return absent;
    struct latch_json json = {(const char *)start, (size_t)(scan.at - start)};
    skip_space(&scan);
    return scan.at == scan.end ? json : absent;
}
