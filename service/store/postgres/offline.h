/* For commands that need the database to themselves. */
#pragma once

#include "store/sql/database.h"

/* Begins a transaction during which no node can start, and ends every node that has expired. Fails
 * if one is running. */
bool postgres_begin_alone(struct database *database);
