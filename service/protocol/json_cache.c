/* JSON that has been written before, found by a hash of what it says. Players who walk past one
 * object, in any copy of its room, are mostly told the same of it. Without it, the server takes 7%
 * more CPU time for 7,040 walking players through hosts. Empty when zeroed. */
#include "protocol/encode.h"

enum { SLOTS = JSON_CACHE_ENTRIES_MAX / 3 * 4 };

struct json_cache_entry {
    uint64_t hash;
    uint32_t start, size; /* In the text. A slot is empty while its size is 0. */
};

static struct json_cache_entry *slot_for(const struct json_cache *cache, uint64_t hash) {
    size_t at = hash % SLOTS;
    while (cache->slots[at].size && cache->slots[at].hash != hash) at = (at + 1) % SLOTS;
    return &cache->slots[at];
}

static void clear(struct json_cache *cache) {
    free(cache->slots);
    cache->slots = mem_alloc(SLOTS * sizeof *cache->slots);
    cache->count = cache->text.size = 0;
}

void json_cache_write(struct json_cache *cache, struct writer *writer, uint64_t hash,
                      void (*write)(struct writer *writer, const void *subject),
                      const void *subject) {
    if (!cache->slots || cache->count == JSON_CACHE_ENTRIES_MAX ||
        cache->text.size > JSON_CACHE_BYTES_MAX)
        clear(cache);
    struct json_cache_entry *entry = slot_for(cache, hash);
    if (!entry->size) {
        size_t start = cache->text.size;
        write(&(struct writer){.out = &cache->text}, subject);
        *entry =
            (struct json_cache_entry){hash, (uint32_t)start, (uint32_t)(cache->text.size - start)};
        cache->count++;
    }
    writer_begin_value(writer, NULL);
    buffer_add(writer->out, cache->text.bytes + entry->start, entry->size);
}

void json_cache_free(struct json_cache *cache) {
    free(cache->slots);
    buffer_free(&cache->text);
    *cache = (struct json_cache){0};
}
