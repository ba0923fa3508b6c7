#include "unit/rules/stage.h"

#define CODE "{'type': 'compare', 'var': 'entered', 'equals': 7391"
#define CONTENT                                                                                    \
    "'interactables': [{'id': 'keypad', 'options': ["                                              \
    " {'id': 'code', 'usable': [" CODE ", 'reason_tag': 'Wrong'}]},"                               \
    " {'id': 'nested', 'usable': [{'type': 'all', 'not': true, 'of': [" CODE ", 'not': true}]}]}," \
    " {'id': 'hidden', 'visible': [{'type': 'has_item', 'item': 'core', 'count': 7391, "           \
    "'reason_tag': 'Core'}]},"                                                                     \
    " {'id': 'range', 'usable': [{'type': 'all', 'secret': true, 'reason_tag': 'Wrong', 'of': ["   \
    "  {'type': 'compare', 'var': 'entered', 'at_least': 7391, 'verb': 'Too low'}]}]},"            \
    " {'id': 'open', 'usable': [{'type': 'compare', 'attribute': 'oxygen', 'equals': 100}]},"      \
    " {'id': 'talk', 'dialogue': 'riddle'}]}],"                                                    \
    "'dialogues': [{'id': 'riddle', 'start': 'a', 'nodes': [{'id': 'a', 'text': 'Well?', "         \
    "'choices': ["                                                                                 \
    " {'id': 'answer', 'text': 'This', 'visible': [{'type': 'has_item', 'item': 'core', 'count': " \
    "7391}]}]}]}],"                                                                                \
    "'scripts': [{'id': 'broken', 'source': 'return {run = function()\\n error(42) end}'}]"
#define OBJECTS "'objects': [{'id': 'pad', 'interactable': 'keypad', 'pos': [0, 0, 1]}]"

static const char *const secret_options[] = {"code", "nested", "hidden", "range"};

TEST(a_player_is_not_told_a_secret) {
    stage_open(CONTENT, OBJECTS);
    struct actor *ada = join("ada");
    for (size_t i = 0; i < COUNT_OF(secret_options); i++) {
        const cJSON *reply = press(ada, "pad", secret_options[i]);
        assert_refused(reply, "condition_failed");
        assert_false(mentions(reply, "7391") || mentions(reply, "ore") || mentions(reply, "low"));
    }
    assert_fits(press(ada, "pad", "code"),
                "{'reason_tag': 'Wrong', 'detail': {'condition': 'compare'}}");
    assert_fits(press(ada, "pad", "range"), "{'reason_tag': 'Wrong'}");
    assert_false(mentions(press(ada, "pad", "hidden"), "has_item"));
    assert_fits(press(ada, "pad", "open"), "{'detail': {'value': 40, 'limit': 100}}");

    assert_ok(press(ada, "pad", "talk"));
    const cJSON *reply = say(ada, "'type': 'choose', 'choice': 'answer'");
    assert_refused(reply, "condition_failed");
    assert_false(mentions(reply, "7391") || mentions(reply, "core"));
}

TEST(hosts_and_explain_are_told) {
    stage_open(CONTENT, OBJECTS);
    struct actor *server = host("server");
    assert_ok(say(server, "'type': 'join', 'player': 'ada', 'room': 'r'"));
    for (size_t i = 0; i < COUNT_OF(secret_options); i++)
        assert_fits(say(server,
                        "'type': 'interact', 'player': 'ada', 'object': 'pad', 'option': '%s'",
                        secret_options[i]),
                    "{'detail': {'limit': 7391}}");
    assert_true(mentions(admin((struct command){COMMAND_EXPLAIN, .player = "ada"}), "7391"));
}

TEST(an_admin_is_told_where_a_script_failed) {
    stage_open(CONTENT, OBJECTS);
    assert_fits(act_on_room("{'type': 'script', 'script': 'broken'}"),
                "{'reason': 'content_error', 'detail': {'script': 'broken', 'line': 2}}");
}

TEST(a_refusal_tells_neither_what_is_in_a_closed_container_nor_a_count_from_a_variable) {
    stage_open(
        "'interactables': [{'id': 'safe', 'slots': 4, 'vars': {'reserve': 4711}, 'options': ["
        "{'id': 'peek', 'usable': [{'type': 'has_item', 'item': 'wire', 'count': 100, 'in': "
        "{'type': 'container'}}]},"
        " {'id': 'pay', 'input': 'secondary', 'actions': [{'type': 'take', 'item': 'wire', "
        "'count': {'var': 'reserve'}}]}]}]",
        "'objects': [{'id': 's', 'interactable': 'safe', 'pos': [0, 0, 1],"
        " 'contents': [{'item': 'wire', 'count': 7}]}]");
    struct actor *ada = join("ada");
    assert_null(strchr(json_text(press(ada, "s", "peek"), "message", "7"), '7'));
    const cJSON *paid =
        say(ada, "'type': 'interact', 'object': 's', 'option': 'pay', 'input': 'secondary'");
    assert_fits(paid, "{'reason': 'not_enough', 'message': 'That takes more than there is.'}");
    assert_null(json_get(paid, "detail"));
}

TEST(a_list_of_conditions_about_nobody_is_named_though_no_part_was_asked) {
    stage_open("'interactables': [{'id': 'keypad', 'options': [{'id': 'ask', 'usable': ["
               " {'type': 'all', 'who': 'target', 'of': [{'type': 'has_tag', 'tag': 'A'}]}]}]}]",
               OBJECTS);
    assert_fits(press(join("ada"), "pad", "ask"),
                "{'reason': 'condition_failed', 'detail': {'condition': 'all'}}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_player_is_not_told_a_secret),
        stage_test(hosts_and_explain_are_told),
        stage_test(an_admin_is_told_where_a_script_failed),
        stage_test(a_list_of_conditions_about_nobody_is_named_though_no_part_was_asked),
        stage_test(
            a_refusal_tells_neither_what_is_in_a_closed_container_nor_a_count_from_a_variable),
    };
    return cmocka_run_group_tests_name("rules/secrets", tests, NULL, NULL);
}
