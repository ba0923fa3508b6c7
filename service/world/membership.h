/* Players coming into rooms and leaving them. */
#pragma once

#include "world/scene.h"

/* NULL unless that player is in the room. */
struct player *member_find(const struct world *world, const struct room *room, const char *id);
/* Fires `leave`, and leaves the change in the journal. `cause` is a literal. */
void member_leave(struct world *world, struct player *player, enum leave_cause cause);
/* Starts the clock for a member who has no connection, unless it is running. */
void member_await(struct world *world, struct player *player);
/* Leaves the change in the journal. */
void player_create(struct world *world, struct player *player, bool guest);
void player_rename(struct player *player, const char *name);
