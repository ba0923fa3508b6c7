/* Messages on their way out. All who hear one share one copy. */
#pragma once

#include "base/buffer.h"
#include "base/vec.h"

enum { LETTER_GRAIN_BYTES = 64, LETTER_GRADES = 64 };

/* Empty when zeroed. */
struct stationery {
    /* The memory behind all outboxes: each letter in any of them once, and their postings. */
    size_t queued_bytes;
    /* Letters that are done with, by size, so that a tick need not call malloc. */
    struct letter *spares[LETTER_GRADES];
    size_t spare_bytes;
};

struct letter {
    union {
        struct stationery *stationery;
        struct letter *next_spare;
    };
    uint32_t postings; /* How many places it has in outboxes. */
    uint32_t size;
    bool listed; /* It is still in the letter_vec that it was written to. */
    char text[]; /* It ends in a comma. */
};
typedef VEC(struct letter *) letter_vec;

struct posting {
    struct letter *letter;
    uint64_t round;
};

static inline struct posting letter_post(struct letter *letter, uint64_t round) {
    letter->stationery->queued_bytes +=
        sizeof(struct posting) + (letter->postings++ ? 0 : letter->size);
    return (struct posting){letter, round};
}

/* Undoes letter_post(), and may free the letter. */
void letter_unpost(struct letter *letter);

/* Lets go of what `letters` held, and fills it with a letter for each of the lines. */
void letters_write(letter_vec *letters, struct stationery *stationery, const struct buffer *lines);
void letters_clear(letter_vec *letters);
void letters_free(letter_vec *letters);
/* Only once nothing holds its letters. */
void stationery_free(struct stationery *stationery);
