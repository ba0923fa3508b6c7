/* What stands between two points of a room, and where a player is relative to an object. */
#pragma once

#include "world/state.h"

/* Searches nest, so they share one stack: read the results by index, then call search_end(). */
struct search {
    size_t first, end;
};

struct search search_grid(struct world *world, const struct grid *grid, struct rect area);
/* The objects that are here. Dropped ones are left out unless `dropped`. */
struct search search_objects(struct world *world, const struct room *room, struct rect area,
                             bool dropped);
/* All that were dropped or spawned. */
struct search search_added_objects(struct world *world, const struct room *room);
void search_end(struct world *world, struct search search);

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
bool line_blocked(struct world *world, const struct room *room, const struct line *line,
                  struct obstacle *obstacle);

struct vec3 eye_of(const struct player *player, const struct interactor *interactor);
struct vec3 anchor_of(const struct object *object);
double reach_to(const struct player *player, const struct interactor *interactor,
                const struct body *body);
/* Whether the object's nearest point or its anchor can be seen from there. */
bool object_in_sight(struct world *world, const struct object *object, struct vec3 from,
                     struct obstacle *obstacle);
/* Where sides overlap, the first that has an option in this state. NULL between sides. */
const struct side *side_at(const struct object *object, struct vec3 pos);
bool player_stands_in(const struct player *player, const struct interactor *interactor,
                      const struct body *body);
/* Where something that the player throws down comes to rest. */
struct vec3 landing_point(struct world *world, struct player *player);
