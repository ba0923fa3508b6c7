/* The actions that make, destroy and move items. */
#include "world/rules/items/items.h"

static bool enough_found(const struct context *context, const struct action *action,
                         instance_vec found, int needed) {
    const struct item_filter *filter = &action->filter;
    if (filter->instance && !found.count) {
        const char *id = filter->instance->constant.text;
        return context_refuse(context,
                              context->from_request ? REASON_NO_INSTANCE : REASON_NOT_ENOUGH,
                              "There is no instance '%s' there.", id ? id : "of that id");
    }
    int64_t have = 0;
    EACH(struct instance *, instance, found) have += (*instance)->now.count;
    if (have >= needed) return true;
    const char *name = filter->item ? filter->item->name : filter->tag ? filter->tag : "item";
    bool of_bags = action->type == ACTION_TAKE && filter->item && filter->item->sections.count;
    context_refuse(context, REASON_NOT_ENOUGH, "That takes %d × %s, and there are %d%s.", needed,
                   name, (int)have,
                   filter->where.count ? " that will do"
                   : of_bags           ? " with nothing inside"
                                       : "");
    if (filter->item) refusal_add_text(context->refusal, "item", filter->item->definition.id);
    refusal_add_number(context->refusal, "count", (double)have);
    refusal_add_number(context->refusal, "needed", needed);
    return false;
}

/* After a refusal, `units` has those that are left over. */
static bool deliver(const struct context *context, const struct action *action, struct units *units,
                    struct resolved_place to) {
    placement_put(context, units, &to);
    if (units->count && action->overflow.given) {
        if (action->overflow.type == PLACE_GROUND && !context->room)
            return placement_refuse(context, units, &to);
        if (!place_resolve(context, &action->overflow, &to)) return false;
        /* What overflows to where it came from just stays. */
        if (units->instance && slot_is_within(&units->instance->now.slot, &to.slot)) return true;
        placement_put(context, units, &to);
    }
    return !units->count || placement_refuse(context, units, &to);
}

/* `count` is 0 for all that there are. */
static bool move_found(const struct context *context, const struct action *action,
                       instance_vec found, int count, const struct resolved_place *to) {
    bool any_moved = false, any_left = false;
    int wanted = count;
    for (size_t i = 0; i < found.count && (wanted || !count); i++) {
        struct instance *instance = found.at[i];
        int asked = count ? MIN(wanted, instance->now.count) : instance->now.count;
        struct units units = units_of(instance, asked);
        if (count) wanted -= asked;
        if (slot_is_within(&instance->now.slot, &to->slot)) continue;
        /* "Pack everything" leaves out the bag that it is packed in, unless that is all there is.
         */
        if (found.count > 1 && item_filter_is_empty(&action->filter) && !count &&
            holder_is_inside(&to->slot.holder, instance))
            continue;
        if (!deliver(context, action, &units, *to)) {
            if (!action->partial || !reason_is_misfit(context->refusal->reason)) return false;
            any_left = true;
        }
        any_moved |= units.count < asked;
    }
    return any_moved || !any_left;
}

static bool move_matching(const struct context *context, const struct action *action,
                          const struct resolved_place *to) {
    bool takes = action->type == ACTION_TAKE, counted = takes || action->has_count;
    int count = 0;
    if (counted && !value_count(context, &action->count, &count)) return false;
    if (counted && !count) return true;
    instance_vec found = {0};
    bool ok = stacks_find(context, &action->from, &action->filter,
                          takes ? SEARCH_TO_TAKE : SEARCH_TO_MOVE, &found);
    /* The units at hand may have merged with others, which are not meant. */
    if (!counted && action->filter.instance && found.count &&
        found.at[0] == context_instance(context))
        count = MIN(context->units, found.at[0]->now.count);
    ok = ok && enough_found(context, action, found, count) &&
         move_found(context, action, found, count, to);
    VEC_FREE(found);
    return ok;
}

static bool has_formula(const struct trait_settings *traits) {
    EACH(const struct var_setting, setting, traits->vars)
        if (setting->value.formula) return true;
    return traits->charges.formula;
}

static bool give_units(const struct context *context, const struct action *action, int count) {
    const struct item *item = action->item;
    const struct trait_settings *traits = &action->traits;
    struct resolved_place to;
    if (count && !place_resolve(context, &action->to, &to)) return false;
    /* Each stack's values are worked out afresh, so that three rifles have three rolls of wear. */
    int at_a_time = has_formula(traits) ? item->stack : count;
    for (int left = count; left > 0; left -= at_a_time) {
        struct units units = {.count = MIN(left, at_a_time)};
        if ((left < count && !actions_count_step(context)) ||
            !stack_key_make(context, item, traits, &units.key) ||
            !deliver(context, action, &units, to))
            return false;
    }
    return true;
}

bool action_give(struct context *context, const struct action *action) {
    int count;
    return value_count(context, &action->count, &count) && give_units(context, action, count);
}

bool action_take(struct context *context, const struct action *action) {
    return move_matching(context, action, &(struct resolved_place){.slot.holder.type = PLACE_VOID});
}

bool action_move_items(struct context *context, const struct action *action) {
    struct resolved_place to;
    return place_resolve(context, &action->to, &to) && move_matching(context, action, &to);
}
