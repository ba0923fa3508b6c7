/* Opening a store, and committing to it. */
#include "base/log.h"
#include "store/folder.h"
#include "store/sqlite/internal.h"

#include <unistd.h>

enum {
    CHECKPOINT_PAGES = 4096,               /* 16 MiB. */
    LONG_WAL_PAGES = 3 * CHECKPOINT_PAGES, /* Readers have kept it from starting over. */
    CHECKPOINT_COMMITS = 64,
    READER_WAIT_MS = 100,
};

static int after_commit(void *context, sqlite3 *handle, const char *name, int pages) {
    (void)handle, (void)name;
    struct sqlite_store *store = context;
    int before = pages < store->wal_pages ? 0 : store->wal_pages;
    store->wal_pages = pages;
    store->wal_grown |= pages / CHECKPOINT_PAGES != before / CHECKPOINT_PAGES;
    store->commits_since_checkpoint++;
    return SQLITE_OK;
}

/* One is due each time that the log has grown by a step. The next commit waits for it, so while
 * commits are small it comes sooner, and is short. Readers that overlap without a pause would keep
 * the log growing for ever, so a long log waits a little for them. One long reader, such as a
 * backup, is not waited out: players come first, and the file shrinks afterwards. */
static void maintain(struct store *base) {
    struct sqlite_store *store = sqlite_of(base);
    bool due = store->wal_grown || store->commits_since_checkpoint >= CHECKPOINT_COMMITS;
    if (!due || store->base.database.error.failed) return;
    int mode = store->wal_grown && store->wal_pages >= LONG_WAL_PAGES ? SQLITE_CHECKPOINT_RESTART
                                                                      : SQLITE_CHECKPOINT_PASSIVE;
    store->wal_grown = false;
    store->commits_since_checkpoint = 0;

    sqlite3 *handle = store->base.database.handle;
    sqlite3_busy_timeout(handle, READER_WAIT_MS);
    int status = sqlite3_wal_checkpoint_v2(handle, "main", mode, NULL, NULL);
    sqlite3_busy_timeout(handle, DATABASE_BUSY_TIMEOUT_MS);
    /* What was committed is safe in the log either way. */
    if (status != SQLITE_OK && (status & 0xFF) != SQLITE_BUSY)
        log_line(LOG_WARN, "checkpoint_failed", "%s", sqlite3_errstr(status));
}

static void use_wal(struct database *database, const char *directory) {
    struct statement *row = SQL(database, "PRAGMA journal_mode = WAL");
    while (database_row(database, row))
        if (!text_equal(column_text(row, 0), "wal"))
            database_fail(database, "%s cannot hold a write-ahead log. Use a local disk.",
                          directory);
}

static void open_database(struct sqlite_store *store, const struct store_options *options) {
    struct database *database = &store->base.database;
    const char *vfs = wal_buffer_register(&store->vfs, options->file_system);
    if (!database_open(database, file_path_join(options->directory, DATABASE_FILE).text,
                       SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, vfs))
        return;
    database_version(database, migration_count()); /* Before another program's file is changed. */
    database_script(database, "PRAGMA synchronous = FULL; PRAGMA secure_delete = OFF");
    use_wal(database, options->directory);
    migrate_database(database, options);
    database_script(database,
                    "PRAGMA foreign_keys = ON;"
                    "PRAGMA temp_store = MEMORY;"
                    "PRAGMA cache_size = -4096;"   /* KiB. */
                    "PRAGMA cache_spill = -32768;" /* A large commit writes a page once. */
                    "PRAGMA journal_size_limit = 33554432" /* Two checkpoints' worth. */);
    sqlite3_wal_hook(database->handle, after_commit, store);
    receipts_open(&store->receipts, database);
}

