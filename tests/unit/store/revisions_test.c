/* Revisions share their text: each comes back byte for byte, and costs what is new in it. */
#include "base/hash.h"
#include "base/log.h"
#include "base/text.h"
#include "store/sqlite/internal.h"
#include "store/sqlite/revisions.h"
#include "unit/store/depot.h"
#include "unit/store/faulty_disk.h"

static size_t roll(size_t below) {
    static uint64_t state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return (size_t)(state >> 33) % below;
}

static void save(struct depot *depot, int number, struct buffer *pack) {
    ADD(depot, REVISION, revision, number, 20, "ada", "{}", buffer_text(pack));
    depot_commit(depot);
}

static uint64_t hash_loaded(struct depot *depot, int number) {
    struct arena arena = {0};
    struct revision_record revision = {number};
    revisions_load_pack(&depot->store->database, &revision, &arena);
    assert_non_null(revision.pack);
    uint64_t hash = hash_text(0, revision.pack);
    arena_free(&arena);
    return hash;
}

/* Replaces up to `removed` bytes at a random place with `added` bytes drawn from 1 to `variety`. */
static void splice(struct buffer *text, size_t removed, size_t added, size_t variety) {
    size_t at = roll(text->size + 1), rest = MIN(at + removed, text->size);
    struct buffer next = {0};
    buffer_add(&next, buffer_text(text), at);
    while (added--) buffer_add_byte(&next, (char)(1 + roll(variety)));
    buffer_add(&next, text->bytes + rest, text->size - rest);
    buffer_free(text);
    *text = next;
}

DEPOT_TEST(any_text_comes_back_after_any_edits) {
    enum { COUNT = 60 };
    uint64_t hashes[COUNT];
    struct buffer text = {0};
    for (int i = 0; i < COUNT; i++) {
        hashes[i] = hash_text(0, buffer_text(&text));
        save(depot, i + 1, &text);
        size_t most = (size_t)1 << (i / 3);
        splice(&text, roll(most) / 2, roll(most), i % 4 ? 255 : 1);
    }
    depot_open(depot);
    for (int i = 0; i < COUNT; i++) assert_int_equal(hash_loaded(depot, i + 1), hashes[i]);
    assert_string_equal(depot_sql(depot, "SELECT max(height) >= 2 FROM chunks"), "1");
    buffer_free(&text);
}

static void write_large_layout(struct buffer *pack) {
    buffer_add_text(pack, "{\"layouts\":[{\"id\":\"big\",\"objects\":[");
    for (int i = 0; i < 10000; i++)
        buffer_format(pack, "{\"id\":\"crate_%d\",\"interactable\":\"crate\",\"pos\":[%d,0,%d]},",
                      i, i % 100, i / 100);
}

static int bytes_stored(struct depot *depot) {
    return atoi(
        depot_sql(depot, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"));
}

static int steps_to_load(struct depot *depot, int number) {
    depot_open(depot);
    hash_loaded(depot, number);
    int steps = 0;
    EACH(struct prepared, prepared, depot->store->database.prepared)
        steps += sqlite3_stmt_status(prepared->statement, SQLITE_STMTSTATUS_VM_STEP, false);
    return steps;
}

DEPOT_TEST(growth_follows_the_edit_and_loading_the_size) {
    enum { EDITS = 30 };
    struct buffer pack = {0};
    write_large_layout(&pack);
    save(depot, 1, &pack);
    int bytes = bytes_stored(depot), steps = steps_to_load(depot, 1);
    for (int i = 1; i <= EDITS; i++) {
        splice(&pack, roll(20), roll(20), 255);
        save(depot, 1 + i, &pack);
    }
    assert_in_range((bytes_stored(depot) - bytes) / EDITS, 1, 6000);
    assert_int_equal(steps_to_load(depot, 1), steps);
    assert_in_range(steps_to_load(depot, 1 + EDITS), 1, steps + steps / 10);

    int chunks = atoi(depot_sql(depot, "SELECT count(*) FROM chunks"));
    pack.size = 0;
    write_large_layout(&pack);
    save(depot, 2 + EDITS, &pack);
    assert_int_equal(atoi(depot_sql(depot, "SELECT count(*) FROM chunks")), chunks);
    buffer_free(&pack);
}

DEPOT_TEST(a_missing_chunk_is_reported) {
    struct buffer pack = {0};
    splice(&pack, 0, 20000, 255);
    save(depot, 1, &pack);
    buffer_free(&pack);
    depot_sql(depot, "DELETE FROM chunks WHERE id = 2");
    assert_false(store_load_content(depot->store, &depot->batch));
    assert_string_equal(store_error(depot->store), "The database is damaged: chunk 2 is missing.");
}

/* With a second revision, and the hashes of both. */
static struct depot *make_format_1(uint64_t hashes[2]) {
    struct depot *depot = depot_create();
    struct buffer dump = {0};
    assert_true(buffer_add_file(&dump, "tests/fixtures/format-1.sql"));
    struct database old = {0};
    database_open(&old, depot_path(depot, "latch.db"), SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE,
                  NULL);
    database_script(&old, "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL");
    database_script(&old, buffer_text(&dump));
    database_script(&old, "INSERT INTO revisions SELECT 2, at_ms, NULL, changes,"
                          " replace(pack, 'Pry bar', 'Kúbein') FROM revisions");
    sqlite3_stmt *row = SQL(&old, "SELECT pack FROM revisions ORDER BY number");
    for (int i = 0; database_row(&old, row); i++) hashes[i] = hash_text(0, column_text(row, 0));
    assert_false(old.failed);
    database_close(&old);
    buffer_free(&dump);
    return depot;
}

TEST(the_power_may_go_during_the_migration) {
    log_configure(LOG_SILENT, LOG_AS_TEXT);
    int point = 0;
    for (bool met = true; met;) {
        uint64_t hashes[2] = {0};
        struct depot *depot = make_format_1(hashes);
        struct faulty_disk *disk = faulty_disk_reset();
        disk->die_at = ++point;
        depot->options.vfs = FAULTY_DISK;
        store_close(store_open(&depot->options, depot->text, sizeof depot->text));
        met = disk->faults;
        faulty_disk_restore_power((uint64_t)point);

        depot_open(depot);
        for (int i = 0; i < 2; i++) assert_int_equal(hash_loaded(depot, i + 1), hashes[i]);
        assert_audit_clean(depot);
        depot_destroy(depot);
    }
    assert_true(point > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        depot_test(any_text_comes_back_after_any_edits),
        depot_test(growth_follows_the_edit_and_loading_the_size),
        depot_test(a_missing_chunk_is_reported),
        cmocka_unit_test(the_power_may_go_during_the_migration),
    };
    return cmocka_run_group_tests_name("store/revisions", tests, NULL, NULL);
}
