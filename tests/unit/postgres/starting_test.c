/* What a node finds as it starts, and what it refuses. */
#include "base/buffer.h"
#include "store/copy/ends.h"
#include "unit/postgres/nodes.h"

#include <pthread.h>

/* "" if it opens. */
static const char *refusal(struct store_options options) {
    static _Thread_local char error[512];
    *error = '\0';
    store_close(store_open(&options, error, sizeof error));
    return error;
}

static void assert_refused(struct store_options options, const char *cause) {
    const char *error = refusal(options);
    if (!strstr(error, cause) || strstr(error, "hunter")) fail_msg("\"%s\"", error);
}

static void *start(void *options) {
    return mem_text(refusal(*(struct store_options *)options));
}

TEST(nodes_that_start_together_make_the_schema_once) {
    struct fixture *fixture = fixture_create_on(true);
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, start, &fixture->options), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *error;
        pthread_join(threads[i], &error);
        assert_string_equal(error, "");
        free(error);
    }
    assert_string_equal(fixture_sql(fixture, "SELECT count(*) FROM nodes, latch_format"), "4");
    fixture_destroy(fixture);
}

TEST(another_program_s_database_is_left_untouched) {
    struct fixture *fixture = fixture_create_on(true);
    fixture_sql(fixture, "CREATE TABLE invoices (id int)");
    assert_refused(fixture->options, "not a Latch database: it has the table invoices");
    assert_string_equal(
        fixture_sql(fixture, "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"), "1");
    fixture_destroy(fixture);
}

NODES_TEST(a_newer_schema_stops_a_start_and_no_running_node) {
    fixture_sql(fixture, "UPDATE latch_format SET format = format + 1;"
                         "ALTER TABLE players ADD COLUMN mood text");
    assert_refused(fixture->options, "is from a newer Latch");
    ADD(fixture, PLAYER, player, .id = "cy");
    nodes_commit(nodes, nodes->a);
    assert_true(store_load_player(nodes->a, "cy", &fixture->batch));
    assert_int_equal(fixture->batch.list.count, 1);
}

TEST(no_refusal_of_a_url_quotes_its_password) {
    static const char *const urls[] = {
        "postgres://latch:hunter@2@127.0.0.1/latch",
        "postgres://latch:hunter/2@127.0.0.1/latch",
        "postgres://latch:hunter%@127.0.0.1/latch",
        "postgres://latch:hunter@[::1/latch",
        "postgres://127.0.0.1/x?password=a&hunter=2",
        "mysql://latch:hunter@127.0.0.1/latch",
        "host=127.0.0.1 password=hunter",
    };
    for (size_t i = 0; i < COUNT_OF(urls); i++)
        assert_refused((struct store_options){.database = urls[i]}, "must be a URL like");
}

NODES_TEST(a_database_that_is_not_there_or_is_set_up_wrongly_is_refused) {
    char text[640];
    text_format(text, sizeof text, "%s_typo&password=hunter2", fixture->database.url);
    assert_refused((struct store_options){.database = text}, "_typo\" does not exist");

    static const char *const settings[][2] = {
        {"default_transaction_isolation = serializable", "Latch needs read committed"},
        {"extra_float_digits = 0", "extra_float_digits set to 0"},
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        text_format(text, sizeof text, "ALTER DATABASE %s RESET ALL; ALTER DATABASE %s SET %s",
                    fixture->database.name, fixture->database.name, settings[i][0]);
        test_database_run(nodes->observer, text);
        assert_refused(fixture->options, settings[i][1]);
    }
}

static struct store_options with_secrets(struct fixture *fixture, const char *current,
                                         const char *previous) {
    struct store_options options = fixture->options;
    options.token_secret = current;
    options.previous_token_secret = previous;
    return options;
}

static void restart_with(struct fixture *fixture, const char *current, const char *previous) {
    fixture->options = with_secrets(fixture, current, previous);
    fixture_open(fixture);
}

