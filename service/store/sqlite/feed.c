/* The event feed: ledger entries, uses, money and emits, which share one run of `seq`. An event's
 * cursor is the database's timeline, a dash and its seq. */
#include "store/cursor.h"
#include "store/sqlite/internal.h"

enum { TIMELINE_DIGITS = 16 };

// clang-format off
/* At most ?3 events after ?1 and up to ?2, of player ?4, room ?5, item ?6 and ref ?7, and of
 * stores of the kind ?8 and with the key ?9. */
#define EVENTS_WHERE(table, of_player, of_room, of_item, of_ref, of_store) \
    "SELECT * FROM " table " WHERE seq > ?1 AND seq <= ?2" \
    " AND (?4 IS NULL OR " of_player ") AND (?5 IS NULL OR " of_room ")" \
    " AND (?6 IS NULL OR " of_item ") AND (?7 IS NULL OR " of_ref ")" \
    " AND (?8 IS NULL AND ?9 IS NULL OR " of_store ") ORDER BY seq LIMIT ?3"

/* An admin may have a player's name, and is told apart by the cause. */
#define CAUSED_IT "(actor = ?4 AND cause NOT IN ('admin', 'reset_room', 'delete_room'))"

static const struct source {
    enum feed_filter type;
    enum table_id table;
    const char *sql;
} sources[] = {
    {FEED_LEDGER, TABLE_LEDGER,
     EVENTS_WHERE("ledger", "from_player = ?4 OR to_player = ?4 OR " CAUSED_IT
                  " OR from_store = " MAILBOX_OF("?4") " OR to_store = " MAILBOX_OF("?4"),
                  "room = ?5 OR from_room = ?5 OR to_room = ?5", "item = ?6", "ref = ?7",
                  ADDRESS_MATCHES("from_store", "?8", "?9") " OR " ADDRESS_MATCHES("to_store", "?8", "?9"))},
    {FEED_USES, TABLE_USES, EVENTS_WHERE("uses", "player = ?4", "room = ?5", "false", "false", "false")},
    {FEED_MONEY, TABLE_MONEY,
     EVENTS_WHERE("money", "player = ?4 OR " CAUSED_IT, "room = ?5", "false", "ref = ?7", "false")},
    {FEED_EMITS, TABLE_EMITS, EVENTS_WHERE("emits", "player = ?4", "room = ?5", "false", "ref = ?7", "false")},
};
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

static void add_events(struct query_run *run, const struct source *source, int64_t after,
                       int64_t last) {
    const struct query *query = run->query;
    if (query->type != FEED_ALL && query->type != source->type) return;
    table_answer(run->database, source->table,
                 SQL(run->database, source->sql, as_integer(after), as_integer(last),
                     as_integer(cursor_page_size(query) + 1), as_text(query->player),
                     as_text(query->room), as_text(query->item), as_text(query->ref),
                     as_text(query->store), as_text(query->key)),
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

    /* An index for each filter would slow every write. A page bounds its search instead. */
    int64_t newest = ledger_last_seq(run->database);
    int64_t last = MIN(newest, after + QUERY_EVENTS_SEARCHED_MAX);
    for (size_t i = 0; i < COUNT_OF(sources); i++) add_events(run, &sources[i], after, last);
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
