#include "unit/rules/stage.h"

#include "base/hash.h"
#include "base/text.h"

static const char THREE_LEVERS[] =
    "'objects': [{'id': 'behind', 'interactable': 'lever', 'pos': [0, 0, -0.6]},"
    " {'id': 'aslant', 'interactable': 'lever', 'pos': [0.7, 0, 1]},"
    " {'id': 'ahead', 'interactable': 'lever', 'pos': [0, 1, 1.8]},"
    " {'id': 'plate', 'interactable': 'lever', 'pos': [-1.9, 0, 0], 'trigger': {'box': [4, 1, 1]}},"
    " {'id': 'far', 'interactable': 'lever', 'pos': [0, 0, 9]}]";

static const char *focus_with(struct actor *actor, const char *detection) {
    say(actor, "'type': 'configure', 'detection': '%s'", detection);
    return json_text(heard(actor, "'type': 'view'"), "focus", "none");
}

TEST(each_detection_mode_picks_its_focus) {
    stage_open("", THREE_LEVERS);
    struct actor *ada = join("ada");
    assert_fits(heard(ada, "'type': 'view'"),
                "{'focus': 'aslant', 'near': [{'object': 'aslant'}, {'object': 'ahead'}, "
                "{'object': 'behind'}, {'object': 'plate'}]}");
    assert_string_equal(focus_with(ada, "nearest"), "behind");
    assert_string_equal(focus_with(ada, "aim"), "ahead");
    assert_string_equal(focus_with(ada, "overlap"), "plate");
    move(ada, 0.5, 0, 0);
    assert_string_equal(focus_with(ada, "overlap"), "none");
    assert_string_equal(focus_with(ada, "aim"), "none");
}

TEST(aiming_at_a_part_counts_for_its_parent) {
    stage_open(
        "'interactables': [{'id': 'knob'}]",
        "'objects': [{'id': 'lever', 'interactable': 'lever', 'pos': [1, 0, 1]},"
        " {'id': 'knob', 'interactable': 'knob', 'pos': [0, 1.4, 1], 'attached_to': 'lever'}]");
    assert_string_equal(focus_with(join("ada"), "aim"), "lever");
}

TEST(ties_go_to_the_lower_id_and_only_the_nearest_32_are_listed) {
    struct buffer layout = {0};
    buffer_add_text(&layout, "'objects': [{'id': 'zz', 'item': 'wire', 'pos': [0, 0, 0.5]}");
    for (int i = 49; i >= 10; i--)
        buffer_format(&layout, ", {'id': 'w%d', 'item': 'wire', 'pos': [0, 0, 1]}", i);
    buffer_add_text(&layout, "]");
    stage_open("", buffer_text(&layout));
    buffer_free(&layout);
    const cJSON *near = json_get(heard(join("ada"), "'type': 'view', 'focus': 'zz'"), "near");
    assert_int_equal(cJSON_GetArraySize(near), 32);
    assert_fits(cJSON_GetArrayItem(near, 1), "{'object': 'w10'}");
    assert_fits(cJSON_GetArrayItem(near, 31), "{'object': 'w40'}");
}

TEST(a_view_is_sent_only_when_it_changes_or_is_asked_for) {
    stage_open("", "'objects': [{'id': 'lever', 'interactable': 'lever', 'pos': [0, 0, 1]}]");
    struct actor *ada = join("ada"), *bo = join("bo");
    forget(ada);
    move(ada, 0.1, 0, 0);
    pass_ms(500);
    assert_unheard(ada, "'type': 'view'");
    press(bo, "lever", "pull");
    pass_ms(100);
    assert_heard(ada, "'type': 'view', 'near': [{'rows': [{'option': 'push'}]}]");

    say(ada, "'type': 'configure', 'tracking': 'on_demand'");
    forget(ada);
    press(bo, "lever", "push");
    pass_ms(100);
    assert_fits(
        seen(ada, "lever"),
        "{'visible': true, 'usable': false, 'rows': [{'option': 'pull', 'reason': 'cooldown'}]}");
    assert_unheard(ada, "'type': 'view'");
    pass_ms(500);
    assert_fits(heard(bo, "'type': 'view'"), "{'near': [{'usable': true}]}");
}

