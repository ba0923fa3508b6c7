/* Asking conditions. */
#pragma once

#include "world/scene.h"

enum { CLIENT_CONDITIONS_MAX = 16 };

/* How much a player is told of a condition that failed, from most to least. */
enum disclosure {
    DISCLOSE_ALL,
    DISCLOSE_TYPE,  /* Not what it is about, nor its numbers. */
    DISCLOSE_WORDS, /* Only the reason tag and verb that were written for players. */
    DISCLOSE_NOTHING,
};

/* One list being asked, and what came of it. Start it zeroed, but for `enforcing`. */
struct inquest {
    bool enforcing; /* For a press: conditions with `validate: false` pass. */
    bool broken;    /* Content is at fault, and the scene's refusal says how. */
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

bool condition_passes(const struct scene *scene, const struct condition *condition,
                      struct inquest *inquest);
bool conditions_pass(const struct scene *scene, condition_list conditions, struct inquest *inquest);
/* Refuses, for an inquest that did not pass. A player is told no more than `most`. */
bool condition_failed(const struct scene *scene, const struct inquest *inquest,
                      enum disclosure most);
/* Whether they pass, for a request that is about to apply. It refuses if not. */
bool conditions_enforce(const struct scene *scene, condition_list conditions, enum disclosure most);
