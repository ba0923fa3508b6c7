/* Items whose use takes time, or needs a target. */
#include "unit/rules/stage.h"

#define ITEMS(ms)                                                                                  \
    "'items': [{'id': 'bandage', 'type': 'consumable', 'stack': 5, 'use': {'consumed': true,"      \
    "  'duration_ms': " #ms ", 'cooldown_ms': 500, 'actions': ["                                   \
    "  {'type': 'adjust', 'attribute': 'oxygen', 'by': 10}]}},"                                    \
    " {'id': 'needle', 'type': 'tool', 'charges': 2, 'use': {'duration_ms': 1000, 'cancel_on': "   \
    "[],"                                                                                          \
    "  'target': {'kind': 'player', 'required': true, 'reach_m': 5},"                              \
    "  'usable': [{'type': 'compare', 'who': 'target', 'attribute': 'oxygen', 'below': 50}],"      \
    "  'actions': [{'type': 'adjust', 'attribute': 'oxygen', 'by': 10, 'who': 'target'}]}},"       \
    " {'id': 'charge', 'type': 'tool', 'use': {'consumed': true, 'duration_ms': 1000,"             \
    "  'ask': {'n': {'type': 'count'}}, 'target': {'kind': 'object', 'required': true},"           \
    "  'actions': [{'type': 'adjust', 'var': 'dents', 'by': {'param': 'n'}}]}},"                   \
    " {'id': 'pill', 'spoil': {'after_ms': 500}, 'use': {'duration_ms': 1000, 'consumed': true,"   \
    "  'actions': [{'type': 'adjust', 'attribute': 'oxygen', 'by': 10}]}}]"
#define YARD                                                                                       \
    "'objects': [{'id': 'drum', 'item': 'drum', 'pos': [0, 0, 1]},"                                \
    " {'id': 'lever', 'interactable': 'lever', 'pos': [1, 0, 0]}]"

static struct actor *with(const char *item, int count) {
    struct actor *ada = join("ada");
    assert_ok(act_with("ada", "{'type': 'give', 'item': '%s', 'count': %d}", item, count));
    return ada;
}

static const cJSON *use_on(struct actor *ada, const char *item, const char *more) {
    return say(ada, "'type': 'use_item', 'instance': '%s', %s", instance_of("ada", item), more);
}

#define ON_BO "'target': {'player': 'bo'}"
#define ON_LEVER "'target': {'object': 'lever'}, 'params': {'n': 3}"

TEST(nothing_is_spent_until_the_commit) {
    stage_open(ITEMS(1000), YARD);
    struct actor *bo = join("bo"), *ada = with("bandage", 2);
    const char *bandage = instance_of("ada", "bandage");
    assert_fits(use_item(ada, bandage), "{'ok': true, 'phase': 'acting'}");
    assert_refused(use_item(ada, bandage), "busy");
    assert_refused(press(ada, "lever", "pull"), "busy");
    pass_ms(1000);
    assert_heard(bo, "'type': 'use', 'player': 'ada', 'phase': 'acting', 'option': 'use',"
                     " 'item': 'bandage', 'object': null, 'duration_ms': 1000");
    assert_int_equal(count_of("ada", "bandage"), 2);
    pass_ms(1);
    assert_string_equal(heard_all(ada, "'type': 'use'", "phase"),
                        "started acting committed finished");
    assert_int_equal(count_of("ada", "bandage"), 1);
    assert_int_equal(attribute_of("ada", "oxygen"), 50);
    assert_refused(use_item(ada, instance_of("ada", "bandage")), "cooldown");
    pass_ms(500);
    assert_ok(press(ada, "drum", "pick_up"));
    assert_refused(use_item(ada, instance_of("ada", "bandage")), "busy");
}

static void assert_cancelled(struct actor *ada, const char *cause) {
    pass_ms(1001);
    assert_heard(ada, "'type': 'use', 'outcome': 'cancelled', 'cause': '%s'", cause);
    assert_unheard(ada, "'type': 'use', 'phase': 'committed'");
    forget(ada);
}

TEST(it_is_cancelled_as_a_press_is) {
    stage_open(ITEMS(1000), YARD);
    struct actor *ada = with("bandage", 1);
    const char *bandage = instance_of("ada", "bandage");
    assert_ok(use_item(ada, bandage));
    say(ada, "'type': 'release'");
    assert_cancelled(ada, "release");
    assert_ok(use_item(ada, bandage));
    pass_ms(300);
    move(ada, 0, 0, -1);
    assert_cancelled(ada, "move");
    assert_ok(use_item(ada, bandage));
    act("ada", "{'type': 'adjust', 'attribute': 'health', 'by': -1}");
    assert_cancelled(ada, "damage");
    assert_ok(use_item(ada, bandage));
    edit(ITEMS(900), YARD);
    assert_cancelled(ada, "content");

    assert_ok(use_item(ada, bandage));
    hang_up(ada);
    pass_ms(1001);
    assert_ok(use_item(join("ada"), bandage));
    crash(2000);
    assert_ok(use_item(join("ada"), bandage));
    restart(2000);
    join("ada");
    pass_ms(2000);
    assert_int_equal(count_of("ada", "bandage"), 1);
    assert_int_equal(attribute_of("ada", "oxygen"), 40);
}

