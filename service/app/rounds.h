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

/* For a read of the receipt for `subject` and `detail`. */
bool rounds_load_receipt(struct store *store, struct round_read *read);
/* What that read found, or what has been made since. NULL if there is none. */
const struct receipt_record *rounds_found_receipt(const struct app *app,
                                                  const struct round_read *read);
