/* The items and interactables that a game draws from. */
#include "client.h"

/* The server would refuse a hello with any other digest, and so would never replace it. */
static bool is_sendable(const char *digest) {
    size_t size = 0;
    while (digest && digest[size] > ' ' && digest[size] <= '~') size++;
    return size > 0 && size < LATCH_ID_SIZE && !digest[size];
}

/* Each definition is read again into a block of its own, so that it can be replaced alone. */
void latch_content_apply(struct latch_client *client, const struct latch_content_message *message) {
    struct latch_heap *heap = &client->heap;
    struct content *content = &client->content;
    if (message->full) {
        latch_map_clear(heap, &content->items);
        latch_map_clear(heap, &content->interactables);
    }
    for (size_t i = 0; i < message->items_count; i++) {
        const struct latch_item *item = &message->items[i];
        latch_map_put(heap, &content->items, text_key(item->id),
                      latch_read_record(heap, &latch_item_layout, item->json));
    }
    for (size_t i = 0; i < message->interactables_count; i++) {
        const struct latch_interactable *kind = &message->interactables[i];
        latch_map_put(heap, &content->interactables, text_key(kind->id),
                      latch_read_record(heap, &latch_interactable_layout, kind->json));
    }
    content->revision = message->revision;
    COPY_TEXT(content->digest,
              !heap->failed && is_sendable(message->digest) ? message->digest : NULL);
}

static bool all_have_ids(struct latch_json list) {
    JSON_EACH(each, list)
        if (latch_json_type_of(latch_json_member(each.value, "id")) != LATCH_JSON_STRING)
            return false;
    return latch_json_type_of(list) == LATCH_JSON_ARRAY;
}

/* If it is damaged, the server sends everything, as it does without it. */
void latch_content_load(struct latch_client *client, const char *saved) {
    struct latch_json json = latch_json_check(saved, strlen(saved));
    if (!all_have_ids(latch_json_member(json, "items")) ||
        !all_have_ids(latch_json_member(json, "interactables")))
        return;
    const struct latch_content_message *message =
        latch_read_record(&client->heap, &latch_content_message_layout, json);
    if (message && message->full && is_sendable(message->digest))
        latch_content_apply(client, message);
    latch_free(&client->heap, message);
}

static void write_definitions(struct latch_buffer *out, const char *name,
                              const struct latch_map *map) {
    latch_write_open(out, name, '[');
    for (size_t i = 0; i < map->count; i++) {
        const struct latch_json *record = map->entries[i].value;
        latch_write_json(out, NULL, *record);
    }
    latch_add_byte(out, ']');
}

/* A `content` message that has everything, as the other clients save it. */
const char *latch_export_content(struct latch_client *client) {
    const struct content *content = &client->content;
    if (!*content->digest) return NULL;
    struct latch_buffer out = {.heap = &client->heap};
    latch_add_byte(&out, '{');
    latch_write_text(&out, "type", "content");
    latch_write_integer(&out, "revision", content->revision);
    latch_write_text(&out, "digest", content->digest);
    latch_write_bool(&out, "full", true);
    write_definitions(&out, "items", &content->items);
    write_definitions(&out, "interactables", &content->interactables);
    latch_add_byte(&out, '}');
    latch_retire(&client->heap, out.bytes);
    return client->heap.failed ? NULL : out.bytes;
}

int64_t latch_content_revision(const struct latch_client *client) {
    return client->content.revision;
}

const struct latch_item *latch_find_item(const struct latch_client *client, const char *id) {
    return latch_map_get(&client->content.items, text_key(id));
}

const struct latch_item *latch_item_at(const struct latch_client *client, size_t index) {
    return latch_map_at(&client->content.items, index);
}

const struct latch_interactable *latch_find_interactable(const struct latch_client *client,
                                                         const char *id) {
    return latch_map_get(&client->content.interactables, text_key(id));
}

const struct latch_interactable *latch_interactable_at(const struct latch_client *client,
                                                       size_t index) {
    return latch_map_at(&client->content.interactables, index);
}
