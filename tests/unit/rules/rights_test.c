/* What was checked when a use began, and stops being true before it pays. */
#include "unit/rules/stage.h"

#define CONTENT                                                                                    \
    "'items': [{'id': 'salts', 'type': 'consumable', 'use': {'consumed': true, 'blocked_tags': "   \
    "[],"                                                                                          \
    "  'actions': [{'type': 'remove_effect', 'effect': 'stunned'}]}},"                             \
    " {'id': 'bandage', 'type': 'consumable', 'use': {'consumed': true, 'actions': ["              \
    "  {'type': 'cue', 'name': 'rip'}, {'type': 'adjust', 'attribute': 'oxygen', 'by': 5, 'who': " \
    "'target'}]}}],"                                                                               \
    "'interactables': [{'id': 'ore', 'exclusive': false, 'options': ["                             \
    "  {'id': 'mine', 'duration_ms': 1000, 'required_tags': ['Tool.Pry'], 'actions': [{'type': "   \
    "'give', 'item': 'wire'}]},"                                                                   \
    "  {'id': 'shake', 'duration_ms': 1000, 'cooldown_ms': 5000, 'actions': [{'type': 'give', "    \
    "'item': 'wire'}]}]},"                                                                         \
    " {'id': 'gift', 'slots': 1, 'options': [{'id': 'open', 'container': 'own', 'actions': "       \
    "[{'type': 'set_enabled', 'enabled': false}]}]}]"
#define OBJECTS                                                                                    \
    "'objects': [{'id': 'ore', 'interactable': 'ore', 'pos': [0, 0, 1]},"                          \
    " {'id': 'gift', 'interactable': 'gift', 'pos': [-1, 0, 0]},"                                  \
    " {'id': 'clerk', 'interactable': 'quartermaster', 'pos': [0, 0, -1]},"                        \
    " {'id': 'crate', 'interactable': 'crate', 'pos': [1, 0, 0], 'contents': [{'item': "           \
    "'relay'}]}]"

static void stun(const char *player) {
    assert_ok(act(player, "{'type': 'apply_effect', 'effect': 'stunned'}"));
}

static const cJSON *use_one(struct actor *ada, const char *item) {
    return say(ada, "'type': 'use_item', 'instance': '%s'", instance_of("ada", item));
}

static struct actor *with_crate_open(void) {
    stage_open(CONTENT, OBJECTS);
    struct actor *ada = join("ada");
    assert_ok(press(ada, "crate", "search"));
    pass_ms(1001);
    assert_fits(player_read("ada"), "{'use': {'phase': 'open'}}");
    return ada;
}

TEST(losing_a_required_tag_cancels_a_hold_and_gaining_a_blocked_one_does_not) {
    stage_open(CONTENT, OBJECTS);
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'pry_bar'}");
    say(ada, "'type': 'select', 'slot': 0");
    assert_ok(press(ada, "ore", "mine"));
    stun("ada");
    pass_ms(2001);
    assert_int_equal(count_of("ada", "wire"), 1);

    assert_ok(press(ada, "ore", "mine"));
    assert_ok(say(ada, "'type': 'drop', 'instance': '%s'", instance_of("ada", "pry_bar")));
    assert_heard(ada, "'type': 'use', 'outcome': 'cancelled', 'cause': 'missing_tag'");
    pass_ms(1001);
    assert_int_equal(count_of("ada", "wire"), 1);
}

TEST(a_cooldown_pays_one_of_two_who_hold_together) {
    stage_open(CONTENT, OBJECTS);
    struct actor *ada = join("ada"), *bob = join("bob");
    assert_ok(press(ada, "ore", "shake"));
    assert_ok(press(bob, "ore", "shake"));
    pass_ms(1001);
    assert_int_equal(count_of("ada", "wire") + count_of("bob", "wire"), 1);
    assert_heard(bob, "'type': 'use', 'outcome': 'cancelled', 'cause': 'cooldown'");
}

