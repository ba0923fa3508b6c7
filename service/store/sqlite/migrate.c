#include "store/sqlite/migrate.h"

#include "base/assets.h"
#include "base/log.h"
#include "base/text.h"
#include "store/folder.h"
#include "store/sqlite/backup.h"
#include "store/sqlite/chunks.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

enum { APPLICATION_ID = 0x4C746368 /* "Ltch" */ };

static bool is_migration(const struct asset *asset) {
    return text_starts_with(asset->path, "migrations/");
}

int migration_count(void) {
    int count = 0;
    for (size_t i = 0; i < asset_count; i++) count += is_migration(&assets[i]);
    return count;
}

int database_version(struct database *database, int newest) {
    int64_t owner = SQL_INTEGER(database, "PRAGMA application_id");
    int version = (int)SQL_INTEGER(database, "PRAGMA user_version");
    if (!owner && !version && !SQL_INTEGER(database, "SELECT count(*) FROM sqlite_schema"))
        return 0;

    const char *file = sqlite3_db_filename(database->handle, "main");
    if (owner != APPLICATION_ID || version < 1)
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
    int version = !missing && database_open(database, path.text, SQLITE_OPEN_READONLY, options->vfs)
                      ? database_version(database, migration_count())
                      : 0;
    if (!version) database_fail(database, "There is no database in %s.", options->directory);
    return version;
}

static bool back_up_first(struct database *database, const struct store_options *options,
                          int version) {
    char name[64];
    text_format(name, sizeof name, "format-%d-%lld.db", version, (long long)time(NULL));
    struct file_path folder = file_path_join(options->directory, BACKUPS_FOLDER);
    struct file_path copy = file_path_join(folder.text, name);
    log_line(LOG_INFO, "migration", "Backing up to %s before changing the format", copy.text);
    return folder_make(database, folder.text) && backup_copy(database, copy.text, NULL);
}

bool migrate_with(struct database *database, const struct store_options *options,
                  text_list scripts) {
    int newest = (int)scripts.count, version = database_version(database, newest);
    if (database->failed || version == newest) return !database->failed;
    if (version && !back_up_first(database, options, version)) return false;

    chunks_define_sql_function(database);
    /* Foreign keys are off so that a script can rebuild a table, and are checked at the end. */
    database_script(database, "PRAGMA foreign_keys = OFF; BEGIN IMMEDIATE");
    EACH(const char *const, script, scripts)
        if (script - scripts.at >= version) database_script(database, *script);
    if (SQL_INTEGER(database, "SELECT count(*) FROM pragma_foreign_key_check"))
        database_fail(database, "Migrating would leave broken references, so nothing was changed.");

    char finish[128];
    text_format(finish, sizeof finish,
                "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT", APPLICATION_ID,
                newest);
    if (!database_script(database, finish)) return false;
    if (version) log_line(LOG_INFO, "migration", "Migrated from format %d to %d", version, newest);
    return true;
}

bool migrate(struct database *database, const struct store_options *options) {
    VEC(const char *) scripts = {0};
    for (size_t i = 0; i < asset_count; i++)
        if (is_migration(&assets[i])) VEC_PUSH(scripts, assets[i].bytes);
    bool migrated = migrate_with(database, options, (text_list){scripts.at, scripts.count});
    VEC_FREE(scripts);
    return migrated;
}
