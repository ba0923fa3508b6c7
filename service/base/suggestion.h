/* Finds the name that someone meant. Start with `{.written = text}`, and offer each candidate. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct suggestion {
    const char *written;
    bool unordered;      /* The names come in no fixed order, so a tie goes by the alphabet. */
    const char *nearest; /* NULL while nothing is near enough. */
    size_t distance;
    char sentence[96];
};

void suggestion_offer(struct suggestion *suggestion, const char *name);
/* ` Did you mean "name"?`, or "". It lasts as long as `suggestion`. */
const char *suggestion_sentence(struct suggestion *suggestion);
