/* What is sent when, with a disk that saves only when the test says so. The app and the socket are
 * replaced at link time by the functions here. */
#include "gateway/internal.h"

#include "unit/check.h"

static uint64_t pending, saved;
static bool choked;
static struct buffer sent; /* Each frame, as the types of its messages in brackets. */
static uv_loop_t uv;
static struct gateway port;
static struct connection player;

uint64_t app_pending_round(const struct app *app) {
    (void)app;
    return pending;
}

uint64_t app_saved_round(const struct app *app) {
    (void)app;
    return saved;
}

int64_t app_now_ms(const struct app *app) {
    (void)app;
    return 0;
}

int64_t app_utc_ms(const struct app *app) {
    (void)app;
    return 0;
}

const struct catalogue *app_catalogue(const struct app *app) {
    static const struct catalogue empty;
    (void)app;
    return &empty;
}

void app_disconnect(struct app *app, struct client *client) {
    (void)app;
    client->dismissed = true;
}

bool app_welcomes(const struct app *app, const char *id, struct refusal *refusal) {
    (void)app, (void)id, (void)refusal;
    return true;
}

void app_submit(struct app *app, struct client *client, const struct command *command) {
    (void)app, (void)client, (void)command;
    fail_msg("Output must submit nothing.");
}

/* The next five are for a cluster, and this is a single server. */
enum node_health app_health(const struct app *app) {
    (void)app;
    abort();
}

bool channel_send(struct connection *channel) {
    (void)channel;
    abort();
}

message_vec channel_ending(struct gateway *gateway, enum closing reason, const char *message) {
    (void)gateway, (void)reason, (void)message;
    abort();
}

void routes_tell_behind(struct connection *connection, bool behind) {
    (void)connection, (void)behind;
    abort();
}

void routes_free(struct connection *connection) {
    assert_null(connection->routing);
}

void login_abandon(struct login *login) {
    assert_null(login->check);
}

void socket_abort(struct connection *connection) {
    connection->stage = STAGE_ENDED;
}

bool socket_choked(struct connection *connection) {
    return choked || connection != &player;
}

void socket_send(struct connection *connection, struct buffer *frame, bool binary) {
    (void)connection;
    assert_false(binary);
    cJSON *parsed = json_parse(frame->bytes + LWS_PRE, frame->size - LWS_PRE, NULL);
    buffer_add_byte(&sent, '[');
    JSON_EACH(message, json_get(parsed, "messages")) {
        const char *name = json_text(message, "id", json_text(message, "type", ""));
        buffer_format(&sent, "%s%s", name, message->next ? " " : "]");
    }
    cJSON_Delete(parsed);
}

static int set_up(void **state) {
    (void)state;
    pending = saved = 1;
    choked = false;
    port = (struct gateway){.uv = &uv,
                            .ready = TAILQ_HEAD_INITIALIZER(port.ready),
                            .waiting = TAILQ_HEAD_INITIALIZER(port.waiting),
                            .pausing = TAILQ_HEAD_INITIALIZER(port.pausing),
                            .long_queues = TAILQ_HEAD_INITIALIZER(port.long_queues),
                            .choked = TAILQ_HEAD_INITIALIZER(port.choked),
                            .player_limits.send_queue_bytes = SIZE_MAX,
                            .options.limits.total_send_queue_bytes = INT32_MAX};
    uv_loop_init(&uv);
    uv_timer_init(&uv, &port.pacing);
    player = (struct connection){.gateway = &port, .stage = STAGE_OPEN, .sender = SENDER_PLAYER};
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    assert_int_equal(port.pool.queued_bytes, 0);
    assert_int_equal(player.stage, STAGE_OPEN);
    outbox_free(&player.outbox);
    uv_close((uv_handle_t *)&port.pacing, NULL);
    uv_run(&uv, UV_RUN_NOWAIT);
    uv_loop_close(&uv);
    output_free(&port);
    buffer_free(&sent);
    return 0;
}

static void emit(enum event_type type, bool urgent) {
    static uint64_t serial;
    output_calls.event(&player.client, &(struct event){.type = type, .serial = ++serial}, urgent);
}

static void answer(enum command_type type, const char *id) {
    output_calls.reply(&player.client, &(struct command){.type = type, .reply_id = id},
                       &(struct result){0});
}

static void assert_turn_sends(const char *expected) {
    sent.size = 0;
    sending_turn_ended(&port.observer);
    assert_string_equal(buffer_text(&sent), expected);
}

