/* The sealed cell in the yard: turned walls, a roof and a gate that touch or nearly do. The object
 * `safe` fills it. It is read from content.json, and measured without the server's geometry. */
#pragma once

#include "base/geometry.h"

/* A player's waist, which the server checks moves at, is this far above their feet. */
#define WAIST_M 0.8

bool cell_holds(struct vec3 point);
/* Whether the point could be in the cell or its walls. */
bool cell_is_near(struct vec3 point);
struct vec3 cell_centre(void);

/* A level line along a face of one of the cell's parts, which ends inside the cell. */
struct seam {
    struct vec3 outside, mouth, inside;
};

struct seam cell_any_seam(void);
