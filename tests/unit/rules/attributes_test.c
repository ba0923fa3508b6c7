#include "base/hash.h"
#include "base/text.h"
#include "unit/rules/stage.h"

#define EFFECTS                                                                                    \
    "'effects': [{'id': 'tough', 'add': {'health': 50}}, {'id': 'frail', 'add': {'health': -30}}]"

static double health_of(const char *player) {
    return json_number(json_get(player_read(player), "attributes"), "health", NAN);
}

static void adjust(const char *player, const char *how, int amount) {
    char action[100];
    text_format(action, sizeof action, "{'type': 'adjust', 'attribute': 'health', '%s': %d}", how,
                amount);
    assert_ok(act(player, action));
}

static void set_effect(const char *effect, bool on) {
    char action[100];
    text_format(action, sizeof action, "{'type': '%s_effect', 'effect': '%s'}",
                on ? "apply" : "remove", effect);
    assert_ok(act("ada", action));
}

TEST(an_effect_that_was_clamped_takes_back_no_more_than_it_gave) {
    stage_open(EFFECTS, "");
    join("ada");
    set_effect("tough", true);
    adjust("ada", "by", -10);
    set_effect("tough", false);
    assert_near(health_of("ada"), 90);

    set_effect("tough", true);
    adjust("ada", "to", 100);
    set_effect("tough", false);
    assert_near(health_of("ada"), 100);
}

TEST(both_limits_can_be_reached_under_any_effect) {
    stage_open(EFFECTS, "");
    join("ada");
    for (int tough = 0; tough < 2; tough++) {
        set_effect("tough", tough);
        set_effect("frail", !tough);
        adjust("ada", "by", 500);
        assert_near(health_of("ada"), 100);
        adjust("ada", "by", -500);
        assert_near(health_of("ada"), 0);
        adjust("ada", "to", 60);
        assert_near(health_of("ada"), 60);
    }
}

/* Bob has the same hurts and cures, and never an effect. */
TEST(effects_that_come_and_go_leave_no_trace) {
    stage_open(EFFECTS, "");
    join("ada");
    join("bob");
    uint64_t random = 1;
    for (int step = 0; step < 200; step++) {
        random = hash_integer(random, 1);
        const char *effect = random & 1 ? "tough" : "frail";
        int amount = (int)((random >> 8) % 101) - (int)health_of("bob");
        set_effect(effect, true);
        adjust("ada", "by", amount);
        adjust("bob", "by", amount);
        set_effect(effect, false);
        assert_near(health_of("ada"), health_of("bob"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(an_effect_that_was_clamped_takes_back_no_more_than_it_gave),
        stage_test(both_limits_can_be_reached_under_any_effect),
        stage_test(effects_that_come_and_go_leave_no_trace),
    };
    return cmocka_run_group_tests_name("rules/attributes", tests, NULL, NULL);
}
