/* What fits where. Items that arrive top up matching stacks, then fill the lowest free slots. */
#pragma once

#include "world/rules/instances.h"

/* Units on their way somewhere. */
struct units {
    struct instance *instance; /* NULL for units that are yet to be made. */
    struct stack_key key;
    int count; /* How many are left to place. */
};

static inline struct units units_of(struct instance *instance, int count) {
    return (struct units){instance, stack_key_of(instance), count};
}

/* A struct place, with its names looked up. The slot may leave out its section and index. On the
 * ground it has no owner, since each stack becomes a new object at `pos`. */
struct resolved_place {
    struct slot slot;
    struct vec3 pos;
};

/* It refuses if the place names something that is not here. */
bool placement_resolve(const struct context *context, const struct place *place,
                       struct resolved_place *to);
/* Places as many as fit, and counts the units down. */
void placement_put(const struct context *context, struct units *units,
                   const struct resolved_place *to);
/* Lays one stack down as an object, or refuses and returns NULL. */
struct object *placement_drop(const struct context *context, struct units *units, struct vec3 pos);
/* Refuses, for units that are left over. */
bool placement_refuse(const struct context *context, const struct units *units,
                      const struct resolved_place *to);
