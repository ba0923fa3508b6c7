/* The ledger as double-entry books: a posting is what one entry does to one instance.
 * Pruning and the audit both add these up, and so cannot disagree about what an entry means.
 *
 * `change` is the units gained, and `previous` the instance's entry before. `begins` marks its
 * first posting; any other finds it at the location in was_*. It is then at the one in now_*. */
#pragma once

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
