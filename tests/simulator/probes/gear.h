/* The probes that go looking for an edge of bags, equipment, variables and rolls. */
#pragma once

#include "simulator/actor.h"

/* As deep as they go and one more, and then each way into themselves. */
void probe_nesting(const struct actor *actor);
/* Puts one on, and tries to get it off by each way that a player has. */
void probe_helmet(const struct actor *actor);
/* Changes one unit of a stack and then the whole, and stacks what will stack. */
void probe_stacks(const struct actor *actor);
/* Has a draw taken back by a refusal and by a power cut, and draws again. */
void probe_lottery(const struct actor *actor);
