/* The running totals of what is made and destroyed. */
#include "base/text.h"
#include "unit/store/fixture.h"

enum { FIRST_DAY = 20000 /* 2024-10-04. */ };

static void go_to_day(struct fixture *fixture, int day) {
    fixture->now_ms = (int64_t)(FIRST_DAY + day) * ECONOMY_DAY_MS;
}

/* Gives this cause to the entries of the batch that have none of their own yet. */
static void because(struct fixture *fixture, const char *cause) {
    EACH(struct record, record, fixture->batch.list) {
        if (record->kind != RECORD_LEDGER && record->kind != RECORD_MONEY) continue;
        const char **own =
            record->kind == RECORD_LEDGER ? &record->ledger.cause : &record->money.cause;
        if (text_equal(*own, "test")) *own = arena_text(&fixture->batch.arena, cause);
    }
}

static const cJSON *ask_days(struct fixture *fixture, enum supply_type type, const char *id,
                             int first, int last) {
    return ASK(fixture, ECONOMY_DAYS, .supply = type, .id = id,
               .days = {FIRST_DAY + first, FIRST_DAY + last});
}

static const cJSON *causes_on(struct fixture *fixture, enum supply_type type, const char *id,
                              int day) {
    return json_get(json_get(ask_days(fixture, type, id, day, day), "days")->child, "causes");
}

static void play_four_days(struct fixture *fixture) {
    go_to_day(fixture, 1);
    fixture->now_ms--;
    struct instance_record wire = stack_create(fixture, "a", "wire", 10, in_crate(0));
    stack_create(fixture, "b", "wire", 5, in_crate(1));
    stack_create(fixture, "c", "gold", 1, in_crate(2));
    balance_change(fixture, "ada", "gold", 0, 100);
    because(fixture, "loot");
    fixture->now_ms++;
    stack_destroy(fixture, &wire, 2);
    because(fixture, "craft");
    fixture_commit(fixture);

    struct instance_record part = stack_split(fixture, &wire, "d", 3, carried("ada", 0));
    stack_move(fixture, &part, stashed("bo", 0));
    stack_merge(fixture, &part, &wire, 3);
    stack_destroy(fixture, &wire, 1);
    because(fixture, "craft");
    stack_create(fixture, "e", "wire", 4, in_crate(3));
    because(fixture, "admin");
    fixture_commit(fixture);

    go_to_day(fixture, 3);
    stack_destroy(fixture, &wire, 7);
    balance_change(fixture, "ada", "gold", 100, 70);
    because(fixture, "shop");
    fixture_commit(fixture);
}

static void assert_four_days(struct fixture *fixture) {
    assert_json(ask_days(fixture, SUPPLY_ITEM, "wire", -1, 2),
                "{'type': 'item', 'id': 'wire', 'exists': 9, 'made': 19, 'destroyed': 3,"
                " 'from': '2024-10-03', 'until': '2024-10-06', 'days': ["
                "{'day': '2024-10-03', 'exists': 0, 'made': 0, 'destroyed': 0, 'causes': []},"
                "{'day': '2024-10-04', 'exists': 15, 'made': 15, 'destroyed': 0, 'causes': ["
                " {'cause': 'loot', 'made': 15, 'destroyed': 0}]},"
                "{'day': '2024-10-05', 'exists': 16, 'made': 4, 'destroyed': 3, 'causes': ["
                " {'cause': 'admin', 'made': 4, 'destroyed': 0},"
                " {'cause': 'craft', 'made': 0, 'destroyed': 3}]},"
                "{'day': '2024-10-06', 'exists': 16, 'made': 0, 'destroyed': 0, 'causes': []}]}");
    assert_json(ASK(fixture, ECONOMY, .days = {FIRST_DAY + 1, FIRST_DAY + 3}),
                "{'from': '2024-10-05', 'until': '2024-10-07', 'next': null, 'data': ["
                "{'type': 'currency', 'id': 'gold', 'exists': 70, 'made': 0, 'destroyed': 30},"
                "{'type': 'item', 'id': 'gold', 'exists': 1, 'made': 0, 'destroyed': 0},"
                "{'type': 'item', 'id': 'wire', 'exists': 9, 'made': 4, 'destroyed': 10}]}");
    assert_audit_clean(fixture);
}

