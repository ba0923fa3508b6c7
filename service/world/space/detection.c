/* Which objects are near a player, and in what order they may take the focus. */
#include "base/prefetch.h"
#include "world/space/space.h"

/* Rounding errors must not decide a tie. */
static double to_micrometres(double metres) {
    return (double)(int64_t)(metres * 1e6 + 0.5);
}

static bool precedes(const struct candidate *a, const struct candidate *b) {
    if (a->tier != b->tier) return a->tier < b->tier;
    if (a->order != b->order) return a->order < b->order;
    return strcmp(a->object->id, b->object->id) < 0;
}

/* Into a sorted list, from which the last falls off when it has `most`. */
static size_t insert(struct candidate *list, size_t count, size_t most,
                     struct candidate candidate) {
    size_t at = count;
    for (; at > 0 && precedes(&candidate, &list[at - 1]); at--)
        if (at < most) list[at] = list[at - 1];
    if (at < most) list[at] = candidate;
    return MIN(count + 1, most);
}

/* The nearest objects that have been found so far. */
struct nearest {
    struct bvh_seeker seeker;
    const struct player *player;
    const struct interactor *interactor;
    struct candidate *at;
    size_t count, most;
};

static inline void consider(struct nearest *nearest, struct object *object) {
    double distance_m = reach_to(nearest->player->now.pos, nearest->interactor, &object->now.body);
    if (distance_m <= nearest->interactor->near_m + 1e-9)
        nearest->count =
            insert(nearest->at, nearest->count, nearest->most,
                   (struct candidate){object, TIER_ORDINARY, to_micrometres(distance_m)});
}

static void take(struct bvh_seeker *seeker, void *object) {
    consider(CONTAINER_OF(seeker, struct nearest, seeker), object);
}

static bool wants(struct bvh_seeker *seeker, double distance_m, const char *id) {
    const struct nearest *nearest = CONTAINER_OF(seeker, struct nearest, seeker);
    if (distance_m > nearest->interactor->near_m + 1e-6) return false;
    if (nearest->count < nearest->most) return true;
    const struct candidate *last = &nearest->at[nearest->count - 1];
    double order = to_micrometres(distance_m);
    return order < last->order || (order == last->order && strcmp(id, last->object->id) < 0);
}

/* A list for what must leave room for the nearest `kept` of `others`, so that a heap of coins does
 * not hide the lever or the corpse beneath it. */
static struct nearest list_beside(const struct nearest *others, size_t kept,
                                  struct candidate found[NEAR_OBJECTS_MAX]) {
    struct nearest list = *others;
    list.at = found;
    list.count = 0;
    list.most = others->most - MIN(others->count, kept);
    return list;
}

static void merge(struct nearest *into, const struct nearest *from) {
    for (size_t i = 0; i < from->count; i++)
        into->count = insert(into->at, into->count, into->most, from->at[i]);
}

static void add_spawned_and_dropped(struct nearest *nearest) {
    const struct room *room = nearest->player->now.room;
    struct candidate found[2][NEAR_OBJECTS_MAX];
    struct nearest added = list_beside(nearest, NEAR_LAYOUT_KEPT, found[0]);
    bvh_seek(&room->spawned_tree, &added.seeker);
    struct nearest dropped = list_beside(&added, NEAR_SPAWNED_KEPT, found[1]);
    bvh_seek(&room->dropped_tree, &dropped.seeker);
    merge(&added, &dropped);
    merge(nearest, &added);
}

static void search_players(struct nearest *players, double radius_m) {
    const struct player *viewer = players->player;
    struct vec3 pos = viewer->now.pos;
    double range_m = viewer->player_range_m;
    sweep_run run = sweep_find(&viewer->now.room->player_objects, pos.x - range_m, pos.x + range_m);
    EACH(const struct sweep_point, point, run) {
        double across = point->x - pos.x, along = point->z - pos.z;
        if (across * across + along * along > range_m * range_m) continue;
        struct object *object = CONTAINER_OF(point->member, struct object, among_players);
        if (object != viewer->object) consider(players, object);
        if (players->count == players->most)
            range_m = players->at[players->most - 1].order / 1e6 + radius_m + 1e-6;
    }
}

/* Returns how many it found. */
static size_t find_players(const struct world *world, struct player *viewer,
                           const struct interactor *interactor, bool walking,
                           struct candidate found[NEAR_PLAYERS_MAX]) {
    struct interactor within_reach = *interactor;
    within_reach.near_m =
        MIN(interactor->near_m, interactor->reach_m + interactor->reach_tolerance_m);
    viewer->player_range_m = within_reach.near_m + world->catalogue->player_radius_m;
    struct nearest players = {.player = viewer,
                              .interactor = &within_reach,
                              .at = found,
                              .most = walking ? 1 : NEAR_PLAYERS_MAX};
    if (walking && viewer->near_players[0]) consider(&players, viewer->near_players[0]->object);
    if (!players.count) search_players(&players, world->catalogue->player_radius_m);
    for (size_t i = 0; i < NEAR_PLAYERS_MAX; i++)
        viewer->near_players[i] = i < players.count ? found[i].object->bearer : NULL;
    return players.count;
}

