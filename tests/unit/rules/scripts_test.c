/* What one player can do with scripts: steer their chance, or spend what others need. */
#include "base/text.h"
#include "unit/rules/stage.h"

#define ROLL "{'type': 'script', 'script': 'dice'}"
#define DICE                                                                                       \
    "'scripts': [{'id': 'dice', 'source': 'return {run = function() return {"                      \
    "  {type = [[cue]], name = tostring(math.random(1 << 40)), to = [[room]]}} end,"               \
    " check = function() return false, [[Next]], tostring(math.random(1 << 40)) end}'},"           \
    " {'id': 'other', 'source': 'return {run = function() math.random() end}'},"                   \
    " {'id': 'coin', 'source': 'return {check = function() return math.random(2) == 1 end}'},"     \
    " {'id': 'loot', 'source': 'return {run = function() return {"                                 \
    "  {type = [[give]], item = [[core]], count = 100 + math.random(9)}} end}'}],"                 \
    "'items': [{'id': 'die', 'type': 'tool', 'use': {'actions': [{'type': 'script', 'script': "    \
    "'dice', 'who': 'target'}]}}],"                                                                \
    "'interactables': [{'id': 'table', 'options': ["                                               \
    " {'id': 'peek', 'usable': [" ROLL                                                             \
    "]}, {'id': 'roll', 'input': 'secondary', 'actions': [" ROLL "]},"                             \
    " {'id': 'loot', 'priority': -1, 'actions': [{'type': 'script', 'script': 'loot'}]}]}]"
#define TABLES                                                                                     \
    "'objects': [{'id': 'a', 'interactable': 'table', 'pos': [1, 0, 0]},"                          \
    " {'id': 'b', 'interactable': 'table', 'pos': [-1, 0, 0]}]"

static const char *next_draw(struct actor *actor, const char *object) {
    return json_text(json_get(seen(actor, object), "rows")->child, "verb", "");
}

TEST(the_next_draw_is_the_same_anywhere_until_one_commits) {
    stage_open(DICE, TABLES);
    struct actor *ada = join("ada"), *bob = join("bob");
    const char *draw = next_draw(ada, "a");
    assert_string_equal(next_draw(ada, "b"), draw);
    assert_string_not_equal(next_draw(bob, "a"), draw);

    crash(0);
    ada = join("ada");
    admin((struct command){COMMAND_CREATE_ROOM, .room = "r2", .layout = "lab"});
    assert_ok(say(ada, "'type': 'join', 'room': 'r2'"));
    assert_ok(act("ada", "{'type': 'script', 'script': 'other'}, {'type': 'give', 'item': 'die'}"));
    assert_string_equal(next_draw(ada, "b"), draw);

    assert_ok(say(join("bob"), "'type': 'join', 'room': 'r2'"));
    assert_ok(say(ada, "'type': 'use_item', 'instance': '%s', 'target': {'player': 'bob'}",
                  instance_of("ada", "die")));
    assert_heard(ada, "'type': 'cue', 'name': '%s'", draw);
    assert_string_not_equal(next_draw(ada, "a"), draw);
}

TEST(a_refusal_does_not_name_what_was_rolled) {
    stage_open(DICE, TABLES);
    const cJSON *reply = press(join("ada"), "a", "loot");
    assert_fits(reply, "{'reason': 'no_room', 'message': 'The outcome cannot apply now.'}");
    assert_null(json_get(json_get(reply, "detail"), "item"));
}

TEST(a_condition_draws_once_for_a_change_and_afresh_for_the_next) {
    stage_open(DICE, TABLES);
    join("ada");
    for (int i = 0; i < 64; i++)
        act("ada", "{'type': 'adjust', 'var': 'heads', 'scope': 'room', 'by': 1, 'when': [{'type': "
                   "'script', 'script': 'coin'}]},"
                   "{'type': 'adjust', 'var': 'tails', 'scope': 'room', 'by': 1, 'when': [{'type': "
                   "'script', 'script': 'coin', 'not': true}]}");
    const cJSON *vars = json_get(room_read("r"), "vars");
    assert_in_range(json_integer(vars, "heads", 0), 16, 48);
    assert_int_equal(json_integer(vars, "heads", 0) + json_integer(vars, "tails", 0), 64);
}

/* Each call is near the most that one may cost. */
#define BURN "{'type': 'script', 'script': 'burn'}"
#define COSTLY                                                                                     \
    "'scripts': [{'id': 'burn', 'source': 'local function burn() local t = ([[x]]):rep(50000) end" \
    " return {run = burn, check = function() burn() return true end}'}],"                          \
    "'interactables': [{'id': 'forge', 'exclusive': false, 'options': ["                           \
    " {'id': 'strike', 'actions': [" BURN                                                          \
    ", {'type': 'adjust', 'var': 'n', 'scope': 'player', 'by': 1}]},"                              \
    " {'id': 'hold', 'input': 'secondary', 'duration_ms': 1000, 'usable': [" BURN "],"             \
    "  'actions': [{'type': 'give', 'item': 'wire'}, {'type': 'after', 'ms': 100, 'actions': "     \
    "[" BURN ", {'type': 'give', 'item': 'wire'}]}]}]}]"
#define FORGE "'objects': [{'id': 'forge', 'interactable': 'forge', 'pos': [1, 0, 0]}]"

static int strikes_of(const char *player) {
    return (int)json_integer(json_get(player_read(player), "vars"), "n", 0);
}

