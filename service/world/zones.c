#include "world/zones.h"

#include "base/text.h"
#include "world/actions.h"
#include "world/character.h"
#include "world/facts.h"
#include "world/journal.h"
#include "world/space.h"

/* Just more than geometry forgives as a graze. */
static const double TOUCH_M = 2e-6;

static bool recorded_in(const struct player *player, const struct zone *zone) {
    return fact_among(player->facts, FACT_ZONE, zone->id) != NULL;
}

static void cross(const struct scene *scene, const struct zone *zone, bool entering) {
    struct player *player = scene->player;
    journal_save(scene->world, &player->entity);
    if (entering)
        fact_set(scene->world, &player->entity, FACT_ZONE, zone->id, 1);
    else
        fact_unset(scene->world, &player->entity, FACT_ZONE, zone->id);

    struct scene inner = *scene;
    inner.object = NULL;
    inner.side = NULL;
    inner.cause = "zone";
    wiring_attempt(&inner, zone->on, entering ? "enter" : "exit", "");
}

const struct zone *zone_find(const struct layout *layout, const char *id) {
    EACH(const struct zone, zone, layout->zones)
        if (text_equal(zone->id, id)) return zone;
    return NULL;
}

/* Wiring may change the player's facts, so the names are taken first. */
static void leave_zones(const struct scene *scene, const struct interactor *unless_inside) {
    struct player *player = scene->player;
    size_t count = 0;
    for (const struct fact *fact = player->facts; fact; fact = fact->next)
        count += fact->kind == FACT_ZONE;
    if (!count) return;
    const char **names = ARENA_NEW(&scene->world->scratch, const char *, count);
    count = 0;
    for (const struct fact *fact = player->facts; fact; fact = fact->next)
        if (fact->kind == FACT_ZONE) names[count++] = fact->name;

    for (size_t i = 0; i < count; i++) {
        const struct zone *zone = zone_find(scene->room->layout, names[i]);
        if (!zone)
            fact_unset(scene->world, &player->entity, FACT_ZONE, names[i]);
        else if (recorded_in(player, zone) &&
                 !(unless_inside && player_stands_in(player, unless_inside, &zone->body)))
            cross(scene, zone, false);
    }
}

/* A quick step can pass right over a narrow plate, or along the seam between two. */
static bool stepped_over(const struct zone *zone, struct vec3 from, struct vec3 to,
                         const struct interactor *interactor) {
    double height_m = interactor->eye_height_m, fraction;
    if (body_distance(&zone->body, from, height_m) < 1e-9) return false;
    double level_m = clamp(body_centre(&zone->body).y - to.y, 0, height_m);
    return body_crossed(&zone->body, vec3_raised(from, level_m), vec3_raised(to, level_m), TOUCH_M,
                        &fraction);
}

void zones_update(const struct scene *scene, const struct vec3 *walked_from) {
    struct world *world = scene->world;
    struct player *player = scene->player;
    const struct layout *layout = scene->room->layout;
    if (!layout->zones.count && walked_from) return;
    struct interactor interactor = interactor_of(world, player);
    struct vec3 to = player->pos;
    leave_zones(scene, &interactor);

    struct search zones = search_grid(world, &layout->zone_grid,
                                      rect_around(walked_from ? *walked_from : to, to, 1e-6));
    /* If wiring teleports the player, that has seen to their zones. */
    for (size_t i = zones.first; i < zones.end && vec3_equal(player->pos, to); i++) {
        const struct zone *zone = world->found.at[i];
        if (!zone->on.count || recorded_in(player, zone)) continue;
        if (player_stands_in(player, &interactor, &zone->body)) {
            cross(scene, zone, true);
        } else if (walked_from && stepped_over(zone, *walked_from, to, &interactor)) {
            cross(scene, zone, true);
            if (recorded_in(player, zone) && vec3_equal(player->pos, to)) cross(scene, zone, false);
        }
    }
    search_end(world, zones);
}

void zones_leave_all(const struct scene *scene) {
    leave_zones(scene, NULL);
}
