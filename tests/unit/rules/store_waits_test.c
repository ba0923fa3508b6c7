/* Each kind of change meets a store that is not in memory while the disk is stalled. It must then
 * apply whole and once. */
#include "unit/rules/stage.h"

/* A change with a part before the store is met, and one after. */
#define TALLY                                                                                      \
    "[{'type': 'give', 'item': 'relay', 'to': {'type': 'mail', 'player': 'witness'}},"             \
    " {'type': 'adjust', 'scope': 'store', 'store': 'tally', 'key': 'all', 'var': 'n', 'by': 1},"  \
    " {'type': 'give', 'item': 'wire', 'to': {'type': 'store', 'store': 'tally', 'key': 'all'}}]"
#define GAME(rules, more)                                                                          \
    "'rules': {'stores': [{'id': 'tally', 'slots': 4, 'vars': {'n': 0}}]" rules "}" more
#define BUTTON(option)                                                                             \
    ", 'interactables': [{'id': 'button', 'exclusive': false, 'options': [{'id': 'push'" option    \
    "}]}]"
#define AT_BUTTON(more)                                                                            \
    "'objects': [{'id': 'b', 'interactable': 'button', 'pos': [0, 0, 1]" more "}]"
#define ZONE(event)                                                                                \
    "'zones': [{'id': 'z', 'pos': [5, 0, 0], 'shape': {'box': [2, 2, 2]}, 'on': {'" event          \
    "': " TALLY "}}]"
#define ONCE "'type': 'interact', 'object': 'b', 'option': 'push', 'idempotency_key': 'k'"
#define OWN_TALLY(more)                                                                            \
    GAME(", 'options': [{'id': 'push', 'input': 'menu', 'actions': " TALLY more "}]", "")

static struct actor *stalled_with_ada(const char *content, const char *layout) {
    stage_open(content, layout);
    struct actor *ada = join("ada");
    stall_store(true);
    return ada;
}

static void assert_tally(int times) {
    assert_int_equal(var_of(store_read("tally/all"), "n"), times);
    assert_int_equal(stored_count("tally/all", "wire"), times);
    assert_int_equal(total_of("wire"), times);
    assert_int_equal(total_of("relay"), times);
}

static void assert_applied(int times) {
    pass_ms(300);
    stall_store(false);
    pass_ms(100);
    assert_tally(times);
    assert_int_equal(app_stats(stage_app()).commands_parked, 0);
    crash(0);
    room_read("r");
    pass_ms(100);
    assert_tally(times);
    assert_string_equal(faults(), "");
}

TEST(a_request_waits_and_later_ones_keep_their_order) {
    struct actor *ada = stalled_with_ada(OWN_TALLY(""), "");
    forget(ada);
    assert_null(pick_plain(ada, NULL, "push"));
    assert_null(say(ada, "'type': 'select', 'slot': 0"));
    pass_ms(300);
    assert_unheard(ada, "'type': 'use'");
    stall_store(false);
    assert_string_equal(heard_all(ada, "'type': 'use'", "phase"), "started committed finished");
    assert_fits(heard(ada, "'type': 'reply'"), "{'ok': true, 'use': null}");
    assert_applied(1);
}

TEST(a_retry_of_a_request_that_waits_applies_once) {
    stage_open(GAME("", BUTTON(", 'actions': " TALLY)), AT_BUTTON(""));
    struct actor *ada = hello("ada");
    act("ada", "{'type': 'adjust', 'attribute': 'oxygen', 'by': 1}");
    assert_ok(say(ada, "'type': 'join', 'room': 'r'"));
    move(ada, 0, 0, -20);
    pass_ms(20000);
    stall_store(true);
    move(ada, 0, 0, 0);
    say(ada, ONCE);
    say(ada, ONCE);
    assert_applied(1);
}

TEST(others_play_on_while_one_waits) {
    stage_open(OWN_TALLY(""), "'objects': [{'id': 'bar', 'item': 'pry_bar', 'pos': [0, 0, 1]}]");
    struct actor *ada = join("ada"), *bo = join("bo");
    stall_store(true);
    assert_null(pick_plain(ada, NULL, "push"));
    assert_ok(press(bo, "bar", "pick_up"));
    assert_null(pick_plain(bo, NULL, "push"));
    assert_applied(2);
}

