/* A use lives in memory. One whose ending has wiring or a script leaves a note among its room's
 * timers, so that these still run, once, if the server stops first. Other uses cost no write. */
#pragma once

#include "world/state.h"

/* Brings the note up to date with a use that has started, begun to act, committed or finished. */
void unfinished_use_note(struct world *world, const struct use *use);
/* For a note that was loaded: ends its use with the cause "restart", as a change of its own. */
void unfinished_use_end(struct world *world, struct room *room, const struct timer_record *note);