static const char PANEL[] =
    "'interactables': [{'id': 'panel', 'anchor': [0, 2, 1], 'options': ["
    " {'id': 'b'}, {'id': 'a'}, {'id': 'locked', 'priority': 9, 'usable': [{'type': 'has_tag', "
    "'tag': 'No', 'reason_tag': 'T'}]},"
    " {'id': 'grey', 'input': 'secondary', 'usable': [{'type': 'all', 'of': [{'type': 'has_item', "
    "'item': 'wire', 'reason_tag': 'Need', 'verb': 'No wire'}]}]},"
    " {'id': 'mute', 'input': 'secondary', 'priority': 1, 'usable': [{'type': 'has_tag', 'tag': "
    "'No'}]},"
    " {'id': 'mend', 'input': 'tertiary', 'verb': 'Mend', 'duration_ms': 900,"
    "  'variants': [{'when': [{'type': 'has_item', 'item': 'cutter'}], 'verb': 'Weld', "
    "'duration_ms': 200}]},"
    " {'id': 'peek', 'input': 'quaternary', 'visible': [{'type': 'client', 'name': 'on_screen'}, "
    "{'type': 'client', 'name': 'menu', 'not': true}],"
    "  'usable': [{'type': 'distance', 'max_m': 0.1, 'validate': false, 'reason_tag': "
    "'Closer'}]}]}]";

TEST(each_input_shows_its_best_row) {
    stage_open(
        PANEL,
        "'objects': [{'id': 'panel', 'interactable': 'panel', 'pos': [0, 0, 1], 'yaw_deg': 90}]");
    struct actor *ada = join("ada");
    assert_fits(seen(ada, "panel"),
                "{'anchor': [1, 2, 1], 'usable': true, 'rows': [{'option': 'a', 'usable': true, "
                "'hold': false},"
                " {'option': 'grey', 'usable': false, 'verb': 'No wire', 'reason': "
                "'condition_failed', 'reason_tag': 'Need'},"
                " {'verb': 'Mend', 'duration_ms': 900, 'hold': true},"
                " {'option': 'peek', 'reason_tag': 'Closer', 'client': ['on_screen', '!menu']}]}");
    assert_ok(
        say(ada, "'type': 'interact', 'object': 'panel', 'option': 'peek', 'input': 'quaternary'"));

    act("ada", "{'type': 'give', 'item': 'cutter'}");
    assert_fits(heard(ada, "'type': 'view'"), "{'near': [{'rows': [{}, {}, {'option': 'mend', "
                                              "'verb': 'Weld', 'duration_ms': 200}, {}]}]}");
    say(ada, "'type': 'interact', 'object': 'panel', 'option': 'mend', 'input': 'tertiary'");
    pass_ms(201);
    assert_heard(ada, "'type': 'use', 'option': 'mend', 'outcome': 'completed'");
}

TEST(a_usable_object_takes_the_focus_from_a_nearer_greyed_one) {
    stage_open("", "'objects': [{'id': 'door', 'interactable': 'sealed_door', 'pos': [0, 0, 1.5]},"
                   " {'id': 'bar', 'item': 'pry_bar', 'pos': [0, 0, -1.9]}]");
    struct actor *ada = join("ada");
    assert_heard(ada, "'type': 'view', 'focus': 'bar'");
    act("ada", "{'type': 'give', 'item': 'lamp', 'count': 4}");
    assert_fits(heard(ada, "'type': 'view'"), "{'focus': 'door', 'near': [{'rows': [{'verb': "
                                              "'Locked'}]}, {'rows': [{'reason': 'no_room'}]}]}");
    act("ada", "{'type': 'apply_effect', 'effect': 'stunned'}");
    assert_fits(heard(ada, "'type': 'view'"),
                "{'focus': null, 'near': [{'reason': 'blocked_tag', 'rows': []}, {}]}");
    pass_ms(2100);
    assert_fits(heard(ada, "'type': 'view'"), "{'focus': 'door'}");
}

static uint64_t roll(uint64_t *seed, uint64_t sides) {
    return (*seed = hash_integer(*seed, 1)) % sides;
}

/* Presses one row of the view that was last sent, and returns whether it was called usable. */
static bool press_a_row(struct actor *actor, uint64_t *seed) {
    const cJSON *view = heard(actor, "'type': 'view'"), *list = json_get(view, "near");
    assert_true(cJSON_Compare(
        list, json_get(json_get(say(actor, "'type': 'refresh'"), "view"), "near"), true));
    const cJSON *near = cJSON_GetArrayItem(list, (int)roll(seed, 2));
    const cJSON *row = cJSON_GetArrayItem(json_get(near, "rows"), (int)roll(seed, 3) / 2);
    if (!row || !json_bool(near, "visible", false)) return false;
    const cJSON *reply = say(
        actor, "'type': 'interact', 'object': '%s', 'option': '%s', 'input': '%s'",
        json_text(near, "object", ""), json_text(row, "option", ""), json_text(row, "input", ""));
    assert_string_equal(json_text(reply, "reason", "usable"), json_text(row, "reason", "usable"));
    return json_bool(row, "usable", false);
}

