/* Which column holds which field of a record. Saving and loading both follow from it. */
#pragma once

#include "model/query.h"
#include "store/sqlite/database.h"

enum table_id {
    TABLE_ROOMS,
    TABLE_PLAYERS,
    TABLE_OBJECTS,
    TABLE_PLAYER_FACTS,
    TABLE_ROOM_FACTS,
    TABLE_TIMERS,
    TABLE_ICONS,
    TABLE_ACCOUNTS,
    TABLE_CREDENTIALS,
    TABLE_ADMIN_LOG,
    /* These have columns that are in no record, so table_save() cannot write them. */
    TABLE_INSTANCES,
    TABLE_LEDGER,
    TABLE_USES,
    TABLE_RECEIPTS,
    TABLE_REVISIONS,
    TABLE_COUNT,
};

/* Inserts, updates or deletes the record's row. */
void table_save(struct database *database, enum table_id id, const struct record *record);
/* Adds a record for each row of a SELECT * from the table. Columns are found by name. */
bool table_load(struct database *database, enum table_id id, sqlite3_stmt *rows,
                struct records *into);
/* The same, into an answer. The table's first column is each row's `key`. */
void table_answer(struct database *database, enum table_id id, sqlite3_stmt *rows,
                  struct answer *into);
