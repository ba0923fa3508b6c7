#include "unit/rules/stage.h"

#define DOOR(more) "{'id': 'door', 'interactable': 'locked_door', 'pos': [0, 0, 1]" more "}"
#define CRATE                                                                                      \
    "{'id': 'crate', 'interactable': 'crate', 'pos': [1.5, 0, 0], 'contents': [{'item': 'wire', "  \
    "'count': 12}]}"
#define BAR "{'id': 'bar', 'item': 'pry_bar', 'pos': [-1, 0, 0]}"
#define OBJECTS(list) "'objects': [" list "]"

/* One reconcile serves a swap and a load, so each test runs both ways. */
static bool unloaded;

static void edit_either_way(const char *more, const char *layout) {
    if (unloaded) {
        crash(0);
        pass_ms(40000);
        assert_int_equal(app_stats(stage_app()).rooms_loaded, 0);
    }
    edit(more, layout);
}

TEST(an_edit_keeps_live_state) {
    stage_open("", OBJECTS(DOOR("") "," CRATE "," BAR));
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'vault_key'}, {'type': 'take', 'item': 'wire', 'count': "
               "11, 'from': {'type': 'container', 'object': 'crate'}}");
    assert_ok(press(ada, "door", "unlock"));
    assert_ok(press(ada, "bar", "pick_up"));
    edit_either_way("", OBJECTS(DOOR(", 'name': 'Gate', 'yaw_deg': 30") "," CRATE));
    if (!unloaded) assert_heard(ada, "'type': 'objects', 'set': [{'name': 'Gate', 'yaw_deg': 30}]");
    edit("", OBJECTS(DOOR(", 'name': 'Gate'") "," CRATE "," BAR
                                              ", {'id': 'new', 'item': 'core', 'pos': [5, 0, 5]}"));
    crash(0);
    assert_fits(room_read("r"), "{'objects': [{'contents': [{'count': 1}]}, {'name': 'Gate', "
                                "'state': 'closed'}, {'id': 'new'}]}");
}

TEST(a_removed_container_spills_and_comes_back_empty) {
    stage_open("", OBJECTS(CRATE "," BAR));
    edit_either_way("", "");
    assert_fits(room_read("r"), "{'objects': [{'pos': [1.5, 0, 0], 'instance': {'count': 10}}, "
                                "{'instance': {'count': 2}}]}");
    assert_int_equal(total_of("pry_bar"), 0);
    edit_either_way("", OBJECTS(CRATE "," BAR));
    assert_fits(object_read("crate"), "{'contents': []}");
    assert_int_equal(total_of("wire"), 12);
    assert_int_equal(total_of("pry_bar"), 1);
}

#define PILE(item, count)                                                                          \
    OBJECTS("{'id': 'pile', 'item': '" item "', 'count': " count ", 'pos': [1, 0, 0]}")

static void take_from_pile(void) {
    assert_ok(act("ada", "{'type': 'move_items', 'from': {'type': 'ground', 'object': 'pile'}, "
                         "'to': {'type': 'carried'}, 'count': 3}"));
}

TEST(a_stack_that_is_put_back_lacks_what_was_taken_from_it) {
    stage_open("", PILE("wire", "8"));
    edit_either_way("", "");
    assert_fits(room_read("r"), "{'objects': []}");
    edit_either_way("", PILE("wire", "10"));
    assert_fits(object_read("pile"), "{'instance': {'count': 10}}");

    join("ada");
    take_from_pile();
    edit_either_way("", "");
    assert_fits(room_read("r"), "{'objects': []}");
    edit_either_way("", PILE("wire", "10"));
    assert_fits(object_read("pile"), "{'instance': {'count': 7}}");

    join("ada");
    take_from_pile();
    edit_either_way("", PILE("relay", "2"));
    assert_fits(object_read("pile"), "{'instance': {'item': 'relay', 'count': 2}}");
    edit_either_way("", PILE("wire", "6"));
    assert_fits(room_read("r"), "{'objects': []}");
    edit_either_way("", PILE("wire", "10"));
    assert_fits(object_read("pile"), "{'instance': {'count': 4}}");
    assert_int_equal(total_of("wire"), 10);

    assert_ok(admin((struct command){COMMAND_RESET_ROOM, .room = "r"}));
    assert_fits(object_read("pile"), "{'instance': {'count': 10}}");
}

TEST(a_removed_state_falls_to_the_first_and_a_changed_item_is_replaced) {
    stage_open(
        "", OBJECTS("{'id': 'it', 'interactable': 'lever', 'pos': [0, 0, 1], 'state': 'on'}," BAR));
    edit_either_way("", OBJECTS("{'id': 'it', 'interactable': 'shutter', 'pos': [0, 0, 1]}, {'id': "
                                "'bar', 'item': 'lamp', 'pos': [0, 0, 0]}"));
    assert_fits(room_read("r"), "{'objects': [{'instance': {'item': 'lamp'}}, {'interactable': "
                                "'shutter', 'state': 'closed'}]}");
    assert_int_equal(total_of("pry_bar"), 0);
}

