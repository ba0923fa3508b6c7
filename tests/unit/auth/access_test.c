#include "auth/access.h"
#include "auth/attempts.h"
#include "base/text.h"
#include "unit/check.h"

#include <sodium.h>

static void collect(void *records, const struct record *record) {
    records_add(records, record);
}

static struct access open_access(struct records *changes, const char *admin_key) {
    struct access access = {.save = collect, .context = changes};
    access_open(&access, &(struct records){0}, admin_key);
    return access;
}

static void sign_in(struct access *access, const char *name, int64_t now_ms,
                    char secret[SECRET_SIZE]) {
    struct caller caller = access_by_account(access, name);
    access_start_session(access, &caller, now_ms, secret);
}

TEST(a_setup_secret_is_good_until_it_expires_or_is_withdrawn) {
    struct records changes = {0};
    struct access access = open_access(&changes, NULL);
    assert_int_equal(access_by_setup(&access, "", 0).kind, CALLER_NOBODY);
    char first[SECRET_SIZE], second[SECRET_SIZE];
    access_offer_setup(&access, 0, first);
    assert_int_equal(access_by_setup(&access, first, SETUP_LIFE_S * 1000 - 1).kind, CALLER_SETUP);
    assert_int_equal(access_by_setup(&access, first, SETUP_LIFE_S * 1000).kind, CALLER_NOBODY);
    access_offer_setup(&access, 0, second);
    assert_int_equal(access_by_session(&access, second, 0).kind, CALLER_NOBODY);
    assert_int_equal(access_by_key(&access, second).kind, CALLER_NOBODY);

    struct access other_node = {0};
    access_open(&other_node, &changes, NULL);
    assert_int_equal(access_by_setup(&other_node, first, 0).kind, CALLER_SETUP);
    assert_int_equal(access_by_setup(&other_node, second, 0).kind, CALLER_SETUP);
    access_close(&other_node);

    access_withdraw_setup(&access);
    assert_int_equal(access_by_setup(&access, first, 0).kind, CALLER_NOBODY);
    access_close(&access);
    records_free(&changes);
}

TEST(an_empty_admin_key_is_no_key) {
    struct access access = open_access(NULL, "");
    assert_int_equal(access_by_key(&access, "").kind, CALLER_NOBODY);
    access_close(&access);
}

TEST(a_key_is_no_session_and_a_session_no_key) {
    struct records changes = {0};
    struct access access = open_access(&changes, "the admin key");
    char key[SECRET_SIZE], session[SECRET_SIZE];
    access_make_key(&access, "shop", ROLE_DESIGNER, 0, key);
    struct caller caller = access_by_key(&access, key);
    access_start_session(&access, &caller, 0, session);

    assert_int_equal(access_by_session(&access, session, 0).role, ROLE_DESIGNER);
    assert_int_equal(access_by_key(&access, session).kind, CALLER_NOBODY);
    assert_int_equal(access_by_session(&access, key, 0).kind, CALLER_NOBODY);
    assert_int_equal(access_by_session(&access, "the admin key", 0).kind, CALLER_NOBODY);
    assert_int_equal(access_by_key(&access, caller.digest).kind, CALLER_NOBODY);
    access_close(&access);
    records_free(&changes);
}

TEST(sessions_expire_and_do_not_pile_up) {
    struct records changes = {0};
    struct access access = open_access(&changes, NULL);
    access_put_account(&access, "ada", ROLE_ADMIN, "hash", 0);
    char oldest[SECRET_SIZE], newest[SECRET_SIZE];
    sign_in(&access, "ada", 0, oldest);
    const int64_t life_ms = (int64_t)SESSION_LIFE_S * 1000;
    struct caller caller = access_by_session(&access, oldest, life_ms - 1);
    assert_true(access_still_good(&access, &caller, life_ms - 1));
    assert_false(access_still_good(&access, &caller, life_ms));

    for (int i = 1; i <= SESSIONS_PER_OWNER_MAX; i++) sign_in(&access, "ada", i, newest);
    assert_int_equal(access.credentials.count, SESSIONS_PER_OWNER_MAX);
    assert_int_equal(access_by_session(&access, oldest, 0).kind, CALLER_NOBODY);
    assert_int_equal(access_by_session(&access, newest, 0).kind, CALLER_ACCOUNT);

    /* Signing in while the clock is ahead costs the others nothing once it is right again. */
    sign_in(&access, "ada", 2 * life_ms, oldest);
    assert_int_equal(access.credentials.count, SESSIONS_PER_OWNER_MAX);
    assert_int_equal(access_by_session(&access, newest, 0).kind, CALLER_ACCOUNT);
    access_close(&access);
    records_free(&changes);
}

