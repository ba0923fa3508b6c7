/* Fresh and named rooms, who may join them, and why a player left. */
#include "unit/rules/stage.h"

#define GO(id, teleport)                                                                           \
    "{'id': '" id "', 'input': 'menu', 'actions': [{'type': 'teleport', " teleport "}]}"
#define RAID "'layout': 'raid', 'fresh': true"
#define PARTY "'scope': 'player', 'var': 'party'"
#define WORLD                                                                                      \
    "'rules': {'options': [" GO("solo", RAID) "," GO("all", RAID ", 'who': 'room'") "," GO(        \
        "again",                                                                                   \
        "'fresh': true") "," GO("home",                                                            \
                                "'layout': 'lab'") "," GO("deeper",                                \
                                                          "'layout': 'cave'") ","                  \
                                                                              " {'id': 'party', "  \
                                                                              "'input': 'menu', "  \
                                                                              "'actions': "        \
                                                                              "[{'type': "         \
                                                                              "'teleport', " RAID  \
                                                                              ", 'who': 'room',"   \
                                                                              "  'when': "         \
                                                                              "[{'type': "         \
                                                                              "'compare', " PARTY  \
                                                                              ", 'equals': "       \
                                                                              "{" PARTY            \
                                                                              ", 'who': "          \
                                                                              "'target'}}]},"      \
                                                                              "  {'type': "        \
                                                                              "'teleport', " RAID  \
                                                                              "}]},"               \
                                                                              " {'id': 'visit', "  \
                                                                              "'input': 'menu', "  \
                                                                              "'ask': {'to': "     \
                                                                              "{'type': 'text', "  \
                                                                              "'max': 100}}, "     \
                                                                              "'actions': ["       \
                                                                              "  {'type': "        \
                                                                              "'teleport', "       \
                                                                              "'room': {'param': " \
                                                                              "'to'}}]},"          \
                                                                              " {'id': 'found', "  \
                                                                              "'input': 'menu', "  \
                                                                              "'ask': {'to': "     \
                                                                              "{'type': 'text', "  \
                                                                              "'max': 100}}, "     \
                                                                              "'actions': ["       \
                                                                              "  {'type': "        \
                                                                              "'teleport', "       \
                                                                              "'layout': 'raid', " \
                                                                              "'room': {'param': " \
                                                                              "'to'}}]}]},"        \
                                                                              "'layouts': "        \
                                                                              "[{'id': 'cave', "   \
                                                                              "'entry': false}, "  \
                                                                              "{'id': 'raid', "    \
                                                                              "'entry': false, "   \
                                                                              "'max_players': 2,"  \
                                                                              " 'expire_ms': "     \
                                                                              "60000, 'objects': " \
                                                                              "[{'id': 'prize', "  \
                                                                              "'item': 'core', "   \
                                                                              "'pos': [0, 0, "     \
                                                                              "1]}]}]"

static const char *group_of(const char *player) {
    return json_text(room_read(room_of(player)), "group", "none");
}

TEST(each_fresh_teleport_makes_a_room_in_a_group_of_its_own) {
    stage_open(WORLD, "");
    struct actor *ada = join("ada"), *bo = join("bo");
    assert_ok(say(ada, "'type': 'menu'"));
    pass_ms(1000);
    assert_int_equal(total_of("core"), 0);
    assert_ok(pick_plain(ada, NULL, "solo"));
    assert_ok(pick_plain(bo, NULL, "solo"));
    const char *first = room_of("ada");
    assert_fits(room_read(first), "{'layout': 'raid', 'players': [{}]}");
    assert_string_not_equal(group_of("ada"), group_of("bo"));
    assert_string_not_equal(group_of("ada"), "r");
    assert_ok(pick_plain(ada, NULL, "again"));
    assert_string_not_equal(room_of("ada"), first);
    assert_int_equal(total_of("core"), 3);
    pass_ms(61000);
    assert_null(room_read(first));
    assert_int_equal(total_of("core"), 2);
}

