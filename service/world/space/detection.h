/* Which objects are near a player, and in what order they may take the focus. */
#pragma once

#include "world/state/state.h"

/* What players add never pushes the nearest few layout objects out, nor do dropped items the
 * nearest few spawned ones. */
enum { NEAR_OBJECTS_MAX = 32, NEAR_LAYOUT_KEPT = 16, NEAR_SPAWNED_KEPT = 8 };

struct candidate {
    struct object *object;
    /* Lower comes first: by tier, then by `order`, then by id. */
    enum tier { TIER_FAVOURED, TIER_ORDINARY, TIER_UNDETECTED } tier;
    double order;
};

/* Fills in the nearest, in focus order, and returns how many there are. */
size_t detection_find(struct world *world, const struct player *player,
                      const struct interactor *interactor, struct candidate near[NEAR_OBJECTS_MAX]);
