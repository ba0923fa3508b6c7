/* A database's format is how many of the files in migrations/postgres/ it has had. */
#include "base/assets.h"
#include "base/log.h"
#include "store/postgres/connection.h"
#include "store/postgres/writers.h"

enum { LEAST_SERVER_VERSION = 150000, ATTEMPTS_MAX = 10 };

static bool is_migration(const struct asset *asset) {
    return text_starts_with(asset->path, "migrations/postgres/");
}

static int newest_format(void) {
    int count = 0;
    for (size_t i = 0; i < asset_count; i++) count += is_migration(&assets[i]);
    return count;
}

static void check_server(struct database *database) {
    PGconn *connection = database->handle;
    if (PQserverVersion(connection) < LEAST_SERVER_VERSION)
        database_fail(database, "Latch needs PostgreSQL 15 or later, and this is %s.",
                      PQparameterStatus(connection, "server_version"));
    /* With fewer digits, a large balance would be loaded rounded. */
    struct statement *row = SQL(
        database, "SELECT name, current_setting(name), wanted FROM (VALUES"
                  " ('server_encoding', 'UTF8', '^UTF8$'),"
                  " ('default_transaction_isolation', 'read committed', '^read committed$'),"
                  " ('extra_float_digits', '1 or more', '^[1-9]')) AS need (name, wanted, pattern)"
                  " WHERE current_setting(name) !~ pattern");
    while (database_row(database, row))
        database_fail(database, "The database %s has %s set to %s. Latch needs %s.",
                      PQdb(connection), column_text(row, 0), column_text(row, 1),
                      column_text(row, 2));
}

/* 0 for an empty database. Fails if it is another program's, or newer than this program. */
static int read_format(struct database *database) {
    const char *name = PQdb(database->handle);
    bool is_ours = false;
    struct statement *row =
        SQL(database, "SELECT relname FROM pg_class"
                      " WHERE relnamespace = (SELECT oid FROM pg_namespace"
                      "                       WHERE nspname = current_schema())"
                      " AND relkind IN ('r', 'p')"
                      " AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')"
                      " ORDER BY relname <> 'latch_format', relname LIMIT 1");
    while (database_row(database, row)) {
        is_ours = text_equal(column_text(row, 0), "latch_format");
        if (!is_ours)
            database_fail(database,
                          "The database %s is not a Latch database: it has the table %s. Give "
                          "Latch an empty one.",
                          name, column_text(row, 0));
    }
    int format = is_ours ? (int)SQL_INTEGER(database, "SELECT format FROM latch_format") : 0;
    if (format > newest_format())
        database_fail(database,
                      "The database %s is from a newer Latch: its format is %d, and this one reads "
                      "up to %d. Upgrade Latch, or restore an earlier backup.",
                      name, format, newest_format());
    return format;
}

bool postgres_check_schema(struct database *database) {
    int format = read_format(database);
    const char *name = PQdb(database->handle);
    if (!format)
        database_fail(database, "There is no game in the database %s.", name);
    else if (format < newest_format())
        database_fail(database, "The database %s has the format %d. Start a node to migrate it.",
                      name, format);
    return !database->error.failed;
}

static void migrate_once(struct database *database) {
    if (read_format(database) == newest_format() && writers_exist(database)) return;
    database_script(database, "BEGIN;"
                              "CREATE TABLE IF NOT EXISTS latch_format (format integer NOT NULL);"
                              "LOCK TABLE latch_format IN EXCLUSIVE MODE");
    /* While it waits for a table, the rounds of running nodes wait behind it. */
    database_script(database, "SET LOCAL lock_timeout = '1s'");
    int format = read_format(database), number = 0;
    for (size_t i = 0; i < asset_count; i++)
        if (is_migration(&assets[i]) && number++ >= format)
            database_script(database, assets[i].bytes);
    if (!writers_exist(database)) writers_make(database);
    SQL_RUN(database, "DELETE FROM latch_format");
    SQL_RUN(database, "INSERT INTO latch_format VALUES (?)", as_integer(number));
    if (SQL_RUN(database, "COMMIT") && format && format < number)
        log_line(LOG_INFO, "migration", "Migrated from format %d to %d", format, number);
}

/* Of two that make `latch_format` at once, one waits for the other, and then fails in this way. */
static bool lost_race(const struct database *database) {
    static const char *const duplicates[] = {"23505", "42710", "42P07"};
    return text_index(duplicates, COUNT_OF(duplicates), database->sqlstate) >= 0 ||
           postgres_failure_of(database) == FAILURE_CONFLICT;
}

bool postgres_migrate(struct database *database) {
    check_server(database);
    int attempts = 0;
    do migrate_once(database);
    while (lost_race(database) && ++attempts < ATTEMPTS_MAX && postgres_roll_back(database));
    return !database->error.failed;
}
