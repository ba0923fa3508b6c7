/* Each shot takes a charge from one rifle and adds to the `wear` of the same one. A pass goes with
 * its last charge. No edit costs a stack a variable that it had. */
#include "simulator/cast.h"
#include "simulator/coverage.h"
#include "simulator/model/edition.h"
#include "simulator/properties.h"
#include "simulator/run.h"

/* From content.json. */
enum { RIFLE_CHARGES = 6 };

static void check_instance(const struct instance_record *instance) {
    int charges = instance->traits.charges;
    REQUIRE(charges || !text_equal(instance->item, "pass"), UNITS_KEEP_STATE,
            "The pass %s outlived its charges.", instance->id);
    if (!text_equal(instance->item, "rifle")) return;
    const struct var *wear = vars_find(instance->traits.vars, "wear");
    REQUIRE(wear && wear->value.number + charges == RIFLE_CHARGES, UNITS_KEEP_STATE,
            "The rifle %s has %d charges, and the wrong wear for that.", instance->id, charges);
}

static void check_line(const struct ledger_record *line) {
    if (line->kind != LEDGER_SPLIT && line->kind != LEDGER_CHANGE) return;
    const cJSON *declared = json_get(edition_item(line->item), "vars");
    EACH(const struct var, before, line->before.vars) {
        const struct var *after = vars_find(line->traits.vars, before->name);
        REQUIRE(after, UNITS_KEEP_STATE, "%s lost its variable %s.", line->instance, before->name);
        if (!json_get(declared, before->name)) coverage_count(CASE_REMOVED_VAR_KEPT);
        if (scalars_equal(before->value, after->value)) continue;
        coverage_count(line->kind == LEDGER_SPLIT ? CASE_UNIT_CHANGED : CASE_STACK_CHANGED);
        if (after->value.text) coverage_count(CASE_TEXT_SET);
    }
}

static void check(const struct record *record) {
    if (record->kind == RECORD_INSTANCE && !record->deleted) check_instance(&record->instance);
    if (record->kind == RECORD_LEDGER) check_line(&record->ledger);
}

const struct property unit_state_property = {.record = check};
