/* Meeting a store or a room that is not in memory.
 *
 * The rules cannot stop to wait, so they mark the change as `missed` and go on as if refused.
 * Whatever they then decide is thrown away: commit.c rolls the change back, and it is made again
 * from the start once the listener has loaded what was wanted. */
#include "world/state/state.h"

#include <assert.h>

/* Each try would generate another id, and so wait for ever. Nothing can have been saved under a new
 * one, because no key may be an id that is yet to be generated. */
static bool has_new_id_as_key(const struct world *world, const char *address) {
    struct id_generator before = *world->ids;
    before.count = world->journal.first_id;
    const char *key = store_name_of(address).key;
    return id_reserved(&before, key) && !id_reserved(world->ids, key);
}

static void miss_store(struct world *world, const char *address) {
    struct world_listener *listener = world->listener;
    if (world->journal.gives_up) return;
    world->journal.missed = true;
    world->journal.met_new_store |= listener->store_wanted(listener, address);
    EACH(struct shared_store *, met, world->journal.stores_met)
        if (listener->stores_wanted_together)
            listener->stores_wanted_together(listener, address, (*met)->address);
}

struct shared_store *waiting_look_at_store(struct world *world, const char *address) {
    struct shared_store *store = map_get(&world->stores, address);
    if (!store && has_new_id_as_key(world, address)) {
        store = store_add(world, address);
        world->listener->store_made(world->listener, address, store);
    }
    if (store)
        store->used_ms = world->now_ms;
    else
        miss_store(world, address);
    return store;
}

struct shared_store *waiting_require_store(struct world *world, const char *address) {
    struct shared_store *store = waiting_look_at_store(world, address);
    if (store && store->is_copy) miss_store(world, address);
    if (!store || store->is_copy) return NULL;
    VEC_DISCARD(world->journal.stores_met, store);
    VEC_PUSH(world->journal.stores_met, store);
    return store;
}

static const struct shared_store *store_holding(const struct instance_state *instance) {
    return instance->exists ? holder_store(holder_outermost(&instance->slot.holder)) : NULL;
}

static void check_edit_of(struct world *world, const struct shared_store *store) {
    if (!store || !store->is_copy) return;
    assert(!world->journal.cannot_wait); /* Invariant 16. */
    world->journal.gives_up = false;
    miss_store(world, store->address);
}

/* What ends by itself, such as a stack that spoils, reaches its store without naming it. */
void waiting_check_edits(struct world *world) {
    EACH(const struct journal_entry, entry, world->journal.entries) {
        const struct fact *fact = (struct fact *)entry->entity;
        if (entry->entity->kind == ENTITY_FACT && fact->owner->kind == ENTITY_STORE)
            check_edit_of(world, (struct shared_store *)fact->owner);
        if (entry->entity->kind != ENTITY_INSTANCE) continue;
        check_edit_of(world, store_holding(entry->before));
        check_edit_of(world, store_holding(&((struct instance *)entry->entity)->now));
    }
}

bool waiting_require_room(struct world *world, const char *id) {
    if (world->listener->require_room(world->listener, id)) return true;
    world->journal.missed |= !world->journal.gives_up;
    world->journal.met_new_store |= !map_get(&world->rooms, id);
    return false;
}

void waiting_add_alarm(struct world *world, struct alarm *alarm) {
    alarm_set(world, alarm, alarm->kind, NEVER_MS);
    alarm->waits = true;
    VEC_PUSH(world->waiting_alarms, alarm);
}

void waiting_add_player(struct world *world, struct player *player) {
    if (!player->waits) VEC_PUSH(world->waiting_players, player);
    player->waits = true;
}
