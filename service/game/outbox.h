/* What a connection has yet to be sent: messages, in the order of the rounds that must be saved
 * before they may go. All who hear a message share one copy. An outbox is empty when zeroed. */
#pragma once

#include "base/buffer.h"
#include "base/vec.h"

/* One message. It is freed when the last of its holders lets go. */
struct letter;
typedef VEC(struct letter *) letter_vec;

/* Lets go of what `letters` held, and fills it with a letter for each of the lines. */
void letters_write(letter_vec *letters, const struct buffer *lines);
void letters_clear(letter_vec *letters);
void letters_free(letter_vec *letters);

struct outbox {
    VEC(struct posting {
        struct letter *letter;
        uint64_t round;
    }) queue;
    size_t taken; /* So many at the start have gone. */
    size_t size;  /* Of the rest, in bytes. */
};

/* The letters go behind all that waits for `round` or less, and ahead of what waits for more. */
void outbox_add(struct outbox *outbox, letter_vec letters, uint64_t round, uint64_t saved);
/* A round that, once it is saved, releases everything. */
uint64_t outbox_last_round(const struct outbox *outbox);
bool outbox_has_released(const struct outbox *outbox, uint64_t saved);
/* Moves released letters into one frame at the end of `frame`: all that fit, and at least one. */
void outbox_take_frame(struct outbox *outbox, uint64_t saved, struct buffer *frame);
/* Forgets every letter. It may be used again. */
void outbox_free(struct outbox *outbox);