TEST(those_whom_one_change_sends_share_a_room_or_none_goes) {
    stage_open(WORLD, "");
    struct actor *ada = join("ada"), *cy = join("cy");
    join("bo");
    assert_refused(pick_plain(ada, NULL, "all"), "room_full");
    assert_string_equal(room_of("ada"), "r");
    say(cy, "'type': 'leave'");
    stall_store(true);
    pick_plain(ada, NULL, "all");
    stall_store(false);
    assert_string_not_equal(room_of("ada"), "r");
    assert_string_equal(room_of("ada"), room_of("bo"));
    assert_int_equal(total_of("core"), 1);
}

TEST(a_party_keeps_together_through_a_crash_on_the_way) {
    stage_open(WORLD, "");
    struct actor *ada = join("ada");
    join("bo");
    stall_store(true);
    pick_plain(ada, NULL, "all");
    crash(0);
    assert_ok(say(hello("bo"), "'type': 'join', 'room': 'r', 'resume': true"));
    assert_ok(say(hello("ada"), "'type': 'join', 'room': 'r', 'resume': true"));
    assert_fits(room_read(room_of("ada")), "{'layout': 'raid', 'players': [{}, {}]}");
    assert_int_equal(total_of("core"), 1);
}

TEST(a_party_leaves_a_shared_hub_and_returns_to_that_very_room) {
    stage_open(WORLD, "");
    assert_ok(admin((struct command){COMMAND_CREATE_ROOM, .room = "hub2", .layout = "lab"}));
    struct actor *ada = hello("ada"), *bo = hello("bo"), *cy = hello("cy");
    struct actor *all[] = {ada, bo, cy};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        assert_ok(say(all[i], "'type': 'join', 'room': 'hub2'"));
    act("ada", "{'type': 'adjust', " PARTY ", 'to': 'red'}");
    act("bo", "{'type': 'adjust', " PARTY ", 'to': 'red'}");
    assert_ok(pick_plain(ada, NULL, "party"));
    assert_string_equal(room_of("cy"), "hub2");
    assert_fits(room_read(room_of("ada")), "{'layout': 'raid', 'players': [{}, {}]}");

    const char *raid = room_of("ada"), *group = group_of("ada");
    assert_ok(pick_plain(bo, NULL, "deeper"));
    assert_string_equal(group_of("bo"), group);
    assert_ok(pick_plain(bo, NULL, "home"));
    assert_string_equal(room_of("bo"), "hub2");
    crash(0);
    assert_ok(say(hello("ada"), "'type': 'join', 'room': 'hub2', 'resume': true"));
    assert_string_equal(room_of("ada"), raid);
    assert_ok(pick_plain(ada, NULL, "again"));
    assert_ok(pick_plain(ada, NULL, "home"));
    assert_string_equal(room_of("ada"), "hub2");
}

TEST(one_whose_hub_is_gone_gets_another) {
    stage_open(WORLD, "");
    struct actor *ada = join("ada");
    assert_ok(pick_plain(ada, NULL, "solo"));
    assert_ok(admin((struct command){COMMAND_DELETE_ROOM, .room = "r"}));
    assert_ok(pick_plain(ada, NULL, "home"));
    assert_fits(room_read(room_of("ada")), "{'layout': 'lab'}");
}

