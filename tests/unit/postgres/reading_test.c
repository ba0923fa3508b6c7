/* The feed's numbering, the readers' connections, and upkeep, among several nodes. */
#include "unit/postgres/nodes.h"

#include <pthread.h>

#define assert_events(fixture, member, expected)                                                   \
    assert_string_equal(fixture_listed(fixture, "data", member), expected)
#define READERS                                                                                    \
    " FROM pg_stat_activity WHERE datname = current_database() AND query LIKE "                    \
    "'%wait_for_standby%'"                                                                         \
    " AND pid <> pg_backend_pid()"

NODES_TEST(a_batch_that_commits_late_follows_what_has_been_told) {
    test_database_run(nodes->observer, "BEGIN; INSERT INTO batches (events) VALUES (1);"
                                       "INSERT INTO emits VALUES (lastval(), 0, 0, 'late')");
    ADD(fixture, EMIT, emit, "early");
    nodes_commit(nodes, nodes->b);
    char cursor[64];
    text_copy(cursor, sizeof cursor, json_text(ASK(fixture, EVENTS, ), "cursor", ""));
    assert_events(fixture, "name", "early");

    test_database_run(nodes->observer, "COMMIT");
    assert_audit_clean(fixture); /* Before it has a number. */
    ASK(fixture, EVENTS, .after = cursor);
    assert_events(fixture, "name", "late");
    ASK(fixture, EVENTS, );
    assert_events(fixture, "name", "early late");
}

enum {
    WRITERS = 3,
    FOLLOWERS = 4,
    ROUNDS = 150,
    PER_ROUND = 3,
    EVENTS = WRITERS * ROUNDS * PER_ROUND
};

struct writer_thread {
    pthread_t thread;
    struct store *store;
    int number;
};

/* An event's time says whose it is, and which. */
static void *write_rounds(void *context) {
    const struct writer_thread *writer = context;
    struct records round = {0};
    for (int i = 0; i < ROUNDS * PER_ROUND; i++) {
        int64_t at_ms = i * WRITERS + writer->number;
        records_add(&round, i % 2
                                ? &(struct record){RECORD_EMIT, .emit = {"tick", .at_ms = at_ms}}
                                : &(struct record){RECORD_USE, .use = {.id = "u", .at_ms = at_ms}});
        if (round.list.count < PER_ROUND) continue;
        if (!store_commit(writer->store, &round)) abort();
        records_clear(&round);
    }
    records_free(&round);
    return NULL;
}

struct follower {
    pthread_t thread;
    const struct store_options *options;
    int count;
    int64_t seqs[EVENTS], times[EVENTS];
};

static void *follow(void *context) {
    struct follower *follower = context;
    char cursor[64] = "";
    for (int64_t last_seq = 0; last_seq < EVENTS;) {
        struct answer page = {0};
        store_query(follower->options,
                    &(struct query){QUERY_EVENTS, .after = *cursor ? cursor : NULL, .limit = 20},
                    &page);
        if (page.refusal.reason) abort();
        EACH(const struct answer_row, row, page.rows) {
            if (follower->count == EVENTS) abort();
            const struct record *event = &row->record;
            follower->seqs[follower->count] = strtoll(row->key, NULL, 10);
            follower->times[follower->count++] =
                event->kind == RECORD_USE ? event->use.at_ms : event->emit.at_ms;
        }
        text_copy(cursor, sizeof cursor, page.cursor);
        last_seq = strtoll(strchr(cursor, '-') + 1, NULL, 10);
        answer_free(&page);
    }
    return NULL;
}

NODES_TEST(many_writers_and_followers_see_one_feed_with_no_gap_or_repeat) {
    struct writer_thread writers[WRITERS] = {
        {.store = nodes->a, 0}, {.store = nodes->b, 1}, {.store = nodes->c, 2}};
    static struct follower followers[FOLLOWERS];
    for (int i = 0; i < FOLLOWERS; i++) {
        followers[i].options = &fixture->options;
        pthread_create(&followers[i].thread, NULL, follow, &followers[i]);
    }
    for (int i = 0; i < WRITERS; i++)
        pthread_create(&writers[i].thread, NULL, write_rounds, &writers[i]);
    for (int i = 0; i < WRITERS; i++) pthread_join(writers[i].thread, NULL);
    for (int i = 0; i < FOLLOWERS; i++) pthread_join(followers[i].thread, NULL);

    int told[WRITERS] = {0};
    for (int i = 0; i < EVENTS; i++) {
        int64_t at_ms = followers[0].times[i];
        assert_int_equal(at_ms / WRITERS, told[at_ms % WRITERS]++);
        for (int f = 0; f < FOLLOWERS; f++) {
            assert_int_equal(followers[f].seqs[i], i + 1);
            assert_int_equal(followers[f].times[i], at_ms);
        }
    }
    assert_sql(nodes, "SELECT count(*) <= 3" READERS, "t");
    assert_audit_clean(fixture);
}

