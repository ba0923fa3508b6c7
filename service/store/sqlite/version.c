/* A database's version, or format, is how many of the files in migrations/ it has had. */
#include "store/folder.h"
#include "store/sqlite/internal.h"

#include <errno.h>
#include <unistd.h>

bool asset_is_migration(const struct asset *asset) {
    return text_starts_with(asset->path, "migrations/") &&
           !text_starts_with(asset->path, "migrations/postgres/");
}

int migration_count(void) {
    int count = 0;
    for (size_t i = 0; i < asset_count; i++) count += asset_is_migration(&assets[i]);
    return count;
}

int database_version(struct database *database, int newest) {
    int64_t owner = SQL_INTEGER(database, "PRAGMA application_id");
    int version = (int)SQL_INTEGER(database, "PRAGMA user_version");
    if (!owner && !version && !SQL_INTEGER(database, "SELECT count(*) FROM sqlite_schema"))
        return 0;

    const char *file = sqlite3_db_filename(database->handle, "main");
    if (owner != DATABASE_APPLICATION_ID || version < 1)
        database_fail(database, "%s is not a Latch database.", file);
    else if (version > newest)
        database_fail(database,
                      "%s is from a newer Latch: its format is %d, and this one reads up to %d. "
                      "Upgrade Latch, or restore an earlier backup.",
                      file, version, newest);
    return version;
}

int database_open_reader(struct database *database, const struct store_options *options) {
    struct file_path path = file_path_join(options->directory, DATABASE_FILE);
    bool missing = access(path.text, F_OK) != 0 && errno == ENOENT;
    int version =
        !missing && database_open(database, path.text, SQLITE_OPEN_READONLY, options->file_system)
            ? database_version(database, migration_count())
            : 0;
    if (!version) database_fail(database, "There is no database in %s.", options->directory);
    return version;
}
