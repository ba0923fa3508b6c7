/* Changing a player's attributes. What is saved is a base, to which effects add. The base keeps
 * whatever a modifier pushes past a limit, so that its going takes back no more than its coming
 * gave. A player whom only a modifier kept above the minimum falls when it goes. */
#pragma once

#include "world/scene.h"

/* These act on the scene's player, and stop at the limits. They may count as damage, and fire
 * `min` wiring. */
bool attribute_add(const struct scene *scene, const struct attribute *attribute, double amount);
bool attribute_set(const struct scene *scene, const struct attribute *attribute, double value);

/* Whether one of them was changed under a modifier, and so needs a look after each change. */
bool attributes_unsettled(const struct player *player);
/* That look, as a change of its own, which the caller commits. */
void attributes_settle(struct world *world, struct player *player);
