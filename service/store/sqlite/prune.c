/* Retention. Only the oldest rows go, so what is kept is always an unbroken run. */
#include "store/sqlite/internal.h"

/* Few enough that the commits waiting behind are not held up for long. */
enum { PRUNE_ROWS = 500 };

/* The last of the leading rows older than `kept_ms`, or 0. `oldest` selects seq and at_ms. */
static int64_t last_expired(struct store *store, const char *oldest, int64_t kept_ms,
                            int64_t now_ms, bool *more) {
    if (!kept_ms) return 0;
    struct database *database = &store->database;
    struct recent_stamps recent = runs_recent_stamps(&store->runs, kept_ms, now_ms);
    int64_t seq = 0;
    int count = 0;
    sqlite3_stmt *row = SQL(database, oldest, as_integer(PRUNE_ROWS));
    for (; database_row(database, row) && stamp_is_old(recent, sqlite3_column_int64(row, 1));
         count++)
        seq = sqlite3_column_int64(row, 0);
    sqlite3_reset(row);
    *more |= count == PRUNE_ROWS;
    return seq;
}

#define NAMED_BY_PRUNED                                                                            \
    "(SELECT instance FROM ledger WHERE seq <= ?1"                                                 \
    " UNION ALL SELECT other FROM ledger WHERE seq <= ?1)"

static void prune_events(struct database *database, int64_t seq) {
    struct sql_value through = as_integer(seq);
    /* Beside max(), SQLite takes the plain columns from the row that has the maximum. */
    SQL_RUN(
        database,
        "INSERT INTO opening_balances"
        " SELECT instance, item, sum(change), now_place, now_owner, now_part, now_slot, max(seq)"
        " FROM (" POSTINGS_SQL ") WHERE seq <= ? GROUP BY instance"
        " ON CONFLICT DO UPDATE SET count = count + excluded.count, place = excluded.place,"
        "  owner = excluded.owner, part = excluded.part, slot = excluded.slot,"
        "  last_entry = excluded.last_entry",
        through);
    SQL_RUN(database,
            "DELETE FROM opening_balances WHERE count = 0 AND instance IN " NAMED_BY_PRUNED,
            through);
    SQL_RUN(database,
            "DELETE FROM ended_instances WHERE last_entry <= ?1 AND id IN " NAMED_BY_PRUNED,
            through);
    SQL_RUN(database, "DELETE FROM ledger WHERE seq <= ?", through);
    SQL_RUN(database, "DELETE FROM uses WHERE seq <= ?", through);
    SQL_RUN(database, "UPDATE bookkeeping SET pruned_through = ?", through);
}

bool store_prune(struct store *store, const struct retention *retention, int64_t now_ms,
                 bool *more) {
    struct database *database = &store->database;
    *more = false;
    int64_t event =
        last_expired(store,
                     "SELECT seq, at_ms FROM ledger UNION ALL SELECT seq, at_ms FROM uses"
                     " ORDER BY seq LIMIT ?",
                     retention->history_ms, now_ms, more);
    int64_t logged = last_expired(store, "SELECT seq, at_ms FROM admin_log ORDER BY seq LIMIT ?",
                                  retention->history_ms, now_ms, more);
    int64_t receipt = last_expired(store, "SELECT seq, at_ms FROM receipts ORDER BY seq LIMIT ?",
                                   retention->receipt_ms, now_ms, more);
    if (!event && !logged && !receipt) return !database->error.failed;

    SQL_RUN(database, "BEGIN IMMEDIATE");
    if (event) prune_events(database, event);
    if (logged) SQL_RUN(database, "DELETE FROM admin_log WHERE seq <= ?", as_integer(logged));
    if (receipt) receipts_prune(&store->receipts, database, receipt);
    return SQL_RUN(database, "COMMIT");
}
