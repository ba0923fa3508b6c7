#include "world/detection.h"

#include "base/prefetch.h"
#include "base/text.h"
#include "world/space.h"

/* Rounding errors must not decide a tie. */
static double to_micrometres(double metres) {
    return (double)(int64_t)(metres * 1e6 + 0.5);
}

static bool precedes(const struct candidate *a, const struct candidate *b) {
    if (a->tier != b->tier) return a->tier < b->tier;
    if (a->order != b->order) return a->order < b->order;
    return strcmp(a->object->id, b->object->id) < 0;
}

/* Into a sorted list, from which the last falls off when it is full. */
static size_t insert(struct candidate *list, size_t count, struct candidate candidate) {
    size_t at = count;
    for (; at > 0 && precedes(&candidate, &list[at - 1]); at--)
        if (at < NEAR_OBJECTS_MAX) list[at] = list[at - 1];
    if (at < NEAR_OBJECTS_MAX) list[at] = candidate;
    return MIN(count + 1, NEAR_OBJECTS_MAX);
}

static size_t find_nearest(struct world *world, const struct player *player,
                           const struct interactor *interactor, struct candidate *near) {
    size_t count = 0;
    struct search search = search_grid(world, &player->room->object_grid,
                                       rect_around(player->pos, player->pos, interactor->near_m));
    for (size_t i = search.first; i < search.end; i++)
        prefetch(world->found.at[i], sizeof(struct object));
    for (size_t i = search.first; i < search.end; i++) {
        struct object *object = world->found.at[i];
        double distance_m = reach_to(player, interactor, &object->body);
        if (distance_m <= interactor->near_m + 1e-9)
            count = insert(near, count,
                           (struct candidate){object, TIER_ORDINARY, to_micrometres(distance_m)});
    }
    search_end(world, search);
    return count;
}

static void favour(struct candidate *candidate, double order) {
    if (candidate->tier != TIER_FAVOURED || order < candidate->order) candidate->order = order;
    candidate->tier = TIER_FAVOURED;
}

/* A part that is hit counts for its parent too, just behind itself. */
static void rank_by_aim(const struct player *player, const struct interactor *interactor,
                        struct candidate *near, size_t count) {
    struct vec3 eye = eye_of(player, interactor), from = player->has_camera ? player->camera : eye;
    double length_m = vec3_distance(from, eye) + interactor->near_m + interactor->eye_height_m,
           fraction;
    struct vec3 to = vec3_add(from, vec3_scale(player->look, length_m));
    for (size_t i = 0; i < count; i++) near[i].tier = TIER_UNDETECTED;
    for (size_t i = 0; i < count; i++) {
        if (!body_crossed(&near[i].object->body, from, to, interactor->aim_radius_m, &fraction))
            continue;
        double order = to_micrometres(fraction * length_m);
        favour(&near[i], order);
        for (size_t j = 0; j < count; j++)
            if (text_equal(near[j].object->id, near[i].object->placed->attached_to))
                favour(&near[j], order + 1);
    }
}

static void rank_by_focus(const struct player *player, const struct interactor *interactor,
                          struct candidate *near, size_t count) {
    struct sector focus = sector_about(0, interactor->focus_half_angle_deg);
    for (size_t i = 0; i < count; i++)
        if (sector_holds(&focus, body_turn(&near[i].object->body, player->pos, player->look)))
            near[i].tier = TIER_FAVOURED;
}

static void rank_by_overlap(const struct player *player, const struct interactor *interactor,
                            struct candidate *near, size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct body trigger = {near[i].object->body.frame, near[i].object->placed->trigger};
        bool inside =
            trigger.shape.kind != SHAPE_NONE && player_stands_in(player, interactor, &trigger);
        near[i].tier = inside ? TIER_FAVOURED : TIER_UNDETECTED;
    }
}

size_t detect(struct world *world, const struct player *player, const struct interactor *interactor,
              struct candidate near[NEAR_OBJECTS_MAX]) {
    size_t count = find_nearest(world, player, interactor, near);
    switch (interactor->detection) {
    case DETECTION_FOCUSED: rank_by_focus(player, interactor, near, count); break;
    case DETECTION_AIM: rank_by_aim(player, interactor, near, count); break;
    case DETECTION_OVERLAP: rank_by_overlap(player, interactor, near, count); break;
    default: return count;
    }
    for (size_t i = 1; i < count; i++) insert(near, i, near[i]);
    return count;
}
