/* What players do to and with one another in a room. */
#pragma once

#include "simulator/actor.h"

/* Goes up to another player. */
void company_approach(const struct actor *actor);
/* One player revives, frisks or splints another. */
void probe_first_aid(const struct actor *actor);
/* Builds twice on one spot, and then more than one player may. */
void probe_building(const struct actor *actor);
/* A party goes to a camp of its own, and comes back. */
void probe_raid(const struct actor *actor);
