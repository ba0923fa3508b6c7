#include "unit/rules/stage.h"

#define GUILD_KEY "'store': 'guild', 'key': {'var': 'guild', 'scope': 'player'}"
#define RED "'store': 'guild', 'key': 'red'"
#define TOWN(stores)                                                                               \
    "'rules': {'stores': [" stores "]},"                                                           \
    "'items': [{'id': 'sack', 'slots': 2}, {'id': 'fish', 'spoil': {'after_ms': 20000, 'into': "   \
    "'wire'}}],"                                                                                   \
    "'interactables': [{'id': 'bank', 'exclusive': false, 'options': ["                            \
    " {'id': 'open', 'container': {'type': 'store', " GUILD_KEY "},"                               \
    "  'usable': [{'type': 'compare', 'scope': 'store', 'var': 'dues', 'below': 100}]},"           \
    " {'id': 'draw', 'input': 'secondary', 'actions': [{'type': 'move_items', 'item': 'core', "    \
    "'count': 1,"                                                                                  \
    "  'from': {'type': 'store', " GUILD_KEY "}, 'to': {'type': 'carried'}}]},"                    \
    " {'id': 'boast', 'input': 'menu', 'usable': [{'type': 'compare', 'scope': "                   \
    "'store', " GUILD_KEY ","                                                                      \
    "  'var': 'dues', 'at_least': 5, 'reason_tag': 'Poor'}]}]}]"
#define GUILD(slots)                                                                               \
    "{'id': 'guild', 'slots': " #slots ", 'vars': {'dues': 1, 'pin': 1234}, 'show': ['dues']}"
#define BANK "'on_demand': true, 'objects': [{'id': 'b', 'interactable': 'bank', 'pos': [0, 0, 1]}]"
#define DRAW "'type': 'interact', 'object': 'b', 'option': 'draw', 'input': 'secondary'"
#define DUES(how) "{'type': 'adjust', 'scope': 'store', 'var': 'dues', " how "}"

static void enrol(const char *id, const char *guild) {
    assert_ok(
        act_with(id, "{'type': 'adjust', 'scope': 'player', 'var': 'guild', 'to': %s}", guild));
}

/* Each in a room of their own. */
static struct actor *member(const char *id) {
    struct actor *actor = hello(id);
    assert_ok(say(actor, "'type': 'join', 'room': '%s', 'layout': 'lab'", id));
    enrol(id, "'red'");
    return actor;
}

static struct actor *at_the_bank(const char *id) {
    struct actor *actor = member(id);
    assert_ok(press(actor, "b", "open"));
    return actor;
}

static const char *deposit(const char *item) {
    assert_ok(act_with("clerk", "{'type': 'give', 'item': '%s', 'to': {'type': 'store', " RED "}}",
                       item));
    return stored_instance("guild/red", item);
}

static const cJSON *contents(const struct actor *actor) {
    pass_ms(100);
    return heard(actor, "'type': 'container'");
}

TEST(players_in_different_rooms_share_one_store) {
    stage_open(TOWN(GUILD(3)), BANK);
    struct actor *ada = at_the_bank("ada"), *bo = at_the_bank("bo");
    assert_fits(contents(ada),
                "{'object': 'b', 'place': 'store', 'store': 'guild', 'key': 'red', 'slots': 3,"
                " 'instances': [], 'vars': {'dues': 1, 'pin': null}}");
    act("ada", "{'type': 'give', 'item': 'wire', 'count': 4}, {'type': 'give', 'item': 'sack'},"
               "{'type': 'give', 'item': 'core', 'to': {'type': 'item', 'item': 'sack'}}");
    const char *wire = instance_of("ada", "wire"), *core = instance_of("ada", "core");
    assert_ok(transfer(ada, wire, "'type': 'store', 'slot': 2"));
    assert_ok(transfer(ada, instance_of("ada", "sack"), "'type': 'container'"));
    assert_ok(act_on_store("guild/red", DUES("'by': 2")));
    assert_fits(contents(bo),
                "{'vars': {'dues': 3}, 'instances': [{'item': 'sack'}, {'place': {'type': 'item'}},"
                " {'count': 4, 'place': {'type': 'store', 'slot': 2}}]}");
    assert_ok(say(bo, "'type': 'transfer', 'instance': '%s', 'count': 1, 'to': {'type': 'carried'}",
                  wire));
    assert_fits(contents(ada), "{'instances': [{}, {}, {'count': 3}]}");
    crash(0);
    assert_fits(store_read("guild/red"),
                "{'vars': {'dues': 3, 'pin': 1234}, 'instances': [{}, {}, {}]}");
    assert_ok(transfer(at_the_bank("bo"), core, "'type': 'carried'"));
    assert_ok(drop(bo, wire));
    assert_fits(store_read("guild/blue"), "{'vars': {'dues': 1}, 'instances': []}");
    assert_fits(store_read("guild/red"), "{'instances': [{'item': 'sack'}]}");
}

