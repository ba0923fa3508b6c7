/* Whose things a round changes. The database is asked whether its node holds all of those, so no
 * player, room or store is ever in two nodes' saved rounds without a lease passing between. */
#pragma once

#include "base/buffer.h"
#include "model/record.h"
#include "unit/store/postgres.h"

/* Each is a list like "'player ada','room hall',". Empty when zeroed. */
struct owners {
    struct buffer changed;
    struct buffer made; /* The leases that the round makes for itself. */
};

void owners_note(struct owners *owners, const struct record *record, int64_t node);
/* One that the node does not hold, until the next call, or NULL. Ask just before the commit. */
const char *owners_find_unleased(struct owners *owners, PGconn *database, int64_t node);
/* Whether the node has saved a round since owners_find_unleased() found one. */
bool owners_round_was_saved(PGconn *database, int64_t node);
void owners_free(struct owners *owners);
