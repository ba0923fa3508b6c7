#include "unit/rules/stage.h"

static const char MATCH[] =
    "'max_players': 2, 'on': {'join': [{'type': 'give', 'item': 'core'}],"
    " 'leave': [{'type': 'adjust', 'var': 'quits', 'scope': 'player', 'by': 1},"
    "  {'type': 'move_items', 'from': {'type': 'carried'}, 'to': {'type': 'ground'}}]}";

#define assert_quit_once(player)                                                                   \
    assert_fits(player_read(player), "{'room': null, 'instances': [], 'vars': {'quits': 1}}")

TEST(a_place_is_kept_for_a_while_and_then_leave_fires_once) {
    stage_open("", MATCH);
    struct actor *ada = join("ada"), *bo = join("bo");
    move(ada, 3, 0, 4);
    hang_up(ada);
    assert_refused(say(hello("cy"), "'type': 'join', 'room': 'r'"), "room_full");
    pass_ms(29999);
    assert_fits(heard(join("ada"), "'type': 'reply'"), "{'pos': [3, 0, 4]}");
    pass_ms(60000);
    assert_int_equal(total_of("core"), 2);
    hang_up(ada);
    pass_ms(30000);
    assert_quit_once("ada");
    assert_heard(bo, "'type': 'players', 'left': ['ada']");
    assert_heard(bo, "'type': 'objects', 'set': [{'pos': [3, 0, 4]}]");
}

TEST(leave_fires_once_across_restarts) {
    stage_open("", MATCH);
    hang_up(join("ada"));
    join("bo");
    crash(60000);
    assert_fits(player_read("bo"), "{'room': 'r', 'online': false}");
    crash(10000);
    pass_ms(30000);
    crash(0);
    assert_quit_once("ada");
    assert_quit_once("bo");
}

TEST(deleting_a_room_fires_leave_and_destroys_what_lies_in_it) {
    stage_open("", MATCH);
    struct actor *ada = join("ada");
    hang_up(join("bo"));
    act_on_room("{'type': 'after', 'ms': 1000, 'actions': []}");
    assert_ok(admin((struct command){COMMAND_DELETE_ROOM, .room = "r"}));
    assert_heard(ada, "'type': 'left', 'cause': 'deleted'");
    assert_refused(move(ada, 1, 0, 0), "not_joined");
    pass_ms(60000);
    assert_quit_once("ada");
    assert_quit_once("bo");
    assert_int_equal(total_of("core"), 0);
    assert_refused(say(ada, "'type': 'join', 'room': 'r'"), "unknown_room");
}

TEST(a_reset_mints_new_instances_and_keeps_what_is_carried) {
    stage_open("", "'objects': [{'id': 'bar', 'item': 'pry_bar', 'pos': [0, 0, 1]}, {'id': "
                   "'lever', 'interactable': 'lever', 'pos': [1, 0, 0]},"
                   " {'id': 'crate', 'interactable': 'crate', 'pos': [-1, 0, 0], 'contents': "
                   "[{'item': 'wire'}]}]");
    struct actor *ada = join("ada");
    press(ada, "bar", "pick_up");
    press(ada, "lever", "pull");
    act("ada", "{'type': 'give', 'item': 'core', 'to': {'type': 'ground'}}, {'type': 'after', "
               "'ms': 5000, 'actions': []}");
    press(ada, "crate", "search");
    assert_ok(admin((struct command){COMMAND_RESET_ROOM, .room = "r"}));
    assert_heard(ada, "'type': 'use', 'cause': 'admin'");
    crash(0);
    assert_fits(room_read("r"),
                "{'timers': [], 'objects': [{'id': 'bar'}, {'contents': [{}]}, {'state': 'off'}]}");
    assert_int_equal(total_of("pry_bar"), 2);
    assert_int_equal(total_of("wire"), 1);
    assert_int_equal(total_of("core"), 0);
}

