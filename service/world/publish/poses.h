/* Sending players where their neighbours have moved to. */
#pragma once

#include "world/state/state.h"

void poses_emit(struct world *world, struct room *room);