TEST(an_archived_item_goes_on_working_for_its_offline_owner) {
    stage_open("'items': [{'id': 'relic', 'weight_kg': 3}]", "");
    act("ada", "{'type': 'give', 'item': 'relic'}");
    edit_either_way("", "");
    assert_refused(act("ada", "{'type': 'give', 'item': 'relic'}"), "invalid_content");
    struct actor *ada = join("ada");
    assert_heard(ada, "'type': 'inventory', 'weight_kg': 3");
    const cJSON *dropped =
        say(ada, "'type': 'drop', 'instance': '%s'", instance_of("ada", "relic"));
    pass_ms(600);
    assert_ok(press(ada, json_text(dropped, "object", ""), "pick_up"));
}

TEST(shrinking_a_stack_or_a_section_loses_nothing) {
    stage_open("", "");
    act("ada", "{'type': 'give', 'item': 'wire', 'count': 30}, {'type': 'give', 'item': 'lamp'}");
    edit_either_way("'items': [{'id': 'wire', 'stack': 4}], 'rules': {'sections': [{'id': "
                    "'backpack', 'slots': 1}]}",
                    "");
    struct actor *ada = join("ada");
    assert_int_equal(count_of("ada", "wire"), 30);
    assert_refused(act("ada", "{'type': 'give', 'item': 'wire'}"), "no_room");
    assert_ok(say(ada, "'type': 'drop', 'instance': '%s'", instance_of("ada", "lamp")));
    assert_ok(
        act("ada", "{'type': 'move_items', 'from': {'type': 'carried'}, 'to': {'type': 'stash'}}"));
    assert_fits(
        player_read("ada"),
        "{'instances': [{'count': 4}, {'count': 4}, {'count': 4}, {}, {}, {}, {}, {'count': 2}]}");
}

TEST(a_stack_may_shrink_below_what_a_layout_places) {
    stage_open("'items': [{'id': 'wire', 'stack': 1}]",
               OBJECTS(CRATE ", {'id': 'heap', 'item': 'wire', 'count': 3, 'pos': [0, 0, 1]}"));
    assert_fits(object_read("crate"),
                "{'contents': [{'count': 1}, {}, {}, {}, {}, {}, {'count': 1}, {'count': 5}]}");
    assert_ok(press(join("ada"), "heap", "pick_up"));
    assert_fits(player_read("ada"), "{'instances': [{'count': 1}, {'count': 1}, {'count': 1}]}");
}

#define TRINKETS(name)                                                                             \
    "'items': [{'id': 'gem', 'name': '" name "', 'stack': 9}],"                                    \
    "'interactables': [{'id': 'urn', 'name': '" name "'}]"
#define GIVE_GEM(to) "{'type': 'give', 'item': 'gem', 'to': {'type': '" to "'}}"

TEST(what_was_dropped_or_spawned_follows_its_own_edits_and_no_others) {
    stage_open(TRINKETS("Old"), OBJECTS(BAR));
    struct actor *ada = join("ada");
    assert_ok(act(
        "ada", GIVE_GEM("carried") "," GIVE_GEM(
                   "ground") ","
                             "{'type': 'spawn', 'placed': {'id': 'urn', 'interactable': 'urn'}}"));
    forget(ada);
    edit_either_way(TRINKETS("Old") ", 'effects': [{'id': 'unrelated'}]", OBJECTS(BAR));
    if (!unloaded) assert_unheard(ada, "'type': 'objects'");

    edit_either_way(TRINKETS("New"), OBJECTS(BAR));
    if (!unloaded)
        assert_heard(ada, "'type': 'objects', 'set': [{'name': 'New'}, {'name': 'New'}]");
    assert_fits(room_read("r"), "{'objects': [{'name': 'New'}, {'id': 'bar'}, {'name': 'New'}]}");
    assert_ok(act("ada", GIVE_GEM("carried")));
    assert_fits(player_read("ada"), "{'instances': [{'item': 'gem', 'count': 2}]}");
}

TEST(only_a_use_whose_option_changed_is_cancelled) {
    const char *layout =
        OBJECTS(CRATE ", {'id': 'npc', 'interactable': 'quartermaster', 'pos': [0, 0, 1]}, {'id': "
                      "'drum', 'item': 'drum', 'pos': [-1, 0, 0]}");
    stage_open("", layout);
    struct actor *ada = join("ada"), *bo = join("bo"), *cy = join("cy");
    press(ada, "crate", "search");
    press(bo, "drum", "pick_up");
    press(cy, "npc", "talk");
    edit("'items': [{'id': 'drum', 'ground': {'params': {'duration_ms': 5}}}]", layout);
    assert_string_equal(heard_all(ada, "'phase': 'finished', 'cause': 'content'", "player"), "bo");
    pass_ms(1001);
    assert_heard(ada, "'type': 'container'");
    assert_ok(say(cy, "'type': 'choose', 'choice': 'bye'"));
    edit("", "");
    assert_heard(ada, "'player': 'ada', 'outcome': 'completed', 'cause': 'content'");
}

