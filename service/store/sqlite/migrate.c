/* Brings a database up to this program's version. */
#include "base/log.h"
#include "store/folder.h"
#include "store/sqlite/internal.h"

#include <time.h>

static bool back_up_first(struct database *database, const struct store_options *options,
                          int version) {
    char name[64];
    text_format(name, sizeof name, "format-%d-%lld.db", version, (long long)time(NULL));
    struct file_path folder = file_path_join(options->directory, BACKUPS_FOLDER);
    struct file_path copy = file_path_join(folder.text, name);
    log_line(LOG_INFO, "migration", "Backing up to %s before changing the format", copy.text);
    return folder_make(&database->error, folder.text) && backup_copy(database, copy.text, NULL);
}

bool migrate_with(struct database *database, const struct store_options *options,
                  text_list scripts) {
    int newest = (int)scripts.count, version = database_version(database, newest);
    if (database->error.failed || version == newest) return !database->error.failed;
    if (version && !back_up_first(database, options, version)) return false;

    revisions_define_sql_function(database);
    /* Foreign keys are off so that a script can rebuild a table, and are checked at the end. */
    database_script(database, "PRAGMA foreign_keys = OFF; BEGIN IMMEDIATE");
    EACH(const char *const, script, scripts)
        if (script - scripts.at >= version) database_script(database, *script);
    if (SQL_INTEGER(database, "SELECT count(*) FROM pragma_foreign_key_check"))
        database_fail(database, "Migrating would leave broken references, so nothing was changed.");

    char finish[128];
    text_format(finish, sizeof finish,
                "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
                DATABASE_APPLICATION_ID, newest);
    if (!database_script(database, finish)) return false;
    if (version) log_line(LOG_INFO, "migration", "Migrated from format %d to %d", version, newest);
    return true;
}

bool migrate_database(struct database *database, const struct store_options *options) {
    VEC(const char *) scripts = {0};
    for (size_t i = 0; i < asset_count; i++)
        if (asset_is_migration(&assets[i])) VEC_PUSH(scripts, assets[i].bytes);
    bool migrated = migrate_with(database, options, (text_list){scripts.at, scripts.count});
    VEC_FREE(scripts);
    return migrated;
}
