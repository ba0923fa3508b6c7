/* Uses that a crash cuts short. */
#include "unit/rules/stage.h"

#define COUNT(name) "[{'type': 'adjust', 'var': '" name "', 'scope': 'player', 'by': 1}]"
#define CONTENT                                                                                    \
    "'scripts': [{'id': 'note', 'source': 'return {finish = function(ctx) return {{type = "        \
    "[[adjust]], scope = [[player]],"                                                              \
    " var = ctx.use.option .. [[_]] .. ctx.use.cause, to = ctx.elapsed_ms + 1}} end}'}],"          \
    "'interactables': [{'id': 'pump', 'states': ['up', 'down'], 'options': ["                      \
    "  {'id': 'lean', 'duration_ms': 5000, 'commit_ms': 0, 'actions': [{'type': 'set_state', "     \
    "'state': 'down'}]},"                                                                          \
    "  {'id': 'prime', 'duration_ms': 5000}, {'id': 'wait', 'duration_ms': 5000}],"                \
    " 'on': {'end:lean': [{'type': 'set_state', 'state': 'up'}, {'type': 'give', 'item': "         \
    "'wire'}], 'cancel:prime': " COUNT(                                                            \
        "cancelled") "}},"                                                                         \
                     " {'id': 'desk', 'script': 'note', 'options': [{'id': 'write', "              \
                     "'duration_ms': 5000}]}]"
#define OBJECTS                                                                                    \
    "'objects': [{'id': 'pump', 'interactable': 'pump', 'pos': [0, 0, 1]}, {'id': 'desk', "        \
    "'interactable': 'desk', 'pos': [1, 0, 0]}]"

TEST(end_and_cancel_fire_once_across_crashes) {
    stage_open(CONTENT, OBJECTS);
    assert_ok(press(join("ada"), "pump", "lean"));
    assert_fits(object_read("pump"), "{'state': 'down'}");
    crash(1000);
    assert_fits(object_read("pump"), "{'state': 'up'}");
    assert_ok(press(join("ada"), "pump", "prime"));
    crash(0);
    crash(0);
    assert_fits(player_read("ada"), "{'vars': {'cancelled': 1}}");
    assert_int_equal(count_of("ada", "wire"), 1);
}

TEST(a_use_that_ended_leaves_nothing_to_fire) {
    stage_open(CONTENT, OBJECTS);
    struct actor *ada = join("ada");
    assert_ok(press(ada, "pump", "lean"));
    pass_ms(5001);
    assert_ok(press(ada, "pump", "prime"));
    pass_ms(5001);
    crash(0);
    assert_int_equal(count_of("ada", "wire"), 1);
    assert_null(json_get(json_get(player_read("ada"), "vars"), "cancelled"));
}

TEST(a_script_finishes_too_and_is_not_paid_for_the_downtime) {
    stage_open(CONTENT, OBJECTS);
    assert_ok(press(join("ada"), "desk", "write"));
    crash(3600000);
    assert_fits(player_read("ada"), "{'vars': {'write_restart': 1}}");
}

TEST(a_use_without_such_wiring_costs_no_write) {
    stage_open(CONTENT, OBJECTS);
    struct actor *ada = join("ada");
    stall_store(true);
    size_t before = app_stats(stage_app()).records_queued;
    assert_ok(press(ada, "pump", "wait"));
    assert_ok(say(ada, "'type': 'release'"));
    assert_int_equal(app_stats(stage_app()).records_queued, before);
    assert_ok(press(ada, "pump", "prime"));
    assert_int_equal(app_stats(stage_app()).records_queued, before + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(end_and_cancel_fire_once_across_crashes),
        stage_test(a_use_that_ended_leaves_nothing_to_fire),
        stage_test(a_script_finishes_too_and_is_not_paid_for_the_downtime),
        stage_test(a_use_without_such_wiring_costs_no_write),
    };
    return cmocka_run_group_tests_name("rules/unfinished", tests, NULL, NULL);
}
