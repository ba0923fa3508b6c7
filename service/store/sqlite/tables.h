/* Which column holds which field of a record. Saving and loading both follow from it. */
#pragma once

#include "model/record.h"
#include "store/sqlite/database.h"

enum table_id {
    TABLE_ROOMS,
    TABLE_PLAYERS,
    TABLE_OBJECTS,
    TABLE_INSTANCES, /* Saved by ledger.h. */
    TABLE_PLAYER_FACTS,
    TABLE_ROOM_FACTS,
    TABLE_TIMERS,
    TABLE_RECEIPTS, /* Saved by receipts.h. */
    TABLE_ICONS,
    TABLE_ACCOUNTS,
    TABLE_CREDENTIALS,
    TABLE_ADMIN_LOG,
    TABLE_COUNT,
};

/* The SQL that writes each table, made when first needed. Ready when zeroed; free it after the
 * database has closed. */
struct table_statements {
    char *save[TABLE_COUNT], *remove[TABLE_COUNT];
};

void table_statements_free(struct table_statements *statements);

/* Inserts, updates or deletes the record's row. */
void table_save(struct database *database, struct table_statements *statements, enum table_id id,
                const struct record *record);
/* Adds a record for each row of a SELECT * from the table. */
bool table_load(struct database *database, enum table_id id, sqlite3_stmt *rows,
                struct records *into);
