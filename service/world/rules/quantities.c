/* Attributes and variables, read and written alike. */
#include "world/rules/rules.h"

static bool find_var(struct entity *owner, var_list starts, const char *name,
                     struct quantity_ref *ref) {
    double start = 0;
    EACH(const struct var, var, starts)
        if (text_equal(var->name, name)) start = var->value.number;
    double value = fact_value(*facts_of(owner), FACT_VAR, name, start);
    *ref = (struct quantity_ref){owner, NULL, name, value, -INFINITY, INFINITY};
    return true;
}

static bool find_attribute(const struct context *context, const char *name,
                           struct quantity_ref *ref) {
    const struct attribute *attribute = catalogue_attribute(context->world->catalogue, name);
    if (!attribute) return false;
    double value = character_attribute(context->world, context->player, attribute);
    *ref = (struct quantity_ref){&context->player->entity, attribute,     name, value,
                                 attribute->min,           attribute->max};
    return true;
}

bool quantity_find(const struct context *context, const struct quantity *quantity,
                   struct quantity_ref *ref) {
    const char *name = quantity->name;
    struct player *player = context->player;
    struct room *room = context->room;
    switch (quantity->kind) {
    case QUANTITY_ATTRIBUTE: return player && find_attribute(context, name, ref);
    case QUANTITY_PLAYER_VAR: return player && find_var(&player->entity, (var_list){0}, name, ref);
    case QUANTITY_ROOM_VAR: return room && find_var(&room->entity, room->layout->vars, name, ref);
    default: {
        struct object *object = read_object(context, quantity->object);
        return object && find_var(&object->entity, object->now.placed->vars, name, ref);
    }
    }
}

bool quantity_require(const struct context *context, const struct quantity *quantity,
                      struct quantity_ref *ref) {
    if (quantity_find(context, quantity, ref)) return true;
    if (quantity->kind == QUANTITY_OBJECT_VAR)
        context_no_object(context, quantity->object);
    else
        context_refuse_or_fault(context, REASON_BAD_REQUEST, "Nothing here has a '%s'.",
                                quantity->name);
    return false;
}

static bool set_var(const struct context *context, const struct quantity_ref *ref, double value) {
    struct entity *owner = ref->owner;
    value = value_clamped(value);
    if (value == ref->value) return true;
    if (owner->kind == ENTITY_OBJECT && !object_is_here(&((struct object *)owner)->now))
        return true;
    size_t others = 0;
    for (const struct fact *fact = *facts_of(owner); fact; fact = fact->next)
        others += fact->kind == FACT_VAR && !text_equal(fact->name, ref->name);
    if (others >= FACTS_PER_OWNER_MAX)
        return context_refuse_or_fault(context, REASON_LIMIT_REACHED,
                                       "'%s' would be one more than %d variables.", ref->name,
                                       FACTS_PER_OWNER_MAX);
    fact_set(context->world, owner, FACT_VAR, ref->name, value);
    return true;
}

bool quantity_add(const struct context *context, const struct quantity_ref *ref, double amount) {
    return ref->attribute ? attribute_add(context, ref->attribute, amount)
                          : set_var(context, ref, ref->value + amount);
}

bool quantity_set(const struct context *context, const struct quantity_ref *ref, double value) {
    return ref->attribute ? attribute_set(context, ref->attribute, value)
                          : set_var(context, ref, value);
}
