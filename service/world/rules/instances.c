/* The five things that can happen to an instance. Each writes its entry in the ledger, and nothing
 * else changes a count or a slot. They check nothing: placement.c decides what fits where.
 * An object that is an item on the ground goes when its instance does. */
#include "world/rules/rules.h"

#include <assert.h>

static const struct slot NOWHERE = {.holder.type = PLACE_VOID};

static void write_ledger(const struct context *context, enum ledger_kind kind,
                         const struct instance *instance, const struct instance *other, int count,
                         const struct slot *from, const struct slot *to) {
    struct ledger_record entry = {
        .kind = kind,
        .instance = instance->id,
        .other = other ? other->id : NULL,
        .item = instance->now.item->definition.id,
        .count = count,
        .from = slot_as_location(from),
        .to = slot_as_location(to),
        .actor = context->actor,
        .room = context->room ? context->room->id : NULL,
        .cause = context->cause,
        .object = context->use ? context->use->object->id : NULL,
        .option = context->use ? context->use->now.option->id : NULL,
        .at_ms = context->world->now_ms,
    };
    VEC_PUSH(context->world->journal.history,
             (struct record){.kind = RECORD_LEDGER, .ledger = entry});
}

/* With no units left, it ends, and keeps its last count for its record. */
static void put(const struct context *context, struct instance *instance, int count,
                struct slot slot) {
    struct holder from = instance->now.slot.holder;
    EDIT(context->world, instance, next) {
        next->exists = count > 0;
        if (count > 0) next->count = count;
        next->slot = slot;
    }
    if (from.type == PLACE_GROUND && !*holder_list(&from))
        object_remove(context, holder_object(&from), PRESENCE_GONE);
}

static void add_units(const struct context *context, struct instance *instance, int change) {
    assert(change != 0 && instance->now.count + change >= 0);
    put(context, instance, instance->now.count + change, instance->now.slot);
}

static struct instance *new_instance(struct world *world, const struct stack_key *key, int count,
                                     struct slot slot) {
    assert(count > 0);
    char id[GENERATED_ID_SIZE];
    id_generate(world->ids, id);
    struct instance *instance = entity_new(ENTITY_INSTANCE, id);
    const struct item *item = definitions_item(world, key->item);
    EDIT(world, instance, next)
        *next = (struct instance_state){true, count, item, key->traits, slot};
    return instance;
}

struct instance *instance_create(const struct context *context, const struct stack_key *key,
                                 int count, struct slot to) {
    struct instance *instance = new_instance(context->world, key, count, to);
    write_ledger(context, LEDGER_CREATE, instance, NULL, count, &NOWHERE, &to);
    return instance;
}

void instance_move(const struct context *context, struct instance *instance, struct slot to) {
    write_ledger(context, LEDGER_MOVE, instance, NULL, instance->now.count, &instance->now.slot,
                 &to);
    put(context, instance, instance->now.count, to);
}

void instance_split(const struct context *context, struct instance *instance, int count,
                    const struct stack_key *key, struct slot to) {
    assert(count < instance->now.count);
    add_units(context, instance, -count);
    struct instance *part = new_instance(context->world, key, count, to);
    write_ledger(context, LEDGER_SPLIT, part, instance, count, &instance->now.slot, &to);
}

void instance_merge(const struct context *context, struct instance *instance, int count,
                    struct instance *into) {
    assert(instance != into && items_equal(instance->now.item, into->now.item));
    write_ledger(context, LEDGER_MERGE, instance, into, count, &instance->now.slot,
                 &into->now.slot);
    add_units(context, into, count);
    add_units(context, instance, -count);
}

void instance_destroy(const struct context *context, struct instance *instance, int count) {
    write_ledger(context, LEDGER_DESTROY, instance, NULL, count, &instance->now.slot, &NOWHERE);
    add_units(context, instance, -count);
}

void instances_destroy_all(const struct context *context, struct entity *owner) {
    for (struct holder holder = {owner}; holder_next(&holder);)
        for (struct instance **list = holder_list(&holder); *list;)
            instance_destroy(context, *list, (*list)->now.count);
}

void instance_set_traits(struct world *world, struct instance *instance, struct traits traits) {
    EDIT(world, instance, next) next->traits = traits;
}
