/* Records to entities. export.h is the way back. */
#pragma once

#include "world/state/state.h"

/* Whether the content still defines all that the records name. It refuses if not. */
bool load_is_possible(const struct world *world, const struct records *records,
                      struct refusal *refusal);
/* Fills in the room and players that the records are about, and makes all that they own. It leaves
 * that in the journal. Objects get their definitions afterwards, when the room is reconciled.
 * Returns the room, or NULL if the records are those of one player who is in none. */
struct room *load_records(struct world *world, const struct records *records);
