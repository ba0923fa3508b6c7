/* The hub's `create` counts in the room's variable `made`. Its zone `breach` destroys each loose
 * stack that lands there, and says so in the ledger. */
#include "simulator/cast.h"
#include "simulator/coverage.h"
#include "simulator/properties.h"
#include "simulator/run.h"

static void check_made(enum client_kind hearer, const struct command *command,
                       const struct result *result) {
    (void)hearer, (void)command;
    const struct room_info *room = result->room;
    if (result->refusal.reason || !room || !text_equal(room->layout, "hub")) return;
    const struct var *made = vars_find(room->vars.all, "made");
    REQUIRE(made && made->value.number == 1, WIRED_ONCE, "`create` fired %g times in %s.",
            made ? made->value.number : 0, room->id);
    coverage_count(CASE_ROOM_CREATED);
}

static void count_loss(const struct record *record) {
    if (record->kind == RECORD_LEDGER && text_equal(record->ledger.cause, "breach"))
        coverage_count(CASE_ITEM_ENTERED);
}

static void count_ending(const struct event *event) {
    if (event->type == EVENT_USE && text_equal(event->use.cause, "ended"))
        coverage_count(CASE_USES_ENDED);
}

const struct property wiring_property = {
    .record = count_loss, .event = count_ending, .reply = check_made};
