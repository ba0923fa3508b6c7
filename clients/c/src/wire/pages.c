/* Holds a message's pages until the last has come, and then joins them all at once. */
#include "decoder.h"

/* The buffer under that key, which is made if there is none. */
static struct latch_buffer *buffer_at(struct latch_heap *heap, struct latch_map *map,
                                      struct latch_key key) {
    struct latch_buffer *buffer = latch_map_get(map, key);
    if (buffer) return buffer;
    buffer = latch_allocate(heap, sizeof *buffer);
    if (!latch_map_put(heap, map, key, buffer)) return NULL;
    buffer->heap = heap;
    return buffer;
}

static void clear_buffers(struct latch_heap *heap, struct latch_map *map) {
    for (size_t i = 0; i < map->count; i++) latch_buffer_free(map->entries[i].value);
    latch_map_clear(heap, map);
}

static bool all_are(const struct latch_json *parts, size_t count, enum latch_json_type type) {
    for (size_t i = 0; i < count; i++)
        if (latch_json_type_of(parts[i]) != type) return false;
    return true;
}

static void join(struct latch_buffer *out, const struct latch_buffer *slices, int depth);

/* A page may leave out a list or a map to which it has nothing to add. */
static void join_objects(struct latch_buffer *out, const struct latch_json *parts, size_t count,
                         int depth) {
    struct latch_map members = {0};
    for (size_t i = 0; i < count; i++) {
        JSON_EACH(member, parts[i]) {
            struct latch_buffer *values = buffer_at(out->heap, &members, json_key(member.name));
            if (values) latch_add(values, &member.value, sizeof member.value);
        }
    }
    latch_add_byte(out, '{');
    for (size_t i = 0; i < members.count && !out->heap->failed; i++) {
        struct latch_key name = members.entries[i].key;
        latch_write_json(out, NULL, (struct latch_json){name.bytes, name.size});
        latch_add_byte(out, ':');
        join(out, members.entries[i].value, depth - 1);
    }
    latch_add_byte(out, '}');
    clear_buffers(out->heap, &members);
}

/* `slices` holds a struct latch_json for each page that has this value. Down to `depth`, lists are
 * joined and objects merged. Of anything else, the last stands. */
static void join(struct latch_buffer *out, const struct latch_buffer *slices, int depth) {
    const struct latch_json *parts = (const void *)slices->bytes;
    size_t count = slices->size / sizeof *parts;
    if (count == 0) return;
    if (depth > 0 && all_are(parts, count, LATCH_JSON_OBJECT)) {
        join_objects(out, parts, count, depth);
    } else if (depth > 0 && all_are(parts, count, LATCH_JSON_ARRAY)) {
        latch_add_byte(out, '[');
        for (size_t i = 0; i < count; i++)
            JSON_EACH(element, parts[i]) latch_write_json(out, NULL, element.value);
        latch_add_byte(out, ']');
    } else {
        latch_add(out, parts[count - 1].text, parts[count - 1].size);
    }
}

/* `pages` is their texts, each followed by a NUL. */
static void join_pages(struct latch_buffer *out, const struct latch_buffer *pages, int depth) {
    struct latch_buffer slices = {.heap = out->heap};
    for (size_t at = 0; at < pages->size;) {
        struct latch_json page = {pages->bytes + at, strlen(pages->bytes + at)};
        latch_add(&slices, &page, sizeof page);
        at += page.size + 1;
    }
    join(out, &slices, depth);
    latch_buffer_free(&slices);
}

bool latch_pages_add(struct latch_decoder *decoder, struct envelope *message,
                     struct latch_buffer *joined) {
    if (!message->more.size && decoder->pages.count == 0) return true;
    struct latch_heap *heap = decoder->heap;
    struct latch_buffer name = {.heap = heap};
    const struct latch_json parts[] = {message->type, message->room, message->for_player};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        latch_add(&name, parts[i].text, parts[i].size);
        latch_add_byte(&name, '\0');
    }
    struct latch_key key = {name.bytes, name.size};
    bool last = latch_json_type_of(message->more) != LATCH_JSON_TRUE;
    struct latch_buffer *pages = message->more.size ? buffer_at(heap, &decoder->pages, key)
                                                    : latch_map_get(&decoder->pages, key);
    if (pages) {
        latch_write_all_but(pages, message->json, "more");
        latch_add(pages, "}", 2);
    }
    if (pages && last) {
        /* A trade's lists are one level further down, in its sides. */
        join_pages(joined, pages, latch_json_is(message->type, "trade") ? 3 : 2);
        message->json = json_of(joined);
        latch_buffer_free(pages);
        latch_map_remove(heap, &decoder->pages, key);
    }
    latch_buffer_free(&name);
    return last && !heap->failed;
}

void latch_pages_clear(struct latch_decoder *decoder) {
    clear_buffers(decoder->heap, &decoder->pages);
}
