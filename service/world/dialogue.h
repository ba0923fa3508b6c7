/* Conversations, which are open uses. */
#pragma once

#include "world/scene.h"

/* Says the node and the choices that the player has, unless that is what was last said. */
void dialogue_tell(struct world *world, struct use *use);
/* Leaves its change in the journal. */
bool dialogue_choose(const struct scene *scene, const char *choice);
