/* Group commit: one round is with the store while the next fills. */
#pragma once

#include "app/state.h"

/* Queues a copy of `read`, with copies of its two strings. */
void rounds_read(struct app *app, struct round_read read);
/* Hands the filling round to the store, if that is idle and there is anything to do. Returns when
 * to try again if it is too soon after the last commit, or else NEVER_MS. */
int64_t rounds_seal(struct app *app);
/* The filling round gathers no longer than it must. */
void rounds_hurry(struct app *app);
bool rounds_idle(const struct app *app);
void rounds_free(struct app *app);
