/* The five things that can happen to an instance. Each writes its entry in the ledger, and nothing
 * else changes a count or a slot. They check nothing: placement.h decides what fits where.
 * An object that is an item on the ground goes when its instance does. */
#pragma once

#include "world/rules/context.h"
#include "world/state/definitions.h"

/* Units stack only if their keys are equal. */
struct stack_key {
    const struct item *item;
    struct traits traits;
};

static inline struct stack_key stack_key_of(const struct instance *instance) {
    return (struct stack_key){instance->now.item, instance->now.traits};
}

static inline bool stack_key_matches(const struct instance *instance, const struct stack_key *key) {
    return items_equal(instance->now.item, key->item) &&
           traits_equal(instance->now.traits, key->traits);
}

struct instance *instance_create(const struct context *context, const struct stack_key *key,
                                 int count, struct slot to);
void instance_move(const struct context *context, struct instance *instance, struct slot to);
/* `count` is less than the whole. The part has `key`, whose traits may differ from the rest's. */
void instance_split(const struct context *context, struct instance *instance, int count,
                    const struct stack_key *key, struct slot to);
void instance_merge(const struct context *context, struct instance *instance, int count,
                    struct instance *into);
void instance_destroy(const struct context *context, struct instance *instance, int count);

/* All that a player or an object holds. */
void instances_destroy_all(const struct context *context, struct entity *owner);
/* Traits are not in the ledger. */
void instance_set_traits(struct world *world, struct instance *instance, struct traits traits);
