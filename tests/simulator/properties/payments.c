/* Whoever pays a fare leaves the room, and each dart that is spent hits somebody. The variable
 * `fares` rises in the same list as a teleport to another level, and `hits` in a dart's. A splint
 * is a hold, which counts in `splinted`. */
#include "base/hash.h"
#include "simulator/cast.h"
#include "simulator/coverage.h"
#include "simulator/model/books.h"
#include "simulator/model/model.h"
#include "simulator/properties.h"
#include "simulator/run.h"

/* In this step. */
static int64_t darts_spent, hits, splints_unused;

static void follow_fares(const struct record *record) {
    if (model_counter_step(record, "fares")) {
        const char *player = record->fact.player;
        books_put(KEY("fare", player), &(struct entry){model_room_digest(player)});
    }
    if (record->kind != RECORD_PLAYER) return;
    struct key key = KEY("fare", record->player.id);
    const struct entry *paid_in = books_get(key);
    if (!paid_in || paid_in->digest == hash_text(0, record->player.room)) return;
    books_put(key, NULL);
    coverage_count(CASE_FARE_DELIVERED);
}

static void follow(const struct record *record) {
    const struct ledger_record *line = &record->ledger;
    follow_fares(record);
    hits += model_counter_step(record, "hits");
    if (record->kind == RECORD_LEDGER && line->kind == LEDGER_DESTROY &&
        text_equal(line->item, "dart") && text_equal(line->cause, "use_item"))
        darts_spent += line->count;
    splints_unused -= model_counter_step(record, "splinted");
    if (record->kind == RECORD_LEDGER && line->kind == LEDGER_DESTROY &&
        text_equal(line->item, "splint") && text_equal(line->cause, "use_item"))
        splints_unused += line->count;
}

static void count_hold(const struct event *event) {
    const struct use_info *use = &event->use;
    if (event->type == EVENT_USE && use->phase == PHASE_FINISHED && text_equal(use->item, "splint"))
        coverage_count(use->committed ? CASE_SPLINT_SPENT : CASE_SPLINT_KEPT);
}

static void count_refusal(enum client_kind hearer, const struct command *command,
                          const struct result *result) {
    (void)hearer;
    bool pays = command->type == COMMAND_INTERACT || command->type == COMMAND_CHOOSE;
    if (pays && result->refusal.reason == REASON_ROOM_FULL) coverage_count(CASE_FARE_REFUSED);
}

static void check_fare(const struct player_info *player) {
    REQUIRE(!books_get(KEY("fare", player->pose.player)), PAID_IS_DELIVERED,
            "%s paid a fare, and is still in %s.", player->pose.player, player->room);
}

static void check_spent(void) {
    REQUIRE(!splints_unused, PAID_IS_DELIVERED, "%lld more splints were spent than used.",
            (long long)splints_unused);
    REQUIRE(darts_spent == hits, PAID_IS_DELIVERED, "%lld darts were spent, and %lld hit.",
            (long long)darts_spent, (long long)hits);
    if (hits) coverage_count(CASE_DART_HIT);
    darts_spent = hits = 0;
}

const struct property payments_property = {.record = follow,
                                           .event = count_hold,
                                           .reply = count_refusal,
                                           .player_read = check_fare,
                                           .check = check_spent};
