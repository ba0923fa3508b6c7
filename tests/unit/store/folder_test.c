/* The data folder: its lock, whose database it is, migrations, backups and restores. */
#include "base/assets.h"
#include "base/log.h"
#include "base/text.h"
#include "store/sqlite/internal.h"
#include "unit/store/fixture.h"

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

static size_t count_files(struct fixture *fixture, const char *pattern) {
    glob_t found;
    size_t count = glob(fixture_path(fixture, pattern), 0, NULL, &found) ? 0 : found.gl_pathc;
    globfree(&found);
    return count;
}

static void assert_refused_untouched(struct fixture *fixture, const char *cause) {
    struct buffer before = {0}, after = {0};
    assert_true(buffer_add_file(&before, fixture_path(fixture, "latch.db")));
    assert_null(store_open(&fixture->options, fixture->text, sizeof fixture->text));
    assert_mentions(fixture->text, cause);
    assert_null(ASK(fixture, AUDIT, ));
    assert_mentions(fixture->refusal.message, cause);
    assert_true(buffer_add_file(&after, fixture_path(fixture, "latch.db")));
    assert_int_equal(before.size, after.size);
    assert_memory_equal(before.bytes, after.bytes, before.size);
    buffer_free(&before);
    buffer_free(&after);
}

FIXTURE_TEST(a_second_store_is_refused_until_the_first_closes) {
    assert_null(store_open(&fixture->options, fixture->text, sizeof fixture->text));
    assert_mentions(fixture->text, "Another server");
    fixture_open(fixture);
}

FIXTURE_TEST(a_newer_foreign_or_garbled_database_is_refused) {
    fixture_close(fixture);
    fixture_sql(fixture, "PRAGMA user_version = 999");
    assert_refused_untouched(fixture, "newer Latch");
    unlink(fixture_path(fixture, "latch.db"));
    fixture_sql(fixture, "CREATE TABLE recipes (name)");
    assert_refused_untouched(fixture, "not a Latch database");
    write_at(fixture_path(fixture, "latch.db"), 0,
             "Dear diary, today I was mistaken for a database.");
    assert_refused_untouched(fixture, "not a database");
}

/* Runs the built-in migrations and two more. Returns the error, or "". */
static const char *migrate_further(struct fixture *fixture, const char *last) {
    VEC(const char *) scripts = {0};
    for (size_t i = 0; i < asset_count; i++)
        if (asset_is_migration(&assets[i])) VEC_PUSH(scripts, assets[i].bytes);
    VEC_PUSH(scripts, "CREATE TABLE guilds (id TEXT) STRICT");
    VEC_PUSH(scripts, last);

    struct database database = {0};
    database_open(&database, fixture_path(fixture, "latch.db"), SQLITE_OPEN_READWRITE, NULL);
    migrate_with(&database, &fixture->options, (text_list){scripts.at, scripts.count});
    database_close(&database);
    VEC_FREE(scripts);
    text_copy(fixture->text, sizeof fixture->text, database.error.message);
    return fixture->text;
}

FIXTURE_TEST(a_migration_is_backed_up_first_and_is_all_or_nothing) {
    assert_int_equal(count_files(fixture, "backups/*"), 0);
    fixture_close(fixture);
    write_at(fixture_path(fixture, "backups"), 0, "in the way");
    assert_mentions(migrate_further(fixture, ""), "Cannot write");
    unlink(fixture_path(fixture, "backups"));

    assert_mentions(migrate_further(fixture, "DROP TABLE nonsense"), "no such table");
    assert_mentions(migrate_further(fixture, "DELETE FROM rooms"), "broken references");
    assert_string_equal(
        fixture_sql(fixture, "SELECT count(*) FROM sqlite_schema WHERE name = 'guilds'"), "0");
    assert_int_equal(atoi(fixture_sql(fixture, "PRAGMA user_version")), migration_count());

    assert_string_equal(migrate_further(fixture, "INSERT INTO guilds SELECT id FROM rooms"), "");
    assert_string_equal(fixture_sql(fixture, "SELECT id FROM guilds"), "hall");
    assert_int_equal(atoi(fixture_sql(fixture, "PRAGMA user_version")), migration_count() + 2);

    glob_t found;
    struct restore_result result;
    assert_int_equal(glob(fixture_path(fixture, "backups/format-*.db"), 0, NULL, &found), 0);
    assert_true(store_restore(&fixture->options, found.gl_pathv[0], 1, &result));
    globfree(&found);
    fixture_open(fixture);
}

