/* A round is applied once or not at all, and never after its node has been taken over. */
#include "unit/postgres/nodes.h"

#include <pthread.h>

static void add_purchase(struct fixture *fixture, const char *id, int number) {
    stack_create(fixture, id, "wire", 1, stashed("bo", number));
    balance_change(fixture, "bo", "gold", number, number + 1);
    ADD(fixture, ADMIN_LOG, admin_log, .at_ms = 1, .action = id);
}

/* Instances, ledger entries, batches, lines of the admin's log, and wire in the economy. */
static void assert_saved(struct nodes *nodes, const char *expected) {
    assert_sql(nodes,
               "SELECT add_up_economy(32); SELECT concat_ws(' ', (SELECT count(*) FROM instances),"
               " (SELECT count(*) FROM ledger), (SELECT count(*) FROM batches),"
               " (SELECT count(*) FROM admin_log),"
               " (SELECT coalesce(sum(amount), 0) FROM economy WHERE id = 'wire'))",
               expected);
}

static void assert_fails_with(struct store *store, bool succeeded, const char *cause) {
    assert_false(succeeded);
    if (!strstr(store_error(store), cause)) fail_msg("%s", store_error(store));
}

static void take_over_a(struct nodes *nodes) {
    if (!store_take_over(nodes->b, store_node(nodes->a))) fail_msg("%s", store_error(nodes->b));
}

NODES_TEST(a_node_is_taken_over_only_once_it_has_expired) {
    acquire(nodes->a, LEASE_PLAYER, "bo");
    nodes_pass_ms(nodes, NODE_EXPIRY_MS - 1);
    nodes_commit(nodes, nodes->a);
    nodes_pass_ms(nodes, NODE_EXPIRY_MS);
    take_over_a(nodes);
    assert_string_equal(nodes_leases(nodes), "player bo a");

    nodes_pass_ms(nodes, 1);
    assert_int_equal(acquire(nodes->b, LEASE_PLAYER, "bo"), store_node(nodes->a));
    take_over_a(nodes);
    assert_int_equal(acquire(nodes->b, LEASE_PLAYER, "bo"), store_node(nodes->b));
}

NODES_TEST(a_node_that_was_taken_over_saves_and_acquires_nothing) {
    nodes_pass_ms(nodes, NODE_EXPIRY_MS + 1);
    take_over_a(nodes);
    add_purchase(fixture, "x", 0);
    assert_fails_with(nodes->a, store_commit(nodes->a, &fixture->batch), "fenced");
    assert_saved(nodes, "0 0 0 0 0");

    assert_true(store_take_over(nodes->b, store_node(nodes->c)));
    struct lease_request request = {LEASE_JOB, "prune"}, *requests = &request;
    assert_fails_with(nodes->c, store_acquire(nodes->c, &requests, 1), "fenced");
    assert_string_equal(nodes_leases(nodes), "");
}

NODES_TEST(an_expired_node_that_nobody_took_over_goes_on) {
    nodes_pass_ms(nodes, 100 * (int64_t)NODE_EXPIRY_MS);
    add_purchase(fixture, "x", 0);
    nodes_commit(nodes, nodes->a);
    take_over_a(nodes);
    nodes_commit(nodes, nodes->a);
    assert_saved(nodes, "1 1 1 1 1");
}

NODES_TEST(a_round_whose_outcome_is_unknown_is_applied_once) {
    static const enum link_fault faults[] = {LINK_LOSE_REQUEST, LINK_LOSE_REPLY, LINK_HALF_OPEN,
                                             LINK_DELAY};
    for (int i = 0; i < (int)COUNT_OF(faults); i++) {
        add_purchase(fixture, (char[]){(char)('p' + i), 0}, i);
        faulty_link_fail_next(nodes->link, faults[i]);
        nodes_commit(nodes, nodes->a);
        assert_true(faulty_link_mend(nodes->link));
    }
    nodes_commit(nodes, nodes->a);
    faulty_link_deliver(nodes->link);
    nodes_commit(nodes, nodes->a);
    assert_saved(nodes, "4 4 4 4 4");
}

