/* Params that a player sends, and building with them. */
#include "unit/rules/stage.h"

#define NOTE(name)                                                                                 \
    "{'type': 'adjust', 'scope': 'player', 'var': '" name "', 'to': {'param': '" name "'}}"
#define ASKING(id, question, actions)                                                              \
    "{'id': '" id "', 'input': 'menu', 'ask': {'x': {" question "}}, 'actions': [" actions "]}"
#define DESK(options)                                                                              \
    "'rules': {'attributes': {'oxygen': {}, 'health': {}, 'credits': {'ledger': true, 'start': "   \
    "30}}},"                                                                                       \
    "'interactables': [{'id': 'desk', 'slots': 2, 'vars': {'code': '4711'}, 'options': [" options  \
    "]}]"
#define OFFICE                                                                                     \
    "'objects': [{'id': 'd', 'interactable': 'desk', 'pos': [0, 0, 1]}],"                          \
    "'solids': [{'pos': [-2, 0, 0], 'shape': {'box': [0.2, 3, 6]}}]"
#define MARK "{'type': 'give', 'item': 'core', 'to': {'type': 'ground', 'pos': {'param': 'x'}}}"

static void assert_bad(const cJSON *reply, const char *sent) {
    if (!fits(reply, "{'reason': 'bad_request', 'detail': {'param': 'x'}}"))
        print_error("For %s\n", sent);
    assert_fits(reply, "{'reason': 'bad_request', 'detail': {'param': 'x'}}");
}

static void assert_all_bad(struct actor *actor, const char *option, const char *const *values) {
    static const char *const never[] = {"null",
                                        "true",
                                        "[]",
                                        "{}",
                                        "{'attribute': 'credits'}",
                                        "{'param': 'x'}",
                                        "{'var': 'code'}",
                                        "{'random': [1, 2]}",
                                        "{'id': 'player'}"};
    for (size_t i = 0; i < COUNT_OF(never); i++)
        assert_bad(pick(actor, "d", option, "'x': %s", never[i]), never[i]);
    for (; *values; values++) assert_bad(pick(actor, "d", option, "'x': %s", *values), *values);
    assert_bad(pick_plain(actor, "d", option), "nothing");
    assert_bad(
        say(actor, "'type': 'interact', 'object': 'd', 'input': 'menu', 'option': '%s'", option),
        "no params");
}

#define ALL(...) ((const char *const[]){__VA_ARGS__, NULL})

TEST(a_count_is_whole_and_in_range) {
    stage_open(DESK(ASKING("some", "'type': 'count', 'min': 2, 'max': 5", NOTE("x")) "," ASKING(
                   "any", "'type': 'count'", NOTE("x")) ", {'id': 'none', 'input': 'menu'}"),
               OFFICE);
    struct actor *ada = join("ada");
    assert_all_bad(ada, "some",
                   ALL("1", "6", "0", "-3", "2.5", "'3'", "[3]", "1e300", "4294967299"));
    assert_all_bad(ada, "any", ALL("0", "1000001"));
    assert_fits(pick(ada, "d", "some", "'x': 3, 'y': 1"),
                "{'reason': 'bad_request', 'detail': {'param': 'y'}}");
    assert_bad(pick(ada, "d", "none", "'x': 1"), "what was not asked");
    assert_int_equal(var_of(player_read("ada"), "x"), 0);
    assert_ok(pick(ada, "d", "some", "'x': 2"));
    assert_ok(pick(ada, "d", "some", "'x': 5.0"));
    assert_ok(pick(ada, "d", "any", "'x': 1000000"));
    assert_int_equal(var_of(player_read("ada"), "x"), 1000000);
}

static const cJSON *repeat(struct actor *actor, const char *option, const char *piece, int times) {
    struct buffer text = {0};
    while (times--) buffer_format(&text, "%s", piece);
    const cJSON *reply = pick(actor, "d", option, "'x': '%s'", buffer_text(&text));
    buffer_free(&text);
    return reply;
}

