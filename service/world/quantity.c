#include "world/quantity.h"

#include "base/text.h"
#include "world/actions.h"
#include "world/character.h"
#include "world/facts.h"
#include "world/index.h"
#include "world/journal.h"

/* Well inside what a double counts exactly, and what JSON readers accept. */
static const double QUANTITY_MAX = 1e15;

static bool find_var(struct entity *owner, var_list starts, const char *name, struct gauge *gauge) {
    double start = 0;
    EACH(const struct var, var, starts)
        if (text_equal(var->name, name)) start = var->start;
    double value = fact_value(*facts_of(owner), FACT_VAR, name, start);
    *gauge = (struct gauge){owner, NULL, name, value, -INFINITY, INFINITY};
    return true;
}

static bool find_attribute(const struct scene *scene, const char *name, struct gauge *gauge) {
    const struct attribute *attribute = catalogue_attribute(scene->world->catalogue, name);
    if (!attribute) return false;
    double value = attribute_value(scene->world, scene->player, attribute);
    *gauge = (struct gauge){&scene->player->entity, attribute,     name, value,
                            attribute->min,         attribute->max};
    return true;
}

bool gauge_find(const struct scene *scene, const struct quantity *quantity, struct gauge *gauge) {
    const char *name = quantity->name;
    struct player *player = scene->player;
    struct room *room = scene->room;
    switch (quantity->kind) {
    case QUANTITY_ATTRIBUTE: return player && find_attribute(scene, name, gauge);
    case QUANTITY_PLAYER_VAR:
        return player && find_var(&player->entity, (var_list){0}, name, gauge);
    case QUANTITY_ROOM_VAR: return room && find_var(&room->entity, room->layout->vars, name, gauge);
    default: {
        struct object *object = scene_object(scene, quantity->object);
        return object && find_var(&object->entity, object->placed->vars, name, gauge);
    }
    }
}

bool gauge_require(const struct scene *scene, const struct quantity *quantity,
                   struct gauge *gauge) {
    if (gauge_find(scene, quantity, gauge)) return true;
    if (quantity->kind == QUANTITY_OBJECT_VAR)
        no_such_object(scene, quantity->object);
    else
        misfit(scene, REASON_BAD_REQUEST, "Nothing here has a '%s'.", quantity->name);
    return false;
}

static double rounded(double value) {
    return clamp(without_dust(value), -QUANTITY_MAX, QUANTITY_MAX);
}

static bool set_var(const struct scene *scene, const struct gauge *gauge, double value) {
    struct entity *owner = gauge->owner;
    value = rounded(value);
    if (value == gauge->value) return true;
    if (owner->kind == ENTITY_OBJECT && !object_here((struct object *)owner)) return true;
    size_t others = 0;
    for (const struct fact *fact = *facts_of(owner); fact; fact = fact->next)
        others += fact->kind == FACT_VAR && !text_equal(fact->name, gauge->name);
    if (others >= FACTS_PER_OWNER_MAX)
        return misfit(scene, REASON_LIMIT_REACHED, "'%s' would be one more than %d variables.",
                      gauge->name, FACTS_PER_OWNER_MAX);
    fact_set(scene->world, owner, FACT_VAR, gauge->name, value);
    return true;
}

/* What is saved is the base, to which effects add. It keeps whatever a modifier pushes past a
 * limit, so that the modifier's going takes back no more than its coming gave. */
static bool set_base(const struct scene *scene, const struct gauge *gauge, double from, double to) {
    struct world *world = scene->world;
    struct player *player = scene->player;
    const struct attribute *attribute = gauge->attribute;
    to = rounded(to);
    if (to == from) return true;
    fact_set(world, &player->entity, FACT_ATTRIBUTE, attribute->id, to);
    if (to > from) return true;

    if (attribute->damage && player->use && player->use != scene->use) {
        journal_save(world, &player->use->entity);
        player->use->hurt = true;
    }
    if (gauge->value <= gauge->min || attribute_value(world, player, attribute) > gauge->min)
        return true;
    struct scene fallen = *scene;
    fallen.object = NULL;
    fallen.side = NULL;
    fallen.urgency = URGENCY_DEATH;
    if (!fallen.billed) fallen.billed = player->id;
    return wiring_fire(&fallen, attribute->on, "min", "");
}

/* The base may go as far as it could with no modifier, or further if the value then can. */
struct base {
    double value, min, max, modifier;
};

static struct base base_of(const struct scene *scene, const struct gauge *gauge) {
    double modifier = attribute_modifier(scene->world, scene->player, gauge->attribute);
    double min = fmin(gauge->min, gauge->min - modifier);
    double max = fmax(gauge->max, gauge->max - modifier);
    double saved =
        fact_value(scene->player->facts, FACT_ATTRIBUTE, gauge->name, gauge->attribute->start);
    return (struct base){clamp(saved, min, max), min, max, modifier};
}

bool gauge_add(const struct scene *scene, const struct gauge *gauge, double amount) {
    if (!gauge->attribute) return set_var(scene, gauge, gauge->value + amount);
    struct base base = base_of(scene, gauge);
    return set_base(scene, gauge, base.value, clamp(base.value + amount, base.min, base.max));
}

bool gauge_set(const struct scene *scene, const struct gauge *gauge, double value) {
    if (!gauge->attribute) return set_var(scene, gauge, value);
    struct base base = base_of(scene, gauge);
    double to = value >= gauge->max   ? base.max
                : value <= gauge->min ? base.min
                                      : value - base.modifier;
    return set_base(scene, gauge, base.value, to);
}
