#include "auth/attempts.h"

#include "auth/allowance.h"
#include "base/vec.h"

/* An account's allowance comes back as fast as one address's, and is larger: so it takes several
 * addresses to lock its owner out. */
static const struct rate address_rate = {.per_second = 1.0 / 30, .burst = 10};
static const struct rate name_rate = {.per_second = 1.0 / 30, .burst = 30};

struct tally {
    char *key;
    struct allowance allowance;
};

static void free_tally(struct tally *tally) {
    free(tally->key);
    free(tally);
}

static void forget_idle(struct map *tallies, struct rate rate, int64_t now_ms) {
    pointer_vec idle = {0};
    MAP_EACH(struct tally, tally, tallies) {
        if (allowance_spent(&tally->allowance, rate, now_ms) == 0) VEC_PUSH(idle, tally->key);
    }
    EACH(void *, key, idle) free_tally(map_remove(tallies, *key));
    VEC_FREE(idle);
}

static int wait_s(struct map *tallies, const char *key, struct rate rate, int64_t now_ms) {
    const struct tally *tally = map_get(tallies, key);
    if (tally) {
        double excess = allowance_spent(&tally->allowance, rate, now_ms) + 1 - rate.burst;
        return excess > 0 ? (int)ceil(excess / rate.per_second) : 0;
    }
    if (tallies->count >= ATTEMPTS_TRACKED_MAX) forget_idle(tallies, rate, now_ms);
    return tallies->count >= ATTEMPTS_TRACKED_MAX ? (int)ceil(1 / rate.per_second) : 0;
}

static void count(struct map *tallies, const char *key, struct rate rate, int64_t now_ms) {
    struct tally *tally = map_get(tallies, key);
    if (!tally) {
        tally = mem_alloc(sizeof *tally);
        tally->key = mem_text(key);
        map_put(tallies, tally->key, tally);
    }
    allowance_spend(&tally->allowance, rate, 1, now_ms);
}

int attempts_begin(struct attempts *attempts, const char *address, const char *name,
                   int64_t now_ms) {
    int wait = wait_s(&attempts->by_address, address, address_rate, now_ms);
    if (!wait && name) wait = wait_s(&attempts->by_name, name, name_rate, now_ms);
    if (wait) return wait;
    count(&attempts->by_address, address, address_rate, now_ms);
    if (name) count(&attempts->by_name, name, name_rate, now_ms);
    return 0;
}

void attempts_forgive(struct attempts *attempts, const char *address, const char *name) {
    struct tally *tallies[] = {map_get(&attempts->by_address, address),
                               map_get(&attempts->by_name, name)};
    for (size_t i = 0; i < COUNT_OF(tallies); i++)
        if (tallies[i]) tallies[i]->allowance.spent -= 1;
}

void attempts_free(struct attempts *attempts) {
    MAP_EACH(struct tally, tally, &attempts->by_address) free_tally(tally);
    MAP_EACH(struct tally, tally, &attempts->by_name) free_tally(tally);
    map_free(&attempts->by_address);
    map_free(&attempts->by_name);
}
