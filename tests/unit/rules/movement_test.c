#include "unit/rules/stage.h"

#define CHECKED "'rules': {'movement': 'checked'}"

TEST(distance_is_paid_from_a_budget) {
    stage_open("", CHECKED);
    struct actor *ada = join("ada");
    assert_fits(move(ada, 0, 0, 18),
                "{'reason': 'too_fast', 'detail': {'distance_m': 18, 'limit_m': 17.5}}");
    assert_heard(ada, "'type': 'correction', 'pos': [0, 0, 0]");
    assert_ok(move(ada, 0, 0, 17.5));
    assert_refused(move(ada, 0, 0.1, 17.5), "too_fast");
    pass_ms(1000);
    assert_ok(move(ada, 7, 0, 17.5));
    assert_refused(move(join("ada"), 8, 0, 17.5), "too_fast");
}

TEST(tiny_steps_do_not_add_up_to_free_ones) {
    stage_open("", CHECKED);
    struct actor *ada = join("ada");
    move(ada, 17.5, 0, 0);
    int accepted = 0;
    while (accepted < 100 && fits(move(ada, 17.5, 0, 0.004 * (accepted + 1)), "{'ok': true}"))
        accepted++;
    assert_in_range(accepted, 0, 1);
}

TEST(an_honest_player_is_never_corrected) {
    stage_open("'effects': [{'id': 'haste', 'add': {'speed': 13}, 'duration_ms': 10000}]",
               CHECKED ", 'ground_y': -500, 'spawns': [{'id': 'ledge', 'pos': [0, 0, 0]}],"
                       " 'solids': [{'pos': [0, -9, 0], 'shape': {'box': [2, 9, 2]}}]");
    struct actor *ada = join("ada");
    assert_ok(move(ada, 2, -400, 0));
    double z = 0;
    for (int bunch = 0; bunch < 10; bunch++) {
        if (bunch == 5) act("ada", "{'type': 'apply_effect', 'effect': 'haste'}");
        pass_ms(bunch < 9 ? 2000 : 1900);
        for (int i = 0; i < 19; i++) assert_ok(move(ada, 2, -400, z += bunch < 5 ? 0.7 : 2));
    }
    assert_unheard(ada, "'type': 'correction'");
    assert_refused(move(ada, 2, -501, z), "blocked");
}

TEST(weight_lowers_the_speed_that_is_checked) {
    stage_open("", CHECKED);
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'drum', 'count': 4}");
    assert_fits(move(ada, 0, 0, 7), "{'reason': 'too_fast', 'detail': {'limit_m': 6.25}}");
}

TEST(walls_and_shut_doors_block_but_one_may_step_out_of_a_door) {
    stage_open("", CHECKED
               ", 'solids': [{'pos': [2, 0, 0], 'yaw_deg': 45, 'shape': {'box': [0.1, 3, 4]}}],"
               "'objects': [{'id': 'door', 'interactable': 'shutter', 'pos': [0, 0, 2]}]");
    struct actor *ada = join("ada");
    assert_refused(move(ada, 4, 0, 0), "blocked");
    assert_fits(move(ada, 0, 0, 3), "{'reason': 'blocked', 'detail': {'object': 'door'}}");
    act_on_room("{'type': 'set_state', 'object': 'door', 'state': 'open'}");
    assert_ok(move(ada, 0, 0, 2));
    act_on_room("{'type': 'set_state', 'object': 'door', 'state': 'closed'}");
    assert_ok(move(ada, 0, 0, 3));
    assert_refused(move(ada, 0, 0, 2), "blocked");
}

TEST(moves_in_flight_across_a_teleport_are_ignored) {
    stage_open("", CHECKED);
    struct actor *ada = join("ada");
    int before = (int)json_integer(heard(ada, "'type': 'reply'"), "epoch", -1);
    act("ada", "{'type': 'teleport', 'pos': [100, 0, 0]}");
    int after =
        (int)json_integer(heard(ada, "'type': 'correction', 'pos': [100, 0, 0]"), "epoch", -1);
    forget(ada);
    assert_ok(say(ada, "'type': 'move', 'pos': [1, 0, 0], 'epoch': %d", before));
    assert_unheard(ada, "'type': 'correction'");
    assert_fits(player_read("ada"), "{'pos': [100, 0, 0]}");
    assert_ok(say(ada, "'type': 'move', 'pos': [102, 0, 0], 'epoch': %d", after + 1));
    assert_fits(player_read("ada"), "{'pos': [102, 0, 0]}");
    assert_ok(say(ada, "'type': 'move', 'pos': [101, 0, 0], 'epoch': %d", after));
    assert_fits(player_read("ada"), "{'pos': [101, 0, 0]}");
}

