/* Pruning and erasing, on either database. The backend supplies the transactions. */
#pragma once

#include "store/sql/database.h"
#include "store/sql/runs.h"
#include "store/store.h"

/* ---- prune.c ---- */
/* The last seq of each kind of row that one pass deletes, or 0 for none. */
struct expired {
    int64_t event, logged, receipt;
    bool more; /* There may be others after these. */
};

/* Finds none while an erasure is unfinished. */
struct expired prune_find(struct database *database, const struct runs *runs,
                          const struct retention *retention, int64_t now_ms);
/* Deletes the events and the lines of the admin's log. Receipts are left to the backend. */
void prune_history(struct database *database, struct expired expired);

/* ---- players/erase.c ---- */
/* How far the rewriting of history has got. None of it is saved: doing a part twice is harmless. */
struct erasing {
    char alias[ID_SIZE];   /* Of the erasure that is under way, or "". */
    size_t table;          /* Among naming_tables. */
    char *after, *through; /* The keys that remain in it. NULL until it has been begun. */
};

bool erase_is_unfinished(struct database *database);
/* A room's row is otherwise never updated. Those that are loaded have been changed to match. */
void erase_from_rooms(struct database *database, const struct erasure *erasure);
/* Rewrites a slice of the history for the oldest erasure. At ERASE_DONE nothing was left to do, and
 * the caller deletes the row of that `alias` from `erasures`. If the transaction is not committed,
 * call erase_free() before the next. */
enum erase_progress erase_slice(struct database *database, struct erasing *erasing);
void erase_free(struct erasing *erasing);
