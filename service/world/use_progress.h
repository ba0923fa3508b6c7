/* What moves a use on: time, and changes around it. */
#pragma once

#include "world/state.h"

/* Sets its alarm for the next thing that is due. */
void use_schedule(struct world *world, struct use *use);
/* Its player moved, or something that it depends on changed. Leaves any change in the journal. */
void use_review(struct world *world, struct use *use);
