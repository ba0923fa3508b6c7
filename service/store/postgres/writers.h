/* The functions in PostgreSQL that write a round's rows: for each table, one that saves and one
 * that deletes, with an array for each column. Unlike a statement, a function keeps its plan behind
 * any pooler.
 *
 * They are made from store/sql/tables.c, and named with a hash of their text. So a release that
 * adds a column makes new ones, and nodes of the release before go on calling theirs. */
#pragma once

#include "store/postgres/call.h"
#include "store/sql/tables.h"

enum writer_verb { WRITER_DELETE, WRITER_SAVE, WRITER_VERB_COUNT };

bool writers_exist(struct database *database);
void writers_make(struct database *database);

/* The rows that one call of a writer is given. Empty when zeroed. */
struct written_rows {
    struct array columns[COLUMNS_MAX];
    struct array numbers;
};

/* `number` is an event's `n`, or a revision's `pack_root`. */
void written_rows_add(struct written_rows *rows, enum table_id id, enum writer_verb verb,
                      const struct row *row, int64_t number);
/* If there are rows, adds a comma and the call of their writer, and empties them. The writer of
 * events is given `batch`, which must be a column of the statement. */
void written_rows_flush(struct written_rows *rows, enum table_id id, enum writer_verb verb,
                        struct call *call);
void written_rows_free(struct written_rows *rows);
