/* One instance's past, found by following the ledger's links back from its newest entry. */
#include "store/cursor.h"
#include "store/sqlite/internal.h"

/* Follows the chain back from entry ?1 of instance ?2. It also steps across to the stack that one
 * was split from, and to each that merged into it; never to where its units went. */
#define WITH_ANCESTRY                                                                              \
    "WITH RECURSIVE ancestry (seq, followed) AS (VALUES (?1, ?2)"                                  \
    "  UNION SELECT previous, instance FROM ancestry JOIN ledger USING (seq)"                      \
    "   WHERE previous IS NOT NULL AND (instance = followed OR kind = 'merge')"                    \
    "  UNION SELECT other_previous, other FROM ancestry JOIN ledger USING (seq)"                   \
    "   WHERE other_previous IS NOT NULL AND (other = followed OR kind = 'split'))"

void history_answer(struct query_run *run) {
    struct database *database = run->database;
    struct answer *answer = run->answer;
    struct sql_value id = as_text(run->query->id);
    sqlite3_stmt *head =
        SQL(database,
            "SELECT last_entry, true FROM instances WHERE id = ?1"
            " UNION ALL SELECT last_entry, false FROM ended_instances WHERE id = ?1",
            id);
    if (!database_row(database, head)) {
        refuse(&answer->refusal, REASON_NOT_FOUND, "Nothing is known of that instance.");
        return;
    }
    struct sql_value last_entry = as_integer(sqlite3_column_int64(head, 0));
    const char *after = cursor_page_start(run->query, answer);
    if (!after) return;

    table_answer(database, TABLE_LEDGER,
                 SQL(database,
                     WITH_ANCESTRY " SELECT * FROM ledger WHERE seq IN (SELECT seq FROM ancestry)"
                                   " AND seq > CAST(?3 AS INTEGER) ORDER BY seq LIMIT ?4",
                     last_entry, id, as_text(after), as_integer(cursor_page_size(run->query) + 1)),
                 answer);
    cursor_page_end(run->query, answer);
    int64_t pruned = ledger_pruned_through(database);
    answer->history.exists = sqlite3_column_int(head, 1);
    answer->history.complete =
        !pruned || SQL_INTEGER(database, WITH_ANCESTRY " SELECT min(seq) FROM ancestry", last_entry,
                               id) > pruned;
}
