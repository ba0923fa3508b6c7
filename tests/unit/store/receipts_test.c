/* A key finds its latest answer, however far its indexing has got. */
#include "base/hash.h"
#include "base/text.h"
#include "store/sqlite/internal.h"

#include "unit/store/fixture.h"

static struct records loaded;

/* "" if there is no receipt. The key's hash must be listed exactly when there is one. */
static const char *answer_to(struct fixture *fixture, const char *scope, const char *key) {
    key_hash_vec hashes = {0};
    assert_true(store_load_key_hashes(fixture->store, scope, &hashes));
    bool listed = false;
    EACH(uint32_t, hash, hashes) listed |= *hash == (uint32_t)hash_text(0, key);
    VEC_FREE(hashes);
    records_free(&loaded);
    assert_true(store_load_receipt(fixture->store, scope, key, &loaded));
    assert_int_equal(loaded.list.count, listed);
    return listed ? loaded.list.at[0].receipt.answer : "";
}

FIXTURE_TEST(the_latest_receipt_is_found_whether_or_not_it_is_indexed) {
    ADD(fixture, RECEIPT, receipt, "ada", "k", UINT64_MAX, "started", 1);
    ADD(fixture, RECEIPT, receipt, "ada", "k", UINT64_MAX, "acting", 1);
    fixture_commit(fixture);
    assert_string_equal(answer_to(fixture, "ada", "k"), "acting");
    assert_true(loaded.list.at[0].receipt.fingerprint == UINT64_MAX);
    fixture_open(fixture);
    assert_string_equal(answer_to(fixture, "ada", "k"), "acting");
    assert_string_equal(answer_to(fixture, "bo", "k"), "");

    for (int i = 0; i < 2 * RECEIPTS_PER_BATCH; i++) {
        text_format(fixture->text, sizeof fixture->text, "%d", i);
        ADD(fixture, RECEIPT, receipt, "bo", fixture->text, 0, fixture->text, 1);
    }
    fixture_commit(fixture);
    if (!testing_postgres())
        assert_string_equal(
            fixture_sql(fixture, "SELECT count(*) FROM receipt_keys WHERE scope = 'ada'"), "1");
    assert_string_equal(answer_to(fixture, "ada", "k"), "acting");

    ADD(fixture, RECEIPT, receipt, "ada", "k", UINT64_MAX, "finished", 1);
    fixture_commit(fixture);
    fixture_open(fixture);
    assert_string_equal(answer_to(fixture, "ada", "k"), "finished");
    assert_string_equal(answer_to(fixture, "bo", "0"), "0");
    assert_string_equal(answer_to(fixture, "bo", "8191"), "8191");
}

FIXTURE_TEST(old_receipts_are_pruned_unless_answered_again) {
    ADD(fixture, RECEIPT, receipt, "ada", "old", 0, "gone", 100);
    ADD(fixture, RECEIPT, receipt, "ada", "held", 0, "started", 100);
    ADD(fixture, RECEIPT, receipt, "ada", "held", 0, "finished", 200);
    fixture_commit(fixture);

    bool more;
    assert_true(store_prune(fixture->store, &(struct retention){.receipt_ms = 50}, 250, &more) &&
                !more);
    assert_string_equal(answer_to(fixture, "ada", "old"), "");
    assert_string_equal(answer_to(fixture, "ada", "held"), "finished");

    assert_true(store_prune(fixture->store, &(struct retention){.receipt_ms = 50}, 251, &more));
    assert_string_equal(answer_to(fixture, "ada", "held"), "");
    fixture_open(fixture);
    ADD(fixture, RECEIPT, receipt, "ada", "new", 0, "kept", 300);
    fixture_commit(fixture);
    fixture_open(fixture);
    assert_string_equal(answer_to(fixture, "ada", "new"), "kept");
}

static long indexed_count(struct fixture *fixture) {
    return strtol(fixture_sql(fixture, "SELECT count(*) FROM receipt_keys"), NULL, 10);
}

FIXTURE_TEST(no_commit_indexes_more_than_its_share) {
    SQLITE_ONLY();
    enum { PER_COMMIT = 512 };
    for (int added = 0; added < RECEIPTS_PER_BATCH * 7 / 4;) {
        long before = indexed_count(fixture);
        for (int i = 0; i < PER_COMMIT; i++) {
            text_format(fixture->text, sizeof fixture->text, "%d", added++);
            ADD(fixture, RECEIPT, receipt, "bo", fixture->text, 0, "", 1);
        }
        fixture_commit(fixture);
        assert_in_range(indexed_count(fixture) - before, 0, PER_COMMIT * RECEIPTS_INDEXED_PER_ADD);
    }
    assert_int_equal(indexed_count(fixture), RECEIPTS_PER_BATCH);
    assert_string_equal(fixture_sql(fixture, "SELECT filed_through FROM bookkeeping"), "8192");
}

