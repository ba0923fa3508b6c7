/* Reading and adjusting the variables and charges of instances. */
#include "world/rules/items/items.h"

#include <assert.h>

static const struct var *find_var(const struct instance *instance, const char *name) {
    const struct var *var = vars_find(instance->now.traits.vars, name);
    return var ? var : vars_find(instance->now.item->vars, name);
}

static bool is_built_in(const char *name) {
    return text_equal(name, VAR_CHARGES) || text_equal(name, VAR_COUNT);
}

bool item_var_candidates(const struct context *context, const struct quantity *quantity,
                         instance_vec *found) {
    if (!quantity->carried) {
        struct instance *at_hand = context_instance(context);
        if (at_hand) VEC_PUSH(*found, at_hand);
        return at_hand || context_refuse(context, REASON_NO_INSTANCE,
                                         "No instance is at hand to have a '%s'.", quantity->name);
    }
    if (!stacks_find(context, &(struct place){PLACE_CARRIED, NO_SLOT}, quantity->carried,
                     SEARCH_TO_READ, found))
        return false;
    if (quantity->carried->instance) return true;
    size_t kept = 0;
    EACH(struct instance *, instance, *found)
        if (is_built_in(quantity->name) || find_var(*instance, quantity->name))
            found->at[kept++] = *instance;
    found->count = kept;
    return true;
}

struct scalar item_var_read(const struct context *context, const struct instance *instance,
                            const char *name) {
    if (text_equal(name, VAR_CHARGES)) return (struct scalar){instance->now.traits.charges};
    if (text_equal(name, VAR_COUNT))
        return (struct scalar){context->units && instance == context_instance(context)
                                   ? context->units
                                   : instance->now.count};
    const struct var *var = find_var(instance, name);
    return var ? var->value : (struct scalar){0};
}

bool item_var_is_shown(const struct instance *instance, const char *name) {
    return is_built_in(name) || text_listed(instance->now.item->show, name);
}

/* What an `adjust` would make of one instance's variable, before any limit. */
struct adjustment {
    struct instance *instance;
    struct scalar from, to;
    double min, max;
};

static bool is_within_limits(const struct adjustment *plan) {
    return plan->to.text || (plan->to.number >= plan->min && plan->to.number <= plan->max);
}

static bool plan_for(const struct context *context, const struct action *action,
                     struct scalar amount, struct instance *instance, struct adjustment *plan) {
    const char *name = action->quantity.name;
    bool charges = text_equal(name, VAR_CHARGES);
    struct scalar from = item_var_read(context, instance, name);
    *plan = (struct adjustment){instance, from, amount, -INFINITY, INFINITY};
    if (!charges && !find_var(instance, name))
        return context_refuse(context, REASON_BAD_VALUE, "%s has no variable '%s'.",
                              instance->now.item->name, name);
    if (amount.text) return !charges || value_refuse_text(context, name);
    if (action->relative && from.text) return value_refuse_text(context, name);

    double step = charges ? floor(amount.number) : amount.number;
    plan->to.number = value_clamped(action->relative ? from.number + step : step);
    if (charges && action->relative && from.number == CHARGES_UNLIMITED) {
        plan->to = from;
    } else if (charges) {
        plan->min = 0;
        plan->max = COUNT_MAX;
    } else if (action->strict && plan->to.number < from.number) {
        plan->min = 0; /* A variable has no limits, but a strict price must not overdraw it. */
    }
    return true;
}

/* For the first that would stay within its limits, or else the first. */
static bool choose(const struct context *context, const struct action *action, struct scalar amount,
                   instance_vec found, struct adjustment *chosen) {
    if (!found.count && action->quantity.carried->instance)
        return context_refuse(context, REASON_NO_INSTANCE,
                              "The player carries no instance of that id.");
    if (!found.count) {
        const struct item *item = action->quantity.carried->item;
        return context_refuse(context, REASON_NOT_ENOUGH, "That takes %s, and there is none.",
                              item ? item->name : "an item");
    }
    for (size_t i = 0; i < found.count; i++) {
        struct adjustment plan;
        if (!plan_for(context, action, amount, found.at[i], &plan)) return false;
        if (!i || is_within_limits(&plan)) *chosen = plan;
        if (is_within_limits(&plan)) break;
    }
    return true;
}

static struct traits adjusted_traits(struct world *world, const struct adjustment *plan,
                                     const char *name) {
    struct traits traits = plan->instance->now.traits;
    if (text_equal(name, VAR_CHARGES))
        traits.charges = (int)clamp(plan->to.number, plan->min, plan->max);
    else
        traits.vars = vars_with(&world->scratch, traits.vars, (struct var){name, plan->to});
    return traits;
}

static bool carry_out(struct context *context, const struct action *action,
                      const struct adjustment *plan) {
    struct instance *instance = plan->instance;
    bool at_hand = instance == context_instance(context);
    if (!instance->now.exists || (at_hand && context->units_spent) ||
        scalars_equal(plan->from, plan->to))
        return true;
    struct traits traits = adjusted_traits(context->world, plan, action->quantity.name);
    const struct item_use *use = instance->now.item->use;
    int count = action->all ? instance->now.count : 1;

    if (use && use->consumed && !traits.charges && instance->now.traits.charges &&
        !traits.activated) {
        placement_destroy(context, instance, count);
        context->units_spent |= at_hand;
    } else if (action->all) {
        instance_set_traits(context, instance, traits);
    } else if (!(instance = placement_alter_unit(context, instance, traits))) {
        return false;
    }
    /* The rest of the list is about the same unit, wherever it has gone. */
    if (at_hand) context->instance = instance;
    return true;
}

bool item_var_adjust(struct context *context, const struct action *action, struct scalar amount) {
    const char *name = action->quantity.name;
    instance_vec found = {0};
    struct adjustment plan = {0};
    bool planned = item_var_candidates(context, &action->quantity, &found) &&
                   choose(context, action, amount, found, &plan);
    VEC_FREE(found);
    if (!planned) return false;
    assert(plan.instance);
    if (!action->strict || is_within_limits(&plan)) return carry_out(context, action, &plan);
    bool told = context->trusted || item_var_is_shown(plan.instance, name);
    return quantity_refuse_limit(context, told ? name : NULL, plan.from.number, plan.to.number,
                                 clamp(plan.to.number, plan.min, plan.max));
}
