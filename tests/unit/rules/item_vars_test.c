#include "unit/rules/stage.h"

#define RIFLE                                                                                      \
    "{'id': 'rifle', 'type': 'tool', 'charges': 30, 'show': ['wear'],"                             \
    " 'vars': {'wear': 0, 'maker': ''},"                                                           \
    " 'use': {'actions': [{'type': 'adjust', 'scope': 'item', 'var': 'wear', 'by': 1}]}}"

static const char ITEMS[] =
    "'items': [" RIFLE ","
    "{'id': 'ore', 'stack': 10, 'vars': {'grade': 1}},"
    " {'id': 'key', 'type': 'tool', 'charges': 2, 'stack': 5},"
    " {'id': 'pass', 'type': 'tool', 'charges': 1, 'use': {'consumed': true}}]";

static const cJSON *instances_of(const char *player) {
    return json_get(player_read(player), "instances");
}

TEST(a_gun_has_both_ammunition_and_wear_and_keeps_its_id) {
    stage_open(ITEMS, "");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'rifle', 'vars': {'wear': 4, 'maker': {'id': 'player'}}}");
    const char *id = instance_of("ada", "rifle");
    assert_ok(use_item(ada, id));
    assert_ok(use_item(ada, id));
    const cJSON *told = heard(ada, "'type': 'inventory', 'instances': [{'vars': {'wear': 6}}]");
    assert_null(json_get(json_get(json_first(json_get(told, "instances")), "vars"), "maker"));
    crash(0);
    assert_string_equal(instance_of("ada", "rifle"), id);
    assert_fits(stack_of("ada", "rifle"), "{'charges': 28, 'vars': {'wear': 6, 'maker': 'ada'}}");
    assert_fits(ask((struct query){QUERY_HISTORY, id, .limit = 3}),
                "{'data': [{'kind': 'create', 'charges': 30, 'vars': {'wear': 4}},"
                " {'kind': 'change', 'charges': 29, 'before': {'charges': 30}},"
                " {'kind': 'change', 'vars': {'wear': 5}, 'before': {'vars': {'wear': 4}}}]}");
}

TEST(stacks_merge_only_if_their_variables_are_equal_and_a_split_copies_them) {
    stage_open(ITEMS, "");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'ore', 'count': 2},"
               " {'type': 'give', 'item': 'ore', 'count': 3, 'vars': {'grade': 2}},"
               " {'type': 'give', 'item': 'ore', 'count': 2, 'vars': {'grade': 1}}");
    assert_fits(instances_of("ada"), "[{'count': 4}, {'count': 3, 'vars': {'grade': 2}}]");
    assert_ok(say(
        ada,
        "'type': 'transfer', 'instance': '%s', 'count': 1, 'to': {'type': 'carried', 'slot': 5}",
        json_text(cJSON_GetArrayItem(instances_of("ada"), 1), "id", "")));
    assert_fits(instances_of("ada"), "[{'count': 4}, {'count': 2}, {'vars': {'grade': 2}}]");
}

TEST(a_change_is_to_one_unit_unless_it_says_all) {
    stage_open(ITEMS, "");
    static const char polish[] =
        "{'type': 'adjust', 'scope': 'item', 'item': 'ore', 'var': 'grade', 'by': 1%s}";
    act("ada", "{'type': 'give', 'item': 'ore', 'count': 5}");
    act_with("ada", polish, "");
    act_with("ada", polish, "");
    assert_fits(instances_of("ada"),
                "[{'count': 3, 'vars': {'grade': 1}}, {'count': 2, 'vars': {'grade': 2}}]");
    act_with("ada", polish, ", 'all': true");
    assert_fits(instances_of("ada"), "[{'count': 3, 'vars': {'grade': 2}}, {'count': 2}]");

    act("ada", "{'type': 'give', 'item': 'drum', 'count': 10}");
    assert_refused(act_with("ada", polish, ""), "no_room");
}

TEST(the_first_key_with_a_use_left_pays) {
    stage_open(ITEMS, "");
    static const char unlock[] = "{'type': 'adjust', 'scope': 'item', 'item': '%s', 'var': "
                                 "'charges', 'by': -1, 'strict': true}";
    assert_refused(act_with("ada", unlock, "key"), "not_enough");
    act("ada", "{'type': 'give', 'item': 'key', 'charges': 0}, {'type': 'give', 'item': 'key'}");
    const char *id = json_text(cJSON_GetArrayItem(instances_of("ada"), 1), "id", "");
    assert_ok(act_with("ada", unlock, "key"));
    assert_fits(instances_of("ada"), "[{'charges': 0}, {'charges': 1}]");
    assert_string_equal(json_text(cJSON_GetArrayItem(instances_of("ada"), 1), "id", ""), id);
    assert_ok(act_with("ada", unlock, "key"));
    assert_refused(act_with("ada", unlock, "key"), "not_enough");

    act("ada", "{'type': 'give', 'item': 'pass'}");
    assert_ok(act_with("ada", unlock, "pass"));
    assert_int_equal(total_of("pass"), 0);
}

