/* One instance's past: its own entries, and up to that moment those of the stack that it was split
 * from or made in place of, and of each that merged into it. It never follows its units to where
 * they went. */
#include "store/cursor.h"
#include "store/sqlite/internal.h"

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

static void take_entry(struct ancestry *ancestry, const char *id, int64_t seq, bool is_first) {
    struct database *database = ancestry->index.database;
    VEC_PUSH(ancestry->seqs, seq);
    struct statement *row = SQL(database,
                                "SELECT instance = ?1 AND (kind = 'create' OR kind = 'split'),"
                                " CASE WHEN kind = 'split' AND instance = ?1 THEN other"
                                "  WHEN kind = 'merge' AND other = ?1 THEN instance"
                                "  WHEN instance = ?1 THEN remakes END"
                                " FROM ledger WHERE seq = ?2",
                                as_text(id), as_integer(seq));
    while (database_row(database, row)) {
        ancestry->lost_a_start |= is_first && !column_int(row, 0);
        if (!column_is_null(row, 1)) add_ancestor(ancestry, column_text(row, 1), seq);
    }
}

/* It goes on from where it stopped, however often two stacks have traded units. */
static void follow(struct ancestry *ancestry, struct ancestor ancestor) {
    struct instance_entries *entries = ancestor.entries;
    for (; entries->taken < entries->seqs.count; entries->taken++) {
        int64_t seq = entries->seqs.at[entries->taken];
        if (seq > ancestor.until_seq) break;
        take_entry(ancestry, entries->id, seq, !entries->taken);
    }
}

static void answer_page(struct query_run *run, seq_vec seqs) {
    const char *after = cursor_page_start(run->query, run->answer);
    if (!after) return;
    int64_t last = strtoll(after, NULL, 10);
    LIST_SORT(seqs, seq_compare);
    EACH(const int64_t, seq, seqs) {
        if (*seq <= last) continue;
        if (run->answer->rows.count > (size_t)cursor_page_size(run->query)) break;
        last = *seq;
        table_answer(run->database, TABLE_LEDGER,
                     SQL(run->database, "SELECT * FROM ledger WHERE seq = ?", as_integer(last)),
                     run->answer);
    }
    cursor_page_end(run->query, run->answer);
}

void history_answer(struct query_run *run) {
    struct database *database = run->database;
    struct answer *answer = run->answer;
    struct ancestry ancestry = {{database}};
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
