/* A berry turns into mush, and mush into nothing: not early, not late, and no later for having been
 * split or merged. A berry's `spoil.actions` put one entry in the feed. */
#include "base/heap.h"
#include "simulator/cast.h"
#include "simulator/coverage.h"
#include "simulator/machine.h"
#include "simulator/model/books.h"
#include "simulator/properties.h"
#include "simulator/run.h"
#include "simulator/scenario.h"

/* In this step: berries that spoilt less the mush made, and their stacks less the entries. */
static int64_t units, entries;

static bool spoils(const char *item) {
    return text_equal(item, "berry") || text_equal(item, "mush");
}

static int64_t life_ms(const char *item) {
    return json_integer(AUTHORED("items", item, "spoil"), "after_ms", 0);
}

/* By the ledger alone. */
static int64_t deadline_of(const char *instance) {
    return books_number(KEY("spoils", instance));
}

static void set_deadline(const char *instance, int64_t ms) {
    books_put(KEY("spoils", instance), &(struct entry){.number = ms});
}

static void follow_spoiling(const struct ledger_record *line) {
    static char successor[GENERATED_ID_SIZE];
    if (line->kind == LEDGER_CREATE) {
        units -= line->count;
        text_copy(successor, sizeof successor, line->instance);
    }
    if (line->kind != LEDGER_DESTROY) return;
    REQUIRE(line->at_ms >= deadline_of(line->instance), SPOILS_ON_TIME, "%s spoilt early.",
            line->instance);
    coverage_count(line->from.type == PLACE_ITEM ? CASE_SPOILT_IN_BAG : CASE_SPOILT);
    if (!text_equal(line->item, "berry")) return;
    units += line->count;
    entries++;
    /* However late that was noticed. */
    set_deadline(successor, deadline_of(line->instance) + life_ms("mush"));
}

static void follow_line(const struct ledger_record *line) {
    if (text_equal(line->cause, "spoil")) follow_spoiling(line);
    if (line->kind == LEDGER_CREATE)
        set_deadline(line->instance, line->at_ms + life_ms(line->item));
    if (line->kind == LEDGER_SPLIT) set_deadline(line->instance, deadline_of(line->other));
    if (line->kind == LEDGER_MERGE && deadline_of(line->instance) < deadline_of(line->other)) {
        set_deadline(line->other, deadline_of(line->instance));
        coverage_count(CASE_DEADLINES_MERGED);
    }
}

static void follow(const struct record *record) {
    if (record->kind == RECORD_LEDGER && spoils(record->ledger.item)) follow_line(&record->ledger);
    if (record->kind == RECORD_EMIT) entries -= text_equal(record->emit.name, "spoilt");
    if (record->kind != RECORD_INSTANCE || record->deleted) return;
    const struct instance_record *instance = &record->instance;
    REQUIRE(instance->spoils_ms == deadline_of(instance->id), SPOILS_ON_TIME,
            "The deadline of %s is out by %lld ms.", instance->id,
            (long long)(instance->spoils_ms - deadline_of(instance->id)));
}

static void follow_restart(const struct record *record) {
    if (record->kind != RECORD_INSTANCE) return;
    const struct instance_record *instance = &record->instance;
    REQUIRE(instance->spoils_ms <= deadline_of(instance->id), NOT_STRETCHED,
            "A restart put off the spoiling of %s.", instance->id);
    set_deadline(instance->id, instance->spoils_ms);
}

static void check_fresh(instance_list instances) {
    EACH(const struct instance_info, it, instances)
        REQUIRE(!it->record.spoils_ms || it->record.spoils_ms > app_now_ms(machine_app()),
                SPOILS_ON_TIME, "%s is past its time, and has not spoilt.", it->record.id);
}

static void check_player(const struct player_info *player) {
    if (machine_running_since_ms() == NEVER_MS) return;
    check_fresh(player->inventory.instances);
    check_fresh(player->stash);
}

static void check_sums(void) {
    REQUIRE(!units, SPOILS_ON_TIME, "%lld more berries spoilt than mush was made.",
            (long long)units);
    REQUIRE(!entries, WIRED_ONCE, "%lld more stacks spoilt than said so.", (long long)entries);
}

const struct property spoilage_property = {.record = follow,
                                           .restarted = follow_restart,
                                           .player_read = check_player,
                                           .check = check_sums};
