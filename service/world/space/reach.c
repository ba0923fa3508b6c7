/* Where a player is relative to an object: how far, on which side, and whether they see it. */
#include "world/space/space.h"

struct vec3 reach_eye(struct vec3 feet, const struct interactor *interactor) {
    return vec3_raised(feet, interactor->eye_height_m);
}

struct vec3 reach_anchor(const struct object *object) {
    const struct placed *placed = object->now.placed;
    return placed->has_anchor ? frame_to_world(&object->now.body.frame, placed->anchor)
                              : body_centre(&object->now.body);
}

double reach_to(struct vec3 feet, const struct interactor *interactor, const struct body *body) {
    return interactor->reach_metric == REACH_FLAT
               ? body_flat_distance(body, feet)
               : body_distance(body, feet, interactor->eye_height_m);
}

bool reach_stands_in(struct vec3 feet, const struct interactor *interactor,
                     const struct body *body) {
    return body_distance(body, feet, interactor->eye_height_m) < 1e-9;
}

bool reach_sees_object(struct world *world, const struct object *object, struct vec3 from,
                       struct obstacle *obstacle) {
    struct line line = {from, body_nearest(&object->now.body, from), .toward = object};
    if (!obstacle_on_line(world, object->room, &line, obstacle)) return true;
    line.to = reach_anchor(object);
    return !obstacle_on_line(world, object->room, &line, obstacle);
}

static bool side_has_option(const struct object *object, const struct side *side) {
    EACH(const struct option, option, object->now.placed->interactable->options) {
        if (object_offers(object, option) &&
            (!option->sides.count || text_listed(option->sides, side->id)))
            return true;
    }
    return false;
}

const struct side *reach_side_at(const struct object *object, struct vec3 feet) {
    struct vec3 bearing = frame_to_local(&object->now.body.frame, feet);
    const struct side *first = NULL;
    EACH(const struct side, side, object->now.placed->interactable->sides) {
        if (!sector_holds(&side->sector, bearing)) continue;
        if (side_has_option(object, side)) return side;
        if (!first) first = side;
    }
    return first;
}
