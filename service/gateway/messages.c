#include "gateway/messages.h"

#include "base/prefetch.h"

enum { FREE_BYTES_MAX = 1024 * 1024 };

static size_t size_class_of(size_t text_size) {
    return (sizeof(struct message) + text_size) / SIZE_CLASS_BYTES;
}

static size_t bytes_of(size_t size_class) {
    return (size_class + 1) * SIZE_CLASS_BYTES;
}

static struct message *allocate_message(struct message_pool *message_pool, size_t text_size) {
    size_t size_class = size_class_of(text_size);
    struct message *message =
        size_class < SIZE_CLASSES ? message_pool->free_lists[size_class] : NULL;
    if (message) {
        message_pool->free_lists[size_class] = message->next_free;
        message_pool->free_bytes -= bytes_of(size_class);
        if (message->next_free) prefetch(message->next_free, bytes_of(size_class));
    } else {
        message = mem_resize(NULL, bytes_of(size_class));
    }
    *message = (struct message){{message_pool}, .size = (uint32_t)text_size, .listed = true};
    return message;
}

static void recycle(struct message *message) {
    struct message_pool *message_pool = message->message_pool;
    size_t size_class = size_class_of(message->size);
    if (size_class >= SIZE_CLASSES || message_pool->free_bytes >= FREE_BYTES_MAX) {
        free(message);
        return;
    }
    message->next_free = message_pool->free_lists[size_class];
    message_pool->free_lists[size_class] = message;
    message_pool->free_bytes += bytes_of(size_class);
}

void message_release(struct message *message) {
    message->message_pool->queued_bytes -= sizeof(struct outbox_entry);
    if (--message->references) return;
    message->message_pool->queued_bytes -= message->size;
    if (!message->listed) recycle(message);
}

void messages_write(message_vec *messages, struct message_pool *message_pool,
                    const struct buffer *lines) {
    messages_clear(messages);
    for (size_t start = 0, size; start < lines->size; start += size) {
        const char *line = lines->bytes + start;
        size = (size_t)((const char *)memchr(line, '\n', lines->size - start) - line) + 1;
        struct message *message = allocate_message(message_pool, size);
        memcpy(message->text, line, size - 1);
        message->text[size - 1] = ',';
        VEC_PUSH(*messages, message);
    }
}

void messages_clear(message_vec *messages) {
    EACH(struct message *, message, *messages) {
        (*message)->listed = false;
        if (!(*message)->references) recycle(*message);
    }
    messages->count = 0;
}

void messages_free(message_vec *messages) {
    messages_clear(messages);
    VEC_FREE(*messages);
}

void message_pool_free(struct message_pool *message_pool) {
    for (size_t size_class = 0; size_class < SIZE_CLASSES; size_class++)
        for (struct message *message; (message = message_pool->free_lists[size_class]);
             free(message))
            message_pool->free_lists[size_class] = message->next_free;
    message_pool->free_bytes = 0;
}
