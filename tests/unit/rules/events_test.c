#include "unit/rules/stage.h"

#define COUNT(name) "[{'type': 'adjust', 'scope': 'room', 'var': '" name "', 'by': 1}]"

TEST(create_fires_once_for_each_making) {
    stage_open(
        "", "'objects': [{'id': 'a', 'interactable': 'lever', 'pos': [0, 0, 1], 'respawn_ms': 100,"
            " 'on': {'create': " COUNT(
                "objects") "}}],"
                           "'on': {'create': ["
                           " {'type': 'adjust', 'scope': 'room', 'var': 'seen', 'to': {'scope': "
                           "'room', 'var': 'objects'}},"
                           " {'type': 'set_state', 'object': 'a', 'state': 'on'}]}");
    restart(0);
    assert_fits(room_read("r"),
                "{'vars': {'objects': 1, 'seen': 1}, 'objects': [{'state': 'on'}]}");
    act_on_room("{'type': 'remove', 'object': 'a'}");
    pass_ms(100);
    act_on_room("{'type': 'spawn', 'placed': {'interactable': 'lever', 'pos': [1, 0, 1],"
                " 'on': {'create': " COUNT("objects") "}}}");
    assert_fits(room_read("r"), "{'vars': {'objects': 3, 'seen': 1}}");
    admin((struct command){COMMAND_RESET_ROOM, .room = "r"});
    assert_fits(room_read("r"),
                "{'vars': {'objects': 1, 'seen': 1}, 'objects': [{'state': 'on'}]}");
}

TEST(an_object_has_options_and_conditions_of_its_own) {
    stage_open("", "'objects': [{'id': 'plain', 'interactable': 'lever', 'pos': [1, 0, 0]},"
                   " {'id': 'a', 'interactable': 'lever', 'pos': [0, 0, 1], 'options': [{'id': "
                   "'oil', 'priority': 5}],"
                   " 'usable': [{'type': 'has_item', 'item': 'wire'}], 'on': {'option:*': " COUNT(
                       "any") "}}]");
    struct actor *ada = join("ada");
    assert_refused(press(ada, "a", "pull"), "condition_failed");
    assert_refused(press(ada, "plain", "oil"), "no_option");
    assert_ok(press(ada, "plain", "pull"));
    act("ada", "{'type': 'give', 'item': 'wire'}");
    assert_fits(seen(ada, "a"), "{'rows': [{'option': 'oil'}]}");
    assert_ok(press(ada, "a", "oil"));
    assert_ok(press(ada, "a", "pull"));
    assert_fits(room_read("r"), "{'vars': {'any': 2}}");
}

TEST(a_breach_takes_what_lands_in_it_and_says_why) {
    stage_open(
        "",
        "'zones': [{'id': 'breach', 'pos': [0, 0, 1], 'shape': {'box': [1, 3, 1]},"
        " 'on': {'item_enter': [{'type': 'move_items', 'from': {'type': 'ground'}, 'tag': 'Loose',"
        " 'to': {'type': 'void'}, 'cause': 'vented'}]}}],"
        " 'objects': [{'id': 'far', 'item': 'wire', 'pos': [5, 0, 5]}]");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'wire'}, {'type': 'give', 'item': 'drum'}");
    const char *thrown = json_text(drop(ada, instance_of("ada", "wire")), "object", "");
    assert_heard(ada, "'type': 'objects', 'set': [{'id': '%s'}]", thrown);
    assert_heard(ada, "'type': 'objects', 'causes': {'%s': 'vented'}", thrown);
    assert_ok(drop(ada, instance_of("ada", "drum")));
    pass_ms(1000);
    assert_int_equal(total_of("wire") + total_of("drum"), 2);
    act_on_room("{'type': 'place', 'object': 'far', 'pos': [0, 0, 1]}");
    assert_heard(ada, "'type': 'objects', 'removed': ['far'], 'causes': {'far': 'vented'}");
    assert_int_equal(total_of("wire"), 0);
}

TEST(the_item_that_lands_is_the_object_at_hand) {
    stage_open("", "'zones': [{'id': 'z', 'pos': [0, 0, 0], 'shape': {'box': [9, 3, 9]},"
                   " 'on': {'item_enter': [{'type': 'remove'}]}}]");
    assert_ok(act_on_room("{'type': 'spawn', 'placed': {'item': 'wire', 'pos': [1, 0, 1]}}"));
    assert_int_equal(total_of("wire"), 0);
}

