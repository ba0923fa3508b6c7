/* Connections to PostgreSQL. No message of theirs holds the password, wherever it was given. */
#pragma once

#include "store/postgres/statements.h"
#include "store/store.h"

/* Connects to the primary that `options` name, and attaches `database` to that. It closes any
 * connection that `database` had. Call postgres_disconnect() whether or not it connected. */
bool postgres_connect(struct database *database, const struct store_options *options);
/* Closes `database` too, which leaves `error` to be read. */
void postgres_disconnect(struct database *database);

enum postgres_failure {
    FAILURE_PERMANENT,
    FAILURE_CONFLICT,   /* With another transaction. The connection is sound. */
    FAILURE_CONNECTION, /* It is lost, or the server cannot serve just now. */
};
enum postgres_failure postgres_failure_of(const struct database *database);
/* Forgets the failure, and rolls back any transaction. That may fail in its turn. */
bool postgres_roll_back(struct database *database);

/* ---- schema.c ---- */
/* Whether the database has this program's schema, as it must for anything to be read. */
bool postgres_check_schema(struct database *database);
/* Makes the schema, or brings it up to date. Safe while other nodes run, or do the same. */
bool postgres_migrate(struct database *database);
