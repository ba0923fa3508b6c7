/* Opening and closing a store on PostgreSQL. */
#include "base/hash.h"
#include "store/postgres/internal.h"
#include "store/postgres/reading.h"
#include "store/sql/load.h"

enum { TIDY_EVERY_MS = 5000 };

static struct store *open_store(const struct store_options *options) {
    struct postgres_store *store = mem_alloc(sizeof *store);
    struct database *database = &store->base.database;
    store->options.database = arena_text(&store->arena, options->database);
    store->options.password = arena_text(&store->arena, options->password);
    if (postgres_connect(database, options) && postgres_migrate(database)) {
        do postgres_add_node(store, options);
        while (database->error.failed && postgres_recover(&store->base));
    }
    return &store->base;
}

static void close_store(struct store *base) {
    struct postgres_store *store = postgres_of(base);
    postgres_leave(store);
    postgres_disconnect(&base->database);
    postgres_close_readers(store->options.database);
    erase_free(&store->erasing);
    for (enum table_id id = 0; id < TABLE_COUNT; id++)
        for (enum writer_verb verb = 0; verb < WRITER_VERB_COUNT; verb++)
            written_rows_free(&store->rows[id][verb]);
    arena_free(&store->arena);
    free(store);
}

/* What a failure leaves undone is done the next time, by this node or another. */
static void maintain(struct store *base) {
    struct postgres_store *store = postgres_of(base);
    if (!store->tidied_ms) store->tidied_ms = store->news.clock_ms;
    if (llabs(store->news.clock_ms - store->tidied_ms) < TIDY_EVERY_MS) return;
    store->tidied_ms = store->news.clock_ms;
    SQL_RUN(&base->database, "SELECT tidy_up(?)", as_integer(ECONOMY_CAUSES_MAX));
    store_retries(base);
}

static bool load_receipt(struct store *store, const char *scope, const char *key,
                         struct records *into) {
    return LOAD(store, TABLE_RECEIPTS, into, "SELECT * FROM receipts WHERE scope = ? AND key = ?",
                as_text(scope), as_text(key));
}

static bool load_key_hashes(struct store *store, const char *scope, key_hash_vec *into) {
    struct database *database = &store->database;
    size_t first = into->count;
    do {
        into->count = first;
        struct statement *row =
            SQL(database, "SELECT key FROM receipts WHERE scope = ?", as_text(scope));
        while (database_row(database, row))
            VEC_PUSH(*into, (uint32_t)hash_text(0, column_text(row, 0)));
    } while (store_retries(store));
    return !database->error.failed;
}

const struct backend postgres_backend = {
    .open = open_store,
    .close = close_store,
    .recover = postgres_recover,
    .begin_run = postgres_begin_run,
    .commit = postgres_commit,
    .maintain = maintain,
    .load_receipt = load_receipt,
    .load_key_hashes = load_key_hashes,
    .find_fate = postgres_find_fate,
    .prune = postgres_prune,
    .erase_some = postgres_erase_some,
    .query = postgres_query,
};
