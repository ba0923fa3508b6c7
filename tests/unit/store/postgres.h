/* Databases for tests, on the server that LATCH_TEST_POSTGRES names. Each of these aborts if it
 * fails, and needs no cmocka. */
#pragma once

#include <libpq-fe.h>
#include <stddef.h>

struct test_database {
    char name[32], url[512];
};

/* An empty one. */
void test_database_create(struct test_database *database);
void test_database_drop(const struct test_database *database);
/* For PQfinish(). */
PGconn *test_database_connect(const char *url);
/* Runs statements, and gives the first value of the last row that the last selects, or "". It lasts
 * until the next call. */
const char *test_database_run(PGconn *connection, const char *sql);
/* Stops the clock of a database that has its schema, at that time. It may be called again. */
void test_database_set_clock(PGconn *connection, long long now_ms);
