/* Encodings that are kept for a few seconds after their last use, so that a crowd of joiners shares
 * one copy of a snapshot, and the work of making it. */
#include "base/heap.h"
#include "gateway/internal.h"

#include <inttypes.h>

enum {
    KEPT_MS = 5000,
    KEPT_BYTES_MAX = 128 * 1024 * 1024, /* With more, all are forgotten. */
    KEY_SIZE = 17,
};

struct reusable {
    message_vec messages;
    size_t bytes;
    int64_t used_ms;
    char key[KEY_SIZE];
};

static const char *key_text(char text[KEY_SIZE], uint64_t key) {
    text_format(text, KEY_SIZE, "%" PRIx64, key);
    return text;
}

const message_vec *reusable_find(struct reusables *all, uint64_t key, int64_t now_ms) {
    struct reusable *reusable = map_get(&all->by_key, key_text((char[KEY_SIZE]){0}, key));
    if (!reusable) return NULL;
    reusable->used_ms = now_ms;
    return &reusable->messages;
}

message_vec reusable_keep(struct reusables *all, uint64_t key, message_vec *messages,
                          int64_t now_ms) {
    if (all->bytes > KEPT_BYTES_MAX) reusables_sweep(all, NEVER_MS);
    struct reusable *reusable = mem_alloc(sizeof *reusable);
    *reusable = (struct reusable){*messages, sizeof *reusable, now_ms};
    *messages = (message_vec){0};
    EACH(struct message *, message, reusable->messages) reusable->bytes += (*message)->size;
    all->bytes += reusable->bytes;
    map_put(&all->by_key, key_text(reusable->key, key), reusable);
    return reusable->messages;
}

void reusables_sweep(struct reusables *all, int64_t now_ms) {
    VEC(struct reusable *) old = {0};
    MAP_EACH(struct reusable, reusable, &all->by_key)
        if (reusable->used_ms < now_ms - KEPT_MS) VEC_PUSH(old, reusable);
    EACH(struct reusable *, reusable, old) {
        map_remove(&all->by_key, (*reusable)->key);
        all->bytes -= (*reusable)->bytes;
        messages_free(&(*reusable)->messages);
        free(*reusable);
    }
    VEC_FREE(old);
    if (!all->by_key.count) map_free(&all->by_key);
}
