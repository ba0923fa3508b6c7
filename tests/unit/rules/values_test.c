#include "unit/rules/stage.h"

static const cJSON *set_to(const char *value) {
    return act_with("ada", "{'type': 'adjust', 'scope': 'player', 'var': 'x', 'to': %s}", value);
}

#define assert_value(value, expected)                                                              \
    assert_fits(set_to(value), "{'ok': true, 'read': {'vars': {'x': " expected "}}}")

static const cJSON *give_wire(const char *count) {
    return act_with("ada", "{'type': 'give', 'item': 'wire', 'count': %s}", count);
}

TEST(each_kind_of_value_is_read) {
    stage_open("", "'vars': {'tide': 3, 'motto': 'ebb'}");
    join("ada");
    act("ada", "{'type': 'give', 'item': 'wire', 'count': 12}, {'type': 'give', 'item': 'drum'}");
    act("ada", "{'type': 'give', 'item': 'relay', 'count': 2, 'to': {'type': 'stash'}}");
    assert_value("{'attribute': 'oxygen'}", "40");
    assert_value("{'var': 'tide', 'scope': 'room', 'times': -2, 'plus': 0.5}", "-5.5");
    assert_value("{'var': 'motto', 'scope': 'room'}", "'ebb'");
    assert_value("{'count': {}}", "13");
    assert_value("{'count': {'tag': 'Loose'}, 'times': {'attribute': 'speed'}}", "78");
    assert_value("{'worth': {}}", "275");
    assert_value("{'worth': {'in': {'type': 'stash'}}}", "24");
    assert_value("{'clock': 'ms'}", "1800000000000");
    assert_value("{'clock': 'day'}", "20833");
    assert_value("{'id': 'player'}", "'ada'");
    assert_value("{'id': 'room'}", "'r'");
    assert_value("{'id': 'group'}", "'r'");
    assert_value("{'random': [7, 7]}", "7");
    assert_refused(set_to("{'id': 'object'}"), "no_object");
}

TEST(a_computed_count_is_rounded_down_and_may_be_zero) {
    stage_open("", "");
    assert_ok(give_wire("{'attribute': 'oxygen', 'times': 0.074}"));
    assert_int_equal(count_of("ada", "wire"), 2);
    assert_ok(give_wire("{'attribute': 'oxygen', 'times': 0.01}"));
    assert_ok(act("ada", "{'type': 'move_items', 'from': {'type': 'carried'},"
                         " 'to': {'type': 'void'}, 'count': {'var': 'unset', 'scope': 'player'}}"));
    assert_int_equal(count_of("ada", "wire"), 2);
    set_to("100");
    assert_ok(give_wire("{'var': 'x', 'scope': 'player', 'times': 0.29}"));
    assert_int_equal(count_of("ada", "wire"), 31);
}

TEST(a_value_that_makes_no_sense_refuses_the_whole_list) {
    stage_open("", "");
    set_to("'three'");
    assert_refused(give_wire("{'attribute': 'oxygen', 'times': -0.01}"), "bad_value");
    assert_refused(give_wire("{'attribute': 'oxygen', 'times': 25001}"), "bad_value");
    assert_refused(give_wire("{'clock': 'ms', 'times': 9007199254740992}"), "bad_value");
    assert_refused(give_wire("{'var': 'x', 'scope': 'player'}"), "bad_value");
    assert_refused(give_wire("{'id': 'player'}"), "bad_value");
    assert_refused(set_to("{'var': 'x', 'scope': 'player', 'plus': 1}"), "bad_value");
    static const char *const actions[] = {
        "'type': 'adjust', 'scope': 'player', 'var': 'x', 'by': 1",
        "'type': 'adjust', 'attribute': 'health', 'to': {'id': 'player'}",
        "'type': 'give', 'item': 'lamp', 'charges': {'var': 'y', 'scope': 'player', 'plus': -1}",
        "'type': 'take', 'instance': {'attribute': 'health'}",
        "'type': 'after', 'scope': 'player', 'actions': [],"
        " 'ms': {'attribute': 'health', 'times': -1}",
        "'type': 'emit', 'name': 'n',"
        " 'when': [{'type': 'compare', 'scope': 'player', 'var': 'x', 'below': 5}]",
    };
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        assert_refused(act_with("ada", "{'type': 'give', 'item': 'core'}, {%s}", actions[i]),
                       "bad_value");
    assert_int_equal(total_of("wire") + total_of("core"), 0);
}

