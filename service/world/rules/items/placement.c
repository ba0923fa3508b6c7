/* Where items land. Those that arrive top up matching stacks, then fill the lowest free slots. */
#include "world/rules/items/items.h"

static struct holder source_of(const struct units *units) {
    return units->instance ? units->instance->now.slot.holder : (struct holder){0};
}

static struct instance *separate(const struct context *context, const struct units *units,
                                 int count, struct slot slot) {
    return units->instance ? instance_split(context, units->instance, count, &units->key, slot)
                           : instance_create(context, &units->key, count, slot);
}

static void begin_stack(const struct context *context, struct units *units, int count,
                        struct slot slot) {
    struct holder from = source_of(units);
    units->count -= count;
    if (units->instance && count == units->instance->now.count) {
        instance_move(context, units->instance, slot);
        units->placed = units->instance;
    } else {
        units->placed = separate(context, units, count, slot);
    }
    admission_note_move(context, &from, &slot.holder, units->placed, count);
}

static void top_up(const struct context *context, struct units *units, struct slot range,
                   int slot_count) {
    struct holder from = source_of(units);
    for (struct instance *stack = *holder_list(&range.holder); stack && units->count;
         stack = stack->next) {
        const struct slot *slot = &stack->now.slot;
        int count = MIN(units->count, units->key.item->stack - stack->now.count);
        if (count <= 0 || stack == units->instance || stack->contents ||
            !stack_key_matches(stack, &units->key) ||
            !holders_equal(&slot->holder, &range.holder) || !slot_is_within(slot, &range) ||
            slot->index >= slot_count)
            continue;
        if (admission_is_departing(context, stack) ||
            (range.holder.type == PLACE_MAIL &&
             !text_equal(fact_sender(slot), mail_sender(context, &range.holder))))
            continue;
        units->count -= count;
        /* Units that are new or altered are a stack of their own first, so the ledger shows it. */
        bool unaltered = units->instance && stack_key_matches(units->instance, &units->key);
        instance_merge(context,
                       unaltered ? units->instance : separate(context, units, count, *slot), count,
                       stack);
        units->placed = stack;
        admission_note_move(context, &from, &range.holder, stack, count);
    }
}

/* The lowest at or above `from`. */
static int free_index(const struct context *context, const struct holder *holder, int from) {
    for (const struct instance *stack = *holder_list(holder); stack; stack = stack->next)
        if (stack->now.slot.index == from && holders_equal(&stack->now.slot.holder, holder) &&
            !admission_is_departing(context, stack))
            from++;
    return from;
}

static void fill_free_slots(const struct context *context, struct units *units, struct slot slot,
                            int slot_count) {
    int end = slot.index == NO_SLOT ? slot_count : MIN(slot_count, slot.index + 1);
    slot.index = MAX(slot.index, 0);
    while (units->count && (slot.index = free_index(context, &slot.holder, slot.index)) < end) {
        if (slot.holder.type == PLACE_MAIL) {
            if (!mail_has_share(context, &slot.holder, slot_count)) return;
            fact_set_sender(context->world, &slot, mail_sender(context, &slot.holder));
        }
        begin_stack(context, units, MIN(units->count, units->key.item->stack), slot);
    }
}

static bool is_wanted(const struct section *section, const struct slot *range) {
    return range->holder.section ? text_equal(section->id, range->holder.section) : section->fill;
}

typedef void filler(const struct context *context, struct units *units, struct slot range,
                    int slot_count);

static void in_each_section(const struct context *context, struct units *units, struct slot range,
                            filler *fill) {
    section_list sections = holder_sections(context->world, &range.holder);
    EACH(const struct section, section, sections) {
        if (!units->count || !is_wanted(section, &range) ||
            !section_accepts(section, units->key.item))
            continue;
        struct slot within = {{range.holder.owner, range.holder.type, section->id}, range.index};
        int kept_out =
            units->count - admission_count(context, &within.holder, section, units, NULL);
        units->count -= kept_out;
        if (units->count) fill(context, units, within, section->slots);
        units->count += kept_out;
    }
}

/* What a player carries includes their bags, but for the one that the units are being taken out of.
 */
static void in_holder_and_bags(const struct context *context, struct units *units,
                               struct slot range, filler *fill) {
    const struct entity *source = source_of(units).owner;
    in_each_section(context, units, range, fill);
    if (range.holder.type != PLACE_CARRIED || range.holder.section || range.index != NO_SLOT)
        return;
    EACH_NESTED(bag, &range.holder) {
        if (!units->count) return;
        struct holder inside = holder_inside(bag);
        if (bag->now.item->sections.count && &bag->entity != source &&
            !holder_is_inside(&inside, context->being_consumed) &&
            !admission_is_departing(context, bag))
            in_each_section(context, units, (struct slot){inside, NO_SLOT}, fill);
    }
}

