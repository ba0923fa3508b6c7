/* Queries, pruning and erasing on PostgreSQL. What they share with SQLite is in store/sql/. */
#pragma once

#include "store/sql/queries.h"
#include "store/store.h"

/* ---- indexes.c ---- */
extern const struct ledger_indexes postgres_indexes;

/* ---- query.c ---- */
void postgres_query(const struct store_options *options, const struct query *query,
                    struct answer *answer);
/* Closes the connections that queries have left open to that database. */
void postgres_close_readers(const char *url);

/* ---- upkeep.c ---- */
bool postgres_find_fate(struct store *store, const char *instance, struct stack_fate *fate,
                        struct arena *arena);
bool postgres_prune(struct store *store, const struct retention *retention, int64_t now_ms,
                    bool *more);
bool postgres_erase_some(struct store *store, enum erase_progress *progress);
/* In the transaction of a round that has just saved these records, of which some are erasures.
 * `batch` is its batch's id, or 0 if it has none. */
void postgres_begin_erasures(struct database *database, const struct records *records,
                             int64_t batch);
