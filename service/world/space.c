#include "world/space.h"

#include "base/seams.h"
#include "base/text.h"
#include "world/character.h"
#include "world/objects.h"

static const double THROW_M = 1, WALL_CLEARANCE_M = 0.25, FALL_MAX_M = 5;
static const double SHORT_OF_SURFACE_M = 1e-4;

struct search search_grid(struct world *world, const struct grid *grid, struct rect area) {
    size_t first = world->found.count;
    grid_search(grid, area, &world->found);
    return (struct search){first, world->found.count};
}

struct search search_objects(struct world *world, const struct room *room, struct rect area,
                             bool dropped) {
    size_t first = world->found.count;
    grid_search(&room->layout_grid, area, &world->found);
    bvh_search(&room->spawned_tree, area, &world->found);
    if (dropped) bvh_search(&room->dropped_tree, area, &world->found);
    return (struct search){first, world->found.count};
}

struct search search_added_objects(struct world *world, const struct room *room) {
    size_t first = world->found.count;
    struct rect everywhere = {-INFINITY, -INFINITY, INFINITY, INFINITY};
    bvh_search(&room->spawned_tree, everywhere, &world->found);
    bvh_search(&room->dropped_tree, everywhere, &world->found);
    return (struct search){first, world->found.count};
}

void search_end(struct world *world, struct search search) {
    world->found.count = search.first;
}

static bool is_or_carries(const struct object *blocker, const struct object *object) {
    for (int depth = 0; object && depth <= ATTACHMENT_DEPTH_MAX; depth++) {
        if (object == blocker) return true;
        object = object_find(object->room, object->placed->attached_to);
    }
    return false;
}

/* A door may shut over what players leave on the floor. Otherwise what lies wholly inside a
 * blocking object, like a key in a cabinet or coins in a safe, was meant to be hidden. */