TEST(a_container_closes_when_disabled_unless_its_own_use_did_that) {
    struct actor *ada = with_crate_open();
    act_on_room("{'type': 'set_enabled', 'object': 'crate', 'enabled': false}");
    assert_heard(ada, "'type': 'use', 'phase': 'finished', 'cause': 'disabled'");
    assert_fits(press(ada, "gift", "open"), "{'phase': 'open'}");
    pass_ms(500);
    assert_fits(player_read("ada"), "{'use': {'phase': 'open'}}");
}

TEST(a_blocked_tag_stops_looting) {
    struct actor *ada = with_crate_open();
    const char *loot = json_text(json_get(object_read("crate"), "contents")->child, "id", "");
    act("ada", "{'type': 'give', 'item': 'wire'}");
    const char *wire = instance_of("ada", "wire");
    stun("ada");
    assert_refused(
        say(ada, "'type': 'transfer', 'instance': '%s', 'to': {'type': 'carried'}", loot),
        "blocked_tag");
    assert_refused(say(ada, "'type': 'drop', 'instance': '%s'", loot), "blocked_tag");
    assert_refused(
        say(ada, "'type': 'transfer', 'instance': '%s', 'to': {'type': 'container'}", wire),
        "blocked_tag");
    assert_ok(say(ada, "'type': 'transfer', 'instance': '%s', 'to': {'type': 'carried', 'slot': 5}",
                  wire));
    pass_ms(2000);
    assert_ok(say(ada, "'type': 'transfer', 'instance': '%s', 'to': {'type': 'carried'}", loot));
}

TEST(a_blocked_tag_stops_choices_and_items_but_for_a_cure) {
    stage_open(CONTENT, OBJECTS);
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'salts'}, {'type': 'give', 'item': 'med_patch'}");
    assert_ok(press(ada, "clerk", "talk"));
    const char *choice =
        json_text(json_get(heard(ada, "'type': 'dialogue'"), "choices")->child, "id", "");
    stun("ada");
    assert_refused(say(ada, "'type': 'choose', 'choice': '%s'", choice), "blocked_tag");
    assert_refused(use_one(ada, "med_patch"), "blocked_tag");
    assert_ok(use_one(ada, "salts"));
    assert_ok(use_one(ada, "med_patch"));
    assert_ok(say(ada, "'type': 'choose', 'choice': '%s'", choice));
}

TEST(refused_requests_do_not_keep_a_container) {
    struct actor *ada = with_crate_open();
    pass_ms(100000);
    assert_refused(say(ada, "'type': 'drop', 'instance': 'nothing'"), "no_instance");
    assert_refused(press(ada, "crate", "search"), "busy");
    pass_ms(20001);
    assert_heard(ada, "'type': 'use', 'phase': 'finished', 'cause': 'timeout'");
}

TEST(an_item_is_not_spent_on_nobody) {
    stage_open(CONTENT, OBJECTS);
    struct actor *ada = join("ada");
    join("bob");
    act("ada", "{'type': 'give', 'item': 'bandage'}");
    const char *bandage = instance_of("ada", "bandage");
    assert_refused(use_one(ada, "bandage"), "no_object");
    assert_refused(
        say(ada, "'type': 'use_item', 'instance': '%s', 'target': {'object': 'ore'}", bandage),
        "no_object");
    assert_ok(
        say(ada, "'type': 'use_item', 'instance': '%s', 'target': {'player': 'bob'}", bandage));
    assert_fits(player_read("bob"), "{'attributes': {'oxygen': 45}}");
}

TEST(a_timer_reports_what_it_could_not_give) {
    stage_open("", "");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'after', 'ms': 50, 'actions': [{'type': 'cue', 'name': 'ding'}]},"
               "{'type': 'after', 'ms': 100, 'actions': [{'type': 'give', 'item': 'wire'},"
               " {'type': 'adjust', 'var': 'rung', 'scope': 'room', 'to': 1}]}");
    say(ada, "'type': 'leave'");
    pass_ms(100);
    assert_string_equal(faults(),
                        "A timer skipped 1 of its actions, because 'ada' has left the room.\n");
    assert_fits(room_read("r"), "{'vars': {'rung': 1}}");
}

