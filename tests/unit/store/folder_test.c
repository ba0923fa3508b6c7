/* The data folder: its lock, whose database it is, migrations, backups and restores. */
#include "base/assets.h"
#include "base/log.h"
#include "base/text.h"
#include "store/sqlite/migrate.h"
#include "unit/store/depot.h"

#include <glob.h>
#include <stdio.h>
#include <unistd.h>
#include <utime.h>

static void assert_mentions(const char *text, const char *part) {
    if (!strstr(text, part)) fail_msg("\"%s\" does not mention \"%s\"", text, part);
}

static void write_at(const char *path, long offset, const char *text) {
    FILE *file = fopen(path, offset ? "r+" : "w");
    assert_non_null(file);
    fseek(file, offset, SEEK_SET);
    fputs(text, file);
    fclose(file);
}

static size_t count_files(struct depot *depot, const char *pattern) {
    glob_t found;
    size_t count = glob(depot_path(depot, pattern), 0, NULL, &found) ? 0 : found.gl_pathc;
    globfree(&found);
    return count;
}

static void assert_refused_untouched(struct depot *depot, const char *cause) {
    struct buffer before = {0}, after = {0};
    assert_true(buffer_add_file(&before, depot_path(depot, "latch.db")));
    assert_null(store_open(&depot->options, depot->text, sizeof depot->text));
    assert_mentions(depot->text, cause);
    assert_null(ASK(depot, AUDIT, ));
    assert_mentions(depot->refusal.message, cause);
    assert_true(buffer_add_file(&after, depot_path(depot, "latch.db")));
    assert_int_equal(before.size, after.size);
    assert_memory_equal(before.bytes, after.bytes, before.size);
    buffer_free(&before);
    buffer_free(&after);
}

DEPOT_TEST(a_second_store_is_refused_until_the_first_closes) {
    assert_null(store_open(&depot->options, depot->text, sizeof depot->text));
    assert_mentions(depot->text, "Another server");
    depot_open(depot);
}

DEPOT_TEST(a_newer_foreign_or_garbled_database_is_refused) {
    depot_close(depot);
    depot_sql(depot, "PRAGMA user_version = 999");
    assert_refused_untouched(depot, "newer Latch");
    unlink(depot_path(depot, "latch.db"));
    depot_sql(depot, "CREATE TABLE recipes (name)");
    assert_refused_untouched(depot, "not a Latch database");
    write_at(depot_path(depot, "latch.db"), 0, "Dear diary, today I was mistaken for a database.");
    assert_refused_untouched(depot, "not a database");
}

/* Runs the built-in migrations and two more. Returns the error, or "". */
static const char *migrate_further(struct depot *depot, const char *last) {
    VEC(const char *) scripts = {0};
    for (size_t i = 0; i < asset_count; i++)
        if (text_starts_with(assets[i].path, "migrations/")) VEC_PUSH(scripts, assets[i].bytes);
    VEC_PUSH(scripts, "CREATE TABLE guilds (id TEXT) STRICT");
    VEC_PUSH(scripts, last);

    struct database database = {0};
    database_open(&database, depot_path(depot, "latch.db"), SQLITE_OPEN_READWRITE, NULL);
    migrate_with(&database, &depot->options, (text_list){scripts.at, scripts.count});
    database_close(&database);
    VEC_FREE(scripts);
    text_copy(depot->text, sizeof depot->text, database.error);
    return depot->text;
}

DEPOT_TEST(a_migration_is_backed_up_first_and_is_all_or_nothing) {
    assert_int_equal(count_files(depot, "backups/*"), 0);
    depot_close(depot);
    write_at(depot_path(depot, "backups"), 0, "in the way");
    assert_mentions(migrate_further(depot, ""), "Cannot write");
    unlink(depot_path(depot, "backups"));

    assert_mentions(migrate_further(depot, "DROP TABLE nonsense"), "no such table");
    assert_mentions(migrate_further(depot, "DELETE FROM rooms"), "broken references");
    assert_string_equal(
        depot_sql(depot, "SELECT count(*) FROM sqlite_schema WHERE name = 'guilds'"), "0");
    assert_int_equal(atoi(depot_sql(depot, "PRAGMA user_version")), migration_count());

    assert_string_equal(migrate_further(depot, "INSERT INTO guilds SELECT id FROM rooms"), "");
    assert_string_equal(depot_sql(depot, "SELECT id FROM guilds"), "hall");
    assert_int_equal(atoi(depot_sql(depot, "PRAGMA user_version")), migration_count() + 2);

    glob_t found;
    struct restore_result result;
    assert_int_equal(glob(depot_path(depot, "backups/format-*.db"), 0, NULL, &found), 0);
    assert_true(store_restore(&depot->options, found.gl_pathv[0], 1, &result));
    globfree(&found);
    depot_open(depot);
}

