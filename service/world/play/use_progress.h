/* What moves a use on: time, and changes around it. */
#pragma once

#include "world/state/state.h"

/* Sets its alarm for the next thing that is due. */
void use_schedule(struct world *world, struct use *use);
/* Its alarm has come due. */
void use_advance(struct world *world, struct use *use);
/* Its player moved, or something that it depends on changed. */
void use_update(struct world *world, struct use *use);
