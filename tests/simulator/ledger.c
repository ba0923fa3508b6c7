#include "simulator/ledger.h"

#include "base/hash.h"
#include "base/text.h"
#include "simulator/books.h"
#include "simulator/census.h"
#include "simulator/run.h"

uint64_t whereabouts(const char *item, const struct location *at) {
    uint64_t hash = hash_text(hash_text(hash_text(at->type, item), at->player), at->section);
    return hash_integer(hash_text(hash_text(hash, at->room), at->object), (uint64_t)at->slot);
}

static void set_balance(const char *instance, uint64_t where, int64_t count) {
    books_put(KEY("balance", instance), &(struct entry){where, count});
}

static void begin(const char *instance, uint64_t where, int count) {
    REQUIRE(!books_get(KEY("balance", instance)), ONE_PLACE, "The id %s was used before.",
            instance);
    set_balance(instance, where, count);
}

static void add(const char *instance, uint64_t where, int count) {
    const struct entry *balance = books_get(KEY("balance", instance));
    REQUIRE(
        balance && balance->number > 0 && balance->digest == where && balance->number + count >= 0,
        ONE_PLACE, "The ledger adds %d to %s, which is not there or has too few.", count, instance);
    set_balance(instance, where, balance->number + count);
}

/* A ledger that adds up could still mint what it should have moved. No option makes or takes a
 * relic, so nothing that a player does may change how many there are. */
static void check_relics(const struct ledger_record *line) {
    static const char *const causes[] = {"layout", "content",    "admin",      "host",
                                         "expire", "reset_room", "delete_room"};
    if (!text_equal(line->item, "relic")) return;
    REQUIRE(text_index(causes, COUNT_OF(causes), line->cause) >= 0, ONE_PLACE,
            "The ledger has '%s' of a relic, for '%s'.", ledger_kind_names[line->kind],
            line->cause);
}

void ledger_post(const struct ledger_record *line) {
    uint64_t from = whereabouts(line->item, &line->from), to = whereabouts(line->item, &line->to);
    trace("ledger: %s %d %s of %s", ledger_kind_names[line->kind], line->count, line->item,
          line->instance);
    census_add("Ledger lines", ledger_kind_names[line->kind]);
    REQUIRE(line->count > 0, ONE_PLACE, "A line about %s has no units.", line->instance);
    switch (line->kind) {
    case LEDGER_KIND_COUNT: abort();
    case LEDGER_CHANGE: add(line->instance, from, 0); break;
    case LEDGER_CREATE:
        check_relics(line);
        begin(line->instance, to, line->count);
        break;
    case LEDGER_MOVE:
        add(line->instance, from, -line->count);
        ledger_check_count(line->instance, 0);
        set_balance(line->instance, to, line->count);
        break;
    case LEDGER_SPLIT:
        add(line->other, from, -line->count);
        begin(line->instance, to, line->count);
        break;
    case LEDGER_MERGE:
        add(line->instance, from, -line->count);
        add(line->other, to, line->count);
        break;
    case LEDGER_DESTROY:
        check_relics(line);
        add(line->instance, from, -line->count);
        break;
    }
}

void ledger_check_count(const char *instance, int64_t count) {
    int64_t balance = books_number(KEY("balance", instance));
    REQUIRE(balance == count, ONE_PLACE, "%s has %lld units, but %lld by the ledger.", instance,
            (long long)count, (long long)balance);
}

void ledger_check_place(const struct instance_record *instance) {
    const struct entry *balance = books_get(KEY("balance", instance->id));
    REQUIRE(balance && balance->digest == whereabouts(instance->item, &instance->location),
            ONE_PLACE, "%s is not where the ledger has it.", instance->id);
}
