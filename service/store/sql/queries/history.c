/* One instance's past: its own entries, and up to that moment those of the stack that it was split
 * from or made in place of, and of each that merged into it. It never follows its units to where
 * they went. */
#include "store/cursor.h"
#include "store/sql/fragments.h"
#include "store/sql/queries.h"

struct ancestor {
    struct instance_entries *entries;
    int64_t until_seq;
};

struct ancestry {
    struct ledger_index index;
    VEC(struct ancestor) to_follow;
    seq_vec seqs; /* In no order. An entry that names two ancestors comes twice. */
    bool lost_a_start;
};

static void add_ancestor(struct ancestry *ancestry, const char *id, int64_t until_seq) {
    struct ancestor ancestor = {ledger_index_find(&ancestry->index, id), until_seq};
    ancestry->lost_a_start |= !ancestor.entries->seqs.count;
    VEC_PUSH(ancestry->to_follow, ancestor);
}

// clang-format off
/* Of each of the entries ?2 of the instance ?1: whether it begins that, and what it comes from. */
static const char origins_sql[] =
    "SELECT seq, instance = ?1 AND (kind = 'create' OR kind = 'split'),"
    " CASE WHEN kind = 'split' AND instance = ?1 THEN other"
    "  WHEN kind = 'merge' AND other = ?1 THEN instance"
    "  WHEN instance = ?1 THEN remakes END"
    " FROM " EVENTS_AT("ledger", "?2");
// clang-format on

/* It goes on from where it stopped, however often two stacks have traded units. */
static void follow(struct ancestry *ancestry, struct ancestor ancestor) {
    struct database *database = ancestry->index.database;
    struct instance_entries *entries = ancestor.entries;
    const int64_t *seqs = entries->seqs.at;
    size_t first = entries->taken;
    while (entries->taken < entries->seqs.count && seqs[entries->taken] <= ancestor.until_seq)
        entries->taken++;
    if (entries->taken == first) return;
    for (size_t i = first; i < entries->taken; i++) VEC_PUSH(ancestry->seqs, seqs[i]);

    struct buffer json = {0};
    struct statement *row = SQL(database, origins_sql, as_text(entries->id),
                                as_seqs(&json, seqs + first, entries->taken - first));
    while (database_row(database, row)) {
        int64_t seq = column_integer(row, 0);
        ancestry->lost_a_start |= seq == seqs[0] && !column_int(row, 1);
        if (!column_is_null(row, 2)) add_ancestor(ancestry, column_text(row, 2), seq);
    }
    buffer_free(&json);
}

static void answer_page(struct query_run *run, seq_vec seqs) {
    const char *after = cursor_page_start(run->query, run->answer);
    if (!after) return;
    int64_t last = cursor_number(after, 0);
    size_t count = 0; /* The page is gathered at the start of `seqs`. */
    LIST_SORT(seqs, seq_compare);
    EACH(const int64_t, seq, seqs)
        if (*seq > last && count <= (size_t)cursor_page_size(run->query))
            last = seqs.at[count++] = *seq;

    struct buffer json = {0};
    table_answer(run->database, TABLE_LEDGER,
                 SQL(run->database, "SELECT * FROM " EVENTS_AT("ledger", "?1") " ORDER BY seq",
                     as_seqs(&json, seqs.at, count)),
                 run->answer);
    buffer_free(&json);
    cursor_page_end(run->query, run->answer);
}

void history_answer(struct query_run *run) {
    struct database *database = run->database;
    struct answer *answer = run->answer;
    struct ancestry ancestry = {{database, run->indexes}};
    add_ancestor(&ancestry, run->query->id, INT64_MAX);
    while (ancestry.to_follow.count)
        follow(&ancestry, ancestry.to_follow.at[--ancestry.to_follow.count]);

    answer->history.exists =
        SQL_INTEGER(database, "SELECT 1 FROM instances WHERE id = ?", as_text(run->query->id));
    answer->history.complete = !ancestry.lost_a_start || !ledger_pruned_through(database);
    if (answer->history.exists || ancestry.seqs.count)
        answer_page(run, ancestry.seqs);
    else
        refuse(&answer->refusal, REASON_NOT_FOUND, "Nothing is known of that instance.");
    VEC_FREE(ancestry.to_follow);
    VEC_FREE(ancestry.seqs);
    ledger_index_close(&ancestry.index);
}
