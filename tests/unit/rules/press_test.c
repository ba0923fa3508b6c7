#include "unit/rules/stage.h"

static const char SAFE[] =
    "'effects': [{'id': 'cleared', 'tags': ['Rank.Officer']}, {'id': 'cursed', 'tags': "
    "['Curse.Old']}],"
    "'interactables': [{'id': 'safe', 'shape': {'box': [1, 2, 1]}, 'states': ['shut', 'ready'], "
    "'facing_deg': 90,"
    " 'visible': [{'type': 'compare', 'var': 'a', 'equals': 1, 'reason_tag': 'A'}],"
    " 'usable': [{'type': 'compare', 'var': 'c', 'equals': 1, 'reason_tag': 'C'}],"
    " 'options': [{'id': 'lean', 'duration_ms': 100000, 'cancel_on': []},"
    "  {'id': 'crack', 'states': ['ready'], 'sides': ['front'], 'input': 'secondary', "
    "'cooldown_ms': 5000,"
    "   'required_tags': ['Rank'], 'blocked_tags': ['Curse'],"
    "   'visible': [{'type': 'compare', 'var': 'b', 'equals': 1, 'reason_tag': 'B'}],"
    "   'usable': [{'type': 'compare', 'var': 'd', 'equals': 1, 'reason_tag': 'D'}],"
    "   'actions': [{'type': 'give', 'item': 'cutter', 'count': 4}, {'type': 'take', 'item': "
    "'wire'}]}]}]";

static const char *const CRACK = "'type': 'interact', 'object': 'safe', 'option': 'crack'";

static void set_vars(const char *names, int value) {
    for (; *names; names++) {
        char action[128];
        snprintf(action, sizeof action,
                 "{'type': 'adjust', 'object': 'safe', 'var': '%c', 'to': %d}", *names, value);
        assert_ok(act_on_room(action));
    }
}

/* Leaves the safe cooling down, claimed by bo, and failing every other check for ada. */
static void spoil_everything(struct actor *ada, struct actor *bo) {
    struct actor *server = host("server");
    assert_ok(say(server, "'type': 'join', 'player': 'cy', 'room': 'r'"));
    assert_ok(act("cy", "{'type': 'give', 'item': 'wire'}, {'type': 'set_state', 'object': 'safe', "
                        "'state': 'ready'}"));
    assert_ok(say(server, "%s, 'player': 'cy', 'input': 'secondary', 'validation': 'off'", CRACK));
    assert_ok(say(server, "'type': 'join', 'player': 'bo', 'room': 'r'"));
    assert_ok(say(server, "'type': 'interact', 'player': 'bo', 'object': 'safe', 'option': 'lean', "
                          "'validation': 'off'"));
    assert_ok(act("ada",
                  "{'type': 'give', 'item': 'lamp'}, {'type': 'apply_effect', 'effect': 'cursed'},"
                  "{'type': 'set_state', 'object': 'safe', 'state': 'shut'}"));
    assert_ok(press(ada, "box", "search"));
    assert_heard(bo, "'type': 'use', 'player': 'bo', 'phase': 'acting'");
}