TEST(a_reply_and_its_events_go_together_once_they_are_saved) {
    pending = 2;
    emit(EVENT_INVENTORY, true);
    answer(COMMAND_DROP, "\"drop\"");
    assert_turn_sends("");
    pending = 3;
    answer(COMMAND_SELECT, "\"select\"");
    saved = 2;
    assert_turn_sends("[inventory drop]");
    saved = 3;
    assert_turn_sends("[select]");
}

TEST(what_others_do_goes_in_one_frame_at_the_tick) {
    for (pending = 2; pending <= 3; pending++) {
        emit(EVENT_OBJECTS, false);
        saved = pending;
        assert_turn_sends("");
    }
    emit(EVENT_POSES, false);
    output_calls.flush(&player.client);
    assert_turn_sends("[objects objects poses]");
}

static void outwait_the_tick(void) {
    assert_turn_sends("");
    int64_t end_ms = gateway_now_ms(&port) + TICK_WAIT_MS;
    while (gateway_now_ms(&port) < end_ms) uv_update_time(&uv);
    uv_run(&uv, UV_RUN_DEFAULT);
}

TEST(a_tick_stays_one_frame_if_the_disk_is_quick) {
    pending = 2;
    emit(EVENT_OBJECTS, false);
    emit(EVENT_POSES, false);
    output_calls.flush(&player.client);
    assert_turn_sends("");
    saved = 2;
    assert_turn_sends("[poses objects]");
}

TEST(poses_and_pings_pass_what_waits_for_the_disk) {
    pending = 2;
    emit(EVENT_OBJECTS, false);
    emit(EVENT_POSES, false);
    output_calls.flush(&player.client);
    outwait_the_tick();
    assert_turn_sends("[poses]");
    answer(COMMAND_PING, "\"ping\"");
    assert_turn_sends("[ping]");
    saved = 2;
    assert_turn_sends("[objects]");
}

TEST(but_not_an_arrival_or_an_earlier_reply) {
    pending = 2;
    emit(EVENT_PLAYERS, false);
    answer(COMMAND_DROP, "\"drop\"");
    pending = 3;
    emit(EVENT_OBJECTS, false);
    emit(EVENT_POSES, false);
    answer(COMMAND_PING, "\"ping\"");
    output_calls.flush(&player.client);
    outwait_the_tick();
    assert_turn_sends("");
    saved = 2;
    assert_turn_sends("[players drop poses ping]");
    saved = 3;
    assert_turn_sends("[objects]");
}

TEST(nothing_is_written_while_part_of_a_frame_has_yet_to_leave) {
    choked = true;
    answer(COMMAND_PING, "\"ping\"");
    assert_turn_sends("");
    choked = false;
    connection_make_ready(&player);
    assert_turn_sends("[ping]");
}

TEST(poses_that_are_unsent_at_the_next_tick_give_way_to_all_once_the_client_keeps_up) {
    assert_int_equal(output_calls.pose_need(&player.client), POSES_OF_MOVERS);
    choked = true;
    emit(EVENT_POSES, false);
    emit(EVENT_OBJECTS, false);
    output_calls.flush(&player.client);
    assert_turn_sends("");
    for (int tick = 0; tick < 3; tick++)
        assert_int_equal(output_calls.pose_need(&player.client), POSES_LATER);
    choked = false;
    connection_make_ready(&player);
    assert_turn_sends("[objects]");
    assert_int_equal(output_calls.pose_need(&player.client), POSES_OF_ALL);
    assert_int_equal(output_calls.pose_need(&player.client), POSES_OF_MOVERS);
}

TEST(poses_that_wait_for_a_slow_disk_are_late_but_not_lost) {
    pending = 2;
    emit(EVENT_PLAYERS, false);
    emit(EVENT_POSES, false);
    output_calls.flush(&player.client);
    assert_turn_sends("");
    assert_int_equal(output_calls.pose_need(&player.client), POSES_LATER);
    saved = 2;
    assert_turn_sends("[players poses]");
}

