/* Teleports, within a room and to other levels. */
#pragma once

#include "world/scene.h"

/* To another level it only takes a place there and saves the intent: that room may not be loaded.
 */
bool teleport(struct scene *scene, const struct action *action);
/* The spawn of that id, or for NULL the first. NULL if there is none. */
const struct spawn *spawn_find(const struct layout *layout, const char *id);
/* For a teleport to another level that has just been committed. */
void travel_begin(struct world *world, struct player *player);
