/* Bodies that touch leave no gap. A line may graze one body, or slide along a row of them, but it
 * may not pass between two that are within 5 mm of each other.
 *
 * Each body gets a thin skin, which closes its seams. A point in a skin is represented by one
 * point just outside all skins, and a line is open if its ends' points are joined by a path that
 * enters no skin. Since a point always has the same representative, no series of open lines leads
 * through a seam either. */
#pragma once

#include "base/geometry.h"

#include <stddef.h>

/* Only bodies this near a line matter to it. */
#define SEAM_RANGE_M 0.02

/* Whether a line that crosses none of the bodies passes through a seam between them, or has an end
 * in one. It may reorder `bodies`. */
bool seam_crossed(const struct body **bodies, size_t count, struct vec3 from, struct vec3 to);
