/* Attributes and variables, read and written alike. */
#pragma once

#include "world/scene.h"

/* A quantity, found in a scene. */
struct gauge {
    struct entity *owner;
    const struct attribute *attribute; /* NULL for a variable. */
    const char *name;
    double value, min, max;
};

/* False if its player, object, room or attribute is not there. That is no refusal yet. */
bool gauge_find(const struct scene *scene, const struct quantity *quantity, struct gauge *gauge);
/* The same, but it refuses. */
bool gauge_require(const struct scene *scene, const struct quantity *quantity, struct gauge *gauge);
/* These stop at the limits. They may count as damage, and fire `min` wiring. */
bool gauge_add(const struct scene *scene, const struct gauge *gauge, double amount);
bool gauge_set(const struct scene *scene, const struct gauge *gauge, double value);
