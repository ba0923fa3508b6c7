/* A room's tick, which sends the views and poses that have changed since the last. */
#pragma once

#include "world/state/state.h"

/* First, for prompts that read where room-mates stand. It is done once a tick, not at each move. */
void tick_invalidate_views(struct world *world, struct room *room);
void tick_emit(struct world *world, struct room *room);