TEST(what_a_view_calls_usable_is_never_refused) {
    static const char *const gifts[] = {
        "{'type': 'give', 'item': 'vault_key'}",
        "{'type': 'give', 'item': 'pry_bar'}",
        "{'type': 'give', 'item': 'drum', 'count': 5}",
        "{'type': 'apply_effect', 'effect': 'stunned'}",
        "{'type': 'move_items', 'from': {'type': 'carried'}, 'to': {'type': 'ground'}, 'count': 1}",
    };
    static const char *const names[] = {"ada", "bo", "cy"};
    stage_open("", "");
    admin((struct command){COMMAND_DELETE_ROOM, .room = "r"});
    admin((struct command){COMMAND_CREATE_ROOM, .room = "r", .layout = "station"});
    struct actor *actors[] = {join(names[0]), join(names[1]), join(names[2])};
    int usable = 0;
    for (uint64_t step = 0, seed = 1; step < 900; step++) {
        size_t who = roll(&seed, 3);
        const cJSON *objects = json_get(room_read("r"), "objects");
        struct vec3 pos = {0};
        json_vec3(
            cJSON_GetArrayItem(objects, (int)roll(&seed, (uint64_t)cJSON_GetArraySize(objects))),
            "pos", &pos);
        char jump[128];
        text_format(jump, sizeof jump, "{'type': 'teleport', 'pos': [%g, 0, %g], 'yaw_deg': %d}",
                    pos.x + (double)roll(&seed, 40) / 10 - 2,
                    pos.z + (double)roll(&seed, 40) / 10 - 2, (int)roll(&seed, 360));
        if (roll(&seed, 4)) act(names[who], jump);
        if (!roll(&seed, 6)) act(names[who], gifts[roll(&seed, COUNT_OF(gifts))]);
        if (!roll(&seed, 6)) say(actors[who], "'type': 'select', 'slot': %d", (int)roll(&seed, 4));
        if (!roll(&seed, 200)) admin((struct command){COMMAND_RESET_ROOM, .room = "r"});
        pass_ms(100 * (1 + (int64_t)roll(&seed, 9)));
        /* The view that was sent may be up to a tick old. */
        say(actors[who], "'type': 'configure', 'tracking': 'continuous'");
        usable += press_a_row(actors[who], &seed);
    }
    assert_in_range(usable, 100, 900);
    assert_string_equal(faults(), "");
}

TEST(a_prompt_follows_what_lies_in_a_distant_zone) {
    stage_open("'interactables': [{'id': 'furnace', 'shape': {'sphere': 0.3}, 'options': [{'id': "
               "'burn', 'verb': 'Burn', 'duration_ms': 5000, 'actions': [{'type': 'take', 'item': "
               "'wire', 'from': {'type': 'ground', 'zone': 'chute'}}]}]}]",
               "'zones': [{'id': 'chute', 'pos': [30, 0, 0], 'shape': {'box': [2, 2, 2]}}], "
               "'objects': [{'id': 'it', 'interactable': 'furnace', 'pos': [0, 0, 1]}]");
    struct actor *ada = join("ada");
    assert_unheard(ada, "'type': 'view', 'near': [{'usable': true}]");
    act_on_room("{'type': 'give', 'item': 'wire', 'to': {'type': 'ground', 'zone': 'chute'}}");
    pass_ms(100);
    assert_heard(ada, "'type': 'view', 'near': [{'usable': true}]");
    assert_ok(press(ada, "it", "burn"));
    act_on_room("{'type': 'take', 'item': 'wire', 'from': {'type': 'ground', 'zone': 'chute'}}");
    assert_heard(ada, "'type': 'use', 'outcome': 'cancelled', 'cause': 'not_enough'");
}

static void open_furnace(const char *action, const char *objects) {
    char more[512], layout[512];
    text_format(more, sizeof more,
                "'interactables': [{'id': 'furnace', 'options': [{'id': 'burn', 'verb': 'Burn', "
                "'duration_ms': 5000, 'actions': [{'type': 'take', 'item': 'wire', %s}]}]}]",
                action);
    text_format(layout, sizeof layout,
                "'objects': [{'id': 'it', 'interactable': 'furnace', 'pos': [0, 0, 1]}%s]",
                objects);
    stage_open(more, layout);
}

static bool told_usable(struct actor *actor) {
    pass_ms(100);
    return fits(heard(actor, "'type': 'view'"), "{'near': [{'object': 'it', 'usable': true}]}");
}

