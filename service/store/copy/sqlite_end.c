/* A data folder as one end of a copy. A target is built under another name, and renamed at the end.
 */
#include "store/copy/ends.h"
#include "store/folder.h"
#include "store/sqlite/internal.h"

#include <unistd.h>

struct sqlite_end {
    struct copy_end base;
    struct store *store; /* A source's, which holds its lock. */
    int lock;            /* A target's, or -1. */
    struct file_path partial, path;
    struct statement *insert;
};

static struct sqlite_end *own(struct copy_end *end) {
    return CONTAINER_OF(end, struct sqlite_end, base);
}

static struct copy_end *open_source(const struct store_options *options) {
    struct sqlite_end *end = mem_alloc(sizeof *end);
    struct database *database = &end->base.database;
    end->lock = -1;
    /* First, since opening a store would make a database where there is none. */
    database_open_reader(database, options);
    database_close(database);
    if (database->error.failed) return &end->base;

    char error[512];
    end->store = store_open(options, error, sizeof error);
    if (end->store)
        database_open_reader(database, options);
    else
        database_fail(database, "%s", error);
    database_script(database, "BEGIN");
    return &end->base;
}

static struct copy_end *open_target(const struct store_options *options) {
    struct sqlite_end *end = mem_alloc(sizeof *end);
    struct database *database = &end->base.database;
    end->path = file_path_join(options->directory, DATABASE_FILE);
    end->partial = file_path_join(options->directory, DATABASE_FILE ".copying");
    end->lock = folder_lock(&database->error, options->directory);
    if (access(end->path.text, F_OK) == 0 ||
        access(file_path_join(options->directory, DATABASE_FILE "-wal").text, F_OK) == 0)
        database_fail(database, "%s has a game already. Copy into a new folder.",
                      options->directory);
    if (database->error.failed) return &end->base;

    unlink(end->partial.text); /* What a copy that was killed has left. */
    database_open(database, end->partial.text, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, NULL);
    database_script(database, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                              "PRAGMA cache_size = -32768");
    migrate_database(database, options);
    database_script(database, "BEGIN");
    return &end->base;
}

static void begin_table(struct copy_end *target, const char *table, text_list columns,
                        bool events) {
    (void)events;
    struct buffer sql = {0};
    buffer_format(&sql, "INSERT INTO %s ", table);
    for (size_t i = 0; i < columns.count; i++)
        buffer_format(&sql, "%s%s", i ? ", " : "(", columns.at[i]);
    for (size_t i = 0; i < columns.count; i++) buffer_add_text(&sql, i ? ", ?" : ") VALUES (?");
    buffer_add_text(&sql, ")");
    own(target)->insert = database_prepare(&target->database, target, buffer_text(&sql));
    buffer_free(&sql);
}

static void add_row(struct copy_end *target, const struct sql_value *values, size_t count) {
    struct database *database = &target->database;
    database_run(database, database_rebind(database, own(target)->insert, values, count));
}

static void end_table(struct copy_end *target) {
    database_forget(&target->database, target);
}

static void build_index(struct database *database, const struct index_kind *kind,
                        int64_t last_seq) {
    struct batched_index index = {kind};
    SQL_RUN(database, kind->set_through_sql, as_integer(ledger_pruned_through(database)));
    batched_index_all(&index, database, last_seq);
    batched_index_free(&index);
}

static void finish(struct copy_end *target, int64_t last_seq) {
    struct database *database = &target->database;
    build_index(database, &index_by_instance, last_seq);
    build_index(database, &index_by_player, last_seq);
    database_script(
        database,
        "INSERT INTO receipt_keys SELECT scope, key, seq FROM receipts ORDER BY 1, 2;"
        "UPDATE bookkeeping SET filed_through = coalesce((SELECT max(seq) FROM receipts), 0)");
}

static void publish(struct copy_end *target) {
    database_script(&target->database, "COMMIT");
    database_close(&target->database);
    file_publish(&target->database.error, own(target)->partial.text, own(target)->path.text);
}

static void close_end(struct copy_end *base) {
    struct sqlite_end *end = own(base);
    database_close(&base->database);
    store_close(end->store);
    if (end->lock >= 0) {
        unlink(end->partial.text);
        close(end->lock);
    }
    free(end);
}

const struct copy_backend sqlite_copy = {
    &sqlite_indexes, open_source, open_target, begin_table, add_row,
    end_table,       finish,      publish,     close_end,
};
