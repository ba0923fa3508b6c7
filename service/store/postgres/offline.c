#include "store/postgres/offline.h"

#include "store/postgres/connection.h"

static void check_stopped(struct database *database) {
    struct statement *row =
        SQL(database, "SELECT id, peer FROM nodes"
                      " WHERE NOT dead AND expires_ms >= clock_ms() ORDER BY id");
    while (database_row(database, row))
        database_fail(database,
                      "The database %s is in use by node %s%s%s. Stop every node first. One that "
                      "was killed counts for %d more seconds.",
                      PQdb(database->handle), column_text(row, 0),
                      column_is_null(row, 1) ? "" : " at ",
                      column_is_null(row, 1) ? "" : column_text(row, 1), NODE_EXPIRY_MS / 1000);
}

bool postgres_begin_alone(struct database *database) {
    check_stopped(database); /* Waiting for the locks would hold its rounds up. */
    /* Under its own name, so that a node that waits does not take it for a stalled one. */
    database_script(database, "BEGIN; SELECT begin_call(), end_stalled_calls(0);"
                              "SET LOCAL application_name = 'latch offline';"
                              "SET LOCAL lock_timeout = '5s';"
                              "LOCK TABLE latch_format, nodes IN EXCLUSIVE MODE");
    check_stopped(database);
    return database_script(database, "SELECT end_node(id, false) FROM nodes WHERE NOT dead;"
                                     "SET LOCAL lock_timeout = 0; SET LOCAL jit = off");
}

bool store_draw_timeline(const struct store_options *options, char *error, size_t error_size) {
    struct database database = {0};
    if (postgres_connect(&database, options) && postgres_check_schema(&database) &&
        postgres_begin_alone(&database))
        database_script(&database,
                        "UPDATE bookkeeping SET timeline = left(md5(gen_random_uuid()::text), 16);"
                        "COMMIT");
    postgres_disconnect(&database);
    text_copy(error, error_size, database.error.message);
    return !database.error.failed;
}
