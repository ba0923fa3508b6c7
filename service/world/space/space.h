/* Geometry: what is near, in reach and in sight. It only reads the state. */
#pragma once

#include "world/state/state.h"

/* ---- search.c ---- */
/* Searches nest, so they share one stack. Read world->found from `first` up to `end`, by index,
 * and then call search_end(). */
struct search {
    size_t first, end;
};

struct search search_grid(struct world *world, const struct grid *grid, struct rect area);
struct search search_circle(struct world *world, const struct grid *grid, struct vec3 centre,
                            double radius_m);
/* The objects that are here, but for those that were dropped. */
struct search search_undropped_objects(struct world *world, const struct room *room,
                                       struct rect area);
struct search search_all_objects(struct world *world, const struct room *room, struct rect area);
/* All that were dropped or spawned, anywhere. */
struct search search_added_objects(struct world *world, const struct room *room);
void search_end(struct world *world, struct search search);

/* ---- obstacles.c ---- */
struct obstacle {
    double fraction;             /* How far along the line it is met. */
    const struct object *object; /* NULL for a solid. */
    const struct body *body;
};

struct line {
    struct vec3 from, to;
    const struct object *toward; /* Neither it nor what it is attached to is an obstacle. */
    bool may_leave;              /* Nor is anything that the line starts inside. */
    bool of_movement; /* It is the path of a player or an item, and not a line of sight. */
};

/* Whether a solid, a blocking object or a seam between them is on the line; if so, the first is put
 * in *obstacle. */
bool obstacle_on_line(struct world *world, const struct room *room, const struct line *line,
                      struct obstacle *obstacle);

/* What a new body would meet: the name of an object or a player, or "a wall". NULL if it fits. */
const char *obstacle_to_body(struct world *world, const struct room *room, const struct body *body);

/* Where something that the player throws down comes to rest. */
struct vec3 obstacle_landing_point(struct world *world, struct player *player);

/* ---- reach.c ---- */
struct vec3 reach_eye(struct vec3 feet, const struct interactor *interactor);
/* The point that a prompt is drawn at. */
struct vec3 reach_anchor(const struct object *object);
double reach_to(struct vec3 feet, const struct interactor *interactor, const struct body *body);
bool reach_stands_in(struct vec3 feet, const struct interactor *interactor,
                     const struct body *body);
/* Whether the object's nearest point or its anchor can be seen from there. */
bool reach_sees_object(struct world *world, const struct object *object, struct vec3 from,
                       struct obstacle *obstacle);
/* Where sides overlap, the first that has an option in this state. NULL between sides. */
const struct side *reach_side_at(const struct object *object, struct vec3 feet);

/* ---- detection.c ---- */
/* What players add never pushes the nearest few layout objects out, nor do dropped items the
 * nearest few spawned ones. */
enum { NEAR_OBJECTS_MAX = 32, NEAR_LAYOUT_KEPT = 16, NEAR_SPAWNED_KEPT = 8 };

struct candidate {
    struct object *object;
    /* Lower comes first: by tier, then by `order`, then by id. */
    enum tier { TIER_FAVOURED, TIER_ORDINARY, TIER_UNDETECTED } tier;
    double order;
};

/* Fills in the nearest, in focus order, and returns how many there are.
 *
 * Other players are for ever moving, and each one who comes or goes is a new view. So they count
 * only within reach, and one who is `walking` is given only one of them: the same, while that one
 * is in reach. With four, a move through a crowd costs twice what it does without them. */
size_t detection_find(struct world *world, struct player *player, bool walking,
                      const struct interactor *interactor, struct candidate near[NEAR_OBJECTS_MAX]);
/* Whether a search from the viewer's last one might find the player's object. It is quick. */
static inline bool detection_may_find(const struct player *viewer, const struct player *player) {
    return fabs(player->now.pos.x - viewer->now.pos.x) <= viewer->player_range_m &&
           fabs(player->now.pos.z - viewer->now.pos.z) <= viewer->player_range_m;
}
