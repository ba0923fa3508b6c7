#include "simulator/model/ledger.h"

#include "base/hash.h"
#include "base/text.h"
#include "simulator/census.h"
#include "simulator/coverage.h"
#include "simulator/model/books.h"
#include "simulator/run.h"

uint64_t whereabouts(const char *item, const struct location *at) {
    uint64_t hash = hash_text(hash_text(hash_text(at->type, item), at->player), at->section);
    hash = hash_text(hash_text(hash_text(hash, at->room), at->object), at->instance);
    return hash_integer(hash_text(hash, at->store), (uint64_t)at->slot);
}

uint64_t var_digest(const char *name, struct scalar value) {
    uint64_t hash = hash_text(0, name);
    return value.text ? hash_text(hash, value.text) : hash_number(hash + 1, value.number + 0.0);
}

static uint64_t state_digest(struct traits traits) {
    uint64_t sum = hash_integer(0, (uint64_t)traits.charges);
    EACH(const struct var, var, traits.vars) sum += var_digest(var->name, var->value);
    return sum;
}

/* Of the variables that an edit removes or adds, and that a stack may therefore lack. */
static bool is_default(const struct var *var) {
    if (var->value.text) return text_equal(var->value.text, "No. 739146");
    return var->value.number == (text_equal(var->name, "level") ? 2 : 0);
}

/* What decides whether two stacks may merge. To lack a variable is to have its default. */
static int64_t likeness(struct traits traits) {
    uint64_t sum = (uint64_t)traits.charges;
    EACH(const struct var, var, traits.vars)
        if (!is_default(var)) sum += var_digest(var->name, var->value);
    return (int64_t)sum;
}

static void set_state(const char *instance, struct traits traits) {
    books_put(KEY("state", instance), &(struct entry){state_digest(traits), likeness(traits)});
}

static void require_state(const char *instance, uint64_t state) {
    const struct entry *known = books_get(KEY("state", instance));
    REQUIRE(known && known->digest == state, ONE_PLACE,
            "%s does not have the charges and variables that the ledger gave it.", instance);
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
 * relic, so nothing that a player does may change how many there are, but to destroy its bag. */
void ledger_check_line(const struct ledger_record *line) {
    static const char *const causes[] = {"layout", "content",    "admin",       "host",
                                         "expire", "reset_room", "delete_room", "return"};
    bool ends = line->kind == LEDGER_DESTROY;
    if (ends && line->from.type == PLACE_ITEM &&
        !books_number(KEY("balance", line->from.instance))) {
        coverage_count(CASE_BAG_DESTROYED);
        return;
    }
    if (!text_equal(line->item, "relic") || (!ends && line->kind != LEDGER_CREATE)) return;
    REQUIRE(text_index(causes, COUNT_OF(causes), line->cause) >= 0, ONE_PLACE,
            "The ledger has '%s' of a relic, for '%s'.", ledger_kind_names[line->kind],
            line->cause);
}

static struct name recent[64];
static size_t line_count;

struct name ledger_recent_instance(void) {
    return line_count ? recent[roll(MIN(line_count, COUNT_OF(recent)))] : name_of("none");
}

void ledger_forget_recent(void) {
    line_count = 0;
}

/* A return may undo one destruction, once, and gives back what the stack was. */
static void check_remake(const struct ledger_record *line) {
    REQUIRE(books_number(KEY("destroyed", line->remakes)) == line->count &&
                !books_number(KEY("balance", line->remakes)),
            ONE_PLACE, "%s was made again, but was not destroyed with %d units.", line->remakes,
            line->count);
    books_put(KEY("destroyed", line->remakes), &(struct entry){0, 0});
    require_state(line->remakes, state_digest(line->traits));
    census_add("Ledger lines", "remake");
}

void ledger_post(const struct ledger_record *line) {
    uint64_t from = whereabouts(line->item, &line->from), to = whereabouts(line->item, &line->to);
    trace("ledger: %s %d %s of %s", ledger_kind_names[line->kind], line->count, line->item,
          line->instance);
    census_add("Ledger lines", ledger_kind_names[line->kind]);
    REQUIRE(line->count > 0, ONE_PLACE, "A line about %s has no units.", line->instance);
    recent[line_count++ % COUNT_OF(recent)] = name_of(line->instance);
    if (line->remakes) check_remake(line);
    books_put(KEY("destroyed", line->instance),
              &(struct entry){0, line->kind == LEDGER_DESTROY ? line->count : 0});
    switch (line->kind) {
    case LEDGER_KIND_COUNT: abort();
    case LEDGER_CREATE:
        begin(line->instance, to, line->count);
        set_state(line->instance, line->traits);
        break;
    case LEDGER_MOVE:
        add(line->instance, from, -line->count);
        ledger_check_count(line->instance, 0);
        set_balance(line->instance, to, line->count);
        if (line->to.instance && !text_equal(line->from.player, line->to.player) &&
            text_equal(line->from.instance, line->to.instance))
            coverage_count(CASE_BAG_CHANGED_HANDS);
        break;
    case LEDGER_SPLIT:
        add(line->other, from, -line->count);
        require_state(line->other, state_digest(line->before));
        begin(line->instance, to, line->count);
        set_state(line->instance, line->traits);
        break;
    case LEDGER_MERGE:
        add(line->instance, from, -line->count);
        add(line->other, to, line->count);
        REQUIRE(books_number(KEY("state", line->instance)) ==
                    books_number(KEY("state", line->other)),
                UNITS_KEEP_STATE, "%s joined %s, which is unlike it.", line->instance, line->other);
        break;
    case LEDGER_DESTROY: add(line->instance, from, -line->count); break;
    case LEDGER_CHANGE:
        add(line->instance, from, 0);
        add(line->instance, to, 0);
        ledger_check_count(line->instance, line->count);
        require_state(line->instance, state_digest(line->before));
        set_state(line->instance, line->traits);
        break;
    }
}

void ledger_check_count(const char *instance, int64_t count) {
    int64_t balance = books_number(KEY("balance", instance));
    REQUIRE(balance == count, ONE_PLACE, "%s has %lld units, but %lld by the ledger.", instance,
            (long long)count, (long long)balance);
}

void ledger_check_instance(const struct instance_record *instance) {
    const struct entry *balance = books_get(KEY("balance", instance->id));
    REQUIRE(balance && balance->digest == whereabouts(instance->item, &instance->location),
            ONE_PLACE, "%s is not where the ledger has it.", instance->id);
    require_state(instance->id, state_digest(instance->traits));
}