DEPOT_TEST(backups_are_listed_and_only_the_oldest_go) {
    assert_json(ASK(depot, BACKUPS, ), "{'data': [], 'next': null}");
    depot->options.backups_kept = 2;
    assert_string_equal(json_text(ASK(depot, BACKUP, .now_ms = 86400007), "file", ""),
                        "latch-19700102T000000.007Z.db");
    assert_true(json_integer(depot->answer, "bytes", 0) > 4096);
    write_at(depot_path(depot, "backups/latch-mine.db"), 0, "not the server's");
    ASK(depot, BACKUP, .now_ms = 90000000);
    ASK(depot, BACKUP, .now_ms = 90000001);
    ASK(depot, BACKUPS, );
    assert_string_equal(depot_listed(depot, "data", "at_ms"), "90000001 90000000");
    assert_int_equal(count_files(depot, "backups/*"), 3);
}

DEPOT_TEST(a_backup_clears_what_was_abandoned_and_a_listing_does_not) {
    ASK(depot, BACKUP, .now_ms = 1);
    const char *partial = "backups/latch-old.db.partial-1";
    write_at(depot_path(depot, partial), 0, "half");
    assert_int_equal(utime(depot_path(depot, partial), &(struct utimbuf){0, 0}), 0);
    ASK(depot, BACKUPS, );
    assert_int_equal(count_files(depot, partial), 1);
    ASK(depot, BACKUP, .now_ms = 2);
    assert_int_equal(count_files(depot, partial), 0);
}

DEPOT_TEST(a_restore_goes_back_and_keeps_what_it_replaces) {
    struct instance_record wire = stack_create(depot, "a", "wire", 3, in_crate(0));
    depot_commit(depot);
    char *copy = mem_text(depot_path(depot, "copy.db"));
    char *cursor = mem_text(json_text(ASK(depot, EVENTS, ), "cursor", NULL));
    assert_true(store_backup(&depot->options, copy, depot->text, sizeof depot->text));
    assert_false(store_backup(&depot->options, copy, depot->text, sizeof depot->text));
    stack_destroy(depot, &wire, 1);
    depot_commit(depot);

    struct restore_result first, second;
    assert_false(store_restore(&depot->options, copy, 1, &first));
    assert_mentions(first.error, "Another server");
    depot_close(depot);
    assert_true(store_restore(&depot->options, copy, 1, &first));
    depot_open(depot);
    assert_audit_clean(depot);
    assert_string_equal(depot_sql(depot, "SELECT count FROM instances"), "3");
    assert_true(!ASK(depot, EVENTS, .after = cursor) &&
                depot->refusal.reason == REASON_CURSOR_EXPIRED);

    depot_close(depot);
    assert_true(store_restore(&depot->options, first.replaced, 2, &second));
    assert_string_equal(depot_sql(depot, "SELECT count FROM instances"), "2");
    free(copy);
    free(cursor);
}

DEPOT_TEST(a_bad_backup_is_refused_and_a_ruined_database_is_replaced) {
    char *good = mem_text(depot_path(depot, "good.db")),
         *bad = mem_text(depot_path(depot, "bad.db"));
    assert_true(store_backup(&depot->options, good, depot->text, sizeof depot->text));
    assert_true(store_backup(&depot->options, bad, depot->text, sizeof depot->text));
    depot_close(depot);

    struct restore_result result;
    write_at(bad, 2 * 4096, "this page is ruined");
    assert_false(store_restore(&depot->options, bad, 1, &result));
    write_at(bad, 0, "");
    assert_false(store_restore(&depot->options, bad, 1, &result));
    assert_mentions(result.error, "not a Latch database");
    assert_string_equal(depot_sql(depot, "SELECT count(*) FROM players"), "2");
    assert_int_equal(count_files(depot, "backups/*") + count_files(depot, "restored*"), 0);

    write_at(depot_path(depot, "latch.db"), 0, "ruined");
    write_at(depot_path(depot, "latch.db-wal"), 0, "and its log");
    assert_true(store_restore(&depot->options, good, 1, &result));
    depot_open(depot);
    assert_string_equal(depot_sql(depot, "SELECT count(*) FROM players"), "2");
    free(good);
    free(bad);
}

int main(void) {
    log_configure(LOG_SILENT, LOG_AS_TEXT);
    const struct CMUnitTest tests[] = {
        depot_test(a_second_store_is_refused_until_the_first_closes),
        depot_test(a_newer_foreign_or_garbled_database_is_refused),
        depot_test(a_migration_is_backed_up_first_and_is_all_or_nothing),
        depot_test(backups_are_listed_and_only_the_oldest_go),
        depot_test(a_backup_clears_what_was_abandoned_and_a_listing_does_not),
        depot_test(a_restore_goes_back_and_keeps_what_it_replaces),
        depot_test(a_bad_backup_is_refused_and_a_ruined_database_is_replaced),
    };
    return cmocka_run_group_tests_name("store/folder", tests, NULL, NULL);
}
