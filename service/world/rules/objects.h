/* Objects coming into a room, changing, and going. */
#pragma once

#include "world/rules/context.h"

/* Makes it what `placed` says, at `frame` if given, and creates what it starts with. */
void object_begin(const struct context *context, struct object *object, const struct placed *placed,
                  const struct frame *frame);
/* How many of a placed stack the object has yet to give out. */
int object_stack_left(const struct object *object, const struct stack *stack);
/* An object for one instance of the item to lie in. */
struct object *object_for_drop(const struct context *context, const struct item *item,
                               struct vec3 pos);
/* Starts, moves or stops the clock of `ground_expire_ms` for a dropped object. */
void object_schedule_decay(struct world *world, struct object *object);
/* Disables it for `drop_flight_ms`. */
void object_throw(struct world *world, struct object *object);

/* Fires its `state:` wiring, if the state is new. */
bool object_set_state(const struct context *context, struct object *object, const char *state);
/* Takes along what is attached to it. */
void object_move(struct world *world, struct object *object, struct frame frame);

/* The item that it is, if any, is destroyed, and its contents spill. Its uses end at the commit. */
void object_remove(const struct context *context, struct object *object, enum presence presence);
/* Takes it away and destroys all that it holds, but keeps it on record. */
void object_empty(const struct context *context, struct object *object);
/* The same, and forgets that it ever was. */
void object_erase(const struct context *context, struct object *object);
