/* Which column holds which field of a record, on either database. Saving and loading both follow
 * from it. A table may have other columns, such as an event's place in the feed. */
#pragma once

#include "base/buffer.h"
#include "model/record.h"
#include "store/sql/database.h"

enum table_id {
    TABLE_ROOMS,
    TABLE_PLAYERS,
    TABLE_OBJECTS,
    TABLE_PLAYER_FACTS,
    TABLE_ROOM_FACTS,
    TABLE_STORE_FACTS,
    TABLE_TIMERS,
    TABLE_PLAYER_TIMERS,
    TABLE_ICONS,
    TABLE_ACCOUNTS,
    TABLE_CREDENTIALS,
    TABLE_ADMIN_LOG,
    TABLE_WEBHOOKS,
    TABLE_ERASURES,
    TABLE_INSTANCES,
    TABLE_LEDGER,
    TABLE_USES,
    TABLE_MONEY,
    TABLE_EMITS,
    TABLE_JOINS_AND_LEAVES,
    TABLE_RECEIPTS,
    TABLE_REVISIONS,
    TABLE_OPENING_TRAITS,
    TABLE_COUNT,
};

enum { COLUMNS_MAX = 40 };

enum field_type {
    FIELD_TEXT,
    FIELD_KEY_TEXT, /* NULL is saved as '', since a key cannot hold one. */
    FIELD_ENUM,     /* Saved by name. */
    FIELD_BOOL,
    FIELD_INT,
    FIELD_SLOT, /* NO_SLOT is saved as NULL. */
    FIELD_INT64,
    FIELD_DOUBLE,
    FIELD_ICON_BYTES,
    FIELD_PLACE,   /* NULL is the void. */
    FIELD_CHARGES, /* NULL is CHARGES_UNRECORDED. */
    FIELD_VARS,
};

struct table_column {
    const char *name;
    enum field_type type;
    size_t offset;
    text_list names;
};

struct table {
    const char *name;
    enum record_kind kind;
    size_t key_count; /* How many of the first columns identify a row; 0 if rows are only added. */
    LIST(const struct table_column) columns;
    bool never_updated; /* Saving a key that is taken is a failure. */
    /* Columns that an index depends on and that seldom change. SQLite rewrites the index of each
     * column that is set, changed or not, so a row is first updated without them. */
    text_list steady;
};

extern const struct table record_tables[TABLE_COUNT];

/* TABLE_COUNT for a lease or a node. */
enum table_id table_of(const struct record *record);

/* ---- rows.c ---- */
/* A record as it is saved. Ready when zeroed, and for one record after another. */
struct row {
    struct sql_value values[2 + COLUMNS_MAX]; /* From 1, as parameters are, and one to spare. */
    struct buffer json[2];                    /* For its variables. */
};

/* Of a deleted record, only the key. The values borrow the record's text. */
void row_fill(struct row *row, const struct table *table, const struct record *record);
void row_free(struct row *row);

/* Adds a record for each row of a SELECT * from the table. Columns are found by name. */
bool table_load(struct database *database, enum table_id id, struct statement *rows,
                struct records *into);
/* The same, into an answer. The table's first column is each row's `key`. */
void table_answer(struct database *database, enum table_id id, struct statement *rows,
                  struct answer *into);
