/* SQLite's part in pruning and erasing: its transactions, its own indexes, and its file. */
#include "store/sqlite/internal.h"

/* Compacting holds up every commit, and takes as much memory as the database is large. */
enum { COMPACTED_BYTES_MAX = 64 << 20, READER_WAIT_MS = 250 };

static void prune_indexes(struct store *store, int64_t seq) {
    struct database *database = &store->database;
    batched_index_settle(&sqlite_of(store)->by_instance, database, seq);
    batched_index_settle(&sqlite_of(store)->by_player, database, seq);
    player_index_prune(database, ledger_pruned_through(database), seq);
    ledger_index_prune(database, seq);
}

bool sqlite_prune(struct store *store, const struct retention *retention, int64_t now_ms,
                  bool *more) {
    struct database *database = &store->database;
    struct expired expired = prune_find(database, &store->runs, retention, now_ms);
    *more = expired.more;
    if (!expired.event && !expired.logged && !expired.receipt) return !database->error.failed;

    SQL_RUN(database, "BEGIN IMMEDIATE");
    if (expired.event) prune_indexes(store, expired.event);
    prune_history(database, expired);
    if (expired.receipt) receipts_prune(&sqlite_of(store)->receipts, database, expired.receipt);
    return SQL_RUN(database, "COMMIT");
}

void erase_save(struct store *store, const struct record *record) {
    struct database *database = &store->database;
    const struct erasure *erasure = &record->erasure;
    int64_t last_seq = ledger_last_seq(database);
    table_save(sqlite_of(store), record);
    SQL_RUN(database, "UPDATE erasures SET through_seq = ? WHERE alias = ?", as_integer(last_seq),
            as_text(erasure->alias));
    for (const struct erased_term *term = erasure->terms; term < erasure->terms + TERM_NAME; term++)
        if (term->text) player_index_rename(store, term->text, erasure->alias, last_seq);
    erase_from_rooms(database, erasure);
}

/* SQLite leaves deleted bytes in a file's unused space, and only VACUUM clears all of that. */
static bool compact(struct database *database) {
    int64_t bytes = SQL_INTEGER(
        database, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
    if (bytes > COMPACTED_BYTES_MAX || !database_script(database, "VACUUM")) return false;
    sqlite3_busy_timeout(database->handle, READER_WAIT_MS);
    int status =
        sqlite3_wal_checkpoint_v2(database->handle, "main", SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(database->handle, DATABASE_BUSY_TIMEOUT_MS);
    return status == SQLITE_OK;
}

/* The row is blanked first and deleted last, so that a crash cannot skip the compacting. */
static enum erase_progress finish(struct store *store) {
    struct database *database = &store->database;
    struct sql_value alias = as_text(sqlite_of(store)->erasing.alias);
    SQL_RUN(database,
            "UPDATE erasures SET id = alias, login = NULL, name = NULL, id_match = 'never',"
            " login_match = 'never', name_match = 'never', through_seq = 0 WHERE alias = ?",
            alias);
    bool compacted = compact(database);
    SQL_RUN(database, "DELETE FROM erasures WHERE alias = ?", alias);
    erase_free(&sqlite_of(store)->erasing);
    return compacted ? ERASE_DONE_AND_COMPACTED : ERASE_DONE;
}

bool sqlite_erase_some(struct store *store, enum erase_progress *progress) {
    struct database *database = &store->database;
    *progress = ERASE_IDLE;
    if (!erase_is_unfinished(database)) return !database->error.failed;
    SQL_RUN(database, "BEGIN IMMEDIATE");
    receipts_index_all(&sqlite_of(store)->receipts,
                       database); /* Or a deleted one's key could come back. */
    *progress = erase_slice(database, &sqlite_of(store)->erasing);
    SQL_RUN(database, "COMMIT");
    if (*progress == ERASE_DONE) *progress = finish(store);
    return !database->error.failed;
}