static bool has_shut_over(const struct object *blocker, const struct object *object) {
    static const double DOOR_HEIGHT_MIN_M = 1.6, THRESHOLD_M = 0.05;
    const struct body *body = &blocker->body;
    struct vec3 centre = body_centre(&object->body);
    if (object_blocks(object) || !body_encloses(body, centre)) return false;
    bool left_there = object->origin != ORIGIN_LAYOUT && !object->placed->has_pos;
    bool in_doorway = body->shape.size.y >= DOOR_HEIGHT_MIN_M &&
                      object->body.frame.pos.y <= body->frame.pos.y + THRESHOLD_M;
    struct vec3 local = frame_to_local(&body->frame, centre);
    double width_m = fmin(object->body.shape.size.x, object->body.shape.size.z);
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
    if (!bodies->at) bodies->at = ARENA_NEW(&world->scratch, const struct body *, bodies->capacity);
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

static void meet(struct world *world, const struct line *line, const struct body *body,
                 const struct object *object, struct near_bodies *bodies) {
    double fraction;
    if (body_crossed(body, line->from, line->to, SEAM_RANGE_M, &fraction))
        note_near(world, line, (struct obstacle){fraction, object, body}, bodies);
}

/* Somebody on whom a seam has closed may leave it, as they may leave a door. */
static void forgive_seam_at(struct vec3 point, struct near_bodies *bodies) {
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
    if (line->may_leave) forgive_seam_at(line->from, bodies);
    return seam_crossed(bodies->at, bodies->count, line->from, end);
}

bool line_blocked(struct world *world, const struct room *room, const struct line *line,
                  struct obstacle *obstacle) {
    struct rect area = rect_around(line->from, line->to, 2 * SEAM_RANGE_M);
    struct search solids = search_grid(world, &room->layout->solid_grid, area);
    struct search blockers = search_grid(world, &room->blocker_grid, area);
    struct near_bodies bodies = {NULL,       0,          blockers.end - solids.first,
                                 {INFINITY}, {INFINITY}, {INFINITY}};
    for (size_t i = solids.first; i < solids.end; i++)
        meet(world, line, world->found.at[i], NULL, &bodies);
    for (size_t i = blockers.first; i < blockers.end; i++) {
        const struct object *object = world->found.at[i];
        if (object_blocks(object)) meet(world, line, &object->body, object, &bodies);
    }
    search_end(world, solids);

    /* A seam has a body on each side, so it is no nearer than the second of them. */
    *obstacle = bodies.count > 1 && passes_seam(line, &bodies) ? bodies.second : bodies.crossed;
    return obstacle->body;
}

struct vec3 eye_of(const struct player *player, const struct interactor *interactor) {
    return vec3_raised(player->pos, interactor->eye_height_m);
}

struct vec3 anchor_of(const struct object *object) {
    const struct placed *placed = object->placed;
    return placed->has_anchor ? frame_to_world(&object->body.frame, placed->anchor)
                              : body_centre(&object->body);
}

double reach_to(const struct player *player, const struct interactor *interactor,
                const struct body *body) {
    return interactor->reach_metric == REACH_FLAT
               ? body_flat_distance(body, player->pos)
               : body_distance(body, player->pos, interactor->eye_height_m);
}

bool object_in_sight(struct world *world, const struct object *object, struct vec3 from,
                     struct obstacle *obstacle) {
    struct line line = {from, body_nearest(&object->body, from), .toward = object};
    if (!line_blocked(world, object->room, &line, obstacle)) return true;
    line.to = anchor_of(object);
    return !line_blocked(world, object->room, &line, obstacle);
}

static bool side_has_option(const struct object *object, const struct side *side) {
    EACH(const struct option, option, object->placed->interactable->options) {
        if (option_in_state(option, object) &&
            (!option->sides.count || text_listed(option->sides, side->id)))
            return true;
    }
    return false;
}

const struct side *side_at(const struct object *object, struct vec3 pos) {
    struct vec3 bearing = frame_to_local(&object->body.frame, pos);
    const struct side *first = NULL;
    EACH(const struct side, side, object->placed->interactable->sides) {
        if (!sector_holds(&side->sector, bearing)) continue;
        if (side_has_option(object, side)) return side;
        if (!first) first = side;
    }
    return first;
}

bool player_stands_in(const struct player *player, const struct interactor *interactor,
                      const struct body *body) {
    return body_distance(body, player->pos, interactor->eye_height_m) < 1e-9;
}

struct vec3 landing_point(struct world *world, struct player *player) {
    const struct room *room = player->room;
    double waist_m = interactor_of(world, player).eye_height_m / 2;
    struct vec3 hand = vec3_raised(player->pos, waist_m);
    struct vec3 ahead = vec3_unit(vec3_flat(player->look), (struct vec3){0});
    struct obstacle obstacle;

    double thrown_m = THROW_M;
    struct line flight = {hand, vec3_add(hand, vec3_scale(ahead, THROW_M + WALL_CLEARANCE_M))};
    if (line_blocked(world, room, &flight, &obstacle))
        thrown_m = fmax(0, obstacle.fraction * (THROW_M + WALL_CLEARANCE_M) - WALL_CLEARANCE_M);

    struct vec3 top = vec3_add(hand, vec3_scale(ahead, thrown_m));
    double depth_m = waist_m + FALL_MAX_M, surface_y = room->layout->ground_y;
    struct line fall = {top, vec3_raised(top, -depth_m), .may_leave = true};
    if (line_blocked(world, room, &fall, &obstacle)) {
        /* A seam is met a little above its bodies. */
        double met_y = fmin(top.y - obstacle.fraction * depth_m,
                            obstacle.body->frame.pos.y + obstacle.body->shape.size.y);
        surface_y = fmax(surface_y, round(met_y * 1e4) / 1e4);
    }
    bool lands = surface_y >= fall.to.y && surface_y <= top.y;
    return lands ? (struct vec3){top.x, surface_y, top.z} : player->pos;
}
