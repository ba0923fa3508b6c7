/* A whole room, as events, for someone who starts to listen to it. */
#pragma once

#include "world/state/state.h"

void snapshot_emit(struct world *world, struct room *room,
                   void (*hear)(void *listener, const struct event *event), void *listener);
