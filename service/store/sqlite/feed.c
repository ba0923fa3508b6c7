/* The event feed: ledger entries and uses, which share one run of `seq`. An event's cursor is the
 * database's timeline, a dash and its seq. */
#include "store/cursor.h"
#include "store/sqlite/internal.h"

enum { TIMELINE_DIGITS = 16 };

// clang-format off
#define IS_PLAYERS(end) end "_place IN ('carried', 'stash')"

/* Both give at most ?3 events after ?1 and up to ?2, of player ?4, room ?5 and item ?6.
 * An entry is a player's if they are at either end of it, or caused it. An admin may have a
 * player's name, and is told apart by the cause. */
static const char entries_sql[] =
    "SELECT * FROM ledger WHERE seq > ?1 AND seq <= ?2"
    " AND (?4 IS NULL OR (from_owner = ?4 AND " IS_PLAYERS("from") ")"
    "  OR (to_owner = ?4 AND " IS_PLAYERS("to") ")"
    "  OR (actor = ?4 AND cause NOT IN ('admin', 'reset_room', 'delete_room')))"
    " AND (?5 IS NULL OR room = ?5 OR (from_owner = ?5 AND NOT " IS_PLAYERS("from") ")"
    "  OR (to_owner = ?5 AND NOT " IS_PLAYERS("to") "))"
    " AND (?6 IS NULL OR item = ?6) ORDER BY seq LIMIT ?3";
static const char uses_sql[] =
    "SELECT * FROM uses WHERE seq > ?1 AND seq <= ?2 AND (?4 IS NULL OR player = ?4)"
    " AND (?5 IS NULL OR room = ?5) AND ?6 IS NULL ORDER BY seq LIMIT ?3";
// clang-format on

/* Sets *seq to that after which the page starts. `prefix` is what our cursors start with. */
static bool read_cursor(struct query_run *run, const char *prefix, int64_t *seq) {
    const char *cursor = run->query->after;
    int64_t oldest = ledger_pruned_through(run->database), newest = ledger_last_seq(run->database);
    *seq = cursor ? newest : oldest;
    if (!cursor || text_equal(cursor, "now")) return true;

    if (strspn(cursor, "0123456789abcdef") != TIMELINE_DIGITS || cursor[TIMELINE_DIGITS] != '-')
        return cursor_refuse(run->answer);
    const char *number = cursor + TIMELINE_DIGITS + 1;
    if (!*number || number[strspn(number, "0123456789")]) return cursor_refuse(run->answer);

    *seq = strtoll(number, NULL, 10);
    if (!text_starts_with(cursor, prefix) || *seq > newest)
        return refuse(&run->answer->refusal, REASON_CURSOR_EXPIRED,
                      "The database has been restored or replaced since that cursor. Read the "
                      "present state, and follow on from after=now.");
    if (*seq < oldest)
        return refuse(&run->answer->refusal, REASON_CURSOR_EXPIRED,
                      "Events after that cursor are older than retention, and have been pruned. "
                      "Leave out `after` to start from the oldest that is kept.");
    return true;
}

static int64_t seq_of(const struct answer_row *row) {
    return strtoll(row->key, NULL, 10);
}

static int by_seq(const void *a, const void *b) {
    return (seq_of(a) > seq_of(b)) - (seq_of(a) < seq_of(b));
}

static void add_events(struct query_run *run, enum table_id table, const char *sql, int64_t after,
                       int64_t last) {
    const struct query *query = run->query;
    table_answer(run->database, table,
                 SQL(run->database, sql, as_integer(after), as_integer(last),
                     as_integer(cursor_page_size(query) + 1), as_text(query->player),
                     as_text(query->room), as_text(query->item)),
                 run->answer);
}

void feed_answer(struct query_run *run) {
    struct answer *answer = run->answer;
    const char *prefix = "";
    sqlite3_stmt *timeline = SQL(run->database, "SELECT timeline || '-' FROM bookkeeping");
    while (database_row(run->database, timeline))
        prefix = arena_text(&answer->arena, column_text(timeline, 0));
    int64_t after;
    if (!read_cursor(run, prefix, &after)) return;

    /* The feed has no index, so that a write only appends. A page bounds its search instead. */
    int64_t newest = ledger_last_seq(run->database);
    int64_t last = MIN(newest, after + QUERY_EVENTS_SEARCHED_MAX);
    if (run->query->type != FEED_USES) add_events(run, TABLE_LEDGER, entries_sql, after, last);
    if (run->query->type != FEED_LEDGER) add_events(run, TABLE_USES, uses_sql, after, last);
    size_t size = (size_t)cursor_page_size(run->query);
    LIST_SORT(answer->rows, by_seq);
    if (answer->rows.count > size) {
        answer->rows.count = size;
        last = seq_of(&answer->rows.at[size - 1]);
    }
    EACH(struct answer_row, row, answer->rows)
        row->cursor = arena_format(&answer->arena, "%s%s", prefix, row->key);
    answer->cursor = arena_format(&answer->arena, "%s%lld", prefix, (long long)last);
    if (last < newest) answer->next = answer->cursor;
}
