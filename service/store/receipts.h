/* Answers to idempotency keys. An index kept row by row would dirty a page of its own for every
 * operation, so receipts are only appended, and their keys are filed many at a time. The few
 * thousand not yet filed are found through their hashes, which are kept in memory. */
#pragma once

#include "store/database.h"
#include "store/store.h"

enum { RECEIPTS_UNFILED_MAX = 8192 };

struct unfiled_receipt {
    int64_t seq;
    uint64_t scope_hash, key_hash;
};

/* Ready for receipts_open() when zeroed. */
struct receipts {
    int64_t last_seq;
    VEC(struct unfiled_receipt) unfiled;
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
