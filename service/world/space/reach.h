/* Where a player is relative to an object: how far, on which side, and whether they see it. */
#pragma once

#include "world/space/obstacles.h"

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
