/* Answers to idempotency keys. An index kept row by row would dirty a page of its own for every
 * operation, so receipts are only appended, and their keys are filed in sorted batches. A batch is
 * worked off a few keys for each new receipt, so that no one commit is held up by all of it. The
 * few thousand not yet filed are found through their hashes, which are kept in memory. */
#pragma once

#include "base/arena.h"
#include "store/sqlite/database.h"
#include "store/store.h"

enum { RECEIPTS_PER_BATCH = 8192, RECEIPTS_FILED_PER_ADD = 2 };

struct unfiled_receipt {
    int64_t seq;
    uint64_t scope_hash, key_hash;
};

struct receipt_key {
    const char *scope, *key;
    int64_t seq;
};

/* Ready for receipts_open() when zeroed. */
struct receipts {
    int64_t last_seq;
    VEC(struct unfiled_receipt) unfiled;
    size_t batch_size; /* So many of the first are being filed. They stay until all are. */
    VEC(struct receipt_key) to_file; /* What is left of the batch, with the next at the end. */
    struct arena arena;              /* For its text. */
};

void receipts_open(struct receipts *receipts, struct database *database);
void receipts_free(struct receipts *receipts);

bool receipts_load(const struct receipts *receipts, struct database *database, const char *scope,
                   const char *key, struct records *into);
bool receipts_load_key_hashes(const struct receipts *receipts, struct database *database,
                              const char *scope, key_hash_vec *into);

/* These two belong inside a transaction. */
void receipts_add(struct receipts *receipts, struct database *database,
                  const struct receipt_record *receipt);
/* Deletes those up to `seq`. */
void receipts_prune(struct receipts *receipts, struct database *database, int64_t seq);