static struct store *open_store(const struct store_options *options) {
    struct sqlite_store *store = mem_alloc(sizeof *store);
    store->by_instance.kind = &index_by_instance;
    store->by_player.kind = &index_by_player;
    store->lock = folder_lock(&store->base.database.error, options->directory);
    if (store->lock >= 0) open_database(store, options);
    return &store->base;
}

static void close_store(struct store *base) {
    struct sqlite_store *store = sqlite_of(base);
    database_close(&base->database);
    wal_buffer_unregister(&store->vfs);
    receipts_free(&store->receipts);
    batched_index_free(&store->by_instance);
    batched_index_free(&store->by_player);
    erase_free(&store->erasing);
    row_free(&store->row);
    if (store->lock >= 0) close(store->lock);
    free(store);
}

static bool begin_run(struct store *store, int64_t now_ms, int64_t *gap_ms) {
    SQL_RUN(&store->database, "BEGIN IMMEDIATE");
    *gap_ms = runs_begin(&store->runs, &store->database, now_ms);
    return SQL_RUN(&store->database, "COMMIT");
}

/* In each transaction that saves a stamp or a deadline, so that none is newer than this. */
static void save_clock(const struct runs *runs, struct database *database) {
    if (!runs->list.count) return;
    SQL_RUN(database,
            "UPDATE OR FAIL runs SET ended_ms = ?, system_ms = ?"
            " WHERE number = (SELECT max(number) FROM runs)",
            as_integer(runs->list.at[runs->list.count - 1].ended_ms), as_integer(runs->system_ms));
}

static void save(struct sqlite_store *store, const struct record *record) {
    struct database *database = &store->base.database;
    switch (record->kind) {
    case RECORD_RECEIPT: receipts_add(store, record); break;
    case RECORD_REVISION:
        table_append(store, record, sqlite_save_text(database, record->revision.pack));
        break;
    case RECORD_ERASURE: erase_save(&store->base, record); break;
    case RECORD_LEASE:
    case RECORD_NODE: database_fail(database, "Only PostgreSQL keeps nodes and leases."); break;
    default: table_save(store, record);
    }
}

/* SQLite's own message does not say which reference is broken. */
static void explain_broken_references(struct database *database) {
    int broken = 0, unused;
    sqlite3_db_status(database->handle, SQLITE_DBSTATUS_DEFERRED_FKS, &broken, &unused, false);
    if (!broken) return;
    struct statement *row = SQL(database, "PRAGMA foreign_key_check");
    while (database_row(database, row))
        database_fail(database, "A row of %s names a row of %s that does not exist.",
                      column_text(row, 0), column_text(row, 2));
}

/* The database alone knows the next `seq`, so the order of events depends on nothing that a process
 * remembers. */
static bool commit(struct store *base, const struct records *records) {
    struct sqlite_store *store = sqlite_of(base);
    struct database *database = &base->database;
    maintain(base);
    SQL_RUN(database, "BEGIN IMMEDIATE");
    int64_t first_seq = 0, events = 0;
    EACH(const struct record, record, records->list) {
        if (record_is_in_feed(record)) {
            if (!events) first_seq = ledger_last_seq(database) + 1;
            table_append(store, record, first_seq + events++);
        } else {
            save(store, record);
        }
    }
    if (events) {
        batched_index_update(&store->by_instance, database, first_seq, first_seq + events - 1);
        batched_index_update(&store->by_player, database, first_seq, first_seq + events - 1);
        economy_save(database, records);
    }
    save_clock(&base->runs, database);
    explain_broken_references(database);
    return SQL_RUN(database, "COMMIT");
}

const struct backend sqlite_backend = {
    .open = open_store,
    .close = close_store,
    .begin_run = begin_run,
    .commit = commit,
    .maintain = maintain,
    .load_receipt = sqlite_load_receipt,
    .load_key_hashes = sqlite_load_key_hashes,
    .find_fate = sqlite_find_fate,
    .prune = sqlite_prune,
    .erase_some = sqlite_erase_some,
    .query = sqlite_query,
};
