/* What a player is told in a room with `object_range_m`, and the snapshots that joiners share. */
#include "base/hash.h"
#include "base/text.h"
#include "unit/rules/stage.h"

#define RULES(range) "'rules': {'movement': 'trusted', 'object_range_m': " #range "}"
#define LEVER(id, x) "{'id': '" id "', 'interactable': 'lever', 'pos': [" #x ", 0, 0]}"
#define LEVERS ", 'objects': [" LEVER("near", 19.5) ", " LEVER("far", 100) "]"
#define WAVE "{'id': 'wave', 'input': 'menu', 'duration_ms': 3000, 'cancel_on': []}"
#define PEOPLE                                                                                     \
    "'rules': {'player_interactable': 'mate', 'options': [" WAVE "]},"                             \
    "'interactables': [{'id': 'mate', 'options': [{'id': 'pat'}]},"                                \
    " {'id': 'bridge', 'shape': {'box': [200, 1, 2]}, 'options': [{'id': 'inspect'}]}]"

static void walk(struct actor *actor, double x, double z) {
    stride(actor, x, z);
    pass_ms(100);
}

TEST(objects_come_into_range_and_go_out_of_it_which_is_no_removal) {
    stage_open("", RULES(20) LEVERS);
    struct actor *ada = join("ada");
    assert_heard(ada, "'type': 'objects', 'set': [{'id': 'near'}]");
    assert_false(mentions(messages_of(ada), "far"));
    forget(ada);
    act_on_room("{'type': 'set_enabled', 'object': 'far', 'enabled': false}");
    assert_unheard(ada, "'type': 'objects'");

    walk(ada, 90, 0);
    assert_heard(ada, "'by_range': true, 'set': [{'id': 'far', 'enabled': false}]");
    assert_heard(ada, "'by_range': true, 'removed': ['near'], 'causes': {'near': 'out_of_range'}");
    act_on_room("{'type': 'remove', 'object': 'far'}");
    assert_null(json_get(heard(ada, "'removed': ['far']"), "by_range"));
}

TEST(a_view_lists_nothing_that_its_player_has_not_been_told_of) {
    stage_open("'effects': [{'id': 'scope', 'interactor': {'near_m': 30}}]", RULES(2) LEVERS);
    struct actor *ada = join("ada");
    assert_heard(ada, "'type': 'objects', 'set': [{'id': 'near'}]");
    forget(ada);
    assert_ok(move(ada, 99, 0, 0));
    assert_string_equal(heard_all(ada, "", "type"), "objects objects view reply");
}

TEST(pacing_at_the_edge_makes_nothing_flicker) {
    stage_open("", RULES(20) LEVERS);
    struct actor *ada = join("ada"), *bo = join("bo");
    for (int x = 0; x < 110; x += 3) {
        for (int lap = 0; lap < 4; lap++) {
            if (lap == 2) forget(ada), forget(bo);
            walk(ada, x, 0);
            walk(ada, x + 2.5, 0);
            walk(ada, x + 4.9, 0);
        }
        assert_unheard(ada, "'by_range': true");
        assert_unheard(bo, "'by_range': true");
    }
}

TEST(a_player_comes_into_range_with_their_object_looks_and_use) {
    stage_open(PEOPLE, RULES(20));
    struct actor *ada = join("ada"), *bo = join("bo");
    walk(bo, 100, 0);
    assert_heard(ada, "'type': 'players', 'by_range': true, 'left': ['bo']");
    assert_heard(ada, "'by_range': true, 'removed': ['%s']", body_of("bo"));
    forget(ada);
    act("bo", "{'type': 'give', 'item': 'lamp'}");
    assert_ok(say(bo, "'type': 'select', 'slot': 0"));
    assert_ok(pick_plain(bo, NULL, "wave"));
    walk(bo, 101, 0);
    assert_heard(bo, "'type': 'use', 'phase': 'acting'");
    assert_int_equal(heard_count(ada, ""), 0);

    walk(bo, 15, 0);
    assert_string_equal(heard_all(ada, "", "type"), "objects players appearance use poses");
    assert_heard(ada, "'by_range': true, 'joined': [{'player': 'bo', 'pos': [15, 0, 0]}]");
    pass_ms(3000);
    assert_heard(ada, "'type': 'use', 'player': 'bo', 'phase': 'finished'");
    assert_ok(say(bo, "'type': 'leave'"));
    assert_null(json_get(heard(ada, "'left': ['bo']"), "by_range"));
}

