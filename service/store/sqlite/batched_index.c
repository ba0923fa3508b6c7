/* An index of the feed's events that is filled thousands of events at a time.
 *
 * One that SQLite kept row by row would dirty a page of its own for every event: a pick-up or drop
 * would take half as much CPU time again to save. So a batch of events is gathered into one row for
 * each key, and those are written in order. Written at once they would hold every reply up for tens
 * of milliseconds, so each commit writes a few.
 *
 * Until the last is written, `through` stays where it was, and readers pass over the rows beyond
 * it. A batch's end follows from `through` alone, so one that a restart cuts short gives the same
 * rows again, which replace those that are there. */
#include "store/sqlite/internal.h"

/* An event gives at most two rows, so a batch is written long before the next is due. */
enum { ROWS_PER_EVENT = 4 };

void index_row_note(struct map *rows, const char *key, int64_t seq, int64_t at_ms) {
    if (!key) return;
    struct index_row *row = map_get(rows, key);
    if (!row) {
        row = MEM_WITH_TEXT(struct index_row, key, key);
        row->first_ms = row->last_ms = at_ms;
        map_put(rows, row->key, row);
    }
    VEC_PUSH(row->seqs, seq);
    row->last_seq = MAX(row->last_seq, seq);
    row->first_ms = MIN(row->first_ms, at_ms);
    row->last_ms = MAX(row->last_ms, at_ms);
}

static void index_row_free(struct index_row *row) {
    VEC_FREE(row->seqs);
    free(row);
}

static int last_key_first(const void *a, const void *b) {
    return strcmp((*(struct index_row *const *)b)->key, (*(struct index_row *const *)a)->key);
}

static int64_t through(const struct batched_index *index, struct database *database) {
    return SQL_INTEGER(database, index->kind->through_sql);
}

static void begin_batch(struct batched_index *index, struct database *database, int64_t end_seq) {
    struct map rows = {0};
    index->kind->gather(database, through(index, database), end_seq, &rows);
    MAP_EACH(struct index_row, row, &rows) VEC_PUSH(index->rows, row);
    map_free(&rows);
    LIST_SORT(index->rows, last_key_first);
    index->end_seq = end_seq;
    index->writing = true;
}

/* Returns how many of the `most` rows that it may write are left. */
static size_t write_rows(struct batched_index *index, struct database *database, size_t most) {
    struct buffer json = {0};
    for (; most && index->rows.count; most--) {
        struct index_row *row = index->rows.at[--index->rows.count];
        index->kind->save(database, row, as_seqs(&json, row->seqs.at, row->seqs.count).bytes);
        index_row_free(row);
    }
    buffer_free(&json);
    if (index->rows.count) return 0;
    SQL_RUN(database, index->kind->set_through_sql, as_integer(index->end_seq));
    index->end_seq = 0;
    index->writing = false;
    return most;
}

static void write_due(struct batched_index *index, struct database *database, int64_t last_seq,
                      size_t most) {
    int64_t offset = index->kind->offset;
    while (most && !database->error.failed) {
        if (!index->end_seq)
            index->end_seq = ((through(index, database) + offset) / EVENTS_PER_INDEXING + 1) *
                                 EVENTS_PER_INDEXING -
                             offset;
        if (last_seq < index->end_seq) return;
        if (!index->writing) begin_batch(index, database, index->end_seq);
        most = write_rows(index, database, most);
    }
}

void batched_index_update(struct batched_index *index, struct database *database, int64_t first_seq,
                          int64_t last_seq) {
    write_due(index, database, last_seq, (size_t)(last_seq - first_seq + 1) * ROWS_PER_EVENT);
}

void batched_index_settle(struct batched_index *index, struct database *database, int64_t seq) {
    if (seq > through(index, database))
        write_due(index, database, ledger_last_seq(database), SIZE_MAX);
}

void batched_index_all(struct batched_index *index, struct database *database, int64_t last_seq) {
    write_due(index, database, last_seq, SIZE_MAX);
    begin_batch(index, database, last_seq);
    write_rows(index, database, SIZE_MAX);
}

void batched_index_free(struct batched_index *index) {
    EACH(struct index_row *, row, index->rows) index_row_free(*row);
    VEC_FREE(index->rows);
}
