/* Each use of the crank that is over has fired `end:` if it committed, and else `cancel:`. That
 * wiring counts in the player's variables `ends` and `cancels`. */
#include "simulator/cast.h"
#include "simulator/claims.h"
#include "simulator/coverage.h"
#include "simulator/model/books.h"
#include "simulator/model/model.h"
#include "simulator/properties.h"
#include "simulator/run.h"

static void count_one(struct key key) {
    books_put(key, &(struct entry){.number = books_number(key) + 1});
}

static void follow_record(const struct record *record) {
    if (record->kind == RECORD_USE && text_equal(record->use.object, "crank"))
        count_one(KEY("crank commits", record->use.player));
    if (record->kind == RECORD_PLAYER && record->deleted) {
        books_put(KEY("crank starts", record->player.id), NULL);
        books_put(KEY("crank commits", record->player.id), NULL);
    }
    if (!model_counter_step(record, "ends") && !model_counter_step(record, "cancels")) return;
    /* A use's records come before the news of its end, so only a crash leaves no claim. */
    bool crashed = !claim_of(player_index(record->fact.player));
    coverage_count(crashed ? CASE_USE_WIRING_AFTER_CRASH : CASE_USE_WIRING);
}

static void follow_event(const struct event *event) {
    const struct use_info *use = &event->use;
    if (event->type == EVENT_USE && use->phase == PHASE_STARTED && text_equal(use->object, "crank"))
        count_one(KEY("crank starts", use->player));
}

static void check_counts(const struct player_info *player) {
    const char *id = player->pose.player;
    int64_t ends = books_number(KEY("crank commits", id));
    int64_t cancels = books_number(KEY("crank starts", id)) - ends;
    if (player->use && text_equal(player->use->object, "crank"))
        *(model_use_committed(player->use->id) ? &ends : &cancels) -= 1;
    REQUIRE(model_counter(id, "ends") == ends && model_counter(id, "cancels") == cancels,
            WIRED_ONCE, "For %s, end: fired %lld times of %lld, and cancel: %lld of %lld.", id,
            (long long)model_counter(id, "ends"), (long long)ends,
            (long long)model_counter(id, "cancels"), (long long)cancels);
}

const struct property use_wiring_property = {
    .record = follow_record, .event = follow_event, .player_read = check_counts};
