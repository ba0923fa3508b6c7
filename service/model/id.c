#include "model/id.h"

#include "base/keyed_hash.h"
#include "base/text.h"

#include <string.h>

bool id_valid(const char *id) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
    size_t size = strlen(id);
    return size > 0 && size <= ID_BYTES_MAX && id[0] != '.' && strspn(id, allowed) == size;
}

bool player_id_valid(const char *id) {
    size_t size = 0;
    for (; id[size]; size++)
        if ((unsigned char)id[size] < ' ' || id[size] == 0x7F || id[size] == '/') return false;
    return size > 0 && size <= PLAYER_ID_BYTES_MAX;
}

enum { ENDING_DIGITS = 6 };

static char *put_base32(char *at, uint64_t value, int digits) {
    for (int i = digits - 1; i >= 0; i--, value /= 32)
        at[i] = "0123456789abcdefghjkmnpqrstvwxyz"[value % 32];
    at[digits] = '\0';
    return at + digits;
}

struct id_generator id_generator_start(int64_t now_ms, uint64_t random) {
    struct id_generator ids = {0};
    put_base32(put_base32(ids.prefix, (uint64_t)now_ms, 9), random, 6);
    return ids;
}

void id_generate(struct id_generator *ids, char id[GENERATED_ID_SIZE]) {
    uint64_t number = ++ids->count;
    int digits = 1;
    for (uint64_t rest = number / 32; rest; rest /= 32) digits++;
    /* The length comes first, so that longer numbers sort later. */
    char *end =
        put_base32(put_base32(stpcpy(id, ids->prefix), (uint64_t)digits, 1), number, digits);
    if (ids->key) put_base32(end, keyed_hash(ids->key, id), ENDING_DIGITS);
}

static bool has_true_ending(const struct id_generator *ids, const char *id) {
    char remade[GENERATED_ID_SIZE];
    size_t size = strlen(id);
    if (size >= sizeof remade) return false;
    text_copy(remade, size - ENDING_DIGITS + 1, id);
    put_base32(remade + size - ENDING_DIGITS, keyed_hash(ids->key, remade), ENDING_DIGITS);
    return text_equal(remade, id);
}

bool id_reserved(const struct id_generator *ids, const char *id) {
    if (!text_starts_with(id, ids->prefix)) return false;
    char next[GENERATED_ID_SIZE];
    struct id_generator copy = *ids;
    id_generate(&copy, next);
    return strcmp(id, next) >= 0 || (ids->key && !has_true_ending(ids, id));
}

struct store_name store_name_of(const char *address) {
    size_t size = strcspn(address, "/");
    struct store_name name = {.key = address + size + (address[size] == '/')};
    text_format(name.kind, sizeof name.kind, "%.*s", (int)size, address);
    return name;
}