TEST(a_text_is_counted_in_characters_and_stays_text) {
    stage_open(DESK(ASKING("short", "'type': 'text', 'min': 2, 'max': 3", NOTE("x")) "," ASKING(
                   "any", "'type': 'text'",
                   NOTE("x")) "," ASKING("long", "'type': 'text', 'max': 256", NOTE("x"))),
               OFFICE);
    struct actor *ada = join("ada");
    assert_all_bad(ada, "short", ALL("'a'", "'abcd'", "12", "['ab']"));
    assert_ok(repeat(ada, "short", "€", 3));
    assert_ok(repeat(ada, "any", "a", 0));
    assert_ok(repeat(ada, "any", "€", 64));
    assert_bad(repeat(ada, "any", "a", 65), "65 characters");
    assert_ok(repeat(ada, "long", "a", 256));
    assert_bad(repeat(ada, "long", "€", 86), "258 bytes");
    assert_ok(pick(ada, "d", "any", "'x': '$code'"));
    assert_fits(player_read("ada"), "{'vars': {'x': '$code'}}");
    assert_ok(pick(ada, "d", "any", "'x': '{\\'var\\': \\'code\\'}'"));
    crash(0);
    assert_fits(player_read("ada"), "{'vars': {'x': '{\\'var\\': \\'code\\'}'}}");
}

TEST(a_position_is_near_and_in_sight) {
    stage_open(DESK(ASKING("near", "'type': 'pos'",
                           MARK) "," ASKING("far", "'type': 'pos', 'max_m': 20", MARK)),
               OFFICE);
    struct actor *ada = join("ada");
    assert_all_bad(ada, "near",
                   ALL("[6, 0, 0]", "[0, 9, 0]", "[-3, 0, 0]", "[1, 0]", "[1, 0, 0, 0]",
                       "[1, 0, '0']", "[1e300, 0, 0]", "1", "'here'", "{'pos': [6, 0, 0]}",
                       "{'yaw_deg': 90}", "{'pos': [1, 0, 0], 'yaw_deg': 'left'}",
                       "{'pos': [1, 0, 0], 'yaw_deg': {'random': [0, 9]}}",
                       "[{'attribute': 'credits'}, 0, 0]"));
    assert_int_equal(total_of("core"), 0);
    assert_ok(pick(ada, "d", "near", "'x': [4.9, 0, 0]"));
    assert_heard(ada, "'type': 'objects', 'set': [{'pos': [4.9, 0, 0]}]");
    assert_ok(pick(ada, "d", "far", "'x': {'pos': [19, 0, 0], 'yaw_deg': 90}"));
    assert_heard(ada, "'type': 'objects', 'set': [{'pos': [19, 0, 0]}]");
}

#define SELL                                                                                       \
    "{'type': 'adjust', 'attribute': 'credits', 'by': {'worth': {'instance': {'param': 'x'}}, "    \
    "'times': 0.5}},"                                                                              \
    "{'type': 'move_items', 'from': {'type': 'carried'}, 'instance': {'param': 'x'}, 'to': "       \
    "{'type': 'void'}}"

TEST(an_instance_is_one_that_the_player_carries) {
    stage_open(
        "'items': [{'id': 'sack', 'slots': 2}]," DESK(ASKING("sell", "'type': 'instance'", SELL)),
        OFFICE);
    struct actor *ada = join("ada");
    join("bo");
    act("bo", "{'type': 'give', 'item': 'core'}");
    act("ada",
        "{'type': 'give', 'item': 'relay', 'to': {'type': 'stash'}}, {'type': 'give', 'item': "
        "'sack'},"
        "{'type': 'give', 'item': 'wire', 'count': 3, 'to': {'type': 'item', 'item': 'sack'}}");
    assert_all_bad(ada, "sell", ALL("'none'", "''", "1"));
    assert_bad(pick(ada, "d", "sell", "'x': '%s'", instance_of("bo", "core")), "another's");
    assert_bad(pick(ada, "d", "sell", "'x': '%s'", instance_of("ada", "relay")), "stashed");
    const char *wire = instance_of("ada", "wire");
    assert_ok(pick(ada, "d", "sell", "'x': '%s'", wire));
    assert_bad(pick(ada, "d", "sell", "'x': '%s'", wire), "sold");
    assert_int_equal(attribute_of("ada", "credits"), 60);
    assert_int_equal(total_of("wire"), 0);
}

TEST(params_are_checked_once_the_option_is_found) {
    stage_open(DESK(ASKING("some", "'type': 'count'", "")), OFFICE);
    struct actor *ada = join("ada");
    move(ada, 0, 0, -9);
    assert_refused(pick(ada, "none", "some", "'x': 0"), "no_object");
    assert_refused(pick(ada, "d", "none", "'x': 0"), "no_option");
    assert_refused(pick(ada, "d", "some", "'x': 0"), "bad_request");
    assert_refused(pick(ada, "d", "some", "'x': 1"), "out_of_reach");
}

