#include "unit/rules/stage.h"

static const char CRATES[] = "'objects': [{'id': 'a', 'interactable': 'crate', 'pos': [0, 0, 1]},"
                             " {'id': 'b', 'interactable': 'crate', 'pos': [2, 0, 1]}]";

static void smelt_in(const char *object, const char *fields) {
    char actions[400];
    snprintf(actions, sizeof actions,
             "{'type': 'after', 'scope': 'object', 'object': '%s',"
             " 'timer': 'smelt', 'ms': 1000, %s 'actions': ["
             " {'type': 'give', 'item': 'wire', 'to': {'type': 'container'}}]}",
             object, fields);
    assert_ok(act_on_room(actions));
}

TEST(an_object_s_timer_is_named_within_it_and_goes_with_it) {
    stage_open("", CRATES);
    smelt_in("a", "");
    smelt_in("b", "");
    smelt_in("b", "'repeat': true,");
    assert_fits(room_read("r"), "{'timers': [{'name': 'smelt', 'object': 'a'},"
                                " {'object': 'b', 'repeat_ms': 1000}]}");
    act_on_room("{'type': 'remove', 'object': 'a'}, {'type': 'cancel_timer', 'timer': 'smelt'}");
    pass_ms(3000);
    assert_int_equal(total_of("wire"), 3);
    act_on_room("{'type': 'cancel_timer', 'scope': 'object', 'object': 'b', 'timer': 'smelt'}");
    assert_fits(room_read("r"), "{'timers': []}");
}

TEST(a_repeating_timer_makes_up_for_so_many_turns_and_keeps_its_beat) {
    stage_open("", CRATES);
    smelt_in("a", "'repeat': true, 'catch_up': 4,");
    smelt_in("b", "'repeat': true,");
    restart(2500);
    pass_ms(1);
    assert_int_equal(total_of("wire"), 2 + 1);
    restart(10000);
    pass_ms(1);
    assert_int_equal(total_of("wire"), 3 + 4 + 1);
    assert_fits(room_read("r"),
                "{'timers': [{'due_ms': 1800000013000}, {'due_ms': 1800000013000}]}");
}

TEST(a_repeating_timer_can_cancel_itself) {
    stage_open("", "");
    act_on_room("{'type': 'after', 'timer': 't', 'ms': 100, 'repeat': true, 'actions': ["
                " {'type': 'adjust', 'scope': 'room', 'var': 'n', 'by': 1},"
                " {'type': 'cancel_timer', 'timer': 't',"
                " 'when': [{'type': 'compare', 'scope': 'room', 'var': 'n', 'at_least': 3}]}]}");
    pass_ms(2000);
    assert_fits(room_read("r"), "{'vars': {'n': 3}, 'timers': []}");
}

static const char GIFT[] = "{'type': 'after', 'scope': 'player', 'ms': 1000, 'actions': [{'type': "
                           "'give', 'item': 'core'}]}";

TEST(a_player_s_timer_follows_them_and_waits_while_they_are_away) {
    stage_open("", "");
    assert_ok(admin((struct command){COMMAND_CREATE_ROOM, .room = "other", .layout = "lab"}));
    struct actor *ada = join("ada");
    act("ada", GIFT);
    assert_ok(say(ada, "'type': 'join', 'room': 'other'"));
    pass_ms(1000);
    assert_int_equal(total_of("core"), 1);

    act("ada", GIFT);
    say(ada, "'type': 'leave'");
    pass_ms(5000);
    crash(5000);
    assert_fits(player_read("ada"), "{'timers': [{}]}");
    pass_ms(5000);
    assert_int_equal(total_of("core"), 1);
    join("ada");
    pass_ms(1);
    assert_int_equal(total_of("core"), 2);
}

