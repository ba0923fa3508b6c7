/* A database's version, or format, is how many of the files in migrations/ it has had. */
#pragma once

#include "base/assets.h"
#include "store/sqlite/database.h"
#include "store/store.h"

enum { DATABASE_APPLICATION_ID = 0x4C746368 /* "Ltch" */ };

bool asset_is_migration(const struct asset *asset);
/* This program's version of the database. */
int migration_count(void);

/* 0 for an empty database. Fails if it is another program's, or newer than `newest`. */
int database_version(struct database *database, int newest);
/* Opens the data folder's database read-only, and returns its version. Fails if there is none. */
int database_open_reader(struct database *database, const struct store_options *options);