TEST(only_an_open_store_can_be_reached) {
    stage_open(TOWN(GUILD(1)), BANK);
    const char *core = deposit("core");
    struct actor *ada = member("ada");
    act("ada", "{'type': 'give', 'item': 'wire'}");
    assert_refused(transfer(ada, core, "'type': 'carried'"), "no_instance");
    assert_refused(transfer(ada, instance_of("ada", "wire"), "'type': 'store'"), "forbidden");
    enrol("ada", "'blue'");
    assert_ok(press(ada, "b", "open"));
    assert_refused(transfer(ada, core, "'type': 'carried'"), "no_instance");
    assert_refused(drop(ada, core), "no_instance");
    assert_refused(transfer(at_the_bank("ada"), instance_of("ada", "wire"), "'type': 'store'"),
                   "no_room");
}

TEST(a_key_is_a_players_id_or_a_whole_number) {
    stage_open(TOWN(GUILD(3)), BANK);
    struct actor *ada = join("ada");
    assert_refused(say(ada, DRAW), "no_store");
    assert_fits(press(ada, "b", "open"), "{'ok': false}");
    assert_refused(pick_plain(ada, "b", "boast"), "condition_failed");
    char longest[132];
    (void)snprintf(longest, sizeof longest, "'%0129d'", 7);
    const char *const bad[] = {"''", "0", "'a/b'", "'.'", "'..'", "'a\\nb'", longest};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        enrol("ada", bad[i]);
        assert_refused(say(ada, DRAW), "no_store");
    }
    (void)snprintf(longest, sizeof longest, "'%0128d'", 7);
    const char *const good[] = {"-3", "'Å b%'", longest, "1000000000000"};
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        enrol("ada", good[i]);
        assert_ok(
            act("ada", "{'type': 'give', 'item': 'wire', 'to': {'type': 'store', " GUILD_KEY "}}"));
    }
    crash(0);
    assert_int_equal(stored_count("guild/1000000000000", "wire"), 1);
    assert_int_equal(stored_count("guild/Å b%", "wire"), 1);
    assert_string_equal(faults(), "");
}

TEST(two_rooms_take_the_last_item_and_one_gets_it) {
    stage_open(TOWN(GUILD(3)), BANK);
    const char *core = deposit("core");
    struct actor *ada = at_the_bank("ada"), *bo = at_the_bank("bo");
    assert_ok(transfer(ada, core, "'type': 'carried'"));
    assert_refused(transfer(bo, core, "'type': 'carried'"), "no_instance");
    assert_ok(transfer(ada, core, "'type': 'store'"));

    crash(0);
    ada = hello("ada");
    bo = hello("bo");
    member("ada");
    member("bo");
    say(ada, DRAW);
    say(bo, DRAW);
    assert_int_equal(count_of("ada", "core") + count_of("bo", "core"), 1);
    assert_int_equal(total_of("core"), 1);
}

TEST(prompts_and_menus_in_other_rooms_follow_a_store) {
    stage_open(TOWN(GUILD(3)), BANK);
    struct actor *ada = member("ada");
    assert_ok(say(ada, "'type': 'menu', 'object': 'b'"));
    pass_ms(20000);
    assert_fits(menu_row(ada, "boast"), "{'reason_tag': 'Poor'}");
    assert_fits(heard(ada, "'type': 'view'"),
                "{'near': [{'rows': [{'usable': true}, {'reason': 'not_enough'}]}]}");
    assert_ok(act_on_store(
        "guild/red",
        DUES("'to': 5") ", {'type': 'give', 'item': 'core', 'to': {'type': 'store'}}"));
    pass_ms(100);
    assert_fits(menu_row(ada, "boast"), "{'usable': true}");
    assert_fits(heard(ada, "'type': 'view'"), "{'near': [{'rows': [{}, {'usable': true}]}]}");
}

TEST(it_closes_when_its_key_or_conditions_change) {
    stage_open(TOWN(GUILD(3)), BANK);
    const char *core = deposit("core");
    struct actor *ada = at_the_bank("ada"), *bo = at_the_bank("bo");
    enrol("ada", "'blue'");
    assert_refused(transfer(ada, core, "'type': 'carried'"), "no_instance");
    assert_heard(ada, "'type': 'use', 'phase': 'finished'");
    pass_ms(20000);
    assert_unheard(bo, "'type': 'use', 'phase': 'finished'");
    act_on_store("guild/red", DUES("'to': 100"));
    assert_refused(transfer(bo, core, "'type': 'carried'"), "no_instance");
    assert_heard(bo, "'type': 'use', 'phase': 'finished'");
}