TEST(an_offline_reset_changes_the_password_and_ends_sessions) {
    struct records saved = {0}, changes = {0};
    struct access access = open_access(&saved, NULL);
    char secret[SECRET_SIZE];
    access_put_account(&access, "ada", ROLE_VIEWER, "lost", 7);
    sign_in(&access, "ada", 0, secret);
    access_close(&access);

    struct refusal refusal;
    struct account_record wanted = {.name = "ADA", .role = ROLE_ADMIN, .created_ms = 9};
    struct account_record reserved = {.name = ":setup", .role = ROLE_ADMIN};
    assert_false(account_reset(&saved, &wanted, "short", &changes, &refusal));
    assert_false(account_reset(&saved, &reserved, "long enough", &changes, &refusal));
    assert_true(account_reset(&saved, &wanted, "long enough", &changes, &refusal));
    assert_int_equal(changes.list.count, 2);
    const struct account_record *account = &changes.list.at[0].account;
    assert_true(account->role == ROLE_ADMIN && account->created_ms == 7);
    assert_true(password_matches("long enough", account->password_hash));
    assert_false(password_matches("long enougH", account->password_hash));
    assert_true(changes.list.at[1].kind == RECORD_CREDENTIAL && changes.list.at[1].deleted);
    records_free(&saved);
    records_free(&changes);
}

TEST(an_address_gets_ten_guesses_and_then_one_each_half_minute) {
    struct attempts attempts = {0};
    for (int i = 0; i < 100; i++) {
        assert_int_equal(attempts_begin(&attempts, "here", "ada", 0), 0);
        if (i >= 9) attempts_forgive(&attempts, "here", "ada");
    }
    assert_int_equal(attempts_begin(&attempts, "here", "ada", 0), 0);
    assert_int_equal(attempts_begin(&attempts, "here", NULL, 0), 30);
    assert_int_equal(attempts_begin(&attempts, "there", "ada", 0), 0);
    assert_int_equal(attempts_begin(&attempts, "here", "ada", 30001), 0);
    assert_true(attempts_begin(&attempts, "here", "ada", 30001) > 0);
    attempts_free(&attempts);
}

TEST(guesses_from_many_addresses_are_limited_by_name_and_in_memory) {
    struct attempts attempts = {0};
    char address[16];
    int allowed = 0;
    for (int i = 0; i < ATTEMPTS_TRACKED_MAX + 10; i++) {
        text_format(address, sizeof address, "%d", i);
        allowed += attempts_begin(&attempts, address, "ada", 0) == 0;
        attempts_begin(&attempts, address, NULL, 0);
    }
    assert_int_equal(allowed, 30);
    assert_in_range(attempts.by_address.count, 1, ATTEMPTS_TRACKED_MAX);
    assert_int_equal(attempts_begin(&attempts, "later", "ada", 61000), 0);
    attempts_free(&attempts);
}

TEST(filling_the_table_locks_nobody_out_and_clears_no_guesser) {
    struct attempts attempts = {0};
    while (!attempts_begin(&attempts, "guesser", NULL, 0)) continue;
    char address[16];
    for (int i = 0; i < 3 * ATTEMPTS_TRACKED_MAX; i++) {
        text_format(address, sizeof address, "%d", i);
        assert_int_equal(attempts_begin(&attempts, address, address, 0), 0);
    }
    assert_in_range(attempts.by_name.count, 1, ATTEMPTS_TRACKED_MAX);
    assert_int_equal(attempts_wait_s(&attempts, "guesser", 0), 30);
    attempts_free(&attempts);
}

TEST(guesses_that_other_nodes_let_through_lengthen_the_wait) {
    struct attempts attempts = {0};
    for (int i = 0; i < 10; i++) attempts_add(&attempts, "here", "ada", 0);
    assert_int_equal(attempts_begin(&attempts, "here", "ada", 0), 30);
    for (int i = 0; i < 10; i++) attempts_add(&attempts, "here", "ada", 0);
    assert_int_equal(attempts_begin(&attempts, "here", "ada", 0), 330);
    attempts_free(&attempts);
}

int main(void) {
    if (sodium_init() < 0) return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_setup_secret_is_good_until_it_expires_or_is_withdrawn),
        cmocka_unit_test(guesses_that_other_nodes_let_through_lengthen_the_wait),
        cmocka_unit_test(an_empty_admin_key_is_no_key),
        cmocka_unit_test(a_key_is_no_session_and_a_session_no_key),
        cmocka_unit_test(sessions_expire_and_do_not_pile_up),
        cmocka_unit_test(an_offline_reset_changes_the_password_and_ends_sessions),
        cmocka_unit_test(an_address_gets_ten_guesses_and_then_one_each_half_minute),
        cmocka_unit_test(guesses_from_many_addresses_are_limited_by_name_and_in_memory),
        cmocka_unit_test(filling_the_table_locks_nobody_out_and_clears_no_guesser),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