TEST(a_hold_keeps_its_params_and_checks_them_again) {
    stage_open(DESK("{'id': 'sell', 'input': 'menu', 'duration_ms': 1000,"
                    " 'ask': {'x': {'type': 'instance'}}, 'actions': [" SELL "]}"),
               OFFICE);
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'core'}, {'type': 'give', 'item': 'wire'}");
    assert_ok(pick(ada, "d", "sell", "'x': '%s'", instance_of("ada", "core")));
    assert_ok(drop(ada, instance_of("ada", "core")));
    pass_ms(1000);
    assert_heard(ada, "'type': 'use', 'outcome': 'cancelled', 'cause': 'no_instance'");
    assert_int_equal(total_of("core"), 1);
    assert_ok(pick(ada, "d", "sell", "'x': '%s'", instance_of("ada", "wire")));
    assert_refused(pick(ada, "d", "sell", "'x': 'other'"), "busy");
    pass_ms(1001);
    assert_int_equal(attribute_of("ada", "credits"), 40);
}

TEST(rows_are_worked_out_for_the_least_count_and_up_to_what_is_unknown) {
    stage_open(
        DESK(
            ASKING("bulk", "'type': 'count', 'min': 4", "{'type': 'adjust', 'attribute': 'credits', 'by': {'param': 'x', 'times': -10}}") "," ASKING(
                "sell", "'type': 'instance'",
                SELL) "," ASKING("fee", "'type': 'text'",
                                 "{'type': 'take', 'item': 'wire'}," NOTE(
                                     "x")) "," ASKING("late_fee", "'type': 'text'",
                                                      NOTE("x") ", {'type': 'take', 'item': "
                                                                "'wire'}") "," ASKING("mark",
                                                                                      "'type': "
                                                                                      "'pos', "
                                                                                      "'label': "
                                                                                      "'Where'",
                                                                                      MARK) ","
                                                                                            "{'id':"
                                                                                            " '"
                                                                                            "unlock"
                                                                                            "', "
                                                                                            "'ask':"
                                                                                            " {'x':"
                                                                                            " {'"
                                                                                            "type':"
                                                                                            " '"
                                                                                            "text'}"
                                                                                            "}, "
                                                                                            "'usabl"
                                                                                            "e': "
                                                                                            "[{'"
                                                                                            "type':"
                                                                                            " '"
                                                                                            "compar"
                                                                                            "e', "
                                                                                            "'var':"
                                                                                            " '"
                                                                                            "code',"
                                                                                            " '"
                                                                                            "equals"
                                                                                            "': "
                                                                                            "{'"
                                                                                            "param'"
                                                                                            ": "
                                                                                            "'x'}, "
                                                                                            "'reaso"
                                                                                            "n_tag'"
                                                                                            ": "
                                                                                            "'Wrong"
                                                                                            "'}]}"),
        OFFICE);
    struct actor *ada = join("ada");
    assert_ok(say(ada, "'type': 'menu', 'object': 'd'"));
    assert_fits(menu_row(ada, "bulk"), "{'reason': 'not_enough', 'takes': [{'count': 40}],"
                                       " 'ask': {'x': {'min': 4, 'max': 1000000}}}");
    assert_fits(menu_row(ada, "sell"), "{'usable': true, 'takes': [], 'gives': []}");
    assert_fits(menu_row(ada, "fee"), "{'reason': 'not_enough'}");
    assert_fits(menu_row(ada, "late_fee"), "{'usable': true}");
    assert_fits(menu_row(ada, "mark"),
                "{'usable': true, 'ask': {'x': {'label': 'Where', 'max_m': 5}}}");
    assert_refused(pick(ada, "d", "late_fee", "'x': 'a'"), "not_enough");
    assert_fits(
        seen(ada, "d"),
        "{'rows': [{'usable': true, 'ask': {'x': {'type': 'text', 'min': 0, 'max': 64}}}]}");

    const char *unlock = "'type': 'interact', 'object': 'd', 'option': 'unlock', 'params'";
    const cJSON *wrong = say(ada, "%s: {'x': '1'}", unlock);
    assert_fits(wrong, "{'reason': 'condition_failed', 'reason_tag': 'Wrong'}");
    assert_false(mentions(wrong, "4711"));
    assert_refused(say(ada, "%s: {'x': ''}", unlock), "condition_failed");
    assert_ok(say(ada, "%s: {'x': '4711'}", unlock));
    assert_string_equal(faults(), "");
}

