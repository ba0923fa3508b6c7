#include "unit/rules/stage.h"

static const char DOOR[] =
    "'objects': [{'id': 'door', 'interactable': 'sealed_door', 'pos': [0, 0, 1]}]";

static struct actor *prying(const char *id) {
    struct actor *actor = join(id);
    if (!count_of(id, "pry_bar")) act(id, "{'type': 'give', 'item': 'pry_bar'}");
    say(actor, "'type': 'select', 'slot': 0");
    move(actor, 0, 0, 0);
    assert_fits(press(actor, "door", "pry"), "{'ok': true, 'phase': 'acting'}");
    return actor;
}

static const char *phases(const struct actor *actor) {
    return heard_all(actor, "'type': 'use'", "phase");
}

TEST(a_hold_commits_on_time_and_never_early) {
    stage_open("", DOOR);
    struct actor *bo = join("bo");
    prying("ada");
    assert_fits(object_read("door"), "{'users': ['ada']}");
    pass_ms(3000);
    assert_string_equal(phases(bo), "started acting");
    pass_ms(1);
    assert_string_equal(phases(bo), "started acting committed finished");
    assert_heard(bo, "'type': 'objects', 'set': [{'state': 'open', 'users': []}]");
}

static void assert_cancelled(struct actor *watcher, const char *cause) {
    assert_heard(watcher, "'type': 'use', 'outcome': 'cancelled', 'cause': '%s'", cause);
    pass_ms(4000);
    assert_unheard(watcher, "'type': 'use', 'phase': 'committed'");
    assert_fits(object_read("door"), "{'state': 'sealed', 'users': []}");
    forget(watcher);
}

TEST(every_cause_cancels_and_frees_the_claim) {
    stage_open("", DOOR);
    struct actor *bo = join("bo");
    say(prying("ada"), "'type': 'release'");
    assert_cancelled(bo, "release");
    say(prying("ada"), "'type': 'cancel', 'cause': 'damage'");
    assert_cancelled(bo, "damage");
    prying("ada");
    act("ada", "{'type': 'adjust', 'attribute': 'oxygen', 'by': -1}");
    assert_unheard(bo, "'phase': 'finished'");
    act("ada", "{'type': 'adjust', 'attribute': 'health', 'by': -1}");
    assert_cancelled(bo, "damage");
    say(prying("ada"), "'type': 'select', 'slot': null");
    assert_cancelled(bo, "condition_failed");
    move(prying("ada"), 0, 0, -9);
    assert_cancelled(bo, "out_of_reach");
    hang_up(prying("ada"));
    assert_cancelled(bo, "left");
    say(prying("ada"), "'type': 'leave'");
    assert_cancelled(bo, "left");
    prying("ada");
    admin((struct command){COMMAND_FORCE_RELEASE, .player = "ada"});
    assert_cancelled(bo, "admin");

    prying("ada");
    act_on_room("{'type': 'set_state', 'object': 'door', 'state': 'open'}");
    act_on_room("{'type': 'set_state', 'object': 'door', 'state': 'sealed'}");
    assert_cancelled(bo, "no_option");
    prying("ada");
    forget(bo);
    act_on_room("{'type': 'remove', 'object': 'door'}");
    assert_heard(bo, "'type': 'use', 'cause': 'no_object'");
    assert_string_equal(heard_all(bo, "", "type"), "use objects");
}

TEST(drift_counts_only_once_positions_have_caught_up) {
    stage_open("", DOOR);
    struct actor *ada = prying("ada");
    pass_ms(200);
    move(ada, 0.5, 0, 0);
    pass_ms(100);
    move(ada, 0.59, 0, 0);
    assert_unheard(ada, "'phase': 'finished'");
    move(ada, 0.61, 0, 0);
    assert_cancelled(ada, "move");
}

TEST(what_is_not_listed_does_not_cancel) {
    stage_open("", DOOR);
    struct actor *ada = prying("ada");
    say(ada, "'type': 'cancel', 'cause': 'ability'");
    say(ada, "'type': 'close'");
    act("ada", "{'type': 'apply_effect', 'effect': 'stunned'}");
    pass_ms(3001);
    assert_heard(ada, "'outcome': 'completed'");
}

TEST(dropping_what_a_hold_will_consume_cancels_it) {
    stage_open("'interactables': [{'id': 'forge', 'options': [{'id': 'smelt', 'duration_ms': 1000,"
               " 'actions': [{'type': 'give', 'item': 'core'}, {'type': 'take', 'item': 'wire'}]}],"
               " 'on': {'cancel:smelt': [{'type': 'cue', 'name': 'fizzle'}]}}]",
               "'objects': [{'id': 'forge', 'interactable': 'forge', 'pos': [0, 0, 1]}]");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'wire'}");
    press(ada, "forge", "smelt");
    say(ada, "'type': 'drop', 'instance': '%s'", instance_of("ada", "wire"));
    assert_heard(ada, "'outcome': 'cancelled', 'cause': 'not_enough'");
    assert_heard(ada, "'type': 'cue', 'name': 'fizzle', 'object': 'forge'");
    pass_ms(2000);
    assert_int_equal(total_of("core"), 0);
}

