/* Loading records on a store's own connection. */
#pragma once

#include "store/backend.h"
#include "store/sql/tables.h"

/* A SELECT * from the table. */
struct selection {
    enum table_id table;
    const char *sql;
};

/* Appends the records of each in turn, all from one snapshot and in one round trip. They share
 * their parameters. It outlasts a lost connection. */
bool load_selections(struct store *store, const struct selection *selections, size_t count,
                     const struct sql_value *values, size_t value_count, struct records *into);

/* One selection, and the values of ?1, ?2 and so on. */
#define LOAD(store, table, into, sql, ...)                                                         \
    load_selections(store, &(struct selection){table, sql}, 1,                                     \
                    (const struct sql_value[]){{0}, __VA_ARGS__},                                  \
                    COUNT_OF(((const struct sql_value[]){{0}, __VA_ARGS__})), into)
