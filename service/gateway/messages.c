#include "gateway/messages.h"

void message_release(struct message *message) {
    *message->queued_bytes -= sizeof(struct outbox_entry);
    if (--message->references) return;
    *message->queued_bytes -= message->size;
    if (!message->listed) free(message);
}

void messages_write(message_vec *messages, size_t *queued_bytes, const struct buffer *lines) {
    messages_clear(messages);
    for (size_t start = 0, size; start < lines->size; start += size) {
        const char *line = lines->bytes + start;
        size = (size_t)((const char *)memchr(line, '\n', lines->size - start) - line) + 1;
        struct message *message = mem_resize(NULL, sizeof *message + size);
        *message = (struct message){queued_bytes, .size = (uint32_t)size, .listed = true};
        memcpy(message->text, line, size - 1);
        message->text[size - 1] = ',';
        VEC_PUSH(*messages, message);
    }
}

void messages_clear(message_vec *messages) {
    EACH(struct message *, message, *messages) {
        (*message)->listed = false;
        if (!(*message)->references) free(*message);
    }
    messages->count = 0;
}

void messages_free(message_vec *messages) {
    messages_clear(messages);
    VEC_FREE(*messages);
}
