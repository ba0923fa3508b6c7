/* What each database does in its own way. store.c dispatches to it, and sql/ has what they share.
 */
#pragma once

#include "store/sql/runs.h"
#include "store/store.h"

/* A backend's own store begins with this. */
struct store {
    const struct backend *backend;
    struct database database;
    struct runs runs;
};

/* Each does what the function of that name in store/store.h says, unless it says otherwise here. */
struct backend {
    /* Never NULL. If the store cannot be used, its database has failed. */
    struct store *(*open)(const struct store_options *options);
    void (*close)(struct store *store);
    /* Or NULL. See store_retries(). */
    bool (*recover)(struct store *store);

    bool (*begin_run)(struct store *store, int64_t now_ms, int64_t *gap_ms);
    bool (*commit)(struct store *store, const struct records *records);
    void (*maintain)(struct store *store);
    bool (*load_receipt)(struct store *store, const char *scope, const char *key,
                         struct records *into);
    bool (*load_key_hashes)(struct store *store, const char *scope, key_hash_vec *into);
    bool (*find_fate)(struct store *store, const char *instance, struct stack_fate *fate,
                      struct arena *arena);
    bool (*prune)(struct store *store, const struct retention *retention, int64_t now_ms,
                  bool *more);
    bool (*erase_some)(struct store *store, enum erase_progress *progress);
    void (*query)(const struct store_options *options, const struct query *query,
                  struct answer *answer);
};

extern const struct backend sqlite_backend, postgres_backend;

/* For `do { ... } while (store_retries(store))`. True if the database has failed in a way that
 * passes, such as a lost connection, and is ready again. It waits for that as long as it takes.
 * Any transaction has then ended: one that was being committed may or may not have been. */
static inline bool store_retries(struct store *store) {
    return store->database.error.failed && store->backend->recover &&
           store->backend->recover(store);
}
