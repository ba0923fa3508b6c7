/* What a section lets in and out, and the wiring that it fires for that. Every route by which an
 * item arrives asks here, so none can put a bag inside itself. */
#include "world/rules/items/items.h"

static int64_t weight_of(const struct world *world, struct instance *instance) {
    return instance->now.item->weight_g * instance->now.count +
           instance_load(world, instance).weight_g;
}

/* The holder that the bag around this one is in, or NULL. */
static const struct holder *next_outward(const struct holder *holder) {
    return holder_bag(holder) ? &holder_bag(holder)->now.slot.holder : NULL;
}

/* At any depth. `holder` may be NULL. */
static bool lies_within(const struct holder *holder, const struct holder *section) {
    for (const struct holder *at = holder; at; at = next_outward(at))
        if (holders_equal(at, section)) return true;
    return false;
}

static bool is_within(const struct instance *instance, const struct holder *section) {
    return instance && lies_within(&instance->now.slot.holder, section);
}

bool admission_is_departing(const struct context *context, const struct instance *instance) {
    if (!context->departures) return false;
    EACH(const struct units, units, context->departures->units)
        if (units->count && units->count == units->instance->now.count &&
            (units->instance == instance ||
             holder_is_inside(&instance->now.slot.holder, units->instance)))
            return true;
    return false;
}

static int64_t departing_weight(const struct context *context, const struct holder *section) {
    int64_t weight_g = 0;
    if (!context->departures) return 0;
    EACH(const struct units, units, context->departures->units)
        if (units->count && is_within(units->instance, section))
            weight_g += units->key.item->weight_g * units->count +
                        instance_load(context->world, units->instance).weight_g;
    return weight_g;
}

/* A section's conditions and wiring are about its own player, object or store. */
static struct pending_wiring at_hand_in(const struct holder *holder, struct instance *instance,
                                        int count) {
    const struct holder *outermost = holder_outermost(holder);
    return (struct pending_wiring){
        .player = holder_player(outermost),
        .object = outermost->type == PLACE_CONTAINER ? holder_object(outermost) : NULL,
        .instance = instance,
        .units = count,
        .store = holder_store(outermost)};
}

static bool passes(const struct context *context, const struct holder *holder,
                   condition_list conditions, const struct units *units) {
    if (!conditions.count) return true;
    struct instance *instance = units->instance;
    if (!instance) {
        /* Units that are yet to be made are asked about as a stack that is nowhere, with an empty
         * id. */
        struct instance imagined = {
            .entity.kind = ENTITY_INSTANCE,
            .now = {false, units->count, units->key.item, units->key.traits}};
        instance = memcpy(arena_alloc(&context->world->scratch, sizeof imagined + 1), &imagined,
                          sizeof imagined);
    }
    struct pending_wiring own = at_hand_in(holder, instance, units->count);
    struct context asked = context_with_instance(context, instance, units->count);
    if (own.player) asked = context_about(&asked, own.player);
    if (own.store) asked.store = own.store;
    if (own.object) asked.object = own.object;
    return conditions_enforce(&asked, conditions, DISCLOSE_ALL);
}

static void add_misfit_details(const struct context *context, const struct item *item, int count) {
    refusal_add_text(context->refusal, "item", item->definition.id);
    refusal_add_number(context->refusal, "count", count);
}

bool admission_refuse_no_room(const struct context *context, const struct item *item, int count) {
    context_refuse(context, REASON_NO_ROOM, "There is no room for %d × %s.", count, item->name);
    add_misfit_details(context, item, count);
    return false;
}

static int count_that_nests(const struct context *context, const struct holder *holder,
                            const struct units *units) {
    struct instance *outermost = NULL;
    struct load load = instance_load(context->world, units->instance);
    int depth = load.depth;
    for (const struct holder *at = holder; holder_bag(at); at = next_outward(at), depth++) {
        outermost = holder_bag(at);
        if (outermost == units->instance)
            return context_refuse(context, REASON_TOO_DEEP, "%s cannot go inside itself.",
                                  units->key.item->name);
    }
    if (depth > NESTING_DEPTH_MAX) {
        context_refuse(context, REASON_TOO_DEEP,
                       "That would put something inside more than %d items.", NESTING_DEPTH_MAX);
        refusal_add_number(context->refusal, "limit", NESTING_DEPTH_MAX);
        return 0;
    }
    /* A bag that has ended holds nothing. Nor does a stack from before its item had slots. */
    const struct instance_state *bag = &holder_bag(holder)->now;
    int64_t spare = NESTED_STACKS_MAX - instance_load(context->world, outermost).stacks;
    if (!units->instance || !holder_is_inside(&units->instance->now.slot.holder, outermost))
        spare -= load.stacks;
    else if (units->count == units->instance->now.count)
        spare = MAX(spare, 0) + 1; /* It is counted already. */
    if (!bag->exists || bag->count != 1) spare = 0;
    int count = (int)MIN(units->count, MAX(0, spare) * units->key.item->stack);
    if (count < units->count)
        admission_refuse_no_room(context, units->key.item, units->count - count);
    return count;
}