TEST(a_choice_and_an_item_ask_too) {
    stage_open(
        "'dialogues': [{'id': 'form', 'nodes': [{'id': 'a', 'text': 'Name?', 'choices': ["
        " {'id': 'sign', 'text': 'Sign', 'ask': {'x': {'type': 'text'}}, 'actions': [" NOTE(
            "x") "]}]}]}],"
                 "'items': [{'id': 'pen', 'charges': 1, 'use': {'consumed': true, 'ask': {'x': "
                 "{'type': 'count'}},"
                 " 'actions': [" NOTE("x") "]}}]," DESK("{'id': 'talk', 'dialogue': 'form'}"),
        OFFICE);
    struct actor *ada = join("ada");
    assert_ok(press(ada, "d", "talk"));
    assert_heard(ada,
                 "'type': 'dialogue', 'choices': [{'ask': {'x': {'type': 'text', 'max': 64}}}]");
    assert_bad(say(ada, "'type': 'choose', 'choice': 'sign'"), "nothing");
    assert_ok(say(ada, "'type': 'choose', 'choice': 'sign', 'params': {'x': 'Ada'}"));
    assert_fits(player_read("ada"), "{'vars': {'x': 'Ada'}}");
    act("ada", "{'type': 'give', 'item': 'pen'}");
    const char *pen = instance_of("ada", "pen");
    assert_bad(use_item(ada, pen), "nothing");
    assert_ok(say(ada, "'type': 'use_item', 'instance': '%s', 'params': {'x': 7}", pen));
    assert_int_equal(var_of(player_read("ada"), "x"), 7);
}

TEST(wiring_tables_scripts_and_timers_read_them) {
    stage_open(
        "'tables': [{'id': 'one', 'rows': [{'item': 'relay', 'count': {'param': 'n'}}]}],"
        "'scripts': [{'id': 'lua', 'source': 'return {run = function(ctx) return {"
        " {type = [[give]], item = [[drum]], count = ctx.asked.n - 1},"
        " {type = [[give]], item = [[lamp]], count = {param = [[n]]}},"
        " {type = [[adjust]], scope = [[player]], var = [[turn]],"
        "  to = ctx.asked.at.yaw_deg + ctx.asked.at.pos[1]}} end}'}]," DESK(
            "{'id': 'all', 'input': 'menu', 'ask': {'n': {'type': 'count'}, 'x': {'type': 'text'},"
            " 'at': {'type': 'pos'}}, 'actions': [{'type': 'roll', 'table': 'one'},"
            " {'type': 'script', 'script': 'lua'}, {'type': 'after', 'ms': 1000, 'scope': 'player',"
            "  'actions': [" NOTE("x") ", {'type': 'teleport', 'pos': {'param': 'at'}}]}]}"),
        "'objects': [{'id': 'd', 'interactable': 'desk', 'pos': [0, 0, 1],"
        " 'on': {'option:all': [{'type': 'give', 'item': 'wire', 'count': {'param': 'n'}}]}}]");
    struct actor *ada = join("ada");
    assert_ok(say(ada, "'type': 'menu', 'object': 'd'"));
    assert_fits(menu_row(ada, "all"), "{'usable': true}");
    assert_ok(pick(ada, "d", "all", "'n': 2, 'x': '$n', 'at': {'pos': [3, 0, 0], 'yaw_deg': 90}"));
    assert_int_equal(count_of("ada", "relay"), 2);
    assert_int_equal(count_of("ada", "wire"), 2);
    assert_int_equal(count_of("ada", "lamp"), 2);
    assert_int_equal(count_of("ada", "drum"), 1);
    crash(0);
    join("ada");
    pass_ms(1000);
    assert_fits(player_read("ada"), "{'pos': [3, 0, 0], 'vars': {'x': '$n', 'turn': 93}}");
    assert_string_equal(faults(), "");
}

#define BUILD(fit)                                                                                 \
    "{'type': 'spawn', 'must_fit': " fit                                                           \
    ", 'placed': {'interactable': 'chest', 'pos': {'param': 'x'},"                                 \
    " 'vars': {'owner': {'id': 'player'}}}}"
