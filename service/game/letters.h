/* Messages on their way out. All who hear one share one copy. */
#pragma once

#include "base/buffer.h"
#include "base/vec.h"

enum { LETTER_GRAIN_BYTES = 64, LETTER_GRADES = 64 };

/* Letters that are done with, by size, so that a tick need not call malloc. Empty when zeroed. */
struct stationery {
    struct letter *spares[LETTER_GRADES];
    size_t spare_bytes;
};

struct letter {
    union {
        struct stationery *stationery;
        struct letter *next_spare;
    };
    uint32_t holders, size;
    char text[]; /* It ends in a comma. */
};
typedef VEC(struct letter *) letter_vec;

void letter_let_go(struct letter *letter);

/* Lets go of what `letters` held, and fills it with a letter for each of the lines. */
void letters_write(letter_vec *letters, struct stationery *stationery, const struct buffer *lines);
void letters_clear(letter_vec *letters);
void letters_free(letter_vec *letters);
/* Only once nothing holds its letters. */
void stationery_free(struct stationery *stationery);
