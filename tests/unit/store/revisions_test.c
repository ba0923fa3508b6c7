/* Revisions share their text: each comes back byte for byte, and costs what is new in it. */
#include "base/hash.h"
#include "base/log.h"
#include "base/text.h"
#include "store/sqlite/internal.h"
#include "unit/store/faulty_disk.h"
#include "unit/store/fixture.h"

static size_t roll(size_t below) {
    static uint64_t state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return (size_t)(state >> 33) % below;
}

static void save(struct fixture *fixture, int number, struct buffer *pack) {
    ADD(fixture, REVISION, revision, number, 20, "ada", "{}", buffer_text(pack));
    fixture_commit(fixture);
}

static uint64_t hash_loaded(struct fixture *fixture, int number) {
    struct arena arena = {0};
    struct revision_record revision = {number};
    revisions_load_pack(&fixture->store->database, &revision, &arena);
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

FIXTURE_TEST(any_text_comes_back_after_any_edits) {
    enum { COUNT = 60 };
    uint64_t hashes[COUNT];
    struct buffer text = {0};
    for (int i = 0; i < COUNT; i++) {
        hashes[i] = hash_text(0, buffer_text(&text));
        save(fixture, i + 1, &text);
        size_t most = (size_t)1 << (i / 3);
        splice(&text, roll(most) / 2, roll(most), i % 4 ? 255 : 1);
    }
    fixture_open(fixture);
    for (int i = 0; i < COUNT; i++) assert_int_equal(hash_loaded(fixture, i + 1), hashes[i]);
    assert_string_equal(
        fixture_sql(fixture, "SELECT count(DISTINCT height) FROM chunks WHERE height = 2"), "1");
    buffer_free(&text);
}

static void write_large_layout(struct buffer *pack) {
    buffer_add_text(pack, "{\"layouts\":[{\"id\":\"big\",\"objects\":[");
    for (int i = 0; i < 10000; i++)
        buffer_format(pack, "{\"id\":\"crate_%d\",\"interactable\":\"crate\",\"pos\":[%d,0,%d]},",
                      i, i % 100, i / 100);
}

static int bytes_stored(struct fixture *fixture) {
    return atoi(fixture_sql(
        fixture, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"));
}

static int steps_to_load(struct fixture *fixture, int number) {
    fixture_open(fixture);
    hash_loaded(fixture, number);
    int steps = 0;
    EACH(struct prepared, prepared, fixture->store->database.prepared)
        steps += sqlite3_stmt_status(sqlite_statement_of(prepared->statement),
                                     SQLITE_STMTSTATUS_VM_STEP, false);
    return steps;
}

FIXTURE_TEST(growth_follows_the_edit_and_loading_the_size) {
    SQLITE_ONLY();
    enum { EDITS = 30 };
    struct buffer pack = {0};
    write_large_layout(&pack);
    save(fixture, 1, &pack);
    int bytes = bytes_stored(fixture), steps = steps_to_load(fixture, 1);
    for (int i = 1; i <= EDITS; i++) {
        splice(&pack, roll(20), roll(20), 255);
        save(fixture, 1 + i, &pack);
    }
    assert_in_range((bytes_stored(fixture) - bytes) / EDITS, 1, 6000);
    assert_int_equal(steps_to_load(fixture, 1), steps);
    assert_in_range(steps_to_load(fixture, 1 + EDITS), 1, steps + steps / 10);

    int chunks = atoi(fixture_sql(fixture, "SELECT count(*) FROM chunks"));
    pack.size = 0;
    write_large_layout(&pack);
    save(fixture, 2 + EDITS, &pack);
    assert_int_equal(atoi(fixture_sql(fixture, "SELECT count(*) FROM chunks")), chunks);
    buffer_free(&pack);
}

FIXTURE_TEST(a_missing_chunk_is_reported) {
    struct buffer pack = {0};
    splice(&pack, 0, 20000, 255);
    save(fixture, 1, &pack);
    buffer_free(&pack);
    fixture_sql(fixture, "DELETE FROM chunks WHERE id = 2");
    assert_false(store_load_content(fixture->store, &fixture->batch));
    assert_string_equal(store_error(fixture->store),
                        "The database is damaged: chunk 2 is missing.");
}

/* With a second revision, and the hashes of both. */
static struct fixture *make_format_1(uint64_t hashes[2]) {
    struct fixture *fixture = fixture_create();
    struct buffer dump = {0};
    assert_true(buffer_add_file(&dump, "tests/fixtures/format-1.sql"));
    struct database old = {0};
    database_open(&old, fixture_path(fixture, "latch.db"),
                  SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, NULL);
    database_script(&old, "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL");
    database_script(&old, buffer_text(&dump));
    database_script(&old, "INSERT INTO revisions SELECT 2, at_ms, NULL, changes,"
                          " replace(pack, 'Pry bar', 'Kúbein') FROM revisions");
    struct statement *row = SQL(&old, "SELECT pack FROM revisions ORDER BY number");
    for (int i = 0; database_row(&old, row); i++) hashes[i] = hash_text(0, column_text(row, 0));
    assert_false(old.error.failed);
    database_close(&old);
    buffer_free(&dump);
    return fixture;
}

TEST(the_power_may_go_during_the_migration) {
    SQLITE_ONLY();
    log_configure(LOG_SILENT, LOG_AS_TEXT);
    int point = 0;
    for (bool met = true; met;) {
        uint64_t hashes[2] = {0};
        struct fixture *fixture = make_format_1(hashes);
        struct faulty_disk *disk = faulty_disk_reset();
        disk->die_at = ++point;
        fixture->options.file_system = FAULTY_DISK;
        store_close(store_open(&fixture->options, fixture->text, sizeof fixture->text));
        met = disk->faults;
        faulty_disk_restore_power((uint64_t)point);

        fixture_open(fixture);
        for (int i = 0; i < 2; i++) assert_int_equal(hash_loaded(fixture, i + 1), hashes[i]);
        assert_audit_clean(fixture);
        fixture_destroy(fixture);
    }
    assert_true(point > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(any_text_comes_back_after_any_edits),
        fixture_test(growth_follows_the_edit_and_loading_the_size),
        fixture_test(a_missing_chunk_is_reported),
        cmocka_unit_test(the_power_may_go_during_the_migration),
    };
    return cmocka_run_group_tests_name("store/revisions", tests, NULL, NULL);
}