NODES_TEST(a_node_needs_a_secret_in_common_with_those_that_are_running) {
    const char *cause = "LATCH_TOKEN_SECRET is not that of node";
    restart_with(fixture, "hunter-old", NULL);
    assert_refused(with_secrets(fixture, "hunter-new", NULL), cause);
    assert_string_equal(refusal(with_secrets(fixture, "hunter-old", NULL)), "");
    assert_string_equal(refusal(with_secrets(fixture, "hunter-new", "hunter-old")), "");
    assert_string_equal(refusal(with_secrets(fixture, NULL, NULL)), "");

    restart_with(fixture, "hunter-new", "hunter-old");
    assert_string_equal(refusal(with_secrets(fixture, "hunter-old", NULL)), "");
    assert_string_equal(refusal(with_secrets(fixture, "hunter-new", NULL)), "");
    assert_refused(with_secrets(fixture, "hunter-other", "hunter-old"), cause);
    assert_sql(nodes, "SELECT count(*) FROM nodes WHERE nodes::text LIKE '%hunter%'", "0");

    nodes_pass_ms(nodes, NODE_EXPIRY_MS + 1);
    assert_string_equal(refusal(with_secrets(fixture, "hunter-other", NULL)), "");
}

static int64_t begin_run(struct store *store, int64_t now_ms) {
    int64_t gap_ms;
    if (!store_begin_run(store, now_ms, &gap_ms)) fail_msg("%s", store_error(store));
    return gap_ms;
}

NODES_TEST(deadlines_are_mended_only_by_a_node_that_is_alone) {
    static const char timers[] = "SELECT array_agg(due_ms ORDER BY kind) FROM timers";
    begin_run(nodes->a, 1000);
    acquire(nodes->a, LEASE_ROOM, "hall");
    ADD(fixture, TIMER, timer, "hall", TIMER_EXPIRE, "", 5000);
    ADD(fixture, TIMER, timer, "hall", TIMER_REJOIN, "ada", 6000);
    nodes_commit(nodes, nodes->a);
    assert_int_equal(begin_run(nodes->b, 2000), 0);
    assert_sql(nodes, timers, "{5000,6000}");
    store_set_clock(nodes->b, 3000, 3000);
    nodes_commit(nodes, nodes->b);

    /* Both have crashed. */
    nodes_pass_ms(nodes, 60000);
    assert_int_equal(begin_run(nodes->c, 63000), 60000);
    assert_sql(nodes, timers, "{65000}");
    assert_string_equal(nodes_leases(nodes), "");
    assert_int_equal(store_cutoff_ms(nodes->c, 500, 63000), 2500);
}

NODES_TEST(text_that_is_not_utf8_is_saved_and_found_again) {
    ADD(fixture, RECEIPT, receipt, "ada", "k\xff", 0, "first", 1);
    ADD(fixture, RECEIPT, receipt, "ada", "k\xfe", 0, "cut \xe2\x82, \xed\xa0\x80, \xc0\x80", 1);
    nodes_commit(nodes, nodes->a);
    assert_int_equal(acquire(nodes->a, LEASE_KEY, "k\xfe"), store_node(nodes->a));
    assert_true(store_load_receipt(nodes->a, "ada", "k\xfe", &fixture->batch));
    assert_string_equal(fixture->batch.list.at->receipt.answer, "cut ??, ???, ??");
}

/* A table that is added later must be listed in store/copy/tables.c, or here. */
NODES_TEST(a_copy_leaves_out_no_table_of_the_game) {
    struct buffer sql = {0};
    buffer_add_text(&sql, "SELECT string_agg(tablename, ' ' ORDER BY tablename) FROM pg_tables"
                          " WHERE schemaname = current_schema() AND tablename <> 'test_clock'");
    EACH(const struct copied_table, table, copied_tables)
        buffer_format(&sql, " AND tablename <> '%s'", table->name);
    assert_sql(nodes, buffer_text(&sql),
               "batches bookkeeping counters economy_changes erasures latch_format leases nodes");
    buffer_free(&sql);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_that_start_together_make_the_schema_once),
        cmocka_unit_test(another_program_s_database_is_left_untouched),
        nodes_test(a_newer_schema_stops_a_start_and_no_running_node),
        cmocka_unit_test(no_refusal_of_a_url_quotes_its_password),
        nodes_test(a_database_that_is_not_there_or_is_set_up_wrongly_is_refused),
        nodes_test(a_node_needs_a_secret_in_common_with_those_that_are_running),
        nodes_test(deadlines_are_mended_only_by_a_node_that_is_alone),
        nodes_test(text_that_is_not_utf8_is_saved_and_found_again),
        nodes_test(a_copy_leaves_out_no_table_of_the_game),
    };
    return cmocka_run_group_tests_name("postgres/starting", tests, NULL, NULL);
}
