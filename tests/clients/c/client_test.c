/* What is the C library's own, and so is in no shared scenario. */
#include "game.h"
#include "unit/check.h"

#include <string.h>

#define assert_contains(text, part) assert_non_null(strstr(text, part))

static struct game game;
static struct latch_player *player;

static void play(const char *script) {
    game_play(&game, script, strlen(script));
}

/* Plays the first part of a script, after which Ada stands in a room, in front of a door. */
static void start_with(struct latch_options options) {
    game = (struct game){.options = options};
    assert_true(game_start(&game));
    player = latch_own_player(game.client);
    char *script = read_whole_file("tests/clients/c/scripts/player.txt");
    game_play(&game, script, strstr(script, "; The snapshot is whole.") - script);
    free(script);
    *game.sent = *game.log = '\0';
}

static void start(void) {
    start_with((struct latch_options){0});
}

static void made(latch_request_id request) {
    assert_true(request > 0);
    game.requests++;
}

TEST(wrong_options_are_named) {
    start();
    struct latch_options options = game.options;
    const char *problem = "";
    options.url = "http://127.0.0.1:7420";
    assert_null(latch_create(&options, &problem));
    assert_contains(problem, "`url`");
    options.url = "WSS://example.test";
    options.token = "";
    assert_null(latch_create(&options, &problem));
    assert_contains(problem, "`guest`");
    options.guest = "Ada";
    options.socket.send = NULL;
    assert_null(latch_create(&options, &problem));
    assert_contains(problem, "`socket`");
    options.socket = game.options.socket;
    latch_destroy(latch_create(&options, &problem));
    assert_null(problem);
    game_stop(&game);
}

TEST(records_have_what_came_and_defaults_for_the_rest) {
    start();
    const struct latch_item *lamp = latch_find_item(game.client, "lamp");
    assert_string_equal(lamp->name, "Lamp é💡");
    assert_string_equal(lamp->type, "");
    assert_null(lamp->icon);
    assert_null(lamp->spoil);
    assert_true(lamp->weight_kg == 0.25 && !lamp->has_slots && lamp->tags_count == 1);
    assert_true(lamp->sections[0].fill && !player->room->rules->sections[0].fill);
    assert_string_equal(lamp->use->ask[0].name, "n");
    assert_true(lamp->use->ask[0].has_min && lamp->use->ask[0].min == 1 &&
                !lamp->use->ask[0].has_max);
    struct latch_json wear = latch_json_member(latch_json_member(lamp->props, "bars"), "wear");
    assert_int_equal(latch_json_number(latch_json_member(wear, "max"), 0), 100);

    const struct latch_solid *glass = &player->room->solids[0];
    assert_true(glass->shape.box->z == 3 && !glass->shape.has_sphere);
    assert_true(latch_solid_blocks(glass, "movement") && !latch_solid_blocks(glass, "sight"));
    assert_string_equal(
        latch_find_value(player->room->vars, player->room->vars_count, "motd")->text, "Hi");
    assert_true(latch_balance(player, "credits") == 12.5 && latch_balance(player, "gems") == 0);
    assert_true(latch_max_of(player, "health", -1) == 100 &&
                latch_max_of(player, "credits", -1) == -1);
    assert_string_equal(latch_held_by(player->room, "bob")->id, "i2");

    const struct latch_instance *all = player->inventory->instances;
    assert_ptr_equal(latch_next_in_bag(all, 2, NULL, NULL), &all[0]);
    assert_null(latch_next_in_bag(all, 2, NULL, &all[0]));
    assert_ptr_equal(latch_next_in_bag(all, 2, "i1", NULL), &all[1]);
    game_stop(&game);
}

TEST(requests_send_what_is_set_and_keep_text_as_text) {
    start();
    const struct latch_param params[] = {
        {.name = "n", .count = 3},
        {.name = "say", .text = "\",\"x\":\"\n"},
        {.name = "at", .pos = &(struct latch_vec3){1, 2, 3.5}, .yaw_deg = &(double){0}},
    };
    made(latch_choose(
        player, &(struct latch_choose_request){
                    .choice = "c", .params = params, .params_count = 3, .idempotency_key = "k"}));
    made(latch_transfer(
        player, &(struct latch_transfer_request){
                    .instance = "i1", .to = {.type = "mail", .has_slot = true}, .count = 2}));
    made(latch_join(player, &(struct latch_join_request){.room = "s", .no_poses = true}));
    assert_string_equal(game.sent, "");
    game_tick(&game, 0);
    assert_contains(game.sent,
                    "\"params\":{\"n\":3,\"say\":\"\\u0022,\\u0022x\\u0022:\\u0022\\u000a\",\"at\":"
                    "{\"pos\":[1,2,3.5],\"yaw_deg\":0}},\"idempotency_key\":\"k\",\"id\"");
    assert_contains(
        game.sent, "\"to\":{\"type\":\"container\",\"slot\":0},\"count\":2,\"idempotency_key\":\"");
    assert_contains(game.sent, "{\"type\":\"join\",\"room\":\"s\",\"poses\":false,\"id\"");
    game_stop(&game);
}

