/* Meeting a store or a room that is not in memory.
 *
 * The rules cannot stop to wait, so they mark the change as `missed` and go on as if refused.
 * Whatever they then decide is thrown away: commit.c rolls the change back, and it is made again
 * from the start once the listener has loaded what was wanted. */
#include "world/state/state.h"

/* Each try would generate another id, and so wait for ever. Nothing can have been saved under a new
 * one, because no key may be an id that is yet to be generated. */
static bool has_new_id_as_key(const struct world *world, const char *address) {
    struct id_generator before = *world->ids;
    before.count = world->journal.first_id;
    return id_reserved(&before, store_name_of(address).key);
}

struct shared_store *waiting_require_store(struct world *world, const char *address) {
    struct shared_store *store = map_get(&world->stores, address);
    if (!store && has_new_id_as_key(world, address)) {
        store = store_add(world, address);
        world->listener->store_made(world->listener, address, store);
    }
    if (store) {
        store->used_ms = world->now_ms;
    } else if (!world->journal.gives_up) {
        world->journal.missed = true;
        world->listener->store_wanted(world->listener, address);
    }
    return store;
}

bool waiting_require_room(struct world *world, const char *id) {
    if (world->listener->require_room(world->listener, id)) return true;
    world->journal.missed |= !world->journal.gives_up;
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
