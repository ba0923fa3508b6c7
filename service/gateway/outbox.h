/* What a connection has yet to be sent, in the order of the rounds that must be saved before it may
 * go. An outbox is empty when zeroed. */
#pragma once

#include "gateway/messages.h"

struct outbox {
    VEC(struct outbox_entry) queue;
    size_t taken; /* So many at the start have gone. */
    size_t size;  /* Of the rest, in bytes. */
};

/* The messages go behind all that waits for `round` or less, and ahead of what waits for more. */
void outbox_add(struct outbox *outbox, message_vec messages, uint64_t round, uint64_t saved);
/* A round that, once it is saved, releases everything. */
uint64_t outbox_last_round(const struct outbox *outbox);
bool outbox_has_released(const struct outbox *outbox, uint64_t saved);
/* Moves released messages into one frame at the end of `frame`: all that fit, and at least one. */
void outbox_take_frame(struct outbox *outbox, uint64_t saved, struct buffer *frame);
/* Forgets every message. It may be used again. */
void outbox_free(struct outbox *outbox);
