/* What nobody asks for: waking rooms for their timers, unloading, and pruning. */
#pragma once

#include "app/state.h"

/* Wakes the rooms that had players in them when the server stopped. */
void upkeep_start(struct app *app);
/* Every commit saves the time. This makes one for that alone. */
void upkeep_save_clock(struct app *app);
/* Does what is due, and returns when more will be. */
int64_t upkeep_turn(struct app *app);
