#include "unit/rules/stage.h"

static const char FOOD[] =
    "'items': [{'id': 'bag', 'slots': 2},"
    " {'id': 'meat', 'stack': 10, 'vars': {'hunter': '', 'cut': 1},"
    " 'spoil': {'after_ms': 1000, 'into': 'rot'}},"
    " {'id': 'rot', 'stack': 10, 'vars': {'hunter': ''}, 'spoil': {'after_ms': 5000,"
    " 'actions': [{'type': 'adjust', 'attribute': 'health',"
    " 'by': {'scope': 'item', 'var': 'count', 'times': -1}}]}}]";

TEST(it_spoils_wherever_it_is) {
    stage_open(FOOD, "'objects': [{'id': 'steak', 'item': 'meat', 'pos': [3, 0, 0]},"
                     " {'id': 'crate', 'interactable': 'crate', 'pos': [0, 0, 1], 'contents': "
                     "[{'item': 'meat'}]}]");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'bag'}, {'type': 'give', 'item': 'meat', 'count': 3,"
               " 'vars': {'hunter': 'ada'}, 'to': {'type': 'item', 'item': 'bag', 'slot': 1}}");
    assert_fits(stack_of("ada", "meat"), "{'spoils_ms': 1800000001000}");
    pass_ms(999);
    assert_int_equal(total_of("meat"), 5);
    pass_ms(1);
    assert_int_equal(total_of("rot"), 5);
    assert_fits(stack_of("ada", "rot"),
                "{'count': 3, 'vars': {'hunter': 'ada'}, 'place': {'type': 'item', 'slot': 1}}");
    assert_heard(ada,
                 "'type': 'objects', 'set': [{'pos': [3, 0, 0], 'instance': {'item': 'rot'}}]");
    pass_ms(5000);
    assert_int_equal(total_of("rot") + total_of("meat"), 0);
    assert_fits(player_read("ada"), "{'attributes': {'health': 97}}");
}

TEST(what_is_stored_catches_up_when_it_loads) {
    stage_open(FOOD, "");
    act("ada", "{'type': 'give', 'item': 'meat', 'to': {'type': 'stash'}}");
    act("bo", "{'type': 'give', 'item': 'meat'}");
    restart(4000);
    assert_refused(act("ada", "{'type': 'take', 'item': 'meat', 'from': {'type': 'stash'}}"),
                   "not_enough");
    assert_fits(stack_of("ada", "rot"), "{'spoils_ms': 1800000006000}");
    restart(60000);
    assert_fits(player_read("bo"), "{'instances': []}");
}

TEST(a_merged_stack_takes_the_earlier_deadline_and_a_split_keeps_it) {
    stage_open(FOOD, "");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'meat', 'count': 2}");
    const char *old = instance_of("ada", "meat");
    pass_ms(400);
    act("ada", "{'type': 'give', 'item': 'meat', 'to': {'type': 'carried', 'slot': 5}}");
    assert_ok(say(
        ada,
        "'type': 'transfer', 'instance': '%s', 'count': 1, 'to': {'type': 'carried', 'slot': 5}",
        old));
    assert_ok(say(ada, "'type': 'drop', 'instance': '%s'", old));
    pass_ms(600);
    assert_int_equal(total_of("rot"), 3);
}

TEST(a_bag_that_turns_into_something_else_loses_none_of_its_contents) {
    stage_open("'items': [{'id': 'ice', 'slots': 2, 'spoil': {'after_ms': 100, 'into': 'drum'}}]",
               "");
    act("ada",
        "{'type': 'give', 'item': 'ice'}, {'type': 'give', 'item': 'core', 'count': 10},"
        " {'type': 'give', 'item': 'harness', 'count': 2, 'to': {'type': 'item', 'item': 'ice'}}");
    pass_ms(100);
    assert_int_equal(count_of("ada", "harness"), 2);
    assert_fits(stack_of("ada", "drum")->next, "{'item': 'harness', 'place': {'type': 'item'}}");
    assert_fits(cJSON_GetArrayItem(json_get(player_read("ada"), "instances"), 12),
                "{'item': 'harness', 'place': {'type': 'carried'}}");
}

TEST(an_edit_starts_and_stops_the_clock) {
    stage_open("'items': [{'id': 'milk'}]", "");
    join("ada");
    act("ada", "{'type': 'give', 'item': 'milk'}");
    pass_ms(5000);
    edit("'items': [{'id': 'milk', 'spoil': {'after_ms': 1000}}]", "");
    assert_fits(stack_of("ada", "milk"), "{'spoils_ms': 1800000006000}");
    edit("'items': [{'id': 'milk'}]", "");
    pass_ms(5000);
    assert_int_equal(total_of("milk"), 1);
}

TEST(its_actions_cannot_split_off_a_unit_that_would_spoil_again) {
    stage_open("'items': [{'id': 'meat', 'stack': 10, 'vars': {'smell': 0}, 'spoil': {'after_ms': "
               "1000, 'actions': ["
               "{'type': 'give', 'item': 'wire', 'count': {'scope': 'item', 'var': 'count'}},"
               " {'type': 'adjust', 'scope': 'item', 'var': 'smell', 'by': 1}]}}]",
               "");
    join("ada");
    act("ada", "{'type': 'give', 'item': 'meat', 'count': 2}");
    pass_ms(2000);
    assert_int_equal(total_of("wire"), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(it_spoils_wherever_it_is),
        stage_test(what_is_stored_catches_up_when_it_loads),
        stage_test(a_merged_stack_takes_the_earlier_deadline_and_a_split_keeps_it),
        stage_test(a_bag_that_turns_into_something_else_loses_none_of_its_contents),
        stage_test(an_edit_starts_and_stops_the_clock),
        stage_test(its_actions_cannot_split_off_a_unit_that_would_spoil_again),
    };
    return cmocka_run_group_tests_name("rules/spoilage", tests, NULL, NULL);
}
