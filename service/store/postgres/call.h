/* One statement that calls functions with many arguments, most of them arrays. They are sent in
 * binary, and take their types from the functions. */
#pragma once

#include "base/buffer.h"
#include "store/postgres/statements.h"

/* Grows by one element at a time. Empty when zeroed. */
struct array {
    struct buffer elements;
    uint32_t count, null_count;
};

/* Empty when zeroed. */
struct call {
    struct buffer sql, bytes;
    VEC(int) sizes; /* Of each argument in `bytes`, or -1 for NULL. */
};

/* A value of OID_BOOL is an integer. */
void array_add(struct array *array, enum type_oid type, struct sql_value value);
/* Empties it, and keeps its storage unless that is large. */
void array_clear(struct array *array);

/* Starts the arguments of a function, after `before`, which is SQL. */
void call_function(struct call *call, const char *before, const char *name);
void call_add(struct call *call, enum type_oid type, struct sql_value value);
/* One that has only NULLs is passed as NULL, which unnest() pads beside the others. */
void call_add_array(struct call *call, enum type_oid type, const struct array *array);
/* Sends it with `after` at its end, and frees it. Gives one row for PQclear(), or NULL. */
PGresult *call_run(struct call *call, const char *after, struct database *database);

/* Reads up to `count` numbers from a column of the type bigint[]. A NULL `row` has none. */
void call_read_integers(const PGresult *row, int column, int64_t *integers, size_t count);
