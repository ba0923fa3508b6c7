#include "world/instances.h"

#include "base/text.h"
#include "world/index.h"
#include "world/journal.h"
#include "world/objects.h"
#include "world/saving.h"

static const struct spot NOWHERE = {.type = PLACE_VOID};

static void write_ledger(const struct scene *scene, enum ledger_kind kind,
                         const struct instance *instance, const struct instance *other, int count,
                         const struct spot *from, const struct spot *to) {
    struct ledger_record line = {
        .kind = kind,
        .instance = instance->id,
        .other = other ? other->id : NULL,
        .item = instance->item->definition.id,
        .count = count,
        .from = spot_as_location(from),
        .to = spot_as_location(to),
        .actor = scene->actor,
        .room = scene->room ? scene->room->id : NULL,
        .cause = scene->cause,
        .object = scene->use ? scene->use->object->id : NULL,
        .option = scene->use ? scene->use->option->id : NULL,
        .at_ms = scene->world->now_ms,
    };
    VEC_PUSH(scene->world->journal.history, (struct record){.kind = RECORD_LEDGER, .ledger = line});
}

/* With no units left, it ends. */
static void put(const struct scene *scene, struct instance *instance, int count, struct spot spot) {
    const struct instance *before = journal_save(scene->world, &instance->entity);
    instance->entity.exists = count > 0;
    if (count > 0) instance->count = count;
    instance->spot = spot;
    index_update(&instance->entity, before);

    struct object *lay_as = before->spot.type == PLACE_GROUND ? before->spot.object : NULL;
    if (lay_as && !lay_as->ground) object_remove(scene, lay_as, PRESENCE_GONE);
}

static struct instance *mint_instance(const struct scene *scene, const struct kind *kind, int count,
                                      struct spot spot) {
    char id[GENERATED_ID_SIZE];
    id_generate(scene->world->ids, id);
    struct instance *instance = entity_new(ENTITY_INSTANCE, id);
    instance->item = bound_item(scene->world, kind->item);
    instance->charges = kind->charges;
    instance->activated = kind->activated;
    put(scene, instance, count, spot);
    return instance;
}

struct instance *instance_create(const struct scene *scene, const struct kind *kind, int count,
                                 struct spot spot) {
    struct instance *instance = mint_instance(scene, kind, count, spot);
    write_ledger(scene, LEDGER_CREATE, instance, NULL, count, &NOWHERE, &spot);
    return instance;
}

void instance_move(const struct scene *scene, struct instance *instance, struct spot spot) {
    write_ledger(scene, LEDGER_MOVE, instance, NULL, instance->count, &instance->spot, &spot);
    put(scene, instance, instance->count, spot);
}

void instance_split(const struct scene *scene, struct instance *instance, int count,
                    const struct kind *kind, struct spot spot) {
    put(scene, instance, instance->count - count, instance->spot);
    struct instance *part = mint_instance(scene, kind, count, spot);
    write_ledger(scene, LEDGER_SPLIT, part, instance, count, &instance->spot, &spot);
}

void instance_merge(const struct scene *scene, struct instance *instance, int count,
                    struct instance *into) {
    write_ledger(scene, LEDGER_MERGE, instance, into, count, &instance->spot, &into->spot);
    put(scene, into, into->count + count, into->spot);
    put(scene, instance, instance->count - count, instance->spot);
}

void instance_destroy(const struct scene *scene, struct instance *instance, int count) {
    write_ledger(scene, LEDGER_DESTROY, instance, NULL, count, &instance->spot, &NOWHERE);
    put(scene, instance, instance->count - count, instance->spot);
}

void instances_destroy_all(const struct scene *scene, struct instance **list) {
    while (*list) instance_destroy(scene, *list, (*list)->count);
}

void instance_set_kind(struct world *world, struct instance *instance, const struct kind *kind) {
    const void *before = journal_save(world, &instance->entity);
    instance->item = bound_item(world, kind->item);
    instance->charges = kind->charges;
    instance->activated = kind->activated;
    index_update(&instance->entity, before);
}

struct instance *instance_among(struct instance *first, const char *id) {
    while (first && !text_equal(first->id, id)) first = first->next;
    return first;
}
