/* Events on their way out. */
#pragma once

#include "world/state.h"

/* At once. An event with no serial is given one. `room` and `player` may be NULL. */
void tell(struct world *world, enum audience audience, struct room *room, struct player *player,
          struct event *event);

/* These fill in the event's `room` and `player`. */
void tell_room(struct world *world, struct room *room, struct event event);
void tell_player(struct world *world, struct player *player, struct event event);
/* When the change commits, if it does. What the event borrows must last until then. */
void notify_room(struct world *world, struct room *room, struct player *about, struct event event);
void notify_player(struct world *world, struct player *player, struct event event);
void notify_correction(struct world *world, struct player *player);

/* Each says nothing unless it differs from what was last said. */
void tell_inventory(struct world *world, struct player *player);
void tell_character(struct world *world, struct player *player);
void tell_container(struct world *world, struct use *use);

/* The room's `room`, `rules` or `solids` event. */
struct event setting_event(const struct room *room, enum event_type type);
