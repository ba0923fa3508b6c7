/* Points that are for ever moving, kept in order of x. A small move passes only a few others, and a
 * search reads one run of the array. It is empty when zeroed. Among 500 walking players, finding
 * the neighbours with base/grid.h made each move 9% dearer. */
#pragma once

#include "base/geometry.h"
#include "base/vec.h"

/* Embed one in whatever has the position. */
struct sweep_member {
    size_t index;
};

struct sweep_point {
    double x, z;
    struct sweep_member *member;
};
typedef VEC(struct sweep_point) sweep;
typedef LIST(const struct sweep_point) sweep_run;

void sweep_add(sweep *points, struct sweep_member *member, struct vec3 pos);
void sweep_move(sweep *points, struct sweep_member *member, struct vec3 pos);
void sweep_remove(sweep *points, struct sweep_member *member);
/* Those from `min_x` to `max_x`, wherever they are along z. It holds until the next change. */
sweep_run sweep_find(const sweep *points, double min_x, double max_x);