/* Each section around this one must bear the weight too. */
static int count_that_weighs(const struct context *context, const struct holder *holder,
                             const struct units *units, struct instance *leaving) {
    int count = units->count;
    for (const struct holder *at = holder; at; at = next_outward(at)) {
        const struct section *section = holder_section(context->world, at);
        if (!section || !section->has_max_weight || is_within(units->instance, at)) continue;
        int64_t unit_g =
            units->key.item->weight_g + instance_load(context->world, units->instance).weight_g;
        int64_t spare_g = section->max_weight_g + departing_weight(context, at) +
                          (is_within(leaving, at) ? weight_of(context->world, leaving) : 0);
        for (struct instance *held = *holder_list(at); held; held = held->next)
            if (holders_equal(&held->now.slot.holder, at))
                spare_g -= weight_of(context->world, held);
        if (!unit_g || spare_g / unit_g >= count) continue;
        count = (int)MAX(0, spare_g / unit_g);
        double max_kg = (double)section->max_weight_g / 1000;
        context_refuse(context, REASON_NO_ROOM, "%d × %s would take the section '%s' past %g kg.",
                       units->count - count, units->key.item->name, section->id, max_kg);
        add_misfit_details(context, units->key.item, units->count - count);
        refusal_add_number(context->refusal, "max_weight_kg", max_kg);
    }
    return count;
}

int admission_count(const struct context *context, const struct holder *holder,
                    const struct section *section, const struct units *units,
                    struct instance *leaving) {
    const struct item *item = units->key.item;
    if (!section || (holder_object(holder) && !object_is_here(&holder_object(holder)->now)))
        return admission_refuse_no_room(context, item, units->count);
    if (!section_accepts(section, item)) {
        context_refuse(context, REASON_WRONG_SECTION,
                       "The section '%s' does not take the type '%s'.", section->id, item->type);
        add_misfit_details(context, item, units->count);
        return 0;
    }
    bool arrives = !units->instance || !holders_equal(&units->instance->now.slot.holder, holder);
    int count = holder_bag(holder) ? count_that_nests(context, holder, units) : units->count;
    if (!arrives) return count;
    if (!count || !passes(context, holder, section->can_put, units)) return 0;
    if (!section->has_max_weight && !holder_bag(holder)) return count;
    int bearable = count_that_weighs(context, holder, units, leaving);
    return MIN(count, bearable);
}

/* What guards a section guards the bags in it too, but a player's own bound bag can be emptied. */
bool admission_lets_out(const struct context *context, const struct units *units,
                        const struct holder *to) {
    const struct holder *from = &units->instance->now.slot.holder;
    for (const struct holder *at = from; at; at = next_outward(at)) {
        bool own = context->player && holder_player(at) == context->player;
        if (at == from ? to && holders_equal(at, to) : own || lies_within(to, at)) break;
        const struct section *section = holder_section(context->world, at);
        if (section && !passes(context, at, section->can_take, units)) return false;
    }
    return true;
}

static void note_event(const struct context *context, const struct holder *holder,
                       const char *event, struct instance *instance, int count, bool spent) {
    const struct section *section = holder_section(context->world, holder);
    if (!section || !section->on.count) return;
    struct pending_wiring pending = at_hand_in(holder, instance, count);
    pending.on = section->on;
    pending.event = event;
    pending.units_spent = spent;
    pending.room = context->room;
    wiring_put_off(context->world, pending);
}

void admission_note_move(const struct context *context, const struct holder *from,
                         const struct holder *to, struct instance *instance, int count) {
    if (holders_equal(from, to)) return;
    note_event(context, from, "taken", instance, count, to->type == PLACE_VOID);
    note_event(context, to, "put", instance, count, false);
}