TEST(a_player_who_jumps_out_of_range_leaves_the_view_of_one_who_stands_still) {
    for (int wants_reply = 0; wants_reply < 2; wants_reply++) {
        stage_open(PEOPLE, RULES(20));
        struct actor *ada = join("ada"), *bo = join("bo");
        walk(bo, 0, 1);
        assert_true(mentions(heard(ada, "'type': 'view'"), body_of("bo")));
        if (wants_reply) assert_ok(move(bo, 500, 0, 0));
        walk(bo, 500, 0);
        assert_false(mentions(heard(ada, "'type': 'view'"), body_of("bo")));
        stage_close(NULL);
    }
}

TEST(jumping_about_is_told_only_a_few_times_in_a_tick) {
    stage_open("", RULES(20) LEVERS);
    struct actor *ada = join("ada"), *bo = join("bo"), *cy = join("cy");
    act("cy", "{'type': 'give', 'item': 'lamp'}");
    walk(cy, 100, -2);
    forget(ada), forget(bo);
    for (int jump = 1; jump < 100; jump++) assert_ok(move(bo, jump % 2 * 100, 0, -1));
    assert_in_range(heard_count(ada, "'type': 'players'"), 1, 4);
    assert_in_range(heard_count(bo, "'type': 'objects'"), 1, 8);

    /* Only Cy views the cell so far, so this does not mark Bo's view. */
    assert_ok(drop(cy, instance_of("cy", "lamp")));
    pass_ms(100);
    assert_fits(heard(ada, "'type': 'players'"), "{'left': ['bo']}");
    assert_true(mentions(messages_of(bo), "lamp"));
    assert_int_equal(cJSON_GetArraySize(json_get(heard(bo, "'type': 'view'"), "near")), 2);
}

TEST(a_long_object_is_in_range_from_its_end) {
    stage_open(PEOPLE, RULES(10));
    struct actor *ada = join("ada");
    act_on_room(
        "{'type': 'spawn', 'placed': {'id': 'b', 'interactable': 'bridge', 'pos': [109, 0, 0]}}");
    pass_ms(100);
    assert_heard(ada, "'set': [{'id': 'b'}]");
}

TEST(a_prompt_follows_what_it_asks_about_however_far_that_is) {
    stage_open(
        "'interactables': [{'id': 'gauge', 'options': ["
        " {'id': 'read', 'usable': [{'type': 'state', 'object': 'far', 'state': 'on'}]}]}]",
        RULES(10) ", 'objects': [{'id': 'gauge', 'interactable': 'gauge', 'pos': [0, 0, 1]}," LEVER(
            "far", 100) "]");
    struct actor *ada = join("ada"), *bo = join("bo");
    assert_heard(ada, "'type': 'view', 'near': [{'usable': false}]");
    assert_ok(move(bo, 100, 0, -1));
    assert_ok(press(bo, "far", "pull"));
    pass_ms(100);
    assert_heard(ada, "'type': 'view', 'near': [{'usable': true}]");
}

TEST(a_host_hears_the_whole_room) {
    stage_open("", RULES(20) LEVERS);
    struct actor *server = host("server");
    assert_ok(say(server, "'type': 'join', 'player': 'ada', 'room': 'r'"));
    assert_true(mentions(messages_of(server), "far"));
    assert_ok(say(server, "'type': 'move', 'player': 'ada', 'pos': [500, 0, 0]"));
    act_on_room("{'type': 'set_enabled', 'object': 'near', 'enabled': false}");
    pass_ms(100);
    assert_heard(server, "'set': [{'id': 'near', 'enabled': false}]");
    assert_unheard(server, "'by_range': true");
}

TEST(a_client_that_fell_behind_is_told_where_all_stand_nearest_first) {
    for (int ranged = 0; ranged < 2; ranged++) {
        stage_open("", ranged ? RULES(20) : "");
        struct actor *ada = join("ada"), *bo = join("bo"), *cy = join("cy"), *di = join("di");
        need_poses(ada, POSES_LATER);
        forget(ada);
        walk(bo, 9, 0);
        walk(cy, 0, 3);
        walk(di, 200, 0);
        pass_ms(1000);
        assert_unheard(ada, "'type': 'poses'");
        need_poses(ada, POSES_OF_ALL);
        pass_ms(1000);
        assert_int_equal(heard_count(ada, "'type': 'poses'"), 1);
        assert_heard(ada, "'poses': [{'player': 'cy'}, {'player': 'bo', 'pos': [9, 0, 0]}]");
        stage_close(NULL);
    }
}

TEST(while_nobody_moves_only_those_who_are_behind_are_asked_about_poses) {
    stage_open("", "");
    struct actor *ada = join("ada"), *bo = join("bo");
    need_poses(ada, POSES_LATER);
    walk(ada, 1, 0);
    forget(bo);
    need_poses(bo, POSES_OF_ALL);
    pass_ms(1000);
    assert_unheard(bo, "'type': 'poses'");
}