FIXTURE_TEST(totals_go_by_day_and_cause_and_outlast_the_ledger) {
    play_four_days(fixture);
    assert_four_days(fixture);
    bool more;
    assert_true(store_prune(fixture->store, &(struct retention){1}, fixture->now_ms + 2, &more));
    assert_string_equal(fixture_sql(fixture, "SELECT count(*) FROM ledger"), "0");
    assert_four_days(fixture);
}

FIXTURE_TEST(the_list_is_paged_and_filtered) {
    play_four_days(fixture);
    char after[64] = "";
    const char *const pages[] = {"70", "1", "9"};
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        ASK(fixture, ECONOMY, .limit = 1, .after = i ? after : NULL);
        assert_string_equal(fixture_listed(fixture, "data", "exists"), pages[i]);
        text_copy(after, sizeof after, json_text(fixture->answer, "next", ""));
    }
    assert_string_equal(after, "");
    ASK(fixture, ECONOMY, .supply = SUPPLY_ITEM);
    assert_string_equal(fixture_listed(fixture, "data", "id"), "gold wire");
    ASK(fixture, ECONOMY, .search = "OL");
    assert_string_equal(fixture_listed(fixture, "data", "type"), "currency item");
}

FIXTURE_TEST(a_trade_makes_no_money_but_content_that_borrows_its_cause_does) {
    go_to_day(fixture, 0);
    balance_change(fixture, "ada", "gold", 0, 100);
    because(fixture, "opening");
    fixture_commit(fixture);
    balance_change(fixture, "ada", "gold", 100, 60);
    balance_change(fixture, "bo", "gold", 0, 40);
    because(fixture, "trade");
    fixture_commit(fixture);
    assert_json(causes_on(fixture, SUPPLY_CURRENCY, "gold", 0),
                "[{'cause': 'opening', 'made': 100, 'destroyed': 0}]");

    go_to_day(fixture, 1);
    balance_change(fixture, "ada", "gold", 60, 50);
    balance_change(fixture, "bo", "gold", 40, 50);
    balance_change(fixture, "bo", "gold", 50, 43);
    because(fixture, "trade");
    fixture_commit(fixture);
    assert_json(causes_on(fixture, SUPPLY_CURRENCY, "gold", 1),
                "[{'cause': 'trade', 'made': 0, 'destroyed': 7}]");
    assert_audit_clean(fixture);
}

FIXTURE_TEST(causes_beyond_the_limit_share_a_row) {
    go_to_day(fixture, 0);
    for (int i = 0; i < 50; i++) {
        char cause[16];
        text_format(cause, sizeof cause, "cause_%d", 10 + i);
        balance_change(fixture, "ada", "gold", i, i + 1);
        because(fixture, cause);
        if (i % 7 == 0) fixture_commit(fixture);
    }
    balance_change(fixture, "ada", "gold", 50, 55);
    because(fixture, "cause_10");
    fixture_commit(fixture);
    const cJSON *causes = causes_on(fixture, SUPPLY_CURRENCY, "gold", 0);
    assert_int_equal(cJSON_GetArraySize(causes), ECONOMY_CAUSES_MAX + 1);
    assert_json(causes->child, "{'cause': '(other)', 'made': 18, 'destroyed': 0}");
    assert_json(causes->child->next, "{'cause': 'cause_10', 'made': 6, 'destroyed': 0}");
    assert_audit_clean(fixture);
}