static bool find_free_in_sections(const struct context *context, const struct units *units,
                                  struct holder holder, struct slot *slot) {
    section_list sections = holder_sections(context->world, &holder);
    EACH(const struct section, section, sections) {
        holder.section = section->id;
        *slot = (struct slot){holder, free_index(context, &holder, 0)};
        if (section->fill && slot->index < section->slots &&
            admission_count(context, &holder, section, units, NULL) == units->count)
            return true;
    }
    return false;
}

bool placement_find_free(const struct context *context, const struct units *units,
                         struct holder holder, struct slot *slot) {
    if (find_free_in_sections(context, units, holder, slot)) return true;
    if (holder.type != PLACE_CARRIED) return false;
    EACH_NESTED(bag, &holder)
    if (find_free_in_sections(context, units, holder_inside(bag), slot)) return true;
    return false;
}

struct object *placement_drop(const struct context *context, struct units *units, struct vec3 pos) {
    if (!quota_allows_adding(context, QUOTA_OBJECTS)) return NULL;
    struct object *object = object_for_drop(context, units->key.item, pos);
    int count = units->instance ? units->count : MIN(units->count, units->key.item->stack);
    begin_stack(context, units, count, (struct slot){{&object->entity, PLACE_GROUND}});
    return object;
}

void placement_destroy(const struct context *context, struct instance *instance, int count) {
    instance_destroy(context, instance, count);
    admission_note_move(context, &instance->now.slot.holder, &(struct holder){0}, instance, count);
}

void placement_put(const struct context *context, struct units *units,
                   const struct resolved_place *to) {
    if (to->slot.holder.type == PLACE_VOID) {
        if (units->instance && units->count)
            placement_destroy(context, units->instance, units->count);
        units->count = 0;
    } else if (to->slot.holder.type == PLACE_GROUND) {
        while (units->count && placement_drop(context, units, to->pos)) continue;
    } else {
        /* An item that an edit has let stack may still have something inside it. */
        if (units->key.item->stack > 1 && *holder_list(&to->slot.holder) &&
            !(units->instance && units->instance->contents))
            in_holder_and_bags(context, units, to->slot, top_up);
        in_holder_and_bags(context, units, to->slot, fill_free_slots);
    }
}

/* If a section would have let them in, it had no slot. Else the last to keep them out says why. */
bool placement_refuse(const struct context *context, const struct units *units,
                      const struct resolved_place *to) {
    const struct slot *range = &to->slot;
    if (range->holder.type == PLACE_GROUND) return quota_allows_adding(context, QUOTA_OBJECTS);
    if (range->holder.type == PLACE_MAIL)
        return context_refuse(context, REASON_NO_ROOM, "That mailbox has no room for %d × %s%s.",
                              units->count, units->key.item->name,
                              mail_sender(context, &range->holder) ? " from you" : "");
    bool kept_out = false;
    section_list sections = holder_sections(context->world, &range->holder);
    EACH(const struct section, section, sections) {
        if (!is_wanted(section, range) ||
            (!range->holder.section && !section_accepts(section, units->key.item)))
            continue;
        struct holder within = {range->holder.owner, range->holder.type, section->id};
        kept_out = admission_count(context, &within, section, units, NULL) < units->count;
        if (!kept_out) break;
    }
    return !kept_out && admission_refuse_no_room(context, units->key.item, units->count);
}

struct instance *placement_alter_unit(const struct context *context, struct instance *instance,
                                      struct traits traits) {
    struct units unit = units_of(instance, 1);
    unit.key.traits = traits;
    if (stack_key_matches(instance, &unit.key)) return instance;
    if (instance->now.count == 1) {
        instance_set_traits(context, instance, traits);
        return instance;
    }
    struct holder from = instance->now.slot.holder, outermost = *holder_outermost(&from);
    const struct section *section = holder_section(context->world, &from);
    struct resolved_place to = {{from, NO_SLOT}};
    size_t landings = context->world->journal.landings.count;
    if (from.type == PLACE_GROUND) to.pos = holder_object(&from)->now.body.frame.pos;
    /* It leaves equipment or a bag only for want of room, and a section with `can_take` never. */
    bool may_leave = outermost.type == PLACE_CARRIED && !(section && section->can_take.count);
    if (!may_leave || from.type != PLACE_CARRIED || (section && !section->fill))
        placement_put(context, &unit, &to);
    if (unit.count && may_leave) {
        to.slot.holder = (struct holder){outermost.owner, PLACE_CARRIED};
        placement_put(context, &unit, &to);
    }
    if (unit.count) placement_refuse(context, &unit, &to);
    context->world->journal.landings.count = landings; /* On the ground, it was there already. */
    return unit.placed;
}