/* Or it would be acknowledged without waiting for a synchronous standby. */
NODES_TEST(a_round_that_is_sent_again_always_writes) {
    test_database_run(
        nodes->observer,
        "CREATE TABLE writes (round bigint);"
        "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS"
        " 'BEGIN INSERT INTO writes VALUES (NEW.round); RETURN NEW; END';"
        "CREATE TRIGGER noted AFTER UPDATE ON nodes FOR EACH ROW EXECUTE FUNCTION note()");
    faulty_link_fail_next(nodes->link, LINK_LOSE_REPLY);
    nodes_commit(nodes, nodes->a);
    assert_sql(nodes, "SELECT array_agg(round) FROM writes", "{1,1}");
}

NODES_TEST(a_revision_and_loads_outlast_a_lost_connection) {
    ADD(fixture, REVISION, revision, 1, 10, "ada", "{}", "{\"format\":1}");
    faulty_link_fail_next(nodes->link, LINK_LOSE_REPLY);
    nodes_commit(nodes, nodes->a);
    faulty_link_fail_next(nodes->link, LINK_LOSE_REPLY);
    assert_true(store_load_content(nodes->a, &fixture->batch));
    faulty_link_fail_next(nodes->link, LINK_LOSE_REPLY);
    assert_true(store_load_room(nodes->a, "hall", &fixture->batch));
    assert_int_equal(fixture->batch.list.count, 4);
    assert_string_equal(fixture->batch.list.at->revision.pack, "{\"format\":1}");
}

NODES_TEST(a_commit_an_acquisition_and_a_load_each_take_one_round_trip) {
    int before = faulty_link_round_trips(nodes->link);
    acquire(nodes->a, LEASE_PLAYER, "bo");
    add_purchase(fixture, "x", 0);
    nodes_commit(nodes, nodes->a);
    assert_true(store_load_player(nodes->a, "bo", &fixture->batch));
    assert_true(store_load_room(nodes->a, "hall", &fixture->batch));
    assert_true(store_load_shared_store(nodes->a, "guild/red", &fixture->batch));
    assert_int_equal(faulty_link_round_trips(nodes->link) - before, 5);
}

static void *commit_on_a(void *context) {
    struct nodes *nodes = context;
    return store_commit(nodes->a, &nodes->fixture->batch) ? nodes : NULL;
}

static pthread_t freeze_a_in_its_commit(struct nodes *nodes) {
    pthread_t thread;
    faulty_link_fail_next(nodes->link, LINK_FREEZE);
    assert_int_equal(pthread_create(&thread, NULL, commit_on_a, nodes), 0);
    nodes_await(nodes,
                "SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database()"
                " AND backend_xid NOTNULL AND wait_event = 'ClientRead'");
    return thread;
}

/* Once its call is ended it sends that again, and either it or the takeover comes first. */
NODES_TEST(a_node_frozen_in_its_commit_does_not_hold_off_a_takeover) {
    acquire(nodes->a, LEASE_PLAYER, "bo");
    add_purchase(fixture, "x", 0);
    pthread_t thread = freeze_a_in_its_commit(nodes);
    nodes_pass_ms(nodes, NODE_EXPIRY_MS + 1);
    take_over_a(nodes);
    void *committed;
    pthread_join(thread, &committed);
    assert_saved(nodes, committed ? "1 1 1 1 1" : "0 0 0 0 0");
    assert_string_equal(nodes_leases(nodes), committed ? "player bo a" : "");
    if (!committed) assert_fails_with(nodes->a, false, "fenced");
}

NODES_TEST(a_node_frozen_in_its_commit_does_not_stop_another_s_rounds) {
    ADD(fixture, ACCOUNT, account, "ada", ROLE_VIEWER, "hash", 1);
    pthread_t thread = freeze_a_in_its_commit(nodes);
    assert_true(store_commit(nodes->b, &fixture->batch));
    void *committed;
    pthread_join(thread, &committed);
    assert_non_null(committed);
    assert_sql(nodes, "SELECT value FROM counters WHERE name = 'access'", "2");
}

