/* A room's tick sends the views and poses that changed. A quiet room does not tick. */
#pragma once

#include "world/state.h"

void tick_request(struct world *world, struct room *room);
