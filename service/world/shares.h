/* A room has a cap on its added objects and on its timers, and no one player can use either up.
 *
 * What a player sets off counts against their share, and they may add only while that is less than
 * what is still free. Timers may go on into a reserve. Wiring for what has already happened, such
 * as a death, may go on to twice the cap, and then the player pays: their oldest objects are
 * removed, or their requests are refused until some of their timers have run. */
#pragma once

#include "world/scene.h"

/* Something was added (1) or has gone (-1). `player` is an id, or NULL for nobody's. */
void share_count(struct room *room, enum stock stock, const char *player, int change);
/* What a player's timers wait for, so that neither their requests nor others' timers put them off.
 * For nobody's it is the room's, and it is NULL for a player who has no share. */
struct budget *share_timer_budget(struct room *room, const char *player);
/* Whether the scene may add one more. It refuses if not. */
bool share_has_room(const struct scene *scene, enum stock stock);
/* Whether the player may join the room, or ask it for what could set more timers. */
bool share_allows_request(const struct room *room, const struct player *player,
                          struct refusal *refusal);
/* Just before a commit: removes the oldest objects of those whom it takes beyond the reserve. */
void shares_evict(struct world *world);
void shares_free(struct room *room);
