/* The event feed: ledger entries, uses, money, emits, joins and leaves, which share one run of
 * `seq`. An event's cursor is the database's timeline, a dash and its seq. */
#include "store/cursor.h"
#include "store/sql/fragments.h"
#include "store/sql/queries.h"

enum { TIMELINE_DIGITS = 16 };

// clang-format off
/* The events after ?1 and up to ?2, of player ?4, room ?5, item ?6 and ref ?7, and of
 * stores of the kind ?8 and with the key ?9. */
#define FROM_WHERE(table, which, of_player, of_room, of_item, of_ref, of_store) \
    " FROM " EVENTS_BETWEEN(table, "?1", "?2") " WHERE " which \
    " AND (?4 IS NULL OR " of_player ") AND (?5 IS NULL OR " of_room ")" \
    " AND (?6 IS NULL OR " of_item ") AND (?7 IS NULL OR " of_ref ")" \
    " AND (?8 IS NULL AND ?9 IS NULL OR " of_store ")"
/* Two statements: one for the first ?3 of them, and one for their number. */
#define EVENTS_WHERE(...) \
    "SELECT *" FROM_WHERE(__VA_ARGS__) " ORDER BY " IN_ORDER " LIMIT ?3", "SELECT count(*)" FROM_WHERE(__VA_ARGS__)
#define JOINS_OR_LEAVES(which) \
    EVENTS_WHERE("joins_and_leaves", which, "player = ?4", "room = ?5", "false", "false", "false")

/* These three causes count as an admin's even once that account has been deleted. */
#define CAUSED_IT \
    "(actor = ?4 AND cause NOT IN ('admin', 'reset_room', 'delete_room') AND " ACTOR_IS_NO_ADMIN ")"

static const struct source {
    enum feed_type type;
    enum table_id table;
    const char *page_sql, *count_sql;
} sources[] = {
    {FEED_LEDGER, TABLE_LEDGER,
     EVENTS_WHERE("ledger", "true", "from_player = ?4 OR to_player = ?4 OR " CAUSED_IT
                  " OR from_store = " MAILBOX_OF("?4") " OR to_store = " MAILBOX_OF("?4"),
                  "room = ?5 OR from_room = ?5 OR to_room = ?5", "item = ?6", "ref = ?7",
                  ADDRESS_MATCHES("from_store", "?8", "?9") " OR " ADDRESS_MATCHES("to_store", "?8", "?9"))},
    {FEED_USES, TABLE_USES, EVENTS_WHERE("uses", "true", "player = ?4", "room = ?5", "false", "false", "false")},
    {FEED_MONEY, TABLE_MONEY,
     EVENTS_WHERE("money", "true", "player = ?4 OR " CAUSED_IT, "room = ?5", "false", "ref = ?7", "false")},
    {FEED_EMITS, TABLE_EMITS, EVENTS_WHERE("emits", "true", "player = ?4", "room = ?5", "false", "ref = ?7", "false")},
    {FEED_JOINS, TABLE_JOINS_AND_LEAVES, JOINS_OR_LEAVES("joined")},
    {FEED_LEAVES, TABLE_JOINS_AND_LEAVES, JOINS_OR_LEAVES("NOT joined")},
};
// clang-format on

int64_t ledger_last_seq(struct database *database) {
    return SQL_INTEGER(database, "SELECT " LAST_SEQ " FROM bookkeeping");
}

int64_t ledger_pruned_through(struct database *database) {
    return SQL_INTEGER(database, "SELECT pruned_through FROM bookkeeping");
}

/* The part of the feed that one query reads. */
struct span {
    const char *prefix; /* What this database's cursors start with. */
    unsigned types;
    int64_t oldest, newest; /* The first and the last that a cursor may stand at. */
    int64_t after;
    int64_t end; /* Nothing beyond it can be of the query's types. */
};

/* -1 if it is not a cursor of any database. */
static int64_t seq_of_cursor(const char *cursor) {
    if (strspn(cursor, "0123456789abcdef") != TIMELINE_DIGITS || cursor[TIMELINE_DIGITS] != '-')
        return -1;
    const char *number = cursor + TIMELINE_DIGITS + 1;
    return *number && !number[strspn(number, "0123456789")] ? strtoll(number, NULL, 10) : -1;
}

static const char *cursor_at(struct query_run *run, const struct span *span, int64_t seq) {
    return arena_format(&run->answer->arena, "%s%lld", span->prefix, (long long)seq);
}

