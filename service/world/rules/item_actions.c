/* The actions that make, destroy and move items. */
#include "world/rules/rules.h"

/* As a source, a `pos` on the ground takes in what lies this near. */
static const double GROUND_POINT_RADIUS_M = 0.5;

typedef VEC(struct instance *) instance_vec;

bool item_matches(const struct item *item, const struct item *wanted, const char *tag) {
    return (!wanted || items_equal(item, wanted)) && (!tag || tags_match(item->tags, tag));
}

static void consider(const struct action *action, struct instance *instance, instance_vec *found) {
    if (instance && item_matches(instance->now.item, action->item, action->tag) &&
        (!action->instance || text_equal(instance->id, action->instance)))
        VEC_PUSH(*found, instance);
}

static int compare_ids(const void *a, const void *b) {
    return strcmp((*(struct instance *const *)a)->id, (*(struct instance *const *)b)->id);
}

static void find_in_area(const struct context *context, const struct action *action,
                         const struct body *area, instance_vec *found) {
    struct world *world = context->world;
    struct search near = read_objects_in(context, body_bounds(area));
    for (size_t i = near.first; i < near.end; i++) {
        const struct object *object = world->found.at[i];
        if (body_distance(area, object->now.body.frame.pos, object->now.body.shape.size.y) < 1e-9)
            consider(action, object->ground, found);
    }
    search_end(world, near);
    if (found->count) qsort(found->at, found->count, sizeof *found->at, compare_ids);
}

static bool find_on_ground(const struct context *context, const struct action *action,
                           instance_vec *found) {
    const struct place *from = &action->from;
    const struct object *object = read_object(context, from->object);
    if (from->zone) {
        const struct zone *zone = layout_find_zone(context->room->layout, from->zone);
        if (!zone)
            return context_refuse_or_fault(context, REASON_BAD_REQUEST,
                                           "There is no zone '%s' in this room.", from->zone);
        find_in_area(context, action, &zone->body, found);
    } else if (from->has_pos) {
        double size_m = 2 * GROUND_POINT_RADIUS_M;
        struct body ball = {frame_at(vec3_raised(from->pos, -GROUND_POINT_RADIUS_M), 0),
                            {SHAPE_SPHERE, {size_m, size_m, size_m}}};
        find_in_area(context, action, &ball, found);
    } else if (object) {
        consider(action, object->ground, found);
    } else if (action->instance && !from->object) {
        struct search all = read_objects_in(context, RECT_EVERYWHERE);
        for (size_t i = all.first; i < all.end; i++)
            consider(action, ((struct object *)context->world->found.at[i])->ground, found);
        search_end(context->world, all);
    } else {
        return context_no_object(context, from->object);
    }
    return true;
}

static bool find_sources(const struct context *context, const struct action *action,
                         instance_vec *found) {
    if (action->from.type == PLACE_VOID) return true;
    if (action->from.type == PLACE_GROUND) return find_on_ground(context, action, found);
    struct resolved_place from;
    if (!placement_resolve(context, &action->from, &from)) return false;
    for (struct instance *instance = *holder_list(&from.slot.holder); instance;
         instance = instance->next)
        if (slot_is_within(&instance->now.slot, &from.slot)) consider(action, instance, found);
    return true;
}

static bool enough_found(const struct context *context, const struct action *action,
                         instance_vec found) {
    if (action->instance && !found.count)
        return context_refuse(context,
                              context->from_request ? REASON_NO_INSTANCE : REASON_NOT_ENOUGH,
                              "There is no instance '%s' there.", action->instance);
    int64_t have = 0;
    EACH(struct instance *, instance, found) have += (*instance)->now.count;
    if (have >= action->count) return true;
    const char *name = action->item ? action->item->name : action->tag ? action->tag : "item";
    context_refuse(context, REASON_NOT_ENOUGH, "That takes %d × %s, and there are %d.",
                   action->count, name, (int)have);
    if (action->item) refusal_add_text(context->refusal, "item", action->item->definition.id);
    refusal_add_number(context->refusal, "count", (double)have);
    refusal_add_number(context->refusal, "needed", action->count);
    return false;
}

static bool deliver(const struct context *context, const struct action *action, struct units units,
                    struct resolved_place to) {
    placement_put(context, &units, &to);
    if (units.count && action->has_overflow) {
        if (action->overflow.type == PLACE_GROUND && !context->room)
            return placement_refuse(context, &units, &to);
        if (!placement_resolve(context, &action->overflow, &to)) return false;
        /* What overflows to where it came from just stays. */
        if (units.instance && slot_is_within(&units.instance->now.slot, &to.slot)) return true;
        placement_put(context, &units, &to);
    }
    return !units.count || placement_refuse(context, &units, &to);
}

static bool move_matching(const struct context *context, const struct action *action,
                          const struct resolved_place *to) {
    instance_vec found = {0};
    bool ok = find_sources(context, action, &found) && enough_found(context, action, found);
    int left = action->count;
    for (size_t i = 0; ok && i < found.count && (left || !action->count); i++) {
        struct instance *instance = found.at[i];
        struct units units = units_of(instance, action->count ? MIN(left, instance->now.count)
                                                              : instance->now.count);
        if (action->count) left -= units.count;
        if (!slot_is_within(&instance->now.slot, &to->slot))
            ok = deliver(context, action, units, *to);
    }
    VEC_FREE(found);
    return ok;
}

bool action_give(struct context *context, const struct action *action) {
    struct resolved_place to;
    struct units units = {NULL, {action->item, {.charges = action->charges}}, action->count};
    return placement_resolve(context, &action->to, &to) && deliver(context, action, units, to);
}

bool action_take(struct context *context, const struct action *action) {
    return move_matching(context, action, &(struct resolved_place){.slot.holder.type = PLACE_VOID});
}

bool action_move_items(struct context *context, const struct action *action) {
    struct resolved_place to;
    return placement_resolve(context, &action->to, &to) && move_matching(context, action, &to);
}
