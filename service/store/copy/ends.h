/* What each database does as the source or the target of a copy. */
#pragma once

#include "store/sql/queries.h"
#include "store/store.h"

/* A backend's own begins with this. Whatever goes wrong fails its database. */
struct copy_end {
    struct database database;
};

struct copy_backend {
    const struct ledger_indexes *indexes;
    /* Never NULL. Each keeps servers out until it is closed, and begins a transaction. A target has
     * all its tables, with no row but that of `bookkeeping`. */
    struct copy_end *(*open_source)(const struct store_options *options);
    struct copy_end *(*open_target)(const struct store_options *options);

    /* A table of events has `seq` as its first column. */
    void (*begin_table)(struct copy_end *target, const char *table, text_list columns, bool events);
    /* The values are from 1, as parameters are. */
    void (*add_row)(struct copy_end *target, const struct sql_value *values, size_t count);
    void (*end_table)(struct copy_end *target);
    /* Builds what follows from the tables, such as indexes. `last_seq` is the newest event's. */
    void (*finish)(struct copy_end *target, int64_t last_seq);
    /* Until this, no server can see any of it. */
    void (*publish)(struct copy_end *target);
    void (*close)(struct copy_end *end);
};

extern const struct copy_backend sqlite_copy, postgres_copy;

/* Every table that both databases have, but `bookkeeping`. A row follows those that it names. */
struct copied_table {
    const char *name, *doing;
    const char *any_row, *rows; /* Two SELECTs: of 1 if it has any, and of them all. */
    bool events;
    const char *left_out[2]; /* Columns that only one of the databases has. */
};
typedef LIST(const struct copied_table) copied_table_list;
extern const copied_table_list copied_tables;
