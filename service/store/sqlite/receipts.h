/* Answers to idempotency keys. An index kept row by row would dirty a page of its own for every
 * operation: with a million receipts stored, that loses 18% of the durable operations a second of
 * 1,024 players who drop and pick up. So receipts are only appended, and their keys are indexed in
 * sorted batches, a few keys for each new receipt, so that no one commit is held up by a whole
 * batch. The few thousand not yet indexed are found through their hashes, which are in memory. */
#pragma once

#include "base/arena.h"
#include "store/sqlite/database.h"
#include "store/store.h"

enum { RECEIPTS_PER_BATCH = 8192, RECEIPTS_INDEXED_PER_ADD = 2 };

struct unindexed_receipt {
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
    VEC(struct unindexed_receipt) unindexed;
    size_t batch_size; /* So many of the first are being indexed. They stay until all are. */
    VEC(struct receipt_key) to_index; /* What is left of the batch, with the next at the end. */
    struct arena arena;               /* For its text. */
};

void receipts_open(struct receipts *receipts, struct database *database);
void receipts_free(struct receipts *receipts);

/* These two belong inside a transaction. */
void receipts_add(struct receipts *receipts, struct database *database,
                  const struct receipt_record *receipt);
/* Deletes those up to `seq`. */
void receipts_prune(struct receipts *receipts, struct database *database, int64_t seq);