TEST(with_no_scope_a_cancel_finds_the_timer_s_owner) {
    stage_open("", "");
    join("ada");
    act("ada", "{'type': 'after', 'scope': 'player', 'timer': 't', 'ms': 9, 'actions': []}");
    act("ada", "{'type': 'cancel_timer', 'scope': 'room', 'timer': 't'}");
    assert_fits(player_read("ada"), "{'timers': [{'name': 't'}]}");
    act("ada", "{'type': 'cancel_timer', 'timer': 't'}");
    assert_fits(player_read("ada"), "{'timers': []}");
}

TEST(each_owner_has_a_limit_of_its_own) {
    stage_open("", CRATES);
    for (int i = 0; i < 100; i++) assert_ok(act("ada", GIFT));
    assert_refused(act("ada", GIFT), "limit_reached");
    const char *wait =
        "{'type': 'after', 'scope': 'object', 'object': 'a', 'ms': 9000, 'actions': []}";
    for (int i = 0; i < 32; i++) assert_ok(act_on_room(wait));
    assert_refused(act_on_room(wait), "limit_reached");
    smelt_in("b", "");
}

TEST(a_timer_remembers_the_instance_at_hand) {
    stage_open("'items': [{'id': 'kettle', 'type': 'tool', 'vars': {'hot': 0}, 'use': {'actions': ["
               " {'type': 'after', 'scope': 'player', 'ms': 500, 'actions': ["
               " {'type': 'adjust', 'scope': 'item', 'var': 'hot', 'to': 1}]}]}}]",
               "");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'kettle', 'count': 2}");
    use_item(ada, json_text(stack_of("ada", "kettle")->next, "id", ""));
    pass_ms(500);
    assert_fits(player_read("ada"), "{'instances': [{'vars': {'hot': 0}}, {'vars': {'hot': 1}}]}");
}

TEST(a_timer_whose_instance_has_gone_takes_no_other_for_it) {
    stage_open("'items': [{'id': 'fuse', 'use': {'actions': [{'type': 'after', 'ms': 1000,"
               " 'actions': [{'type': 'take', 'instance': {'id': 'instance'}}]}]}}]",
               "'objects': [{'id': 'c', 'item': 'core', 'pos': [0, 0, 1]}]");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'fuse'}");
    const char *fuse = instance_of("ada", "fuse");
    assert_ok(say(ada, "'type': 'use_item', 'instance': '%s', 'target': {'object': 'c'}", fuse));
    assert_ok(drop(ada, fuse));
    pass_ms(2000);
    assert_int_equal(total_of("core"), 1);
}

TEST(a_row_that_its_objects_timers_grey_comes_back_when_they_fire) {
    stage_open("'interactables': [{'id': 'bell', 'options': [{'id': 'ring', 'actions': ["
               "{'type': 'after', 'scope': 'object', 'ms': 1000, 'actions': []}]}]}]",
               "'objects': [{'id': 'b', 'interactable': 'bell', 'pos': [0, 0, 1]}]");
    struct actor *ada = join("ada");
    for (int i = 0; i < 32; i++) assert_ok(press(ada, "b", "ring"));
    assert_fits(seen(ada, "b"), "{'reason': 'no_room'}");
    pass_ms(5000);
    assert_null(json_get(seen(ada, "b"), "reason"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(an_object_s_timer_is_named_within_it_and_goes_with_it),
        stage_test(a_repeating_timer_makes_up_for_so_many_turns_and_keeps_its_beat),
        stage_test(a_repeating_timer_can_cancel_itself),
        stage_test(a_player_s_timer_follows_them_and_waits_while_they_are_away),
        stage_test(with_no_scope_a_cancel_finds_the_timer_s_owner),
        stage_test(each_owner_has_a_limit_of_its_own),
        stage_test(a_timer_remembers_the_instance_at_hand),
        stage_test(a_timer_whose_instance_has_gone_takes_no_other_for_it),
        stage_test(a_row_that_its_objects_timers_grey_comes_back_when_they_fire),
    };
    return cmocka_run_group_tests_name("rules/timers", tests, NULL, NULL);
}