TEST(a_request_that_waits_is_lost_whole_in_a_crash) {
    assert_null(pick_plain(stalled_with_ada(OWN_TALLY(""), ""), NULL, "push"));
    crash(0);
    assert_applied(0);
}

TEST(a_request_that_waits_outlives_neither_its_connection_nor_its_room) {
    struct actor *ada = stalled_with_ada(OWN_TALLY(""), "");
    assert_null(pick_plain(ada, NULL, "push"));
    hang_up(ada);
    assert_applied(0);
    join("ada");
    pass_ms(20000);
    stall_store(true);
    assert_null(pick_plain(ada, NULL, "push"));
    admin((struct command){COMMAND_DELETE_ROOM, .room = "r"});
    assert_applied(0);
}

TEST(a_request_that_waits_meets_the_content_that_is_then_there) {
    struct actor *ada = stalled_with_ada(OWN_TALLY(""), "");
    assert_null(pick_plain(ada, NULL, "push"));
    edit(OWN_TALLY(", 'required_tags': ['Never']"), "");
    stall_store(false);
    assert_heard(ada, "'type': 'reply', 'reason': 'missing_tag'");
    assert_applied(0);
}

TEST(eight_buyers_in_two_rooms_wait_for_the_last_unit) {
    stage_open(GAME(", 'options': [{'id': 'buy', 'input': 'menu', 'actions': [{'type': 'give', "
                    "'item': 'core'},"
                    " {'type': 'take', 'item': 'wire', 'from': {'type': 'store', 'store': 'tally', "
                    "'key': 'all'}}]}]",
                    ""),
               "");
    assert_ok(
        act_on_store("tally/all", "{'type': 'give', 'item': 'wire', 'to': {'type': 'store'}}"));
    assert_ok(admin((struct command){COMMAND_CREATE_ROOM, .room = "s", .layout = "lab"}));
    crash(0);
    struct actor *buyers[8];
    for (int i = 0; i < 8; i++) {
        buyers[i] = hello((char[]){(char)('a' + i), 0});
        assert_ok(say(buyers[i], "'type': 'join', 'room': '%s'", i % 2 ? "r" : "s"));
    }
    stall_store(true);
    for (int i = 0; i < 8; i++) assert_null(pick_plain(buyers[i], NULL, "buy"));
    stall_store(false);
    int refused = 0;
    for (int i = 0; i < 8; i++)
        refused += !!heard(buyers[i], "'type': 'reply', 'reason': 'not_enough'");
    assert_int_equal(refused, 7);
    assert_int_equal(total_of("core"), 1);
    assert_int_equal(total_of("wire"), 0);
}

TEST(a_move_into_a_zone) {
    struct actor *ada = stalled_with_ada(GAME("", ""), ZONE("enter"));
    move(ada, 5, 0, 0);
    move(ada, 5.1, 0, 0);
    move(ada, 9, 0, 0);
    assert_applied(1);
}

TEST(a_move_out_of_a_zone_by_leaving) {
    struct actor *ada = stalled_with_ada(GAME("", ""), ZONE("exit"));
    move(ada, 5, 0, 0);
    say(ada, "'type': 'leave'");
    assert_applied(1);
}

TEST(an_item_that_lands_in_a_zone) {
    stalled_with_ada(GAME("", ""), ZONE("item_enter"));
    act("ada", "{'type': 'give', 'item': 'core', 'to': {'type': 'ground', 'pos': [5, 0, 0]}}");
    assert_applied(1);
    assert_int_equal(total_of("core"), 1);
}

/* The store is met only at the commit, since its wiring is added while the hold runs. */
static struct actor *holding(void) {
    struct actor *ada = stalled_with_ada(
        GAME("", BUTTON(", 'duration_ms': 1000, 'actions': [{'type': 'give', 'item': 'core'}]")),
        AT_BUTTON(", 'on': {'option:push': [{'type': 'adjust', 'scope': 'store', 'store': 'tally', "
                  "'key': 'all',"
                  " 'var': 'n', 'by': 1, 'when': [{'type': 'compare', 'var': 'armed', 'at_least': "
                  "1}]}]}"));
    assert_fits(press(ada, "b", "push"), "{'phase': 'acting'}");
    pass_ms(500);
    assert_ok(act_on_room("{'type': 'adjust', 'object': 'b', 'var': 'armed', 'to': 1}"));
    pass_ms(1000);
    assert_unheard(ada, "'type': 'use', 'phase': 'finished'");
    assert_int_equal(count_of("ada", "core"), 0);
    return ada;
}

