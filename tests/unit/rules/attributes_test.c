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

TEST(an_effect_that_has_gone_leaves_nothing_for_the_next_to_find) {
    stage_open(EFFECTS, "");
    join("ada");
    set_effect("frail", true);
    adjust("ada", "by", 30);
    set_effect("frail", false);
    set_effect("frail", true);
    assert_near(health_of("ada"), 70);
}

#define COUNT_DEATH "{'type': 'adjust', 'var': 'deaths', 'scope': 'player', 'by': 1}"
#define MORTAL(wiring)                                                                             \
    "'rules': {'attributes': {'oxygen': {'start': 0}, 'health': {'start': 100, 'min': 0,"          \
    " 'max': 100, 'damage': true, 'on': {'min': [" wiring "]}}}}," EFFECTS

static int deaths(void) {
    return (int)json_integer(json_get(player_read("ada"), "vars"), "deaths", 0);
}

TEST(whoever_only_an_effect_kept_alive_falls_when_it_goes) {
    stage_open(MORTAL(COUNT_DEATH), "");
    join("ada");
    set_effect("tough", true);
    adjust("ada", "by", -120);
    assert_int_equal(deaths(), 0);
    crash(0);
    set_effect("tough", false);
    assert_int_equal(deaths(), 1);

    set_effect("tough", true);
    set_effect("tough", false);
    adjust("ada", "by", -10);
    assert_int_equal(deaths(), 1);
}

TEST(whoever_an_effect_has_brought_to_the_minimum_falls_once_when_hurt) {
    stage_open(MORTAL(COUNT_DEATH), "");
    join("ada");
    adjust("ada", "to", 20);
    set_effect("frail", true);
    assert_int_equal(deaths(), 0);
    for (int hit = 0; hit < 3; hit++) adjust("ada", "by", -10);
    set_effect("frail", false);
    assert_int_equal(deaths(), 1);
}

TEST(falls_that_set_off_one_another_are_stopped) {
    stage_open(MORTAL("{'type': 'apply_effect', 'effect': 'tough'},"
                      "{'type': 'adjust', 'attribute': 'health', 'by': -1},"
                      "{'type': 'remove_effect', 'effect': 'tough'}"),
               "");
    join("ada");
    adjust("ada", "to", 0);
    assert_non_null(strstr(faults(), "Is there a loop?"));
}

TEST(leaving_puts_a_fall_off_until_the_next_room) {
    stage_open(MORTAL("{'type': 'adjust', 'var': 'corpses', 'scope': 'room', 'by': 1}"), "");
    struct actor *ada = join("ada");
    set_effect("tough", true);
    adjust("ada", "by", -120);
    say(ada, "'type': 'leave'");
    set_effect("tough", false);
    crash(0);
    join("ada");
    assert_fits(room_read("r"), "{'vars': {'corpses': 1}}");
}

TEST(whoever_is_revived_under_an_effect_outlives_it) {
    stage_open(MORTAL(COUNT_DEATH ", {'type': 'adjust', 'attribute': 'health', 'to': 30}"), "");
    join("ada");
    set_effect("tough", true);
    adjust("ada", "by", -500);
    set_effect("tough", false);
    assert_int_equal(deaths(), 1);
    assert_near(health_of("ada"), 30);
}

#define TRADE "{'type': 'take', 'item': 'wire'}, {'type': 'give', 'item': 'core'},"

TEST(an_empty_purse_stops_no_death_and_buys_nothing) {
    stage_open(MORTAL(TRADE COUNT_DEATH), "");
    join("ada");
    adjust("ada", "to", 0);
    assert_int_equal(deaths(), 1);
    assert_int_equal(total_of("core"), 0);
    assert_non_null(strstr(faults(), "A `take` in `min` wiring was left out"));
}

TEST(it_does_stop_the_wiring_of_an_attribute_that_is_not_damage) {
    stage_open("'rules': {'attributes': {'oxygen': {'start': 0}, 'health': {'start': 100, 'min': 0,"
               " 'on': {'min': [" TRADE COUNT_DEATH "]}}}}",
               "");
    join("ada");
    assert_refused(act("ada", "{'type': 'adjust', 'attribute': 'health', 'to': 0}"), "not_enough");
}