FIXTURE_TEST(more_money_than_an_integer_holds_fails_neither_a_commit_nor_the_audit) {
    const int64_t most = (INT64_C(1) << 53) - 1;
    go_to_day(fixture, 0);
    for (int i = 0; i < 2100; i++) {
        char id[16];
        text_format(id, sizeof id, "p%d", i);
        ADD(fixture, PLAYER, player, .id = id);
        balance_change(fixture, id, "gold", 0, most - i);
        if (i % 1100 == 0) fixture_commit(fixture);
    }
    fixture_commit(fixture);
    double exists = json_number(ask_days(fixture, SUPPLY_CURRENCY, "gold", 0, 0), "exists", 0);
    assert_true(exists > 2099.99 * (double)most && exists < 2100.01 * (double)most);
    assert_audit_clean(fixture);
}

FIXTURE_TEST(the_audit_finds_totals_that_have_been_changed) {
    static const struct {
        const char *damage, *repair, *message;
    } cases[] = {
        {"UPDATE economy SET amount = 10 WHERE id = 'wire'",
         "UPDATE economy SET amount = 9 WHERE id = 'wire'",
         "The economy has 10 of the item wire, but 9 exist."},
        {"DELETE FROM economy WHERE type = 'currency'",
         "INSERT INTO economy VALUES ('currency', 'gold', 0, 70)",
         "The economy has 0 of the currency gold, but 70 exist."},
        {"UPDATE economy_days SET made = made + 1 WHERE cause = 'admin'",
         "UPDATE economy_days SET made = made - 1 WHERE cause = 'admin'",
         "The economy has 9 of the item wire, but its days add up to 10."},
        {"INSERT INTO economy VALUES ('item', 'gem', 2, 2)", "DELETE FROM economy WHERE id = 'gem'",
         "The economy has 2 of the item gem, but 0 exist."},
    };
    play_four_days(fixture);
    assert_audit_clean(fixture);
    ASK(fixture, ECONOMY, ); /* PostgreSQL's totals are added up when they are read. */
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fixture_sql(fixture, cases[i].damage);
        ASK(fixture, AUDIT, );
        assert_string_equal(fixture_listed(fixture, "differences", "kind"), "wrong_total");
        assert_string_equal(fixture_listed(fixture, "differences", "message"), cases[i].message);
        fixture_sql(fixture, cases[i].repair);
        assert_audit_clean(fixture);
    }
}

FIXTURE_TEST(a_commit_that_fails_adds_nothing) {
    stack_create(fixture, "a", "wire", 3, carried("ada", 0));
    ADD(fixture, ROOM, room, .id = "hall", .layout = "station"); /* It exists already. */
    assert_false(store_commit(fixture->store, &fixture->batch));
    fixture_open(fixture);
    ASK(fixture, ECONOMY, );
    assert_string_equal(fixture_listed(fixture, "data", "id"), "");
}

FIXTURE_TEST(a_long_ledger_does_not_slow_the_answers) {
    go_to_day(fixture, 0);
    for (int i = 0; i < 5000; i++) balance_change(fixture, "ada", "gold", i, i + 1);
    fixture_commit(fixture);
    struct day_range today = {FIRST_DAY, FIRST_DAY};
    assert_non_null(ASK(fixture, ECONOMY, .days = today, .steps_max = 2000));
    assert_non_null(ASK(fixture, ECONOMY_DAYS, .supply = SUPPLY_CURRENCY, .id = "gold",
                        .days = today, .steps_max = 2000));
    assert_int_equal(json_number(fixture->answer, "made", 0), 5000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(totals_go_by_day_and_cause_and_outlast_the_ledger),
        fixture_test(the_list_is_paged_and_filtered),
        fixture_test(a_trade_makes_no_money_but_content_that_borrows_its_cause_does),
        fixture_test(causes_beyond_the_limit_share_a_row),
        fixture_test(more_money_than_an_integer_holds_fails_neither_a_commit_nor_the_audit),
        fixture_test(the_audit_finds_totals_that_have_been_changed),
        fixture_test(a_commit_that_fails_adds_nothing),
        fixture_test(a_long_ledger_does_not_slow_the_answers),
    };
    return cmocka_run_group_tests_name("store/economy", tests, NULL, NULL);
}