/* Sets the span's `after`. A cursor before `expired_before` has lost an event to pruning. */
static bool read_cursor(struct query_run *run, struct span *span, int64_t expired_before) {
    struct answer *answer = run->answer;
    const char *cursor = run->query->after;
    int64_t oldest = span->oldest, newest = span->newest;
    span->after = cursor ? newest : oldest;
    if (!cursor || text_equal(cursor, "now")) return true;

    int64_t seq = seq_of_cursor(cursor);
    if (seq < 0) return cursor_refuse(answer);
    span->after = MIN(MAX(seq, oldest), newest);
    if (seq < expired_before) {
        answer->feed.gap = FEED_GAP_PRUNED;
        answer->feed.pruned = expired_before - seq;
    }
    if (!text_starts_with(cursor, span->prefix) || seq > newest)
        answer->feed.gap = FEED_GAP_RESTORED;

    if (!answer->feed.gap || run->query->crosses_gaps) return true;
    if (answer->feed.gap == FEED_GAP_RESTORED)
        return refuse(&answer->refusal, REASON_CURSOR_EXPIRED,
                      "The database has been restored or replaced since that cursor. Read the "
                      "present state, and follow on from after=now.");
    return refuse(&answer->refusal, REASON_CURSOR_EXPIRED,
                  "Events after that cursor are older than retention, and have been pruned. "
                  "Leave out `after` to start from the oldest that is kept.");
}

/* Joins and leaves neither move nor expire the cursor of a follower that does not ask for them. */
static bool find_span(struct query_run *run, struct span *span) {
    struct database *database = run->database;
    *span = (struct span){"", run->query->types ? run->query->types : FEED_USUAL};
    int64_t expired_before = 0;
    struct statement *row =
        SQL(database, "SELECT timeline || '-', usual_pruned_through, " LAST_USUAL_SEQ
                      ", pruned_through, " LAST_SEQ " FROM bookkeeping");
    while (database_row(database, row)) {
        span->prefix = arena_text(&run->answer->arena, column_text(row, 0));
        expired_before = column_integer(row, 1);
        span->end = column_integer(row, 2);
        span->oldest = column_integer(row, 3);
        span->newest = column_integer(row, 4);
    }
    if (span->types & ~(unsigned)FEED_USUAL) {
        expired_before = span->oldest;
        span->end = span->newest;
    }
    if (!read_cursor(run, span, expired_before)) return false;
    span->end = MAX(span->end, span->after);
    run->answer->feed.start = cursor_at(run, span, span->after);
    return true;
}

static struct statement *select_events(struct query_run *run, const char *sql, int64_t after,
                                       int64_t last) {
    const struct query *query = run->query;
    return SQL(run->database, sql, as_integer(after), as_integer(last),
               as_integer(cursor_page_size(query) + 1), as_text(query->player),
               as_text(query->room), as_text(query->item), as_text(query->ref),
               as_text(query->store), as_text(query->key));
}

static void end_answer(struct query_run *run, const struct span *span, int64_t last) {
    run->answer->cursor = cursor_at(run, span, last);
    if (last < span->end) run->answer->next = run->answer->cursor;
}

int64_t seq_of_row(const struct answer_row *row) {
    return strtoll(row->key, NULL, 10);
}

int rows_by_seq(const void *a, const void *b) {
    return (seq_of_row(a) > seq_of_row(b)) - (seq_of_row(a) < seq_of_row(b));
}

void feed_answer(struct query_run *run) {
    const struct query *query = run->query;
    struct answer *answer = run->answer;
    struct span span;
    if (!find_span(run, &span)) return;

    /* An index for each filter would slow every write. A page bounds its search instead. Types
     * need no search, since they pick tables. */
    bool searches =
        query->player || query->room || query->item || query->ref || query->store || query->key;
    int64_t last = searches ? MIN(span.end, span.after + QUERY_EVENTS_SEARCHED_MAX) : span.end;
    for (const struct source *source = sources; source < sources + COUNT_OF(sources); source++)
        if (span.types & source->type && last > span.after)
            table_answer(run->database, source->table,
                         select_events(run, source->page_sql, span.after, last), answer);
    size_t size = (size_t)cursor_page_size(query);
    LIST_SORT(answer->rows, rows_by_seq);
    if (answer->rows.count > size) {
        answer->rows.count = size;
        last = seq_of_row(&answer->rows.at[size - 1]);
    }
    EACH(struct answer_row, row, answer->rows) row->cursor = cursor_at(run, &span, seq_of_row(row));
    end_answer(run, &span, last);
}

void feed_count_answer(struct query_run *run) {
    struct answer *answer = run->answer;
    struct span span;
    if (!find_span(run, &span)) return;
    const char *counted = run->query->counted_through;
    int64_t counted_seq = counted ? seq_of_cursor(counted) : -1;
    answer->feed.count_goes_on = counted_seq > span.after;

    int64_t after = MAX(span.after, counted_seq);
    int64_t last = MIN(span.end, after + QUERY_EVENTS_SEARCHED_MAX);
    for (const struct source *source = sources; source < sources + COUNT_OF(sources); source++)
        if (span.types & source->type && last > after)
            answer->feed.count +=
                database_integer(run->database, select_events(run, source->count_sql, after, last));
    end_answer(run, &span, last);
}
