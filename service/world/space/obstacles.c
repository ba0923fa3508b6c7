/* What stands between two points of a room: solids, blocking objects, and the seams between. */
#include "base/seams.h"
#include "world/space/space.h"

static const double THROW_M = 1, WALL_CLEARANCE_M = 0.25, FALL_MAX_M = 5;
static const double SHORT_OF_SURFACE_M = 1e-4;

static bool object_blocks(const struct object *object) {
    return object_is_in_state(object, object->now.placed->interactable->blocks);
}

static bool is_or_carries(const struct object *blocker, const struct object *object) {
    for (int depth = 0; object && depth <= ATTACHMENT_DEPTH_MAX; depth++) {
        if (object == blocker) return true;
        object = room_find_object(object->room, object->now.placed->attached_to);
    }
    return false;
}

/* A door may shut over what players leave on the floor. Otherwise what lies wholly inside a
 * blocking object, like a key in a cabinet or coins in a safe, was meant to be hidden. */
static bool has_shut_over(const struct object *blocker, const struct object *object) {
    static const double DOOR_HEIGHT_MIN_M = 1.6, THRESHOLD_M = 0.05;
    const struct body *body = &blocker->now.body;
    struct vec3 centre = body_centre(&object->now.body);
    if (object_blocks(object) || !body_encloses(body, centre)) return false;
    bool left_there = object->origin != ORIGIN_LAYOUT && !object->now.placed->has_pos;
    bool in_doorway = body->shape.size.y >= DOOR_HEIGHT_MIN_M &&
                      object->now.body.frame.pos.y <= body->frame.pos.y + THRESHOLD_M;
    struct vec3 local = frame_to_local(&body->frame, centre);
    double width_m = fmin(object->now.body.shape.size.x, object->now.body.shape.size.z);
    bool sticks_out = 2 * fabs(local.x) + width_m > body->shape.size.x ||
                      2 * fabs(local.z) + width_m > body->shape.size.z;
    return (left_there && in_doorway) || ((left_there || object->ground) && sticks_out);
}

/* What one line comes near. They lie in the scratch arena. */
struct near_bodies {
    const struct body **at;
    size_t count, capacity;
    struct obstacle first, second; /* In the order that it comes near them. */
    struct obstacle crossed;       /* The first that it enters. */
};

static void note_near(struct world *world, const struct line *line, struct obstacle near,
                      struct near_bodies *bodies) {
    if (line->may_leave && body_encloses(near.body, line->from)) return;
    if (line->toward && near.object &&
        (is_or_carries(near.object, line->toward) || has_shut_over(near.object, line->toward)))
        return;
    if (!bodies->at) bodies->at = SCRATCH(world, const struct body *, bodies->capacity);
    bodies->at[bodies->count++] = near.body;
    if (near.fraction < bodies->second.fraction) {
        bodies->second = near.fraction < bodies->first.fraction ? bodies->first : near;
        if (near.fraction < bodies->first.fraction) bodies->first = near;
    }

    /* Rounding can hide an entry that is a hair deep, and `may_leave` would then let it go on. */
    if (!body_crossed(near.body, line->from, line->to, 0, &near.fraction)) {
        if (!body_encloses(near.body, line->to)) return;
        near.fraction = 1;
    }
    if (near.fraction < bodies->crossed.fraction) bodies->crossed = near;
}

static void test_body(struct world *world, const struct line *line, const struct body *body,
                      const struct object *object, struct near_bodies *bodies) {
    double fraction;
    if (body_crossed(body, line->from, line->to, SEAM_RANGE_M, &fraction))
        note_near(world, line, (struct obstacle){fraction, object, body}, bodies);
}

/* Somebody on whom a seam has closed may leave it, as they may leave a door. */
static void ignore_seam_at(struct vec3 point, struct near_bodies *bodies) {
    if (!seam_crossed(bodies->at, bodies->count, point, point)) return;
    for (size_t i = bodies->count; i-- > 0;) {
        double fraction;
        if (body_crossed(bodies->at[i], point, point, SEAM_RANGE_M, &fraction))
            VEC_SWAP_REMOVE(*bodies, i);
    }
}

/* Before the first body that the line enters, if there is one. */
static bool passes_seam(const struct line *line, struct near_bodies *bodies) {
    if (bodies->second.fraction >= bodies->crossed.fraction) return false;
    struct vec3 step = vec3_sub(line->to, line->from), end = line->to;
    if (bodies->crossed.body) {
        double fraction =
            fmax(0, bodies->crossed.fraction - SHORT_OF_SURFACE_M / vec3_length(step));
        end = vec3_add(line->from, vec3_scale(step, fraction));
    }
    if (line->may_leave) ignore_seam_at(line->from, bodies);
    return seam_crossed(bodies->at, bodies->count, line->from, end);
}

