/* Content and requests that go wrong part of the way through. */
#include "base/text.h"
#include "unit/rules/stage.h"

#define GIVE_RELAY "{'type': 'give', 'item': 'relay'}"
#define MACHINE(members)                                                                           \
    "'interactables': [{'id': 'machine', 'shape': {'sphere': 0.3}, " members "}]"
#define SCRIPT(functions) "'scripts': [{'id': 'brain', 'source': 'return {" functions "}'}]"
#define PLACED "'objects': [{'id': 'it', 'interactable': 'machine', 'pos': [0, 0, 1]}]"
#define SCRIPTED_HOLD(functions)                                                                   \
    MACHINE("'script': 'brain', 'options': [{'id': 'run', 'verb': 'Run', 'duration_ms': 500, "     \
            "'actions': [" GIVE_RELAY "]}]")                                                       \
    ", " SCRIPT(functions)

TEST(a_commit_that_no_longer_fits_applies_nothing) {
    stage_open(
        MACHINE(
            "'options': [{'id': 'run', 'verb': 'Run', 'duration_ms': 500, 'actions': [" GIVE_RELAY
            ", {'type': 'take', 'item': 'wire', 'who': 'room'}]}]"),
        PLACED);
    struct actor *ada = join("ada");
    join("bo");
    act_on_room("{'type': 'give', 'item': 'wire', 'who': 'room'}");
    assert_ok(press(ada, "it", "run"));
    assert_ok(act("bo", "{'type': 'take', 'item': 'wire'}"));
    pass_ms(600);
    assert_heard(ada, "'type': 'use', 'outcome': 'cancelled', 'cause': 'not_enough'");
    assert_unheard(ada, "'type': 'use', 'phase': 'committed'");
    assert_int_equal(count_of("ada", "wire"), 1);
    assert_int_equal(total_of("relay"), 0);
}

TEST(a_script_that_fails_midway_cancels_its_use) {
    stage_open(SCRIPTED_HOLD("tick = function(ctx, ms) assert(ms < 200, [[jammed]]) end"), PLACED);
    struct actor *ada = join("ada");
    assert_ok(press(ada, "it", "run"));
    pass_ms(600);
    assert_heard(ada, "'type': 'use', 'outcome': 'cancelled', 'cause': 'content'");
    assert_non_null(strstr(faults(), "jammed"));
    assert_int_equal(total_of("relay"), 0);
}

TEST(a_tick_whose_actions_do_not_fit_applies_none) {
    stage_open(SCRIPTED_HOLD("tick = function() return {{type = [[give]], item = [[core]]}, {type "
                             "= [[take]], item = [[wire]]}} end"),
               PLACED);
    struct actor *ada = join("ada");
    assert_ok(press(ada, "it", "run"));
    pass_ms(600);
    assert_heard(ada, "'type': 'use', 'outcome': 'cancelled', 'cause': 'not_enough'");
    assert_int_equal(total_of("core"), 0);
}

TEST(an_option_from_a_script_outlasts_an_edit_to_something_else) {
    const char *content = SCRIPTED_HOLD("options = function(ctx) return ctx.options end");
    stage_open(content, PLACED);
    struct actor *ada = join("ada");
    assert_ok(press(ada, "it", "run"));
    edit(content, PLACED ", 'name': 'Laboratory'");
    pass_ms(600);
    assert_int_equal(count_of("ada", "relay"), 1);
}

TEST(a_timer_that_would_give_an_archived_item_is_reported_and_applies_nothing) {
    stage_open("'items': [{'id': 'relic'}]", "");
    join("ada");
    assert_ok(act("ada", "{'type': 'after', 'ms': 500, 'actions': [" GIVE_RELAY
                         ", {'type': 'give', 'item': 'relic'}]}"));
    edit("", "");
    pass_ms(600);
    assert_non_null(strstr(faults(), "no longer fits the content"));
    assert_int_equal(total_of("relay") + total_of("relic"), 0);
}

TEST(a_request_that_names_what_is_not_there_applies_nothing) {
    static const struct {
        const char *action, *reason;
    } cases[] = {
        {"'type': 'take', 'item': 'wire', 'from': {'type': 'ground', 'zone': 'moat'}",
         "bad_request"},
        {"'type': 'take', 'item': 'wire', 'from': {'type': 'ground', 'object': 'well'}",
         "no_object"},
        {"'type': 'move_items', 'instance': 'x', 'from': {'type': 'ground'}, 'to': {'type': "
         "'void'}",
         "no_instance"},
        {"'type': 'set_state', 'object': 'it', 'state': 'open'", "bad_request"},
        {"'type': 'adjust', 'var': 'heat', 'object': 'well', 'by': 1", "no_object"},
        {"'type': 'teleport', 'spawn': 'roof'", "bad_request"},
    };
    stage_open("", "'objects': [{'id': 'it', 'interactable': 'lever', 'pos': [0, 0, 1]}]");
    join("ada");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char actions[256];
        text_format(actions, sizeof actions, GIVE_RELAY ", {%s}", cases[i].action);
        assert_string_equal(json_text(act("ada", actions), "reason", "ok"), cases[i].reason);
    }
    assert_int_equal(total_of("relay"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_commit_that_no_longer_fits_applies_nothing),
        stage_test(a_script_that_fails_midway_cancels_its_use),
        stage_test(a_tick_whose_actions_do_not_fit_applies_none),
        stage_test(an_option_from_a_script_outlasts_an_edit_to_something_else),
        stage_test(a_timer_that_would_give_an_archived_item_is_reported_and_applies_nothing),
        stage_test(a_request_that_names_what_is_not_there_applies_nothing),
    };
    return cmocka_run_group_tests_name("rules/mishaps", tests, NULL, NULL);
}
