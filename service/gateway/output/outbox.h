/* What a connection has yet to be sent, in the order of the rounds that must be saved before it may
 * go. An outbox is empty when zeroed. */
#pragma once

#include "base/buffer.h"
#include "base/vec.h"
#include "protocol/compact.h"

enum { SIZE_CLASS_BYTES = 64, SIZE_CLASSES = 64, SPARE_BYTES_MAX = 1024 * 1024 };

/* Where messages come from. It keeps spent ones by size, since a tick frees more at once than
 * malloc caches: 7,040 players through hosts take 4% more CPU time without. Empty when zeroed. */
struct message_pool {
    size_t queued_bytes; /* Behind all outboxes: each message in any once, and their entries. */
    size_t spare_bytes;
    struct message *spare[SIZE_CLASSES];
};

/* An encoded message. All its recipients share a single copy, which goes back to the pool when it
 * is in no outbox and no longer in the message_vec that it was written to. */
struct message {
    union {
        struct message_pool *pool;
        struct message *next_spare;
    };
    uint32_t references; /* From outboxes. */
    uint32_t size;
    bool listed;     /* It is still in its message_vec. */
    bool binary;     /* It is a record of the compact wire. Otherwise its text ends in a comma. */
    bool poses;      /* A later one may replace it. */
    bool later_page; /* Of poses. A client that has the first page waits for it. */
    bool for_front;  /* It is for the node that relays to the client, and goes by itself. */
    char text[];
};
typedef VEC(struct message *) message_vec;

/* Lets go of what `messages` held, and fills it with a message for each of the lines. */
void messages_write(message_vec *messages, struct message_pool *pool, const struct buffer *lines);
/* The same for the records that the encoder has written, which it then forgets. */
void messages_take_records(message_vec *messages, struct message_pool *pool,
                           struct compact_encoder *encoder);
/* The same for one message, which it returns. */
NEVER_NULL struct message *messages_set(message_vec *messages, struct message_pool *pool,
                                        const char *bytes, size_t size);
void messages_clear(message_vec *messages);
void messages_free(message_vec *messages);
void message_pool_free(struct message_pool *pool);

struct outbox {
    VEC(struct outbox_entry {
        struct message *message;
        uint64_t round;
    }) queue;
    size_t taken; /* So many at the start have gone. */
    size_t size;  /* Of the rest, in bytes. */
};

/* The messages go behind all that waits for `round` or less, and ahead of what waits for more. */
void outbox_add(struct outbox *outbox, message_vec messages, uint64_t round, uint64_t saved);
/* A round that, once it is saved, releases everything. */
uint64_t outbox_last_round(const struct outbox *outbox);
bool outbox_has_released(const struct outbox *outbox, uint64_t saved);
/* Returns whether any had yet to begin. Those that wait for the disk stay: their replacements would
 * wait as long, so on a slow disk none might ever go. */
bool outbox_drop_poses(struct outbox *outbox, uint64_t saved);
/* There must be one. */
const struct message *outbox_first(const struct outbox *outbox);
/* Moves released messages to the end of `run`: one, and more of its form while they fit. */
void outbox_take_run(struct outbox *outbox, uint64_t saved, struct buffer *run);
/* The same, as a whole frame. Returns whether it is binary. */
bool outbox_take_frame(struct outbox *outbox, uint64_t saved, struct buffer *frame);
/* Forgets every message. It may be used again. */
void outbox_free(struct outbox *outbox);
