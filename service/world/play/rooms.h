/* A room's life: who may make one, which one a player is bound for, and its reset and its end. */
#pragma once

#include "world/rules/context.h"

bool room_limit_allows(const struct world *world, int rooms_owned, struct refusal *refusal);
bool room_make(struct world *world, struct room *room, const struct room_order *order,
               struct refusal *refusal);
/* See world_room_to_resume(). */
struct room *room_to_resume(const struct player *player, struct room *asked);
void room_reset(const struct context *context);
/* Destroys all that is in it, and then it. Its players have left. */
void room_erase(const struct context *context);
/* Once that is committed, it can be made again. */
void room_forget(struct world *world, struct room *room);
