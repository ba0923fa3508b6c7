/* Backups and restores. A backup is a copy of the database: one whole SQLite file that needs no log
 * beside it. */
#include "store/folder.h"
#include "store/sqlite/internal.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define PARTIAL_MARK ".partial-"
#define TIME_FORMAT "%Y%m%dT%H%M%S"

enum { NAME_SIZE = 64, ABANDONED_AFTER_S = 24 * 3600 };

static void check_integrity(struct database *database, const char *called) {
    struct statement *row = SQL(database, "PRAGMA integrity_check(1)");
    while (database_row(database, row))
        if (!text_equal(column_text(row, 0), "ok"))
            database_fail(database, "%s is damaged: %s", called, column_text(row, 0));
}

bool backup_copy(struct database *database, const char *path, const char *finish) {
    if (database->error.failed) return false;
    struct file_path partial;
    text_format(partial.text, sizeof partial.text, "%s%s" PARTIAL_MARK "XXXXXX",
                path[0] == '/' ? "" : "./", path);
    int file = mkstemp(partial.text);
    if (file < 0) return file_fail(&database->error, "write", path);
    close(file);

    struct database copy = {0};
    if (SQL_RUN(database, "VACUUM INTO ?", as_text(partial.text)) &&
        database_open(&copy, partial.text, SQLITE_OPEN_READWRITE, NULL)) {
        copy.steps = database->steps;
        if (database->query) database_limit(&copy, database->query);
        check_integrity(&copy, "The copy");
        if (finish) database_script(&copy, finish);
    }
    database_close(&copy);
    database->cut_short |= copy.cut_short;
    if (copy.error.failed) database_fail(database, "%s", copy.error.message);
    return file_publish(&database->error, partial.text, path);
}

/* Like latch-20260131T235959.123Z.db, so that names sort by time. */
static void name_for(char name[NAME_SIZE], const char *prefix, int64_t at_ms) {
    char time[32];
    struct tm parts;
    strftime(time, sizeof time, TIME_FORMAT, gmtime_r(&(time_t){at_ms / 1000}, &parts));
    text_format(name, NAME_SIZE, "%s-%s.%03dZ.db", prefix, time, (int)(at_ms % 1000));
}

/* -1 for any name that backup_make() would not give. Such files are never listed or removed. */
static int64_t time_in(const char *name) {
    struct tm parts = {0};
    const char *rest = strptime(name, "latch-" TIME_FORMAT ".", &parts);
    if (!rest) return -1;
    int64_t at_ms = (int64_t)timegm(&parts) * 1000 + strtol(rest, NULL, 10) % 1000;
    char expected[NAME_SIZE];
    name_for(expected, "latch", at_ms);
    return text_equal(name, expected) ? at_ms : -1;
}

typedef VEC(int64_t) time_vec;

static int newest_first(const void *a, const void *b) {
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first < second) - (first > second);
}

/* Clears away what a crash left half made. Only the maker of a backup may, once it is done: under
 * a wrong clock its own files would look abandoned too. */
static void remove_abandoned(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        struct stat status;
        if (strstr(entry->d_name, ".db" PARTIAL_MARK) &&
            fstatat(dirfd(listing), entry->d_name, &status, 0) == 0 &&
            status.st_mtime < time(NULL) - ABANDONED_AFTER_S)
            unlinkat(dirfd(listing), entry->d_name, 0);
    }
    closedir(listing);
}

/* When each backup was made. */
static time_vec list_times(struct first_error *error, const char *folder) {
    time_vec times = {0};
    DIR *listing = opendir(folder);
    if (!listing) {
        if (errno != ENOENT) file_fail(error, "read", folder);
        return times;
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        int64_t at_ms = time_in(entry->d_name);
        if (at_ms >= 0) VEC_PUSH(times, at_ms);
    }
    closedir(listing);
    LIST_SORT(times, newest_first);
    return times;
}

static struct file_path path_for(const char *folder, int64_t at_ms) {
    char name[NAME_SIZE];
    name_for(name, "latch", at_ms);
    return file_path_join(folder, name);
}

static void add_row(struct answer *answer, const char *folder, int64_t at_ms, bool next_to_go) {
    const char *path = arena_text(&answer->arena, path_for(folder, at_ms).text);
    struct stat status;
    struct backup_file backup = {path, strrchr(path, '/') + 1,
                                 stat(path, &status) == 0 ? status.st_size : 0, at_ms, next_to_go};
    VEC_PUSH(answer->rows, (struct answer_row){.backup = backup});
}

static bool is_surplus(const struct store_options *options, size_t newer_count) {
    return options->backups_kept && newer_count >= (size_t)options->backups_kept;
}

