/* Encoded messages on their way out. All the recipients of one share a single copy, which is freed
 * when it is in no outbox and no longer in the message_vec that it was written to. */
#pragma once

#include "base/buffer.h"
#include "base/vec.h"

struct message {
    /* The count of the memory behind all outboxes: each message in any once, and their entries. */
    size_t *queued_bytes;
    uint32_t references; /* From outboxes. */
    uint32_t size;
    bool listed; /* It is still in its message_vec. */
    char text[]; /* It ends in a comma. */
};
typedef VEC(struct message *) message_vec;

struct outbox_entry {
    struct message *message;
    uint64_t round;
};

static inline struct outbox_entry message_retain(struct message *message, uint64_t round) {
    *message->queued_bytes +=
        sizeof(struct outbox_entry) + (message->references++ ? 0 : message->size);
    return (struct outbox_entry){message, round};
}

/* Undoes message_retain(), and may free the message. */
void message_release(struct message *message);

/* Lets go of what `messages` held, and fills it with a message for each of the lines. */
void messages_write(message_vec *messages, size_t *queued_bytes, const struct buffer *lines);
void messages_clear(message_vec *messages);
void messages_free(message_vec *messages);
