/* How the rules read what lies beyond the player and the object at hand.
 *
 * A prompt is worked out by running its option's conditions and actions, and is then cached. A
 * change to the player, or to an object near them, throws that away, as does a change to any
 * variable, container or object that is not an item. What else a prompt may depend on changes too
 * often for that, so it is read through these functions, which record that it was. `make lint`
 * keeps rules/ from reading it in any other way. */
#pragma once

#include "world/rules/context.h"
#include "world/space/search.h"

/* Where the context's player stands. A prompt that asks is not cached. */
struct vec3 read_position(const struct context *context);
/* The context's player as a script sees them, which includes that. */
struct player_info read_player_info(const struct context *context);
/* For each player of the room in turn, starting from 0, and then NULL. */
struct player *read_room_player(const struct context *context, size_t index);
/* The object of that id if it is here, or for a NULL id the one at hand, which may have just gone.
 */
struct object *read_object(const struct context *context, const char *id);
/* The objects in an area, items on the ground included. */
struct search read_objects_in(const struct context *context, struct rect area);
/* How many others are in the room that a teleport to the layout leads to, or on their way there. */
size_t read_places_taken(const struct context *context, const struct layout *layout);
