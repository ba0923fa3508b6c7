/* What each kind of timer does when it comes due. */
#pragma once

#include "world/state/state.h"

/* Ends the timer and does that, unless it must first wait for its scripts' budget. */
void due_timer_run(struct world *world, struct timer *timer);
