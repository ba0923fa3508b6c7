/* Only zones with wiring are tracked. Standing in one is a saved fact, so that neither `enter`
 * nor `exit` fires twice across a restart. */
#include "world/rules/rules.h"

/* Just more than geometry forgives as a graze. */
static const double TOUCH_M = 2e-6;

static bool recorded_in(const struct player *player, const struct zone *zone) {
    return fact_find(player->facts, FACT_ZONE, zone->id) != NULL;
}

static void cross(const struct context *context, const struct zone *zone, bool entering) {
    struct player *player = context->player;
    journal_include(context->world, &player->entity);
    if (entering)
        fact_set(context->world, &player->entity, FACT_ZONE, zone->id, 1);
    else
        fact_unset(context->world, &player->entity, FACT_ZONE, zone->id);

    struct context inner = *context;
    inner.object = NULL;
    inner.side = NULL;
    inner.cause = "zone";
    wiring_fire_isolated(&inner, zone->on, entering ? "enter" : "exit", "");
}

/* Wiring may change the player's facts, so the names are taken first. */
static void leave_zones(const struct context *context, const struct interactor *unless_inside) {
    struct player *player = context->player;
    size_t count = 0;
    for (const struct fact *fact = player->facts; fact; fact = fact->next)
        count += fact->kind == FACT_ZONE;
    if (!count) return;
    const char **names = SCRATCH(context->world, const char *, count);
    count = 0;
    for (const struct fact *fact = player->facts; fact; fact = fact->next)
        if (fact->kind == FACT_ZONE) names[count++] = fact->name;

    for (size_t i = 0; i < count; i++) {
        const struct zone *zone = layout_find_zone(context->room->layout, names[i]);
        if (!zone)
            fact_unset(context->world, &player->entity, FACT_ZONE, names[i]);
        else if (recorded_in(player, zone) &&
                 !(unless_inside &&
                   reach_stands_in(read_position(context), unless_inside, &zone->body)))
            cross(context, zone, false);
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

void zones_update(const struct context *context, const struct vec3 *walked_from) {
    struct world *world = context->world;
    struct player *player = context->player;
    const struct layout *layout = context->room->layout;
    if (!layout->zones.count && walked_from) return;
    struct interactor interactor = character_interactor(world, player);
    struct vec3 to = read_position(context);
    leave_zones(context, &interactor);

    struct search zones = search_grid(world, &layout->zone_grid,
                                      rect_around(walked_from ? *walked_from : to, to, 1e-6));
    /* If wiring teleports the player, that has seen to their zones. */
    for (size_t i = zones.first; i < zones.end && vec3_equal(read_position(context), to); i++) {
        const struct zone *zone = world->found.at[i];
        if (!zone->on.count || recorded_in(player, zone)) continue;
        if (reach_stands_in(read_position(context), &interactor, &zone->body)) {
            cross(context, zone, true);
        } else if (walked_from && stepped_over(zone, *walked_from, to, &interactor)) {
            cross(context, zone, true);
            if (recorded_in(player, zone) && vec3_equal(read_position(context), to))
                cross(context, zone, false);
        }
    }
    search_end(world, zones);
}

void zones_leave_all(const struct context *context) {
    leave_zones(context, NULL);
}

static bool lies_in(const struct zone *zone, const struct body *item) {
    return body_distance(&zone->body, item->frame.pos, item->shape.size.y) < 1e-9;
}

void zones_note_item(const struct context *context, struct object *object,
                     const struct body *from) {
    struct world *world = context->world;
    const struct layout *layout = object->room->layout;
    if (!layout->zones.count || !object->now.placed->stack.item) return;
    struct vec3 pos = object->now.body.frame.pos;
    struct search zones = search_grid(world, &layout->zone_grid, rect_around(pos, pos, 1e-6));
    for (size_t i = zones.first; i < zones.end; i++) {
        const struct zone *zone = world->found.at[i];
        if (wiring_has(zone->on, "item_enter", "") && lies_in(zone, &object->now.body) &&
            !(from && lies_in(zone, from)))
            VEC_PUSH(world->journal.landings, (struct landing){zone, object, context->initiator});
    }
    search_end(world, zones);
}

static void fire_landing(struct world *world, struct landing landing, int generation) {
    struct room *room = landing.object->room;
    if (!object_is_here(&landing.object->now)) return;
    struct refusal refusal;
    struct context context = landing.player && landing.player->now.room == room
                                 ? context_for_player(world, landing.player, "zone", &refusal)
                                 : context_for_room(world, room, "zone", &refusal);
    context.object = landing.object;
    if (generation < ACTION_DEPTH_MAX)
        wiring_fire_isolated(&context, landing.zone->on, "item_enter", "");
    else
        context_fault(&context,
                      "`item_enter` laid more items in zones %d times over. Is there a loop?",
                      ACTION_DEPTH_MAX);
}

void zones_fire_landings(struct world *world, int generation) {
    struct journal *journal = &world->journal;
    size_t count = journal->landings.count;
    for (size_t i = 0; i < count; i++) fire_landing(world, journal->landings.at[i], generation);
    journal->landings.count -= count;
    memmove(journal->landings.at, journal->landings.at + count,
            journal->landings.count * sizeof *journal->landings.at);
}
