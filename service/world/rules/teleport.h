/* Teleports, within a room and to other levels. */
#pragma once

#include "world/rules/context.h"

/* To another level it only takes a place there and saves the intent, since that room may not be
 * loaded. The listener hears of it at the commit, and makes the move with world_enter(). */
bool action_teleport(struct context *context, const struct action *action);
/* Puts the player there, and makes their moves in flight stale. It fires no wiring. */
void teleport_put(struct world *world, struct player *player, struct vec3 pos, struct vec3 look);
/* Counts a teleport to another level that has just been committed, toward their limit. */
void teleport_count(struct world *world, struct player *player);
