#include "auth/attempts.h"

#include "auth/allowance.h"
#include "base/vec.h"

/* An account's allowance comes back as fast as one address's, and is larger: so it takes several
 * addresses to lock its owner out. */
static const struct rate address_rate = {.per_second = 1.0 / 30, .burst = 10};
static const struct rate name_rate = {.per_second = 1.0 / 30, .burst = 30};

enum { WRONG_SECRETS_REMEMBERED = 8 };

struct counter {
    struct allowance allowance;
    uint64_t wrong[WRONG_SECRETS_REMEMBERED]; /* Hashes, as a ring. */
    size_t wrong_count;
    char key[];
};

/* A full table must not turn strangers away, or whoever could fill it would lock everybody out.
 * Those with the fewest guesses go first, so that filling it does not clear a guesser's record. */
static void make_room(struct map *counters, struct rate rate, int64_t now_ms) {
    for (int most = 0; counters->count > ATTEMPTS_TRACKED_MAX * 3 / 4; most++) {
        pointer_vec evicted = {0};
        MAP_EACH(struct counter, counter, counters)
            if (allowance_spent(&counter->allowance, rate, now_ms) <= most)
                VEC_PUSH(evicted, counter->key);
        EACH(void *, key, evicted) free(map_remove(counters, *key));
        VEC_FREE(evicted);
    }
}

static int wait_s(const struct map *counters, const char *key, struct rate rate, int64_t now_ms) {
    const struct counter *counter = map_get(counters, key);
    double excess =
        counter ? allowance_spent(&counter->allowance, rate, now_ms) + 1 - rate.burst : 0;
    return excess > 0 ? (int)ceil(excess / rate.per_second) : 0;
}

static struct counter *count(struct map *counters, const char *key, struct rate rate,
                             int64_t now_ms) {
    struct counter *counter = map_get(counters, key);
    if (!counter) {
        if (counters->count >= ATTEMPTS_TRACKED_MAX) make_room(counters, rate, now_ms);
        counter = MEM_WITH_TEXT(struct counter, key, key);
        map_put(counters, counter->key, counter);
    }
    counter->allowance =
        (struct allowance){allowance_spent(&counter->allowance, rate, now_ms) + 1, now_ms};
    return counter;
}

int attempts_wait_s(const struct attempts *attempts, const char *address, int64_t now_ms) {
    return wait_s(&attempts->by_address, address, address_rate, now_ms);
}

bool attempts_note_wrong(struct attempts *attempts, const char *address, const char *secret,
                         int64_t now_ms) {
    uint64_t hash = map_hash(secret);
    struct counter *counter = map_get(&attempts->by_address, address);
    for (size_t i = 0; counter && i < MIN(counter->wrong_count, WRONG_SECRETS_REMEMBERED); i++)
        if (counter->wrong[i] == hash) return false;
    counter = count(&attempts->by_address, address, address_rate, now_ms);
    counter->wrong[counter->wrong_count++ % WRONG_SECRETS_REMEMBERED] = hash;
    return true;
}

void attempts_add(struct attempts *attempts, const char *address, const char *name,
                  int64_t now_ms) {
    count(&attempts->by_address, address, address_rate, now_ms);
    if (name) count(&attempts->by_name, name, name_rate, now_ms);
}

int attempts_begin(struct attempts *attempts, const char *address, const char *name,
                   int64_t now_ms) {
    int wait = attempts_wait_s(attempts, address, now_ms);
    if (!wait && name) wait = wait_s(&attempts->by_name, name, name_rate, now_ms);
    if (!wait) attempts_add(attempts, address, name, now_ms);
    return wait;
}

void attempts_forgive(struct attempts *attempts, const char *address, const char *name) {
    struct counter *counters[] = {map_get(&attempts->by_address, address),
                                  map_get(&attempts->by_name, name)};
    for (size_t i = 0; i < COUNT_OF(counters); i++)
        if (counters[i]) counters[i]->allowance.spent -= 1;
}

void attempts_free(struct attempts *attempts) {
    MAP_EACH(struct counter, counter, &attempts->by_address) free(counter);
    MAP_EACH(struct counter, counter, &attempts->by_name) free(counter);
    map_free(&attempts->by_address);
    map_free(&attempts->by_name);
}
