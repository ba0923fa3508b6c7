/* What the app does while a round is with the store, and with what the store gives back. */
#include "unit/rules/stage.h"

#define HOLD "'type': 'interact', 'object': 'drum', 'option': 'pick_up', 'idempotency_key': 'lift'"

TEST(a_teleport_that_was_saved_is_made_after_a_crash) {
    stage_open("'layouts': [{'id': 'cave', 'entry': false, 'on': {'join': [{'type': 'give', "
               "'item': 'wire'}]}}]",
               "'on': {'leave': [{'type': 'give', 'item': 'relay'}]}");
    join("ada");
    stall_store(true);
    assert_ok(act("ada", "{'type': 'teleport', 'layout': 'cave'}"));
    crash(100);
    assert_fits(room_read(json_text(player_read("ada"), "room", "")), "{'layout': 'cave'}");
    crash(100);
    assert_int_equal(count_of("ada", "wire"), 1);
    assert_int_equal(count_of("ada", "relay"), 1);
}

TEST(a_retry_that_waited_tells_what_happened_meanwhile) {
    stage_open("", "'objects': [{'id': 'drum', 'item': 'drum', 'pos': [0, 0, 1]}]");
    struct actor *ada = join("ada");
    assert_fits(say(ada, HOLD), "{'phase': 'acting'}");
    stall_store(true);
    assert_null(say(ada, HOLD));
    pass_ms(1000);
    forget(ada);
    stall_store(false);
    assert_heard(ada,
                 "'type': 'reply', 'phase': 'finished', 'outcome': 'completed', 'cause': null");
    assert_int_equal(count_of("ada", "drum"), 1);
}

TEST(a_full_round_refuses_changes_but_lets_players_move_and_leave) {
    stage_open("", "");
    struct actor *ada = join("ada");
    stall_store(true);
    assert_ok(say(ada, "'type': 'select', 'slot': 0"));
    struct record filler = {RECORD_FACT, .fact = {.player = "ada", .name = "filler"}};
    for (int i = 0; i < 99999; i++) app_save(stage_app(), &filler);
    assert_ok(say(ada, "'type': 'select', 'slot': 1"));
    assert_refused(say(ada, "'type': 'select', 'slot': 2"), "overloaded");
    assert_ok(move(ada, 1, 0, 1));
    assert_ok(say(ada, "'type': 'leave'"));
}

TEST(a_client_can_park_only_so_many_commands) {
    stage_open("", "");
    struct actor *ada = hello("ada");
    stall_store(true);
    assert_null(say(ada, "'type': 'join', 'room': 'elsewhere'"));
    for (int i = 1; i < 10000; i++) assert_null(say(ada, "'type': 'ping'"));
    assert_refused(say(ada, "'type': 'ping'"), "overloaded");
    stall_store(false);
    assert_int_equal(app_stats(stage_app()).commands_parked, 0);
    assert_ok(say(ada, "'type': 'ping'"));
}

TEST(a_saved_room_of_an_unknown_layout_is_refused_and_kept) {
    stage_open("", "");
    app_save(stage_app(), &(struct record){RECORD_ROOM, .room = {"old", "ruin", "old"}});
    assert_refused(say(hello("ada"), "'type': 'join', 'room': 'old'"), "internal");
    assert_refused(admin((struct command){COMMAND_CREATE_ROOM, .room = "old", .layout = "lab"}),
                   "internal");
    edit("'layouts': [{'id': 'ruin'}]", "");
    pass_ms(7000);
    assert_fits(room_read("old"), "{'layout': 'ruin'}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_teleport_that_was_saved_is_made_after_a_crash),
        stage_test(a_retry_that_waited_tells_what_happened_meanwhile),
        stage_test(a_full_round_refuses_changes_but_lets_players_move_and_leave),
        stage_test(a_client_can_park_only_so_many_commands),
        stage_test(a_saved_room_of_an_unknown_layout_is_refused_and_kept),
    };
    return cmocka_run_group_tests_name("rules/slow_store", tests, NULL, NULL);
}