TEST(a_hold_commits_once_the_store_is_there) {
    struct actor *ada = holding();
    stall_store(false);
    pass_ms(100);
    assert_heard(ada, "'type': 'use', 'outcome': 'completed'");
    assert_int_equal(var_of(store_read("tally/all"), "n"), 1);
    assert_int_equal(total_of("core"), 1);
}

TEST(a_hold_that_waits_applies_whole_or_not_if_its_player_goes) {
    hang_up(holding());
    stall_store(false);
    pass_ms(100);
    assert_int_equal(var_of(store_read("tally/all"), "n"), total_of("core"));
}

TEST(a_timer_of_each_scope) {
    stage_open(GAME("", BUTTON("")), AT_BUTTON(""));
    join("ada");
    assert_ok(act(
        "ada",
        "{'type': 'after', 'ms': 20000, 'actions': " TALLY "},"
        "{'type': 'after', 'ms': 20000, 'scope': 'player', 'actions': " TALLY "},"
        "{'type': 'after', 'ms': 20000, 'scope': 'object', 'object': 'b', 'actions': " TALLY "},"
        "{'type': 'after', 'ms': 20000, 'repeat': true, 'actions': " TALLY "}"));
    stall_store(true);
    pass_ms(20000);
    assert_applied(4);
}

TEST(a_timer_that_waits_survives_a_crash) {
    stalled_with_ada(GAME("", ""), "");
    assert_ok(act_on_room("{'type': 'after', 'ms': 100, 'actions': " TALLY "}"));
    pass_ms(200);
    crash(0);
    room_read("r");
    assert_applied(1);
}

TEST(an_empty_room_does_not_expire_ahead_of_a_timer_that_waits) {
    stage_open(GAME("", ""), "'on_demand': true, 'expire_ms': 200");
    struct actor *ada = hello("ada");
    assert_ok(say(ada, "'type': 'join', 'room': 'tent', 'layout': 'lab'"));
    assert_ok(act("ada", "{'type': 'after', 'ms': 100, 'scope': 'room', 'actions': " TALLY "}"));
    assert_ok(say(ada, "'type': 'leave'"));
    stall_store(true);
    assert_applied(1);
    assert_refused(say(hello("ada"), "'type': 'join', 'room': 'tent'"), "unknown_room");
}

#define FISH                                                                                       \
    GAME("", ", 'items': [{'id': 'fish', 'spoil': {'after_ms': 1000, 'actions': " TALLY "}}]")

TEST(spoilage_carried_and_on_the_ground) {
    stalled_with_ada(FISH, "");
    assert_ok(act("ada", "{'type': 'give', 'item': 'fish'}, {'type': 'give', 'item': 'fish', 'to': "
                         "{'type': 'ground'}}"));
    pass_ms(1000);
    assert_applied(2);
    assert_int_equal(total_of("fish"), 0);
}

TEST(spoilage_that_catches_up_as_a_player_or_another_store_loads) {
    stage_open(FISH, "");
    assert_ok(act("ada", "{'type': 'give', 'item': 'fish'},"
                         "{'type': 'give', 'item': 'fish', 'to': {'type': 'store', 'store': "
                         "'tally', 'key': 'other'}}"));
    crash(5000);
    join("ada");
    assert_int_equal(stored_count("tally/other", "fish"), 0);
    assert_applied(2);
}

#define MORTAL                                                                                     \
    GAME(", 'attributes': {'oxygen': {}, 'health': {'start': 100, 'min': 0, 'damage': true, "      \
         "'on': {'min': " TALLY "}}}",                                                             \
         ", 'effects': [{'id': 'tough', 'duration_ms': 1000, 'add': {'health': 50}}]")

TEST(a_death_by_an_action) {
    stalled_with_ada(MORTAL, "");
    assert_null(act("ada", "{'type': 'adjust', 'attribute': 'health', 'by': -100}"));
    assert_applied(1);
    assert_int_equal(attribute_of("ada", "health"), 0);
}

