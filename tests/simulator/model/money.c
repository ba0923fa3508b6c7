#include "simulator/model/money.h"

#include "simulator/census.h"
#include "simulator/model/books.h"
#include "simulator/model/model.h"
#include "simulator/run.h"

const char *const currencies[CURRENCY_COUNT] = {"credits", "scrip", "favour"};

int64_t money_balance(const char *player, const char *currency) {
    return books_number(KEY("money", player, currency));
}

void money_post(const struct money_record *line) {
    int64_t balance = money_balance(line->player, line->attribute) + line->amount;
    trace("money: %lld %s for %s, for %s", (long long)line->amount, line->attribute, line->player,
          line->cause);
    census_add("Money for", line->cause);
    REQUIRE(line->amount && line->balance == balance && balance >= 0, MONEY_ADDS_UP,
            "A line of %lld %s leaves %s with %lld, and the lines add up to %lld.",
            (long long)line->amount, line->attribute, line->player, (long long)line->balance,
            (long long)balance);
    books_put(KEY("money", line->player, line->attribute), &(struct entry){.number = balance});
}

void money_check(const char *player) {
    for (size_t i = 0; i < CURRENCY_COUNT; i++) {
        int64_t saved = model_balance(player, currencies[i]);
        REQUIRE(saved == money_balance(player, currencies[i]), MONEY_ADDS_UP,
                "%s has %lld %s, but %lld by the ledger.", player, (long long)saved, currencies[i],
                (long long)money_balance(player, currencies[i]));
    }
}