TEST(a_refused_list_leaves_a_store_as_it_was) {
    stage_open(TOWN(GUILD(3)), BANK);
    deposit("core");
    assert_refused(act_on_store("guild/red",
                                "{'type': 'take', 'item': 'core', 'from': {'type': 'store'}}," DUES(
                                    "'by': 4") "," DUES("'by': -6, 'strict': true")),
                   "not_enough");
    assert_fits(store_read("guild/red"), "{'vars': {'dues': 1}, 'instances': [{'item': 'core'}]}");
    assert_ok(act("ada",
                  "{'type': 'move_items', 'from': {'type': 'store', " RED "},"
                  " 'to': {'type': 'store', 'store': 'guild', 'key': 'blue'}},"
                  "{'type': 'adjust', 'scope': 'player', 'var': 'worth',"
                  " 'to': {'worth': {'in': {'type': 'store', 'store': 'guild', 'key': 'blue'}}}}"));
    crash(0);
    assert_int_equal(var_of(player_read("ada"), "worth"), 100);
    assert_int_equal(stored_count("guild/blue", "core"), 1);
    assert_int_equal(stored_count("guild/red", "core"), 0);
}

TEST(its_sections_have_the_store_at_hand) {
    stage_open(TOWN("{'id': 'guild', 'vars': {'dues': 0}, 'sections': [{'id': 'vault', 'slots': 3,"
                    " 'accepts': ['salvage'], 'can_take': [{'type': 'compare', 'scope': 'store', "
                    "'var': 'dues', 'at_least': 2}],"
                    " 'on': {'put': [" DUES("'by': 1") "]}}]}"),
               BANK);
    const char *core = deposit("core");
    struct actor *ada = at_the_bank("ada");
    act("ada", "{'type': 'give', 'item': 'lamp'}, {'type': 'give', 'item': 'wire'}");
    assert_fits(contents(ada), "{'sections': [{'id': 'vault'}]}");
    assert_refused(transfer(ada, instance_of("ada", "lamp"), "'type': 'store', 'section': 'vault'"),
                   "wrong_section");
    assert_refused(transfer(ada, core, "'type': 'carried'"), "condition_failed");
    assert_ok(transfer(ada, instance_of("ada", "wire"), "'type': 'store'"));
    assert_ok(transfer(ada, core, "'type': 'carried'"));
    assert_int_equal(var_of(store_read("guild/red"), "dues"), 2);
}

TEST(what_is_stored_spoils_open_or_not) {
    stage_open(TOWN(GUILD(3)), BANK);
    deposit("fish");
    crash(30000);
    assert_fits(store_read("guild/red"), "{'instances': [{'item': 'wire'}]}");
    struct actor *ada = at_the_bank("ada");
    deposit("fish");
    pass_ms(20000);
    assert_null(heard(ada, "'type': 'use', 'phase': 'finished'"));
    pass_ms(100);
    assert_int_equal(stored_count("guild/red", "wire"), 2);
    assert_int_equal(total_of("fish"), 0);
}

TEST(edits_keep_what_a_store_holds) {
    stage_open(TOWN(GUILD(3)), BANK);
    deposit("wire");
    const char *core = deposit("core");
    struct actor *ada = at_the_bank("ada");
    edit(TOWN(GUILD(1)), BANK);
    assert_fits(contents(ada), "{'slots': 1, 'instances': [{}, {}]}");
    assert_ok(transfer(ada, core, "'type': 'carried'"));
    assert_refused(transfer(ada, core, "'type': 'store'"), "no_room");
    edit("'interactables': [{'id': 'bank'}]", BANK);
    assert_heard(ada, "'type': 'use', 'phase': 'finished'");
    pass_ms(20000);
    assert_int_equal(stored_count("guild/red", "wire"), 1);
    crash(0);
    edit(TOWN(GUILD(3)), BANK);
    assert_fits(contents(at_the_bank("ada")), "{'instances': [{'item': 'wire'}]}");
}

TEST(a_store_outlives_the_room_that_filled_it) {
    stage_open(TOWN(GUILD(3)), BANK);
    struct actor *ada = at_the_bank("ada");
    act("ada", "{'type': 'give', 'item': 'core'}");
    assert_ok(transfer(ada, instance_of("ada", "core"), "'type': 'store'"));
    assert_ok(admin((struct command){COMMAND_DELETE_ROOM, .room = "ada"}));
    deposit("wire");
    pass_ms(20000);
    assert_int_equal(stored_count("guild/red", "core"), 1);
}

