/* What the files that answer queries share. */
#pragma once

#include "store/sqlite/database.h"
#include "store/store.h"
#include "json/writer.h"

/* One query being answered, from one snapshot. */
struct reading {
    struct database *database;
    const struct query *query;
    int limit;
    struct answer *answer;
    struct writer *writer; /* Inside the object that is the answer's body. */
};

void audit_answer(struct reading *reading);
void history_answer(struct reading *reading);
void events_answer(struct reading *reading);

/* The key that `after` stands for, for free(). NULL without one, or having refused a bad one. */
char *page_start(struct reading *reading);
/* Writes `data` and `next` from rows of a key and a JSON value, in order of key.
 * A row beyond the limit is what tells that there is a next page. */
void page_write(struct reading *reading, sqlite3_stmt *rows);
bool refuse_cursor(struct reading *reading);

/* The SQL for a JSON object that leaves out its null members, at any depth. */
#define SPARSE_JSON(members) "json_patch('{}', json_object(" members "))"
