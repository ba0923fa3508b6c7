/* Passes each call of store.h to the backend. The loads are the same on both: see sql/load.c. */
#include "store/backend.h"

static const struct backend *backend_for(const struct store_options *options) {
    return options->database ? &postgres_backend : &sqlite_backend;
}

struct store *store_open(const struct store_options *options, char *error, size_t error_size) {
    const struct backend *backend = backend_for(options);
    struct store *store = backend->open(options);
    store->backend = backend;
    if (!store->database.error.failed) return store;
    text_copy(error, error_size, store_error(store));
    store_close(store);
    return NULL;
}

void store_close(struct store *store) {
    if (!store) return;
    VEC_FREE(store->runs.list);
    store->backend->close(store);
}

const char *store_error(const struct store *store) {
    return store->database.error.message;
}

bool store_begin_run(struct store *store, int64_t now_ms, int64_t *gap_ms) {
    return store->backend->begin_run(store, now_ms, gap_ms);
}

void store_set_clock(struct store *store, int64_t now_ms, int64_t system_ms) {
    runs_set_clock(&store->runs, now_ms, system_ms);
}

int64_t store_cutoff_ms(const struct store *store, int64_t kept_ms, int64_t now_ms) {
    return runs_recent_stamps(&store->runs, kept_ms, now_ms).from_ms;
}

bool store_commit(struct store *store, const struct records *records) {
    return store->backend->commit(store, records);
}

void store_maintain(struct store *store) {
    store->backend->maintain(store);
}

bool store_load_receipt(struct store *store, const char *scope, const char *key,
                        struct records *into) {
    return store->backend->load_receipt(store, scope, key, into);
}

bool store_load_key_hashes(struct store *store, const char *scope, key_hash_vec *into) {
    return store->backend->load_key_hashes(store, scope, into);
}

bool store_find_fate(struct store *store, const char *instance, struct stack_fate *fate,
                     struct arena *arena) {
    return store->backend->find_fate(store, instance, fate, arena);
}

bool store_prune(struct store *store, const struct retention *retention, int64_t now_ms,
                 bool *more) {
    return store->backend->prune(store, retention, now_ms, more);
}

bool store_erase_some(struct store *store, enum erase_progress *progress) {
    return store->backend->erase_some(store, progress);
}

void store_query(const struct store_options *options, const struct query *query,
                 struct answer *answer) {
    backend_for(options)->query(options, query, answer);
}
