/* Runs the statements of store/sql/database.h on SQLite, each prepared once. */
#pragma once

#include "store/sql/database.h"

#include <sqlite3.h>

enum { DATABASE_BUSY_TIMEOUT_MS = 5000 };

/* `flags` are SQLITE_OPEN_ ones. Close it whether or not it opened, which rolls back what is not
 * committed. Its SQL has contains(text, folded), which is text_contains_folded(), and is true if
 * `folded` is NULL. */
bool database_open(struct database *database, const char *path, int flags, const char *vfs);
/* Sets its `query`, whose steps are those of SQLite's virtual machine. */
void database_limit(struct database *database, const struct query *query);
sqlite3_stmt *sqlite_statement_of(struct statement *statement);
