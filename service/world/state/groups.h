/* A group is the rooms that teleports lead between. It knows who is in each and who is on their
 * way, so that a teleport is either refused at once or certain to be made. */
#pragma once

#include "world/state/state.h"

/* The id of the group for a room that a player makes. It ends in their own id, so that no choice of
 * name leads into another's group. It is in the scratch arena. */
const char *group_id_for(struct world *world, const char *room, const char *maker);

/* For a room that has been made or loaded. */
void group_add_room(struct world *world, const char *id, struct room *room);
/* For one that has been deleted, or is being unloaded. */
void group_remove_room(struct world *world, struct room *room);
void group_free(struct group *group);

/* Where a teleport to the layout leads: its oldest room that has players, else its oldest. NULL if
 * the group lists none. */
const struct group_room *group_destination(const struct group *group, const char *layout);
size_t group_room_player_count(const struct group_room *entry);
/* How many, other than this player, are on their way to the layout. */
size_t group_inbound(const struct group *group, const char *layout, const struct player *player);
