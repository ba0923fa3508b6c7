/* Answers to idempotency keys. An index kept row by row would dirty a page of its own for every
 * operation: with a million receipts stored, that loses 18% of the durable operations a second of
 * 1,024 players who drop and pick up. So receipts are only appended, and their keys are indexed in
 * sorted batches, a few keys for each new receipt, so that no one commit is held up by a whole
 * batch. The few thousand not yet indexed are found through their hashes, which are in memory. */
#include "base/hash.h"
#include "store/sqlite/internal.h"

static void remember(struct receipts *receipts, int64_t seq, const char *scope, const char *key) {
    receipts->last_seq = seq;
    VEC_PUSH(receipts->unindexed,
             (struct unindexed_receipt){seq, hash_text(0, scope), hash_text(0, key)});
}

/* `filed_through` is the seq up to which receipts have been indexed. */
void receipts_open(struct receipts *receipts, struct database *database) {
    receipts->last_seq = SQL_INTEGER(database, "SELECT filed_through FROM bookkeeping");
    struct statement *row =
        SQL(database, "SELECT seq, scope, key FROM receipts WHERE seq > ? ORDER BY seq",
            as_integer(receipts->last_seq));
    while (database_row(database, row))
        remember(receipts, column_integer(row, 0), column_text(row, 1), column_text(row, 2));
}

void receipts_free(struct receipts *receipts) {
    VEC_FREE(receipts->unindexed);
    VEC_FREE(receipts->to_index);
    arena_free(&receipts->arena);
}

static void start_batch(struct receipts *receipts, struct database *database) {
    receipts->batch_size = receipts->unindexed.count;
    struct statement *row = SQL(database,
                                "SELECT scope, key, seq FROM receipts WHERE seq >= ?"
                                " ORDER BY scope DESC, key DESC, seq DESC",
                                as_integer(receipts->unindexed.at[0].seq));
    while (database_row(database, row))
        VEC_PUSH(receipts->to_index,
                 (struct receipt_key){arena_text(&receipts->arena, column_text(row, 0)),
                                      arena_text(&receipts->arena, column_text(row, 1)),
                                      column_integer(row, 2)});
}

/* A batch that a restart cuts short is indexed again from its start. */
static void end_batch(struct receipts *receipts, struct database *database) {
    struct unindexed_receipt *later = receipts->unindexed.at + receipts->batch_size;
    SQL_RUN(database, "UPDATE bookkeeping SET filed_through = ?", as_integer(later[-1].seq));
    receipts->unindexed.count -= receipts->batch_size;
    memmove(receipts->unindexed.at, later, receipts->unindexed.count * sizeof *later);
    receipts->batch_size = 0;
    arena_reset(&receipts->arena);
}

static void index_keys(struct receipts *receipts, struct database *database, size_t most) {
    if (!receipts->batch_size) start_batch(receipts, database);
    for (; most && receipts->to_index.count; most--) {
        const struct receipt_key *next = &receipts->to_index.at[--receipts->to_index.count];
        SQL_RUN(
            database,
            "INSERT OR FAIL INTO receipt_keys VALUES (?,?,?) ON CONFLICT DO UPDATE SET seq = ?3",
            as_text(next->scope), as_text(next->key), as_integer(next->seq));
    }
    if (!receipts->to_index.count) end_batch(receipts, database);
}

void receipts_index_all(struct receipts *receipts, struct database *database) {
    while (receipts->unindexed.count && !database->error.failed)
        index_keys(receipts, database, SIZE_MAX);
}

void receipts_add(struct sqlite_store *store, const struct record *record) {
    struct receipts *receipts = &store->receipts;
    struct database *database = &store->base.database;
    remember(receipts, receipts->last_seq + 1, record->receipt.scope, record->receipt.key);
    table_append(store, record, receipts->last_seq);
    size_t batches = receipts->unindexed.count / RECEIPTS_PER_BATCH;
    /* A second builds up only if restarts keep cutting the first short. */
    if (batches) index_keys(receipts, database, batches > 1 ? SIZE_MAX : RECEIPTS_INDEXED_PER_ADD);
}

/* False if that row is for another key, or there is none. */
static bool load_row(struct database *database, int64_t seq, const char *scope, const char *key,
                     struct records *into) {
    size_t before = into->list.count;
    table_load(database, TABLE_RECEIPTS,
               SQL(database,
                   "SELECT scope, key, fingerprint, answer, at_ms FROM receipts"
                   " WHERE seq = ? AND scope = ? AND key = ?",
                   as_integer(seq), as_text(scope), as_text(key)),
               into);
    return into->list.count > before;
}

bool sqlite_load_receipt(struct store *store, const char *scope, const char *key,
                         struct records *into) {
    struct database *database = &store->database;
    const struct receipts *receipts = &sqlite_of(store)->receipts;
    uint64_t scope_hash = hash_text(0, scope), key_hash = hash_text(0, key);
    for (size_t i = receipts->unindexed.count; i-- > 0;) {
        const struct unindexed_receipt *unindexed = &receipts->unindexed.at[i];
        if (unindexed->scope_hash == scope_hash && unindexed->key_hash == key_hash &&
            load_row(database, unindexed->seq, scope, key, into))
            return true;
    }
    int64_t seq = SQL_INTEGER(database, "SELECT seq FROM receipt_keys WHERE scope = ? AND key = ?",
                              as_text(scope), as_text(key));
    if (seq) load_row(database, seq, scope, key, into);
    return !database->error.failed;
}

bool sqlite_load_key_hashes(struct store *store, const char *scope, key_hash_vec *into) {
    struct database *database = &store->database;
    struct statement *row =
        SQL(database, "SELECT key FROM receipt_keys WHERE scope = ?", as_text(scope));
    while (database_row(database, row))
        VEC_PUSH(*into, (uint32_t)hash_text(0, column_text(row, 0)));

    uint64_t scope_hash = hash_text(0, scope);
    EACH(const struct unindexed_receipt, unindexed, sqlite_of(store)->receipts.unindexed)
        if (unindexed->scope_hash == scope_hash) VEC_PUSH(*into, (uint32_t)unindexed->key_hash);
    return !database->error.failed;
}

void receipts_prune(struct receipts *receipts, struct database *database, int64_t seq) {
    /* Only a quiet server has keys that old still to index, so they may all go at once. */
    while (receipts->unindexed.count && receipts->unindexed.at[0].seq <= seq)
        index_keys(receipts, database, SIZE_MAX);
    /* A key that was answered again since points at the later row, and stays. */
    SQL_RUN(database,
            "DELETE FROM receipt_keys WHERE seq <= ?1"
            " AND (scope, key) IN (SELECT scope, key FROM receipts WHERE seq <= ?1)",
            as_integer(seq));
    SQL_RUN(database, "DELETE FROM receipts WHERE seq <= ?", as_integer(seq));
}
