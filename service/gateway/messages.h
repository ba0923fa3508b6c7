/* Messages on their way out. All its recipients share one copy. */
#pragma once

#include "base/buffer.h"
#include "base/vec.h"

enum { SIZE_CLASS_BYTES = 64, SIZE_CLASSES = 64 };

/* Empty when zeroed. */
struct message_pool {
    /* The memory behind all outboxes: each message in any of them once, and their entries. */
    size_t queued_bytes;
    /* Letters that are done with, by size, so that a tick need not call malloc. */
    struct message *free_lists[SIZE_CLASSES];
    size_t free_bytes;
};

struct message {
    union {
        struct message_pool *message_pool;
        struct message *next_free;
    };
    uint32_t references; /* How many places it has in outboxes. */
    uint32_t size;
    bool listed; /* It is still in the message_vec that it was written to. */
    char text[]; /* It ends in a comma. */
};
typedef VEC(struct message *) message_vec;

struct outbox_entry {
    struct message *message;
    uint64_t round;
};

static inline struct outbox_entry message_retain(struct message *message, uint64_t round) {
    message->message_pool->queued_bytes +=
        sizeof(struct outbox_entry) + (message->references++ ? 0 : message->size);
    return (struct outbox_entry){message, round};
}

/* Undoes message_retain(), and may free the message. */
void message_release(struct message *message);

/* Lets go of what `messages` held, and fills it with a message for each of the lines. */
void messages_write(message_vec *messages, struct message_pool *message_pool,
                    const struct buffer *lines);
void messages_clear(message_vec *messages);
void messages_free(message_vec *messages);
/* Only once nothing holds its messages. */
void message_pool_free(struct message_pool *message_pool);
