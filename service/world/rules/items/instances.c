/* The six things that can happen to an instance. Each writes its entry in the ledger, and nothing
 * else changes a count, a slot or a trait. They check nothing: placement.c decides what fits where.
 * An object that is an item on the ground goes when its instance does. */
#include "world/rules/items/items.h"

#include <assert.h>

static const struct slot NOWHERE = {.holder.type = PLACE_VOID};

bool stack_key_make(const struct context *context, const struct item *item,
                    const struct trait_settings *settings, struct stack_key *key) {
    *key = (struct stack_key){item, {.charges = item->charges, .vars = item->vars}};
    int64_t charges;
    /* Unlimited has to be asked for, and is never what a sum comes to. */
    double least = settings->charges.formula ? 0 : CHARGES_UNLIMITED;
    if (!value_whole(context, &settings->charges, "The charges", least, COUNT_MAX, &charges))
        return false;
    key->traits.charges = (int)charges;
    EACH(const struct var_setting, setting, settings->vars) {
        struct var var = {setting->name};
        if (!value_compute(context, &setting->value, &var.value)) return false;
        /* A constant stays as it was written, so that it stacks with a default of the same. */
        if (setting->value.formula) var.value.number = value_clamped(var.value.number);
        key->traits.vars = vars_with(&context->world->scratch, key->traits.vars, var);
    }
    return true;
}

/* A stack that is older than one of its item's variables has that one's default. */
static bool vars_covered(var_list vars, var_list others, var_list defaults) {
    EACH(const struct var, var, vars) {
        const struct var *other = vars_find(others, var->name);
        if (!other) other = vars_find(defaults, var->name);
        if (!other || !scalars_equal(var->value, other->value)) return false;
    }
    return true;
}

bool stack_key_matches(const struct instance *instance, const struct stack_key *key) {
    const struct item *item = instance->now.item;
    struct traits own = instance->now.traits, wanted = key->traits;
    own.vars = wanted.vars = (var_list){0};
    return items_equal(item, key->item) && traits_equal(own, wanted) &&
           vars_covered(instance->now.traits.vars, key->traits.vars, item->vars) &&
           vars_covered(key->traits.vars, instance->now.traits.vars, item->vars);
}

/* The entry lasts until the next is written. */
static struct ledger_record *write_ledger(const struct context *context, enum ledger_kind kind,
                                          const struct instance *instance, int count,
                                          const struct slot *from, const struct slot *to) {
    struct journal *journal = &context->world->journal;
    VEC_PUSH(journal->history,
             (struct record){.kind = RECORD_LEDGER,
                             .ledger = {
                                 .kind = kind,
                                 .instance = instance->id,
                                 .item = instance->now.item->definition.id,
                                 .count = count,
                                 .from = slot_as_location(from),
                                 .to = slot_as_location(to),
                                 .actor = context->actor,
                                 .room = context->room ? context->room->id : NULL,
                                 .cause = context_cause(context),
                                 .object = use_object_id(context->use),
                                 .option = context->use ? context->use->now.option->id : NULL,
                                 .at_ms = context->world->now_ms,
                                 .ref = context->ref,
                             }});
    return &journal->history.at[journal->history.count - 1].ledger;
}

/* Ends what lasted only while the slot was filled: a sender's mark, or an item on the ground.
 * `cause` is what the room is told of that. */
static void remove_if_emptied(const struct context *context, const struct slot *slot,
                              const char *cause) {
    const struct holder *holder = &slot->holder;
    if (holder->type == PLACE_MAIL && !slot_occupant(slot))
        fact_set_sender(context->world, slot, NULL);
    struct object *object = holder_object(holder);
    if (holder->type != PLACE_GROUND || object->ground || !object_is_here(&object->now)) return;
    object_remove(context, object, PRESENCE_GONE);
    if (!context->own_cause) object->removal_cause = cause;
}

/* With no units left, it ends, and keeps its last count for its record. */
static void add_units(struct world *world, struct instance *instance, int change) {
    assert(change != 0 && instance->now.count + change >= 0 && !instance->contents);
    EDIT(world, instance, next) {
        next->exists = next->count + change > 0;
        if (next->exists) next->count += change;
    }
}

static struct instance *new_instance(struct world *world, const struct stack_key *key, int count,
                                     struct slot slot, int64_t spoils_ms) {
    assert(count > 0);
    char id[GENERATED_ID_SIZE];
    id_generate(world->ids, id);
    struct instance *instance = entity_new(ENTITY_INSTANCE, id);
    const struct item *item = definitions_item(world, key->item);
    slot.holder.section = definitions_intern(world, slot.holder.section);
    EDIT(world, instance, next)
        *next = (struct instance_state){true, count, item, key->traits, slot, spoils_ms};
    return instance;
}

