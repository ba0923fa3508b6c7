/* What a connection has yet to be sent: messages, one to a line, in the order of the rounds that
 * must be saved before they may go. An outbox is empty when zeroed. */
#pragma once

#include "base/buffer.h"
#include "base/vec.h"

struct outbox {
    struct buffer lines;
    size_t taken; /* So many bytes at the start have gone. */
    /* The lines from `start` on wait for `round`. Both rise from one hold to the next. */
    VEC(struct hold {
        size_t start;
        uint64_t round;
    }) holds;
};

static inline size_t outbox_size(const struct outbox *outbox) {
    return outbox->lines.size - outbox->taken;
}

/* Lets go of what waited for rounds up to `saved`. */
void outbox_release(struct outbox *outbox, uint64_t saved);
/* The lines go behind all that waits for `round` or less, and ahead of what waits for more. */
void outbox_add(struct outbox *outbox, const struct buffer *lines, uint64_t round, uint64_t saved);
/* The last round that anything waits for, or 0. */
uint64_t outbox_last_round(const struct outbox *outbox);
bool outbox_has_released(const struct outbox *outbox);
/* Moves released lines into one frame at the end of `frame`: all that fit, and at least one. */
void outbox_take_frame(struct outbox *outbox, struct buffer *frame);
/* Forgets every line, and hands over the storage. */
struct buffer outbox_empty(struct outbox *outbox);
void outbox_free(struct outbox *outbox);
