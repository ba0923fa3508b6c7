/* Handing events to the listener.
 *
 * An event that is emitted now cannot be taken back, so that is only for what is already final: the
 * publishing of a commit, a view, or the report of a fault. Anything inside a change emits on
 * commit, and is then heard only if the change is not rolled back. */
#pragma once

#include "world/state/state.h"

/* An event with no serial is given one. `room` and `player` may be NULL. */
void emit_now(struct world *world, enum audience audience, struct room *room, struct player *player,
              struct event *event);

/* The rest fill in the event's `room` and `player`. */
void emit_now_to_room(struct world *world, struct room *room, struct event event);
void emit_now_to_player(struct world *world, struct player *player, struct event event);
/* What the event borrows must last until the commit. `about` may be NULL. */
void emit_on_commit_to_room(struct world *world, struct room *room, struct player *about,
                            struct event event);
void emit_on_commit_to_player(struct world *world, struct player *player, struct event event);