TEST(of_overlapping_sides_one_with_an_option_wins) {
    stage_open("'interactables': [{'id': 'hatch', 'states': ['shut', 'open'], 'sides': ["
               " {'id': 'around', 'yaw_deg': 0, 'arc_deg': 360}, {'id': 'back', 'yaw_deg': 180, "
               "'arc_deg': 90}],"
               " 'options': [{'id': 'open', 'states': ['shut'], 'sides': ['back'], 'actions': "
               "[{'type': 'set_state', 'state': 'open'}]},"
               "  {'id': 'shut', 'states': ['open'], 'sides': ['around']}]}]",
               "'objects': [{'id': 'hatch', 'interactable': 'hatch', 'pos': [0, 0, 1]}]");
    struct actor *ada = join("ada");
    assert_fits(seen(ada, "hatch"), "{'side': 'back', 'usable': true}");
    assert_ok(press(ada, "hatch", "open"));
    assert_fits(seen(ada, "hatch"), "{'side': 'around', 'usable': true}");
}

TEST(a_timer_within_a_timer_reports_it_too) {
    stage_open("", "");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'after', 'ms': 50, 'actions': ["
               " {'type': 'after', 'ms': 50, 'actions': [{'type': 'give', 'item': 'wire'}]}]}");
    say(ada, "'type': 'leave'");
    pass_ms(101);
    assert_non_null(strstr(faults(), "because 'ada' has left the room"));
}

TEST(an_item_that_acts_on_its_target_later_needs_one_now) {
    stage_open("'items': [{'id': 'dart', 'type': 'tool', 'use': {'consumed': true, 'actions': ["
               " {'type': 'after', 'ms': 50, 'actions': ["
               "  {'type': 'apply_effect', 'effect': 'stunned', 'who': 'target'}]}]}}]",
               "");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'dart'}");
    assert_refused(use_one(ada, "dart"), "no_object");
    join("bob");
    assert_ok(say(ada, "'type': 'use_item', 'instance': '%s', 'target': {'player': 'bob'}",
                  instance_of("ada", "dart")));
}

static const cJSON *stow_wire(struct actor *ada) {
    return say(ada, "'type': 'transfer', 'instance': '%s', 'count': 1, 'to': {'type': 'container'}",
               instance_of("ada", "wire"));
}

TEST(a_chest_that_is_searched_once_can_be_looted_that_once) {
    stage_open("'effects': [{'id': 'met', 'tags': ['Quest.Met']}],"
               "'interactables': [{'id': 'chest', 'slots': 1, 'options': [{'id': 'open',"
               " 'container': 'own', 'blocked_tags': ['Quest.Met'],"
               " 'actions': [{'type': 'apply_effect', 'effect': 'met'}]}]}]",
               "'objects': [{'id': 'chest', 'interactable': 'chest', 'pos': [0, 0, 1]}]");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'wire', 'count': 2}");
    assert_ok(press(ada, "chest", "open"));
    assert_ok(stow_wire(ada));
    stun("ada");
    assert_refused(stow_wire(ada), "blocked_tag");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(losing_a_required_tag_cancels_a_hold_and_gaining_a_blocked_one_does_not),
        stage_test(a_cooldown_pays_one_of_two_who_hold_together),
        stage_test(a_container_closes_when_disabled_unless_its_own_use_did_that),
        stage_test(a_blocked_tag_stops_looting),
        stage_test(a_blocked_tag_stops_choices_and_items_but_for_a_cure),
        stage_test(refused_requests_do_not_keep_a_container),
        stage_test(an_item_is_not_spent_on_nobody),
        stage_test(a_timer_reports_what_it_could_not_give),
        stage_test(of_overlapping_sides_one_with_an_option_wins),
        stage_test(a_timer_within_a_timer_reports_it_too),
        stage_test(an_item_that_acts_on_its_target_later_needs_one_now),
        stage_test(a_chest_that_is_searched_once_can_be_looted_that_once),
    };
    return cmocka_run_group_tests_name("rules/rights", tests, NULL, NULL);
}
