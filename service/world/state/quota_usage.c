/* How many objects and timers each player has added to a room. rules/quotas.c limits them. */
#include "world/state/state.h"

#include <assert.h>

/* A room has one for a player exactly while a count is above 0. */
struct usage {
    int counts[QUOTA_COUNT];
    struct script_budget timer_budget;
    char player[];
};

void usage_add(struct room *room, enum quota quota, const char *player, int change) {
    room->added[quota] += change;
    if (!player) return;
    struct usage *usage = map_get(&room->usage, player);
    if (!usage) {
        usage = MEM_WITH_TEXT(struct usage, player, player);
        map_put(&room->usage, usage->player, usage);
    }
    usage->counts[quota] += change;
    assert(usage->counts[quota] >= 0);
    if (!usage->counts[QUOTA_OBJECTS] && !usage->counts[QUOTA_TIMERS])
        free(map_remove(&room->usage, player));
}

int usage_of(const struct room *room, enum quota quota, const char *player) {
    const struct usage *usage = map_get(&room->usage, player);
    return usage ? usage->counts[quota] : 0;
}

struct script_budget *usage_timer_budget(struct room *room, const char *player) {
    if (!player) return &room->budget;
    struct usage *usage = map_get(&room->usage, player);
    return usage ? &usage->timer_budget : NULL;
}

void usage_free(struct room *room) {
    MAP_EACH(struct usage, usage, &room->usage) free(usage);
    map_free(&room->usage);
}
