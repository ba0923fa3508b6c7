/* What fits where. Items that arrive top up matching stacks, then fill the lowest free slots. */
#include "world/rules/rules.h"

static bool find_ground(const struct context *context, const struct place *place,
                        struct vec3 *pos) {
    if (place->has_pos) {
        *pos = place->pos;
    } else if (place->zone) {
        const struct zone *zone = layout_find_zone(context->room->layout, place->zone);
        if (!zone)
            return context_refuse_or_fault(context, REASON_BAD_REQUEST,
                                           "There is no zone '%s' in this room.", place->zone);
        *pos = zone->body.frame.pos;
    } else if (!place->object && context->player) {
        *pos = read_position(context);
    } else {
        const struct object *object = read_object(context, place->object);
        if (!object) return context_no_object(context, place->object);
        *pos = object->now.body.frame.pos;
    }
    return true;
}

bool placement_resolve(const struct context *context, const struct place *place,
                       struct resolved_place *to) {
    *to = (struct resolved_place){{.holder.type = place->type, .index = place->slot}};
    struct holder *holder = &to->slot.holder;
    if (place->type == PLACE_VOID) return true;
    if (place->type == PLACE_GROUND) return find_ground(context, place, &to->pos);

    holder->owner = holder_type_is_players(place->type)
                        ? (struct entity *)context->player
                        : (struct entity *)read_object(context, place->object);
    if (!holder->owner) return context_no_object(context, place->object);
    if (!place->section || !holder_sections(context->world, holder).count) return true;
    holder->section = catalogue_find_section(context->world->catalogue, place->section);
    return holder->section || context_refuse_or_fault(context, REASON_BAD_REQUEST,
                                                      "There is no section '%s'.", place->section);
}

static void begin_stack(const struct context *context, struct units *units, int count,
                        struct slot slot) {
    struct instance *instance = units->instance;
    units->count -= count;
    if (!instance)
        instance_create(context, &units->key, count, slot);
    else if (count == instance->now.count)
        instance_move(context, instance, slot);
    else
        instance_split(context, instance, count, &units->key, slot);
}

static void top_up(const struct context *context, struct units *units, struct slot range) {
    int slot_count = holder_slot_count(context->world, &range.holder);
    /* A merge relinks the stack that it tops up, but in the same order. */
    for (struct instance *stack = *holder_list(&range.holder); stack && units->count;
         stack = stack->next) {
        const struct slot *slot = &stack->now.slot;
        int count = MIN(units->count, units->key.item->stack - stack->now.count);
        if (count <= 0 || stack == units->instance || !slot_is_within(slot, &range) ||
            slot->index >= slot_count || !stack_key_matches(stack, &units->key))
            continue;
        units->count -= count;
        struct instance *from =
            units->instance ? units->instance : instance_create(context, &units->key, count, *slot);
        instance_merge(context, from, count, stack);
    }
}

/* The lowest at or above `from`. */
static int free_index(const struct holder *holder, int from) {
    for (const struct instance *stack = *holder_list(holder); stack; stack = stack->next)
        if (stack->now.slot.holder.section == holder->section && stack->now.slot.index == from)
            from++;
    return from;
}

static void fill_free_slots(const struct context *context, struct units *units, struct slot slot) {
    int end = holder_slot_count(context->world, &slot.holder);
    if (slot.index != NO_SLOT) end = MIN(end, slot.index + 1);
    slot.index = MAX(slot.index, 0);
    while (units->count && (slot.index = free_index(&slot.holder, slot.index)) < end)
        begin_stack(context, units, MIN(units->count, units->key.item->stack), slot);
}

static void in_each_section(const struct context *context, struct units *units, struct slot range,
                            void (*fill)(const struct context *, struct units *, struct slot)) {
    section_list sections = holder_sections(context->world, &range.holder);
    const struct section *wanted = range.holder.section;
    if (!sections.count) fill(context, units, range);
    EACH(const struct section, section, sections) {
        range.holder.section = section;
        if ((!wanted || section == wanted) && holder_accepts(&range.holder, units->key.item))
            fill(context, units, range);
    }
}

struct object *placement_drop(const struct context *context, struct units *units, struct vec3 pos) {
    if (!quota_allows_adding(context, QUOTA_OBJECTS)) return NULL;
    struct object *object = object_for_drop(context, units->key.item, pos);
    int count = units->instance ? units->count : MIN(units->count, units->key.item->stack);
    begin_stack(context, units, count, (struct slot){{&object->entity, PLACE_GROUND}});
    return object;
}

void placement_put(const struct context *context, struct units *units,
                   const struct resolved_place *to) {
    if (to->slot.holder.type == PLACE_VOID) {
        if (units->instance && units->count)
            instance_destroy(context, units->instance, units->count);
        units->count = 0;
    } else if (to->slot.holder.type == PLACE_GROUND) {
        while (units->count && placement_drop(context, units, to->pos)) continue;
    } else {
        in_each_section(context, units, to->slot, top_up);
        in_each_section(context, units, to->slot, fill_free_slots);
    }
}

bool placement_refuse(const struct context *context, const struct units *units,
                      const struct resolved_place *to) {
    const struct item *item = units->key.item;
    const struct holder *holder = &to->slot.holder;
    if (holder->type == PLACE_GROUND) return quota_allows_adding(context, QUOTA_OBJECTS);
    if (holder_accepts(holder, item))
        context_refuse(context, REASON_NO_ROOM, "There is no room for %d × %s.", units->count,
                       item->name);
    else
        context_refuse(context, REASON_WRONG_SECTION,
                       "The section '%s' does not take the type '%s'.", holder->section->id,
                       item->type);
    refusal_add_text(context->refusal, "item", item->definition.id);
    refusal_add_number(context->refusal, "count", units->count);
    return false;
}
