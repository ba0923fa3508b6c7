/* A level's entities and walls as a layout's objects, zones, spawns and solids. */
#pragma once

#include "import/map/classes.h"

/* A layout with only what the level says. Every entity must have its role. */
cJSON *level_to_layout(struct classes *classes, const struct level *level);
