/* The head takes only helmets, and only by name. It keeps one that is `bound`, and its wiring
 * counts what it holds in the variable `worn`. The stove's fuel is wire. Three sections limit
 * weight. */
#include "simulator/cast.h"
#include "simulator/coverage.h"
#include "simulator/model/holdings.h"
#include "simulator/model/model.h"
#include "simulator/properties.h"
#include "simulator/run.h"
#include "simulator/scenario.h"

/* From content.json. No edit changes them. */
static const struct {
    const char *section;
    double most_kg;
} limits[] = {{"back", 2.5}, {"main", 3}, {"fuel", 2}};

/* An edit makes the drum as light as this. */
static const double DRUM_KG_LEAST = 1;

static double weight_kg(const struct instance_record *instance) {
    double kg = text_equal(instance->item, "drum")
                    ? DRUM_KG_LEAST
                    : json_number(AUTHORED("items", instance->item), "weight_kg", 0);
    kg *= instance->count;
    EACH(const struct instance_record *const, it, *holdings_inside(instance)) kg += weight_kg(*it);
    return kg;
}

static void check_weight(const struct instance_record *instance) {
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        if (!text_equal(instance->location.section, limits[i].section)) continue;
        double kg = 0;
        EACH(const struct instance_record *const, it, *holdings_beside(instance))
            if (text_equal((*it)->location.section, limits[i].section)) kg += weight_kg(*it);
        REQUIRE(kg < limits[i].most_kg + 1e-6, SECTIONS_RULE, "The %s that %s is in holds %g kg.",
                limits[i].section, instance->id, kg);
        if (kg > limits[i].most_kg - 0.3) coverage_count(CASE_WEIGHT_REACHED);
    }
}

static void check_arrival(const struct record *record) {
    if (record->kind != RECORD_INSTANCE) return;
    const struct instance_record *it = holdings_find(record->instance.id);
    for (; it; it = holdings_bag_of(it)) {
        const char *section = it->location.section;
        REQUIRE((!text_equal(section, "head") || text_equal(it->item, "helmet")) &&
                    (!text_equal(section, "fuel") || text_equal(it->item, "wire")),
                SECTIONS_RULE, "The %s %s is in the section %s.", it->item, it->id, section);
        check_weight(it);
    }
}

static void check_line(const struct record *record) {
    const struct ledger_record *line = &record->ledger;
    if (record->kind != RECORD_LEDGER) return;
    bool arrives = text_equal(line->to.section, "head"),
         leaves = text_equal(line->from.section, "head");
    REQUIRE(!arrives || !text_equal(line->cause, "gift"), SECTIONS_RULE,
            "%s landed on a head that it was not sent to.", line->instance);
    if (arrives || !leaves) return;
    const struct instance_record *worn =
        holdings_find(line->kind == LEDGER_SPLIT ? line->other : line->instance);
    if (!worn || !vars_find(worn->traits.vars, "bound")->value.number) return;
    REQUIRE(!text_equal(line->cause, "transfer") && !text_equal(line->cause, "drop") &&
                !text_equal(line->cause, "trade"),
            SECTIONS_RULE, "%s took off %s, which is bound.", line->actor, worn->id);
    coverage_count(CASE_BOUND_STRIPPED);
}

static void count_refusal(enum client_kind hearer, const struct command *command,
                          const struct result *result) {
    (void)hearer, (void)command;
    if (text_equal(result->refusal.reason_tag, "Gear.Wrong")) coverage_count(CASE_PUT_REFUSED);
    if (text_equal(result->refusal.reason_tag, "Gear.Bound")) coverage_count(CASE_TAKE_REFUSED);
}

static void check_head(const struct player_info *player) {
    const char *id = player->pose.player;
    int64_t worn = 0;
    bool armoured = false;
    EACH(const struct instance_record *const, it, *holdings_in(PLACE_CARRIED, id, NULL))
        if (text_equal((*it)->location.section, "head")) worn += (*it)->count;
    EACH(const struct named_number, effect, player->character.effects)
        armoured |= text_equal(effect->name, "armoured");
    REQUIRE(model_counter(id, "worn") == worn, WIRED_ONCE,
            "%s wears %lld helmets, and %lld by `put` and `taken`.", id, (long long)worn,
            (long long)model_counter(id, "worn"));
    REQUIRE(armoured == (worn > 0) && player->character.max.count == armoured, SECTIONS_RULE,
            "%s wears %lld helmets, and has the wrong effects or maxima.", id, (long long)worn);
    if (worn) coverage_count(CASE_HELMET_WORN);
}

const struct property sections_property = {.record = check_line,
                                           .settled = check_arrival,
                                           .reply = count_refusal,
                                           .player_read = check_head};