bool obstacle_on_line(struct world *world, const struct room *room, const struct line *line,
                      struct obstacle *obstacle) {
    struct rect area = rect_around(line->from, line->to, 2 * SEAM_RANGE_M);
    struct search solids = search_grid(world, &room->layout->solid_grid, area);
    struct search blockers = search_grid(world, &room->blocker_grid, area);
    struct near_bodies bodies = {NULL,       0,          blockers.end - solids.first,
                                 {INFINITY}, {INFINITY}, {INFINITY}};
    for (size_t i = solids.first; i < solids.end; i++) {
        const struct solid *solid = world->found.at[i];
        if (line->of_movement ? solid->blocks_movement : solid->blocks_sight)
            test_body(world, line, &solid->body, NULL, &bodies);
    }
    for (size_t i = blockers.first; i < blockers.end; i++) {
        const struct object *object = world->found.at[i];
        if (object_blocks(object)) test_body(world, line, &object->now.body, object, &bodies);
    }
    search_end(world, solids);

    /* A seam has a body on each side, so it is no nearer than the second of them. */
    *obstacle = bodies.count > 1 && passes_seam(line, &bodies) ? bodies.second : bodies.crossed;
    return obstacle->body;
}

static const char *player_in_the_way(const struct world *world, const struct room *room,
                                     const struct body *body) {
    static const double RADIUS_M = 0.3;
    EACH(struct player *const, player, room->players) {
        double height_m = character_interactor(world, *player).eye_height_m;
        if (body_distance(body, vec3_raised((*player)->now.pos, RADIUS_M),
                          fmax(0, height_m - RADIUS_M)) < RADIUS_M - SHORT_OF_SURFACE_M)
            return (*player)->name;
    }
    return NULL;
}

const char *obstacle_to_body(struct world *world, const struct room *room,
                             const struct body *body) {
    if (body->frame.pos.y < room->layout->ground_y - SHORT_OF_SURFACE_M) return "the ground";
    const char *name = NULL;
    struct search solids = search_grid(world, &room->layout->solid_grid, body_bounds(body));
    struct search objects = search_all_objects(world, room, body_bounds(body));
    for (size_t i = solids.first; i < solids.end && !name; i++) {
        const struct solid *solid = world->found.at[i];
        if (solid->blocks_movement && bodies_overlap(body, &solid->body)) name = "a wall";
    }
    for (size_t i = objects.first; i < objects.end && !name; i++) {
        const struct object *object = world->found.at[i];
        if (bodies_overlap(body, &object->now.body)) name = object_name(object);
    }
    search_end(world, solids);
    return name ? name : player_in_the_way(world, room, body);
}

struct vec3 obstacle_landing_point(struct world *world, struct player *player) {
    const struct room *room = player->now.room;
    double waist_m = character_interactor(world, player).eye_height_m / 2;
    struct vec3 hand = vec3_raised(player->now.pos, waist_m);
    struct vec3 ahead = vec3_unit(vec3_flat(player->now.look), (struct vec3){0});
    struct obstacle obstacle;

    double thrown_m = THROW_M;
    struct line flight = {hand, vec3_add(hand, vec3_scale(ahead, THROW_M + WALL_CLEARANCE_M)),
                          .of_movement = true};
    if (obstacle_on_line(world, room, &flight, &obstacle))
        thrown_m = fmax(0, obstacle.fraction * (THROW_M + WALL_CLEARANCE_M) - WALL_CLEARANCE_M);

    struct vec3 top = vec3_add(hand, vec3_scale(ahead, thrown_m));
    double depth_m = waist_m + FALL_MAX_M, surface_y = room->layout->ground_y;
    struct line fall = {top, vec3_raised(top, -depth_m), .may_leave = true, .of_movement = true};
    if (obstacle_on_line(world, room, &fall, &obstacle)) {
        /* A seam is met a little above its bodies. */
        double met_y = fmin(top.y - obstacle.fraction * depth_m,
                            obstacle.body->frame.pos.y + obstacle.body->shape.size.y);
        surface_y = fmax(surface_y, round(met_y * 1e4) / 1e4);
    }
    bool lands = surface_y >= fall.to.y && surface_y <= top.y;
    return lands ? (struct vec3){top.x, surface_y, top.z} : player->now.pos;
}
