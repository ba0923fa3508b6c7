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

/* It refuses and returns NULL if there is none. What is somebody else's is refused exactly as what
 * does not exist. */
static struct instance *find_at_hand(const struct context *context, const char *id) {
    struct holder open = holder_opened_by(context->player->use);
    struct instance *instance =
        instance_find(&(struct holder){&context->player->entity, PLACE_CARRIED}, id);
    if (instance) return instance;
    const struct shared_store *store = holder_store(&open);
    if (store && !waiting_require_store(context->world, store->address)) {
        context_refuse(context, REASON_LOADING, "The store is being fetched.");
        return NULL;
    }
    if (open.type != PLACE_VOID) instance = instance_find(&open, id);
    if (instance) return use_takes_requests(context) ? instance : NULL;
    context_refuse(context, REASON_NO_INSTANCE, "You have no instance '%s' at hand.", id);
    return NULL;
}

static bool find_units(const struct context *context, const struct command *command,
                       struct units *units) {
    struct instance *instance = find_at_hand(context, command->instance);
    if (!instance) return false;
    *units = units_of(instance, command->count ? command->count : instance->now.count);
    if (units->count <= instance->now.count) return true;
    context_refuse(context, REASON_NOT_ENOUGH, "That stack has %d, not %d.", instance->now.count,
                   units->count);
    refusal_add_number(context->refusal, "count", instance->now.count);
    refusal_add_number(context->refusal, "needed", units->count);
    return false;
}

static bool find_holder(const struct context *context, const struct destination *place,
                        struct holder *to) {
    if (place->type == PLACE_VOID || place->type == PLACE_GROUND)
        return context_refuse(context, REASON_FORBIDDEN,
                              "Items go only to what you carry or have open.");
    if (place->type == PLACE_CARRIED) {
        *to = (struct holder){&context->player->entity, PLACE_CARRIED};
        return true;
    }
    if (place->type == PLACE_ITEM) {
        struct instance *bag = find_at_hand(context, place->instance);
        if (bag) *to = holder_inside(bag);
        return bag;
    }
    *to = holder_opened_by(context->player->use);
    const struct object *object = holder_object(to);
    /* "container" means whatever is open, so that a game needs no case for each. */
    bool any = place->type == PLACE_CONTAINER && to->type != PLACE_VOID && to->type != PLACE_STASH;
    if ((to->type != place->type && !any) ||
        (place->object && object && !text_equal(place->object, object->id)))
        return context_refuse(context, REASON_FORBIDDEN, "You do not have that %s open.",
                              place_type_names[place->type]);
    return use_takes_requests(context);
}

/* The first that the item may land in without being sent there by name. It refuses and returns NULL
 * if there is none. */
static const struct section *first_section_for(const struct context *context,
                                               const struct holder *holder,
                                               const struct item *item) {
    section_list sections = holder_sections(context->world, holder);
    const struct section *by_name = NULL;
    EACH(const struct section, section, sections) {
        if (!section_accepts(section, item)) continue;
        if (section->fill) return section;
        by_name = section;
    }
    if (by_name)
        context_refuse(context, REASON_WRONG_SECTION,
                       "Items go to the section '%s' only if it is named.", by_name->id);
    else if (sections.count)
        context_refuse(context, REASON_WRONG_SECTION, "No section takes the type '%s'.",
                       item->type);
    else
        context_refuse(context, REASON_NO_ROOM, "That holds nothing.");
    return NULL;
}

static bool is_not_mail(const struct context *context, const struct holder *to) {
    return holder_outermost(to)->type != PLACE_MAIL ||
           context_refuse(context, REASON_FORBIDDEN, "Mail can only be taken out.");
}

/* With no section named, a slot is one of the first section that takes the item. */
static bool find_target(const struct context *context, const struct destination *place,
                        const struct item *item, struct slot *to) {
    to->index = place->slot;
    if (!find_holder(context, place, &to->holder) || !is_not_mail(context, &to->holder))
        return false;
    section_list sections = holder_sections(context->world, &to->holder);
    const char *id = sections_are_named(sections) ? place->section : NULL;
    if (!id && to->index == NO_SLOT) return true;
    const struct section *section =
        id ? sections_find(sections, id) : first_section_for(context, &to->holder, item);
    if (!section)
        return id && context_refuse(context, REASON_BAD_REQUEST, "There is no section '%s'.", id);
    to->holder.section = section->id;
    return to->index == NO_SLOT || slot_exists(context, to->index, section->slots);
}

static bool may_take_slot_of(const struct context *context, struct instance *instance,
                             struct instance *other) {
    const struct slot *slot = &other->now.slot;
    const struct section *section = holder_section(context->world, &slot->holder);
    struct units units = units_of(instance, instance->now.count);
    if (!is_not_mail(context, &slot->holder) ||
        !admission_lets_out(context, &units, &slot->holder) ||
        admission_count(context, &slot->holder, section, &units, other) < units.count)
        return false;
    return slot->index < section->slots ||
           admission_refuse_no_room(context, units.key.item, units.count);
}

static bool swap(const struct context *context, struct instance *instance, struct instance *other) {
    struct slot here = instance->now.slot, there = other->now.slot;
    if (!may_take_slot_of(context, instance, other) || !may_take_slot_of(context, other, instance))
        return false;
    instance_move(context, instance, there);
    instance_move(context, other, here);
    admission_note_move(context, &there.holder, &here.holder, other, other->now.count);
    admission_note_move(context, &here.holder, &there.holder, instance, instance->now.count);
    return true;
}

static bool transfer(const struct context *context, const struct command *command) {
    struct units units;
    struct resolved_place to = {0};
    if (!find_units(context, command, &units) ||
        !find_target(context, &command->to, units.key.item, &to.slot))
        return false;

    struct instance *occupant = to.slot.index == NO_SLOT ? NULL : slot_occupant(&to.slot);
    if (occupant == units.instance) return true;
    bool merges = occupant && stack_key_matches(occupant, &units.key) && units.key.item->stack > 1;
    if (occupant && !merges && units.count == units.instance->now.count)
        return swap(context, units.instance, occupant);

    int asked = units.count;
    if (!admission_lets_out(context, &units, &to.slot.holder)) return false;
    placement_put(context, &units, &to);
    /* A whole stack dragged onto its like tops that up, and the rest stays. */
    if (!units.count || (merges && !command->count && units.count < asked)) return true;
    return (to.slot.holder.section ||
            first_section_for(context, &to.slot.holder, units.key.item)) &&
           placement_refuse(context, &units, &to);
}

static bool fire_all_pending(const struct context *context, const void *unused) {
    (void)unused;
    return wiring_fire_pending(context, 0);
}

static bool fire_wiring_of_move(const struct context *context) {
    return !context->world->journal.wirings.count || random_guard(context, fire_all_pending, NULL);
}

bool inventory_transfer(const struct context *context, const struct command *command) {
    return transfer(context, command) && fire_wiring_of_move(context);
}

struct object *inventory_drop(const struct context *context, const struct command *command) {
    struct units units;
    if (!find_units(context, command, &units) || !admission_lets_out(context, &units, NULL))
        return NULL;
    struct vec3 pos =
        command->has_pos ? command->pos : obstacle_landing_point(context->world, context->player);
    struct object *object = placement_drop(context, &units, pos);
    if (!object) return NULL;
    object_throw(context->world, object);
    return fire_wiring_of_move(context) ? object : NULL;
}
