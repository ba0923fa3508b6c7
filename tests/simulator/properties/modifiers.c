/* Works out each player's stamina from its adjustments, which the variable `strain` sums, and from
 * the effects that add to it. No list has both an adjustment and an effect. */
#include "simulator/cast.h"
#include "simulator/coverage.h"
#include "simulator/model/books.h"
#include "simulator/model/model.h"
#include "simulator/properties.h"
#include "simulator/run.h"

/* From content.json. The least is 0. */
enum { STAMINA_MAX = 100, BRACED = 50, WEARY = -70 };

static int64_t within(int64_t value, int64_t least, int64_t most) {
    return MAX(least, MIN(value, most));
}

static int64_t modifier_of(const char *player) {
    return BRACED * model_has_effect(player, "braced") + WEARY * model_has_effect(player, "weary");
}

static int64_t base_of(const char *player) {
    const struct entry *entry = books_get(KEY("stamina", player));
    return entry ? entry->number : STAMINA_MAX;
}

/* The base goes as far as it could without the effects, or further if what is shown then can. */
static int64_t base_within(int64_t base, int64_t modifier) {
    return within(base, MIN(0, -modifier), MAX(STAMINA_MAX, STAMINA_MAX - modifier));
}

static void adjust(const char *player, int64_t by) {
    int64_t modifier = modifier_of(player), base = base_of(player);
    bool clamped = modifier && within(base + modifier, 0, STAMINA_MAX) != base + modifier;
    int64_t to = base_within(base + by, modifier);
    if (clamped) coverage_count(CASE_ADJUSTED_PAST_LIMIT);
    if (to != base) books_put(KEY("stamina", player), &(struct entry){clamped, to});
}

/* What lay beyond a limit goes with the effect that allowed it, and the next does not find it. */
static void change_effect(const struct record *record) {
    const char *player = record->fact.player, *effect = record->fact.name;
    const struct entry *entry = books_get(KEY("stamina", player));
    int64_t amount = BRACED * text_equal(effect, "braced") + WEARY * text_equal(effect, "weary");
    int64_t modifier =
        modifier_of(player) + amount * (!record->deleted - model_has_effect(player, effect));
    if (entry)
        books_put(KEY("stamina", player),
                  &(struct entry){entry->digest, base_within(entry->number, modifier)});
}

static void follow(const struct record *record) {
    int64_t by = model_counter_step(record, "strain");
    if (by) adjust(record->fact.player, by);
    if (record->kind == RECORD_FACT && record->fact.kind == FACT_EFFECT) change_effect(record);
    if (record->kind == RECORD_PLAYER && record->deleted)
        books_put(KEY("stamina", record->player.id), NULL);
}

static void check_stamina(const struct player_info *player) {
    const char *id = player->pose.player;
    int64_t modifier = modifier_of(id), base = base_of(id);
    int64_t expected = within(base + modifier, 0, STAMINA_MAX);
    EACH(const struct named_number, attribute, player->character.attributes)
        REQUIRE(!text_equal(attribute->name, "stamina") || attribute->value == (double)expected,
                NO_TRACE, "%s has %g stamina, with a base of %lld and effects of %lld.", id,
                attribute->value, (long long)base, (long long)modifier);
    const struct entry *entry = books_get(KEY("stamina", id));
    if (!entry || !entry->digest || modifier) return;
    coverage_count(CASE_EFFECT_GONE);
    books_put(KEY("stamina", id), &(struct entry){false, base});
}

const struct property modifiers_property = {.record = follow, .player_read = check_stamina};
