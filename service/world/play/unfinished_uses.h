/* A use lives in memory. One whose ending has wiring or a script leaves a note among its room's
 * timers, so that these still run, once, if the server stops first. Other uses cost no write. */
#pragma once

#include "world/state/state.h"

/* Just before a commit: updates the notes of uses that started, acted, committed or finished. */
void unfinished_uses_note(struct world *world);
/* For a note that was loaded: ends its use with the cause "restart". */
void unfinished_use_end(struct world *world, struct room *room, const struct timer_record *note);