TEST(a_death_as_an_effect_ends) {
    stalled_with_ada(MORTAL, "");
    assert_ok(act("ada", "{'type': 'apply_effect', 'effect': 'tough'}, {'type': 'adjust', "
                         "'attribute': 'health', 'by': -120}"));
    pass_ms(1000);
    assert_applied(1);
}

TEST(a_join) {
    stage_open(GAME("", ""), "'on': {'join': " TALLY "}");
    struct actor *ada = hello("ada");
    stall_store(true);
    say(ada, "'type': 'join', 'room': 'r'");
    assert_applied(1);
    assert_string_equal(room_of("ada"), "r");
}

TEST(a_join_and_then_a_crash) {
    stage_open(GAME("", ""), "'on': {'join': " TALLY "}");
    struct actor *ada = hello("ada");
    stall_store(true);
    say(ada, "'type': 'join', 'room': 'r'");
    crash(0);
    join("ada");
    assert_applied(1);
}

#define TOLL                                                                                       \
    "[{'type': 'take', 'item': 'core'},"                                                           \
    " {'type': 'give', 'item': 'core', 'to': {'type': 'store', 'store': 'tally', 'key': 'all'}}]"

TEST(wiring_that_was_put_off_is_not_halved_by_its_player_leaving) {
    stage_open(GAME("", ""), "'on': {'join': " TOLL "}");
    struct actor *ada = hello("ada");
    act("ada", "{'type': 'give', 'item': 'core'}");
    stall_store(true);
    say(ada, "'type': 'join', 'room': 'r'");
    say(ada, "'type': 'leave'");
    stall_store(false);
    pass_ms(100);
    assert_int_equal(total_of("core"), 1);
    assert_int_equal(stored_count("tally/all", "core"), 1);
}

TEST(nor_by_any_other_way_of_going) {
    enum { KICK, TIME_OUT, CRASH, JOIN_ANOTHER, DELETE_ROOM, RESET_ROOM, WAY_COUNT };
    for (int way = 0; way < WAY_COUNT; way++) {
        stage_open(GAME("", ""), "'on': {'join': " TOLL "}");
        struct actor *ada = hello("ada");
        act("ada", "{'type': 'give', 'item': 'core'}");
        assert_ok(say(ada, "'type': 'join', 'room': 'other', 'layout': 'station'"));
        int cores = total_of("core");
        stall_store(true);
        say(ada, "'type': 'join', 'room': 'r'");
        switch (way) {
        case KICK: admin((struct command){COMMAND_KICK, .player = "ada"}); break;
        case TIME_OUT: hang_up(ada); break;
        case CRASH: crash(0); break;
        case JOIN_ANOTHER: say(ada, "'type': 'join', 'room': 'other'"); break;
        case DELETE_ROOM: admin((struct command){COMMAND_DELETE_ROOM, .room = "r"}); break;
        default: admin((struct command){COMMAND_RESET_ROOM, .room = "r"});
        }
        pass_ms(31000);
        stall_store(false);
        pass_ms(100);
        assert_int_equal(total_of("core"), cores);
        assert_int_equal(stored_count("tally/all", "core"), 1);
        stage_close(NULL);
    }
}

TEST(a_player_cannot_act_ahead_of_their_join_wiring) {
    stage_open(GAME("", ""), "'on': {'join': " TOLL "}");
    struct actor *ada = hello("ada");
    act("ada", "{'type': 'give', 'item': 'core'}");
    const char *core = instance_of("ada", "core");
    stall_store(true);
    say(ada, "'type': 'join', 'room': 'r'");
    drop(ada, core);
    stall_store(false);
    pass_ms(100);
    assert_int_equal(stored_count("tally/all", "core"), 1);
}

/* It needs the player, who is by then on their way out. */
#define ON_LEAVE                                                                                   \
    "'on': {'leave': [{'type': 'move_items', 'from': {'type': 'carried'},"                         \
    " 'to': {'type': 'store', 'store': 'tally', 'key': {'id': 'player'}}}],"                       \
    " 'leave:leave': " TALLY ", 'leave:timeout': " TALLY ", 'leave:admin': " TALLY ","             \
    " 'leave:travel': " TALLY ", 'leave:deleted': " TALLY "}"

static struct actor *about_to_leave(void) {
    struct actor *ada = stalled_with_ada(GAME("", ", 'layouts': [{'id': 'cave'}]"), ON_LEAVE);
    assert_ok(act("ada", "{'type': 'give', 'item': 'core'}"));
    return ada;
}

