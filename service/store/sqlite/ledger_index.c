/* Which ledger entries name an instance, as `instance`, `other` or `remakes`. It is a batched
 * index, so a reader scans the newest few thousand. */
#include "base/hash.h"
#include "store/sqlite/internal.h"

/* Each instance that an entry after `seq` names, with that entry. */
#define NAMED_AFTER(seq)                                                                           \
    "SELECT instance, seq FROM ledger WHERE seq > " seq " UNION ALL SELECT " SECOND_INSTANCE       \
    ", seq FROM ledger"                                                                            \
    " WHERE (other NOTNULL OR remakes NOTNULL) AND seq > " seq
#define INDEXED_THROUGH "(SELECT indexed_through FROM bookkeeping)"
#define UNINDEXED NAMED_AFTER(INDEXED_THROUGH)
#define INDEXED                                                                                    \
    "SELECT instance, value FROM ledger_index, json_each(seqs)"                                    \
    " WHERE value > (SELECT pruned_through FROM bookkeeping) AND last_seq <= " INDEXED_THROUGH

uint64_t index_checksum(struct database *database, const char *sql) {
    uint64_t sum = 0;
    for (struct statement *row = SQL(database, sql); database_row(database, row);)
        sum += hash_integer(hash_text(0, column_text(row, 0)), (uint64_t)column_integer(row, 1));
    return sum;
}

bool ledger_index_is_whole(struct database *database) {
    return index_checksum(database, INDEXED " UNION ALL " UNINDEXED) ==
           index_checksum(database, NAMED_AFTER("0"));
}

static void read_unindexed(struct ledger_index *index) {
    struct database *database = index->database;
    for (struct statement *row = SQL(database, UNINDEXED); database_row(database, row);) {
        struct instance_entries *entries = ledger_index_entries(index, column_text(row, 0));
        VEC_PUSH(entries->seqs, column_integer(row, 1));
    }
    index->has_unindexed = true;
}

void ledger_index_list(struct ledger_index *index, struct instance_entries *entries) {
    if (!index->has_unindexed) read_unindexed(index);
    struct statement *row = SQL(index->database, INDEXED " AND instance = ?", as_text(entries->id));
    while (database_row(index->database, row)) VEC_PUSH(entries->seqs, column_integer(row, 1));
}

static bool sets_traits(struct database *database, int64_t seq, const char *id) {
    return SQL_INTEGER(database,
                       "SELECT charges NOTNULL AND instance = ? FROM ledger WHERE seq = ?",
                       as_text(id), as_integer(seq));
}

struct statement *ledger_index_last_entry(struct ledger_index *index, const char *id,
                                          bool with_traits) {
    seq_vec seqs = ledger_index_find(index, id)->seqs;
    while (seqs.count && with_traits && !sets_traits(index->database, seqs.at[seqs.count - 1], id))
        seqs.count--;
    return SQL(index->database, "SELECT * FROM ledger WHERE seq = ?",
               as_integer(seqs.count ? seqs.at[seqs.count - 1] : 0));
}

void ledger_index_prune(struct database *database, int64_t seq) {
    SQL_RUN(database,
            "DELETE FROM ledger_index WHERE last_seq <= ?1 AND instance IN"
            " (SELECT instance FROM (" NAMED_AFTER("0 AND seq <= ?1") "))",
            as_integer(seq));
}

static void gather(struct database *database, int64_t after_seq, int64_t end_seq,
                   struct map *rows) {
    struct statement *entry =
        SQL(database,
            "SELECT seq, instance, " SECOND_INSTANCE " FROM ledger WHERE seq > ? AND seq <= ?",
            as_integer(after_seq), as_integer(end_seq));
    while (database_row(database, entry))
        for (int column = 1; column <= 2; column++)
            index_row_note(rows, column_text(entry, column), column_integer(entry, 0), 0);
}

static void save(struct database *database, const struct index_row *row, const char *seqs_json) {
    SQL_RUN(database, "INSERT OR REPLACE INTO ledger_index VALUES (?, ?, ?)", as_text(row->key),
            as_integer(row->last_seq), as_text(seqs_json));
}

const struct index_kind index_by_instance = {0, "SELECT " INDEXED_THROUGH,
                                             "UPDATE OR FAIL bookkeeping SET indexed_through = ?",
                                             gather, save};