FIXTURE_TEST(restarts_do_not_keep_a_batch_from_ever_ending) {
    SQLITE_ONLY();
    for (int added = 0; added < 4 * RECEIPTS_PER_BATCH; fixture_open(fixture)) {
        for (int i = 0; i < 3000; i++, added++) ADD(fixture, RECEIPT, receipt, "bo", "k", 0, "", 1);
        fixture_commit(fixture);
        long indexed =
            strtol(fixture_sql(fixture, "SELECT filed_through FROM bookkeeping"), NULL, 10);
        assert_in_range(added - indexed, 0, 2 * RECEIPTS_PER_BATCH);
    }
}

enum { KEYS = 6000, KEYS_PER_SCOPE = 20 };

struct name {
    char scope[16], key[16];
};

static struct name name_of(int number) {
    struct name name;
    text_format(name.scope, sizeof name.scope, "p%d", number / KEYS_PER_SCOPE);
    text_format(name.key, sizeof name.key, "k%d", number % KEYS_PER_SCOPE);
    return name;
}

/* A receipt's answer, and its time, is its place in the order of all. */
FIXTURE_TEST(restarts_and_pruning_in_the_middle_of_a_batch_lose_no_answer) {
    static int latest[KEYS];
    unsigned seed = 1;
    int added = 0, kept_from = 1;
    for (int round = 1; round <= 60; round++) {
        for (int i = rand_r(&seed) % 2000; i >= 0; i--) {
            int number = rand_r(&seed) % KEYS;
            struct name name = name_of(number);
            text_format(fixture->text, sizeof fixture->text, "%d", latest[number] = ++added);
            ADD(fixture, RECEIPT, receipt, name.scope, name.key, 0, fixture->text, added);
        }
        fixture_commit(fixture);
        if (rand_r(&seed) % 5 == 0) fixture_open(fixture);
        for (bool more = round % 19 == 0; more; kept_from = added - 3000)
            assert_true(
                store_prune(fixture->store, &(struct retention){.receipt_ms = 3000}, added, &more));

        for (int i = 0; i < 100; i++) {
            int number = rand_r(&seed) % KEYS;
            struct name name = name_of(number);
            assert_int_equal(strtol(answer_to(fixture, name.scope, name.key), NULL, 10),
                             latest[number] >= kept_from ? latest[number] : 0);
        }
    }
}

static void run_from(struct fixture *fixture, int64_t from_ms, int64_t until_ms, const char *key) {
    int64_t gap_ms;
    bool more;
    fixture_open(fixture);
    assert_true(store_begin_run(fixture->store, from_ms, &gap_ms));
    if (key) ADD(fixture, RECEIPT, receipt, "ada", key, 0, "ok", from_ms);
    store_set_clock(fixture->store, until_ms, until_ms);
    fixture_commit(fixture);
    assert_true(
        store_prune(fixture->store, &(struct retention){.receipt_ms = 100}, until_ms, &more));
}

FIXTURE_TEST(a_stamp_from_a_clock_that_was_ahead_holds_up_no_pruning) {
    const char *const kept = "SELECT count(*) FROM receipts";
    run_from(fixture, 900000, 900010, "ahead");
    run_from(fixture, 1000, 1050, "right");
    assert_string_equal(fixture_sql(fixture, kept), "2");
    run_from(fixture, 2000, 2050, NULL);
    assert_string_equal(fixture_sql(fixture, kept), "2");
    run_from(fixture, 3000, 3001, NULL);
    assert_string_equal(fixture_sql(fixture, kept), "0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_stamp_from_a_clock_that_was_ahead_holds_up_no_pruning),
        fixture_test(the_latest_receipt_is_found_whether_or_not_it_is_indexed),
        fixture_test(old_receipts_are_pruned_unless_answered_again),
        fixture_test(no_commit_indexes_more_than_its_share),
        fixture_test(restarts_do_not_keep_a_batch_from_ever_ending),
        fixture_test(restarts_and_pruning_in_the_middle_of_a_batch_lose_no_answer),
    };
    int failed = cmocka_run_group_tests_name("store/receipts", tests, NULL, NULL);
    records_free(&loaded);
    return failed;
}
