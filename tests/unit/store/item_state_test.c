/* Variables, bags, balances and timers are loaded as they were committed. */
#include "base/text.h"
#include "unit/store/fixture.h"

static struct records loaded;

static void load_player(struct fixture *fixture, const char *player) {
    records_free(&loaded);
    if (!store_load_player(fixture->store, player, &loaded))
        fail_msg("%s", store_error(fixture->store));
}

static int count_loaded(enum record_kind kind) {
    int count = 0;
    EACH(const struct record, record, loaded.list) count += record->kind == kind;
    return count;
}

/* Commits the batch, and finds each of its things, with every field, among the player's. */
static void assert_comes_back(struct fixture *fixture, const char *player) {
    assert_true(store_commit(fixture->store, &fixture->batch));
    fixture_open(fixture);
    load_player(fixture, player);
    EACH(const struct record, saved, fixture->batch.list) {
        bool found = saved->kind > RECORD_TIMER;
        EACH(const struct record, record, loaded.list)
            found = found || record_hash(record) == record_hash(saved);
        if (!found) fail_msg("Record %td did not come back.", saved - fixture->batch.list.at);
    }
    for (size_t i = 1; i < loaded.list.count; i++)
        assert_true(loaded.list.at[i - 1].kind <= loaded.list.at[i].kind);
    records_clear(&fixture->batch);
}

FIXTURE_TEST(variables_come_back_exactly_and_can_be_taken_away) {
    var_list vars = VARS({"Zero", {-0.0}}, {"big", {9007199254740991}}, {"empty", {.text = ""}},
                         {"note", {.text = "é \"\\\n\x01"}}, {"number", {.text = "12"}},
                         {"third", {1.0 / 3}}, {"tiny", {5e-324}});
    ADD(fixture, INSTANCE, instance, "a", "gun", 1, {6, true, vars}, stashed("bo", 0),
        1700000000123);
    assert_comes_back(fixture, "bo");

    ADD(fixture, INSTANCE, instance, "a", "gun", 1, {6}, stashed("bo", 0));
    assert_comes_back(fixture, "bo");
    assert_string_equal(fixture_sql(fixture, "SELECT count(vars) FROM instances"), "0");
}

FIXTURE_TEST(variables_are_loaded_in_order_of_name_or_called_damaged) {
    stack_create(fixture, "a", "gun", 1, stashed("bo", 0));
    fixture_commit(fixture);
    fixture_sql(fixture, "UPDATE instances SET vars = '{\"b\": 1, \"a\": \"x\"}'");
    load_player(fixture, "bo");
    assert_true(
        vars_equal(loaded.list.at[1].instance.traits.vars, VARS({"a", {.text = "x"}}, {"b", {1}})));

    const char *const damaged[] = {"{", "[1]", "7", "{\"a\": null}", "{\"a\": {}}"};
    for (size_t i = 0; i < COUNT_OF(damaged); i++) {
        char sql[64];
        text_format(sql, sizeof sql, "UPDATE instances SET vars = '%s'", damaged[i]);
        fixture_sql(fixture, sql);
        fixture_open(fixture);
        assert_false(store_load_player(fixture->store, "bo", &loaded));
        assert_non_null(strstr(store_error(fixture->store), "damaged: instances.vars"));
    }
}

FIXTURE_TEST(what_is_in_a_bag_comes_with_its_player_or_room_in_any_order_of_records) {
    struct instance_record bag = {"bag", "bag", 1, {CHARGES_UNLIMITED}, stashed("bo", 0)};
    struct instance_record box = {"box", "box", 1, {CHARGES_UNLIMITED}, in_bag(&bag, "side", 1)};
    struct instance_record pin = stack_create(fixture, "pin", "pin", 1, in_bag(&box, NULL, 2));
    stack_create_with(fixture, box);
    stack_create_with(fixture, bag);
    assert_comes_back(fixture, "bo");

    struct location shelf = in_crate(0);
    shelf.section = "shelf";
    stack_move(fixture, &bag, shelf);
    stack_move(fixture, &box, in_bag(&bag, "side", 1));
    stack_move(fixture, &pin, in_bag(&box, NULL, 2));
    assert_comes_back(fixture, "ada");
    load_player(fixture, "bo");
    assert_int_equal(count_loaded(RECORD_INSTANCE), 0);
    assert_audit_clean(fixture);

    stack_destroy(fixture, &bag, 1);
    stack_destroy(fixture, &box, 1);
    stack_destroy(fixture, &pin, 1);
    fixture_commit(fixture);
    load_player(fixture, "ada");
    assert_int_equal(count_loaded(RECORD_INSTANCE), 0);
    assert_audit_clean(fixture);
}

