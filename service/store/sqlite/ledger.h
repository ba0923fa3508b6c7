/* Saves instances, ledger entries and uses. They go together because each entry points at the one
 * before it for the same instance, and each instance at its newest. */
#pragma once

#include "base/map.h"
#include "model/record.h"
#include "store/sqlite/database.h"

/* Starts as `{.last_seq = ledger_last_seq(database)}`. */
struct ledger {
    int64_t last_seq;
    /* The instances that this transaction has named, by id and in order. */
    struct map by_id;
    pointer_vec pending;
    struct arena arena;
};

/* Of the newest event ever saved, whether or not it has been pruned. */
int64_t ledger_last_seq(struct database *database);
/* Events up to this seq have been pruned. */
int64_t ledger_pruned_through(struct database *database);
void ledger_free(struct ledger *ledger);

/* ledger_flush() must follow these, before the commit.
 * Any order is right, but an instance that follows its entries is written only once. */
void ledger_add_entry(struct ledger *ledger, struct database *database,
                      const struct ledger_record *entry);
void ledger_add_instance(struct ledger *ledger, struct database *database,
                         const struct record *record);
void ledger_add_use(struct ledger *ledger, struct database *database, const struct use_record *use);
void ledger_flush(struct ledger *ledger, struct database *database);