TEST(a_unit_that_is_split_off_a_heap_does_not_land_again) {
    stage_open(
        "'items': [{'id': 'cloth', 'stack': 9, 'vars': {'wet': 0}}]",
        "'zones': [{'id': 'z', 'pos': [0, 0, 0], 'shape': {'box': [9, 3, 9]}, 'on': {'item_enter':"
        " [{'type': 'adjust', 'scope': 'item', 'var': 'wet', 'by': 1}]}}]");
    act_on_room(
        "{'type': 'give', 'item': 'cloth', 'count': 3, 'to': {'type': 'ground', 'zone': 'z'}}");
    assert_fits(room_read("r"),
                "{'objects': [{'instance': {'count': 2}}, {'instance': {'vars': {'wet': 1}}}]}");
}

TEST(item_enter_that_drops_the_item_again_is_stopped) {
    stage_open("", "'zones': [{'id': 'z', 'pos': [0, 0, 0], 'shape': {'box': [9, 3, 9]}, 'on': {"
                   " 'item_enter': [{'type': 'move_items', 'from': {'type': 'ground'}, 'to': "
                   "{'type': 'ground'}}]}}]");
    assert_ok(
        act_on_room("{'type': 'give', 'item': 'wire', 'to': {'type': 'ground', 'zone': 'z'}}"));
    assert_int_equal(total_of("wire"), 1);
    assert_non_null(strstr(faults(), "Is there a loop?"));
}

TEST(each_removal_has_a_cause) {
    stage_open("", "'objects': [{'id': 'a', 'item': 'wire', 'pos': [0, 0, 1]},"
                   " {'id': 'b', 'item': 'wire', 'pos': [0, 0, 1]}, {'id': 'c', 'item': 'wire', "
                   "'pos': [0, 0, 1]},"
                   " {'id': 'd', 'item': 'wire', 'pos': [0, 0, 1]}]");
    struct actor *ada = join("ada");
    press(ada, "a", "pick_up");
    press(ada, "b", "pick_up");
    act_on_room("{'type': 'remove', 'object': 'c'}");
    edit("", "");
    assert_heard(ada, "'causes': {'a': 'taken'}");
    assert_heard(ada, "'causes': {'b': 'taken'}");
    assert_heard(ada, "'causes': {'c': 'destroyed'}");
    assert_heard(ada, "'causes': {'d': 'edited'}");
}

TEST(end_uses_closes_it_for_those_who_have_it_open) {
    stage_open(
        "",
        "'objects': [{'id': 'l', 'interactable': 'locker', 'pos': [0, 0, 1],"
        " 'options': [{'id': 'hog', 'container': 'stash', 'actions': [{'type': 'end_uses'}]}]}]");
    struct actor *ada = join("ada"), *bo = join("bo");
    press(ada, "l", "open");
    assert_fits(seen(bo, "l"), "{'usable': true}");
    assert_fits(object_read("l"), "{'users': ['ada']}");
    assert_fits(press(bo, "l", "hog"), "{'phase': 'open'}");
    assert_heard(ada, "'type': 'use', 'player': 'ada', 'phase': 'finished', 'cause': 'ended'");
    assert_fits(object_read("l"), "{'users': ['bo']}");
}

TEST(emit_is_in_the_feed_only_if_its_list_applies) {
    stage_open("", "");
    join("ada");
    act("ada", "{'type': 'emit', 'name': 'lost'}, {'type': 'take', 'item': 'core'}");
    act("ada", "{'type': 'emit', 'name': 'won', 'data': {'score': 3}}");
    assert_fits(
        ask((struct query){QUERY_EVENTS}),
        "{'data': ["
        " {'type': 'emit', 'name': 'won', 'data': {'score': 3}, 'player': 'ada', 'room': 'r'}]}");
}

