/* Runs the statements of store/sql/database.h on PostgreSQL. None is named, and no state outlasts a
 * transaction, so a pooler may give each transaction to another server process. */
#pragma once

#include "store/sql/database.h"

#include <libpq-fe.h>

/* From the catalog pg_type, where they never change. */
enum type_oid {
    OID_BOOL = 16,
    OID_BYTEA = 17,
    OID_INT8 = 20,
    OID_INT2 = 21,
    OID_INT4 = 23,
    OID_TEXT = 25,
    OID_FLOAT8 = 701,
};

/* Borrows the connection, in place of any earlier one, and forgets any failure. database_close()
 * leaves the connection open, and its transaction as it is. */
void postgres_attach(struct database *database, PGconn *connection);
/* Fails the database with the message of the result or, if that is NULL, of the connection. */
bool postgres_fail(struct database *database, const PGresult *result);
/* The last result of what has just been `sent`, for PQclear(), or NULL having failed. */
PGresult *postgres_finish(struct database *database, bool sent);
