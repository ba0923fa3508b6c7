/* Which ledger entries name an instance, as `instance`, `other` or `remakes`.
 *
 * An index that SQLite kept row by row would dirty a page of its own for every entry: a pick-up or
 * drop would take half as much CPU time again to save. So entries are only appended, and are
 * indexed thousands at a time, with one row for each instance. A reader scans the newest few. */
#include "base/hash.h"
#include "store/sqlite/internal.h"
#include "json/writer.h"

/* Each instance that an entry after `seq` names, with that entry. */
#define NAMED_AFTER(seq)                                                                           \
    "SELECT instance, seq FROM ledger WHERE seq > " seq " UNION ALL SELECT " SECOND_INSTANCE       \
    ", seq FROM ledger"                                                                            \
    " WHERE (other NOTNULL OR remakes NOTNULL) AND seq > " seq
#define UNINDEXED NAMED_AFTER("(SELECT indexed_through FROM bookkeeping)")
#define INDEXED                                                                                    \
    "SELECT instance, value FROM ledger_index, json_each(seqs)"                                    \
    " WHERE value > (SELECT pruned_through FROM bookkeeping)"

uint64_t index_checksum(struct database *database, const char *sql) {
    uint64_t sum = 0;
    for (sqlite3_stmt *row = SQL(database, sql); database_row(database, row);)
        sum +=
            hash_integer(hash_text(0, column_text(row, 0)), (uint64_t)sqlite3_column_int64(row, 1));
    return sum;
}

bool ledger_index_is_whole(struct database *database) {
    return index_checksum(database, INDEXED " UNION ALL " UNINDEXED) ==
           index_checksum(database, NAMED_AFTER("0"));
}

static struct instance_entries *entries_of(struct ledger_index *index, const char *id) {
    struct instance_entries *entries = map_get(&index->by_id, id);
    if (entries) return entries;
    entries = ARENA_NEW(&index->arena, struct instance_entries, 1);
    entries->id = arena_text(&index->arena, id);
    map_put(&index->by_id, entries->id, entries);
    return entries;
}

static void read_unindexed(struct ledger_index *index) {
    struct database *database = index->database;
    for (sqlite3_stmt *row = SQL(database, UNINDEXED); database_row(database, row);) {
        struct instance_entries *entries = entries_of(index, column_text(row, 0));
        VEC_PUSH(entries->seqs, sqlite3_column_int64(row, 1));
    }
    index->has_unindexed = true;
}

void ledger_index_close(struct ledger_index *index) {
    MAP_EACH(struct instance_entries, entries, &index->by_id) VEC_FREE(entries->seqs);
    map_free(&index->by_id);
    arena_free(&index->arena);
}

int seq_compare(const void *a, const void *b) {
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

struct instance_entries *ledger_index_find(struct ledger_index *index, const char *id) {
    if (!index->has_unindexed) read_unindexed(index);
    struct instance_entries *entries = entries_of(index, id);
    if (entries->whole) return entries;
    sqlite3_stmt *row = SQL(index->database, INDEXED " AND instance = ?", as_text(entries->id));
    while (database_row(index->database, row))
        VEC_PUSH(entries->seqs, sqlite3_column_int64(row, 1));
    LIST_SORT(entries->seqs, seq_compare);
    entries->whole = true;
    return entries;
}

static int by_id(const void *a, const void *b) {
    const struct instance_entries *first = *(void *const *)a, *second = *(void *const *)b;
    return strcmp(first->id, second->id);
}

static void add_row(struct database *database, const struct instance_entries *entries,
                    struct buffer *json) {
    json->size = 0;
    struct writer writer = {.out = json};
    int64_t last_seq = 0;
    write_array(&writer, NULL);
    EACH(const int64_t, seq, entries->seqs) {
        write_integer(&writer, NULL, *seq);
        last_seq = MAX(last_seq, *seq);
    }
    write_array_end(&writer);
    SQL_RUN(database, "INSERT OR FAIL INTO ledger_index VALUES (?, ?, ?)", as_text(entries->id),
            as_integer(last_seq), as_text(buffer_text(json)));
}

/* GROUP BY would sort every entry. This sorts only the instances, to visit each page once. */
void ledger_index_update(struct database *database, int64_t first_seq, int64_t last_seq) {
    if ((first_seq - 1) / EVENTS_PER_INDEXING == last_seq / EVENTS_PER_INDEXING) return;
    struct ledger_index index = {database};
    read_unindexed(&index);
    pointer_vec named = {0};
    struct buffer json = {0};
    MAP_EACH(struct instance_entries, entries, &index.by_id) VEC_PUSH(named, entries);
    LIST_SORT(named, by_id);
    EACH(void *, entries, named) add_row(database, *entries, &json);
    SQL_RUN(database, "UPDATE OR FAIL bookkeeping SET indexed_through = ?", as_integer(last_seq));
    buffer_free(&json);
    VEC_FREE(named);
    ledger_index_close(&index);
}
