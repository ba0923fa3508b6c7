/* Telling players where their neighbours have moved to. */
#pragma once

#include "world/state.h"

void poses_tell(struct world *world, struct room *room);