static void assert_left(void) {
    assert_applied(1);
    assert_int_equal(stored_count("tally/ada", "core"), 1);
    assert_string_not_equal(room_of("ada"), "r");
}

TEST(a_leave) {
    say(about_to_leave(), "'type': 'leave'");
    assert_left();
}

TEST(a_leave_and_then_a_disconnect) {
    struct actor *ada = about_to_leave();
    say(ada, "'type': 'leave'");
    hang_up(ada);
    pass_ms(30000);
    assert_left();
}

TEST(a_leave_by_joining_another_room) {
    struct actor *ada = about_to_leave();
    say(ada, "'type': 'join', 'room': 'other', 'layout': 'station'");
    pass_ms(300);
    stall_store(false);
    assert_string_equal(room_of("ada"), "other");
    assert_int_equal(stored_count("tally/ada", "core"), 1);
}

TEST(a_leave_by_timing_out) {
    hang_up(about_to_leave());
    pass_ms(30000);
    assert_left();
}

TEST(a_kick) {
    about_to_leave();
    admin((struct command){COMMAND_KICK, .player = "ada"});
    assert_left();
}

TEST(a_teleport) {
    about_to_leave();
    act("ada", "{'type': 'teleport', 'layout': 'cave'}");
    assert_left();
    assert_fits(room_read(room_of("ada")), "{'layout': 'cave'}");
}

TEST(a_teleport_and_then_a_crash) {
    about_to_leave();
    stall_store(false);
    stall_store(true);
    assert_ok(act("ada", "{'type': 'teleport', 'layout': 'cave'}"));
    crash(0);
    player_read("ada");
    assert_left();
}

TEST(a_rooms_deletion) {
    about_to_leave();
    admin((struct command){COMMAND_DELETE_ROOM, .room = "r"});
    assert_left();
    assert_null(room_read("r"));
}

TEST(a_rooms_creation_and_reset) {
    stage_open(
        GAME("", ", 'layouts': [{'id': 'cave', 'on_demand': true, 'on': {'create': " TALLY "}}]"),
        "");
    struct actor *ada = hello("ada");
    stall_store(true);
    say(ada, "'type': 'join', 'room': 'c', 'layout': 'cave'");
    assert_applied(1);
    assert_non_null(room_read("c"));
    stall_store(true);
    admin((struct command){COMMAND_RESET_ROOM, .room = "c"});
    assert_applied(2);
}

#define HELD_BUTTON                                                                                \
    GAME("", BUTTON(", 'duration_ms': 60000")), AT_BUTTON(", 'on': {'cancel:push': " TALLY "}")

TEST(a_disconnect_that_cancels_a_hold) {
    struct actor *ada = stalled_with_ada(HELD_BUTTON);
    assert_ok(press(ada, "b", "push"));
    hang_up(ada);
    assert_applied(1);
}

TEST(a_release_that_cancels_a_hold) {
    struct actor *ada = stalled_with_ada(HELD_BUTTON);
    assert_ok(press(ada, "b", "push"));
    say(ada, "'type': 'release'");
    assert_applied(1);
}

TEST(a_stop_that_cancels_a_hold) {
    stage_open(HELD_BUTTON);
    for (int times = 1; times <= 2; times++) {
        assert_ok(press(join("ada"), "b", "push"));
        (times == 1 ? crash : restart)(0);
        room_read("r");
        assert_applied(times);
    }
}

TEST(an_edit_that_adds_an_object) {
    stalled_with_ada(GAME("", BUTTON("")), "");
    edit(GAME("", BUTTON("")), AT_BUTTON(", 'on': {'create': " TALLY "}"));
    assert_applied(1);
}

