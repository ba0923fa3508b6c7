/* Keeps lists, maps, spatial indexes and counts in step with the entities that they follow from. */
#pragma once

#include "world/state/state.h"

/* For the journal: the entity has just been edited, or rolled back, from the state `before`. */
void index_update(struct entity *entity, const void *before);
/* After a swap of catalogue, points what the player carries at the new sections, and sorts it. */
void index_refile_carried(struct world *world, struct player *player);
