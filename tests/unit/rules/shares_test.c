/* One player tries to use up a room's caps. */
#include "base/text.h"
#include "unit/rules/stage.h"

#define CONTENT                                                                                    \
    "'rules': {'attributes': {'oxygen': {'start': 0}, 'health': {'start': 100, 'min': 0, 'max': "  \
    "100, 'on': {'min': ["                                                                         \
    "  {'type': 'spawn', 'placed': {'interactable': 'crate'}},"                                    \
    "  {'type': 'after', 'ms': 10, 'actions': [{'type': 'adjust', 'attribute': 'health', 'to': "   \
    "100}]}]}}}},"                                                                                 \
    "'items': [{'id': 'pin'}, {'id': 'poison', 'type': 'tool', 'use': {'actions': [{'type': "      \
    "'adjust', 'attribute': 'health', 'to': 0}]}}],"                                               \
    "'interactables': [{'id': 'mill', 'exclusive': false, 'options': ["                            \
    " {'id': 'grind', 'actions': [{'type': 'give', 'item': 'pin', 'count': 500, 'to': {'type': "   \
    "'ground', 'pos': [50, 0, 0]}}]},"                                                             \
    " {'id': 'wind', 'priority': 1, 'actions': [{'type': 'after', 'ms': 60000, 'actions': "        \
    "[]}]}]}]"
#define ZONE(actions)                                                                              \
    ", 'zones': [{'id': 'z', 'pos': [0, 0, 20], 'shape': {'box': [2, 2, 2]}, 'on': {'enter': "     \
    "[" actions "]}}]"
#define MILL "'objects': [{'id': 'mill', 'interactable': 'mill', 'pos': [0, 0, 1]}]"

static int presses_until_refused(struct actor *actor, const char *option) {
    int count = 0;
    for (; count < 2000 && fits(press(actor, "mill", option), "{'ok': true}"); count++)
        forget(actor);
    return count;
}

static void assert_can_die(struct actor *actor, const char *id) {
    assert_ok(act(id, "{'type': 'give', 'item': 'poison'}"));
    assert_ok(say(actor, "'type': 'use_item', 'instance': '%s'", instance_of(id, "poison")));
    assert_fits(player_read(id), "{'attributes': {'health': 0}}");
}

TEST(one_player_gets_half_of_what_is_free) {
    stage_open(CONTENT, MILL);
    struct actor *eve = join("eve");
    assert_int_equal(presses_until_refused(eve, "grind"), 10);
    assert_int_equal(presses_until_refused(eve, "wind"), 500);
    crash(0);
    eve = join("eve");
    assert_refused(press(eve, "mill", "grind"), "no_room");
    assert_refused(press(eve, "mill", "wind"), "no_room");
    assert_can_die(eve, "eve");

    struct actor *ada = join("ada");
    assert_ok(press(ada, "mill", "grind"));
    assert_ok(press(ada, "mill", "wind"));
    assert_string_equal(faults(), "");
}

TEST(a_death_has_a_reserve_in_a_full_room) {
    stage_open(CONTENT, MILL);
    assert_ok(act_on_room("{'type': 'give', 'item': 'pin', 'count': 10000, 'to': {'type': "
                          "'ground', 'pos': [50, 0, 0]}}"));
    struct actor *ada = join("ada");
    assert_refused(press(ada, "mill", "grind"), "no_room");
    assert_can_die(ada, "ada");
}

TEST(wiring_that_cannot_be_refused_costs_its_player_their_oldest_objects) {
    stage_open(CONTENT, MILL ZONE("{'type': 'give', 'item': 'pin', 'count': 1000, 'to': {'type': "
                                  "'ground', 'pos': [50, 0, 0]}}"));
    struct actor *eve = join("eve"), *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'core'}");
    assert_ok(say(ada, "'type': 'drop', 'instance': '%s'", instance_of("ada", "core")));
    hang_up(ada);
    for (int i = 0; i < 8; i++) {
        assert_ok(move(eve, 0, 0, 20));
        assert_ok(move(eve, 0, 0, 0));
        forget(eve);
    }
    assert_in_range(total_of("pin"), 5900, 6000);
    assert_int_equal(total_of("core"), 1);
    assert_ok(press(join("ada"), "mill", "grind"));
    assert_string_equal(faults(), "");
}

TEST(timers_that_cannot_be_refused_stop_their_player_for_a_while) {
    stage_open(CONTENT, MILL ZONE("{'type': 'after', 'ms': 5000, 'actions': []}"));
    struct actor *eve = join("eve"), *ada = join("ada");
    int steps = 0;
    while (steps < 5000 && fits(move(eve, 0, 0, steps % 2 ? 0 : 20), "{'ok': true}")) steps++;
    assert_in_range(steps, 1200, 1202);
    assert_refused(move(eve, 0, 0, 0), "limit_reached");
    assert_ok(press(ada, "mill", "wind"));
    assert_can_die(ada, "ada");
    pass_ms(5000);
    assert_ok(move(eve, 0, 0, 0));
    assert_string_equal(faults(), "");
}

TEST(a_heap_does_not_hide_what_lies_beside_it) {
    stage_open(CONTENT, MILL);
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'pin', 'count': 100, 'to': {'type': 'ground'}}");
    assert_fits(seen(ada, "mill"), "{'usable': true}");
    assert_int_equal(cJSON_GetArraySize(json_get(heard(ada, "'type': 'view'"), "near")), 32);
}

TEST(nor_does_a_crowd_of_spawned_objects) {
    stage_open(CONTENT, MILL);
    struct actor *ada = join("ada");
    for (int i = 0; i < 40; i++)
        act("ada", "{'type': 'spawn', 'placed': {'interactable': 'crate', 'pos': [0, 0, 0]}},"
                   "{'type': 'give', 'item': 'pin', 'to': {'type': 'ground', 'pos': [0, 0, 0]}}");
    assert_fits(seen(ada, "mill"), "{'usable': true}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(one_player_gets_half_of_what_is_free),
        stage_test(a_death_has_a_reserve_in_a_full_room),
        stage_test(wiring_that_cannot_be_refused_costs_its_player_their_oldest_objects),
        stage_test(timers_that_cannot_be_refused_stop_their_player_for_a_while),
        stage_test(a_heap_does_not_hide_what_lies_beside_it),
        stage_test(nor_does_a_crowd_of_spawned_objects),
    };
    return cmocka_run_group_tests_name("rules/shares", tests, NULL, NULL);
}
