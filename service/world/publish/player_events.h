/* What one player alone is sent. Each is worked out whole, and sent if its hash is not the last's.
 */
#pragma once

#include "world/state/state.h"

/* Their inventory and their character. */
void player_events_emit_own(struct world *world, struct player *player);
/* The container or the dialogue that the use has open. */
void player_events_emit_open(struct world *world, struct use *use);
