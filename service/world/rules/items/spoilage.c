/* Items that time turns into others. An instance never changes its item, so the old one is
 * destroyed and a new one made in its slot, with whatever was inside it and the variables that both
 * have. */
#include "world/rules/items/items.h"

#include <assert.h>

/* It has the player, object or store that holds the instance, but is nobody's doing. */
static struct context context_for_spoiling(struct world *world, struct instance *instance,
                                           struct refusal *refusal) {
    const struct holder *outermost = holder_outermost(&instance->now.slot.holder);
    struct player *player = holder_player(outermost);
    struct object *object = holder_object(outermost);
    struct context context =
        player   ? context_for_player(world, player, "spoil", refusal)
        : object ? context_for_room(world, object->room, "spoil", refusal)
                 : context_for_store(world, holder_store(outermost), "spoil", refusal);
    context.object = object;
    context.instance = instance;
    context.actor = NULL;
    if (object) context.quota_player = object->added_by;
    return context;
}

static struct stack_key successor_key(struct world *world, const struct instance *instance) {
    const struct item *into = instance->now.item->spoil.into;
    struct stack_key key = {into, {.charges = into->charges, .vars = into->vars}};
    EACH(const struct var, var, instance->now.traits.vars)
        if (vars_find(into->vars, var->name))
            key.traits.vars = vars_with(&world->scratch, key.traits.vars, *var);
    return key;
}

static struct instance *make_successor(const struct context *context, struct instance *instance) {
    struct world *world = context->world;
    struct stack_key key = successor_key(world, instance);
    struct slot slot = instance->now.slot;
    if (slot.holder.type == PLACE_GROUND)
        slot.holder.owner =
            &object_for_drop(context, key.item, context->object->now.body.frame.pos)->entity;
    struct instance *successor = instance_create(context, &key, instance->now.count, slot);
    /* Its life began at the old deadline, however late that was noticed. */
    if (successor->now.spoils_ms)
        EDIT(world, successor, next)
            next->spoils_ms = instance->now.spoils_ms + key.item->spoil.after_ms;
    while (instance->contents) {
        struct slot inside = instance->contents->now.slot;
        inside.holder.owner = &successor->entity;
        instance_move(context, instance->contents, inside);
    }
    return successor;
}

/* For one that holds nothing. What finds no room beside it stays inside, and can be taken out. */
static void spill(const struct context *context, struct instance *instance) {
    struct resolved_place beside = {{*holder_outermost(&instance->now.slot.holder), NO_SLOT}};
    if (beside.slot.holder.type == PLACE_MAIL) return; /* It would pass its sender's share. */
    beside.slot.holder.section = NULL;
    if (context->object) beside.pos = context->object->now.body.frame.pos;
    for (struct instance *inner = instance->contents, *next; inner; inner = next) {
        next = inner->next;
        struct units units = units_of(inner, inner->now.count);
        placement_put(context, &units, &beside);
    }
}

static bool apply_spoil_actions(const struct context *context, const void *argument) {
    return actions_apply(context, ((const struct spoil *)argument)->actions);
}

static bool is_due(const struct world *world, const struct instance *instance) {
    return instance && instance->now.exists && instance->now.spoils_ms &&
           instance->now.spoils_ms <= world->now_ms;
}

/* A layout's item that respawns would fill the room with what it turns into, at nobody's cost. */
static bool leaves_successor(const struct context *context, const struct instance *instance) {
    if (instance->now.slot.holder.type != PLACE_GROUND) return true;
    assert(context->object);
    return context->object->origin != ORIGIN_LAYOUT ||
           context->room->added[QUOTA_OBJECTS] < ADDED_OBJECTS_MAX / 2;
}

/* Returns what it has become, or NULL. */
static struct instance *spoil_once(struct world *world, struct instance *instance) {
    const struct spoil *spoil = &instance->now.item->spoil;
    struct refusal refusal;
    struct context context = context_for_spoiling(world, instance, &refusal);
    context.units_spent = true; /* A unit that they split off would spoil a second time. */
    if (spoil->actions.count) wiring_run_isolated(&context, "Spoiling", apply_spoil_actions, spoil);
    if (!instance->now.exists) return NULL;

    context = context_for_spoiling(world, instance, &refusal); /* They may have moved it. */
    struct instance *successor = spoil->into && leaves_successor(&context, instance)
                                     ? make_successor(&context, instance)
                                     : NULL;
    placement_destroy(&context, instance, instance->now.count);
    if (successor)
        admission_note_move(&context, &(struct holder){0}, &successor->now.slot.holder, successor,
                            successor->now.count);
    if (successor && !successor->now.item->sections.count) spill(&context, successor);
    return successor;
}

void spoilage_run(struct world *world, struct instance *instance) {
    while (is_due(world, instance)) instance = spoil_once(world, instance);
}

void spoilage_reconcile(struct world *world, struct instance *instance) {
    int64_t life_ms = instance->now.item->spoil.after_ms;
    if (!life_ms != !instance->now.spoils_ms)
        EDIT(world, instance, next) next->spoils_ms = life_ms ? world->now_ms + life_ms : 0;
}
