/* Using a carried item, perhaps on a player or an object. */
#pragma once

#include "world/scene.h"

/* Leaves its change in the journal. */
bool item_use(const struct scene *scene, const struct command *command, enum validation validation);
