/* Objects coming into a room, changing, and going. */
#pragma once

#include "base/text.h"
#include "world/scene.h"

typedef LIST(struct object *) object_pointers;

/* NULL unless it is here. */
struct object *object_find(const struct room *room, const char *id);
/* All on record, those that have gone included, by id. The list lasts until the next sweep. */
object_pointers objects_in(struct world *world, const struct room *room);
void objects_sort(object_pointers list);

static inline bool object_enabled(const struct object *object) {
    return object->enabled && !object->flying;
}

static inline bool option_in_state(const struct option *option, const struct object *object) {
    return !option->states.count ||
           text_listed(option->states, object->state ? object->state : "default");
}

bool object_blocks(const struct object *object);

/* Not yet existing. `added_by` may be NULL. */
struct object *object_new(struct room *room, const char *id, enum origin origin,
                          const char *added_by);
/* Makes it what `placed` says, at `frame` if given, and mints what it starts with. */
void object_begin(const struct scene *scene, struct object *object, const struct placed *placed,
                  const struct frame *frame);
/* How many of a placed stack the object has yet to give out. */
int object_stack_left(const struct object *object, const struct stack *stack);
/* An object for one instance of the item to lie in. */
struct object *object_for_drop(const struct scene *scene, const struct item *item, struct vec3 pos);
/* Starts, moves or stops the clock of `ground_expire_ms` for a dropped object. */
void object_schedule_decay(struct world *world, struct object *object);
/* Disables it for `drop_flight_ms`. */
void object_throw(struct world *world, struct object *object);
void object_land(struct world *world, struct object *object);

/* Fires its `state:` wiring, if the state is new. */
bool object_set_state(const struct scene *scene, struct object *object, const char *state);
/* Takes along what is attached to it. */
void object_move(struct world *world, struct object *object, struct frame frame);

/* The item that it is, if any, is destroyed, and its contents spill. Its uses end at the commit. */
void object_remove(const struct scene *scene, struct object *object, enum presence presence);
/* Takes it away and destroys all that it holds, but keeps it on record. */
void object_empty(const struct scene *scene, struct object *object);
/* The same, and forgets that it ever was. */
void object_erase(const struct scene *scene, struct object *object);