TEST(a_part_s_rows_join_its_parent_s) {
    stage_open(
        "", "'objects': [{'id': 'crate', 'interactable': 'crate', 'pos': [0, 0, 1]},"
            " {'id': 'latch', 'interactable': 'lever', 'pos': [0.5, 0, 1], 'attached_to': 'crate',"
            " 'merge_rows': true}]");
    struct actor *ada = join("ada");
    assert_null(seen(ada, "latch"));
    assert_fits(
        seen(ada, "crate"),
        "{'rows': [{'option': 'search'}, {'option': 'pull', 'object': 'latch', 'usable': true}]}");
    act_on_room("{'type': 'set_enabled', 'object': 'crate', 'enabled': false}");
    assert_fits(seen(ada, "crate"),
                "{'usable': true, 'rows': [{'reason': 'disabled'}, {'usable': true}]}");
    assert_ok(press(ada, "latch", "pull"));
    pass_ms(200);
    assert_heard(ada,
                 "'type': 'view', 'focus': 'crate', 'near': [{'rows': [{}, {'option': 'push'}]}]");
}

TEST(a_parent_s_own_rows_still_turn) {
    stage_open("",
               "'objects': [{'id': 'big', 'interactable': 'lever', 'pos': [0, 0, 1]},"
               " {'id': 'small', 'interactable': 'crate', 'pos': [0.5, 0, 1], 'attached_to': 'big',"
               " 'merge_rows': true}]");
    struct actor *ada = join("ada");
    act_on_room("{'type': 'set_state', 'object': 'big', 'state': 'on'}");
    pass_ms(200);
    assert_heard(ada, "'type': 'view', 'near': [{'rows': [{'option': 'push'}, {}]}]");
}

TEST(glass_stops_movement_and_smoke_stops_sight) {
    stage_open("", "'rules': {'movement': 'checked'}, 'solids': ["
                   " {'pos': [0, 0, 0.5], 'shape': {'box': [0.6, 3, 0.1]}, 'blocks': ['movement']},"
                   " {'pos': [0, 0, -0.5], 'shape': {'box': [0.6, 3, 0.1]}, 'blocks': ['sight']}],"
                   " 'objects': [{'id': 'shown', 'interactable': 'lever', 'pos': [0, 0, 1]},"
                   " {'id': 'hidden', 'interactable': 'lever', 'pos': [0, 0, -1.5]}]");
    struct actor *ada = join("ada");
    assert_heard(ada, "'solids': [{'blocks': ['movement']}, {'blocks': ['sight']}]");
    assert_ok(press(ada, "shown", "pull"));
    assert_refused(press(ada, "hidden", "pull"), "no_sight");
    assert_refused(move(ada, 0, 0, 0.8), "blocked");
    assert_ok(move(ada, 0, 0, -0.8));
}

TEST(a_partial_pickup_takes_what_fits) {
    stage_open("", "'objects': [{'id': 'whole', 'item': 'wire', 'count': 25, 'pos': [0, 0, 1]},"
                   " {'id': 'heap', 'item': 'wire', 'count': 25, 'pos': [0, 0, 1], 'params': "
                   "{'partial': true}}]");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'drum', 'count': 11}");
    assert_refused(press(ada, "whole", "pick_up"), "no_room");
    assert_ok(press(ada, "heap", "pick_up"));
    assert_fits(object_read("heap"), "{'instance': {'count': 15}}");
    assert_refused(press(ada, "heap", "pick_up"), "no_room");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(create_fires_once_for_each_making),
        stage_test(an_object_has_options_and_conditions_of_its_own),
        stage_test(a_breach_takes_what_lands_in_it_and_says_why),
        stage_test(the_item_that_lands_is_the_object_at_hand),
        stage_test(a_unit_that_is_split_off_a_heap_does_not_land_again),
        stage_test(item_enter_that_drops_the_item_again_is_stopped),
        stage_test(each_removal_has_a_cause),
        stage_test(end_uses_closes_it_for_those_who_have_it_open),
        stage_test(emit_is_in_the_feed_only_if_its_list_applies),
        stage_test(a_part_s_rows_join_its_parent_s),
        stage_test(a_parent_s_own_rows_still_turn),
        stage_test(glass_stops_movement_and_smoke_stops_sight),
        stage_test(a_partial_pickup_takes_what_fits),
    };
    return cmocka_run_group_tests_name("rules/events", tests, NULL, NULL);
}
