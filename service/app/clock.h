/* The app runs on a steady clock, which takes its time from the system's at the start. This notices
 * when the two part, and when the time has moved far since the last run. */
#pragma once

#include "app/state.h"

/* Sets the world's time, and does what is due. */
void clock_advance(struct app *app);
/* Uses the store directly, so it comes before the first round, which reports any failure. */
void clock_start(struct app *app);
/* Logs any jump of the system's clock since the last call. */
void clock_watch(struct app *app);
