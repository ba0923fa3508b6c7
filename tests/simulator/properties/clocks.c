/* By the true time, whatever the server's clock says: no effect lasts longer than its duration
 * while the server runs, and no guest is erased early. */
#include "simulator/cast.h"
#include "simulator/coverage.h"
#include "simulator/machine.h"
#include "simulator/model/books.h"
#include "simulator/properties.h"
#include "simulator/run.h"
#include "simulator/scenario.h"

static void follow_effect(const struct fact_record *fact) {
    books_put(KEY("first read", fact->player, fact->name), NULL);
}

static void follow_guest(const struct player_record *guest, bool erased) {
    struct key key = KEY("last seen", guest->id);
    const struct entry *seen = books_get(key);
    if (!erased) {
        if (!seen || seen->digest != (uint64_t)guest->seen_ms)
            books_put(key, &(struct entry){(uint64_t)guest->seen_ms, machine_now_ms()});
        return;
    }
    int64_t away_ms = machine_now_ms() - books_number(key);
    REQUIRE(away_ms >= GUEST_MS, PLACE_KEPT, "The guest %s was erased after %lld ms away.",
            guest->id, (long long)away_ms);
    coverage_count(CASE_GUEST_ERASED);
}

static void follow(const struct record *record) {
    if (record->kind == RECORD_FACT && record->fact.kind == FACT_EFFECT)
        follow_effect(&record->fact);
    if (record->kind == RECORD_PLAYER && record->player.guest)
        follow_guest(&record->player, record->deleted);
}

/* From the first reading that showed it since it was applied, and since the server started: a clock
 * that was set back hides how long the server was down. */
static void check_effects(const struct player_info *player) {
    EACH(const struct named_number, effect, player->character.effects) {
        int64_t duration_ms = json_integer(AUTHORED("effects", effect->name), "duration_ms", 0);
        if (!duration_ms) continue;
        struct key key = KEY("first read", player->pose.player, effect->name);
        int64_t first_ms = books_number(key), lasted_ms = machine_now_ms() - first_ms;
        if (first_ms < machine_running_since_ms())
            books_put(key, &(struct entry){.number = machine_now_ms()});
        else
            REQUIRE(lasted_ms <= duration_ms, NOT_STRETCHED,
                    "%s has been %s for %lld ms, and that lasts %lld.", player->pose.player,
                    effect->name, (long long)lasted_ms, (long long)duration_ms);
    }
}

const struct property clocks_property = {.record = follow, .player_read = check_effects};
