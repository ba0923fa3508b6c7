/* Attributes and variables, read and written alike. */
#pragma once

#include "world/rules/context.h"

/* A quantity, found in a context. */
struct quantity_ref {
    struct entity *owner;
    const struct attribute *attribute; /* NULL for a variable. */
    const char *name;
    double value, min, max;
};

/* False if its player, object, room or attribute is not there. That is no refusal yet. */
bool quantity_find(const struct context *context, const struct quantity *quantity,
                   struct quantity_ref *ref);
/* The same, but it refuses. */
bool quantity_require(const struct context *context, const struct quantity *quantity,
                      struct quantity_ref *ref);
/* These stop at the limits. They may count as damage, and fire `min` wiring. */
bool quantity_add(const struct context *context, const struct quantity_ref *ref, double amount);
bool quantity_set(const struct context *context, const struct quantity_ref *ref, double value);
