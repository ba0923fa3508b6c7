/* Loading rooms and players on first use, and unloading them when idle. A room and the players in
 * it come and go together. */
#pragma once

#include "app/state.h"

/* These add one that is not known yet, as ABSENT. */
struct seat *seat_for(struct app *app, const char *id);
struct venue *venue_for(struct app *app, const char *id);

/* False while it is being loaded, which this starts. It may turn out to be UNLOADABLE. */
bool seat_ready(struct app *app, struct seat *seat);
bool venue_ready(struct app *app, struct venue *venue);

void refuse_unloadable(struct refusal *refusal);

/* Takes in what store_load_room() or store_load_player() gave, unless it is resident already. */
bool residency_admit(struct app *app, const struct records *records);
/* Only while no round is with the store: a read made earlier could bring back an older state. */
void residency_unload_idle(struct app *app);
void residency_free(struct app *app);
