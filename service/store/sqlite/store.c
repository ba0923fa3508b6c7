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
    struct store *store = context;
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
void store_maintain(struct store *store) {
    bool due = store->wal_grown || store->commits_since_checkpoint >= CHECKPOINT_COMMITS;
    if (!due || store->database.error.failed) return;
    int mode = store->wal_grown && store->wal_pages >= LONG_WAL_PAGES ? SQLITE_CHECKPOINT_RESTART
                                                                      : SQLITE_CHECKPOINT_PASSIVE;
    store->wal_grown = false;
    store->commits_since_checkpoint = 0;

    sqlite3 *handle = store->database.handle;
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

static bool open_database(struct store *store, const struct store_options *options) {
    struct database *database = &store->database;
    const char *vfs = wal_buffer_register(&store->vfs, options->file_system);
    if (!database_open(database, file_path_join(options->directory, DATABASE_FILE).text,
                       SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, vfs))
        return false;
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
    mentions_define_sql_function(database, &store->erasing.erasure);
    receipts_open(&store->receipts, database);
    return !database->error.failed;
}

struct store *store_open(const struct store_options *options, char *error, size_t error_size) {
    struct store *store = mem_alloc(sizeof *store);
    store->by_instance.kind = &index_by_instance;
    store->by_player.kind = &index_by_player;
    store->lock = folder_lock(&store->database.error, options->directory);
    if (store->lock >= 0 && open_database(store, options)) return store;
    text_copy(error, error_size, store->database.error.message);
    store_close(store);
    return NULL;
}

void store_close(struct store *store) {
    if (!store) return;
    database_close(&store->database);
    wal_buffer_unregister(&store->vfs);
    receipts_free(&store->receipts);
    batched_index_free(&store->by_instance);
    batched_index_free(&store->by_player);
    erase_free(&store->erasing);
    VEC_FREE(store->runs.list);
    if (store->lock >= 0) close(store->lock);
    free(store);
}

const char *store_error(const struct store *store) {
    return store->database.error.message;
}

static enum table_id table_of_fact(const struct fact_record *fact) {
    if (fact->store) return TABLE_STORE_FACTS;
    return fact->player ? TABLE_PLAYER_FACTS : TABLE_ROOM_FACTS;
}

static void save(struct store *store, struct ledger_writer *ledger, const struct record *record) {
    static const enum table_id tables[RECORD_KIND_COUNT] = {
        [RECORD_ROOM] = TABLE_ROOMS,          [RECORD_PLAYER] = TABLE_PLAYERS,
        [RECORD_OBJECT] = TABLE_OBJECTS,      [RECORD_ICON] = TABLE_ICONS,
        [RECORD_ACCOUNT] = TABLE_ACCOUNTS,    [RECORD_CREDENTIAL] = TABLE_CREDENTIALS,
        [RECORD_ADMIN_LOG] = TABLE_ADMIN_LOG, [RECORD_WEBHOOK] = TABLE_WEBHOOKS,
    };
    struct database *database = &store->database;
    switch (record->kind) {
    case RECORD_INSTANCE: ledger_save_instance(ledger, record); break;
    case RECORD_LEDGER: ledger_add_entry(ledger, &record->ledger); break;
    case RECORD_USE: ledger_add_use(ledger, &record->use); break;
    case RECORD_MONEY: ledger_add_money(ledger, &record->money); break;
    case RECORD_EMIT: ledger_add_emit(ledger, &record->emit); break;
    case RECORD_MEMBERSHIP: ledger_add_membership(ledger, &record->membership); break;
    case RECORD_RECEIPT: receipts_add(&store->receipts, database, &record->receipt); break;
    case RECORD_REVISION: revisions_add(database, &record->revision); break;
    case RECORD_ERASURE: erase_save(store, record); break;
    case RECORD_FACT: table_save(database, table_of_fact(&record->fact), record); break;
    case RECORD_TIMER:
        table_save(database,
                   record->timer.kind == TIMER_PLAYER ? TABLE_PLAYER_TIMERS : TABLE_TIMERS, record);
        break;
    default: table_save(database, tables[record->kind], record);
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

bool store_commit(struct store *store, const struct records *records) {
    struct database *database = &store->database;
    store_maintain(store);
    SQL_RUN(database, "BEGIN IMMEDIATE");
    struct ledger_writer ledger = {database};
    EACH(const struct record, record, records->list) save(store, &ledger, record);
    if (ledger.first_seq) {
        batched_index_update(&store->by_instance, database, ledger.first_seq, ledger.last_seq);
        batched_index_update(&store->by_player, database, ledger.first_seq, ledger.last_seq);
    }
    ledger_writer_finish(&ledger);
    runs_save_clock(&store->runs, database);
    explain_broken_references(database);
    return SQL_RUN(database, "COMMIT");
}