TEST(a_spender_is_slowed_and_nobody_else_fails) {
    stage_open(COSTLY, FORGE);
    struct actor *ada = join("ada"), *eve = join("eve");
    assert_ok(
        say(ada, "'type': 'interact', 'object': 'forge', 'option': 'hold', 'input': 'secondary'"));
    int answered = 0;
    for (int i = 0; i < 200; i++) answered += say(eve, "'type': 'refresh'") != NULL;
    assert_in_range(answered, 5, 40);

    pass_ms(1101);
    assert_int_equal(count_of("ada", "wire"), 2);
    assert_ok(press(ada, "forge", "strike"));

    pass_ms(3000);
    assert_heard(eve, "'type': 'reply', 'reason': 'rate_limited'");
    assert_ok(press(eve, "forge", "strike"));
    assert_string_equal(faults(), "");
}

TEST(a_player_who_waits_for_each_answer_is_never_refused) {
    stage_open(COSTLY, FORGE);
    struct actor *players[12];
    for (size_t i = 0; i < COUNT_OF(players); i++)
        players[i] = join((char[]){(char)('a' + i), '\0'});
    for (int round = 0; round < 8; round++) {
        for (size_t i = 0; i < COUNT_OF(players); i++)
            for (int n = 0; n < 50 && press(players[i], "forge", "strike"); n++) continue;
        pass_ms(1500);
    }
    for (size_t i = 0; i < COUNT_OF(players); i++)
        assert_unheard(players[i], "'type': 'reply', 'ok': false");
    assert_in_range(strikes_of("a"), 8, 300);
    assert_string_equal(faults(), "");
}

TEST(a_prompt_that_went_stale_catches_up) {
    stage_open(COSTLY, FORGE);
    struct actor *ada = join("ada");
    for (int i = 0; i < 30; i++) {
        act_on_room("{'type': 'adjust', 'var': 'x', 'scope': 'room', 'by': 1}");
        say(ada, "'type': 'close'");
    }
    forget(ada);
    act_on_room("{'type': 'remove', 'object': 'forge'}");
    say(ada, "'type': 'close'");
    assert_unheard(ada, "'type': 'view'");
    pass_ms(1600);
    assert_heard(ada, "'type': 'view', 'near': []");
}

TEST(a_bad_row_drops_out_alone_and_an_empty_table_suits_either_kind) {
    stage_open("'scripts': [{'id': 'menu', 'source': 'return {options = function() return {"
               " {id = [[bad]], priority = 9, actions = {{type = [[give]], item = [[nothing]]}}},"
               " {id = [[odd]], priority = 9, verb = print},"
               " {id = [[good]], usable = {}, actions = {{type = [[spawn]], placed = {id = "
               "[[made]], interactable = [[lever]], props = {}, vars = {}}}}},"
               " {id = [[good]]}} end}'}],"
               "'interactables': [{'id': 'kiosk', 'script': 'menu'}]",
               "'objects': [{'id': 'kiosk', 'interactable': 'kiosk', 'pos': [1, 0, 0]}]");
    struct actor *ada = join("ada");
    assert_fits(seen(ada, "kiosk"), "{'rows': [{'option': 'good'}]}");
    assert_non_null(strstr(faults(), "options[0].actions[0].item"));
    assert_non_null(strstr(faults(), "a function"));
    assert_refused(press(ada, "kiosk", "bad"), "content_error");
    assert_ok(press(ada, "kiosk", "good"));
    assert_non_null(object_read("made"));
}

TEST(a_condition_draws_for_each_player_of_a_room) {
    stage_open(DICE, TABLES);
    for (int i = 0; i < 14; i++) join((char[]){(char)('a' + i), '\0'});
    act("a", "{'type': 'adjust', 'var': 'hit', 'scope': 'room', 'by': 1, 'who': 'room', 'when': "
             "[{'type': 'script', 'script': 'coin'}]}");
    assert_in_range(json_integer(json_get(room_read("r"), "vars"), "hit", 0), 1, 13);
}

#define FUSE                                                                                       \
    "{'type': 'after', 'ms': 500, 'actions': [{'type': 'adjust', 'var': 'n', 'scope': 'room', "    \
    "'by': 1}]}"

TEST(a_timer_waits_only_for_what_its_own_players_timers_spend) {
    stage_open("'scripts': [{'id': 'burn', 'source': 'return {run = function()"
               " local t = ([[x]]):rep(50000) end}'}],"
               "'interactables': [{'id': 'forge', 'exclusive': false, 'options': ["
               " {'id': 'stoke', 'actions': [{'type': 'after', 'ms': 100, 'actions': [" BURN "]}]},"
               " {'id': 'light', 'priority': -1, 'actions': [" FUSE "]}]}]",
               FORGE);
    struct actor *ada = join("ada"), *eve = join("eve");
    for (int i = 0; i < 400; i++) assert_ok(press(eve, "forge", "stoke"));
    assert_ok(press(ada, "forge", "light"));
    act_on_room(FUSE);
    say(eve, "'type': 'leave'");
    say(ada, "'type': 'leave'");
    pass_ms(501);
    assert_fits(room_read("r"), "{'vars': {'n': 2}}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(the_next_draw_is_the_same_anywhere_until_one_commits),
        stage_test(a_refusal_does_not_name_what_was_rolled),
        stage_test(a_condition_draws_once_for_a_change_and_afresh_for_the_next),
        stage_test(a_spender_is_slowed_and_nobody_else_fails),
        stage_test(a_player_who_waits_for_each_answer_is_never_refused),
        stage_test(a_prompt_that_went_stale_catches_up),
        stage_test(a_bad_row_drops_out_alone_and_an_empty_table_suits_either_kind),
        stage_test(a_condition_draws_for_each_player_of_a_room),
        stage_test(a_timer_waits_only_for_what_its_own_players_timers_spend),
    };
    return cmocka_run_group_tests_name("rules/scripts", tests, NULL, NULL);
}
