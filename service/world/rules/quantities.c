/* Attributes and variables, read and written alike. */
#include "world/rules/items/items.h"

static bool find_var(struct entity *owner, var_list starts, text_list show, const char *name,
                     struct quantity_ref *ref) {
    const struct fact *fact = fact_find(*facts_of(owner), FACT_VAR, name);
    const struct var *start = fact ? NULL : vars_find(starts, name);
    struct scalar value = fact    ? (struct scalar){fact->now.value, fact->now.text}
                          : start ? start->value
                                  : (struct scalar){0};
    *ref = (struct quantity_ref){owner,
                                 NULL,
                                 name,
                                 value.number,
                                 -INFINITY,
                                 INFINITY,
                                 value.text,
                                 !fact && !start,
                                 text_listed(show, name)};
    return true;
}

static bool find_attribute(const struct context *context, const char *name,
                           struct quantity_ref *ref) {
    const struct attribute *attribute = catalogue_attribute(context->world->catalogue, name);
    if (!attribute) return false;
    double value = character_attribute(context->world, context->player, attribute);
    *ref = (struct quantity_ref){&context->player->entity,
                                 attribute,
                                 name,
                                 value,
                                 attribute->min,
                                 character_max(context->world, context->player, attribute),
                                 .shown = true};
    return true;
}

static bool find_store_var(const struct context *context, const struct quantity *quantity,
                           struct quantity_ref *ref) {
    struct shared_store *store = store_resolve(context, &quantity->store);
    struct store_kind kind = store && store->kind ? *store->kind : (struct store_kind){0};
    return store && find_var(&store->entity, kind.vars, kind.show, quantity->name, ref);
}

static bool find_by_kind(const struct context *context, const struct quantity *quantity,
                         struct quantity_ref *ref) {
    const char *name = quantity->name;
    struct player *player = context->player;
    struct room *room = context->room;
    switch (quantity->kind) {
    case QUANTITY_ATTRIBUTE: return player && find_attribute(context, name, ref);
    case QUANTITY_PLAYER_VAR:
        return player && find_var(&player->entity, context->world->catalogue->vars,
                                  context->world->catalogue->show, name, ref);
    case QUANTITY_ROOM_VAR:
        return room && find_var(&room->entity, room->layout->vars, room->layout->show, name, ref);
    case QUANTITY_STORE_VAR: return find_store_var(context, quantity, ref);
    default: {
        struct object *object = read_object(context, quantity->object);
        return object && find_var(&object->entity, object->now.placed->vars,
                                  object->now.placed->interactable->show, name, ref);
    }
    }
}

bool quantity_find(const struct context *context, const struct quantity *quantity,
                   struct quantity_ref *ref) {
    if (!find_by_kind(context, quantity, ref)) return false;
    read_set_note(context->world, ref->owner, ref->name);
    return true;
}

bool quantity_require(const struct context *context, const struct quantity *quantity,
                      struct quantity_ref *ref) {
    if (quantity_find(context, quantity, ref)) return true;
    if (quantity->kind == QUANTITY_OBJECT_VAR)
        context_no_object(context, quantity->object);
    else if (quantity->kind != QUANTITY_STORE_VAR) /* Finding a store says why it failed. */
        context_refuse_or_fault(context, REASON_BAD_REQUEST, "Nothing here has a '%s'.",
                                quantity->name);
    return false;
}

static bool set_var(const struct context *context, const struct quantity_ref *ref,
                    struct scalar value) {
    struct entity *owner = ref->owner;
    value.number = value_clamped(value.number);
    if (scalars_equal(value, (struct scalar){ref->value, ref->text})) return true;
    if (owner->kind == ENTITY_OBJECT && !object_is_here(&((struct object *)owner)->now))
        return true;
    size_t others = 0;
    for (const struct fact *fact = *facts_of(owner); fact; fact = fact->next)
        others += fact->kind == FACT_VAR && !text_equal(fact->name, ref->name);
    if (others >= FACTS_PER_OWNER_MAX)
        return context_refuse_or_fault(context, REASON_LIMIT_REACHED,
                                       "'%s' would be one more than %d variables.", ref->name,
                                       FACTS_PER_OWNER_MAX);
    fact_set_scalar(context->world, owner, FACT_VAR, ref->name, value);
    return true;
}

bool quantity_add(const struct context *context, const struct quantity_ref *ref, double amount) {
    if (ref->text) return value_refuse_text(context, ref->name);
    return ref->attribute ? attribute_add(context, ref->attribute, amount)
                          : set_var(context, ref, (struct scalar){ref->value + amount});
}

bool quantity_refuse_limit(const struct context *context, const char *name, double from, double to,
                           double limit) {
    /* Past 2^53 a double may not tell `to` from the limit. */
    enum reason reason =
        to < limit || (to == limit && to < from) ? REASON_NOT_ENOUGH : REASON_NO_ROOM;
    if (!name) return context_refuse(context, reason, "That would go past a limit.");
    if (to == limit) /* Then the sum cannot be shown either. */
        return context_refuse(context, reason, "That would take %s past %.16g.", name, limit);
    context_refuse(context, reason, "That would take %s from %.16g to %.16g; the limit is %.16g.",
                   name, from, to, limit);
    refusal_add_number(context->refusal, "value", to);
    refusal_add_number(context->refusal, "limit", limit);
    return false;
}

static bool adjust_number(const struct context *context, const struct action *action,
                          const struct quantity_ref *ref, double amount) {
    if (ref->attribute && ref->attribute->ledger)
        return money_adjust(context, ref->attribute, action->relative, (int64_t)floor(amount));
    double value = value_rounded(action->relative ? ref->value + amount : amount);
    /* A variable has no limits, but a strict price must not overdraw it. */
    double min = ref->attribute || value >= ref->value ? ref->min : 0;
    bool told = ref->shown || context->trusted || ref->owner->kind != ENTITY_STORE;
    if (action->strict && (value < min || value > ref->max))
        return quantity_refuse_limit(context, told ? ref->name : NULL, ref->value, value,
                                     value < min ? min : ref->max);
    if (action->relative) return quantity_add(context, ref, amount);
    return ref->attribute ? attribute_set(context, ref->attribute, amount)
                          : set_var(context, ref, (struct scalar){amount});
}

bool action_adjust(struct context *context, const struct action *action) {
    struct scalar amount;
    struct quantity_ref ref;
    if (!value_compute(context, &action->amount, &amount)) return false;
    if (amount.text && action->relative) return value_refuse_text(context, action->quantity.name);
    if (action->quantity.kind == QUANTITY_ITEM_VAR) return item_var_adjust(context, action, amount);
    if (!quantity_require(context, &action->quantity, &ref)) return false;
    if (amount.text ? ref.attribute != NULL : ref.text && action->relative)
        return value_refuse_text(context, action->quantity.name);
    return amount.text ? set_var(context, &ref, amount)
                       : adjust_number(context, action, &ref, amount.number);
}
