#include "base/text.h"
#include "unit/rules/stage.h"

#define CONTENT                                                                                    \
    "'rules': {'rejoin_ms': 600000, 'attributes': {'oxygen': {'start': 0}, 'health': {'start': "   \
    "100, 'min': 0, 'max': 100,"                                                                   \
    "  'on': {'min': [{'type': 'teleport', 'layout': 'cellar'}]}}}},"                              \
    "'interactables': [{'id': 'stairs', 'exclusive': false, 'options': [{'id': 'go', 'actions': [" \
    "  {'type': 'take', 'item': 'wire'}, {'type': 'teleport', 'layout': 'cellar'}]}]}],"           \
    "'layouts': [{'id': 'cellar', 'max_players': 1}]"
#define LAB                                                                                        \
    "'on_demand': true, 'objects': [{'id': 'down', 'interactable': 'stairs', 'pos': [0, 0, 1]}]"

static struct actor *with_fare(const char *id, const char *room) {
    struct actor *actor = hello(id);
    assert_ok(say(actor, "'type': 'join', 'room': '%s', 'layout': 'lab'", room));
    assert_ok(act(id, "{'type': 'give', 'item': 'wire'}"));
    return actor;
}

static void make_cellar(const char *id, const char *group) {
    pass_ms(1);
    assert_ok(admin(
        (struct command){COMMAND_CREATE_ROOM, .room = id, .layout = "cellar", .group = group}));
}

TEST(a_fare_is_not_taken_for_a_full_room_and_the_prompt_follows) {
    stage_open(CONTENT, LAB);
    struct actor *ada = with_fare("ada", "r"), *bob = with_fare("bob", "r");
    assert_ok(press(ada, "down", "go"));
    assert_refused(press(bob, "down", "go"), "room_full");
    assert_int_equal(count_of("bob", "wire"), 1);
    assert_heard(bob, "'type': 'view', 'near': [{'rows': [{'reason': 'room_full'}]}]");

    forget(bob);
    say(ada, "'type': 'leave'");
    pass_ms(100);
    assert_heard(bob, "'type': 'view', 'near': [{'usable': true}]");
    assert_ok(press(bob, "down", "go"));
    assert_string_equal(faults(), "");
}

TEST(a_traveller_keeps_their_place_on_the_way) {
    stage_open(CONTENT, LAB);
    make_cellar("c", "r");
    struct actor *ada = with_fare("ada", "r"), *bob = with_fare("bob", "r"), *cy = hello("cy");
    assert_refused(act_on_room("{'type': 'teleport', 'layout': 'cellar', 'who': 'room'}"),
                   "room_full");
    stall_store(true);
    assert_null(press(ada, "down", "go"));
    assert_refused(press(bob, "down", "go"), "room_full");
    assert_refused(say(cy, "'type': 'join', 'room': 'c'"), "room_full");
    stall_store(false);
    assert_string_equal(room_of("ada"), "c");
}

TEST(a_full_room_is_full_while_it_is_not_loaded) {
    stage_open(CONTENT, LAB);
    struct actor *ada = with_fare("ada", "r");
    assert_ok(press(ada, "down", "go"));
    for (int restarts = 0; restarts < 2; restarts++) {
        hang_up(ada);
        pass_ms(20000);
        assert_int_equal(app_stats(stage_app()).rooms_loaded, 0);
        assert_refused(press(with_fare("bob", "r"), "down", "go"), "room_full");
        crash(0);
    }
}

TEST(a_full_room_does_not_undo_a_death) {
    stage_open(CONTENT, LAB);
    assert_ok(press(with_fare("ada", "r"), "down", "go"));
    join("bob");
    assert_ok(act("bob", "{'type': 'adjust', 'attribute': 'health', 'by': -100}"));
    assert_fits(player_read("bob"), "{'room': 'r', 'attributes': {'health': 0}}");
    assert_non_null(strstr(faults(), "full"));
}

TEST(the_same_copy_is_picked_whatever_is_loaded) {
    for (int loaded = 0; loaded < 4; loaded++) {
        stage_open(CONTENT, LAB);
        make_cellar("z_older", "r");
        make_cellar("a_newer", "r");
        crash(0);
        if (loaded & 1) room_read("z_older");
        if (loaded & 2) room_read("a_newer");
        assert_ok(press(with_fare("ada", "r"), "down", "go"));
        assert_string_equal(room_of("ada"), "z_older");
        stage_close(NULL);
    }
}

TEST(naming_a_room_for_a_group_does_not_lead_into_it) {
    stage_open(CONTENT, LAB);
    make_cellar("hideout", "party");
    struct actor *eve = with_fare("eve", "party");
    assert_fits(room_read("party"), "{'group': 'party'}");
    assert_ok(press(eve, "down", "go"));
    const char *own = room_of("eve");
    assert_string_not_equal(own, "hideout");
    assert_ok(say(hello("eve"), "'type': 'join', 'room': 'party', 'resume': true"));
    assert_string_equal(room_of("eve"), own);

    assert_ok(admin((struct command){COMMAND_DELETE_ROOM, .room = "party"}));
    assert_ok(press(with_fare("mal", "party"), "down", "go"));
    assert_string_not_equal(room_of("mal"), own);
}

TEST(nobody_may_take_an_id_that_the_server_will_make) {
    stage_open(CONTENT, LAB);
    struct actor *eve = with_fare("eve", "r");
    char id[GENERATED_ID_SIZE], spawn[200];
    text_copy(id, sizeof id, instance_of("eve", "wire"));
    id[strlen(id) - 1] = 'x';
    assert_refused(say(eve, "'type': 'join', 'room': '%s', 'layout': 'lab'", id), "forbidden");
    text_format(spawn, sizeof spawn, "{'type': 'spawn', 'placed': {'id': '%s', 'item': 'wire'}}",
                id);
    assert_refused(act("eve", spawn), "bad_request");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_fare_is_not_taken_for_a_full_room_and_the_prompt_follows),
        stage_test(a_traveller_keeps_their_place_on_the_way),
        stage_test(a_full_room_is_full_while_it_is_not_loaded),
        stage_test(a_full_room_does_not_undo_a_death),
        stage_test(the_same_copy_is_picked_whatever_is_loaded),
        stage_test(naming_a_room_for_a_group_does_not_lead_into_it),
        stage_test(nobody_may_take_an_id_that_the_server_will_make),
    };
    return cmocka_run_group_tests_name("rules/groups", tests, NULL, NULL);
}
