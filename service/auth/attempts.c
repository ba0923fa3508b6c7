#include "auth/attempts.h"

#include "auth/allowance.h"
#include "base/vec.h"

/* An account's allowance comes back as fast as one address's, and is larger: so it takes several
 * addresses to lock its owner out. */
static const struct rate address_rate = {.per_second = 1.0 / 30, .burst = 10};
static const struct rate name_rate = {.per_second = 1.0 / 30, .burst = 30};

enum { WRONG_SECRETS_REMEMBERED = 8 };

struct tally {
    char *key;
    struct allowance allowance;
    uint64_t wrong[WRONG_SECRETS_REMEMBERED]; /* Hashes, as a ring. */
    size_t wrong_count;
};

static void free_tally(struct tally *tally) {
    free(tally->key);
    free(tally);
}

/* A full table must not turn strangers away, or whoever could fill it would lock everybody out.
 * Those with the fewest guesses go first, so that filling it does not clear a guesser's record. */
static void make_room(struct map *tallies, struct rate rate, int64_t now_ms) {
    for (int most = 0; tallies->count > ATTEMPTS_TRACKED_MAX * 3 / 4; most++) {
        pointer_vec doomed = {0};
        MAP_EACH(struct tally, tally, tallies) {
            if (allowance_spent(&tally->allowance, rate, now_ms) <= most)
                VEC_PUSH(doomed, tally->key);
        }
        EACH(void *, key, doomed) free_tally(map_remove(tallies, *key));
        VEC_FREE(doomed);
    }
}

static int wait_s(const struct map *tallies, const char *key, struct rate rate, int64_t now_ms) {
    const struct tally *tally = map_get(tallies, key);
    double excess = tally ? allowance_spent(&tally->allowance, rate, now_ms) + 1 - rate.burst : 0;
    return excess > 0 ? (int)ceil(excess / rate.per_second) : 0;
}

static struct tally *count(struct map *tallies, const char *key, struct rate rate, int64_t now_ms) {
    struct tally *tally = map_get(tallies, key);
    if (!tally) {
        if (tallies->count >= ATTEMPTS_TRACKED_MAX) make_room(tallies, rate, now_ms);
        tally = mem_alloc(sizeof *tally);
        tally->key = mem_text(key);
        map_put(tallies, tally->key, tally);
    }
    allowance_spend(&tally->allowance, rate, 1, now_ms);
    return tally;
}

int attempts_wait_s(const struct attempts *attempts, const char *address, int64_t now_ms) {
    return wait_s(&attempts->by_address, address, address_rate, now_ms);
}

bool attempts_note_wrong(struct attempts *attempts, const char *address, const char *secret,
                         int64_t now_ms) {
    uint64_t hash = map_hash(secret);
    struct tally *tally = map_get(&attempts->by_address, address);
    for (size_t i = 0; tally && i < MIN(tally->wrong_count, WRONG_SECRETS_REMEMBERED); i++)
        if (tally->wrong[i] == hash) return false;
    tally = count(&attempts->by_address, address, address_rate, now_ms);
    tally->wrong[tally->wrong_count++ % WRONG_SECRETS_REMEMBERED] = hash;
    return true;
}

int attempts_begin(struct attempts *attempts, const char *address, const char *name,
                   int64_t now_ms) {
    int wait = attempts_wait_s(attempts, address, now_ms);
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