FIXTURE_TEST(a_nested_instance_needs_its_bag_and_one_owner) {
    const struct location places[] = {
        {PLACE_ITEM, 0, "bo", .room = "hall", .instance = "bag"},
        {PLACE_ITEM, 0, .instance = "bag"},
        {PLACE_ITEM, 0, "bo"},
        {PLACE_ITEM, NO_SLOT, "bo", .instance = "bag"},
    };
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        stack_create(fixture, "bag", "bag", 1, stashed("bo", 0));
        stack_create(fixture, "pin", "pin", 1, places[i]);
        assert_commit_fails(fixture, "exactly_one_place");
    }
    stack_create(fixture, "pin", "pin", 1,
                 (struct location){PLACE_ITEM, 0, "bo", .instance = "lost"});
    assert_broken_reference(fixture, "instances names a row of instances", "no_holder");
}

FIXTURE_TEST(texts_balances_and_timers_come_back) {
    ADD(fixture, FACT, fact, "ada", .name = "title", .text = "");
    ADD(fixture, FACT, fact, NULL, "hall", "crate", .name = "label", .text = "Ada's");
    balance_change(fixture, "ada", "gold", 0, (INT64_C(1) << 53) - 1);
    ADD(fixture, TIMER, timer, "hall", TIMER_OBJECT, "crate/burn", 5, "[]", "crate", "ada", "bo",
        "bo", "coal", 1000, 60);
    ADD(fixture, TIMER, timer, NULL, TIMER_PLAYER, "daily", 6, "[]", "crate", "ada", "bo", "bo",
        "coal", 86400000, 7);
    assert_comes_back(fixture, "ada");
}

FIXTURE_TEST(a_player_s_timer_is_their_own_and_wakes_no_room) {
    ADD(fixture, TIMER, timer, .kind = TIMER_PLAYER, .name = "daily", .due_ms = 5, .player = "ada");
    fixture_commit(fixture);
    ADD(fixture, TIMER, timer, .kind = TIMER_PLAYER, .name = "daily", .due_ms = 6, .player = "bo");
    ADD(fixture, FACT, fact, "bo", .name = "streak", .value = 1);
    assert_comes_back(fixture, "bo");
    records_free(&loaded);
    assert_true(store_find_due_rooms(fixture->store, 0, 10, &loaded) && !loaded.list.count);

    REMOVE(fixture, TIMER, timer, .kind = TIMER_PLAYER, .name = "daily", .player = "bo");
    fixture_commit(fixture);
    load_player(fixture, "bo");
    assert_int_equal(count_loaded(RECORD_TIMER), 0);
    load_player(fixture, "ada");
    assert_int_equal(count_loaded(RECORD_TIMER), 1);
}

FIXTURE_TEST(a_clock_that_went_back_gives_food_and_timers_no_more_time) {
    int64_t gap_ms;
    assert_true(store_begin_run(fixture->store, 9000, &gap_ms));
    ADD(fixture, INSTANCE, instance, "fish", "fish", 1, {0}, stashed("bo", 0), 9500);
    ADD(fixture, INSTANCE, instance, "rock", "rock", 1, {0}, stashed("bo", 1));
    ADD(fixture, INSTANCE, instance, "stale", "fish", 1, {0}, stashed("bo", 2), 7000);
    ADD(fixture, TIMER, timer, .kind = TIMER_PLAYER, .name = "t", .due_ms = 9600, .player = "bo");
    ADD(fixture, TIMER, timer, "hall", TIMER_OBJECT, "crate/t", 9700);
    fixture_commit(fixture);
    fixture_open(fixture);
    assert_true(store_begin_run(fixture->store, 2000, &gap_ms));
    load_player(fixture, "bo");
    const int64_t spoils_ms[] = {2500, 0, 1};
    for (size_t i = 0; i < COUNT_OF(spoils_ms); i++)
        assert_int_equal(loaded.list.at[1 + i].instance.spoils_ms, spoils_ms[i]);
    assert_string_equal(fixture_sql(fixture, "SELECT due_ms FROM player_timers"), "2600");
    assert_string_equal(fixture_sql(fixture, "SELECT due_ms FROM timers"), "2700");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(variables_come_back_exactly_and_can_be_taken_away),
        fixture_test(variables_are_loaded_in_order_of_name_or_called_damaged),
        fixture_test(what_is_in_a_bag_comes_with_its_player_or_room_in_any_order_of_records),
        fixture_test(a_nested_instance_needs_its_bag_and_one_owner),
        fixture_test(texts_balances_and_timers_come_back),
        fixture_test(a_player_s_timer_is_their_own_and_wakes_no_room),
        fixture_test(a_clock_that_went_back_gives_food_and_timers_no_more_time),
    };
    int failed = cmocka_run_group_tests_name("store/item_state", tests, NULL, NULL);
    records_free(&loaded);
    return failed;
}