NODES_TEST(a_reader_keeps_its_connection_and_outlives_it) {
    assert_non_null(ASK(fixture, ROOMS, ));
    char first[16];
    text_copy(first, sizeof first, test_database_run(nodes->observer, "SELECT pid" READERS));
    assert_non_null(ASK(fixture, PLAYERS, ));
    assert_sql(nodes, "SELECT string_agg(pid::text, ' ')" READERS, first);

    assert_sql(nodes, "SELECT pg_terminate_backend(pid, 30000)" READERS, "t");
    ASK(fixture, ROOMS, );
    assert_events(fixture, "id", "hall");
}

NODES_TEST(a_newer_schema_stops_only_the_audit) {
    test_database_run(nodes->observer, "UPDATE latch_format SET format = format + 1");
    assert_non_null(ASK(fixture, ROOMS, ));
    assert_null(ASK(fixture, AUDIT, ));
    assert_non_null(strstr(fixture->refusal.message, "from a newer Latch"));
}

NODES_TEST(a_read_that_is_cut_short_stops_in_the_database_too) {
    test_database_run(nodes->observer, "BEGIN; LOCK TABLE rooms");
    struct answer answer = {0};
    store_query(&fixture->options, &(struct query){QUERY_ROOMS, .steps_max = 500000}, &answer);
    assert_true(answer.cut_short && answer.refusal.reason == REASON_OVERLOADED);
    nodes_await(nodes, "SELECT count(*) = 0 FROM pg_locks WHERE NOT granted AND database ="
                       " (SELECT oid FROM pg_database WHERE datname = current_database())");
    test_database_run(nodes->observer, "COMMIT");
    assert_non_null(ASK(fixture, ROOMS, ));
}

static void erase_bo(struct nodes *nodes) {
    struct fixture *fixture = nodes->fixture;
    ADD(fixture, ROOM, room, "den", "cave", "den/bo", "bo", true);
    ADD(fixture, EMIT, emit, "wave", .player = "bo");
    nodes_commit(nodes, nodes->c);
    REMOVE(fixture, PLAYER, player, .id = "bo");
    records_add(&fixture->batch,
                &(struct record){RECORD_ERASURE,
                                 .erasure = erasure_begin("erased-1", "bo", NULL, "Robin")});
    nodes_commit(nodes, nodes->a);
}

NODES_TEST(another_node_finishes_an_erasure_and_all_hear_of_it) {
    erase_bo(nodes);
    assert_sql(nodes, "SELECT owner || ' ' || room_group FROM rooms WHERE id = 'den'",
               "erased-1 den/erased-1");
    enum erase_progress progress;
    assert_true(store_erase_some(nodes->a, &progress) && progress == ERASE_GOING_ON);
    while (progress == ERASE_GOING_ON) assert_true(store_erase_some(nodes->b, &progress));
    assert_int_equal(progress, ERASE_DONE);
    assert_true(store_erase_some(nodes->a, &progress) && progress == ERASE_IDLE);

    ASK(fixture, EVENTS, );
    assert_events(fixture, "player", "erased-1");
    assert_int_equal(store_news(nodes->c).history_version, 0);
    nodes_commit(nodes, nodes->c);
    assert_int_equal(store_news(nodes->c).history_version, 1);
}

NODES_TEST(a_node_that_was_taken_over_neither_prunes_nor_erases) {
    ADD(fixture, EMIT, emit, "old");
    nodes_commit(nodes, nodes->c);
    nodes_pass_ms(nodes, NODE_EXPIRY_MS + 1);
    assert_true(store_take_over(nodes->c, store_node(nodes->a)));
    assert_true(store_take_over(nodes->c, store_node(nodes->b)));
    bool more;
    enum erase_progress progress;
    assert_false(store_prune(nodes->a, &(struct retention){1}, INT32_MAX, &more));
    assert_non_null(strstr(store_error(nodes->a), "fenced"));
    assert_false(store_erase_some(nodes->b, &progress));
    assert_non_null(strstr(store_error(nodes->b), "fenced"));
    assert_sql(nodes, "SELECT count(*) FROM emits", "1");

    assert_true(store_prune(nodes->c, &(struct retention){1}, INT32_MAX, &more));
    assert_sql(nodes, "SELECT (SELECT count(*) FROM emits) + (SELECT count(*) FROM batches)", "0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        nodes_test(a_batch_that_commits_late_follows_what_has_been_told),
        nodes_test(many_writers_and_followers_see_one_feed_with_no_gap_or_repeat),
        nodes_test(a_reader_keeps_its_connection_and_outlives_it),
        nodes_test(a_newer_schema_stops_only_the_audit),
        nodes_test(a_read_that_is_cut_short_stops_in_the_database_too),
        nodes_test(another_node_finishes_an_erasure_and_all_hear_of_it),
        nodes_test(a_node_that_was_taken_over_neither_prunes_nor_erases),
    };
    return cmocka_run_group_tests_name("postgres/reading", tests, NULL, NULL);
}
