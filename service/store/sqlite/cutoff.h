/* Ends a query's statements early, as its `steps_max` and `abandoned` say. */
#pragma once

#include "model/query.h"
#include "store/sqlite/database.h"

/* Starts as `{query}`. */
struct cutoff {
    const struct query *query;
    int64_t steps;
    bool reached;
};

/* Once it is reached, the statement that is running fails, and the open database with it.
 * The cutoff must last until the database is closed. */
void cutoff_apply(struct cutoff *cutoff, struct database *database);