TEST(a_prompt_never_guesses_at_a_store) {
    stage_open(
        GAME(
            "",
            BUTTON(", 'visible': [{'type': 'compare', 'scope': 'store', 'store': 'tally', 'key': "
                   "'all',"
                   " 'var': 'n', 'at_least': 1, 'not': true}]},"
                   "{'id': 'row', 'input': 'menu', 'visible': [{'type': 'has_item', 'item': 'wire',"
                   " 'in': {'type': 'store', 'store': 'tally', 'key': 'all'}}]},"
                   "{'id': 'other', 'input': 'secondary'")),
        AT_BUTTON("") ", 'spawns': [{'id': 'far', 'pos': [0, 0, -20]}]");
    assert_ok(act_on_room("{'type': 'after', 'ms': 10, 'actions': " TALLY "}"));
    pass_ms(10);
    crash(0);
    struct actor *ada = join("ada");
    stall_store(true);
    move(ada, 0, 0, 0);
    pass_ms(300);
    assert_unheard(ada, "'type': 'view', 'near': [{'rows': [{'option': 'push'}, {}]}]");
    say(ada, "'type': 'menu', 'object': 'b'");
    stall_store(false);
    pass_ms(100);
    assert_fits(heard(ada, "'type': 'view'"), "{'near': [{'rows': [{'option': 'other'}]}]}");
    assert_non_null(menu_row(ada, "row"));
    assert_applied(1);
}

TEST(a_roll_that_overflows_to_mail) {
    struct actor *ada =
        stalled_with_ada(GAME(", 'options': [{'id': 'push', 'input': 'menu', 'actions': [{'type': "
                              "'roll', 'table': 'loot',"
                              " 'times': 14, 'overflow': {'type': 'mail'}}]}]",
                              ", 'tables': [{'id': 'loot', 'rows': [{'item': 'core'}]}]"),
                         "");
    pick_plain(ada, NULL, "push");
    stall_store(false);
    assert_int_equal(count_of("ada", "core"), 12);
    assert_int_equal(stored_count("mail/ada", "core"), 2);
    assert_string_equal(faults(), "");
}

TEST(a_row_of_a_table_meets_a_store_only_after_the_draw) {
    struct actor *ada =
        stalled_with_ada(GAME(", 'options': [{'id': 'push', 'input': 'menu', 'actions': [{'type': "
                              "'roll', 'table': 'loot'}]}]",
                              ", 'tables': [{'id': 'loot', 'rows': [{'actions': " TALLY "}]}]"),
                         "");
    pick_plain(ada, NULL, "push");
    assert_applied(1);
}

#define COUNT_IN(key)                                                                              \
    "{'type': 'adjust', 'scope': 'store', 'store': 'tally', 'key': " key ", 'var': 'n', 'by': 1}"
#define OWN(actions) ", 'options': [{'id': 'push', 'input': 'menu', 'actions': [" actions "]}]"

static int tally_of(const char *key) {
    char address[STORE_ADDRESS_SIZE];
    (void)snprintf(address, sizeof address, "tally/%s", key);
    return var_of(store_read(address), "n");
}

TEST(a_store_that_is_named_for_a_new_room_or_object_is_not_waited_for) {
    stage_open(GAME(OWN("{'type': 'teleport', 'layout': 'cave'}"),
                    ", 'layouts': [{'id': 'cave', 'on': {'create': [" COUNT_IN(
                        "{'id': 'room'}") "]}}]" BUTTON("")),
               "");
    struct actor *ada = join("ada");
    stall_store(true);
    assert_ok(act("ada", "{'type': 'spawn', 'placed': {'interactable': 'button',"
                         " 'on': {'create': [" COUNT_IN("{'id': 'object'}") "]}}}"));
    stall_store(false);
    assert_ok(pick_plain(ada, NULL, "push"));
    crash(0);
    assert_int_equal(tally_of(room_of("ada")), 1);
    assert_int_equal(tally_of(json_text(json_first(json_get(room_read("r"), "objects")), "id", "")),
                     1);
}

TEST(a_change_that_meets_another_store_at_each_try_is_given_up_whole) {
    stage_open(GAME("", ""), "");
    slow_store(1);
    const char *actions =
        "{'type': 'adjust', 'scope': 'room', 'var': 'x', 'by': 1}," COUNT_IN("{'clock': 'ms'}");
    assert_refused(act_on_room(actions), "content_error");
    assert_ok(act_with("ada", "{'type': 'after', 'scope': 'player', 'ms': 10, 'actions': [%s]}",
                       actions));
    join("ada");
    pass_ms(100);
    assert_fits(player_read("ada"), "{'timers': []}");
    assert_int_equal(var_of(room_read("r"), "x"), 0);
}

