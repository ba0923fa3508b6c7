/* Changing a player's attributes. What is saved is a base, to which effects add. The base keeps
 * whatever a modifier pushes past a limit, so that its going takes back no more than its coming
 * gave. If only a modifier kept it above the minimum, `min` wiring fires when that goes. */
#pragma once

#include "world/rules/context.h"

/* These act on the context's player, and stop at the limits. They may count as damage, and fire
 * `min` wiring. */
bool attribute_add(const struct context *context, const struct attribute *attribute, double amount);
bool attribute_set(const struct context *context, const struct attribute *attribute, double value);

/* Whether one of them was changed under a modifier, and so must be checked after each change. */
bool attributes_need_settling(const struct player *player);
/* Checks them, and fires any `min` wiring that is now due. */
void attributes_settle(struct world *world, struct player *player);
