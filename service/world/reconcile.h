/* Bringing a room or player up to date with the content, at a swap and at load. Live state stays:
 * an edit never locks a door again, refills a crate or brings back what was taken. */
#pragma once

#include "world/scene.h"

/* The section of that id. One that content has lost has no slots, so things can only leave it. */
const struct section *section_or_lost(struct world *world, const char *id);

/* Commits its own change. */
void reconcile_loaded_room(struct world *world, struct room *room);
/* Places the layout's objects that the room has never had. */
void place_missing_objects(const struct scene *scene);
