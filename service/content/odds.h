/* What one draw from a table gives, worked out and not sampled. It reads the tables' JSON, keeps no
 * state, and may run on any thread.
 *
 * Where that depends on the game, conditions are taken to pass, attributes to be at their start and
 * every other quantity to be 0. */
#pragma once

#include "content/catalogue.h"

/* Single draws cost a step or two a row, however tables are shared. But a row that draws several
 * times costs a step for each draw and each item that its table can give, so that has a limit. */
enum { ODDS_STEPS_MAX = 400000000 };

struct item_odds {
    const char *item; /* Borrowed from the JSON. */
    double chance;    /* That there is any of it. */
    double expected;  /* Units, on average. */
};

struct odds {
    VEC(struct item_odds) items; /* Those that can come, by id. Free it with VEC_FREE(). */
    bool exact;                  /* Nothing had to be assumed. */
};

/* `table` must fit the content schema. It stands in for the catalogue's table of its id, if there
 * is one. False, with nothing to free, if it added to `problems`, whose paths are in `table`. */
bool odds_of_table(const struct catalogue *catalogue, const cJSON *table, struct odds *odds,
                   struct problems *problems);