void backup_make(struct database *database, const struct store_options *options, int64_t now_ms,
                 struct answer *answer) {
    struct file_path folder = file_path_join(options->directory, BACKUPS_FOLDER);
    if (!folder_make(&database->error, folder.text) ||
        !backup_copy(database, path_for(folder.text, now_ms).text, NULL))
        return;
    add_row(answer, folder.text, now_ms, false);

    remove_abandoned(folder.text);
    time_vec times = list_times(&database->error, folder.text);
    size_t newer_count = 1; /* The new one, even if the clock has gone back. */
    EACH(int64_t, at_ms, times)
        if (*at_ms != now_ms && is_surplus(options, newer_count++))
            unlink(path_for(folder.text, *at_ms).text);
    VEC_FREE(times);
}

void backup_list(struct first_error *error, const struct store_options *options,
                 struct answer *answer) {
    struct file_path folder = file_path_join(options->directory, BACKUPS_FOLDER);
    time_vec times = list_times(error, folder.text);
    size_t newer_count = 1; /* The one that would be made. */
    EACH(int64_t, at_ms, times)
        add_row(answer, folder.text, *at_ms, is_surplus(options, newer_count++));
    VEC_FREE(times);
}

bool store_backup(const struct store_options *options, const char *path, char *error,
                  size_t error_size) {
    struct database database = {0};
    if (access(path, F_OK) == 0)
        database_fail(&database, "%s exists already. Choose another name.", path);
    else if (database_open_reader(&database, options))
        backup_copy(&database, path, NULL);
    database_close(&database);
    text_copy(error, error_size, database.error.message);
    return !database.error.failed;
}

/* Keeps the present database, with any log, under another name. `live` stays whole meanwhile. */
static bool keep_replaced(struct first_error *error, const char *directory, int64_t now_ms,
                          struct restore_result *result) {
    struct file_path live = file_path_join(directory, DATABASE_FILE);
    struct file_path log = file_path_join(directory, DATABASE_FILE "-wal");
    if (access(live.text, F_OK) == 0) {
        /* Closing folds in the log that a crash left. A damaged database may not manage that. */
        struct database present = {0};
        if (database_open(&present, live.text, SQLITE_OPEN_READWRITE, NULL))
            database_script(&present, "PRAGMA wal_checkpoint(TRUNCATE)");
        database_close(&present);

        char name[NAME_SIZE];
        name_for(name, "replaced", now_ms);
        struct file_path folder = file_path_join(directory, BACKUPS_FOLDER);
        struct file_path kept = file_path_join(folder.text, name), kept_log;
        text_format(kept_log.text, sizeof kept_log.text, "%s-wal", kept.text);
        if (!folder_make(error, folder.text)) return false;
        /* Where there are no hard links, there is a moment without a database. */
        if (link(live.text, kept.text) != 0 && rename(live.text, kept.text) != 0)
            return file_fail(error, "set aside", live.text);
        if (rename(log.text, kept_log.text) != 0 && errno != ENOENT)
            return file_fail(error, "set aside", log.text);
        text_copy(result->replaced, sizeof result->replaced, kept.text);
        if (!file_sync(error, folder.text)) return false;
    }
    /* Another database's log would corrupt the restored one. */
    if (unlink(log.text) != 0 && errno != ENOENT) return file_fail(error, "remove", log.text);
    unlink(file_path_join(directory, DATABASE_FILE "-shm").text);
    return file_sync(error, directory);
}

bool store_restore(const struct store_options *options, const char *path, int64_t now_ms,
                   struct restore_result *result) {
    *result = (struct restore_result){0};
    struct file_path live = file_path_join(options->directory, DATABASE_FILE);
    struct file_path ready = file_path_join(options->directory, "restored.db");
    struct database backup = {0};
    if (database_open(&backup, path, SQLITE_OPEN_READONLY, NULL) &&
        !database_version(&backup, migration_count()))
        database_fail(&backup, "%s is not a Latch database.", path);

    int lock = backup.error.failed ? -1 : folder_lock(&backup.error, options->directory);
    check_integrity(&backup, path);
    backup_copy(&backup, ready.text, "UPDATE bookkeeping SET timeline = lower(hex(randomblob(8)))");
    database_close(&backup);
    if (lock >= 0) {
        if (!backup.error.failed) keep_replaced(&backup.error, options->directory, now_ms, result);
        file_publish(&backup.error, ready.text, live.text);
        close(lock);
    }
    text_copy(result->error, sizeof result->error, backup.error.message);
    return !backup.error.failed;
}
