/* One instance's past, found by stepping back through the ledger from its newest entry. */
#include "store/cursor.h"
#include "store/sqlite/internal.h"

// clang-format off
/* The newest entry before `seq` that names the instance, or 0. */
#define ENTRY_BEFORE(id, seq) \
    "max(coalesce((SELECT max(seq) FROM ledger WHERE instance = " id " AND seq < " seq "), 0)," \
    " coalesce((SELECT max(seq) FROM ledger WHERE other = " id " AND seq < " seq "), 0))"

/* Steps back from entry ?1 of instance ?2. It also steps across to the stack that one was split
 * from, and to each that merged into it; never to where its units went. One step at a time visits
 * each entry once, however often two stacks have traded units. A seq of 0 is a pruned entry. */
#define WITH_ANCESTRY \
    "WITH RECURSIVE ancestry (seq, followed) AS (VALUES (?1, ?2)" \
    "  UNION SELECT " ENTRY_BEFORE("entry.instance", "entry.seq") ", instance" \
    "   FROM ancestry JOIN ledger AS entry USING (seq)" \
    "   WHERE kind = 'merge' OR (instance = followed AND kind NOT IN ('create', 'split'))" \
    "  UNION SELECT " ENTRY_BEFORE("entry.other", "entry.seq") ", other" \
    "   FROM ancestry JOIN ledger AS entry USING (seq) WHERE kind = 'split' OR other = followed)"
// clang-format on

void history_answer(struct query_run *run) {
    struct database *database = run->database;
    struct answer *answer = run->answer;
    struct sql_value id = as_text(run->query->id);
    struct sql_value newest =
        as_integer(SQL_INTEGER(database, "SELECT " ENTRY_BEFORE("?1", "1 << 62"), id));
    answer->history.exists = SQL_INTEGER(database, "SELECT 1 FROM instances WHERE id = ?", id);
    if (!newest.integer && !answer->history.exists) {
        refuse(&answer->refusal, REASON_NOT_FOUND, "Nothing is known of that instance.");
        return;
    }
    const char *after = cursor_page_start(run->query, answer);
    if (!after) return;

    table_answer(database, TABLE_LEDGER,
                 SQL(database,
                     WITH_ANCESTRY " SELECT * FROM ledger WHERE seq IN (SELECT seq FROM ancestry)"
                                   " AND seq > CAST(?3 AS INTEGER) ORDER BY seq LIMIT ?4",
                     newest, id, as_text(after), as_integer(cursor_page_size(run->query) + 1)),
                 answer);
    cursor_page_end(run->query, answer);
    answer->history.complete =
        !ledger_pruned_through(database) ||
        SQL_INTEGER(database, WITH_ANCESTRY " SELECT min(seq) FROM ancestry", newest, id) > 0;
}
