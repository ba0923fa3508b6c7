/* An admin gives a player back a stack that they lost. It comes as itself, so it needs a slot of
 * its own. Only one whose last units were destroyed is made again: units that were split off or
 * merged still exist in other stacks. */
#include "world/commit.h"
#include "world/rules/items/items.h"

static struct entity *owner_at(const struct world *world, const struct location *at) {
    if (at->player) return map_get(&world->players, at->player);
    return at->store ? map_get(&world->stores, at->store) : map_get(&world->rooms, at->room);
}

static struct instance *find_with(struct entity *owner, const char *id) {
    struct instance *found = NULL;
    if (owner && owner->kind == ENTITY_ROOM) {
        /* The location of what is in a bag does not name the object. */
        MAP_EACH(struct object, object, &((struct room *)owner)->objects)
            if (!found) found = find_with(&object->entity, id);
        return found;
    }
    for (struct holder holder = {owner}; owner && !found && holder_next(&holder);)
        found = instance_find(&holder, id);
    return found;
}

static bool refuse_ended(const struct stack_fate *fate, struct refusal *refusal) {
    if (fate->kind == FATE_UNKNOWN)
        return refuse(refusal, REASON_NOT_FOUND, "Nothing is known of that instance.");
    if (fate->kind == FATE_MERGED)
        refuse(refusal, REASON_MERGED, "That stack was merged into %s, so it was not destroyed.",
               fate->successor);
    else
        refuse(refusal, REASON_ALREADY_RETURNED, "That stack has been made again already, as %s.",
               fate->successor);
    refusal_add_text(refusal, "instance", fate->successor);
    return false;
}

static bool units_to_remake(const struct context *context, const struct instance_record *stack,
                            struct units *units) {
    const struct item *item = catalogue_item(context->world->catalogue, stack->item);
    if (!item)
        return context_refuse(context, REASON_NO_INSTANCE,
                              "The item '%s' is no longer in the content.", stack->item);
    *units = (struct units){.key = {item, stack->traits}, .count = stack->count};
    if (stack->traits.charges == CHARGES_UNRECORDED)
        units->key.traits = (struct traits){.charges = item->charges, .vars = item->vars};
    return true;
}

static bool is_in(const struct instance *instance, const struct holder *holder) {
    if (!instance) return false;
    const struct holder *outermost = holder_outermost(&instance->now.slot.holder);
    return outermost->owner == holder->owner && outermost->type == holder->type;
}

/* A change may touch one room, so this one is made in the room that the stack leaves. That room's
 * `taken` wiring is told that the units are spent, so that it cannot reach after them. */
static void move_from_afar(struct context context, struct instance *instance, struct slot to) {
    struct holder from = instance->now.slot.holder;
    const struct holder *outermost = holder_outermost(&from);
    const struct object *object = holder_object(outermost);
    const struct player *player = holder_player(outermost);
    context.room = object ? object->room : player ? player->now.room : NULL;
    context.player = NULL;
    instance_move(&context, instance, to);
    admission_note_move(&context, &from, &(struct holder){0}, instance, instance->now.count);
}

/* Sets `placed`, unless the stack is already in the best place that has room for it. */
static bool place(const struct context *context, struct units *units, const char *original) {
    static const enum place_type choices[] = {PLACE_CARRIED, PLACE_STASH};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        struct holder holder = {&context->player->entity, choices[i]};
        struct slot slot;
        if (is_in(units->instance, &holder)) return true;
        if (!placement_find_free(context, units, holder, &slot)) continue;
        units->placed = units->instance;
        if (units->instance)
            move_from_afar(*context, units->instance, slot);
        else
            units->placed = instance_remake(context, &units->key, units->count, slot, original);
        return true;
    }
    return admission_refuse_no_room(context, units->key.item, units->count);
}

static void give_back(const struct context *context, struct units units, const char *original,
                      struct result *result) {
    struct world *world = context->world;
    bool fits = place(context, &units, original);
    if (!fits) commit_abandon(world);
    if (fits ? !commit_change(world) : commit_must_wait(world)) {
        refuse(&result->refusal, REASON_LOADING, "Something that this needs is being loaded.");
        return;
    }
    if (!fits) return;
    result->refusal.reason = REASON_NONE; /* A section that was passed over may have refused. */
    struct instance *stack = units.placed ? units.placed : units.instance;
    struct instance_record record = export_instance(stack);
    result->returned = arena_copy(&world->scratch, &record, sizeof record);
    if (!units.placed || !stack->now.exists) return;

    /* The player's own `put` wiring is a change in their room. */
    world->journal.cannot_wait = true;
    admission_note_move(context, &(struct holder){0}, &stack->now.slot.holder, stack, units.count);
    commit_change(world);
}

bool world_return(struct world *world, struct player *player, const struct stack_fate *fate,
                  const char *actor, struct result *result) {
    commit_begin(world);
    struct context context = context_for_player(world, player, "return", &result->refusal);
    context.actor = actor;
    context.quota_player = NULL;
    context.trusted = true;
    struct units units = {0};
    if (!player->now.exists) {
        context_refuse(&context, REASON_UNKNOWN_PLAYER, "There is no player '%s'.", player->id);
    } else if (fate->kind == FATE_EXISTS) {
        struct instance *stack = find_with(owner_at(world, &fate->stack.location), fate->stack.id);
        if (!stack) return false;
        give_back(&context, units_of(stack, stack->now.count), NULL, result);
    } else if (fate->kind != FATE_DESTROYED) {
        refuse_ended(fate, &result->refusal);
    } else if (units_to_remake(&context, &fate->stack, &units)) {
        give_back(&context, units, fate->stack.id, result);
    }
    return true;
}