TEST(actions_that_need_a_player_or_a_room_are_refused_on_a_store) {
    stage_open(TOWN(GUILD(3)), BANK);
    static const char *const actions[] = {
        "{'type': 'give', 'item': 'core'}",
        "{'type': 'give', 'item': 'core', 'to': {'type': 'ground', 'pos': [0, 0, 0]}}",
        "{'type': 'give', 'item': 'core', 'to': {'type': 'container'}}",
        "{'type': 'give', 'item': 'core', 'to': {'type': 'mail'}}",
        ("{'type': 'give', 'item': 'core', 'count': 4, 'to': {'type': 'store'}, 'overflow': "
         "{'type': 'ground'}}"),
        "{'type': 'give', 'item': 'core', 'count': {'random': [4, 9]}, 'to': {'type': 'store'}}",
        "{'type': 'spawn', 'placed': {'item': 'core', 'pos': [0, 0, 0]}}",
        "{'type': 'set_enabled', 'enabled': false}",
        "{'type': 'remove'}",
        "{'type': 'adjust', 'scope': 'room', 'var': 'x', 'by': 1}",
        "{'type': 'adjust', 'attribute': 'health', 'by': 1}",
        "{'type': 'apply_effect', 'effect': 'lit'}",
        "{'type': 'teleport', 'fresh': true}",
        "{'type': 'after', 'ms': 10, 'actions': []}",
        "{'type': 'end_uses'}",
        "{'type': 'show_menu'}",
    };
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        if (!fits(act_on_store("guild/red", actions[i]), "{'ok': false}"))
            fail_msg("%s", actions[i]);
    assert_int_equal(total_of("core"), 0);
    assert_ok(act_on_store("guild/red",
                           "{'type': 'emit', 'name': 'audit'}," DUES("'to': {'random': [7, 7]}")));
    assert_int_equal(var_of(store_read("guild/red"), "dues"), 7);
    assert_refused(admin((struct command){COMMAND_READ_STORE, .store = "club/red"}), "not_found");
}

TEST(a_store_is_not_reloaded_from_behind_what_is_unsaved) {
    stage_open(TOWN(GUILD(3)), BANK);
    deposit("core");
    struct actor *ada = member("ada");
    stall_store(true);
    act("ada", "{'type': 'give', 'item': 'wire'}");
    assert_ok(say(ada, DRAW));
    move(ada, 50, 0, 0);
    pass_ms(20000);
    move(ada, 0, 0, 0);
    say(ada, DRAW);
    stall_store(false);
    assert_int_equal(count_of("ada", "core"), 1);
    assert_int_equal(stored_count("guild/red", "core"), 0);
}

TEST(a_host_is_told_a_stores_secrets) {
    stage_open(TOWN(GUILD(3)), BANK);
    struct actor *server = host("server");
    say(server, "'type': 'join', 'room': 'r', 'player': 'ada'");
    enrol("ada", "'red'");
    assert_ok(say(server, "'type': 'interact', 'player': 'ada', 'object': 'b', 'option': 'open'"));
    assert_fits(contents(server), "{'for_player': 'ada', 'vars': {'pin': 1234}}");
}

TEST(a_busy_member_cannot_flood_one_who_watches) {
    stage_open(TOWN(GUILD(200)), BANK);
    assert_ok(act_on_store(
        "guild/red", "{'type': 'give', 'item': 'drum', 'count': 99, 'to': {'type': 'store'}}"));
    const char *core = deposit("core");
    struct actor *ada = at_the_bank("ada"), *bo = at_the_bank("bo");
    forget(ada);
    forget(bo);
    for (int slot = 100; slot < 200; slot++, pass_ms(10))
        assert_ok(transfer(ada, core, "'type': 'store', 'slot': %d", slot));
    assert_int_equal(heard_count(ada, "'type': 'container'"), 100);
    pass_ms(1000);
    assert_in_range(heard_count(bo, "'type': 'container'"), 1, 45);
    assert_fits(cJSON_GetArrayItem(json_get(contents(bo), "instances"), 99),
                "{'place': {'slot': 199}}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(players_in_different_rooms_share_one_store),
        stage_test(only_an_open_store_can_be_reached),
        stage_test(a_key_is_a_players_id_or_a_whole_number),
        stage_test(two_rooms_take_the_last_item_and_one_gets_it),
        stage_test(prompts_and_menus_in_other_rooms_follow_a_store),
        stage_test(it_closes_when_its_key_or_conditions_change),
        stage_test(a_refused_list_leaves_a_store_as_it_was),
        stage_test(its_sections_have_the_store_at_hand),
        stage_test(what_is_stored_spoils_open_or_not),
        stage_test(edits_keep_what_a_store_holds),
        stage_test(a_store_outlives_the_room_that_filled_it),
        stage_test(actions_that_need_a_player_or_a_room_are_refused_on_a_store),
        stage_test(a_store_is_not_reloaded_from_behind_what_is_unsaved),
        stage_test(a_host_is_told_a_stores_secrets),
        stage_test(a_busy_member_cannot_flood_one_who_watches),
    };
    return cmocka_run_group_tests_name("rules/stores", tests, NULL, NULL);
}
