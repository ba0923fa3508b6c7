#include "store/postgres/connection.h"

/* libpq's own complaint about a URL quotes it. And a password with a bare @ or / is taken for part
 * of the host or the database's name, which other messages quote. */
static bool check_url(struct database *database, const char *url) {
    bool is_url = text_starts_with(url, "postgres://") || text_starts_with(url, "postgresql://");
    PQconninfoOption *parsed = is_url ? PQconninfoParse(url, NULL) : NULL;
    bool sound = parsed != NULL;
    PQconninfoFree(parsed);
    if (sound) {
        const char *rest = strchr(url, '/') + 2, *at = strrchr(rest, '@');
        sound = !at || at == rest + strcspn(rest, "@/");
    }
    return sound ||
           database_fail(database,
                         "The database must be a URL like postgres://USER@HOST:5432/NAME, with "
                         "only the parameters that libpq knows. Within a part, write @ as %%40, "
                         "/ as %%2F and %% as %%25. The password belongs in "
                         "LATCH_DATABASE_PASSWORD.");
}

/* A commit whose wait for the standby is cancelled reports success, with only a warning. */
static void take_notice(void *context, const PGresult *notice) {
    struct database *database = context;
    if (text_equal(PQresultErrorField(notice, PG_DIAG_SOURCE_FUNCTION), "SyncRepWaitForLSN")) {
        postgres_fail(database, notice);
        strcpy(database->sqlstate, "08007"); /* The transaction's outcome is unknown. */
    }
}

/* libpq's message has several lines, with hints and one part for each address. */
static bool fail_to_connect(struct database *database) {
    char cause[400];
    size_t size = 0;
    for (const char *at = PQerrorMessage(database->handle); *at && size < sizeof cause - 1; at++) {
        bool is_space = strchr(" \t\n", *at);
        if (!is_space || (size && cause[size - 1] != ' ')) cause[size++] = is_space ? ' ' : *at;
    }
    while (size && strchr(" .", cause[size - 1])) size--;
    cause[size] = '\0';
    utf8_repair(cause);
    strcpy(database->sqlstate, "08001");
    return database_fail(database, "Cannot connect to PostgreSQL: %s%s%s", cause,
                         size && cause[size - 1] == '?' ? "" : ".",
                         PQconnectionNeedsPassword(database->handle)
                             ? " Set LATCH_DATABASE_PASSWORD or LATCH_DATABASE_PASSWORD_FILE."
                             : "");
}

bool postgres_connect(struct database *database, const struct store_options *options) {
    postgres_disconnect(database);
    postgres_attach(database, NULL);
    if (!check_url(database, options->database)) return false;
    /* The URL overrules those that come before it. A silent link is given up after 3 s. */
    const char *const settings[][2] = {
        {"connect_timeout", "3"},
        {"tcp_user_timeout", "3000"},
        {"keepalives_idle", "1"},
        {"keepalives_interval", "1"},
        {"target_session_attrs", "read-write"},
        {"dbname", options->database},
        {"password", options->password},
        {"client_encoding", "UTF8"},
        {"application_name", "latch"}, /* end_stalled_calls() goes by it. */
    };
    const char *keys[COUNT_OF(settings) + 1] = {0}, *values[COUNT_OF(settings) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        keys[i] = settings[i][0];
        values[i] = settings[i][1];
    }
    PGconn *connection = PQconnectdbParams(keys, values, true);
    if (!connection) mem_exhausted();
    postgres_attach(database, connection);
    PQsetNoticeReceiver(connection, take_notice, database);
    return PQstatus(connection) == CONNECTION_OK || fail_to_connect(database);
}

void postgres_disconnect(struct database *database) {
    PGconn *connection = database->handle;
    database_close(database);
    PQfinish(connection);
}

enum postgres_failure postgres_failure_of(const struct database *database) {
    static const struct {
        const char *start;
        enum postgres_failure failure;
    } sqlstates[] = {
        {"40", FAILURE_CONFLICT},      /* A deadlock, or a change since it was read. */
        {"55P03", FAILURE_CONFLICT},   /* lock_timeout. */
        {"08", FAILURE_CONNECTION},    /* Lost. */
        {"25006", FAILURE_CONNECTION}, /* No longer the primary. */
        {"25P03", FAILURE_CONNECTION}, /* Idle for too long. */
        {"25P04", FAILURE_CONNECTION}, /* transaction_timeout, from PostgreSQL 17. */
        {"53", FAILURE_CONNECTION},    /* Out of disk, memory or connections. */
        {"57", FAILURE_CONNECTION},    /* Cancelled, or shutting down. */
        {"58", FAILURE_CONNECTION},    /* Its disk has failed. */
    };
    for (size_t i = 0; i < COUNT_OF(sqlstates); i++)
        if (text_starts_with(database->sqlstate, sqlstates[i].start)) return sqlstates[i].failure;
    return FAILURE_PERMANENT;
}

bool postgres_roll_back(struct database *database) {
    postgres_attach(database, database->handle);
    return PQtransactionStatus(database->handle) == PQTRANS_IDLE ||
           database_script(database, "ROLLBACK");
}