enum { FIELD_M = 120, WALKERS = 5 };

static uint64_t dice;

static int roll(int count) {
    return (int)((dice = hash_integer(dice, 1)) % (uint64_t)count);
}

/* The layout's members, until the next call. */
static const char *field(int range_m, int count) {
    static struct buffer text;
    text.size = 0;
    buffer_format(&text, "'rules': {'movement': 'trusted', 'object_range_m': %d}, 'objects': [",
                  range_m);
    for (int i = 0; i < count; i++)
        buffer_format(&text, "%s{'id': 'o%d', %s, 'pos': [%d, 0, %d]}", i ? "," : "", i,
                      i % 2 ? "'interactable': 'lever'" : "'item': 'relay'", i * 37 % FIELD_M,
                      i * 53 % 113);
    buffer_add_text(&text, "]");
    return buffer_text(&text);
}

TEST(joiners_of_a_large_room_share_all_but_what_has_changed) {
    stage_open("", field(0, 1000));
    int pages = heard_count(join("ada"), "'type': 'objects', 'more': true");
    assert_in_range(pages, 4, 16);
    join("bo");
    assert_int_equal(reuse_count(), pages);
    act_on_room("{'type': 'set_enabled', 'object': 'o1', 'enabled': false}");
    struct actor *cy = join("cy");
    assert_int_equal(reuse_count(), 2 * pages - 1);
    assert_null(json_get(heard(cy, "'type': 'objects'"), "more"));
}

/* A player's mirror of the room. */
struct walker {
    char id[8];
    struct actor *actor;
    cJSON *objects, *players; /* By id. */
    struct vec3 pos;
};

static void put(cJSON *known, const char *id, const cJSON *value) {
    cJSON_DeleteItemFromObjectCaseSensitive(known, id);
    cJSON_AddItemToObject(known, id, cJSON_Duplicate(value, true));
}

static void take_out(cJSON *known, const cJSON *ids) {
    JSON_EACH(id, ids) {
        assert_non_null(json_get(known, id->valuestring));
        cJSON_DeleteItemFromObjectCaseSensitive(known, id->valuestring);
    }
}

static void start_afresh(struct walker *walker) {
    cJSON_Delete(walker->objects);
    cJSON_Delete(walker->players);
    walker->objects = cJSON_CreateObject();
    walker->players = cJSON_CreateObject();
}

static void mirror(struct walker *walker, const cJSON *message) {
    const char *type = json_text(message, "type", "");
    bool by_range = json_get(message, "by_range");
    if (text_equal(type, "room")) start_afresh(walker);
    take_out(walker->objects, json_get(message, "removed"));
    take_out(walker->players, json_get(message, "left"));
    JSON_EACH(object, json_get(message, "set")) {
        assert_false(by_range && json_get(walker->objects, json_text(object, "id", "")));
        put(walker->objects, json_text(object, "id", ""), object);
    }
    JSON_EACH(pose, json_get(message, "joined")) {
        assert_null(json_get(walker->players, json_text(pose, "player", "")));
        put(walker->players, json_text(pose, "player", ""), pose);
    }
    JSON_EACH(pose, json_get(message, "poses")) {
        assert_non_null(json_get(walker->players, json_text(pose, "player", "")));
        put(walker->players, json_text(pose, "player", ""), pose);
    }
    JSON_EACH(near, json_get(message, "near"))
        assert_non_null(json_get(walker->objects, json_text(near, "object", "")));
    if (text_equal(type, "use") || text_equal(type, "appearance"))
        assert_non_null(json_get(walker->players, json_text(message, "player", "")));
}

static bool same(const cJSON *a, const cJSON *b, const char *key) {
    return json_hash(json_get(a, key)) == json_hash(json_get(b, key));
}

static void check_known(const struct walker *walker, const cJSON *known, const cJSON *truth,
                        int range_m, bool are_players) {
    int found = 0;
    JSON_EACH(real, truth) {
        const char *id = json_text(real, "id", "");
        const cJSON *told = json_get(known, id);
        struct vec3 pos;
        assert_true(json_vec3(real, "pos", &pos));
        double distance_m = vec3_distance(pos, walker->pos);
        if (!told && (!range_m || distance_m <= range_m)) fail_msg("%s lacks %s.", walker->id, id);
        if (!told) continue;
        found++;
        if (range_m && distance_m > 2.5 * range_m) fail_msg("%s still has %s.", walker->id, id);
        assert_true(are_players || (same(told, real, "enabled") && same(told, real, "state")));
        /* Without a range, poses have one of their own. */
        bool follows =
            are_players ? range_m && !text_equal(id, walker->id) : !json_get(real, "player");
        assert_true(!follows || same(told, real, "pos"));
    }
    assert_int_equal(found, cJSON_GetArraySize(known));
}

