/* Three nodes' stores on one database whose clock stands still. It has what fixture_setup() saves,
 * and nobody holds a lease. The first is behind a faulty link. */
#pragma once

#include "base/text.h"
#include "store/leases.h"
#include "unit/store/faulty_link.h"
#include "unit/store/fixture.h"

struct nodes {
    struct fixture *fixture; /* For its batch and its queries. Its own store is closed. */
    struct faulty_link *link;
    struct store *a, *b, *c;
    PGconn *observer;
    int64_t now_ms;
};

#define NODES_TEST(name)                                                                           \
    static void name##_in(struct nodes *nodes, struct fixture *fixture);                           \
    static void name(void **state) {                                                               \
        name##_in(*state, ((struct nodes *)*state)->fixture);                                      \
    }                                                                                              \
    static void name##_in(struct nodes *nodes, __attribute__((unused)) struct fixture *fixture)
#define nodes_test(name) cmocka_unit_test_setup_teardown(name, nodes_setup, nodes_teardown)
int nodes_setup(void **state);
int nodes_teardown(void **state);

void nodes_pass_ms(struct nodes *nodes, int64_t ms);
/* Commits the fixture's batch, and empties it. */
void nodes_commit(struct nodes *nodes, struct store *store);
/* Returns the holder. */
int64_t acquire(struct store *store, enum lease_kind kind, const char *id);
/* Like "room hall a, player ada b?", where ? marks an offer. */
const char *nodes_leases(struct nodes *nodes);
/* Waits until the statement selects true. */
void nodes_await(struct nodes *nodes, const char *sql);
#define assert_sql(nodes, sql, expected)                                                           \
    assert_string_equal(test_database_run((nodes)->observer, sql), expected)