static const char OWNED[] =
    "'interactables': [{'id': 'box', 'vars': {'owner': '', 'pin': 4},"
    " 'show': ['owner'], 'options': ["
    " {'id': 'claim', 'usable': [{'type': 'compare', 'var': 'owner', 'equals': ''}],"
    " 'actions': [{'type': 'adjust', 'var': 'owner', 'to': {'id': 'player'}}]},"
    " {'id': 'rekey', 'input': 'secondary',"
    " 'usable': [{'type': 'compare', 'var': 'owner', 'equals': {'id': 'player'}}],"
    " 'actions': [{'type': 'adjust', 'var': 'pin', 'by': 1}]}]}]";
static const char BOX[] = "'objects': [{'id': 'box', 'interactable': 'box', 'pos': [0, 0, 1]}],"
                          " 'vars': {'alarm': 0, 'code': 9}, 'show': ['alarm']";

static const cJSON *rekey(struct actor *actor) {
    return say(actor,
               "'type': 'interact', 'object': 'box', 'option': 'rekey', 'input': 'secondary'");
}

TEST(a_text_is_set_compared_and_saved) {
    stage_open(OWNED, BOX);
    assert_ok(press(join("ada"), "box", "claim"));
    crash(0);
    struct actor *ada = join("ada"), *bo = join("bo");
    assert_refused(press(bo, "box", "claim"), "condition_failed");
    assert_refused(rekey(bo), "condition_failed");
    assert_ok(rekey(ada));
    assert_fits(object_read("box"), "{'vars': {'owner': 'ada', 'pin': 5}}");
}

TEST(a_player_s_variable_has_a_default_or_else_is_empty) {
    stage_open("'rules': {'vars': {'rank': 'cadet'}, 'show': ['rank']}", "");
    assert_heard(join("ada"), "'type': 'character', 'vars': {'rank': 'cadet'}");
    assert_ok(act("ada",
                  "{'type': 'give', 'item': 'wire', 'when': ["
                  " {'type': 'compare', 'scope': 'player', 'var': 'rank', 'equals': 'cadet'},"
                  " {'type': 'compare', 'scope': 'player', 'var': 'guild', 'equals': ''},"
                  " {'type': 'compare', 'scope': 'player', 'var': 'guild', 'equals': 0}]}"));
    assert_int_equal(total_of("wire"), 1);
}

static int var_count(const cJSON *holder) {
    return cJSON_GetArraySize(json_get(holder, "vars"));
}

TEST(players_are_told_shown_variables_and_hosts_all) {
    stage_open(OWNED, BOX);
    struct actor *ada = join("ada"), *server = host("server");
    say(server, "'type': 'join', 'room': 'r', 'player': 'cy'");
    assert_int_equal(var_count(heard(ada, "'type': 'vars', 'vars': {'alarm': 0}")), 1);
    assert_heard(server, "'type': 'vars', 'vars': {'alarm': 0, 'code': 9}");
    press(ada, "box", "claim");
    const cJSON *told = heard(ada, "'type': 'objects', 'set': [{'vars': {'owner': 'ada'}}]");
    assert_int_equal(var_count(json_first(json_get(told, "set"))), 1);

    forget(ada);
    act_on_room("{'type': 'adjust', 'object': 'box', 'var': 'pin', 'to': 8},"
                " {'type': 'adjust', 'scope': 'room', 'var': 'code', 'to': 'x'}");
    act("ada", "{'type': 'adjust', 'scope': 'player', 'var': 'karma', 'by': 1}");
    act("cy", "{'type': 'adjust', 'scope': 'player', 'var': 'karma', 'by': 2}");
    assert_heard(server, "'type': 'objects', 'set': [{'vars': {'pin': 8}}]");
    assert_heard(server, "'type': 'vars', 'vars': {'code': 'x'}");
    assert_heard(server, "'type': 'character', 'vars': {'karma': 2}");
    assert_unheard(ada, "'type': 'objects'");
    assert_unheard(ada, "'type': 'vars'");
    assert_unheard(ada, "'type': 'character'");
    act_on_room("{'type': 'adjust', 'scope': 'room', 'var': 'alarm', 'to': 1}");
    assert_heard(ada, "'type': 'vars', 'vars': {'alarm': 1}");
}

