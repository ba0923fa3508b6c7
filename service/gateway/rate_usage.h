/* What each client has spent of its rate limits. A player's is shared by all their connections, and
 * remembered after the last until it has come back, so that reconnecting gains nothing. */
#pragma once

#include "auth/allowance.h"
#include "base/map.h"
#include "base/vec.h"

struct rate_usage {
    struct allowance messages, bytes;
    struct allowance excess; /* Messages that were refused for rate. */
};

/* Empty when zeroed. */
struct rate_usage_table {
    struct map by_player;
    VEC(struct player_usage *) absent;
};

/* For one connection, until it calls rate_usage_release(). */
NEVER_NULL struct rate_usage *rate_usage_hold(struct rate_usage_table *all, const char *player);
void rate_usage_release(struct rate_usage_table *all, struct rate_usage *held);
/* Forgets each player who has no connection and has spent nothing after `before_ms`. */
void rate_usage_forget(struct rate_usage_table *all, int64_t before_ms);
/* Only once nothing is held. */
void rate_usage_free(struct rate_usage_table *all);
