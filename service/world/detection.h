/* Which objects are near a player, and in what order they may take the focus. */
#pragma once

#include "world/state.h"

/* Dropped items never push the nearest NEAR_UNDROPPED_KEPT other objects out. */
enum { NEAR_OBJECTS_MAX = 32, NEAR_UNDROPPED_KEPT = 16 };

struct candidate {
    struct object *object;
    /* Lower comes first: by tier, then by `order`, then by id. */
    enum tier { TIER_FAVOURED, TIER_ORDINARY, TIER_UNDETECTED } tier;
    double order;
};

/* Fills in the nearest, in focus order, and returns how many there are. */
size_t detect(struct world *world, const struct player *player, const struct interactor *interactor,
              struct candidate near[NEAR_OBJECTS_MAX]);
