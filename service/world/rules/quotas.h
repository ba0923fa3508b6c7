/* A room has a cap on its added objects and on its timers, and no one player can use either up.
 *
 * What a player sets off counts against their share, and they may add only while that is less than
 * what is still free. Timers may go on into a reserve. Wiring for what has already happened, such
 * as a death, may go on to twice the cap, and then the player pays: their oldest objects are
 * removed, or their requests are refused until some of their timers have run. */
#pragma once

#include "world/rules/context.h"

/* Whether the context may add one more. It refuses if not. */
bool quota_allows_adding(const struct context *context, enum quota stock);
/* Whether the player may join the room, or ask it for what could set more timers. */
bool quota_allows_request(const struct room *room, const struct player *player,
                          struct refusal *refusal);
/* Just before a commit: removes the oldest objects of those whom it takes beyond the reserve. */
void quota_evict(struct world *world);
