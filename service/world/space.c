#include "world/space.h"

#include "base/text.h"
#include "world/character.h"
#include "world/objects.h"

static const double THROW_M = 1, WALL_CLEARANCE_M = 0.25, FALL_MAX_M = 5;
enum { ATTACHMENT_DEPTH_MAX = 8 };

struct search search_grid(struct world *world, const struct grid *grid, struct rect area) {
    size_t first = world->found.count;
    grid_search(grid, area, &world->found);
    return (struct search){first, world->found.count};
}

void search_end(struct world *world, struct search search) {
    world->found.count = search.first;
}

static bool is_or_carries(const struct object *blocker, const struct object *object) {
    for (int depth = 0; object && depth < ATTACHMENT_DEPTH_MAX; depth++) {
        if (object == blocker) return true;
        object = object_find(object->room, object->placed->attached_to);
    }
    return false;
}

static void meet(const struct line *line, const struct body *body, const struct object *object,
                 struct obstacle *first) {
    double fraction;
    if (!body_crossed(body, line->from, line->to, 0, &fraction) || fraction >= first->fraction)
        return;
    if (line->may_leave && body_encloses(body, line->from)) return;
    *first = (struct obstacle){fraction, object};
}

bool line_blocked(struct world *world, const struct room *room, const struct line *line,
                  struct obstacle *obstacle) {
    *obstacle = (struct obstacle){.fraction = INFINITY};
    struct rect area = rect_around(line->from, line->to, 0);

    struct search solids = search_grid(world, &room->layout->solid_grid, area);
    for (size_t i = solids.first; i < solids.end; i++)
        meet(line, world->found.at[i], NULL, obstacle);
    search_end(world, solids);

    struct search blockers = search_grid(world, &room->blocker_grid, area);
    for (size_t i = blockers.first; i < blockers.end; i++) {
        const struct object *object = world->found.at[i];
        if (object_blocks(object) && !is_or_carries(object, line->toward))
            meet(line, &object->body, object, obstacle);
    }
    search_end(world, blockers);
    return obstacle->fraction <= 1;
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

const struct side *side_at(const struct object *object, struct vec3 pos) {
    struct vec3 bearing = frame_to_local(&object->body.frame, pos);
    EACH(const struct side, side, object->placed->interactable->sides) {
        if (sector_holds(&side->sector, bearing)) return side;
    }
    return NULL;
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
    if (line_blocked(world, room, &fall, &obstacle))
        surface_y = fmax(surface_y, round((top.y - obstacle.fraction * depth_m) * 1e4) / 1e4);
    bool lands = surface_y >= fall.to.y && surface_y <= top.y;
    return lands ? (struct vec3){top.x, surface_y, top.z} : player->pos;
}
