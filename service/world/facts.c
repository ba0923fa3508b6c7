#include "world/facts.h"

#include "base/text.h"
#include "world/change.h"
#include "world/index.h"
#include "world/journal.h"

const struct fact *fact_among(const struct fact *facts, enum fact_kind kind, const char *name) {
    while (facts && !(facts->kind == kind && text_equal(facts->name, name))) facts = facts->next;
    return facts;
}

double fact_value(const struct fact *facts, enum fact_kind kind, const char *name,
                  double otherwise) {
    const struct fact *fact = fact_among(facts, kind, name);
    return fact ? fact->value : otherwise;
}

static void expire(struct world *world, struct alarm *alarm) {
    journal_set_exists(world, &CONTAINER_OF(alarm, struct fact, alarm)->entity, false);
    change_commit(world);
}

void fact_set(struct world *world, struct entity *owner, enum fact_kind kind, const char *name,
              double value) {
    struct fact *fact = (struct fact *)fact_among(*facts_of(owner), kind, name);
    if (!fact) {
        fact = entity_new(ENTITY_FACT, name);
        fact->owner = owner;
        fact->kind = kind;
        fact->alarm.ring = expire;
    }
    const void *before = journal_save(world, &fact->entity);
    fact->entity.exists = true;
    fact->value = value;
    index_update(&fact->entity, before);
}

void fact_unset(struct world *world, struct entity *owner, enum fact_kind kind, const char *name) {
    struct fact *fact = (struct fact *)fact_among(*facts_of(owner), kind, name);
    if (fact) journal_set_exists(world, &fact->entity, false);
}

void facts_clear(struct world *world, struct entity *owner) {
    struct fact **facts = facts_of(owner);
    while (*facts) journal_set_exists(world, &(*facts)->entity, false);
}

int64_t cooldown_left_ms(const struct world *world, const struct fact *facts, const char *name) {
    return MAX(0, (int64_t)fact_value(facts, FACT_COOLDOWN, name, 0) - world->now_ms);
}

void cooldown_start(struct world *world, struct entity *owner, const char *name, int64_t ms) {
    if (ms > 0) fact_set(world, owner, FACT_COOLDOWN, name, (double)(world->now_ms + ms));
}

void fact_schedule(struct world *world, struct fact *fact) {
    bool ends = (fact->kind == FACT_EFFECT || fact->kind == FACT_COOLDOWN) && fact->value > 0;
    heap_set(&world->alarms, &fact->alarm.deadline,
             ends && fact->entity.exists ? (int64_t)fact->value : NEVER_MS);
}
