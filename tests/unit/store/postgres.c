#include "unit/store/postgres.h"

#include "base/text.h"

#include <stdio.h>
#include <unistd.h>

static _Noreturn void give_up(const char *doing, const char *why) {
    fprintf(stderr, "%s: %s\n", doing, why);
    abort();
}

static const char *server_url(void) {
    const char *url = getenv("LATCH_TEST_POSTGRES");
    if (!url) give_up("No PostgreSQL", "run this under node tests/support/with-postgres.mjs");
    return url;
}

PGconn *test_database_connect(const char *url) {
    PGconn *connection = PQconnectdb(url);
    if (PQstatus(connection) != CONNECTION_OK) give_up("Connecting", PQerrorMessage(connection));
    return connection;
}

const char *test_database_run(PGconn *connection, const char *sql) {
    static _Thread_local char value[4096];
    PGresult *result = PQexec(connection, sql);
    ExecStatusType status = PQresultStatus(result);
    if (status != PGRES_TUPLES_OK && status != PGRES_COMMAND_OK)
        give_up(sql, PQerrorMessage(connection));
    int rows = PQntuples(result);
    text_copy(value, sizeof value, rows ? PQgetvalue(result, rows - 1, 0) : "");
    PQclear(result);
    return value;
}

static void run_on_server(const char *verb, const char *name, const char *options) {
    char sql[128];
    text_format(sql, sizeof sql, "%s DATABASE %s %s", verb, name, options);
    PGconn *connection = test_database_connect(server_url());
    test_database_run(connection, sql);
    PQfinish(connection);
}

void test_database_create(struct test_database *database) {
    static int count;
    text_format(database->name, sizeof database->name, "latch_%d_%d", getpid(), ++count);
    text_format(database->url, sizeof database->url, "%s%cdbname=%s", server_url(),
                strchr(server_url(), '?') ? '&' : '?', database->name);
    run_on_server("CREATE", database->name, "");
}

void test_database_drop(const struct test_database *database) {
    run_on_server("DROP", database->name, "(FORCE)");
}

void test_database_set_clock(PGconn *connection, long long now_ms) {
    char sql[128];
    text_format(sql, sizeof sql, "UPDATE test_clock SET now_ms = %lld", now_ms);
    PGresult *result = PQexec(connection, sql);
    bool installed = PQresultStatus(result) == PGRES_COMMAND_OK;
    PQclear(result);
    if (installed) return;
    test_database_run(connection,
                      "CREATE TABLE test_clock AS SELECT 0::bigint AS now_ms;"
                      "CREATE OR REPLACE FUNCTION clock_ms() RETURNS bigint LANGUAGE plpgsql"
                      " SET jit = off AS 'BEGIN RETURN (SELECT now_ms FROM test_clock); END'");
    test_database_run(connection, sql);
}
