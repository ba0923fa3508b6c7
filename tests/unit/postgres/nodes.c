#include "unit/postgres/nodes.h"

#include "base/log.h"

#include <unistd.h>

static struct store *open_at(const char *url, const char *peer) {
    char error[512];
    struct store *store =
        store_open(&(struct store_options){.database = url, .peer = peer}, error, sizeof error);
    if (!store) fail_msg("%s", error);
    return store;
}

int nodes_setup(void **state) {
    log_configure(LOG_ERROR, LOG_AS_TEXT);
    setenv("LATCH_TEST_STORE", "postgres", true);
    struct nodes *nodes = mem_alloc(sizeof *nodes);
    fixture_setup(state);
    nodes->fixture = *state;
    *state = nodes;
    fixture_close(nodes->fixture);

    const char *url = nodes->fixture->database.url;
    nodes->observer = test_database_connect(url);
    nodes_pass_ms(nodes, 1000000);
    nodes->link = faulty_link_open(url);
    nodes->a = open_at(faulty_link_url(nodes->link), "a");
    nodes->b = open_at(url, "b");
    nodes->c = open_at(url, "c");
    return 0;
}

int nodes_teardown(void **state) {
    struct nodes *nodes = *state;
    store_close(nodes->a);
    store_close(nodes->b);
    store_close(nodes->c);
    faulty_link_close(nodes->link);
    PQfinish(nodes->observer);
    fixture_destroy(nodes->fixture);
    free(nodes);
    return 0;
}

void nodes_pass_ms(struct nodes *nodes, int64_t ms) {
    test_database_set_clock(nodes->observer, nodes->now_ms += ms);
}

void nodes_commit(struct nodes *nodes, struct store *store) {
    if (!store_commit(store, &nodes->fixture->batch)) fail_msg("%s", store_error(store));
    records_clear(&nodes->fixture->batch);
}

int64_t acquire(struct store *store, enum lease_kind kind, const char *id) {
    struct lease_request request = {kind, id}, *requests = &request;
    if (!store_acquire(store, &requests, 1)) fail_msg("%s", store_error(store));
    return request.holder;
}

const char *nodes_leases(struct nodes *nodes) {
    return test_database_run(nodes->observer,
                             "SELECT string_agg(concat(kind, ' ', leases.id, ' ', peer,"
                             " CASE WHEN offered_until_ms NOTNULL THEN '?' END), ', '"
                             " ORDER BY kind, leases.id)"
                             " FROM leases LEFT JOIN nodes ON nodes.id = node");
}

void nodes_await(struct nodes *nodes, const char *sql) {
    for (int tries = 0; *test_database_run(nodes->observer, sql) != 't'; tries++) {
        if (tries == 3000) fail_msg("Never true: %s", sql);
        usleep(10000);
    }
}