static struct actor *kicking(const char *more) {
    stage_open(more, "'objects': [{'id': 'door', 'interactable': 'locked_door', 'pos': [0, 0, 2], "
                     "'yaw_deg': 180, 'state': 'closed'}]");
    struct actor *ada = join("ada");
    assert_ok(
        say(ada, "'type': 'interact', 'object': 'door', 'option': 'kick', 'input': 'secondary'"));
    return ada;
}

TEST(an_approach_comes_before_acting_and_the_commit_before_the_end) {
    struct actor *ada = kicking("");
    assert_heard(ada, "'phase': 'moving', 'side': 'front'");
    say(ada, "'type': 'move', 'pos': [0, 0, 1.2], 'look': [1, 0, 1]");
    assert_string_equal(phases(ada), "started moving");
    say(ada, "'type': 'move', 'pos': [0, 0, 1.2], 'look': [0, 0, 1]");
    assert_heard(ada, "'phase': 'acting', 'duration_ms': 900, 'commit_ms': 400, 'payload': "
                      "{'animation': 'kick'}");
    assert_fits(heard(ada, "'type': 'character'"), "{'tags': ['Block.Move']}");
    say(ada, "'type': 'release'");
    pass_ms(401);
    assert_fits(object_read("door"), "{'state': 'open', 'users': ['ada']}");
    pass_ms(500);
    assert_string_equal(phases(ada), "started moving arrived acting committed finished");
    assert_fits(heard(ada, "'type': 'character'"), "{'tags': []}");
}

TEST(ending_early_after_the_commit_counts_as_completed) {
    struct actor *ada = kicking("");
    move(ada, 0, 0, 1.2);
    pass_ms(500);
    say(ada, "'type': 'cancel', 'cause': 'ability'");
    assert_heard(ada, "'phase': 'finished', 'outcome': 'completed'");
}

TEST(an_approach_stalls_or_times_out) {
    struct actor *ada = kicking("");
    pass_ms(1999);
    assert_unheard(ada, "'phase': 'finished'");
    pass_ms(1);
    assert_heard(ada, "'cause': 'stalled'");
    say(ada, "'type': 'interact', 'object': 'door', 'option': 'kick', 'input': 'secondary'");
    for (int second = 1; second <= 10; second++) {
        move(ada, 0, 0, 0.05 * second);
        pass_ms(1000);
    }
    assert_string_equal(heard_all(ada, "'phase': 'finished'", "cause"), "stalled timeout");
}

TEST(a_parallel_approach_acts_at_once_and_server_only_says_nothing_of_it) {
    struct actor *ada =
        kicking("'interactables': [{'id': 'locked_door', 'states': ['closed'], 'params': {'key': "
                "'vault_key'},"
                " 'sides': [{'id': 'front', 'spot': [0, 0, 0.8]}], 'options': [{'id': 'kick', "
                "'input': 'secondary',"
                " 'approach': 'parallel', 'duration_ms': 1000, 'server_only': true}]}]");
    pass_ms(500);
    move(ada, 0, 0, 0.6);
    move(ada, 0, 0, 1.2);
    pass_ms(501);
    assert_string_equal(phases(ada), "started moving arrived committed finished");
}

static const char TERMINAL[] = "'vars': {'air': 90}, 'objects': [{'id': 'air', 'interactable': "
                               "'air_terminal', 'pos': [0, 0, 1], 'yaw_deg': 180}]";

TEST(a_channel_commits_when_full_and_cancels_when_empty) {
    stage_open("", TERMINAL);
    struct actor *ada = join("ada"), *bo = join("bo");
    press(ada, "air", "refill");
    pass_ms(1000);
    say(ada, "'type': 'release'");
    assert_fits(player_read("ada"), "{'attributes': {'oxygen': 60}}");
    press(ada, "air", "refill");
    pass_ms(2000);
    assert_heard(ada, "'outcome': 'completed'");
    assert_fits(press(ada, "air", "refill"), "{'reason_tag': 'Tank.Full'}");
    press(bo, "air", "refill");
    pass_ms(2000);
    assert_heard(bo, "'player': 'bo', 'outcome': 'cancelled', 'cause': 'source_empty'");
    assert_fits(player_read("bo"), "{'attributes': {'oxygen': 70}}");
    assert_fits(room_read("r"), "{'vars': {'air': 0}}");
}

TEST(a_channel_that_fills_and_empties_together_commits) {
    stage_open("", TERMINAL);
    struct actor *ada = join("ada");
    act_on_room("{'type': 'adjust', 'var': 'air', 'scope': 'room', 'to': 60}");
    press(ada, "air", "refill");
    pass_ms(4000);
    assert_heard(ada, "'outcome': 'completed'");
}

static const char CRATE[] =
    "'objects': [{'id': 'crate', 'interactable': 'crate', 'pos': [0, 0, 1], 'contents': [{'item': "
    "'wire', 'count': 13}],"
    " 'on': {'end:search': [{'type': 'adjust', 'var': 'closings', 'by': 1}]}}]";

