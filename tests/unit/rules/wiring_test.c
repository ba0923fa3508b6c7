#include "unit/rules/stage.h"

static const char VENT[] =
    "'zones': [{'id': 'lock', 'pos': [9, 0, 0], 'shape': {'box': [4, 3, 4]}}], 'objects': ["
    " {'id': 'door', 'interactable': 'shutter', 'pos': [5, 0, 0]},"
    " {'id': 'loose', 'item': 'wire', 'pos': [9, 0, 1]}, {'id': 'heavy', 'item': 'drum', 'pos': "
    "[9, 0, 0]}, {'id': 'safe', 'item': 'wire', 'pos': [6, 0, 0]},"
    " {'id': 'lever', 'interactable': 'lever', 'pos': [0, 0, 1], 'on': {"
    "  'state:on': [{'type': 'set_state', 'object': 'door', 'state': 'open'}, {'type': 'cue', "
    "'name': 'klaxon', 'to': 'room'},"
    "   {'type': 'after', 'ms': 60000, 'timer': 'vent', 'actions': [{'type': 'give', 'item': "
    "'core'},"
    "    {'type': 'move_items', 'from': {'type': 'ground', 'zone': 'lock'}, 'tag': 'Loose', 'to': "
    "{'type': 'void'}}]}],"
    "  'state:off': [{'type': 'cancel_timer', 'timer': 'vent'}]}}]";

TEST(a_lever_opens_a_door_and_its_timer_can_be_cancelled) {
    stage_open("", VENT);
    struct actor *ada = join("ada"), *bo = join("bo");
    press(ada, "lever", "pull");
    assert_heard(bo, "'type': 'cue', 'name': 'klaxon'");
    assert_fits(object_read("door"), "{'state': 'open'}");
    press(ada, "lever", "push");
    pass_ms(61000);
    assert_int_equal(total_of("wire"), 2);
    press(ada, "lever", "pull");
    pass_ms(60000);
    assert_int_equal(count_of("ada", "core"), 1);
    assert_null(object_read("loose"));
}

TEST(a_timer_fires_after_a_restart_in_a_room_that_nobody_loads) {
    stage_open("", VENT);
    press(join("ada"), "lever", "pull");
    crash(1000);
    pass_ms(45000);
    assert_int_equal(app_stats(stage_app()).rooms_loaded, 0);
    pass_ms(13999);
    assert_int_equal(total_of("wire"), 2);
    pass_ms(1);
    assert_int_equal(total_of("wire"), 1);
    assert_int_equal(total_of("drum"), 1);
    assert_int_equal(total_of("core"), 0);
}

TEST(when_and_who_choose_the_players) {
    stage_open("", "");
    join("ada");
    join("bo");
    act("bo", "{'type': 'give', 'item': 'lamp'}");
    assert_ok(act_on_room(
        "{'type': 'give', 'item': 'wire', 'who': 'room', 'when': [{'type': 'any', 'of': ["
        " {'type': 'has_item', 'item': 'lamp'}, {'type': 'compare', 'attribute': 'health', "
        "'at_least': 100, 'not': true}]}]}"));
    assert_int_equal(count_of("ada", "wire"), 0);
    assert_int_equal(count_of("bo", "wire"), 1);
}

TEST(adjust_clamps_or_with_strict_refuses) {
    stage_open("", "");
    assert_fits(act("ada", "{'type': 'adjust', 'attribute': 'oxygen', 'by': 500}"),
                "{'read': {'attributes': {'oxygen': 100}}}");
    assert_refused(act("ada", "{'type': 'adjust', 'attribute': 'oxygen', 'by': 1, 'strict': true}"),
                   "no_room");
    assert_refused(
        act("ada", "{'type': 'adjust', 'attribute': 'oxygen', 'by': -101, 'strict': true}"),
        "not_enough");
    act("ada", "{'type': 'adjust', 'var': 'gold', 'scope': 'player', 'by': 0.1}, {'type': "
               "'adjust', 'var': 'gold', 'scope': 'player', 'by': 0.2}");
    assert_refused(
        act("ada",
            "{'type': 'adjust', 'var': 'gold', 'scope': 'player', 'by': -1, 'strict': true}"),
        "not_enough");
    act("ada", "{'type': 'give', 'item': 'core', 'when': [{'type': 'compare', 'var': 'gold', "
               "'scope': 'player', 'equals': 0.3}]}");
    assert_int_equal(count_of("ada", "core"), 1);
}