TEST(a_malformed_request_is_refused_here_and_costs_no_other) {
    start();
    made(latch_open_menu(player, "caf\xe9"));
    made(latch_act(player, &(struct latch_act_request){.actions = "[],\"room\":\"other\""}));
    made(latch_choose(player,
                      &(struct latch_choose_request){.choice = "c",
                                                     .params = &(struct latch_param){.count = 1},
                                                     .params_count = 1}));
    made(latch_release(player));
    assert_string_equal(game.log, "");
    game_tick(&game, 0);
    assert_string_equal(game.log, "refused bad_request;refused bad_request;refused bad_request;");
    assert_string_equal(game.sent, "{\"messages\":[{\"type\":\"release\",\"id\":6}]}\n");
    game_stop(&game);
}

TEST(moves_are_throttled_and_one_that_is_no_number_goes_as_json) {
    start();
    for (int frame = 0; frame < 20; frame++) {
        latch_move(player, (struct latch_vec3){frame == 10 ? NAN : 2, 0, 0}, NULL, NULL);
        game_tick(&game, 10);
    }
    assert_string_equal(game.sent,
                        "1400000000000000400000000000000000000000000000000003\n"
                        "{\"messages\":[{\"type\":\"move\",\"pos\":[null,0,0],\"epoch\":3}]}\n");
    game_stop(&game);
}

TEST(a_paused_game_uses_up_no_deadline) {
    start_with((struct latch_options){.silence_ms = 60000});
    play("!drop");
    game_tick(&game, 3600000);
    for (int second = 2; second < 15; second++) game_tick(&game, 1000);
    assert_string_equal(game.log, "");
    game_tick(&game, 1000);
    assert_string_equal(game.log, "refused timeout;");
    game_stop(&game);
}

TEST(a_clock_that_goes_back_puts_off_no_move_and_no_retry) {
    start();
    play("!move");
    int64_t server_ms = latch_server_now_ms(game.client);
    game_tick(&game, -3600 * 1000);
    assert_int_equal(latch_server_now_ms(game.client), server_ms);
    *game.sent = '\0';
    latch_move(player, (struct latch_vec3){1, 0, 0}, NULL, NULL);
    game_tick(&game, 100);
    assert_string_not_equal(game.sent, "");

    long sockets = game.sockets;
    latch_socket_lost(game.client, NULL);
    game_tick(&game, 0);
    game_tick(&game, -3600 * 1000);
    game_tick(&game, 250);
    assert_int_equal(game.sockets, sockets + 1);
    game_stop(&game);
}

TEST(a_traveller_whose_rejoin_is_refused_is_told_so) {
    start();
    play("{\"type\":\"left\",\"room\":\"r\",\"cause\":\"travel\"}\n~\n.\n"
         "{\"type\":\"reply\",\"id\":#,\"ok\":true,\"player\":\"ada\",\"role\":\"player\"}\n"
         "{\"type\":\"reply\",\"id\":#,\"ok\":false,\"reason\":\"room_full\"}");
    assert_contains(game.sent, "\"resume\":true");
    assert_contains(game.log, "room_full");
    assert_int_equal(game.status, LATCH_ONLINE);
    game_stop(&game);
}

TEST(a_request_that_times_out_behind_a_look_is_never_sent) {
    start_with((struct latch_options){.request_timeout_ms = 3000});
    play("!demand\n{\"type\":\"reply\",\"id\":#,\"ok\":true}");
    made(latch_press(player, NULL));
    made(latch_leave(player));
    for (int i = 0; i < 8; i++) game_tick(&game, 500);
    assert_int_equal(game.answers, game.requests);
    assert_contains(game.sent, "refresh");
    assert_null(strstr(game.sent, "leave"));
    game_stop(&game);
}

