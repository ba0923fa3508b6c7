/* The five things that can happen to an instance. Each writes its line in the ledger, and nothing
 * else changes a count or a spot. They check nothing: see stowing.h for what fits where.
 * A ground object goes when its instance does. */
#pragma once

#include "world/bindings.h"
#include "world/scene.h"

/* Units stack only if all of this is equal. */
struct kind {
    const struct item *item;
    int charges;
    bool activated;
};

static inline struct kind kind_of(const struct instance *instance) {
    return (struct kind){instance->item, instance->charges, instance->activated};
}

static inline bool is_of_kind(const struct instance *instance, const struct kind *kind) {
    return same_item(instance->item, kind->item) && instance->charges == kind->charges &&
           instance->activated == kind->activated;
}

struct instance *instance_create(const struct scene *scene, const struct kind *kind, int count,
                                 struct spot spot);
void instance_move(const struct scene *scene, struct instance *instance, struct spot spot);
/* `count` is less than the whole. The part is of `kind`, which may have spent a charge. */
void instance_split(const struct scene *scene, struct instance *instance, int count,
                    const struct kind *kind, struct spot spot);
void instance_merge(const struct scene *scene, struct instance *instance, int count,
                    struct instance *into);
void instance_destroy(const struct scene *scene, struct instance *instance, int count);

void instances_destroy_all(const struct scene *scene, struct instance **list);
/* Charges and the flag are not in the ledger. */
void instance_set_kind(struct world *world, struct instance *instance, const struct kind *kind);
struct instance *instance_among(struct instance *first, const char *id);
