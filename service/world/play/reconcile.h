/* Bringing a room or player up to date with the content, at a swap and at load. Live state stays:
 * an edit never locks a door again, refills a crate or brings back what was taken. */
#pragma once

#include "world/rules/context.h"

void reconcile_loaded_room(struct world *world, struct room *room);
/* Places the layout's objects that the room has never had. */
void reconcile_missing_objects(const struct context *context);

/* A swap is these three, with the second for each room. The first gives the world its new
 * catalogue, and returns whether the edit touches any object that players have added. */
bool reconcile_begin_swap(struct world *world, const struct catalogue *catalogue);
void reconcile_edited_room(struct world *world, struct room *room, bool additions_edited);
void reconcile_roomless_players(struct world *world);
