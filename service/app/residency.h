/* Loading rooms and players on first use, and unloading them when idle. A room and the players in
 * it come and go together. */
#pragma once

#include "app/state.h"

/* These add one that is not known yet, as RESIDENCE_UNKNOWN. */
struct player_handle *residency_player(struct app *app, const char *id);
struct room_handle *residency_room(struct app *app, const char *id);

/* False while it is being loaded, which this starts. It may turn out to be RESIDENCE_UNLOADABLE. */
bool residency_load_player(struct app *app, struct player_handle *player);
bool residency_load_room(struct app *app, struct room_handle *room);

void residency_refuse_unloadable(struct refusal *refusal);

/* Reads all the records of the player in `subject`, and of their room. */
read_function residency_read_player;
/* Takes in what store_load_room() or store_load_player() gave, unless it is resident already. */
bool residency_admit(struct app *app, const struct records *records);
/* Only while no round is with the store: a read made earlier could bring back an older state. */
void residency_unload_idle(struct app *app);
void residency_free(struct app *app);
