#include "world/quantity.h"

#include "base/text.h"
#include "world/attributes.h"
#include "world/character.h"
#include "world/facts.h"
#include "world/index.h"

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

static bool set_var(const struct scene *scene, const struct gauge *gauge, double value) {
    struct entity *owner = gauge->owner;
    value = as_quantity(value);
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

bool gauge_add(const struct scene *scene, const struct gauge *gauge, double amount) {
    return gauge->attribute ? attribute_add(scene, gauge->attribute, amount)
                            : set_var(scene, gauge, gauge->value + amount);
}

bool gauge_set(const struct scene *scene, const struct gauge *gauge, double value) {
    return gauge->attribute ? attribute_set(scene, gauge->attribute, value)
                            : set_var(scene, gauge, value);
}