static size_t find_nearest(struct world *world, struct player *player, bool walking,
                           const struct interactor *interactor, struct candidate *near) {
    const struct room *room = player->now.room;
    /* Their places are kept, so no heap of items hides a team-mate. */
    struct candidate players[NEAR_PLAYERS_MAX];
    size_t player_count = world->catalogue->has_player_objects
                              ? find_players(world, player, interactor, walking, players)
                              : 0;
    struct nearest nearest = {{player->now.pos, interactor->eye_height_m,
                               interactor->reach_metric == REACH_FLAT, wants, take,
                               interactor->near_m + 1e-6},
                              player,
                              interactor,
                              near,
                              0,
                              NEAR_OBJECTS_MAX - player_count};
    struct search search =
        search_circle(world, &room->layout_grid, player->now.pos, interactor->near_m);
    for (size_t i = search.first; i < search.end; i++)
        prefetch(world->found.at[i], OBJECT_BYTES_IN_VIEW);
    for (size_t i = search.first; i < search.end; i++) consider(&nearest, world->found.at[i]);
    search_end(world, search);
    if (room->added[QUOTA_OBJECTS]) add_spawned_and_dropped(&nearest);
    for (size_t i = 0; i < player_count; i++)
        nearest.count = insert(near, nearest.count, NEAR_OBJECTS_MAX, players[i]);
    return nearest.count;
}

static void favour(struct candidate *candidate, double order) {
    if (candidate->tier != TIER_FAVOURED || order < candidate->order) candidate->order = order;
    candidate->tier = TIER_FAVOURED;
}

/* A part that is hit counts for its parent too, just behind itself. */
static void rank_by_aim(const struct player *player, const struct interactor *interactor,
                        struct candidate *near, size_t count) {
    struct vec3 eye = reach_eye(player->now.pos, interactor),
                from = player->has_camera ? player->camera : eye;
    double length_m = vec3_distance(from, eye) + interactor->near_m + interactor->eye_height_m,
           fraction;
    struct vec3 to = vec3_add(from, vec3_scale(player->now.look, length_m));
    for (size_t i = 0; i < count; i++) near[i].tier = TIER_UNDETECTED;
    for (size_t i = 0; i < count; i++) {
        if (!body_crossed(&near[i].object->now.body, from, to, interactor->aim_radius_m, &fraction))
            continue;
        double order = to_micrometres(fraction * length_m);
        favour(&near[i], order);
        for (size_t j = 0; j < count; j++)
            if (text_equal(near[j].object->id, near[i].object->now.placed->attached_to))
                favour(&near[j], order + 1);
    }
}

static void rank_by_focus(struct world *world, const struct player *player,
                          const struct interactor *interactor, struct candidate *near,
                          size_t count) {
    bool never_made = !world->focus.sector.middle.z;
    if (never_made || world->focus.half_angle_deg != interactor->focus_half_angle_deg) {
        world->focus.half_angle_deg = interactor->focus_half_angle_deg;
        world->focus.sector = sector_about(0, interactor->focus_half_angle_deg);
    }
    for (size_t i = 0; i < count; i++)
        near[i].tier = body_is_ahead(&near[i].object->now.body, player->now.pos, player->now.look,
                                     &world->focus.sector)
                           ? TIER_FAVOURED
                           : TIER_ORDINARY;
}

static void rank_by_overlap(const struct player *player, const struct interactor *interactor,
                            struct candidate *near, size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct body trigger = {near[i].object->now.body.frame, near[i].object->now.placed->trigger};
        bool inside = trigger.shape.kind != SHAPE_NONE &&
                      reach_stands_in(player->now.pos, interactor, &trigger);
        near[i].tier = inside ? TIER_FAVOURED : TIER_UNDETECTED;
    }
}

size_t detection_find(struct world *world, struct player *player, bool walking,
                      const struct interactor *interactor,
                      struct candidate near[NEAR_OBJECTS_MAX]) {
    size_t count = find_nearest(world, player, walking, interactor, near);
    switch (interactor->detection) {
    case DETECTION_FOCUSED: rank_by_focus(world, player, interactor, near, count); break;
    case DETECTION_AIM: rank_by_aim(player, interactor, near, count); break;
    case DETECTION_OVERLAP: rank_by_overlap(player, interactor, near, count); break;
    default: return count;
    }
    for (size_t i = 1; i < count; i++) insert(near, i, NEAR_OBJECTS_MAX, near[i]);
    return count;
}
