/* Keeps lists, maps and grids in step with the entities that they hold. */
#pragma once

#include "world/state.h"

/* The entity has just changed from `before`, or been rolled back from it. */
void index_update(struct entity *entity, const void *before);

/* The list that holds the instances at such a spot. */
struct instance **instances_at(const struct spot *spot);
struct fact **facts_of(struct entity *owner);