#define BUILDING                                                                                                                                                                           \
    "'rules': {'builds_per_player': 3, 'options': [" ASKING(                                                                                                                               \
        "build", "'type': 'pos'",                                                                                                                                                          \
        "{'type': 'take', 'item': 'wire'}," BUILD(                                                                                                                                         \
            "true")) "," ASKING("heap", "'type': 'pos'",                                                                                                                                   \
                                BUILD(                                                                                                                                                     \
                                    "false")) "," ASKING("later", "'type': 'pos'",                                                                                                         \
                                                         "{'type': 'after', 'ms': 100, "                                                                                                   \
                                                         "'actions': [" BUILD(                                                                                                             \
                                                             "false") "]}") "," ASKING("shove",                                                                                            \
                                                                                       "'type': "                                                                                          \
                                                                                       "'pos'",                                                                                            \
                                                                                       "{'type': "                                                                                         \
                                                                                       "'place', "                                                                                         \
                                                                                       "'object':"                                                                                         \
                                                                                       " 'c', "                                                                                            \
                                                                                       "'pos': "                                                                                           \
                                                                                       "{'param':"                                                                                         \
                                                                                       " 'x'}}") "]},"                                                                                     \
                                                                                                 "'interactables': [{'id': 'chest', 'shape': {'box': [2, 1, 0.5]}, 'vars': {'owner': ''}," \
                                                                                                 " 'options': [{'id': 'wreck', 'actions': [{'type': 'remove'}]}]}]"
#define SITE                                                                                       \
    "'objects': [{'id': 'c', 'interactable': 'chest', 'pos': [0, 0, 3]}],"                         \
    "'solids': [{'pos': [-3, 0, 0], 'shape': {'box': [0.2, 3, 6]}},"                               \
    " {'pos': [0, -1, 0], 'shape': {'box': [20, 1, 20]}}]"

#define FAR_CHEST "'objects': [{'id': 'c', 'interactable': 'chest', 'pos': [30, 0, 0]}]"

static int objects_in_room(void) {
    return cJSON_GetArraySize(json_get(room_read("r"), "objects"));
}

TEST(a_building_must_fit_among_solids_objects_and_players) {
    stage_open(BUILDING, SITE);
    struct actor *ada = join("ada");
    move(join("bo"), 3, 0, 0);
    act("ada", "{'type': 'give', 'item': 'wire', 'count': 5}");
    assert_ok(say(ada, "'type': 'menu'"));
    assert_fits(menu_row(ada, "build"), "{'usable': true}");
    assert_refused(pick(ada, NULL, "build", "'x': [-2.4, 0, 0]"), "blocked");
    assert_refused(pick(ada, NULL, "build", "'x': [1.5, 0, 2.8]"), "blocked");
    assert_refused(pick(ada, NULL, "build", "'x': [3.5, 0, 0]"), "blocked");
    assert_refused(pick(ada, NULL, "build", "'x': [0.5, 0, 0]"), "blocked");
    assert_int_equal(count_of("ada", "wire"), 5);
    assert_ok(pick(ada, NULL, "build", "'x': {'pos': [-2.4, 0, 0], 'yaw_deg': 90}"));
    assert_ok(pick(ada, NULL, "build", "'x': [2, 0, 3]"));
    assert_ok(pick(ada, NULL, "heap", "'x': [3, 0, 0]"));
    assert_ok(pick(ada, NULL, "shove", "'x': [0, 0, -2]"));
    crash(0);
    assert_fits(object_read("c"), "{'pos': [0, 0, -2]}");
    assert_fits(room_read("r"),
                "{'objects': [{'pos': [-2.4, 0, 0], 'yaw_deg': 90, 'vars': {'owner': 'ada'}},"
                " {'pos': [2, 0, 3]}, {}, {'id': 'c'}]}");
}

