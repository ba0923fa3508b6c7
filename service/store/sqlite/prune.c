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
    struct statement *row = SQL(database, oldest, as_integer(PRUNE_ROWS));
    for (; database_row(database, row) && stamp_is_old(recent, column_integer(row, 1)); count++)
        seq = column_integer(row, 0);
    statement_reset(row);
    *more |= count == PRUNE_ROWS;
    return seq;
}

// clang-format off
#define NAMED_BY_PRUNED \
    "(SELECT instance FROM ledger WHERE seq <= ?1" \
    " UNION ALL SELECT " SECOND_INSTANCE " FROM ledger WHERE seq <= ?1)"

/* In order, these add the events up to ?1 into what the audit starts from, and delete them.
 * Beside max(), SQLite takes the plain columns from the row that has the maximum. */
static const char *const prune_events_sql[] = {
    "INSERT INTO opening_balances SELECT instance, item, units, now FROM ("
    "  SELECT instance, item, sum(change) AS units, now, max(seq) FROM (" POSTINGS_SQL ")"
    "  WHERE seq <= ?1 GROUP BY instance) WHERE true"
    " ON CONFLICT DO UPDATE SET count = count + excluded.count, location = excluded.location",

    /* Most instances are made with nothing to tell, and never get a row. */
    "INSERT OR REPLACE INTO opening_traits SELECT instance, seq, charges, vars FROM ledger"
    " WHERE seq <= ?1 AND (kind = 'change' OR charges <> -1 OR vars NOTNULL) ORDER BY seq",

    "DELETE FROM opening_traits WHERE instance IN"
    " (SELECT instance FROM opening_balances WHERE count = 0 AND instance IN " NAMED_BY_PRUNED ")",
    "DELETE FROM opening_balances WHERE count = 0 AND instance IN " NAMED_BY_PRUNED,

    "INSERT INTO opening_money SELECT player, attribute, amount FROM money WHERE seq <= ?1"
    " ON CONFLICT DO UPDATE SET balance = balance + excluded.balance",
    "DELETE FROM opening_money WHERE balance = 0 AND player IN (SELECT player FROM money WHERE seq <= ?1)",

    "UPDATE bookkeeping SET usual_pruned_through = " LAST_USUAL_SEQ("WHERE seq <= ?1"),
    "DELETE FROM ledger_index WHERE last_seq <= ?1 AND instance IN " NAMED_BY_PRUNED,
    "DELETE FROM ledger WHERE seq <= ?1",
    "DELETE FROM uses WHERE seq <= ?1",
    "DELETE FROM money WHERE seq <= ?1",
    "DELETE FROM emits WHERE seq <= ?1",
    "DELETE FROM joins_and_leaves WHERE seq <= ?1",
    "UPDATE bookkeeping SET pruned_through = ?1",
};
// clang-format on

static void prune_events(struct store *store, int64_t seq) {
    struct database *database = &store->database;
    batched_index_settle(&sqlite_of(store)->by_instance, database, seq);
    batched_index_settle(&sqlite_of(store)->by_player, database, seq);
    player_index_prune(database, ledger_pruned_through(database), seq);
    for (size_t i = 0; i < COUNT_OF(prune_events_sql); i++)
        SQL_RUN(database, prune_events_sql[i], as_integer(seq));
}

bool sqlite_prune(struct store *store, const struct retention *retention, int64_t now_ms,
                  bool *more) {
    struct database *database = &store->database;
    *more = false;
    /* It would add up one player's entries under two names. */
    if (erase_is_unfinished(database)) return true;
    int64_t event = last_expired(store, EVENTS_SQL("seq, at_ms") " ORDER BY seq LIMIT ?",
                                 retention->history_ms, now_ms, more);
    int64_t logged = last_expired(store, "SELECT seq, at_ms FROM admin_log ORDER BY seq LIMIT ?",
                                  retention->history_ms, now_ms, more);
    int64_t receipt = last_expired(store, "SELECT seq, at_ms FROM receipts ORDER BY seq LIMIT ?",
                                   retention->receipt_ms, now_ms, more);
    if (!event && !logged && !receipt) return !database->error.failed;

    SQL_RUN(database, "BEGIN IMMEDIATE");
    if (event) prune_events(store, event);
    if (logged) SQL_RUN(database, "DELETE FROM admin_log WHERE seq <= ?", as_integer(logged));
    if (receipt) receipts_prune(&sqlite_of(store)->receipts, database, receipt);
    return SQL_RUN(database, "COMMIT");
}
