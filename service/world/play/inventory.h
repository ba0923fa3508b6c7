/* Players moving their own items about.  */
#pragma once

#include "world/rules/placement.h"

/* The units that a command names, from what the player carries or, if `or_open`, has open. */
bool inventory_find_units(const struct context *context, const struct command *command,
                          bool or_open, struct units *units);

bool inventory_select(const struct context *context, int slot);
bool inventory_transfer(const struct context *context, const struct command *command);
/* Returns the new object, or refuses and returns NULL. */
struct object *inventory_drop(const struct context *context, const struct command *command);