TEST(checks_fail_in_order_as_each_is_mended) {
    stage_open(SAFE, "'objects': [{'id': 'safe', 'interactable': 'safe', 'pos': [0, 0, 10]},"
                     " {'id': 'box', 'interactable': 'crate', 'pos': [1, 0, 0]},"
                     " {'id': 'screen', 'interactable': 'shutter', 'pos': [0, 0, 11]}]");
    struct actor *ada = join("ada"), *bo = join("bo");
    spoil_everything(ada, bo);
    assert_refused(press(ada, "nothing", "crack"), "no_object");
    assert_refused(say(ada, "%s", CRACK), "busy");
    assert_ok(say(ada, "'type': 'release'"));
    assert_fits(say(ada, "%s", CRACK), "{'reason': 'occupied', 'detail': {'player': 'bo'}}");
    assert_ok(act_on_room("{'type': 'set_enabled', 'object': 'safe', 'enabled': false}"));
    assert_heard(bo, "'type': 'use', 'player': 'bo', 'cause': 'disabled'");
    assert_refused(say(ada, "%s", CRACK), "disabled");
    assert_ok(act_on_room("{'type': 'set_enabled', 'object': 'safe', 'enabled': true}"));
    assert_refused(say(ada, "%s", CRACK), "no_option");
    assert_ok(act_on_room("{'type': 'set_state', 'object': 'safe', 'state': 'ready'}"));
    assert_fits(say(ada, "%s", CRACK),
                "{'reason': 'wrong_side', 'detail': {'side': 'back', 'needed': 'front'}}");
    move(ada, 0, 0, 13.6);
    assert_fits(say(ada, "%s", CRACK),
                "{'reason': 'out_of_reach', 'message': 'safe is 3.10 m away; the limit is 2.25 m.',"
                " 'detail': {'distance_m': 3.1, 'limit_m': 2.25}}");
    move(ada, 0, 0, 12);
    assert_fits(say(ada, "%s", CRACK), "{'reason': 'not_facing', 'detail': {'limit_deg': 45}}");
    say(ada, "'type': 'move', 'pos': [0, 0, 12], 'look': [0, 0, -1]");
    assert_fits(say(ada, "%s", CRACK), "{'reason': 'missing_tag', 'detail': {'tag': 'Rank'}}");
    act("ada", "{'type': 'apply_effect', 'effect': 'cleared'}");
    assert_fits(say(ada, "%s", CRACK), "{'reason': 'blocked_tag', 'detail': {'tag': 'Curse'}}");
    act("ada", "{'type': 'remove_effect', 'effect': 'cursed'}");
    assert_fits(say(ada, "%s", CRACK),
                "{'reason': 'no_sight', 'detail': {'blocked_by': 'screen'}}");
    act_on_room("{'type': 'set_state', 'object': 'screen', 'state': 'open'}");
    for (const char *name = "abcd"; *name; name++) {
        char pattern[128];
        snprintf(pattern, sizeof pattern, "{'reason': 'condition_failed', 'reason_tag': '%c'}",
                 *name - 32);
        /* The first two are `visible` conditions, of which a player is told nothing. */
        assert_fits(say(ada, "%s", CRACK),
                    *name < 'c' ? "{'message': 'That cannot be done now.'}" : pattern);
        set_vars((char[]){*name, '\0'}, 1);
    }
    assert_refused(say(ada, "%s", CRACK), "wrong_input");
    assert_fits(say(ada, "%s, 'input': 'secondary'", CRACK),
                "{'reason': 'cooldown', 'detail': {'remaining_ms': 5000}}");
    pass_ms(5000);
    assert_refused(say(ada, "%s, 'input': 'secondary'", CRACK), "no_room");
    act("ada", "{'type': 'take', 'item': 'lamp'}");
    assert_refused(say(ada, "%s, 'input': 'secondary'", CRACK), "not_enough");
    assert_int_equal(count_of("ada", "cutter"), 0);
    act("ada", "{'type': 'give', 'item': 'wire'}");
    assert_fits(say(ada, "%s, 'input': 'secondary'", CRACK),
                "{'ok': true, 'phase': 'finished', 'outcome': 'completed'}");
    assert_int_equal(count_of("ada", "cutter"), 4);
}

TEST(validation_levels_skip_their_checks) {
    stage_open("", "'objects': [{'id': 'door', 'interactable': 'sealed_door', 'pos': [0, 0, 50]}]");
    struct actor *server = host("server");
    const char *pry = "'type': 'interact', 'player': 'ada', 'object': 'door', 'option': 'pry'";
    assert_refused(say(server, "%s", pry), "not_joined");
    say(server, "'type': 'join', 'player': 'ada', 'room': 'r'");
    assert_refused(say(server, "%s", pry), "out_of_reach");
    assert_refused(say(server, "%s, 'validation': 'no_geometry'", pry), "condition_failed");
    assert_refused(say(server, "%s, 'validation': 'off', 'input': 'secondary'", pry),
                   "wrong_input");
    assert_ok(say(server, "%s, 'validation': 'off'", pry));
    pass_ms(3001);
    assert_fits(object_read("door"), "{'state': 'open'}");
}

TEST(a_press_has_a_tolerance_that_a_prompt_has_not) {
    stage_open("", "'objects': [{'id': 'lever', 'interactable': 'lever', 'pos': [0, 0, 2.3]}]");
    struct actor *ada = join("ada");
    assert_fits(seen(ada, "lever"), "{'visible': false, 'reason': 'out_of_reach', 'rows': "
                                    "[{'option': 'pull', 'usable': true}]}");
    assert_ok(press(ada, "lever", "pull"));
}

