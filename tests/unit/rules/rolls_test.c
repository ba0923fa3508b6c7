#include "unit/rules/stage.h"

static const char LOOT[] =
    "'items': [{'id': 'scrap', 'stack': 1000000}, {'id': 'gem', 'stack': 1000000},"
    " {'id': 'relic', 'stack': 1000000}, {'id': 'gun', 'vars': {'wear': 0}}],"
    " 'tables': [{'id': 'rare', 'rows': [{'weight': 3, 'item': 'gem'}, {'item': 'relic'}]},"
    " {'id': 'mixed', 'rows': [{'weight': 70, 'item': 'scrap', 'count': {'random': [1, 5]}},"
    " {'weight': 8, 'table': 'rare'}, {'weight': 22},"
    " {'weight': 900, 'item': 'core', 'when': [{'type': 'has_tag', 'tag': 'Lucky'}]}]},"
    " {'id': 'heap', 'rows': [{'item': 'scrap', 'count': {'random': [1, 900000]}}]},"
    " {'id': 'trap', 'rows': [{'item': 'gem', 'actions': [{'type': 'take', 'item': 'core'}]}]}],"
    " 'interactables': [{'id': 'chest', 'options': ["
    " {'id': 'loot', 'duration_ms': 100, 'actions': [{'type': 'roll', 'table': 'heap'},"
    " {'type': 'take', 'item': 'vault_key'}]}]},"
    " {'id': 'wheel', 'options': [{'id': 'spin', 'actions': [{'type': 'adjust',"
    " 'attribute': 'oxygen', 'by': {'random': [-30, -1]}, 'strict': true}]}]}]";
static const char ROOM[] = "'objects': [{'id': 'a', 'interactable': 'chest', 'pos': [0, 0, 1]},"
                           " {'id': 'b', 'interactable': 'chest', 'pos': [1, 0, 0]},"
                           " {'id': 'wheel', 'interactable': 'wheel', 'pos': [-1, 0, 0]}]";

/* The stage's seed is fixed, so this cannot fail by chance. It allows four standard deviations. */
static void assert_about(const char *item, double mean, double variance, int draws) {
    if (fabs(total_of(item) - mean * draws) > 4 * sqrt(variance * draws))
        fail_msg("%d of %s, where %g were expected", total_of(item), item, mean * draws);
}

TEST(rolls_match_the_stated_odds) {
    enum { DRAWS = 20000 };
    stage_open(LOOT, "");
    for (int i = 0; i < DRAWS / 1000; i++)
        assert_ok(act("ada", "{'type': 'roll', 'table': 'mixed', 'times': 1000}"));
    assert_about("scrap", 0.7 * 3, 0.7 * 11 - 2.1 * 2.1, DRAWS);
    assert_about("gem", 0.06, 0.06 * 0.94, DRAWS);
    assert_about("relic", 0.02, 0.02 * 0.98, DRAWS);
    assert_int_equal(total_of("core"), 0);
}

TEST(unique_draws_each_row_at_most_once) {
    stage_open(LOOT, "");
    assert_ok(act("ada", "{'type': 'roll', 'table': 'rare', 'times': 9, 'unique': true}"));
    assert_int_equal(total_of("gem"), 1);
    assert_int_equal(total_of("relic"), 1);
}

static int loot(struct actor *actor, const char *chest) {
    act("ada", "{'type': 'give', 'item': 'vault_key'}");
    assert_ok(press(actor, chest, "loot"));
    pass_ms(200);
    return total_of("scrap");
}