TEST(a_prompt_follows_what_lies_at_a_distant_point) {
    open_furnace("'from': {'type': 'ground', 'pos': [30, 0, 0]}", "");
    struct actor *ada = join("ada");
    assert_false(told_usable(ada));
    act_on_room("{'type': 'give', 'item': 'wire', 'to': {'type': 'ground', 'pos': [30, 0, 0]}}");
    assert_true(told_usable(ada));
}

TEST(a_prompt_follows_a_distant_item_that_it_names) {
    open_furnace("'from': {'type': 'ground', 'object': 'fuel'}",
                 ", {'id': 'fuel', 'item': 'wire', 'pos': [30, 0, 0]}");
    struct actor *ada = join("ada");
    assert_true(told_usable(ada));
    act_on_room("{'type': 'remove', 'object': 'fuel'}");
    assert_false(told_usable(ada));
}

TEST(a_prompt_and_a_hold_follow_what_room_mates_carry_and_where_they_are) {
    open_furnace("'who': 'room', 'when': [{'type': 'distance', 'max_m': 10}]", "");
    struct actor *ada = join("ada"), *bob = join("bob");
    act("ada", "{'type': 'give', 'item': 'wire'}");
    assert_false(told_usable(ada));
    act("bob", "{'type': 'give', 'item': 'wire'}");
    assert_true(told_usable(ada));
    act("bob", "{'type': 'take', 'item': 'wire'}");
    assert_false(told_usable(ada));
    say(bob, "'type': 'leave'");
    assert_true(told_usable(ada));

    move(bob = join("bob"), 30, 0, 0);
    assert_true(told_usable(ada));
    assert_ok(press(ada, "it", "burn"));
    move(bob, 5, 0, 0);
    assert_false(told_usable(ada));
    assert_heard(ada, "'type': 'use', 'outcome': 'cancelled', 'cause': 'not_enough'");
}

TEST(a_placed_object_may_have_its_own_anchor) {
    stage_open("'interactables': [{'id': 'post', 'anchor': [0, 2, 0]}]",
               "'objects': [{'id': 'plain', 'interactable': 'post', 'pos': [0, 0, 1]},"
               " {'id': 'low', 'interactable': 'post', 'pos': [1, 0, 0], 'anchor': [0, 0.5, 1]}]");
    struct actor *ada = join("ada");
    assert_fits(seen(ada, "plain"), "{'anchor': [0, 2, 1]}");
    assert_fits(seen(ada, "low"), "{'anchor': [1, 0.5, 1]}");
}

static const cJSON *told_row(struct actor *actor) {
    const cJSON *near = json_first(json_get(heard(actor, "'type': 'view'"), "near"));
    return json_first(json_get(near, "rows"));
}

TEST(a_walker_s_rows_follow_distance_and_side) {
    stage_open(
        "'interactables': [{'id': 'sign', 'options': [{'id': 'read', 'verb': 'Read', 'sides':"
        " ['back'], 'usable': [{'type': 'distance', 'max_m': 1, 'reason_tag': 'Far'}]},"
        " {'id': 'turn', 'verb': 'Turn', 'sides': ['front']}]}]",
        "'objects': [{'id': 'sign', 'interactable': 'sign', 'pos': [0, 0, 2]}]");
    struct actor *ada = join("ada");
    assert_fits(told_row(ada), "{'option': 'read', 'usable': false}");
    move(ada, 0, 0, 1.2);
    assert_fits(told_row(ada), "{'option': 'read', 'usable': true}");
    move(ada, 0, 0, 3);
    assert_fits(told_row(ada), "{'option': 'turn'}");
    move(ada, 0, 0, 0);
    assert_fits(told_row(ada), "{'option': 'read', 'usable': false}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(each_detection_mode_picks_its_focus),
        stage_test(aiming_at_a_part_counts_for_its_parent),
        stage_test(ties_go_to_the_lower_id_and_only_the_nearest_32_are_listed),
        stage_test(a_view_is_sent_only_when_it_changes_or_is_asked_for),
        stage_test(each_input_shows_its_best_row),
        stage_test(a_usable_object_takes_the_focus_from_a_nearer_greyed_one),
        stage_test(what_a_view_calls_usable_is_never_refused),
        stage_test(a_prompt_follows_what_lies_in_a_distant_zone),
        stage_test(a_prompt_follows_what_lies_at_a_distant_point),
        stage_test(a_prompt_follows_a_distant_item_that_it_names),
        stage_test(a_prompt_and_a_hold_follow_what_room_mates_carry_and_where_they_are),
        stage_test(a_walker_s_rows_follow_distance_and_side),
        stage_test(a_placed_object_may_have_its_own_anchor),
    };
    return cmocka_run_group_tests_name("rules/view", tests, NULL, NULL);
}