TEST(an_item_that_goes_meanwhile_does_nothing) {
    stage_open(ITEMS(1000), YARD);
    struct actor *ada = with("bandage", 1);
    assert_ok(use_item(ada, instance_of("ada", "bandage")));
    assert_ok(drop(ada, instance_of("ada", "bandage")));
    assert_cancelled(ada, "no_instance");
    assert_int_equal(total_of("bandage"), 1);
    act("ada", "{'type': 'give', 'item': 'bandage'}, {'type': 'give', 'item': 'pill'}");
    assert_ok(use_item(ada, instance_of("ada", "pill")));
    assert_cancelled(ada, "no_instance");
    assert_ok(use_item(ada, instance_of("ada", "bandage")));
    act("ada", "{'type': 'move_items', 'from': {'type': 'carried'}, 'to': {'type': 'stash'}}");
    assert_cancelled(ada, "no_instance");
    assert_int_equal(attribute_of("ada", "oxygen"), 40);
}

TEST(a_target_is_of_its_kind_and_within_the_items_reach) {
    stage_open(ITEMS(1000), YARD);
    struct actor *bo = join("bo"), *ada = with("needle", 1);
    act("ada", "{'type': 'give', 'item': 'charge'}");
    assert_refused(use_item(ada, instance_of("ada", "needle")), "no_object");
    assert_refused(use_on(ada, "needle", "'target': {'object': 'lever'}"), "bad_request");
    assert_refused(use_on(ada, "charge", ON_BO ", 'params': {'n': 3}"), "bad_request");
    move(bo, -6, 0, 0);
    assert_refused(use_on(ada, "needle", ON_BO), "out_of_reach");
    move(bo, -4.5, 0, 0);
    assert_ok(use_on(ada, "needle", ON_BO));
    say(ada, "'type': 'release'");
    pass_ms(1001);
    assert_int_equal(attribute_of("bo", "oxygen"), 50);
    assert_fits(stack_of("ada", "needle"), "{'charges': 1}");
    assert_refused(use_on(ada, "needle", ON_BO), "condition_failed");
    assert_ok(use_on(ada, "charge", ON_LEVER));
    pass_ms(1001);
    assert_int_equal(var_of(object_read("lever"), "dents"), 3);
}

TEST(a_target_that_goes_meanwhile_cancels_it) {
    stage_open(ITEMS(1000), YARD);
    struct actor *bo = join("bo"), *ada = with("needle", 1);
    assert_ok(use_on(ada, "needle", ON_BO));
    move(bo, -9, 0, 0);
    assert_cancelled(ada, "out_of_reach");
    move(bo, 0, 0, 0);
    assert_ok(use_on(ada, "needle", ON_BO));
    act("bo", "{'type': 'adjust', 'attribute': 'oxygen', 'to': 60}");
    assert_cancelled(ada, "condition_failed");
    act("bo", "{'type': 'adjust', 'attribute': 'oxygen', 'to': 1}");
    assert_ok(use_on(ada, "needle", ON_BO));
    say(bo, "'type': 'leave'");
    assert_cancelled(ada, "unknown_player");
    assert_fits(stack_of("ada", "needle"), "{'charges': 2}");

    act("ada", "{'type': 'give', 'item': 'charge'}");
    assert_ok(use_on(ada, "charge", ON_LEVER));
    act_on_room("{'type': 'remove', 'object': 'lever'}");
    assert_cancelled(ada, "no_object");
    assert_int_equal(count_of("ada", "charge"), 1);
}

TEST(a_retry_tells_the_holds_present_phase) {
    stage_open(ITEMS(1000), YARD);
    struct actor *ada = with("bandage", 3);
    const char *bandage = instance_of("ada", "bandage");
    const char *once = "'type': 'use_item', 'idempotency_key': 'k', 'instance'";
    assert_ok(say(ada, "%s: '%s'", once, bandage));
    assert_fits(say(ada, "%s: '%s'", once, bandage), "{'replayed': true, 'phase': 'acting'}");
    pass_ms(1001);
    crash(1000);
    assert_fits(say(join("ada"), "%s: '%s'", once, bandage),
                "{'replayed': true, 'outcome': 'completed'}");
    assert_int_equal(count_of("ada", "bandage"), 2);
}

TEST(it_outlasts_an_edit_of_something_else) {
    stage_open(ITEMS(1000), YARD);
    struct actor *ada = with("charge", 1);
    assert_ok(use_on(ada, "charge", ON_LEVER));
    edit(ITEMS(900), YARD);
    edit(ITEMS(800), YARD);
    pass_ms(1001);
    assert_int_equal(var_of(object_read("lever"), "dents"), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(nothing_is_spent_until_the_commit),
        stage_test(it_is_cancelled_as_a_press_is),
        stage_test(an_item_that_goes_meanwhile_does_nothing),
        stage_test(a_target_is_of_its_kind_and_within_the_items_reach),
        stage_test(a_target_that_goes_meanwhile_cancels_it),
        stage_test(a_retry_tells_the_holds_present_phase),
        stage_test(it_outlasts_an_edit_of_something_else),
    };
    return cmocka_run_group_tests_name("rules/item_holds", tests, NULL, NULL);
}