TEST(rooms_made_on_demand_have_a_quota_and_expire) {
    stage_open("", "");
    struct actor *ada = hello("ada");
    assert_refused(say(ada, "'type': 'join', 'room': 'mine', 'layout': 'lab'"), "unknown_room");
    assert_ok(say(ada, "'type': 'join', 'room': 'one', 'layout': 'station'"));
    assert_ok(say(ada, "'type': 'join', 'room': 'two', 'layout': 'station'"));
    assert_refused(say(ada, "'type': 'join', 'room': 'three', 'layout': 'station'"),
                   "limit_reached");
    assert_fits(player_read("ada"), "{'room': 'two'}");
    pass_ms(599999);
    assert_int_equal(total_of("core"), 2);
    pass_ms(1);
    assert_int_equal(total_of("core"), 1);
    assert_ok(say(ada, "'type': 'join', 'room': 'three', 'layout': 'station'"));
}

static const char CELLAR[] =
    "'interactables': [{'id': 'stairs', 'params': {'to': 'cellar'}, 'exclusive': false, 'options': "
    "[{'id': 'go', 'actions': [{'type': 'teleport', 'layout': '$to'}]}]}],"
    "'layouts': [{'id': 'cellar', 'entry': false, 'max_players': 2, 'spawns': [{'id': 'foot', "
    "'pos': [7, 0, 0]}],"
    " 'objects': [{'id': 'up', 'interactable': 'stairs', 'pos': [7, 0, 1], 'params': {'to': "
    "'lab'}}]}]";
static const char STAIRS[] =
    "'objects': [{'id': 'down', 'interactable': 'stairs', 'pos': [0, 0, 1]}]";

TEST(a_group_travels_to_one_copy_of_a_level_and_back) {
    stage_open(CELLAR, STAIRS);
    struct actor *ada = join("ada");
    forget(ada);
    press(ada, "down", "go");
    assert_string_equal(
        heard_all(ada, "", "type"),
        "use use use left room solids objects players inventory character correction view reply");
    const char *cellar = room_of("ada");
    assert_fits(room_read(cellar),
                "{'layout': 'cellar', 'group': 'r', 'players': [{'pos': [7, 0, 0]}]}");
    assert_refused(say(hello("bo"), "'type': 'join', 'room': '%s'", cellar), "forbidden");

    crash(0);
    ada = hello("ada");
    assert_ok(say(ada, "'type': 'join', 'room': 'r', 'resume': true"));
    assert_ok(press(ada, "up", "go"));
    assert_string_equal(room_of("ada"), "r");
    pass_ms(20000);
    assert_int_equal(app_stats(stage_app()).rooms_loaded, 1);
    press(ada, "down", "go");
    press(join("bo"), "down", "go");
    assert_string_equal(room_of("bo"), cellar);
    assert_refused(press(join("cy"), "down", "go"), "room_full");
    assert_string_equal(room_of("cy"), "r");
}

TEST(levels_that_pass_a_player_round_are_a_reported_loop) {
    stage_open(
        "'layouts': [{'id': 'other', 'on': {'join': [{'type': 'teleport', 'layout': 'lab'}]}}]",
        "'on': {'join': [{'type': 'teleport', 'layout': 'other'}]}");
    assert_ok(move(join("ada"), 1, 0, 0));
    assert_non_null(strstr(faults(), "loop"));
}

TEST(what_is_idle_is_unloaded_and_old_guests_are_forgotten) {
    stage_open("", "");
    struct actor *ada = join("ada"), *guest = join("guest");
    act("ada", "{'type': 'give', 'item': 'core'}");
    act("guest", "{'type': 'give', 'item': 'core'}");
    pass_ms(120000);
    hang_up(ada);
    hang_up(guest);
    pass_ms(40000);
    assert_int_equal(app_stats(stage_app()).rooms_loaded + app_stats(stage_app()).players_loaded,
                     0);
    assert_int_equal(total_of("core"), 2);
    pass_ms(70000);
    assert_null(player_read("guest"));
    assert_int_equal(total_of("core"), 1);
}