TEST(poses_whose_first_page_has_gone_are_finished) {
    static struct pose_info crowd[1000];
    for (size_t i = 0; i < COUNT_OF(crowd); i++) crowd[i].player = "somebody";
    struct event event = {EVENT_POSES, UINT64_MAX, .poses = {crowd, COUNT_OF(crowd)}};
    output_calls.event(&player.client, &event, false);
    output_calls.event(&player.client, &event, true);
    assert_int_equal(player.outbox.queue.count, 4);
    assert_turn_sends("[poses]");
    assert_int_equal(output_calls.pose_need(&player.client), POSES_LATER);
    player.paced_bytes = 0;
    connection_make_ready(&player);
    assert_turn_sends("[poses]");
    assert_int_equal(player.outbox.size, 0);
}

TEST(a_reusable_event_is_resent_until_nobody_has_needed_it_for_a_while) {
    assert_false(output_calls.resend(&player.client, 7));
    output_calls.event(&player.client, &(struct event){EVENT_OBJECTS, 7, .reusable = true}, true);
    assert_true(output_calls.resend(&player.client, 7));
    assert_ptr_equal(player.outbox.queue.at[0].message, player.outbox.queue.at[1].message);
    player.compact = true;
    assert_false(output_calls.resend(&player.client, 7));
    player.compact = false;
    reusables_sweep(&port.reusables, gateway_now_ms(&port) + 60000);
    assert_false(output_calls.resend(&player.client, 7));
    assert_turn_sends("[objects objects]");
}

static void queue_replies(struct connection *connection, size_t bytes) {
    while (connection->stage == STAGE_OPEN && connection->outbox.size < bytes)
        output_calls.reply(&connection->client,
                           &(struct command){.type = COMMAND_PING, .reply_id = "1"},
                           &(struct result){0});
}

TEST(the_longest_choked_pays_for_memory_and_a_reader_who_paused_does_not) {
    struct connection deaf = player;
    deaf.from = &(struct address_usage){"192.0.2.1"};
    port.options.limits.total_send_queue_bytes = 300000;
    queue_replies(&deaf, 100000);
    assert_turn_sends("");
    choked = true;
    queue_replies(&player, 100000);
    assert_turn_sends("");
    assert_int_equal(deaf.stage, STAGE_OPEN);

    queue_replies(&player, 200000);
    assert_int_equal(deaf.stage, STAGE_DRAINING);
    assert_int_equal(deaf.closing, CLOSING_TOO_SLOW);
    assert_int_equal(deaf.outbox.queue.count, 1); /* Only `closing` is left. */
    outbox_free(&deaf.outbox);
    outbox_free(&player.outbox);
}

TEST(the_pace_rises_for_a_queue_that_would_take_over_ten_seconds) {
    struct buffer line = {0};
    message_vec page = {0};
    buffer_format(&line, "{\"type\":\"page\"%*s}\n", LINE_BYTES_MAX - 100, "");
    messages_write(&page, &port.pool, &line);
    uv_update_time(&uv);
    for (int i = 0; i < 200; i++) outbox_add(&player.outbox, page, saved, saved);
    answer(COMMAND_PING, "1");
    assert_turn_sends("[page]");
    for (int i = 0; i < 1100; i++) outbox_add(&player.outbox, page, saved, saved);
    connection_make_ready(&player);
    assert_turn_sends("[page][page]");
    outbox_free(&player.outbox);
    messages_free(&page);
    buffer_free(&line);
}

#define WITH_PLAYER(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PLAYER(a_reply_and_its_events_go_together_once_they_are_saved),
        WITH_PLAYER(what_others_do_goes_in_one_frame_at_the_tick),
        WITH_PLAYER(a_tick_stays_one_frame_if_the_disk_is_quick),
        WITH_PLAYER(poses_and_pings_pass_what_waits_for_the_disk),
        WITH_PLAYER(but_not_an_arrival_or_an_earlier_reply),
        WITH_PLAYER(nothing_is_written_while_part_of_a_frame_has_yet_to_leave),
        WITH_PLAYER(
            poses_that_are_unsent_at_the_next_tick_give_way_to_all_once_the_client_keeps_up),
        WITH_PLAYER(poses_that_wait_for_a_slow_disk_are_late_but_not_lost),
        WITH_PLAYER(poses_whose_first_page_has_gone_are_finished),
        WITH_PLAYER(a_reusable_event_is_resent_until_nobody_has_needed_it_for_a_while),
        WITH_PLAYER(the_longest_choked_pays_for_memory_and_a_reader_who_paused_does_not),
        WITH_PLAYER(the_pace_rises_for_a_queue_that_would_take_over_ten_seconds),
    };
    return cmocka_run_group_tests_name("output", tests, NULL, NULL);
}