TEST(where_and_in_choose_among_stacks) {
    stage_open(ITEMS, "");
    act("ada", "{'type': 'give', 'item': 'ore', 'count': 4},"
               " {'type': 'give', 'item': 'ore', 'count': 2, 'vars': {'grade': 3}},"
               " {'type': 'give', 'item': 'core', 'to': {'type': 'stash'}}");
    static const char take[] =
        "{'type': 'take', 'item': 'ore', 'count': %d,"
        " 'where': [{'type': 'compare', 'scope': 'item', 'var': 'grade', 'at_least': 2}],"
        " 'when': [{'type': 'has_item', 'item': 'core', 'in': {'type': 'stash'}},"
        " {'type': 'has_item', 'item': 'core', 'not': true}]}";
    assert_refused(act_with("ada", take, 3), "not_enough");
    assert_ok(act_with("ada", take, 2));
    assert_fits(stack_of("ada", "ore"), "{'count': 4, 'vars': {'grade': 1}}");
    assert_int_equal(count_of("ada", "ore"), 4);
}

TEST(placed_items_and_contents_start_with_variables) {
    stage_open(ITEMS,
               "'objects': ["
               " {'id': 'gun', 'item': 'rifle', 'pos': [0, 0, 1], 'vars': {'wear': 9, 'lit': 1},"
               " 'on': {'option:pick_up': [{'type': 'adjust', 'scope': 'item', 'var': 'maker',"
               " 'to': {'id': 'player'}}]}},"
               " {'id': 'crate', 'interactable': 'crate', 'pos': [1, 0, 0],"
               " 'contents': [{'item': 'ore', 'vars': {'grade': {'random': [5, 5]}}}]}]");
    assert_fits(object_read("gun"), "{'vars': {'lit': 1}, 'instance': {'vars': {'wear': 9}}}");
    assert_fits(object_read("crate"), "{'contents': [{'vars': {'grade': 5}}]}");
    assert_ok(press(join("ada"), "gun", "pick_up"));
    assert_fits(stack_of("ada", "rifle"), "{'vars': {'wear': 9, 'maker': 'ada'}}");
}

TEST(a_refusal_does_not_tell_a_secret_variable) {
    stage_open(
        "'items': [{'id': 'safe', 'type': 'tool', 'vars': {'pin': 4711}, 'use': {"
        " 'usable': [{'type': 'compare', 'scope': 'item', 'var': 'pin', 'below': 5}]}},"
        " {'id': 'tank', 'type': 'tool', 'vars': {'fuel': 4711}, 'use': {'actions': ["
        " {'type': 'adjust', 'scope': 'item', 'var': 'fuel', 'by': -5000, 'strict': true}]}}]",
        "");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'safe'}, {'type': 'give', 'item': 'tank'}");
    const cJSON *replies[] = {use_item(ada, instance_of("ada", "safe")),
                              use_item(ada, instance_of("ada", "tank"))};
    for (size_t i = 0; i < COUNT_OF(replies); i++) {
        assert_fits(replies[i], "{'ok': false}");
        assert_null(strstr(json_text(replies[i], "message", ""), "4711"));
        assert_null(json_get(json_get(replies[i], "detail"), "value"));
    }
}

TEST(an_edit_to_an_item_s_variables_loses_nothing) {
    stage_open("'items': [{'id': 'ore', 'stack': 10, 'vars': {'grade': 1}}]", "");
    join("ada");
    act("ada", "{'type': 'give', 'item': 'ore'}");
    edit("'items': [{'id': 'ore', 'stack': 10, 'vars': {'grade': 1, 'damp': 0}}]", "");
    act("ada", "{'type': 'give', 'item': 'ore'}");
    assert_fits(instances_of("ada"), "[{'count': 2, 'vars': {'grade': 1, 'damp': 0}}]");
    edit("'items': [{'id': 'ore', 'stack': 10}]", "");
    restart(0);
    edit("'items': [{'id': 'ore', 'stack': 10, 'vars': {'grade': 7}}]", "");
    assert_fits(instances_of("ada"), "[{'count': 2, 'vars': {'grade': 1}}]");
    act("ada", "{'type': 'give', 'item': 'wire'}");
    assert_refused(
        act_with("ada",
                 "{'type': 'adjust', 'scope': 'item', 'tag': 'Loose', 'var': 'grade', 'by': 1}"),
        "not_enough");
}

TEST(a_variable_given_as_its_default_stacks_with_the_default) {
    stage_open("'items': [{'id': 'ore', 'stack': 9, 'vars': {'grade': 0.1234567891}}]", "");
    assert_ok(act("ada", "{'type': 'give', 'item': 'ore'}, {'type': 'give', 'item': 'ore', 'vars': "
                         "{'grade': 0.1234567891}}"));
    assert_fits(stack_of("ada", "ore"), "{'count': 2}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_gun_has_both_ammunition_and_wear_and_keeps_its_id),
        stage_test(stacks_merge_only_if_their_variables_are_equal_and_a_split_copies_them),
        stage_test(a_change_is_to_one_unit_unless_it_says_all),
        stage_test(the_first_key_with_a_use_left_pays),
        stage_test(where_and_in_choose_among_stacks),
        stage_test(placed_items_and_contents_start_with_variables),
        stage_test(a_refusal_does_not_tell_a_secret_variable),
        stage_test(an_edit_to_an_item_s_variables_loses_nothing),
        stage_test(a_variable_given_as_its_default_stacks_with_the_default),
    };
    return cmocka_run_group_tests_name("rules/item_vars", tests, NULL, NULL);
}
