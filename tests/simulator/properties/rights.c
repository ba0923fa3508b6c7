/* What a use needed at its start must still hold when it pays. The rope is shared, cools down, and
 * needs the tag that the effect `chalked` gives. */
#include "simulator/cast.h"
#include "simulator/claims.h"
#include "simulator/coverage.h"
#include "simulator/model/model.h"
#include "simulator/properties.h"
#include "simulator/run.h"

static void check_climb(const struct record *record) {
    const struct committed_use *use = &record->use;
    if (record->kind != RECORD_USE || !text_equal(use->option, "climb")) return;
    REQUIRE(model_has_effect(use->player, "chalked"), STILL_ENTITLED,
            "%s finished a climb without the tag that it requires.", use->player);
    REQUIRE(model_cooldown_ms(use->room, use->object, use->option) <= use->at_ms, STILL_ENTITLED,
            "%s finished a climb while the rope was cooling down.", use->player);
}

static void count_ending(const struct event *event) {
    const struct use_info *use = &event->use;
    if (event->type != EVENT_USE || use->phase != PHASE_FINISHED) return;
    if (text_equal(use->option, "revive") && use->committed) coverage_count(CASE_REVIVED);
    if (text_equal(use->cause, "missing_tag")) coverage_count(CASE_TAG_LOST);
    if (text_equal(use->cause, "cooldown")) coverage_count(CASE_COOLDOWN_BEGUN);
    if (text_equal(use->cause, "disabled") && use->committed)
        coverage_count(CASE_CONTAINER_DISABLED);
}

/* No option in content.json disables its own object. */
static void check_open_containers(void) {
    for (int i = 0; i < PLAYER_COUNT; i++) {
        const struct claim *claim = claim_of(i);
        if (!claim || claim->phase != PHASE_OPEN) continue;
        REQUIRE(!model_is_disabled(claim->room, claim->object), STILL_ENTITLED,
                "%s has %s open, and it is disabled.", player_name(i), claim->object);
    }
}

const struct property rights_property = {
    .record = check_climb, .event = count_ending, .check = check_open_containers};