static void take_step(struct walker *walker, int objects) {
    int x = roll(FIELD_M), z = roll(FIELD_M);
    switch (roll(16)) {
    case 0:
        act_with(walker->id, "{'type': 'place', 'object': 'o%d', 'pos': [%d, 0, %d]}",
                 roll(objects), x, z);
        break;
    case 1: act_with(walker->id, "{'type': 'remove', 'object': 'o%d'}", roll(objects)); break;
    case 2: act_with(walker->id, "{'type': 'teleport', 'pos': [%d, 0, %d]}", x, z); break;
    case 3:
        act(walker->id, "{'type': 'give', 'item': 'lamp'}");
        drop(walker->actor, instance_of(walker->id, "lamp"));
        break;
    case 4: say(walker->actor, "'type': 'interact', 'option': 'wave', 'input': 'menu'"); break;
    case 5:
        if (roll(2)) say(walker->actor, "'type': 'leave'");
        walker->actor = join(walker->id);
        break;
    case 6:
        act_with(walker->id, "{'type': 'set_enabled', 'object': 'o%d', 'enabled': %s}",
                 roll(objects), roll(2) ? "true" : "false");
        break;
    default: stride(walker->actor, walker->pos.x + roll(9) - 3, walker->pos.z + roll(9) - 3);
    }
}

TEST(in_a_random_game_each_mirror_has_what_is_in_range_and_little_more) {
    enum { OBJECTS = 60, STEPS = 400 };
    static const int ranges[] = {16, 0, 25, 12};
    int range_m = ranges[0];
    stage_open(PEOPLE, field(range_m, OBJECTS));
    struct walker walkers[WALKERS] = {0};
    for (int i = 0; i < WALKERS; i++) {
        text_format(walkers[i].id, sizeof walkers[i].id, "p%d", i);
        walkers[i].actor = join(walkers[i].id);
    }
    for (int step = 1; step < STEPS; step++) {
        if (step % 100 == 0) edit(PEOPLE, field(range_m = ranges[step / 100], OBJECTS));
        if (step % 70 == 0) assert_ok(admin((struct command){COMMAND_RESET_ROOM, .room = "r"}));
        if (step == 250) crash(10);
        for (int i = 0; step == 250 && i < WALKERS; i++) walkers[i].actor = join(walkers[i].id);
        for (int i = 0; i < 3; i++) take_step(&walkers[roll(WALKERS)], OBJECTS);
        pass_ms(100);

        const cJSON *room = room_read("r");
        for (struct walker *walker = walkers; walker < walkers + WALKERS; walker++) {
            JSON_EACH(message, messages_of(walker->actor)) mirror(walker, message);
            forget(walker->actor);
            assert_true(json_vec3(player_read(walker->id), "pos", &walker->pos));
            check_known(walker, walker->objects, json_get(room, "objects"), range_m, false);
            check_known(walker, walker->players, json_get(room, "players"), range_m, true);
        }
    }
    assert_true(reuse_count() > STEPS);
    for (int i = 0; i < WALKERS; i++) {
        cJSON_Delete(walkers[i].objects);
        cJSON_Delete(walkers[i].players);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(objects_come_into_range_and_go_out_of_it_which_is_no_removal),
        stage_test(a_view_lists_nothing_that_its_player_has_not_been_told_of),
        stage_test(pacing_at_the_edge_makes_nothing_flicker),
        stage_test(a_player_comes_into_range_with_their_object_looks_and_use),
        stage_test(a_player_who_jumps_out_of_range_leaves_the_view_of_one_who_stands_still),
        stage_test(jumping_about_is_told_only_a_few_times_in_a_tick),
        stage_test(a_long_object_is_in_range_from_its_end),
        stage_test(a_prompt_follows_what_it_asks_about_however_far_that_is),
        stage_test(a_host_hears_the_whole_room),
        stage_test(a_client_that_fell_behind_is_told_where_all_stand_nearest_first),
        stage_test(while_nobody_moves_only_those_who_are_behind_are_asked_about_poses),
        stage_test(joiners_of_a_large_room_share_all_but_what_has_changed),
        stage_test(in_a_random_game_each_mirror_has_what_is_in_range_and_little_more),
    };
    return cmocka_run_group_tests_name("rules/range", tests, NULL, NULL);
}
