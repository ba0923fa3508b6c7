/* Each list that adjusts a currency adds as much to the player's variable `net_` and its name. The
 * broker buys wire at its worth, and sells three prizes at a time. Hosts and admins give a `ref`.
 * What is traded is judged in trades.c.
 */
#include "simulator/cast.h"
#include "simulator/coverage.h"
#include "simulator/model/books.h"
#include "simulator/model/edition.h"
#include "simulator/model/model.h"
#include "simulator/model/money.h"
#include "simulator/properties.h"
#include "simulator/run.h"
#include "simulator/scenario.h"

/* From content.json. */
enum { WIRE_WORTH = 2, PRIZE_COST = 3, CREDITS_MAX = 150 };

/* In this step, in credits: what the broker has paid or been paid, less the goods for it. */
static int64_t sales, raffles;

static void follow_money(const struct money_record *line) {
    bool ordered = text_equal(line->cause, "admin") || text_equal(line->cause, "host") ||
                   (text_equal(line->cause, "sale") && !line->object);
    REQUIRE(text_equal(line->ref, ordered ? ORDER_REF : NULL), MONEY_ADDS_UP,
            "A line of %s for '%s' has the wrong ref.", line->attribute, line->cause);
    REQUIRE(!text_equal(line->attribute, "credits") || line->balance <= CREDITS_MAX, MONEY_ADDS_UP,
            "%s has more credits than anybody may.", line->player);
    struct key traded = KEY("traded", line->player, line->attribute);
    if (text_equal(line->cause, "trade"))
        books_put(traded, &(struct entry){.number = books_number(traded) + line->amount});
    if (ordered) coverage_count(CASE_REF_KEPT);
    if (text_equal(line->cause, "closing")) coverage_count(CASE_LEDGER_CLOSED);
    if (text_equal(line->cause, "opening") && text_equal(line->attribute, "favour"))
        coverage_count(CASE_LEDGER_OPENED);
    if (text_equal(line->cause, "sale")) sales += line->amount, coverage_count(CASE_SALE);
    if (text_equal(line->cause, "raffle")) raffles += line->amount, coverage_count(CASE_RAFFLE);
}

static void follow(const struct record *record) {
    const struct ledger_record *line = &record->ledger;
    if (record->kind == RECORD_MONEY) follow_money(&record->money);
    for (size_t i = 0; record->kind == RECORD_PLAYER && record->deleted && i < CURRENCY_COUNT; i++)
        books_put(KEY("traded", record->player.id, currencies[i]), NULL);
    if (record->kind != RECORD_LEDGER) return;
    if (line->kind == LEDGER_DESTROY && text_equal(line->cause, "sale"))
        sales -= (int64_t)line->count * WIRE_WORTH;
    if (line->kind == LEDGER_CREATE && text_equal(line->cause, "raffle"))
        raffles += (int64_t)line->count * PRIZE_COST;
}

static void check_trades(void) {
    REQUIRE(!sales && !raffles, PAID_IS_DELIVERED,
            "The broker is out by %lld credits on sales, and by %lld on raffles.", (long long)sales,
            (long long)raffles);
}

static void check_currency(const struct player_info *player, const char *currency) {
    const char *id = player->pose.player;
    const cJSON *rule = json_get(json_get(edition_rules(), "attributes"), currency);
    char counter[32];
    text_format(counter, sizeof counter, "net_%s", currency);
    int64_t net = model_counter(id, counter) + books_number(KEY("traded", id, currency));
    if (!rule && net) coverage_count(CASE_CURRENCY_REMOVED);
    if (!rule) return;
    int64_t due = json_integer(rule, "start", 0) + net;
    double shown = NAN;
    EACH(const struct named_number, attribute, player->character.attributes)
        if (text_equal(attribute->name, currency)) shown = attribute->value;
    REQUIRE(shown == (double)due, MONEY_ADDS_UP, "%s has %g %s, and should have %lld.", id, shown,
            currency, (long long)due);
    REQUIRE(money_balance(id, currency) == (json_bool(rule, "ledger", false) ? due : 0),
            MONEY_ADDS_UP, "%s has %lld %s, and %lld in the ledger.", id, (long long)due, currency,
            (long long)money_balance(id, currency));
}

static void check_wallet(const struct player_info *player) {
    for (size_t i = 0; i < CURRENCY_COUNT; i++) check_currency(player, currencies[i]);
}

const struct property wallets_property = {
    .record = follow, .player_read = check_wallet, .check = check_trades};
