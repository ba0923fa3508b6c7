/* A database's version is how many of the files in migrations/ it has had. */
#pragma once

#include "store/sqlite/database.h"
#include "store/store.h"

/* This program's version of the database. */
int migration_count(void);

/* 0 for an empty database. Fails if it is another program's, or newer than `newest`. */
int database_version(struct database *database, int newest);
/* Opens the data folder's database read-only, and returns its version. Fails if there is none. */
int database_open_reader(struct database *database, const struct store_options *options);

/* Applies the scripts that it has not had, all or nothing. One with data is backed up first. */
bool migrate_with(struct database *database, const struct store_options *options,
                  text_list scripts);
/* The same, with the built-in scripts. */
bool migrate(struct database *database, const struct store_options *options);
