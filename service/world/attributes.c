#include "world/attributes.h"

#include "world/actions.h"
#include "world/character.h"
#include "world/facts.h"
#include "world/journal.h"

/* The value of a FACT_UNSETTLED, which lasts while its attribute has a modifier or a fall to come.
 */
enum { MIN_NOT_FIRED, MIN_FIRED };

/* The base may go as far as it could with no modifier, or further if the value then can. */
struct base {
    double value, min, max, modifier;
};

static double saved_base(const struct player *player, const struct attribute *attribute) {
    return fact_value(player->facts, FACT_ATTRIBUTE, attribute->id, attribute->start);
}

static struct base base_of(const struct scene *scene, const struct attribute *attribute) {
    double modifier = attribute_modifier(scene->world, scene->player, attribute);
    double min = fmin(attribute->min, attribute->min - modifier);
    double max = fmax(attribute->max, attribute->max - modifier);
    return (struct base){clamp(saved_base(scene->player, attribute), min, max), min, max, modifier};
}

static bool is_down(const struct scene *scene, const struct attribute *attribute) {
    return attribute_value(scene->world, scene->player, attribute) <= attribute->min;
}

static bool min_has_fired(const struct player *player, const struct attribute *attribute) {
    return fact_value(player->facts, FACT_UNSETTLED, attribute->id, MIN_NOT_FIRED) == MIN_FIRED;
}

static void note_unsettled(const struct scene *scene, const struct attribute *attribute,
                           bool fired) {
    struct player *player = scene->player;
    double state = fired ? MIN_FIRED : MIN_NOT_FIRED;
    if (fact_value(player->facts, FACT_UNSETTLED, attribute->id, -1) != state)
        fact_set(scene->world, &player->entity, FACT_UNSETTLED, attribute->id, state);
}

static struct scene scene_of_fall(const struct scene *scene, const struct attribute *attribute) {
    struct scene fallen = *scene;
    fallen.object = NULL;
    fallen.side = NULL;
    fallen.urgency = attribute->damage ? URGENCY_DEATH : URGENCY_MINIMUM;
    fallen.unpaid = false;
    if (!fallen.billed) fallen.billed = scene->player->id;
    return fallen;
}

static bool set_base(const struct scene *scene, const struct attribute *attribute,
                     const struct base *base, double to) {
    struct player *player = scene->player;
    to = as_quantity(to);
    if (to == base->value) return true;
    /* Somebody whom a modifier alone has brought down falls at the next hurt. */
    bool had_fallen = is_down(scene, attribute) &&
                      (base->value <= attribute->min || min_has_fired(player, attribute));
    fact_set(scene->world, &player->entity, FACT_ATTRIBUTE, attribute->id, to);
    bool lowered = to < base->value, down = is_down(scene, attribute);
    if (base->modifier != 0) note_unsettled(scene, attribute, down && (lowered || had_fallen));
    if (!lowered) return true;

    if (attribute->damage && player->use && player->use != scene->use) {
        journal_save(scene->world, &player->use->entity);
        player->use->hurt = true;
    }
    if (!down || had_fallen) return true;
    struct scene fallen = scene_of_fall(scene, attribute);
    return wiring_fire(&fallen, attribute->on, "min", "");
}

bool attribute_add(const struct scene *scene, const struct attribute *attribute, double amount) {
    struct base base = base_of(scene, attribute);
    return set_base(scene, attribute, &base, clamp(base.value + amount, base.min, base.max));
}

bool attribute_set(const struct scene *scene, const struct attribute *attribute, double value) {
    struct base base = base_of(scene, attribute);
    double to = value >= attribute->max   ? base.max
                : value <= attribute->min ? base.min
                                          : value - base.modifier;
    /* Whoever is revived under a modifier must not fall again when it goes. */
    if (value > attribute->min && to <= attribute->min && wiring_has(attribute->on, "min", ""))
        to = value;
    return set_base(scene, attribute, &base, to);
}

bool attributes_unsettled(const struct player *player) {
    const struct fact *fact = player->facts;
    while (fact && fact->kind != FACT_UNSETTLED) fact = fact->next;
    return fact;
}

static void settle(const struct scene *scene, const struct attribute *attribute) {
    struct player *player = scene->player;
    struct base base = base_of(scene, attribute);
    if (base.value != saved_base(player, attribute))
        fact_set(scene->world, &player->entity, FACT_ATTRIBUTE, attribute->id, base.value);

    bool down = is_down(scene, attribute), fired = min_has_fired(player, attribute);
    bool falls = down && !fired && base.value <= attribute->min;
    /* The wiring would miss its room, so it waits for the player to join one. */
    if (falls && !player->room) return;
    if (base.modifier == 0)
        fact_unset(scene->world, &player->entity, FACT_UNSETTLED, attribute->id);
    else
        note_unsettled(scene, attribute, down && (fired || falls));
    if (!falls) return;

    struct scene fallen = scene_of_fall(scene, attribute);
    if (++player->late_falls > ACTION_DEPTH_MAX)
        fault(scene, "`min` wiring set off more of itself %d times over. Is there a loop?",
              ACTION_DEPTH_MAX);
    else
        wiring_attempt(&fallen, attribute->on, "min", "");
}

void attributes_settle(struct world *world, struct player *player) {
    struct refusal refusal;
    struct scene scene = scene_of_player(world, player, "effect", &refusal);
    EACH(const struct attribute, attribute, world->catalogue->attributes)
        if (fact_among(player->facts, FACT_UNSETTLED, attribute->id)) settle(&scene, attribute);
}
