/* A trade moves nothing until both sides have accepted the version that each was last shown, and
 * then moves exactly that. dealing/seen.c holds what they are shown to the model. */
#include "simulator/cast.h"
#include "simulator/census.h"
#include "simulator/coverage.h"
#include "simulator/dealing/seen.h"
#include "simulator/properties.h"
#include "simulator/run.h"

static struct party {
    struct seen_trade shown;
    /* The version whose `accept` was answered, and one that completed before its answer came. */
    int64_t accepted, unanswered;
    /* By the ledger, since the last trade completed. */
    uint64_t gave, got;
    int64_t gained[CURRENCY_COUNT];
} parties[PLAYER_COUNT];

static struct party *party_of(const char *player) {
    return &parties[player_index(player)];
}

static void follow_line(const struct ledger_record *line) {
    REQUIRE(line->kind != LEDGER_CREATE && line->kind != LEDGER_DESTROY && line->from.player &&
                line->to.player,
            FAIR_TRADE, "A trade did more to %s than move it between players.", line->instance);
    if (text_equal(line->from.player, line->to.player)) return;
    uint64_t units =
        units_digest(line->kind == LEDGER_SPLIT ? line->other : line->instance, line->count);
    party_of(line->from.player)->gave += units;
    party_of(line->to.player)->got += units;
}

static void follow(const struct record *record) {
    const struct money_record *money = &record->money;
    if (record->kind == RECORD_LEDGER && text_equal(record->ledger.cause, "trade"))
        follow_line(&record->ledger);
    if (record->kind == RECORD_MONEY && text_equal(money->cause, "trade"))
        party_of(money->player)->gained[text_index(currencies, CURRENCY_COUNT, money->attribute)] +=
            money->amount;
}

static void settle_up(const char *player, const struct party *other, int64_t version) {
    struct party *party = party_of(player);
    const struct seen_trade *shown = &party->shown;
    REQUIRE(shown->version == version && seen_sides_equal(&shown->mine, &other->shown.theirs),
            FAIR_TRADE, "The trade of %s completed as what one side was never shown.", player);
    bool exact = party->gave == shown->mine.units && party->got == shown->theirs.units;
    for (size_t i = 0; i < CURRENCY_COUNT; i++) {
        exact &= party->gained[i] == shown->theirs.amounts[i] - shown->mine.amounts[i];
        party->gained[i] = 0;
    }
    REQUIRE(exact, FAIR_TRADE, "%s gave or got other than what they accepted.", player);
    party->gave = party->got = 0;
    if (party->accepted != version) party->unanswered = version;
}

static void hear(enum client_kind hearer, const struct event *event) {
    if (event->type != EVENT_TRADE) return;
    const struct trade_info *trade = event->trade;
    struct party *party = party_of(event->player), *other = party_of(trade->with);
    if (!trade->finished) {
        if (party->shown.version != trade->version) party->accepted = 0;
        /* A player may have heard nothing of the end of their last. */
        party->shown.open = false;
        seen_trade_hear(&party->shown, event, hearer != CLIENT_PLAYER);
        return;
    }
    if (!party->shown.open) return;
    census_add("Trades ended by", trade->completed ? "completion" : trade->cause);
    if (trade->completed) {
        settle_up(event->player, other, trade->version);
        settle_up(trade->with, party, trade->version);
        if (party->shown.mine.count && party->shown.theirs.count)
            coverage_count(CASE_TRADE_SWAPPED);
        coverage_count(CASE_TRADE_COMPLETED);
    }
    party->shown.open = other->shown.open = false;
    party->accepted = other->accepted = 0;
}

static void hear_acceptance(enum client_kind hearer, const struct command *command,
                            const struct result *result) {
    (void)hearer;
    if (command->type != COMMAND_ACCEPT || result->refusal.reason || result->replayed) return;
    struct party *party = party_of(command->player);
    REQUIRE(command->trade_version == party->shown.version, FAIR_TRADE,
            "%s accepted a version that is not the latest.", command->player);
    if (!party->unanswered) party->accepted = command->trade_version;
    party->unanswered = 0;
}

static void check(void) {
    for (int i = 0; i < PLAYER_COUNT; i++) {
        const struct party *party = &parties[i];
        bool moved = party->gave || party->got;
        for (size_t currency = 0; currency < CURRENCY_COUNT; currency++)
            moved |= party->gained[currency] != 0;
        REQUIRE(!moved, FAIR_TRADE, "%s traded, and no trade completed.", player_name(i));
        REQUIRE(!party->unanswered, FAIR_TRADE, "A trade completed that %s had not accepted.",
                player_name(i));
    }
}

const struct property trades_property = {
    .record = follow, .told = hear, .reply = hear_acceptance, .check = check};
