/* Only its owner takes from a mailbox, and nobody puts anything there by hand. What the option
 * `post` sends fills no more of another player's than the sender's share. */
#include "simulator/cast.h"
#include "simulator/coverage.h"
#include "simulator/model/books.h"
#include "simulator/model/holdings.h"
#include "simulator/model/model.h"
#include "simulator/properties.h"
#include "simulator/run.h"

/* A quarter and three quarters of the `mail_slots` in content.json. */
enum { SENDER_SLOTS = 2, OTHERS_SLOTS = 6 };

static void follow_arrival(const struct ledger_record *line) {
    const char *owner = store_name_of(line->to.store).key;
    REQUIRE(!text_equal(line->cause, "transfer"), NO_FLOOD, "%s put %s in a mailbox by hand.",
            line->actor, line->instance);
    if (line->kind == LEDGER_MERGE) return;
    bool from_another = text_equal(line->option, "post") && !text_equal(line->actor, owner);
    books_put(KEY("sender", line->instance),
              &(struct entry){.number = from_another ? 1 + player_index(line->actor) : 0});
    if (!from_another) return;
    if (!model_has_player(owner))
        coverage_count(CASE_MAIL_TO_STRANGER);
    else if (!model_room_digest(owner))
        coverage_count(CASE_MAIL_TO_ABSENT);
}

static void follow(const struct record *record) {
    const struct ledger_record *line = &record->ledger;
    if (record->kind != RECORD_LEDGER || text_equal(line->from.store, line->to.store)) return;
    if (line->to.type == PLACE_MAIL) follow_arrival(line);
    if (line->from.type != PLACE_MAIL || !line->to.player || text_equal(line->cause, "return"))
        return;
    REQUIRE(text_equal(store_name_of(line->from.store).key, line->to.player), SHARED_ONCE,
            "%s took from %s.", line->to.player, line->from.store);
    coverage_count(CASE_MAIL_COLLECTED);
}

static void check_shares(const struct record *record) {
    const struct location *at = &record->instance.location;
    if (record->kind != RECORD_INSTANCE || at->type != PLACE_MAIL) return;
    int filled[1 + PLAYER_COUNT] = {0}, by_others = 0;
    EACH(const struct instance_record *const, it, *holdings_in(PLACE_MAIL, at->store, NULL)) {
        int64_t sender = books_number(KEY("sender", (*it)->id));
        if (!sender) continue;
        REQUIRE(++filled[sender] <= SENDER_SLOTS && ++by_others <= OTHERS_SLOTS, NO_FLOOD,
                "Other players fill too much of %s.", at->store);
    }
}

static void count_refusal(enum client_kind hearer, const struct command *command,
                          const struct result *result) {
    (void)hearer;
    if (text_equal(command->option, "post") && result->refusal.reason == REASON_NO_ROOM)
        coverage_count(CASE_MAIL_LIMITED);
}

const struct property mail_property = {
    .record = follow, .settled = check_shares, .reply = count_refusal};