TEST(a_loop_is_reported_and_its_option_drops_out_alone) {
    stage_open("'interactables': [{'id': 'flip', 'states': ['a', 'b'], 'options': ["
               " {'id': 'spin', 'priority': 1, 'actions': [{'type': 'give', 'item': 'wire'}, "
               "{'type': 'set_state', 'state': 'b'}]}, {'id': 'look'}],"
               " 'on': {'state:a': [{'type': 'set_state', 'state': 'b'}], 'state:b': [{'type': "
               "'set_state', 'state': 'a'}]}}]",
               "'objects': [{'id': 'flip', 'interactable': 'flip', 'pos': [0, 0, 1]}]");
    struct actor *ada = join("ada");
    assert_fits(seen(ada, "flip"), "{'usable': true, 'rows': [{'option': 'look'}]}");
    assert_refused(press(ada, "flip", "spin"), "content_error");
    assert_ok(press(ada, "flip", "look"));
    assert_int_equal(total_of("wire"), 0);
    assert_string_equal(faults(), "Wiring set off more wiring 16 times over. Is there a loop?\n");
}

TEST(timers_that_set_one_another_at_once_are_stopped) {
    stage_open("", "'objects': [{'id': 'lever', 'interactable': 'lever', 'pos': [0, 0, 1], 'on': {"
                   " 'state:on': [{'type': 'after', 'ms': 0, 'actions': [{'type': 'set_state', "
                   "'state': 'off'}]}],"
                   " 'state:off': [{'type': 'after', 'ms': 0, 'actions': [{'type': 'set_state', "
                   "'state': 'on'}]}]}}]");
    press(join("ada"), "lever", "pull");
    pass_ms(200);
    assert_non_null(strstr(faults(), "loop"));
    assert_fits(room_read("r"), "{'timers': []}");
}

TEST(a_room_holds_only_so_many_timers_and_dropped_objects) {
    stage_open("", "");
    struct buffer timers = {0};
    for (int i = 0; i < 200; i++)
        buffer_format(&timers, "%s{'type': 'after', 'ms': 9999, 'actions': []}", i ? "," : "");
    for (int i = 0; i < 5; i++) assert_ok(act_on_room(buffer_text(&timers)));
    buffer_free(&timers);
    assert_refused(act_on_room("{'type': 'after', 'ms': 1, 'actions': []}"), "limit_reached");
    assert_refused(act_on_room("{'type': 'give', 'item': 'core', 'count': 10001, 'to': {'type': "
                               "'ground', 'pos': [0, 0, 0]}}"),
                   "limit_reached");
    assert_fits(room_read("r"), "{'objects': []}");
}

TEST(a_room_holds_only_so_many_variables) {
    static const char adjust[] = "%s{'type': 'adjust', 'scope': 'room', 'var': 'v%d', 'to': 1}";
    stage_open("", "");
    for (int first = 0; first < 1000; first += 200) {
        struct buffer actions = {0};
        for (int i = 0; i < 200; i++) buffer_format(&actions, adjust, i ? "," : "", first + i);
        assert_ok(act_on_room(buffer_text(&actions)));
        buffer_free(&actions);
    }
    assert_ok(act_on_room("{'type': 'adjust', 'scope': 'room', 'var': 'v0', 'by': 1}"));
    assert_refused(act_on_room("{'type': 'adjust', 'scope': 'room', 'var': 'more', 'to': 1}"),
                   "limit_reached");
}

