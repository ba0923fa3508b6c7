/* Players moving their own items about. Each call leaves its change in the journal. */
#pragma once

#include "world/stowing.h"

/* The units that a command names, from what the player carries or, if `or_open`, has open. */
bool inventory_cargo(const struct scene *scene, const struct command *command, bool or_open,
                     struct cargo *cargo);

bool inventory_select(const struct scene *scene, int slot);
bool inventory_transfer(const struct scene *scene, const struct command *command);
/* Returns the new object, or refuses and returns NULL. */
struct object *inventory_drop(const struct scene *scene, const struct command *command);
