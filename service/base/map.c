#include "base/map.h"

#include "base/hash.h"
#include "base/prefetch.h"
#include "base/text.h"

enum { DIGIT_BYTES = 7, PRIME_BITS = 61 };
static const uint64_t PRIME = (UINT64_C(1) << PRIME_BITS) - 1;

/* Below 2^60, which keeps each step's result below 2^63. */
static uint64_t secret = 0x0B7E151628AED2A7;

void map_seed(uint64_t seed) {
    secret = MAX(seed >> 4, 1);
}

static uint64_t add_digit(uint64_t sum, uint64_t digit) {
    unsigned __int128 product = (unsigned __int128)(sum + digit) * secret;
    return ((uint64_t)product & PRIME) + (uint64_t)(product >> PRIME_BITS);
}

uint64_t map_hash_integer(uint64_t key) {
    return hash_integer(0, add_digit(add_digit(0, key >> 32), key & UINT32_MAX));
}

/* The key's bytes, seven at a time, are the coefficients of a polynomial, whose value is taken at
 * the secret point, modulo a prime. No coefficient is 0, so different keys are different
 * polynomials, and two of degree n agree at no more than n of the 2^60 points. libsodium's
 * SipHash would do too, but adds up to 1% to the instructions of a move and 2.3% to a press. */
uint64_t map_hash(const char *key) {
    const unsigned char *at = (const unsigned char *)key;
    size_t left = strlen(key);
    uint64_t sum = 0, last = 0;
    if (left > DIGIT_BYTES) {
        for (; left > DIGIT_BYTES; at += DIGIT_BYTES, left -= DIGIT_BYTES)
            sum = add_digit(sum, hash_word_at(at) >> 8);
        last = hash_word_at(at + left - 8) & UINT64_MAX >> (64 - 8 * left);
    } else {
        for (size_t i = 0; i < left; i++) last = last << 8 | at[i];
    }
    return hash_integer(0, add_digit(sum, last));
}

static size_t home_of(const struct map *map, const char *key) {
    return map_hash(key) & (map->capacity - 1);
}

/* The entry for `key`, or the empty one where it would go. */
static struct map_entry *probe(const struct map *map, const char *key) {
    size_t at = home_of(map, key);
    while (map->entries[at].key && !text_equal(map->entries[at].key, key))
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

void *map_get(const struct map *map, const char *key) {
    return map->count && key ? probe(map, key)->value : NULL;
}

void map_prefetch(const struct map *map, const char *const *keys, size_t count) {
    if (!map->count) return;
    const struct map_entry *homes[PREFETCH_GROUP_MAX];
    for (size_t i = 0; i < count; i++) prefetch(homes[i] = &map->entries[home_of(map, keys[i])], 1);
    for (size_t i = 0; i < count; i++) prefetch(homes[i]->key, 1);
}

static void grow(struct map *map) {
    struct map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 8;
    map->entries = mem_alloc(map->capacity * sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key) *probe(map, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

void map_put(struct map *map, const char *key, void *value) {
    if (map->count * 4 >= map->capacity * 3) grow(map);
    struct map_entry *entry = probe(map, key);
    map->count += !entry->key;
    *entry = (struct map_entry){key, value};
}

void *map_remove(struct map *map, const char *key) {
    if (!map->count) return NULL;
    struct map_entry *entry = probe(map, key);
    if (!entry->key) return NULL;
    void *value = entry->value;

    /* Close the gap with later entries that had to step over it, so no tombstones build up. */
    size_t mask = map->capacity - 1, gap = (size_t)(entry - map->entries);
    for (size_t at = (gap + 1) & mask; map->entries[at].key; at = (at + 1) & mask) {
        size_t from_home = (at - home_of(map, map->entries[at].key)) & mask;
        if (from_home < ((at - gap) & mask)) continue;
        map->entries[gap] = map->entries[at];
        gap = at;
    }
    map->entries[gap] = (struct map_entry){0};
    map->count--;
    return value;
}

void *map_next(const struct map *map, size_t *cursor) {
    while (*cursor < map->capacity) {
        const struct map_entry *entry = &map->entries[(*cursor)++];
        if (entry->key) return entry->value;
    }
    return NULL;
}

void map_free(struct map *map) {
    free(map->entries);
    *map = (struct map){0};
}