TEST(a_prompt_that_reads_the_clock_turns_with_it) {
    stage_open("'interactables': [{'id': 'post', 'options': [{'id': 'claim',"
               " 'usable': [{'type': 'compare', 'scope': 'player', 'var': 'last',"
               " 'below': {'clock': 'day'}, 'reason_tag': 'Tomorrow'}],"
               " 'actions': [{'type': 'adjust', 'scope': 'player', 'var': 'last',"
               " 'to': {'clock': 'day'}}]}]}]",
               "'objects': [{'id': 'post', 'interactable': 'post', 'pos': [0, 0, 1]}]");
    struct actor *ada = join("ada");
    assert_ok(press(ada, "post", "claim"));
    assert_refused(press(ada, "post", "claim"), "condition_failed");
    forget(ada);
    sleep_ms(16 * 3600000 - 1000); /* The stage opens at 08:00. */
    pass_ms(900);
    assert_unheard(ada, "'type': 'view'");
    pass_ms(300);
    assert_heard(ada, "'type': 'view', 'near': [{'usable': true}]");
}

TEST(a_script_sees_the_time_the_target_the_instance_and_definitions) {
    stage_open("'items': [{'id': 'probe', 'type': 'tool', 'vars': {'label': 'mk2'},"
               " 'use': {'actions': [{'type': 'script', 'script': 'tell'}]}}],"
               " 'scripts': [{'id': 'tell', 'source': 'return {run = function(ctx)"
               " return {{type = [[cue]], name = [[told]], data = {ctx.now_ms, ctx.target.id,"
               " ctx.instance.vars.label, ctx.definitions.items.wire.value,"
               " ctx.definitions.items.nothing == nil}}} end}'}]",
               "");
    struct actor *ada = join("ada");
    join("bo");
    act("ada", "{'type': 'give', 'item': 'probe'}");
    assert_ok(say(ada, "'type': 'use_item', 'instance': '%s', 'target': {'player': 'bo'}",
                  instance_of("ada", "probe")));
    assert_heard(ada, "'type': 'cue', 'data': [1800000000000, 'bo', 'mk2', 20, true]");
}

TEST(a_press_that_comes_to_a_bad_value_is_reported) {
    stage_open(
        "'interactables': [{'id': 'tap', 'vars': {'n': -1}, 'options': [{'id': 'pour', 'actions': ["
        "{'type': 'give', 'item': 'wire', 'count': {'var': 'n'}}]}]}]",
        "'objects': [{'id': 't', 'interactable': 'tap', 'pos': [0, 0, 1]}]");
    assert_refused(press(join("ada"), "t", "pour"), "bad_value");
    assert_non_null(strstr(faults(), "A count must be from 0"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(each_kind_of_value_is_read),
        stage_test(a_computed_count_is_rounded_down_and_may_be_zero),
        stage_test(a_value_that_makes_no_sense_refuses_the_whole_list),
        stage_test(a_text_is_set_compared_and_saved),
        stage_test(a_player_s_variable_has_a_default_or_else_is_empty),
        stage_test(players_are_told_shown_variables_and_hosts_all),
        stage_test(a_prompt_that_reads_the_clock_turns_with_it),
        stage_test(a_script_sees_the_time_the_target_the_instance_and_definitions),
        stage_test(a_press_that_comes_to_a_bad_value_is_reported),
    };
    return cmocka_run_group_tests_name("rules/values", tests, NULL, NULL);
}