TEST(a_named_room_is_found_or_with_a_layout_made) {
    stage_open(WORLD, "");
    struct actor *ada = join("ada"), *bo = join("bo"), *cy = join("cy");
    assert_refused(pick(ada, NULL, "visit", "'to': 'den'"), "unknown_room");
    assert_refused(pick(ada, NULL, "found", "'to': 'r'"), "unknown_room");
    static const char *const bad[] = {
        "", "a b", "a/b", "12345678901234567890123456789012345678901234567890123456789012345"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_fits(pick(ada, NULL, "found", "'to': '%s'", bad[i]), "{'ok': false}");
    assert_ok(pick(ada, NULL, "found", "'to': 'den'"));
    assert_ok(pick(bo, NULL, "visit", "'to': 'den'"));
    assert_refused(pick(cy, NULL, "visit", "'to': 'den'"), "room_full");
    assert_ok(pick(ada, NULL, "visit", "'to': 'r'"));
    assert_ok(press(bo, "prize", "pick_up"));
    pass_ms(1501);
    assert_ok(pick(bo, NULL, "visit", "'to': 'r'"));
    crash(0);
    assert_ok(pick(join("cy"), NULL, "visit", "'to': 'den'"));
    assert_string_equal(room_of("cy"), "den");
    assert_int_equal(total_of("core"), 1);
    assert_string_equal(faults(), "");
}

TEST(one_player_makes_only_so_many_rooms) {
    stage_open(WORLD, "");
    struct actor *ada = join("ada");
    for (int i = 0; i < 30; i++, pass_ms(100))
        assert_ok(pick(ada, NULL, "found", "'to': 'den%d'", i));
    assert_refused(pick_plain(ada, NULL, "solo"), "limit_reached");
    assert_refused(pick(ada, NULL, "found", "'to': 'more'"), "limit_reached");
    assert_ok(pick(ada, NULL, "found", "'to': 'den0'"));
    pass_ms(10000);
    assert_ok(pick_plain(ada, NULL, "solo"));
    assert_refused(pick_plain(ada, NULL, "solo"), "limit_reached");
}

#define LEFT(cause, digit)                                                                         \
    ", 'leave:" cause "': [{'type': 'adjust', 'scope': 'player', 'var': 'left', 'to':"             \
    " {'var': 'left', 'scope': 'player', 'times': 10, 'plus': " #digit "}}]"

TEST(leave_fires_and_then_its_cause) {
    stage_open(
        WORLD,
        "'on': {'leave': [{'type': 'adjust', 'scope': 'player', 'var': 'left', 'by': 9}]" LEFT(
            "travel", 1) LEFT("leave", 2) LEFT("timeout", 3) LEFT("admin", 4)
            LEFT("deleted", 5) "}");
    assert_ok(pick_plain(join("a"), NULL, "solo"));
    assert_ok(say(join("b"), "'type': 'leave'"));
    hang_up(join("c"));
    crash(0);
    pass_ms(30000);
    join("d");
    assert_ok(admin((struct command){COMMAND_KICK, .player = "d"}));
    /* A player must not be able to claim an extraction by joining another room. */
    assert_ok(say(join("f"), "'type': 'join', 'room': 'other', 'layout': 'station'"));
    join("e");
    assert_ok(admin((struct command){COMMAND_DELETE_ROOM, .room = "r"}));
    for (int i = 0; i < 5; i++)
        assert_int_equal(var_of(player_read((char[]){(char)('a' + i), 0}), "left"), 91 + i);
    assert_int_equal(var_of(player_read("f"), "left"), 92);
}

TEST(a_named_room_leads_back_to_where_each_came_from) {
    stage_open(WORLD, "");
    assert_ok(admin((struct command){COMMAND_CREATE_ROOM, .room = "hub2", .layout = "lab"}));
    struct actor *all[] = {join("ada"), hello("bo")};
    assert_ok(say(all[1], "'type': 'join', 'room': 'hub2'"));
    for (size_t i = 0; i < COUNT_OF(all); i++)
        assert_ok(pick(all[i], NULL, "found", "'to': 'den'"));
    for (size_t i = 0; i < COUNT_OF(all); i++) assert_ok(pick_plain(all[i], NULL, "home"));
    assert_string_equal(room_of("ada"), "r");
    assert_string_equal(room_of("bo"), "hub2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(each_fresh_teleport_makes_a_room_in_a_group_of_its_own),
        stage_test(those_whom_one_change_sends_share_a_room_or_none_goes),
        stage_test(a_party_keeps_together_through_a_crash_on_the_way),
        stage_test(a_party_leaves_a_shared_hub_and_returns_to_that_very_room),
        stage_test(one_whose_hub_is_gone_gets_another),
        stage_test(a_named_room_is_found_or_with_a_layout_made),
        stage_test(one_player_makes_only_so_many_rooms),
        stage_test(leave_fires_and_then_its_cause),
        stage_test(a_named_room_leads_back_to_where_each_came_from),
    };
    return cmocka_run_group_tests_name("rules/travel", tests, NULL, NULL);
}