TEST(an_object_whose_id_was_taken_appears_when_it_is_free) {
    stage_open("", "");
    assert_ok(act_on_room(
        "{'type': 'spawn', 'placed': {'id': 'crate', 'item': 'lamp', 'pos': [0, 0, 1]}}"));
    edit_either_way("", OBJECTS(CRATE));
    assert_fits(object_read("crate"), "{'instance': {'item': 'lamp'}}");
    struct actor *ada = join("ada");
    assert_ok(press(ada, "crate", "pick_up"));
    assert_heard(ada, "'type': 'objects', 'set': [{'id': 'crate', 'interactable': 'crate'}]");
    assert_unheard(ada, "'type': 'objects', 'removed': ['crate']");
    crash(0);
    assert_fits(room_read("r"), "{'objects': [{'id': 'crate', 'interactable': 'crate'}]}");
    assert_int_equal(total_of("wire"), 12);
    assert_int_equal(count_of("ada", "lamp"), 1);
}

#define LIFT(id, ms)                                                                               \
    "{'id': '" id "', 'on': {'cancel:go': [{'type': 'teleport', 'layout': 'lab'}]}, 'options': "   \
    "[{'id': 'go', 'duration_ms': " ms                                                             \
    ", 'actions': [{'type': 'give', 'item': 'wire'}, {'type': 'teleport', 'layout': 'lab'}]}]}"
#define SHAFT(id)                                                                                  \
    "{'id': '" id "', 'objects': [{'id': 'lift', 'interactable': '" id "', 'pos': [0, 0, 1]}]}"
#define LIFTS(a_ms, b_ms)                                                                          \
    "'interactables': [" LIFT("a", a_ms) "," LIFT("b", b_ms) "], 'layouts': [" SHAFT(              \
        "a") "," SHAFT("b") "]"

/* The cancelled hold teleports, which has the hold in the group's other room checked again. */
static void edit_one_of_two_lifts(const char *edited, const char *cancelled, const char *kept) {
    stage_open(LIFTS("900", "900"), "");
    for (const char *const *id = (const char *[]){"a", "b", NULL}; *id; id++) {
        assert_ok(
            admin((struct command){COMMAND_CREATE_ROOM, .room = *id, .layout = *id, .group = "g"}));
        struct actor *rider = hello(*id);
        assert_ok(say(rider, "'type': 'join', 'room': '%s'", *id));
        assert_ok(press(rider, "lift", "go"));
    }
    edit(edited, "");
    pass_ms(1000);
    assert_int_equal(count_of(cancelled, "wire"), 0);
    assert_int_equal(count_of(kept, "wire"), 1);
}

/* Rooms are swapped in the order of a hash table, so each of the two is edited in turn. */
TEST(a_hold_is_not_checked_against_old_content_while_another_room_is_swapped) {
    edit_one_of_two_lifts(LIFTS("800", "900"), "a", "b");
    stage_close(NULL);
    edit_one_of_two_lifts(LIFTS("900", "800"), "b", "a");
}

TEST(sections_that_were_removed_are_listed_last) {
    stage_open("", "");
    act("ada", "{'type': 'give', 'item': 'wire'}, {'type': 'give', 'item': 'lamp'}");
    edit_either_way("'rules': {'sections': [{'id': 'backpack', 'slots': 2}]}", "");
    act("ada", "{'type': 'give', 'item': 'core'}");
    assert_fits(player_read("ada"),
                "{'instances': [{'item': 'wire'}, {'item': 'core'}, {'item': 'lamp'}]}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(an_edit_keeps_live_state),
        stage_test(a_removed_container_spills_and_comes_back_empty),
        stage_test(a_stack_that_is_put_back_lacks_what_was_taken_from_it),
        stage_test(a_removed_state_falls_to_the_first_and_a_changed_item_is_replaced),
        stage_test(an_archived_item_goes_on_working_for_its_offline_owner),
        stage_test(shrinking_a_stack_or_a_section_loses_nothing),
        stage_test(a_stack_may_shrink_below_what_a_layout_places),
        stage_test(what_was_dropped_or_spawned_follows_its_own_edits_and_no_others),
        stage_test(only_a_use_whose_option_changed_is_cancelled),
        stage_test(an_object_whose_id_was_taken_appears_when_it_is_free),
        stage_test(a_hold_is_not_checked_against_old_content_while_another_room_is_swapped),
        stage_test(sections_that_were_removed_are_listed_last),
    };
    int failed = cmocka_run_group_tests_name("rules/edits, at a swap", tests, NULL, NULL);
    unloaded = true;
    return failed + cmocka_run_group_tests_name("rules/edits, at load", tests, NULL, NULL);
}