TEST(a_hold_fills_by_the_clock_of_the_server) {
    start();
    play("!predict");
    game_tick(&game, 500);
    assert_true(latch_server_now_ms(game.client) == 1700000000500);
    assert_true(latch_progress(player, player->use) == 0.25);
    game_tick(&game, 5000);
    assert_true(latch_progress(player, player->use) == 1);
    game_stop(&game);
}

TEST(delays_double_up_to_the_most_and_a_new_token_is_used) {
    start();
    int64_t most_ms = 250;
    for (int attempt = 0; attempt < 40; attempt++) {
        play("~");
        int64_t lost_ms = game.now_ms;
        *game.sent = '\0';
        if (attempt == 1) latch_set_token(game.client, "renewed");
        while (!game.socket_open) game_tick(&game, 5);
        assert_in_range(game.now_ms - lost_ms, most_ms / 2, most_ms);
        assert_contains(game.sent, attempt ? "\"token\":\"renewed\"" : "\"token\":\"again\"");
        most_ms = most_ms * 2 < 5000 ? most_ms * 2 : 5000;
    }
    game_stop(&game);
}

TEST(a_callback_may_destroy_its_client_in_the_middle_of_a_frame) {
    start();
    play("!drop\n?destroy\n{\"type\":\"cue\"},{\"type\":\"left\",\"room\":\"r\"}");
    assert_null(game.client);
    assert_int_equal(game.blocks, 0);
    assert_false(game.socket_open);
}

TEST(pages_without_end_stop_at_the_limit_and_the_client_can_go_on) {
    start_with((struct latch_options){.memory_max_bytes = 1 << 20});
    size_t before = latch_memory_bytes(game.client);
    for (int page = 0; page < 100000 && game.status == LATCH_ONLINE; page++) {
        play("{\"type\":\"solids\",\"room\":\"r\",\"solids\":[{},{},{},{}],\"more\":true}");
        assert_in_range(latch_memory_bytes(game.client), 1, 1 << 20);
    }
    assert_string_equal(game.log, "closed out_of_memory;");
    assert_in_range(latch_memory_bytes(game.client), 1, before);
    play("!connect\n{\"type\":\"reply\",\"id\":#,\"ok\":true,\"role\":\"player\"}");
    assert_int_equal(game.status, LATCH_ONLINE);
    game_stop(&game);
}

TEST(a_long_session_does_not_grow) {
    start();
    size_t settled = 0;
    for (int round = 0; round < 300; round++) {
        play("!press\n{\"type\":\"reply\",\"id\":#,\"ok\":true,\"use\":\"u\",\"phase\":"
             "\"finished\"}\n"
             "+{\"type\":\"objects\",\"room\":\"r\",\"set\":[{\"id\":\"d\",\"state\":\"open\"}],"
             "\"removed\":[]}\n"
             "b%04%00%00%01%02%01%03%02%03\n!lights\n!lights\n!move\n!export");
        if (round == 1) settled = latch_memory_bytes(game.client);
    }
    assert_int_equal(game.status, LATCH_ONLINE);
    assert_int_equal(latch_memory_bytes(game.client), settled);
    game_stop(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_options_are_named),
        cmocka_unit_test(records_have_what_came_and_defaults_for_the_rest),
        cmocka_unit_test(requests_send_what_is_set_and_keep_text_as_text),
        cmocka_unit_test(a_malformed_request_is_refused_here_and_costs_no_other),
        cmocka_unit_test(moves_are_throttled_and_one_that_is_no_number_goes_as_json),
        cmocka_unit_test(a_paused_game_uses_up_no_deadline),
        cmocka_unit_test(a_clock_that_goes_back_puts_off_no_move_and_no_retry),
        cmocka_unit_test(a_traveller_whose_rejoin_is_refused_is_told_so),
        cmocka_unit_test(a_request_that_times_out_behind_a_look_is_never_sent),
        cmocka_unit_test(a_hold_fills_by_the_clock_of_the_server),
        cmocka_unit_test(delays_double_up_to_the_most_and_a_new_token_is_used),
        cmocka_unit_test(a_callback_may_destroy_its_client_in_the_middle_of_a_frame),
        cmocka_unit_test(pages_without_end_stop_at_the_limit_and_the_client_can_go_on),
        cmocka_unit_test(a_long_session_does_not_grow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