TEST(reach_may_ignore_height_and_an_effect_may_lengthen_it) {
    const char *more = "'effects': [{'id': 'long', 'interactor': {'reach_m': 3}}]";
    stage_open(more, "'objects': [{'id': 'lever', 'interactable': 'lever', 'pos': [0, 9, 3]}]");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'apply_effect', 'effect': 'long'}");
    assert_refused(press(ada, "lever", "pull"), "out_of_reach");
    edit(more, "'rules': {'interactor': {'reach_metric': 'flat'}}, 'objects': [{'id': 'lever', "
               "'interactable': 'lever', 'pos': [0, 9, 3]}]");
    assert_heard(ada, "'type': 'rules', 'rules': {'interactor': {'reach_metric': 'flat'}}");
    assert_ok(press(ada, "lever", "pull"));
    act("ada", "{'type': 'remove_effect', 'effect': 'long'}");
    assert_fits(press(ada, "lever", "push"),
                "{'reason': 'out_of_reach', 'detail': {'distance_m': 2.85}}");
}

TEST(a_shut_door_hides_a_crate_but_not_what_is_attached_to_it) {
    stage_open(
        "",
        "'objects': [{'id': 'door', 'interactable': 'shutter', 'pos': [0, 0, 1]},"
        " {'id': 'crate', 'interactable': 'crate', 'pos': [0, 0, 2]},"
        " {'id': 'handle', 'interactable': 'lever', 'pos': [0, 0, 1.3], 'attached_to': 'door'}]");
    struct actor *ada = join("ada");
    assert_refused(press(ada, "crate", "search"), "no_sight");
    assert_ok(press(ada, "handle", "pull"));
    act_on_room("{'type': 'set_state', 'object': 'door', 'state': 'open'}");
    assert_ok(press(ada, "crate", "search"));
    act_on_room("{'type': 'set_state', 'object': 'door', 'state': 'closed'}");
    assert_heard(ada,
                 "'type': 'use', 'object': 'crate', 'outcome': 'cancelled', 'cause': 'no_sight'");
}

TEST(with_view_sight_the_camera_limits_prompts_alone) {
    stage_open("", "'rules': {'movement': 'trusted', 'interactor': {'sight': 'view'}},"
                   "'solids': [{'pos': [0, 0, -1], 'shape': {'box': [9, 9, 0.2]}}],"
                   "'objects': [{'id': 'lever', 'interactable': 'lever', 'pos': [0, 0, 1]}]");
    struct actor *ada = join("ada");
    say(ada, "'type': 'move', 'pos': [0, 0, 0], 'camera': [0, 2, -0.5]");
    assert_fits(seen(ada, "lever"), "{'usable': true}");
    say(ada, "'type': 'move', 'pos': [0, 0, 0], 'camera': [0, 2, -3]");
    assert_fits(seen(ada, "lever"), "{'usable': false, 'reason': 'no_sight'}");
    assert_ok(press(ada, "lever", "pull"));
}

TEST(explain_gives_what_a_press_gives) {
    stage_open("", "'objects': [{'id': 'door', 'interactable': 'sealed_door', 'pos': [0, 0, 3]},"
                   " {'id': 'lever', 'interactable': 'lever', 'pos': [0, 0, 1]}]");
    join("ada");
    assert_fits(admin((struct command){COMMAND_EXPLAIN, .player = "ada"}),
                "{'explanations': [{'option': 'pull', 'reason': null}, {'option': 'push', "
                "'reason': 'no_option'},"
                " {'option': 'pry', 'reason': 'out_of_reach', 'detail': {'distance_m': 2.9, "
                "'limit_m': 2.25}}]}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(checks_fail_in_order_as_each_is_mended),
        stage_test(validation_levels_skip_their_checks),
        stage_test(a_press_has_a_tolerance_that_a_prompt_has_not),
        stage_test(reach_may_ignore_height_and_an_effect_may_lengthen_it),
        stage_test(a_shut_door_hides_a_crate_but_not_what_is_attached_to_it),
        stage_test(with_view_sight_the_camera_limits_prompts_alone),
        stage_test(explain_gives_what_a_press_gives),
    };
    return cmocka_run_group_tests_name("rules/press", tests, NULL, NULL);
}