TEST(what_a_corpse_cannot_hold_falls_beside_it) {
    stage_open(
        MORTAL("{'type': 'spawn', 'placed': {'interactable': 'urn'}},"
               "{'type': 'move_items', 'from': {'type': 'carried'},"
               " 'to': {'type': 'container'}}") ",'interactables': [{'id': 'urn', 'slots': 1}]",
        "");
    join("ada");
    act("ada", "{'type': 'give', 'item': 'core'}, {'type': 'give', 'item': 'wire'}");
    adjust("ada", "to", 0);
    assert_fits(player_read("ada"), "{'instances': []}");
    assert_int_equal(total_of("core") + total_of("wire"), 2);
    assert_string_equal(faults(), "");
}

#define ON_DEATH(actions)                                                                          \
    "'rules': {'attributes': {'oxygen': {}, 'credits': {'ledger': true}, 'health': {'start': 100," \
    " 'min': 0, 'max': 100, 'damage': true, 'on': {'min': [" actions "]}}}}"
static const char KILL[] = "{'type': 'adjust', 'attribute': 'health', 'to': 0}";

TEST(a_value_that_a_player_can_spoil_does_not_stop_their_death) {
    stage_open(ON_DEATH("{'type': 'cue', 'name': 'x', 'when': [{'type': 'has_item', 'item': 'wire',"
                        " 'count': {'count': {'item': 'drum'}, 'times': -1, 'plus': 2}}]}"),
               "");
    join("ada");
    act("ada", "{'type': 'give', 'item': 'drum', 'count': 3}");
    assert_ok(act("ada", KILL));
}

TEST(carrying_more_than_a_change_has_actions_for_does_not_stop_a_death) {
    stage_open(
        ON_DEATH("{'type': 'move_items', 'item': 'nut', 'from': {'type': 'carried'}, 'to': "
                 "{'type': 'void'}}") ", 'items': [{'id': 'nut'}, {'id': 'sack', 'sections': "
                                      "[{'id': 'in', 'slots': 400, 'on': {'taken': ["
                                      "{'type': 'cue', 'name': 'a'}, {'type': 'cue', 'name': 'b'}, "
                                      "{'type': 'cue', 'name': 'c'}]}}]}]",
        "");
    join("ada");
    assert_ok(act("ada", "{'type': 'give', 'item': 'sack', 'count': 12}, {'type': 'give', 'item': "
                         "'nut', 'count': 3400}"));
    assert_ok(act("ada", KILL));
    assert_int_equal(total_of("nut"), 0);
}

TEST(a_death_pays_no_money_for_a_price_that_it_left_out) {
    stage_open(ON_DEATH("{'type': 'take', 'item': 'core'}, {'type': 'adjust', 'attribute': "
                        "'credits', 'by': 100}"),
               "");
    join("ada");
    assert_ok(act("ada", KILL));
    assert_fits(player_read("ada"), "{'attributes': {'health': 0, 'credits': 0}}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(an_effect_that_was_clamped_takes_back_no_more_than_it_gave),
        stage_test(both_limits_can_be_reached_under_any_effect),
        stage_test(effects_that_come_and_go_leave_no_trace),
        stage_test(an_effect_that_has_gone_leaves_nothing_for_the_next_to_find),
        stage_test(whoever_only_an_effect_kept_alive_falls_when_it_goes),
        stage_test(whoever_an_effect_has_brought_to_the_minimum_falls_once_when_hurt),
        stage_test(falls_that_set_off_one_another_are_stopped),
        stage_test(leaving_puts_a_fall_off_until_the_next_room),
        stage_test(whoever_is_revived_under_an_effect_outlives_it),
        stage_test(an_empty_purse_stops_no_death_and_buys_nothing),
        stage_test(it_does_stop_the_wiring_of_an_attribute_that_is_not_damage),
        stage_test(what_a_corpse_cannot_hold_falls_beside_it),
        stage_test(a_value_that_a_player_can_spoil_does_not_stop_their_death),
        stage_test(carrying_more_than_a_change_has_actions_for_does_not_stop_a_death),
        stage_test(a_death_pays_no_money_for_a_price_that_it_left_out),
    };
    return cmocka_run_group_tests_name("rules/attributes", tests, NULL, NULL);
}