TEST(a_refused_join_makes_no_player) {
    stage_open("", "'max_players': 1");
    join("ada");
    assert_refused(say(host("h"), "'type': 'join', 'room': 'r', 'player': 'bo', 'name': 'Bo'"),
                   "room_full");
    assert_null(player_read("bo"));
}

TEST(a_host_is_told_when_another_takes_its_player) {
    stage_open("", "");
    struct actor *first = host("first"), *second = host("second");
    assert_ok(say(first, "'type': 'join', 'room': 'r', 'player': 'ada'"));
    assert_ok(say(second, "'type': 'join', 'room': 'r', 'player': 'ada'"));
    assert_heard(first, "'type': 'left', 'room': 'r', 'for_player': 'ada', 'cause': 'replaced'");
    assert_unheard(second, "'type': 'left'");
    assert_fits(player_read("ada"), "{'room': 'r'}");
}

TEST(a_place_is_kept_from_the_moment_of_the_disconnection) {
    stage_open("", "'rules': {'rejoin_ms': 1000}");
    struct actor *ada = join("ada");
    sleep_ms(900);
    hang_up(ada);
    pass_ms(999);
    assert_fits(player_read("ada"), "{'room': 'r'}");
    pass_ms(1);
    assert_fits(player_read("ada"), "{'room': null}");
}

TEST(a_teleport_to_another_level_turns_the_player_as_one_within_a_level_does) {
    stage_open(CELLAR, STAIRS);
    join("ada");
    act("ada", "{'type': 'teleport', 'layout': 'cellar', 'yaw_deg': 90}");
    assert_fits(player_read("ada"), "{'pos': [7, 0, 0], 'look': [1, 0, 0]}");
    act("ada", "{'type': 'teleport', 'layout': 'lab', 'pos': [2, 0, 2]}");
    assert_fits(player_read("ada"), "{'room': 'r', 'look': [1, 0, 0]}");
    act("ada", "{'type': 'teleport', 'layout': 'cellar', 'spawn': 'foot'}");
    assert_fits(player_read("ada"), "{'look': [0, 0, 1]}");
}

TEST(a_player_in_no_room_has_nothing_to_end) {
    stage_open("", "");
    struct actor *ada = hello("ada");
    assert_ok(say(ada, "'type': 'release'"));
    assert_ok(say(ada, "'type': 'close'"));
    assert_ok(say(ada, "'type': 'cancel', 'cause': 'ability'"));

    struct actor *server = host("server");
    assert_refused(say(server, "'type': 'release', 'player': 'ada'"), "not_joined");
    assert_ok(say(server, "'type': 'join', 'room': 'r', 'player': 'ada'"));
    assert_refused(say(ada, "'type': 'release'"), "not_joined");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_place_is_kept_for_a_while_and_then_leave_fires_once),
        stage_test(leave_fires_once_across_restarts),
        stage_test(deleting_a_room_fires_leave_and_destroys_what_lies_in_it),
        stage_test(a_reset_mints_new_instances_and_keeps_what_is_carried),
        stage_test(rooms_made_on_demand_have_a_quota_and_expire),
        stage_test(a_group_travels_to_one_copy_of_a_level_and_back),
        stage_test(levels_that_pass_a_player_round_are_a_reported_loop),
        stage_test(what_is_idle_is_unloaded_and_old_guests_are_forgotten),
        stage_test(a_refused_join_makes_no_player),
        stage_test(a_host_is_told_when_another_takes_its_player),
        stage_test(a_place_is_kept_from_the_moment_of_the_disconnection),
        stage_test(a_teleport_to_another_level_turns_the_player_as_one_within_a_level_does),
        stage_test(a_player_in_no_room_has_nothing_to_end),
    };
    return cmocka_run_group_tests_name("rules/rooms", tests, NULL, NULL);
}
