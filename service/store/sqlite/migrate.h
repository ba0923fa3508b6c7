/* Brings a database up to this program's version. */
#pragma once

#include "store/sqlite/version.h"

/* Applies the scripts that it has not had, all or nothing. One with data is backed up first. */
bool migrate_with(struct database *database, const struct store_options *options,
                  text_list scripts);
/* The same, with the built-in scripts. */
bool migrate_database(struct database *database, const struct store_options *options);
