/* What each client has spent of its rate limits. A player's is shared by all their connections, and
 * remembered after the last until it has come back, so that reconnecting gains nothing. */
#pragma once

#include "auth/allowance.h"
#include "base/map.h"
#include "base/vec.h"

struct allowances {
    struct allowance messages, bytes;
    struct allowance excess; /* Messages that were refused for rate. */
};

/* Empty when zeroed. */
struct player_allowances {
    struct map by_player;
    VEC(struct remembered_player *) absent;
};

/* For one connection, until it calls allowances_release(). */
NEVER_NULL struct allowances *allowances_hold(struct player_allowances *all, const char *player);
void allowances_release(struct player_allowances *all, struct allowances *held);
/* Forgets each player who has no connection and has spent nothing after `before_ms`. */
void allowances_forget(struct player_allowances *all, int64_t before_ms);
/* Only once nothing is held. */
void allowances_free(struct player_allowances *all);