TEST(objects_are_spawned_placed_and_removed) {
    stage_open("", "");
    const char *spawn =
        "{'type': 'spawn', 'placed': {'id': 'cart', 'interactable': 'crate', 'pos': [5, 0, 0]}}";
    assert_ok(act_on_room(spawn));
    assert_refused(act_on_room(spawn), "bad_request");
    assert_ok(act_on_room("{'type': 'spawn', 'placed': {'id': 'brake', 'interactable': 'lever', "
                          "'pos': [5, 0, 1], 'attached_to': 'cart'}},"
                          "{'type': 'place', 'object': 'cart', 'pos': [0, 0, 1], 'yaw_deg': 90}"));
    crash(0);
    assert_fits(object_read("brake"), "{'pos': [1, 0, 1], 'yaw_deg': 90}");
    struct actor *ada = join("ada");
    assert_fits(seen(ada, "cart"), "{'usable': true}");
    assert_ok(act_on_room("{'type': 'remove', 'object': 'cart'}, {'type': 'spawn', 'placed': "
                          "{'id': 'cart', 'item': 'core', 'pos': [0, 0, 1]}}"));
    assert_unheard(ada, "'type': 'objects', 'removed': ['cart']");
    assert_refused(act_on_room("{'type': 'remove', 'object': 'nothing'}"), "no_object");
    crash(0);
    assert_ok(press(join("ada"), "cart", "pick_up"));
}

TEST(content_may_spawn_one_id_again_and_means_the_newest) {
    stage_open(
        "'rules': {'attributes': {'oxygen': {}, 'health': {'start': 1, 'min': 0, 'on': {'min': ["
        " {'type': 'spawn', 'placed': {'id': 'corpse', 'interactable': 'crate'}},"
        " {'type': 'spawn', 'placed': {'id': 'marker', 'interactable': 'lever'}},"
        " {'type': 'move_items', 'from': {'type': 'carried'},"
        "  'to': {'type': 'container', 'object': 'corpse'}},"
        " {'type': 'after', 'ms': 1000, 'actions': [{'type': 'remove', 'object': 'marker'}]}]}}}}",
        "");
    const char *die = "{'type': 'adjust', 'attribute': 'health', 'to': 0}";
    join("ada");
    move(join("bo"), 5, 0, 5);
    act("ada", "{'type': 'give', 'item': 'core'}");
    act("bo", "{'type': 'give', 'item': 'wire'}");
    assert_ok(act("ada", die));
    assert_ok(act("bo", die));
    crash(1000);
    pass_ms(1);
    assert_fits(room_read("r"), "{'objects': [{'pos': [5, 0, 5], 'contents': [{'item': 'wire'}]},"
                                " {'id': 'corpse', 'contents': [{'item': 'core'}]}]}");
    assert_string_equal(faults(), "");
}

TEST(what_is_spawned_for_a_target_is_at_hand_afterwards) {
    stage_open("", "");
    join("ada");
    move(join("bo"), 5, 0, 5);
    assert_ok(act_on_room("{'type': 'spawn', 'placed': {'interactable': 'crate'}, 'who': 'room'},"
                          "{'type': 'give', 'item': 'wire', 'to': {'type': 'container'}}"));
    assert_fits(
        room_read("r"),
        "{'objects': [{'contents': []}, {'pos': [5, 0, 5], 'contents': [{'item': 'wire'}]}]}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_lever_opens_a_door_and_its_timer_can_be_cancelled),
        stage_test(a_timer_fires_after_a_restart_in_a_room_that_nobody_loads),
        stage_test(when_and_who_choose_the_players),
        stage_test(adjust_clamps_or_with_strict_refuses),
        stage_test(a_loop_is_reported_and_its_option_drops_out_alone),
        stage_test(timers_that_set_one_another_at_once_are_stopped),
        stage_test(a_room_holds_only_so_many_timers_and_dropped_objects),
        stage_test(a_room_holds_only_so_many_variables),
        stage_test(objects_are_spawned_placed_and_removed),
        stage_test(content_may_spawn_one_id_again_and_means_the_newest),
        stage_test(what_is_spawned_for_a_target_is_at_hand_afterwards),
    };
    return cmocka_run_group_tests_name("rules/wiring", tests, NULL, NULL);
}
