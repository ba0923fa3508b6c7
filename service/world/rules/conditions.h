/* Evaluating conditions, and saying which one failed without giving secrets away. */
#pragma once

#include "world/rules/context.h"

enum { CLIENT_CONDITIONS_MAX = 16 };

/* How much a player is told of a condition that failed, from most to least. It is a scale, so
 * the greater of two is the more secret. */
enum disclosure {
    DISCLOSE_ALL,
    DISCLOSE_TYPE,  /* Not what it is about, nor its numbers. */
    DISCLOSE_WORDS, /* Only the reason tag and verb that were written for players. */
    DISCLOSE_NOTHING,
};

/* One list being evaluated, and what came of it. Start it zeroed, but for `enforcing`. */
struct evaluation {
    bool enforcing;     /* For a press: conditions with `validate: false` pass. */
    bool content_fault; /* Content is at fault, and the context's refusal says how. */
    /* Of the condition that failed. */
    const struct condition *failed;
    const char *reason_tag, *verb;
    enum disclosure disclosure;
    bool measured;
    double value, limit;
    /* Left for the game to answer; a leading '!' negates one. */
    const char *client[CLIENT_CONDITIONS_MAX];
    size_t client_count;
};

bool condition_passes(const struct context *context, const struct condition *condition,
                      struct evaluation *evaluation);
bool conditions_pass(const struct context *context, condition_list conditions,
                     struct evaluation *evaluation);
/* Refuses, for an evaluation that did not pass. A player is told no more than `most`. */
bool conditions_refuse(const struct context *context, const struct evaluation *evaluation,
                       enum disclosure most);
/* Whether they pass, for a request that is about to apply. It refuses if not. */
bool conditions_enforce(const struct context *context, condition_list conditions,
                        enum disclosure most);
