/* Downtime, and a system's clock that jumps during a run or between two. */
#include "unit/rules/stage.h"

static const int64_t HOUR_MS = 3600000, DAY_MS = 86400000;

static void (*const stops[])(int64_t down_ms) = {crash, restart};

static bool has_place(const char *player) {
    return fits(player_read(player), "{'room': 'r'}");
}

TEST(downtime_costs_nobody_their_place) {
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        stage_open("", "");
        join("here");
        hang_up(join("away"));
        pass_ms(29000);
        for (int again = 0; again < 3; again++) {
            stops[i](again == 1 ? -HOUR_MS : HOUR_MS);
            assert_true(has_place("here") && has_place("away"));
        }
        pass_ms(29999); /* Long enough for the room to unload, which renews nothing. */
        assert_true(has_place("here") && has_place("away"));
        pass_ms(1);
        assert_false(has_place("here") || has_place("away"));
        stage_close(NULL);
    }
}

TEST(a_slow_stop_costs_nobody_their_place) {
    stage_open("", "'rules': {'rejoin_ms': 1000}");
    struct actor *ada = join("ada");
    app_wind_down(stage_app());
    hang_up(ada);
    pass_ms(5000);
    restart(0);
    assert_true(has_place("ada"));
}

TEST(an_empty_room_expires_by_running_time) {
    stage_open("", "");
    struct actor *ada = hello("ada");
    assert_ok(say(ada, "'type': 'join', 'room': 'mine', 'layout': 'station'"));
    assert_ok(say(ada, "'type': 'leave'"));
    pass_ms(100000);
    restart(40 * DAY_MS);
    pass_ms(2000);
    restart(-40 * DAY_MS);
    pass_ms(600000 - 102000 - 1);
    assert_non_null(room_read("mine"));
    pass_ms(1);
    assert_null(room_read("mine"));
}

static void order_wire(void) {
    struct actor *shop = host("shop");
    assert_ok(say(shop, "'type': 'join', 'player': 'ada', 'room': 'r'"));
    assert_ok(say(shop, "'type': 'act', 'player': 'ada', 'idempotency_key': 'order', "
                        "'actions': [{'type': 'give', 'item': 'wire'}]"));
}

TEST(pruning_waits_out_a_jump) {
    for (size_t i = 0; i < 2 * COUNT_OF(stops); i++) {
        void (*stop)(int64_t) = stops[i / 2];
        int64_t during_ms = i % 2 ? 40 * DAY_MS : 0;
        stage_open("", "");
        hang_up(hello("guest"));
        order_wire();
        jump_clock(during_ms);
        pass_ms(12000);
        stop(40 * DAY_MS - during_ms);
        pass_ms(12000);
        stop(0); /* A restart does not make the wrong time believed. */
        pass_ms(12000);
        stop(-40 * DAY_MS);
        order_wire();
        assert_int_equal(count_of("ada", "wire"), 1);
        assert_non_null(player_read("guest"));
        pass_ms(50000);
        assert_null(player_read("guest"));
        stage_close(NULL);
    }
}

TEST(what_is_stamped_while_the_clock_is_behind_is_not_old) {
    stage_open("", "");
    pass_ms(120000);
    restart(-40 * DAY_MS);
    hang_up(hello("guest"));
    order_wire();
    pass_ms(20000);
    restart(40 * DAY_MS);
    pass_ms(20000);
    order_wire();
    assert_int_equal(count_of("ada", "wire"), 1);
    assert_non_null(player_read("guest"));
}

static const char DEADLINES[] =
    "'effects': [{'id': 'brief', 'tags': ['Brief'], 'duration_ms': 60000},"
    " {'id': 'lasting', 'tags': ['Lasting']}],"
    "'items': [{'id': 'horn', 'use': {'cooldown_ms': 60000, 'actions': []}}],"
    "'interactables': [{'id': 'bell', 'options': [{'id': 'ring', 'cooldown_ms': 60000}]}]";
static const char DEADLINE_ROOM[] =
    "'rules': {'movement': 'trusted', 'ground_expire_ms': 60000, 'rejoin_ms': 600000},"
    "'objects': [{'id': 'bell', 'interactable': 'bell', 'pos': [1, 0, 0]},"
    " {'id': 'bar', 'item': 'pry_bar', 'pos': [0, 0, 1], 'respawn_ms': 60000}]";

static const cJSON *blow_horn(struct actor *ada) {
    return say(ada, "'type': 'use_item', 'instance': '%s'", instance_of("ada", "horn"));
}

/* One of each kind, all due in a minute. */
static void set_deadlines(void) {
    stage_open(DEADLINES, DEADLINE_ROOM);
    struct actor *ada = join("ada");
    assert_ok(act("ada", "{'type': 'give', 'item': 'horn'},"
                         "{'type': 'give', 'item': 'core', 'to': {'type': 'ground'}},"
                         "{'type': 'apply_effect', 'effect': 'brief'},"
                         "{'type': 'apply_effect', 'effect': 'lasting'},"
                         "{'type': 'after', 'ms': 60000, 'actions':"
                         " [{'type': 'adjust', 'var': 'rung', 'scope': 'player', 'by': 1}]}"));
    assert_ok(blow_horn(ada));
    assert_ok(press(ada, "bell", "ring"));
    assert_ok(press(ada, "bar", "pick_up"));
}

static void assert_deadlines_pass_in(int64_t ms) {
    struct actor *ada = join("ada");
    pass_ms(ms - 1);
    assert_refused(blow_horn(ada), "cooldown");
    assert_refused(press(ada, "bell", "ring"), "cooldown");
    assert_fits(player_read("ada"), "{'effects': {'brief': 1}, 'vars': {'rung': null}}");
    assert_true(total_of("core") == 1 && !object_read("bar"));
    pass_ms(1);
    assert_ok(blow_horn(ada));
    assert_ok(press(ada, "bell", "ring"));
    assert_fits(player_read("ada"), "{'tags': ['Lasting'], 'vars': {'rung': 1}}");
    assert_true(total_of("core") == 0 && object_read("bar"));
    stage_close(NULL);
}

TEST(a_clock_that_went_back_stretches_no_deadline) {
    set_deadlines();
    pass_ms(4321);
    restart(-HOUR_MS);
    assert_deadlines_pass_in(60000 - 4321);

    set_deadlines();
    pass_ms(45000); /* While idle, the time is saved every ten seconds. */
    crash(-HOUR_MS);
    crash(-1);
    assert_deadlines_pass_in(20000);

    set_deadlines();
    jump_clock(-HOUR_MS);
    pass_ms(5000);
    restart(15000);
    assert_deadlines_pass_in(40000);
}

TEST(a_jump_during_a_run_moves_no_deadline) {
    set_deadlines();
    jump_clock(40 * DAY_MS);
    assert_deadlines_pass_in(60000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(downtime_costs_nobody_their_place),
        stage_test(a_slow_stop_costs_nobody_their_place),
        stage_test(an_empty_room_expires_by_running_time),
        stage_test(pruning_waits_out_a_jump),
        stage_test(what_is_stamped_while_the_clock_is_behind_is_not_old),
        stage_test(a_clock_that_went_back_stretches_no_deadline),
        stage_test(a_jump_during_a_run_moves_no_deadline),
    };
    return cmocka_run_group_tests_name("rules/clocks", tests, NULL, NULL);
}