FIXTURE_TEST(backups_are_listed_and_only_the_oldest_go) {
    assert_json(ASK(fixture, BACKUPS, ), "{'data': [], 'next': null}");
    fixture->options.backups_kept = 2;
    assert_string_equal(json_text(ASK(fixture, BACKUP, .now_ms = 86400007), "file", ""),
                        "latch-19700102T000000.007Z.db");
    assert_true(json_integer(fixture->answer, "bytes", 0) > 4096);
    write_at(fixture_path(fixture, "backups/latch-mine.db"), 0, "not the server's");
    ASK(fixture, BACKUP, .now_ms = 90000000);
    ASK(fixture, BACKUP, .now_ms = 90000001);
    ASK(fixture, BACKUPS, );
    assert_string_equal(fixture_listed(fixture, "data", "at_ms"), "90000001 90000000");
    assert_int_equal(count_files(fixture, "backups/*"), 3);
}

FIXTURE_TEST(a_backup_clears_what_was_abandoned_and_a_listing_does_not) {
    ASK(fixture, BACKUP, .now_ms = 1);
    const char *partial = "backups/latch-old.db.partial-1";
    write_at(fixture_path(fixture, partial), 0, "half");
    assert_int_equal(utime(fixture_path(fixture, partial), &(struct utimbuf){0, 0}), 0);
    ASK(fixture, BACKUPS, );
    assert_int_equal(count_files(fixture, partial), 1);
    ASK(fixture, BACKUP, .now_ms = 2);
    assert_int_equal(count_files(fixture, partial), 0);
}

FIXTURE_TEST(a_restore_goes_back_and_keeps_what_it_replaces) {
    struct instance_record wire = stack_create(fixture, "a", "wire", 3, in_crate(0));
    fixture_commit(fixture);
    char *copy = mem_text(fixture_path(fixture, "copy.db"));
    char *cursor = mem_text(json_text(ASK(fixture, EVENTS, ), "cursor", NULL));
    assert_true(store_backup(&fixture->options, copy, fixture->text, sizeof fixture->text));
    assert_false(store_backup(&fixture->options, copy, fixture->text, sizeof fixture->text));
    stack_destroy(fixture, &wire, 1);
    fixture_commit(fixture);

    struct restore_result first, second;
    assert_false(store_restore(&fixture->options, copy, 1, &first));
    assert_mentions(first.error, "Another server");
    fixture_close(fixture);
    assert_true(store_restore(&fixture->options, copy, 1, &first));
    fixture_open(fixture);
    assert_audit_clean(fixture);
    assert_string_equal(fixture_sql(fixture, "SELECT count FROM instances"), "3");
    assert_true(!ASK(fixture, EVENTS, .after = cursor) &&
                fixture->refusal.reason == REASON_CURSOR_EXPIRED);

    fixture_close(fixture);
    assert_true(store_restore(&fixture->options, first.replaced, 2, &second));
    assert_string_equal(fixture_sql(fixture, "SELECT count FROM instances"), "2");
    free(copy);
    free(cursor);
}

FIXTURE_TEST(a_bad_backup_is_refused_and_a_ruined_database_is_replaced) {
    char *good = mem_text(fixture_path(fixture, "good.db")),
         *bad = mem_text(fixture_path(fixture, "bad.db"));
    assert_true(store_backup(&fixture->options, good, fixture->text, sizeof fixture->text));
    assert_true(store_backup(&fixture->options, bad, fixture->text, sizeof fixture->text));
    fixture_close(fixture);

    struct restore_result result;
    write_at(bad, 2 * 4096, "this page is ruined");
    assert_false(store_restore(&fixture->options, bad, 1, &result));
    write_at(bad, 0, "");
    assert_false(store_restore(&fixture->options, bad, 1, &result));
    assert_mentions(result.error, "not a Latch database");
    assert_string_equal(fixture_sql(fixture, "SELECT count(*) FROM players"), "2");
    assert_int_equal(count_files(fixture, "backups/*") + count_files(fixture, "restored*"), 0);

    write_at(fixture_path(fixture, "latch.db"), 0, "ruined");
    write_at(fixture_path(fixture, "latch.db-wal"), 0, "and its log");
    assert_true(store_restore(&fixture->options, good, 1, &result));
    fixture_open(fixture);
    assert_string_equal(fixture_sql(fixture, "SELECT count(*) FROM players"), "2");
    free(good);
    free(bad);
}

int main(void) {
    log_configure(LOG_SILENT, LOG_AS_TEXT);
    const struct CMUnitTest tests[] = {
        fixture_test(a_second_store_is_refused_until_the_first_closes),
        fixture_test(a_newer_foreign_or_garbled_database_is_refused),
        fixture_test(a_migration_is_backed_up_first_and_is_all_or_nothing),
        fixture_test(backups_are_listed_and_only_the_oldest_go),
        fixture_test(a_backup_clears_what_was_abandoned_and_a_listing_does_not),
        fixture_test(a_restore_goes_back_and_keeps_what_it_replaces),
        fixture_test(a_bad_backup_is_refused_and_a_ruined_database_is_replaced),
    };
    return cmocka_run_group_tests_name("store/folder", tests, NULL, NULL);
}