TEST(a_move_that_waits_neither_commits_a_use_early_nor_undoes_its_teleport) {
    stage_open(GAME("", ", 'interactables': [{'id': 'ladder', 'sides': [{'id': 'foot', 'yaw_deg': "
                        "180, 'spot': [0, 0, -0.8]}],"
                        " 'options': [{'id': 'climb', 'approach': 'before', 'actions': [{'type': "
                        "'teleport', 'pos': [50, 0, 50]}]}]}]"),
               "'objects': [{'id': 'l', 'interactable': 'ladder', 'pos': [0, 0, 1.8]}],"
               "'zones': [{'id': 'z', 'pos': [0, 0, 1], 'shape': {'box': [0.5, 2, 0.5]}, 'on': "
               "{'enter': " TALLY "}}]");
    struct actor *ada = join("ada");
    assert_ok(press(ada, "l", "climb"));
    stall_store(true);
    move(ada, 0, 0, 1);
    assert_applied(1);
    assert_fits(player_read("ada"), "{'pos': [50, 0, 50]}");
}

TEST(a_price_from_a_random_store_is_not_listed) {
    stage_open("'rules': {'stores': [{'id': 'tally', 'vars': {'n': 3}, 'show': ['n']}]" OWN(
                   "{'type': 'adjust', 'attribute': 'oxygen', 'by': {'var': 'n', 'scope': 'store',"
                   " 'store': 'tally', 'key': {'random': [1, 2]}}}") "}",
               "");
    struct actor *ada = join("ada");
    assert_ok(say(ada, "'type': 'menu'"));
    pass_ms(100);
    assert_fits(menu_row(ada, "push"), "{'usable': true, 'gives': []}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_request_waits_and_later_ones_keep_their_order),
        stage_test(a_retry_of_a_request_that_waits_applies_once),
        stage_test(others_play_on_while_one_waits),
        stage_test(a_request_that_waits_is_lost_whole_in_a_crash),
        stage_test(a_request_that_waits_outlives_neither_its_connection_nor_its_room),
        stage_test(a_request_that_waits_meets_the_content_that_is_then_there),
        stage_test(eight_buyers_in_two_rooms_wait_for_the_last_unit),
        stage_test(a_move_into_a_zone),
        stage_test(a_move_out_of_a_zone_by_leaving),
        stage_test(an_item_that_lands_in_a_zone),
        stage_test(a_hold_commits_once_the_store_is_there),
        stage_test(a_hold_that_waits_applies_whole_or_not_if_its_player_goes),
        stage_test(a_timer_of_each_scope),
        stage_test(a_timer_that_waits_survives_a_crash),
        stage_test(an_empty_room_does_not_expire_ahead_of_a_timer_that_waits),
        stage_test(spoilage_carried_and_on_the_ground),
        stage_test(spoilage_that_catches_up_as_a_player_or_another_store_loads),
        stage_test(a_death_by_an_action),
        stage_test(a_death_as_an_effect_ends),
        stage_test(a_join),
        stage_test(a_join_and_then_a_crash),
        stage_test(wiring_that_was_put_off_is_not_halved_by_its_player_leaving),
        stage_test(nor_by_any_other_way_of_going),
        stage_test(a_player_cannot_act_ahead_of_their_join_wiring),
        stage_test(a_leave),
        stage_test(a_leave_and_then_a_disconnect),
        stage_test(a_leave_by_joining_another_room),
        stage_test(a_leave_by_timing_out),
        stage_test(a_kick),
        stage_test(a_teleport),
        stage_test(a_teleport_and_then_a_crash),
        stage_test(a_rooms_deletion),
        stage_test(a_rooms_creation_and_reset),
        stage_test(a_disconnect_that_cancels_a_hold),
        stage_test(a_release_that_cancels_a_hold),
        stage_test(a_stop_that_cancels_a_hold),
        stage_test(an_edit_that_adds_an_object),
        stage_test(a_prompt_never_guesses_at_a_store),
        stage_test(a_roll_that_overflows_to_mail),
        stage_test(a_row_of_a_table_meets_a_store_only_after_the_draw),
        stage_test(a_store_that_is_named_for_a_new_room_or_object_is_not_waited_for),
        stage_test(a_change_that_meets_another_store_at_each_try_is_given_up_whole),
        stage_test(a_move_that_waits_neither_commits_a_use_early_nor_undoes_its_teleport),
        stage_test(a_price_from_a_random_store_is_not_listed),
    };
    return cmocka_run_group_tests_name("rules/store_waits", tests, NULL, NULL);
}