static void open_crate(struct actor *actor) {
    assert_ok(press(actor, "crate", "search"));
    pass_ms(1001);
}

TEST(a_container_stays_open_until_closed_left_or_idle) {
    stage_open("", CRATE);
    struct actor *ada = join("ada"), *bo = join("bo");
    open_crate(ada);
    assert_heard(
        ada, "'type': 'container', 'object': 'crate', 'instances': [{'count': 10}, {'count': 3}]");
    assert_unheard(bo, "'type': 'container'");
    say(ada, "'type': 'release'");
    move(ada, 1, 0, 0);
    pass_ms(100000);
    say(ada, "'type': 'select', 'slot': 1");
    pass_ms(119999);
    assert_refused(press(bo, "crate", "search"), "occupied");
    pass_ms(1);
    assert_heard(ada, "'outcome': 'completed', 'cause': 'timeout'");

    open_crate(ada);
    move(ada, 9, 0, 0);
    assert_heard(ada, "'outcome': 'completed', 'cause': 'out_of_reach'");
    open_crate(bo);
    say(bo, "'type': 'close'");
    assert_fits(object_read("crate"), "{'users': [], 'vars': {'closings': 3}}");
}

TEST(a_dialogue_offers_what_the_player_can_choose_and_ends) {
    stage_open("", "'objects': [{'id': 'npc', 'interactable': 'quartermaster', 'pos': [0, 0, 1], "
                   "'on': {'end:talk': [{'type': 'cue', 'name': 'wave'}]}}]");
    struct actor *ada = join("ada");
    assert_refused(say(ada, "'type': 'choose', 'choice': 'bye'"), "no_option");
    assert_fits(press(ada, "npc", "talk"), "{'phase': 'open'}");
    assert_ok(press(join("bo"), "npc", "talk"));
    assert_heard(ada, "'type': 'dialogue', 'node': 'greet', 'choices': [{'id': 'bye'}]");
    assert_refused(say(ada, "'type': 'choose', 'choice': 'trade'"), "condition_failed");
    act("ada", "{'type': 'give', 'item': 'wire', 'count': 3}, {'type': 'give', 'item': 'lamp', "
               "'count': 4}");
    assert_heard(ada, "'type': 'dialogue', 'choices': [{'id': 'trade'}, {'id': 'bye'}]");
    assert_refused(say(ada, "'type': 'choose', 'choice': 'trade'"), "no_room");
    assert_int_equal(count_of("ada", "wire"), 3);
    act("ada", "{'type': 'take', 'item': 'lamp'}");
    assert_ok(say(ada, "'type': 'choose', 'choice': 'trade'"));
    assert_heard(ada, "'type': 'dialogue', 'node': 'thanks'");
    assert_ok(say(ada, "'type': 'choose', 'choice': 'bye'"));
    assert_heard(ada, "'type': 'cue', 'name': 'wave'");
    assert_fits(object_read("npc"), "{'users': ['bo']}");
}

TEST(a_retried_press_tells_the_present_truth) {
    stage_open("", DOOR);
    const char *pry = "'type': 'interact', 'object': 'door', 'option': 'pry', 'idempotency_key'";
    struct actor *ada = prying("ada");
    say(ada, "'type': 'release'");
    say(ada, "%s: 'first'", pry);
    assert_fits(say(ada, "%s: 'first'", pry), "{'ok': true, 'phase': 'acting'}");
    assert_refused(say(ada, "'type': 'drop', 'instance': 'x', 'idempotency_key': 'first'"),
                   "key_reused");
    crash(0);
    ada = join("ada");
    assert_fits(say(ada, "%s: 'first'", pry), "{'phase': 'finished', 'outcome': 'cancelled'}");
    say(ada, "%s: 'second'", pry);
    pass_ms(3001);
    crash(0);
    assert_fits(say(join("ada"), "%s: 'second'", pry),
                "{'phase': 'finished', 'outcome': 'completed'}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_hold_commits_on_time_and_never_early),
        stage_test(every_cause_cancels_and_frees_the_claim),
        stage_test(drift_counts_only_once_positions_have_caught_up),
        stage_test(what_is_not_listed_does_not_cancel),
        stage_test(dropping_what_a_hold_will_consume_cancels_it),
        stage_test(an_approach_comes_before_acting_and_the_commit_before_the_end),
        stage_test(ending_early_after_the_commit_counts_as_completed),
        stage_test(an_approach_stalls_or_times_out),
        stage_test(a_parallel_approach_acts_at_once_and_server_only_says_nothing_of_it),
        stage_test(a_channel_commits_when_full_and_cancels_when_empty),
        stage_test(a_channel_that_fills_and_empties_together_commits),
        stage_test(a_container_stays_open_until_closed_left_or_idle),
        stage_test(a_dialogue_offers_what_the_player_can_choose_and_ends),
        stage_test(a_retried_press_tells_the_present_truth),
    };
    return cmocka_run_group_tests_name("rules/use", tests, NULL, NULL);
}
