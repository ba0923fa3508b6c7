/* Entities as records. The records borrow their strings. */
#pragma once

#include "world/state.h"

struct location spot_as_location(const struct spot *spot);
struct instance_record instance_as_record(const struct instance *instance);
/* Hands the entity's record to the listener, unless it is what `before` would give. */
void save_entity(struct world *world, struct entity *entity, const void *before);
