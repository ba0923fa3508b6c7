/* Players coming to the server and into rooms, and leaving them. */
#pragma once

#include "world/rules/context.h"

/* Makes the player exist, unless they do. */
void membership_create_player(struct world *world, struct player *player, bool guest);
/* Destroys all that they own, and then them. They are in no room. */
void membership_erase_player(struct world *world, struct player *player);

bool membership_admits(const struct room *room, const struct player *player, enum arrival arrival,
                       struct refusal *refusal);
/* Puts a player who is in no room at a spawn, or where `travel` says if it is not NULL. */
void membership_enter(struct world *world, struct player *player, struct room *room,
                      const struct travel *travel);
/* The rest of a join, once the player has been sent the room: all of their state, and the wiring.
 */
void membership_finish_join(struct world *world, struct player *player, enum arrival arrival,
                            bool online);
void membership_leave(struct world *world, struct player *player, enum leave_cause cause);
/* Their last connection has gone. Their place is kept for `rejoin_ms`. */
void membership_go_offline(struct world *world, struct player *player);
/* Starts that clock, unless it is running. */
void membership_await_rejoin(struct world *world, struct player *player);
/* Runs the clock of a room that was made on demand, while it is empty. */
void membership_update_expiry(struct world *world, struct room *room);
