/* Shared stores and mailboxes: what is saved, and how the queries and the audit see it. */
#include "base/text.h"
#include "unit/store/fixture.h"

static struct records loaded;

static struct location in_store(const char *address, int slot) {
    return (struct location){PLACE_STORE, slot, .store = address};
}

static struct location in_mail(const char *address, int slot) {
    return (struct location){PLACE_MAIL, slot, .store = address};
}

static void load_store(struct fixture *fixture, const char *address) {
    records_clear(&loaded);
    if (!store_load_shared_store(fixture->store, address, &loaded))
        fail_msg("%s", store_error(fixture->store));
}

/* Each of the batch's things is among those loaded, with every field. */
static void assert_batch_was_loaded(struct fixture *fixture) {
    EACH(const struct record, saved, fixture->batch.list) {
        bool found = saved->kind > RECORD_TIMER;
        EACH(const struct record, record, loaded.list)
            found = found || record_hash(record) == record_hash(saved);
        if (!found) fail_msg("Record %td did not come back.", saved - fixture->batch.list.at);
    }
    records_clear(&fixture->batch);
}

static void assert_comes_back(struct fixture *fixture, const char *address, size_t count) {
    assert_true(store_commit(fixture->store, &fixture->batch));
    fixture_open(fixture);
    load_store(fixture, address);
    assert_int_equal(loaded.list.count, count);
    assert_batch_was_loaded(fixture);
}

FIXTURE_TEST(a_store_comes_back_with_its_bags_and_variables_and_nothing_else) {
    const char *address = "guild/O'Neil's \"é\" %";
    stack_create(fixture, "other", "rope", 1, in_store("guild/O", 0));
    struct instance_record bag = stack_create(fixture, "bag", "bag", 1, carried("ada", 0));
    struct instance_record pin = stack_create(fixture, "pin", "pin", 3, in_bag(&bag, NULL, 0));
    fixture_commit(fixture);

    struct location vault = in_store(address, 4);
    vault.section = "vault";
    ADD(fixture, FACT, fact, .name = "dues", .value = 5, .store = address);
    stack_move(fixture, &bag, vault);
    stack_move(fixture, &pin, in_bag(&bag, NULL, 0));
    assert_comes_back(fixture, address, 3);
    assert_int_equal(loaded.list.at[2].kind, RECORD_FACT);
    assert_audit_clean(fixture);

    stack_move(fixture, &bag, stashed("bo", 0));
    stack_move(fixture, &pin, in_bag(&bag, NULL, 0));
    REMOVE(fixture, FACT, fact, .name = "dues", .store = address);
    fixture_commit(fixture);
    load_store(fixture, address);
    assert_int_equal(loaded.list.count, 0);
    assert_audit_clean(fixture);
}

FIXTURE_TEST(mail_is_kept_for_a_player_who_does_not_exist) {
    stack_create(fixture, "gift", "rope", 2, in_mail("mail/nobody", 7));
    ADD(fixture, FACT, fact, .kind = FACT_SENDER, .name = "7", .text = "ada",
        .store = "mail/nobody");
    assert_comes_back(fixture, "mail/nobody", 2);
    assert_audit_clean(fixture);
}

FIXTURE_TEST(an_instance_is_in_a_store_or_with_somebody_and_never_both) {
    const struct location places[] = {
        {PLACE_STORE, 0},
        {PLACE_STORE, NO_SLOT, .store = "guild/a"},
        {PLACE_STORE, 0, .store = "mail/ada"},
        {PLACE_MAIL, 0, .store = "guild/a"},
        {PLACE_ITEM, 0, "ada", .instance = "bag", .store = "guild/a"},
        {PLACE_ITEM, 0, .room = "hall", .instance = "bag", .store = "guild/a"},
    };
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        stack_create(fixture, "bag", "bag", 1, in_store("guild/a", 1));
        stack_create(fixture, "pin", "pin", 1, places[i]);
        assert_false(store_commit(fixture->store, &fixture->batch));
        assert_non_null(strstr(store_error(fixture->store), "exactly_one_place"));
        records_clear(&fixture->batch);
        fixture_open(fixture);
    }
}

FIXTURE_TEST(a_teleport_s_room_and_a_timer_s_params_come_back) {
    ADD(fixture, PLAYER, player, .id = "ada", .room = "hall", .travel = {"raid", .room = "raid-1"});
    ADD(fixture, FACT, fact, "ada", .kind = FACT_CAME_FROM, .name = "hub", .text = "hall");
    ADD(fixture, TIMER, timer, "hall", TIMER_ACTIONS, "a", 5, "[]", .params = "{\"n\":2}");
    ADD(fixture, TIMER, timer, NULL, TIMER_PLAYER, "b", 6, "[]", .player = "ada", .params = "{}");
    ADD(fixture, USE, use, "u1", "hall", "ada", NULL, "craft", 8);
    assert_true(store_commit(fixture->store, &fixture->batch));
    records_clear(&loaded);
    assert_true(store_load_player(fixture->store, "ada", &loaded));
    assert_batch_was_loaded(fixture);
    const cJSON *use = json_get(ASK(fixture, EVENTS, ), "data")->child;
    assert_true(cJSON_IsNull(json_get(use, "object")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_store_comes_back_with_its_bags_and_variables_and_nothing_else),
        fixture_test(mail_is_kept_for_a_player_who_does_not_exist),
        fixture_test(an_instance_is_in_a_store_or_with_somebody_and_never_both),
        fixture_test(a_teleport_s_room_and_a_timer_s_params_come_back),
    };
    int failed = cmocka_run_group_tests_name("store/shared_stores", tests, NULL, NULL);
    records_free(&loaded);
    return failed;
}