TEST(under_host_movement_only_a_host_moves_players) {
    stage_open("", "'rules': {'movement': 'host'}");
    struct actor *ada = join("ada"), *server = host("server");
    say(server, "'type': 'join', 'player': 'ada', 'room': 'r'");
    assert_refused(move(ada, 1, 0, 0), "forbidden");
    assert_ok(say(server, "'type': 'move', 'player': 'ada', 'pos': [900, 0, 0]"));
    assert_fits(player_read("ada"), "{'pos': [900, 0, 0]}");
}

static const char PLATE[] =
    "'zones': [{'id': 'plate', 'pos': [0, 0, 5], 'shape': {'box': [2, 0.1, 0.4]}, 'on': {"
    " 'enter': [{'type': 'adjust', 'var': 'on', 'scope': 'room', 'by': 1}, {'type': 'adjust', "
    "'var': 'steps', 'scope': 'room', 'by': 1}],"
    " 'exit': [{'type': 'adjust', 'var': 'on', 'scope': 'room', 'by': -1}]}}]";

TEST(a_zone_is_entered_and_left_once_each) {
    stage_open("", PLATE);
    struct actor *ada = join("ada");
    move(ada, 0, 0, 5);
    move(ada, 0.5, 0, 5);
    crash(0);
    ada = join("ada");
    assert_fits(room_read("r"), "{'vars': {'on': 1, 'steps': 1}}");
    move(ada, 0, 0, 6);
    move(ada, 0, 0, 4);
    assert_fits(room_read("r"), "{'vars': {'on': 0, 'steps': 2}}");
    act("ada", "{'type': 'teleport', 'pos': [0, 0, 5]}");
    say(ada, "'type': 'leave'");
    assert_fits(room_read("r"), "{'vars': {'on': 0, 'steps': 3}}");
}

TEST(zones_that_teleport_to_each_other_are_a_reported_loop) {
    stage_open("", "'zones': [{'id': 'a', 'pos': [5, 0, 0], 'shape': {'sphere': 1}, 'on': "
                   "{'enter': [{'type': 'teleport', 'pos': [9, 0, 0]}]}},"
                   " {'id': 'b', 'pos': [9, 0, 0], 'shape': {'sphere': 1}, 'on': {'enter': "
                   "[{'type': 'teleport', 'pos': [5, 0, 0]}]}}]");
    assert_ok(move(join("ada"), 5, 0, 0));
    assert_non_null(strstr(faults(), "loop"));
}

TEST(poses_reach_only_those_nearby) {
    stage_open("", "");
    struct actor *ada = join("ada"), *bo = join("bo"), *cy = join("cy");
    move(cy, 500, 0, 0);
    move(bo, 29, 0, 0);
    pass_ms(100);
    assert_heard(ada, "'type': 'poses', 'poses': [{'player': 'bo', 'pos': [29, 0, 0]}]");
    assert_unheard(cy, "'type': 'poses'");
    move(ada, 499, 0, 0);
    pass_ms(100);
    /* She never heard him walk there, so she is told now. */
    bool knows_cy = false;
    JSON_EACH(pose, json_get(heard(ada, "'type': 'poses'"), "poses"))
        knows_cy |= fits(pose, "{'player': 'cy', 'pos': [500, 0, 0]}");
    assert_true(knows_cy);
}

TEST(a_quiet_room_does_not_tick) {
    stage_open("", "");
    move(join("ada"), 1, 0, 0);
    pass_ms(100);
    uint64_t alarms = app_stats(stage_app()).loop_lag.count;
    pass_ms(60000);
    assert_int_equal(app_stats(stage_app()).loop_lag.count, alarms);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(distance_is_paid_from_a_budget),
        stage_test(tiny_steps_do_not_add_up_to_free_ones),
        stage_test(an_honest_player_is_never_corrected),
        stage_test(weight_lowers_the_speed_that_is_checked),
        stage_test(walls_and_shut_doors_block_but_one_may_step_out_of_a_door),
        stage_test(moves_in_flight_across_a_teleport_are_ignored),
        stage_test(under_host_movement_only_a_host_moves_players),
        stage_test(a_zone_is_entered_and_left_once_each),
        stage_test(zones_that_teleport_to_each_other_are_a_reported_loop),
        stage_test(poses_reach_only_those_nearby),
        stage_test(a_quiet_room_does_not_tick),
    };
    return cmocka_run_group_tests_name("rules/movement", tests, NULL, NULL);
}
