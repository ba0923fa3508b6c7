/* Meeting a store or a room that is not in memory.
 *
 * The rules cannot stop to wait, so they mark the change as `missed` and go on as if refused.
 * Whatever they then decide is thrown away: commit.c rolls the change back, and it is made again
 * from the start once the listener has loaded what was wanted. */
#include "world/state/state.h"

struct shared_store *waiting_require_store(struct world *world, const char *address) {
    struct shared_store *store = map_get(&world->stores, address);
    if (store) {
        store->used_ms = world->now_ms;
        return store;
    }
    world->journal.missed = true;
    world->listener->store_wanted(world->listener, address);
    return NULL;
}

bool waiting_require_room(struct world *world, const char *id) {
    if (world->listener->require_room(world->listener, id)) return true;
    world->journal.missed = true;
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
