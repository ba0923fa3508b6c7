/* How many objects and timers each player has added to a room. rules/quotas.h limits them. */
#pragma once

#include "world/state/state.h"

/* For the index: one was added (1) or has gone (-1). `player` is an id, or NULL for nobody's. */
void usage_add(struct room *room, enum quota quota, const char *player, int change);
int usage_of(const struct room *room, enum quota quota, const char *player);
/* What a player's timers wait for, so that neither their requests nor others' timers put them off.
 * For nobody's it is the room's, and it is NULL for a player who has added nothing. */
struct script_budget *usage_timer_budget(struct room *room, const char *player);
void usage_free(struct room *room);