TEST(nothing_but_a_committed_draw_changes_the_next) {
    stage_open(LOOT, ROOM);
    int plain = loot(join("ada"), "a");
    assert_int_not_equal(loot(join("ada"), "a"), 2 * plain);
    stage_close(NULL);

    stage_open(LOOT, ROOM);
    struct actor *ada = join("ada");
    assert_refused(press(ada, "a", "loot"), "not_enough");
    assert_refused(
        act("ada", "{'type': 'roll', 'table': 'heap'}, {'type': 'take', 'item': 'core'}"),
        "not_enough");
    act("ada", "{'type': 'give', 'item': 'vault_key'}, {'type': 'roll', 'table': 'rare'}");
    press(ada, "a", "loot");
    say(ada, "'type': 'release'");
    press(ada, "a", "loot");
    crash(0);
    assert_int_equal(loot(join("ada"), "b"), plain);
}

TEST(what_does_not_fit_goes_to_the_ground) {
    stage_open(LOOT, "");
    join("ada");
    act("ada", "{'type': 'give', 'item': 'drum', 'count': 11}");
    assert_ok(act("ada", "{'type': 'roll', 'table': 'heap'}, {'type': 'give', 'item': 'core'}"));
    assert_ok(act("ada", "{'type': 'roll', 'table': 'rare'}"));
    assert_int_equal(count_of("ada", "core") + count_of("ada", "gem") + count_of("ada", "relic"),
                     0);
    assert_int_equal(total_of("core") + total_of("gem") + total_of("relic"), 2);
    assert_string_equal(faults(), "");
}

TEST(a_random_count_overflows_as_a_roll_does) {
    stage_open(LOOT, "");
    join("ada");
    assert_ok(act("ada", "{'type': 'give', 'item': 'drum', 'count': {'random': [13, 14]}}"));
    assert_int_equal(count_of("ada", "drum"), 12);
    assert_in_range(total_of("drum"), 13, 14);
}

TEST(a_player_in_no_room_overflows_to_their_stash) {
    stage_open(LOOT, "");
    act("ada", "{'type': 'give', 'item': 'drum', 'count': 12}");
    assert_ok(act("ada", "{'type': 'roll', 'table': 'heap'}"));
    assert_fits(stack_of("ada", "scrap"), "{'place': {'type': 'stash'}}");
}

TEST(a_row_applies_whole_or_not_at_all) {
    stage_open(LOOT, "");
    join("ada");
    assert_ok(act("ada", "{'type': 'roll', 'table': 'trap'}"));
    assert_int_equal(total_of("gem"), 0);
    assert_non_null(strstr(faults(), "A row drawn from 'trap' was left out"));
}

TEST(a_random_price_must_be_affordable_at_its_worst) {
    stage_open(LOOT, ROOM);
    struct actor *ada = join("ada");
    for (int i = 0; i < 20; i++) {
        act("ada", "{'type': 'adjust', 'attribute': 'oxygen', 'to': 29}");
        assert_fits(seen(ada, "wheel"), "{'reason': 'not_enough'}");
        assert_fits(press(ada, "wheel", "spin"),
                    "{'reason': 'not_enough', 'detail': {'value': -1}}");
        act("ada", "{'type': 'adjust', 'attribute': 'oxygen', 'to': 30}");
        assert_ok(press(ada, "wheel", "spin"));
    }
}

TEST(each_stack_that_is_given_has_its_own_draw) {
    stage_open(LOOT, "");
    act("ada",
        "{'type': 'give', 'item': 'gun', 'count': 2, 'vars': {'wear': {'random': [0, 999999]}}}");
    const cJSON *first = stack_of("ada", "gun");
    assert_false(cJSON_Compare(json_get(first, "vars"), json_get(first->next, "vars"), true));
}

TEST(each_reset_of_a_room_rolls_afresh) {
    stage_open(LOOT,
               "'objects': [{'id': 'c', 'interactable': 'crate', 'pos': [0, 0, 1], 'on': {"
               " 'create': [{'type': 'roll', 'table': 'heap', 'to': {'type': 'container'}}]}}]");
    int first = total_of("scrap");
    assert_true(first > 0);
    restart(0);
    assert_int_equal(json_integer(json_first(json_get(object_read("c"), "contents")), "count", 0),
                     first);
    assert_ok(admin((struct command){COMMAND_RESET_ROOM, .room = "r"}));
    assert_true(total_of("scrap") > 0 && total_of("scrap") != first);
}

