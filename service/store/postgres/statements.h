/* Runs the statements of store/sql/database.h on PostgreSQL. None is named, and no state outlasts a
 * transaction, so a pooler may give each transaction to another server process. */
#pragma once

#include "store/sql/database.h"

#include <libpq-fe.h>

/* Borrows the connection, in place of any earlier one, and forgets any failure. database_close()
 * leaves the connection open, and its transaction as it is. */
void postgres_attach(struct database *database, PGconn *connection);
/* Fails the database with the message of the result or, if that is NULL, of the connection. */
bool postgres_fail(struct database *database, const PGresult *result);
