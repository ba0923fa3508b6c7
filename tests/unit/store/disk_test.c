/* Failing disks and power cuts: every batch is there whole or not at all, and an acknowledged one
 * is there. */
#include "base/log.h"
#include "base/text.h"
#include "unit/store/faulty_disk.h"
#include "unit/store/fixture.h"

#include <sqlite3.h>
#include <sys/stat.h>

enum { BATCHES = 3 };

static struct faulty_disk *disk;

static void add_batch(struct fixture *fixture, int number) {
    static const char *const ids[BATCHES] = {"a", "b", "c"};
    ADD(fixture, PLAYER, player, .id = ids[number]);
    stack_create(fixture, ids[number], "wire", 1, stashed(ids[number], 0));
    ADD(fixture, USE, use, .id = ids[number], .at_ms = fixture->now_ms);
    ADD(fixture, RECEIPT, receipt, ids[number], "key", 0, "ok", fixture->now_ms);
}

/* From an empty folder, through making the database, to the checkpoint of a clean close. */
static int run_until_failure(struct fixture *fixture) {
    fixture->options.file_system = FAULTY_DISK;
    fixture->store = store_open(&fixture->options, fixture->text, sizeof fixture->text);
    int acknowledged = 0;
    for (; fixture->store && acknowledged < BATCHES; acknowledged++) {
        add_batch(fixture, acknowledged);
        if (store_commit(fixture->store, &fixture->batch)) {
            records_clear(&fixture->batch);
        } else {
            assert_non_null(strstr(store_error(fixture->store), "disk"));
            break;
        }
    }
    fixture_close(fixture);
    return acknowledged;
}

static void assert_whole(struct fixture *fixture, int acknowledged) {
    fixture_open(fixture);
    assert_audit_clean(fixture);
    int saved = (int)json_integer(fixture->answer, "instances", -1);
    assert_in_range(saved, acknowledged, acknowledged + 1); /* A failed commit may have happened. */

    char expected[32];
    text_format(expected, sizeof expected, "%d%d%d ok", saved, saved, saved);
    assert_string_equal(
        fixture_sql(
            fixture,
            "SELECT (SELECT count(*) FROM players) || (SELECT count(*) FROM uses)"
            " || (SELECT count(*) FROM receipts) || ' ' || (SELECT * FROM pragma_integrity_check)"),
        expected);
}

enum fault { FAIL_ONCE, POWER_CUT, TORN_POWER_CUT, FULL };

/* Moves the fault on by one each run, until a run does not meet it. */
static void fail_at_every_point(enum fault fault) {
    int point = 0;
    for (bool met = true; met;) {
        struct fixture *fixture = fixture_create();
        disk = faulty_disk_reset();
        point++;
        if (fault == FAIL_ONCE) disk->fail_at = point;
        if (fault == POWER_CUT || fault == TORN_POWER_CUT) disk->die_at = point;
        if (fault == FULL) disk->capacity = point * 8192;

        int acknowledged = run_until_failure(fixture);
        met = disk->faults;
        if (!met) assert_int_equal(acknowledged, BATCHES);
        if (disk->die_at) faulty_disk_restore_power(fault == TORN_POWER_CUT ? (uint64_t)point : 0);
        faulty_disk_reset();
        assert_whole(fixture, acknowledged);
        fixture_destroy(fixture);
    }
    assert_true(point > 20);
}

TEST(any_one_write_or_sync_may_fail) {
    fail_at_every_point(FAIL_ONCE);
}

TEST(the_power_may_go_at_any_point) {
    fail_at_every_point(POWER_CUT);
}

TEST(some_unsynced_writes_may_survive_torn) {
    fail_at_every_point(TORN_POWER_CUT);
}

TEST(the_disk_may_fill_at_any_size) {
    fail_at_every_point(FULL);
}

static void reopen_on_faulty_disk(struct fixture *fixture) {
    fixture_close(fixture);
    disk = faulty_disk_reset();
    fixture->options.file_system = FAULTY_DISK;
    fixture_open(fixture);
}

FIXTURE_TEST(a_batch_costs_one_sync_and_a_load_none) {
    reopen_on_faulty_disk(fixture);
    add_batch(fixture, 0);
    fixture_commit(fixture); /* This one starts the log, and syncs its header too. */

    disk->syncs = 0;
    add_batch(fixture, 1);
    add_batch(fixture, 2);
    fixture_commit(fixture);
    assert_true(store_load_room(fixture->store, "hall", &fixture->batch));
    assert_int_equal(disk->syncs, 1);
}

TEST(the_faulty_disk_does_lose_what_is_not_synced) {
    struct fixture *fixture = fixture_create();
    faulty_disk_reset();
    sqlite3 *handle;
    sqlite3_open_v2(fixture_path(fixture, "latch.db"), &handle,
                    SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, FAULTY_DISK);
    assert_int_equal(
        sqlite3_exec(handle,
                     "CREATE TABLE synced (x); PRAGMA synchronous = OFF; CREATE TABLE lost (x)",
                     NULL, NULL, NULL),
        SQLITE_OK);
    faulty_disk_cut_power();
    sqlite3_close(handle);
    faulty_disk_restore_power(0);
    assert_string_equal(fixture_sql(fixture, "SELECT group_concat(name) FROM sqlite_schema"),
                        "synced");
    fixture_destroy(fixture);
}

static int64_t write_mebibytes(struct fixture *fixture, int count) {
    static char bytes[1 << 20];
    for (int i = 0; i < count; i++) {
        memset(bytes, bytes[0] + 1, sizeof bytes);
        ADD(fixture, ICON, icon, "big", "image/png", bytes, sizeof bytes);
        fixture_commit(fixture);
    }
    struct stat status;
    assert_int_equal(stat(fixture_path(fixture, "latch.db-wal"), &status), 0);
    return status.st_size >> 20;
}

FIXTURE_TEST(the_log_is_bounded_and_shrinks_after_a_long_reader) {
    assert_in_range(write_mebibytes(fixture, 40), 1, 18);

    sqlite3 *reader;
    sqlite3_open_v2(fixture_path(fixture, "latch.db"), &reader, SQLITE_OPEN_READONLY, NULL);
    assert_int_equal(sqlite3_exec(reader, "BEGIN; SELECT * FROM rooms", NULL, NULL, NULL),
                     SQLITE_OK);
    assert_true(write_mebibytes(fixture, 50) >= 50);
    sqlite3_close(reader);
    assert_in_range(write_mebibytes(fixture, 18), 1, 32);
}

int main(void) {
    log_configure(LOG_SILENT, LOG_AS_TEXT);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_one_write_or_sync_may_fail),
        cmocka_unit_test(the_power_may_go_at_any_point),
        cmocka_unit_test(some_unsynced_writes_may_survive_torn),
        cmocka_unit_test(the_disk_may_fill_at_any_size),
        fixture_test(a_batch_costs_one_sync_and_a_load_none),
        cmocka_unit_test(the_faulty_disk_does_lose_what_is_not_synced),
        fixture_test(the_log_is_bounded_and_shrinks_after_a_long_reader),
    };
    return cmocka_run_group_tests_name("store/disk", tests, NULL, NULL);
}
