/* Finds the rows that name a player, for an erasure or an export. */
#pragma once

#include "store/sql/queries.h"

enum { NAMING_COLUMNS_MAX = 13 };

/* The ends of a slice, which are given as text, for a table whose key is `seq`. */
#define AFTER_SEQ "CAST(?1 AS bigint)"
#define THROUGH_SEQ "CAST(?2 AS bigint)"
#define NUMBERED_SLICE(table)                                                                      \
    "(SELECT * FROM " table " WHERE seq > " AFTER_SEQ " AND seq <= " THROUGH_SEQ ") AS " table

/* A table that may name a player, and the columns that may. */
struct naming_table {
    const char *name;
    enum table_id id; /* TABLE_COUNT if its rows are not records. */
    enum naming_part { PART_WORLD, PART_FEED, PART_OTHER_HISTORY } part;
    const char *key;   /* What its rows are ordered by: one column, if it is history. */
    const char *slice; /* Of history: SQL to follow FROM, for the keys after ?1 and up to ?2. */
    struct naming_column {
        const char *name; /* NULL ends the list. */
        enum text_form form;
        const char *only_if; /* SQL, or NULL. */
    } columns[NAMING_COLUMNS_MAX + 1];
};
typedef LIST(const struct naming_table) naming_table_list;
extern const naming_table_list naming_tables;

/* SQL to follow ORDER BY, which puts a slice in the order of its key. */
const char *naming_table_order(const struct naming_table *table);

struct mention_search {
    const struct naming_table *table;
    const struct erasure *erasure;
    const char *after, *through; /* The slice, or NULL for the whole table. */
    int64_t most;                /* Or 0 for all. */
    struct row_filter filter;
};

/* The rows that the erasure would change, with all their columns. It borrows the search. */
struct statement *mentions_select(struct database *database, struct mention_search *search);
/* What the erasure makes of a column of such a row, or NULL if it leaves that alone. */
const char *mention_rewritten(const struct mention_search *search, struct statement *row,
                              const struct naming_column *column, struct arena *arena);
