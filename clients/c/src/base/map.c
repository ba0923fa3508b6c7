#include "map.h"

enum { CAPACITY_MIN = 8 };

/* The finaliser of SplitMix64. */
uint64_t latch_mix(uint64_t value) {
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9u;
    value = (value ^ value >> 27) * 0x94d049bb133111ebu;
    return value ^ value >> 31;
}

/* Seeded, since other players choose some of the keys. */
static size_t hash_of(const struct latch_map *map, struct latch_key key) {
    const unsigned char *bytes = key.bytes;
    uint64_t hash = map->seed;
    for (size_t i = 0; i < key.size; i++)
        hash = (hash ^ hash >> 32 ^ bytes[i]) * 0x9e3779b97f4a7c15u;
    return (size_t)latch_mix(hash);
}

/* What holds the place of the key's entry, or else the 0 that ends its bucket. */
static size_t *find(const struct latch_map *map, struct latch_key key) {
    size_t hash = hash_of(map, key), *place = &map->buckets[hash & (map->capacity - 1)];
    while (*place) {
        struct latch_entry *entry = &map->entries[*place - 1];
        if (entry->hash == hash && entry->key.size == key.size &&
            (key.size == 0 || memcmp(entry->key.bytes, key.bytes, key.size) == 0))
            break;
        place = &entry->next;
    }
    return place;
}

static void append(struct latch_map *map, struct latch_entry entry) {
    size_t *bucket = &map->buckets[entry.hash & (map->capacity - 1)];
    entry.next = *bucket;
    map->entries[map->count++] = entry;
    *bucket = map->count;
}

static bool grow(struct latch_heap *heap, struct latch_map *map) {
    struct latch_map grown = {.seed = heap->hash_seed};
    grown.capacity = map->capacity ? 2 * map->capacity : CAPACITY_MIN;
    grown.entries = latch_allocate(heap, grown.capacity * (sizeof *map->entries + sizeof(size_t)));
    if (!grown.entries) return false;
    grown.buckets = (size_t *)(grown.entries + grown.capacity);
    for (size_t i = 0; i < map->count; i++) append(&grown, map->entries[i]);
    latch_free(heap, map->entries);
    *map = grown;
    return true;
}

void *latch_map_get(const struct latch_map *map, struct latch_key key) {
    size_t place = map->count ? *find(map, key) : 0;
    return place ? map->entries[place - 1].value : NULL;
}

void *latch_map_at(const struct latch_map *map, size_t index) {
    return index < map->count ? map->entries[index].value : NULL;
}

bool latch_map_put(struct latch_heap *heap, struct latch_map *map, struct latch_key key,
                   void *value) {
    if (!value) return false;
    size_t place = map->count ? *find(map, key) : 0;
    if (place) {
        latch_retire(heap, map->entries[place - 1].value);
        map->entries[place - 1].value = value;
        return true;
    }
    void *copy =
        map->count < map->capacity || grow(heap, map) ? latch_allocate(heap, key.size) : NULL;
    if (!copy) {
        latch_retire(heap, value);
        return false;
    }
    if (key.size) memcpy(copy, key.bytes, key.size);
    append(map, (struct latch_entry){{copy, key.size}, value, hash_of(map, key), 0});
    return true;
}

void *latch_map_remove(struct latch_heap *heap, struct latch_map *map, struct latch_key key) {
    if (map->count == 0) return NULL;
    size_t *link = find(map, key), place = *link;
    if (!place) return NULL;
    struct latch_entry removed = map->entries[place - 1], *last = &map->entries[map->count - 1];
    *link = removed.next;
    if (place != map->count) {
        *find(map, last->key) = place;
        map->entries[place - 1] = *last;
    }
    map->count--;
    latch_free(heap, removed.key.bytes);
    latch_retire(heap, removed.value);
    return removed.value;
}

void latch_map_retire(struct latch_heap *heap, const struct latch_map *map) {
    for (size_t i = 0; i < map->count; i++) {
        latch_retire(heap, map->entries[i].key.bytes);
        latch_retire(heap, map->entries[i].value);
    }
    latch_retire(heap, map->entries);
}

void latch_map_clear(struct latch_heap *heap, struct latch_map *map) {
    latch_map_retire(heap, map);
    *map = (struct latch_map){0};
}
