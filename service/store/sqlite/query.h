/* What the files that answer queries share. */
#pragma once

#include "model/query.h"
#include "store/sqlite/tables.h"

/* One query being answered, from one snapshot. */
struct query_run {
    struct database *database;
    const struct query *query;
    struct answer *answer;
};

void audit_answer(struct query_run *run);
void history_answer(struct query_run *run);
void feed_answer(struct query_run *run);
