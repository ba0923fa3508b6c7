/* Retention. Only the oldest rows go, so what is kept is always an unbroken run. */
#include "store/sql/fragments.h"
#include "store/sql/queries.h"
#include "store/sql/upkeep.h"

/* Few enough that the commits waiting behind are not held up for long. */
enum { PRUNE_ROWS = 500 };

// clang-format off
/* The first ?1 events after the seq ?2. */
#define OLDEST(table) EVENTS_BETWEEN(table, "?2", DIALECT("1 << 62", "?2 + ?1"))
static const char oldest_events_sql[] = EVENTS_OF_ALL_TYPES("seq, at_ms", OLDEST) " ORDER BY seq LIMIT ?1";

#define PRUNED(table) EVENTS_BETWEEN(table, "?1", "?2")
#define DELETE_PRUNED(table) "DELETE FROM " table " WHERE " IS_EVENT_BETWEEN(table, "?1", "?2")
#define NAMED_BY_PRUNED \
    "(SELECT instance FROM " PRUNED("ledger") " UNION ALL SELECT " SECOND_INSTANCE " FROM " PRUNED("ledger") ")"

/* In order, these add the events after ?1 and up to ?2 into what the audit starts from, and delete
 * them. */
static const char *const prune_events_sql[] = {
    "INSERT INTO opening_balances (instance, item, count, location) SELECT instance, item, units, now FROM ("
       LATEST_BY("instance", "instance, item, now, sum(change)" DIALECT("", " OVER (PARTITION BY instance)") " AS units",
                 "(" POSTINGS_OF(PRUNED("ledger")) ") AS postings") ") AS sums WHERE true"
    " ON CONFLICT (instance) DO UPDATE SET count = opening_balances.count + excluded.count, location = excluded.location",

    /* Most instances are made with nothing to tell, and never get a row. */
    "INSERT INTO opening_traits (instance, seq, charges, vars) SELECT instance, seq, charges, vars FROM ("
       LATEST_BY("instance", "instance, seq, charges, vars",
                 PRUNED("ledger") " WHERE kind = 'change' OR charges <> -1 OR vars NOTNULL") ") AS latest WHERE true"
    " ON CONFLICT (instance) DO UPDATE SET seq = excluded.seq, charges = excluded.charges, vars = excluded.vars",

    "DELETE FROM opening_traits WHERE instance IN"
    " (SELECT instance FROM opening_balances WHERE count = 0 AND instance IN " NAMED_BY_PRUNED ")",
    "DELETE FROM opening_balances WHERE count = 0 AND instance IN " NAMED_BY_PRUNED,

    "INSERT INTO opening_money (player, attribute, balance)"
    " SELECT player, attribute, sum(amount) FROM " PRUNED("money") " GROUP BY player, attribute"
    " ON CONFLICT (player, attribute) DO UPDATE SET balance = opening_money.balance + excluded.balance",
    "DELETE FROM opening_money WHERE balance = 0 AND player IN (SELECT player FROM " PRUNED("money") ")",

    "UPDATE bookkeeping SET pruned_through = ?2, usual_pruned_through ="
    " coalesce((SELECT max(seq) FROM (" USUAL_EVENTS("seq", PRUNED) ") AS usual), usual_pruned_through)",
    DELETE_PRUNED("ledger"),
    DELETE_PRUNED("uses"),
    DELETE_PRUNED("money"),
    DELETE_PRUNED("emits"),
    DELETE_PRUNED("joins_and_leaves"),
};
// clang-format on

/* The last of the leading rows that are not recent, or 0. `row` selects seq and at_ms. */
static int64_t last_expired(struct database *database, struct statement *row,
                            struct recent_stamps recent, bool *more) {
    int64_t seq = 0;
    int count = 0;
    for (; database_row(database, row) && stamp_is_old(recent, column_integer(row, 1)); count++)
        seq = column_integer(row, 0);
    statement_reset(row);
    *more |= count == PRUNE_ROWS;
    return seq;
}

struct expired prune_find(struct database *database, const struct runs *runs,
                          const struct retention *retention, int64_t now_ms) {
    struct expired expired = {0};
    /* It would add up one player's entries under two names. */
    if (erase_is_unfinished(database)) return expired;
    struct sql_value most = as_integer(PRUNE_ROWS);
    if (retention->history_ms) {
        struct recent_stamps recent = runs_recent_stamps(runs, retention->history_ms, now_ms);
        struct sql_value after = as_integer(ledger_pruned_through(database));
        expired.event = last_expired(database, SQL(database, oldest_events_sql, most, after),
                                     recent, &expired.more);
        expired.logged = last_expired(
            database, SQL(database, "SELECT seq, at_ms FROM admin_log ORDER BY seq LIMIT ?", most),
            recent, &expired.more);
    }
    if (retention->receipt_ms)
        expired.receipt = last_expired(
            database, SQL(database, "SELECT seq, at_ms FROM receipts ORDER BY seq LIMIT ?", most),
            runs_recent_stamps(runs, retention->receipt_ms, now_ms), &expired.more);
    return expired;
}

void prune_history(struct database *database, struct expired expired) {
    if (expired.logged)
        SQL_RUN(database, "DELETE FROM admin_log WHERE seq <= ?", as_integer(expired.logged));
    if (!expired.event) return;
    struct sql_value after = as_integer(ledger_pruned_through(database));
    for (size_t i = 0; i < COUNT_OF(prune_events_sql); i++)
        SQL_RUN(database, prune_events_sql[i], after, as_integer(expired.event));
}
