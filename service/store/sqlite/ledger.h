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
void ledger_add_use(struct ledger *ledger, struct database *database,
                    const struct committed_use *use);
void ledger_flush(struct ledger *ledger, struct database *database);

/* The ledger as double-entry books: a posting is what one entry does to one instance.
 * Pruning and the audit both add these up, and so cannot disagree about what an entry means.
 *
 * `change` is the units gained, and `previous` the instance's entry before. `begins` marks its
 * first posting; any other finds it at the location in was_*. It is then at the one in now_*. */
#define POSTINGS_SQL                                                                               \
    "SELECT instance, seq, previous, kind, item, count,"                                           \
    "  CASE kind WHEN 'move' THEN 0 WHEN 'create' THEN count WHEN 'split' THEN count"              \
    "    ELSE -count END AS change,"                                                               \
    "  kind IN ('create', 'split') AS begins,"                                                     \
    "  from_place AS was_place, from_owner AS was_owner, from_part AS was_part,"                   \
    "  from_slot AS was_slot,"                                                                     \
    "  iif(kind IN ('merge', 'destroy'), from_place, to_place) AS now_place,"                      \
    "  iif(kind IN ('merge', 'destroy'), from_owner, to_owner) AS now_owner,"                      \
    "  iif(kind IN ('merge', 'destroy'), from_part, to_part) AS now_part,"                         \
    "  iif(kind IN ('merge', 'destroy'), from_slot, to_slot) AS now_slot"                          \
    " FROM ledger"                                                                                 \
    " UNION ALL SELECT other, seq, other_previous, kind, item, count, -count, 0,"                  \
    "  from_place, from_owner, from_part, from_slot, from_place, from_owner, from_part, from_slot" \
    " FROM ledger WHERE kind = 'split'"                                                            \
    " UNION ALL SELECT other, seq, other_previous, kind, item, count, count, 0,"                   \
    "  to_place, to_owner, to_part, to_slot, to_place, to_owner, to_part, to_slot"                 \
    " FROM ledger WHERE kind = 'merge'"