struct instance *instance_create(const struct context *context, const struct stack_key *key,
                                 int count, struct slot to) {
    int64_t life_ms = key->item->spoil.after_ms;
    struct instance *instance = new_instance(context->world, key, count, to,
                                             life_ms ? context->world->now_ms + life_ms : 0);
    write_ledger(context, LEDGER_CREATE, instance, count, &NOWHERE, &instance->now.slot)->traits =
        key->traits;
    return instance;
}

struct instance *instance_remake(const struct context *context, const struct stack_key *key,
                                 int count, struct slot to, const char *original) {
    struct instance *instance = instance_create(context, key, count, to);
    struct journal *journal = &context->world->journal;
    journal->history.at[journal->history.count - 1].ledger.remakes = original;
    return instance;
}

/* Each instance is saved with a player, a room or a store, and the ledger says who gained and lost
 * it. */
static void hand_over_contents(const struct context *context, struct instance *bag,
                               struct location from) {
    struct holder inside = holder_inside(bag);
    EACH_NESTED(instance, &inside) {
        const struct slot *slot = &instance->now.slot;
        struct ledger_record *entry =
            write_ledger(context, LEDGER_MOVE, instance, instance->now.count, slot, slot);
        entry->from.player = from.player;
        entry->from.room = from.room;
        entry->from.store = from.store;
        journal_include(context->world, &instance->entity);
    }
}

void instance_move(const struct context *context, struct instance *instance, struct slot to) {
    struct slot from = instance->now.slot;
    to.holder.section = definitions_intern(context->world, to.holder.section);
    /* A dry run is rolled back, and a prompt for a full bag need not list all that is in it. */
    const struct ledger_record *entry =
        context->use && context->use->imagined
            ? NULL
            : write_ledger(context, LEDGER_MOVE, instance, instance->now.count, &instance->now.slot,
                           &to);
    EDIT(context->world, instance, next) next->slot = to;
    if (entry && instance->contents &&
        (entry->from.player != entry->to.player || entry->from.room != entry->to.room ||
         entry->from.store != entry->to.store))
        hand_over_contents(context, instance, entry->from);
    remove_if_emptied(context, &from, "taken");
}

struct instance *instance_split(const struct context *context, struct instance *instance, int count,
                                const struct stack_key *key, struct slot to) {
    assert(count < instance->now.count);
    add_units(context->world, instance, -count);
    struct instance *part = new_instance(context->world, key, count, to, instance->now.spoils_ms);
    struct ledger_record *entry =
        write_ledger(context, LEDGER_SPLIT, part, count, &instance->now.slot, &part->now.slot);
    entry->other = instance->id;
    entry->traits = key->traits;
    entry->before = instance->now.traits;
    return part;
}

void instance_merge(const struct context *context, struct instance *instance, int count,
                    struct instance *into) {
    struct world *world = context->world;
    assert(instance != into && items_equal(instance->now.item, into->now.item));
    write_ledger(context, LEDGER_MERGE, instance, count, &instance->now.slot, &into->now.slot)
        ->other = into->id;
    add_units(world, into, count);
    if (instance->now.spoils_ms < into->now.spoils_ms)
        EDIT(world, into, next) next->spoils_ms = instance->now.spoils_ms;
    add_units(world, instance, -count);
    instance->merged_into = into;
    remove_if_emptied(context, &instance->now.slot, "taken");
}

void instance_destroy(const struct context *context, struct instance *instance, int count) {
    instances_destroy_all(context, &instance->entity);
    write_ledger(context, LEDGER_DESTROY, instance, count, &instance->now.slot, &NOWHERE);
    add_units(context->world, instance, -count);
    instance->merged_into = NULL;
    remove_if_emptied(context, &instance->now.slot, "destroyed");
}

/* Switching on and off is worth nothing, so it is left out of the ledger. */
void instance_set_traits(const struct context *context, struct instance *instance,
                         struct traits traits) {
    struct traits before = instance->now.traits;
    EDIT(context->world, instance, next) next->traits = traits;
    if (traits.charges == before.charges && vars_equal(traits.vars, before.vars)) return;
    const struct slot *slot = &instance->now.slot;
    struct ledger_record *entry =
        write_ledger(context, LEDGER_CHANGE, instance, instance->now.count, slot, slot);
    entry->traits = traits;
    entry->before = before;
}

void instances_destroy_all(const struct context *context, struct entity *owner) {
    for (struct holder holder = {owner}; holder_next(&holder);)
        for (struct instance **list = holder_list(&holder); *list;)
            instance_destroy(context, *list, (*list)->now.count);
}
