/* Changing a player's attributes. What is saved is a base, to which effects add. The base keeps
 * whatever a modifier pushes past a limit, so that its going takes back no more than its coming
 * gave. If only a modifier kept it above the minimum, `min` wiring fires when that goes. */
#include "world/rules/rules.h"

/* The value of a FACT_UNSETTLED, which lasts while its attribute has a modifier, or `min`
 * wiring still to fire. */
enum { MIN_NOT_FIRED, MIN_FIRED };

/* The base may go as far as it could with no modifier, or further if the value then can. */
struct base {
    double value, min, max, modifier;
    bool modified; /* It, or its maximum, has a modifier. */
};

static double saved_base(const struct player *player, const struct attribute *attribute) {
    return fact_value(player->facts, FACT_ATTRIBUTE, attribute->id, attribute->start);
}

static struct base base_of(const struct context *context, const struct attribute *attribute) {
    double modifier = character_modifier(context->world, context->player, attribute);
    double min = fmin(attribute->min, attribute->min - modifier);
    double limit = character_max(context->world, context->player, attribute),
           max = fmax(limit, limit - modifier);
    return (struct base){clamp(saved_base(context->player, attribute), min, max), min, max,
                         modifier, modifier != 0 || limit != attribute->max};
}

static bool is_at_minimum(const struct context *context, const struct attribute *attribute) {
    return character_attribute(context->world, context->player, attribute) <= attribute->min;
}

static bool min_has_fired(const struct player *player, const struct attribute *attribute) {
    return fact_value(player->facts, FACT_UNSETTLED, attribute->id, MIN_NOT_FIRED) == MIN_FIRED;
}

static void note_unsettled(const struct context *context, const struct attribute *attribute,
                           bool fired) {
    struct player *player = context->player;
    double state = fired ? MIN_FIRED : MIN_NOT_FIRED;
    if (fact_value(player->facts, FACT_UNSETTLED, attribute->id, -1) != state)
        fact_set(context->world, &player->entity, FACT_UNSETTLED, attribute->id, state);
}

static struct context context_for_minimum(const struct context *context,
                                          const struct attribute *attribute) {
    struct context at_minimum = context_with_instance(context, NULL, 0);
    at_minimum.object = NULL;
    at_minimum.own_cause = NULL;
    at_minimum.side = NULL;
    at_minimum.mode = attribute->damage ? APPLY_FOR_DEATH : APPLY_FOR_MINIMUM;
    at_minimum.price_skipped = false;
    if (!at_minimum.quota_player) at_minimum.quota_player = context->player->id;
    return at_minimum;
}

bool attribute_lowered(const struct context *context, const struct attribute *attribute,
                       bool reached_min) {
    struct player *player = context->player;
    if (attribute->damage && player->use && player->use != context->use)
        EDIT(context->world, player->use, next) next->hurt = true;
    if (!reached_min) return true;
    struct context at_minimum = context_for_minimum(context, attribute);
    return wiring_fire(&at_minimum, attribute->on, "min", "");
}

static bool set_base(const struct context *context, const struct attribute *attribute,
                     const struct base *base, double to) {
    struct player *player = context->player;
    to = value_clamped(to);
    if (to == base->value) return true;
    /* If a modifier alone brought it to the minimum, the wiring fires when it is next lowered. */
    bool had_fired = is_at_minimum(context, attribute) &&
                     (base->value <= attribute->min || min_has_fired(player, attribute));
    fact_set(context->world, &player->entity, FACT_ATTRIBUTE, attribute->id, to);
    bool lowered = to < base->value, at_min = is_at_minimum(context, attribute);
    if (base->modified) note_unsettled(context, attribute, at_min && (lowered || had_fired));
    return !lowered || attribute_lowered(context, attribute, at_min && !had_fired);
}

bool attribute_add(const struct context *context, const struct attribute *attribute,
                   double amount) {
    struct base base = base_of(context, attribute);
    return set_base(context, attribute, &base, clamp(base.value + amount, base.min, base.max));
}

bool attribute_set(const struct context *context, const struct attribute *attribute, double value) {
    struct base base = base_of(context, attribute);
    double to = value >= character_max(context->world, context->player, attribute) ? base.max
                : value <= attribute->min                                          ? base.min
                                          : value - base.modifier;
    /* Whoever is revived under a modifier must not die again when it goes. */
    if (value > attribute->min && to <= attribute->min && wiring_has(attribute->on, "min", ""))
        to = value;
    return set_base(context, attribute, &base, to);
}

bool attributes_need_settling(const struct player *player) {
    const struct fact *fact = player->facts;
    while (fact && fact->kind != FACT_UNSETTLED) fact = fact->next;
    return fact;
}

static void settle(const struct context *context, const struct attribute *attribute) {
    struct player *player = context->player;
    struct base base = base_of(context, attribute);
    if (base.value != saved_base(player, attribute))
        fact_set(context->world, &player->entity, FACT_ATTRIBUTE, attribute->id, base.value);

    bool at_min = is_at_minimum(context, attribute), fired = min_has_fired(player, attribute);
    bool fires = at_min && !fired && base.value <= attribute->min;
    /* The wiring would miss its room, so it waits for the player to join one. */
    if (fires && !player->now.room) return;
    if (!base.modified)
        fact_unset(context->world, &player->entity, FACT_UNSETTLED, attribute->id);
    else
        note_unsettled(context, attribute, at_min && (fired || fires));
    if (!fires) return;

    struct context at_minimum = context_for_minimum(context, attribute);
    if (++player->late_min_count > ACTION_DEPTH_MAX)
        context_fault(context,
                      "`min` wiring set off more of itself %d times over. Is there a loop?",
                      ACTION_DEPTH_MAX);
    else
        wiring_fire_isolated(&at_minimum, attribute->on, "min", "");
}

void attributes_settle(struct world *world, struct player *player) {
    struct refusal refusal;
    struct context context = context_for_player(world, player, "effect", &refusal);
    EACH(const struct attribute, attribute, world->catalogue->attributes)
        if (fact_find(player->facts, FACT_UNSETTLED, attribute->id)) settle(&context, attribute);
}
