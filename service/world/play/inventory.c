/* Players moving their own items about. */
#include "world/play/play.h"

static bool slot_exists(const struct context *context, int slot, int slots) {
    if (slot >= 0 && slot < slots) return true;
    context_refuse(context, REASON_BAD_REQUEST,
                   "There is no slot %d: there are %d, counted from 0.", slot, slots);
    refusal_add_number(context->refusal, "slots", slots);
    return false;
}

bool inventory_select(const struct context *context, int slot) {
    struct player *player = context->player;
    if (slot == player->now.selected) return true;
    if (slot != NO_SLOT &&
        !slot_exists(context, slot, context->world->catalogue->sections.at->slots))
        return false;
    EDIT(context->world, player, next) next->selected = slot;
    return true;
}

/* What is somebody else's is refused exactly as what does not exist. */
bool inventory_find_units(const struct context *context, const struct command *command,
                          bool or_open, struct units *units) {
    struct holder open = holder_opened_by(context->player->use);
    struct instance *instance = instance_find(context->player->carried, command->instance);
    if (!instance && or_open && open.type != PLACE_VOID) {
        instance = instance_find(*holder_list(&open), command->instance);
        if (instance && !use_takes_requests(context)) return false;
    }
    if (!instance) {
        context_refuse(context, REASON_NO_INSTANCE, "You have no instance '%s' at hand.",
                       command->instance);
        return false;
    }
    *units = units_of(instance, command->count ? command->count : instance->now.count);
    if (units->count <= instance->now.count) return true;
    context_refuse(context, REASON_NOT_ENOUGH, "That stack has %d, not %d.", instance->now.count,
                   units->count);
    refusal_add_number(context->refusal, "count", instance->now.count);
    refusal_add_number(context->refusal, "needed", units->count);
    return false;
}

/* With no section named, a slot is one of the first section that takes the item. */
static bool find_section(const struct context *context, const char *id, const struct item *item,
                         struct slot *to) {
    if (id) {
        to->holder.section = catalogue_find_section(context->world->catalogue, id);
        return to->holder.section ||
               context_refuse(context, REASON_BAD_REQUEST, "There is no section '%s'.", id);
    }
    section_list sections = holder_sections(context->world, &to->holder);
    EACH(const struct section, section, sections) {
        if (!holder_accepts(&(struct holder){.section = section}, item)) continue;
        if (to->index != NO_SLOT) to->holder.section = section;
        return true;
    }
    return context_refuse(context, REASON_WRONG_SECTION, "No section takes the type '%s'.",
                          item->type);
}

static bool find_target(const struct context *context, const struct place *place,
                        const struct item *item, struct slot *to) {
    if (place->type == PLACE_VOID || place->type == PLACE_GROUND)
        return context_refuse(context, REASON_FORBIDDEN,
                              "Items go only to what you carry or have open.");
    if (place->type == PLACE_CARRIED) {
        *to = (struct slot){{&context->player->entity, PLACE_CARRIED}, place->slot};
        if (!find_section(context, place->section, item, to)) return false;
    } else {
        *to = (struct slot){holder_opened_by(context->player->use), place->slot};
        const struct object *object = holder_object(&to->holder);
        if (to->holder.type != place->type ||
            (place->object && object && !text_equal(place->object, object->id)))
            return context_refuse(context, REASON_FORBIDDEN, "You do not have that %s open.",
                                  place_type_names[place->type]);
        if (!use_takes_requests(context)) return false;
    }
    return to->index == NO_SLOT ||
           slot_exists(context, to->index, holder_slot_count(context->world, &to->holder));
}

static bool takes_whole(const struct context *context, const struct slot *slot,
                        struct instance *instance) {
    struct units units = units_of(instance, instance->now.count);
    return (holder_accepts(&slot->holder, units.key.item) &&
            slot->index < holder_slot_count(context->world, &slot->holder)) ||
           placement_refuse(context, &units, &(struct resolved_place){*slot});
}

static bool swap(const struct context *context, struct instance *instance, struct instance *other) {
    struct slot here = instance->now.slot, there = other->now.slot;
    if (!takes_whole(context, &there, instance) || !takes_whole(context, &here, other))
        return false;
    instance_move(context, instance, there);
    instance_move(context, other, here);
    return true;
}

bool inventory_transfer(const struct context *context, const struct command *command) {
    struct units units;
    struct resolved_place to = {0};
    if (!inventory_find_units(context, command, true, &units) ||
        !find_target(context, &command->to, units.key.item, &to.slot))
        return false;

    struct instance *occupant = to.slot.index == NO_SLOT ? NULL : slot_occupant(&to.slot);
    if (occupant == units.instance) return true;
    bool merges = occupant && stack_key_matches(occupant, &units.key) && units.key.item->stack > 1;
    if (occupant && !merges && units.count == units.instance->now.count)
        return swap(context, units.instance, occupant);

    int asked = units.count;
    placement_put(context, &units, &to);
    /* A whole stack dragged onto its like tops that up, and the rest stays. */
    bool topped_up = merges && !command->count && units.count < asked;
    return !units.count || topped_up || placement_refuse(context, &units, &to);
}

struct object *inventory_drop(const struct context *context, const struct command *command) {
    struct units units;
    if (!inventory_find_units(context, command, true, &units)) return NULL;
    struct vec3 pos =
        command->has_pos ? command->pos : obstacle_landing_point(context->world, context->player);
    struct object *object = placement_drop(context, &units, pos);
    if (object) object_throw(context->world, object);
    return object;
}