/* The rehearsal finds the price there, and then the row takes it. */
TEST(a_draw_that_would_leave_a_price_unpaid_is_a_blank) {
    stage_open(LOOT, "");
    join("ada");
    assert_ok(act("ada", "{'type': 'give', 'item': 'core'}, {'type': 'roll', 'table': 'trap'},"
                         " {'type': 'take', 'item': 'core'}"));
    assert_int_equal(total_of("core") + total_of("gem"), 0);
    assert_non_null(strstr(faults(), "counts as a blank"));
}

TEST(loot_goes_to_the_ground_rather_than_get_in_the_way_of_a_price) {
    stage_open("'items': [{'id': 'gem'}, {'id': 'sack', 'slots': 2}, {'id': 'card', 'stack': 5, "
               "'charges': 3}],"
               " 'tables': [{'id': 't', 'rows': [{'item': 'gem'}]}]",
               "");
    join("ada");
    join("bob");
    act("ada", "{'type': 'give', 'item': 'card', 'count': 2}, {'type': 'give', 'item': 'drum', "
               "'count': 10}");
    assert_ok(act("ada", "{'type': 'roll', 'table': 't'}, {'type': 'adjust', 'scope': 'item',"
                         " 'item': 'card', 'var': 'charges', 'by': -1, 'strict': true}"));
    assert_fits(stack_of("ada", "card"), "{'count': 1}");
    act("bob", "{'type': 'give', 'item': 'sack'}, {'type': 'give', 'item': 'drum', 'count': 11}");
    assert_ok(act("bob", "{'type': 'roll', 'table': 't'}, {'type': 'take', 'item': 'sack'}"));
    assert_int_equal(total_of("sack"), 0);
    assert_int_equal(total_of("gem"), 2);
    assert_string_equal(faults(), "");
}

TEST(whether_an_item_needs_a_target_does_not_depend_on_a_draw) {
    stage_open("'items': [{'id': 'dart', 'stack': 100, 'use': {'consumed': true, 'actions': ["
               "{'type': 'adjust', 'who': 'target', 'attribute': 'health', 'by': -1},"
               " {'type': 'give', 'item': 'wire', 'when': [{'type': 'compare', 'scope': 'player',"
               " 'var': 'zero', 'at_least': {'random': [0, 1]}}]}]}}]",
               "");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'dart', 'count': 50}");
    for (int i = 0; i < 12; i++) {
        assert_fits(use_item(ada, instance_of("ada", "dart")), "{'reason': 'no_object'}");
        act("ada", "{'type': 'adjust', 'scope': 'player', 'var': 'y', 'to': {'random': [0, 9]}}");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(rolls_match_the_stated_odds),
        stage_test(unique_draws_each_row_at_most_once),
        stage_test(nothing_but_a_committed_draw_changes_the_next),
        stage_test(what_does_not_fit_goes_to_the_ground),
        stage_test(a_random_count_overflows_as_a_roll_does),
        stage_test(a_player_in_no_room_overflows_to_their_stash),
        stage_test(a_row_applies_whole_or_not_at_all),
        stage_test(a_random_price_must_be_affordable_at_its_worst),
        stage_test(each_stack_that_is_given_has_its_own_draw),
        stage_test(each_reset_of_a_room_rolls_afresh),
        stage_test(a_draw_that_would_leave_a_price_unpaid_is_a_blank),
        stage_test(loot_goes_to_the_ground_rather_than_get_in_the_way_of_a_price),
        stage_test(whether_an_item_needs_a_target_does_not_depend_on_a_draw),
    };
    return cmocka_run_group_tests_name("rules/rolls", tests, NULL, NULL);
}