NODES_TEST(rounds_that_change_the_same_totals_do_not_wait_for_one_another) {
    add_purchase(fixture, "x", 0);
    test_database_run(nodes->observer, "BEGIN; LOCK economy, economy_days, bookkeeping, runs");
    nodes_commit(nodes, nodes->a);
    add_purchase(fixture, "y", 1);
    nodes_commit(nodes, nodes->b);
    test_database_run(nodes->observer, "COMMIT");

    store_maintain(nodes->b);
    nodes_pass_ms(nodes, 60000);
    nodes_commit(nodes, nodes->b);
    store_maintain(nodes->b);
    assert_sql(nodes, "SELECT array_agg(amount) FROM economy", "{2,2}");
}

NODES_TEST(a_database_that_has_lost_a_round_is_noticed) {
    nodes_commit(nodes, nodes->a);
    nodes_commit(nodes, nodes->a);
    test_database_run(nodes->observer, "UPDATE nodes SET round = 1 WHERE peer = 'a'");
    assert_fails_with(nodes->a, store_commit(nodes->a, &fixture->batch), "asynchronous failover");
}

NODES_TEST(each_answer_brings_the_news) {
    assert_int_equal(store_news(nodes->b).clock_ms, nodes->now_ms);
    ADD(fixture, REVISION, revision, 7, 10, "ada", "{}", "{}");
    REMOVE(fixture, CREDENTIAL, credential, .id = "gone");
    ADD(fixture, NODE, node, .draining = true, .load_pct = 12, .rooms = 3, .players = 40,
        .content_seen = 6, .access_seen = 9);
    nodes_commit(nodes, nodes->a);
    nodes_pass_ms(nodes, NODE_EXPIRY_MS + 1);
    nodes_commit(nodes, nodes->a);
    acquire(nodes->b, LEASE_JOB, "content");
    struct cluster_news expected = {7, 1, 0, nodes->now_ms};
    struct cluster_news of_a = store_news(nodes->a), of_b = store_news(nodes->b);
    assert_memory_equal(&of_a, &expected, sizeof expected);
    assert_memory_equal(&of_b, &expected, sizeof expected);

    assert_true(store_load_nodes(nodes->b, &fixture->batch));
    assert_int_equal(fixture->batch.list.count, 3);
    const struct node_record *a = &fixture->batch.list.at[0].node;
    assert_true(a->id == store_node(nodes->a) && text_equal(a->peer, "a") && !a->expired);
    assert_true(a->draining && a->load_pct == 12 && a->rooms == 3 && a->players == 40);
    assert_true(a->content_seen == 6 && a->access_seen == 9);
    assert_true(fixture->batch.list.at[2].node.expired);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        nodes_test(a_node_is_taken_over_only_once_it_has_expired),
        nodes_test(a_node_that_was_taken_over_saves_and_acquires_nothing),
        nodes_test(an_expired_node_that_nobody_took_over_goes_on),
        nodes_test(a_round_whose_outcome_is_unknown_is_applied_once),
        nodes_test(a_round_that_is_sent_again_always_writes),
        nodes_test(a_revision_and_loads_outlast_a_lost_connection),
        nodes_test(a_commit_an_acquisition_and_a_load_each_take_one_round_trip),
        nodes_test(a_node_frozen_in_its_commit_does_not_hold_off_a_takeover),
        nodes_test(a_node_frozen_in_its_commit_does_not_stop_another_s_rounds),
        nodes_test(rounds_that_change_the_same_totals_do_not_wait_for_one_another),
        nodes_test(a_database_that_has_lost_a_round_is_noticed),
        nodes_test(each_answer_brings_the_news),
    };
    return cmocka_run_group_tests_name("postgres/fence", tests, NULL, NULL);
}
