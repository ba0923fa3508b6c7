/* Backups and restores. A backup is a copy of the database: one whole SQLite file that needs no log
 * beside it. */
#pragma once

#include "store/sqlite/database.h"
#include "store/store.h"

/* Copies one consistent snapshot, checks the copy, and only then puts it durably at `path`, in
 * place of anything there. `finish` is SQL to run on the copy first, or NULL. */
bool backup_copy(struct database *database, const char *path, const char *finish);

/* These answer QUERY_BACKUP and QUERY_BACKUPS. */
void backup_make(struct database *database, const struct store_options *options, int64_t now_ms,
                 struct answer *answer);
void backup_list(struct first_error *error, const struct store_options *options,
                 struct answer *answer);