TEST(one_player_may_build_only_so_much_in_a_room) {
    stage_open(BUILDING, FAR_CHEST);
    struct actor *ada = join("ada");
    for (int i = 0; i < 3; i++) assert_ok(pick(ada, NULL, "heap", "'x': [0, 0, 1]"));
    const char *last =
        json_text(json_first(json_get(heard(ada, "'type': 'objects'"), "set")), "id", "");
    assert_refused(pick(ada, NULL, "heap", "'x': [0, 0, 1]"), "limit_reached");
    pick(ada, NULL, "later", "'x': [0, 0, 1]");
    pass_ms(200);
    assert_int_equal(objects_in_room(), 4);
    assert_ok(
        act("ada", "{'type': 'spawn', 'placed': {'interactable': 'chest', 'pos': [9, 0, 9]}}"));
    assert_ok(pick(join("bo"), NULL, "heap", "'x': [4, 0, 1]"));

    crash(0);
    assert_refused(pick(join("ada"), NULL, "heap", "'x': [0, 0, 1]"), "limit_reached");
    assert_ok(press(join("bo"), last, "wreck"));
    assert_ok(pick(ada, NULL, "heap", "'x': [0, 0, 1]"));
    edit(BUILDING, FAR_CHEST ", 'rules': {'builds_per_player': 4}");
    assert_ok(pick(ada, NULL, "heap", "'x': [0, 0, 1]"));
    assert_refused(pick(ada, NULL, "heap", "'x': [0, 0, 1]"), "limit_reached");
}

TEST(a_host_that_skips_checks_must_still_send_good_params) {
    stage_open(DESK(ASKING("some", "'type': 'count', 'max': 5",
                           NOTE("x")) "," ASKING("mark", "'type': 'pos'", MARK)),
               OFFICE);
    struct actor *server = host("server");
    say(server, "'type': 'join', 'room': 'r', 'player': 'ada'");
    const char *lax =
        "'type': 'interact', 'player': 'ada', 'object': 'd', 'input': 'menu', 'validation': 'off'";
    assert_bad(say(server, "%s, 'option': 'some', 'params': {'x': 6}", lax), "6");
    assert_ok(say(server, "%s, 'option': 'mark', 'params': {'x': [-50, 0, 0]}", lax));
    assert_fits(admin((struct command){COMMAND_EXPLAIN, .player = "ada"}),
                "{'explanations': [{'reason': null}, {'reason': null}]}");
}

TEST(a_script_decides_a_row_unless_it_reads_a_param) {
    stage_open(
        "'scripts': [{'id': 'no', 'source': 'return {check = function() return false end, run = "
        "function() end}'},"
        " {'id': 'pin', 'source': 'return {check = function(ctx) return ctx.asked.x == [[1]] "
        "end}'}]," DESK("{'id': 'never', 'input': 'menu', 'ask': {'x': {'type': 'text'}}, "
                        "'visible': [{'type': 'script', 'script': 'no'}]},"
                        "{'id': 'maybe', 'input': 'menu', 'ask': {'x': {'type': 'text'}}, "
                        "'visible': [{'type': 'script', 'script': 'pin'}]}," ASKING(
                            "hop", "'type': 'text'", "{'type': 'teleport', 'pos': [5, 0, 0]}")),
        OFFICE ", 'zones': [{'id': 'z', 'pos': [5, 0, 0], 'shape': {'box': [2, 2, 2]},"
               " 'on': {'enter': [{'type': 'script', 'script': 'no'}]}}]");
    struct actor *ada = join("ada");
    assert_ok(say(ada, "'type': 'menu', 'object': 'd'"));
    assert_heard(ada,
                 "'type': 'menu', 'rows': [{'option': 'maybe', 'usable': true}, {'usable': true}]");
    assert_refused(pick(ada, "d", "maybe", "'x': '2'"), "condition_failed");
    assert_ok(pick(ada, "d", "maybe", "'x': '1'"));
    assert_string_equal(faults(), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_count_is_whole_and_in_range),
        stage_test(a_text_is_counted_in_characters_and_stays_text),
        stage_test(a_position_is_near_and_in_sight),
        stage_test(an_instance_is_one_that_the_player_carries),
        stage_test(params_are_checked_once_the_option_is_found),
        stage_test(a_hold_keeps_its_params_and_checks_them_again),
        stage_test(rows_are_worked_out_for_the_least_count_and_up_to_what_is_unknown),
        stage_test(a_choice_and_an_item_ask_too),
        stage_test(wiring_tables_scripts_and_timers_read_them),
        stage_test(a_building_must_fit_among_solids_objects_and_players),
        stage_test(one_player_may_build_only_so_much_in_a_room),
        stage_test(a_host_that_skips_checks_must_still_send_good_params),
        stage_test(a_script_decides_a_row_unless_it_reads_a_param),
    };
    return cmocka_run_group_tests_name("rules/asking", tests, NULL, NULL);
}
