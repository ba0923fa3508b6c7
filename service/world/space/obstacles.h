/* What stands between two points of a room: solids, blocking objects, and the seams between. */
#pragma once

#include "world/state/state.h"

struct obstacle {
    double fraction;             /* How far along the line it is met. */
    const struct object *object; /* NULL for a solid. */
    const struct body *body;
};

struct line {
    struct vec3 from, to;
    const struct object *toward; /* Neither it nor what it is attached to is an obstacle. */
    bool may_leave;              /* Nor is anything that the line starts inside. */
};

/* Whether a solid, a blocking object or a seam between them is on the line; if so, the first is put
 * in *obstacle. */
bool obstacle_on_line(struct world *world, const struct room *room, const struct line *line,
                      struct obstacle *obstacle);

/* Where something that the player throws down comes to rest. */
struct vec3 obstacle_landing_point(struct world *world, struct player *player);
