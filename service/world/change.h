/* Making a change final: its records are saved, then its events told. */
#pragma once

#include "world/state.h"

/* Commits what is in the journal, then ends the uses that it broke, each as a change of its own. */
void change_commit(struct world *world);
/* Commits if `succeeded`, else rolls everything back. Returns `succeeded`. */
bool change_finish(struct world *world, bool succeeded);

/* Something that the player's view or use may depend on is different. */
void stir_player(struct world *world, struct player *player);
/* The same, if it is only where they stand or look. */
void stir_walker(struct world *world, struct player *player);
/* The player's inventory or character may be different. */
void touch_player(struct world *world, struct player *player);
/* Once a tick, and not at each move, for rules that ask where room-mates stand. */
void stir_for_walks(struct world *world, struct room *room);
