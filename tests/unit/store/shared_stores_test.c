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
        assert_commit_fails(fixture, "exactly_one_place");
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

/* The guild `a` has a bag of pins, and bo has a gift from ada. */
static void fill_stores(struct fixture *fixture) {
    struct instance_record bag = stack_create(fixture, "bag", "bag", 1, in_store("guild/a", 0));
    stack_create(fixture, "pin", "pin", 3, in_bag(&bag, NULL, 0));
    stack_create(fixture, "rope", "rope", 2, in_store("guild/a b%", 0));
    stack_create(fixture, "spare", "pin", 1, in_store("guild-hall/a", 0));
    stack_create(fixture, "worn", "pin", 1, stashed("bo", 0));
    ADD(fixture, FACT, fact, .name = "dues", .value = 5, .store = "guild/a");
    ADD(fixture, FACT, fact, .name = "dues", .value = 5, .store = "guild/Bare");
    struct instance_record gift = stack_create(fixture, "gift", "pin", 4, carried("ada", 0));
    stack_move(fixture, &gift, in_mail("mail/bo", 2));
    fixture_commit(fixture);
}

static void prune_all(struct fixture *fixture) {
    bool more;
    assert_true(store_prune(fixture->store, &(struct retention){1}, fixture->now_ms + 2, &more));
}

#define assert_listed(fixture, member, expected)                                                   \
    assert_string_equal(fixture_listed(fixture, "data", member), expected)

FIXTURE_TEST(the_keys_in_use_are_listed_paged_and_searched) {
    fill_stores(fixture);
    assert_json(json_get(ASK(fixture, STORE_KEYS, .id = "guild"), "data"),
                "[{'key': 'Bare', 'instances': 0, 'units': 0},"
                " {'key': 'a', 'instances': 2, 'units': 4},"
                " {'key': 'a b%', 'instances': 1, 'units': 2}]");
    char after[64];
    text_copy(after, sizeof after,
              json_text(ASK(fixture, STORE_KEYS, .id = "guild", .limit = 2), "next", ""));
    assert_listed(fixture, "key", "Bare a");
    ASK(fixture, STORE_KEYS, .id = "guild", .limit = 2, .after = after);
    assert_listed(fixture, "key", "a b%");
    ASK(fixture, STORE_KEYS, .id = "guild", .search = "b");
    assert_listed(fixture, "key", "Bare a b%");
    ASK(fixture, STORE_KEYS, .id = "guild", .search = "%");
    assert_listed(fixture, "key", "a b%");
    ASK(fixture, STORE_KEYS, .id = "guild", .search = "guild");
    assert_listed(fixture, "key", "");
    ASK(fixture, STORE_KEYS, .id = "mail");
    assert_listed(fixture, "key", "bo");
}

FIXTURE_TEST(instances_and_counts_are_narrowed_by_store_and_mail_is_its_player_s) {
    fill_stores(fixture);
    static const struct {
        const char *store, *key, *player, *item, *ids, *counts;
    } cases[] = {
        {"guild", .ids = "bag pin rope", "1 3 2"}, {"guild", "a", .ids = "bag pin", "1 3"},
        {"guild", .item = "pin", "pin", "3"},      {.key = "a", .ids = "bag pin spare", "1 4"},
        {.player = "bo", .ids = "gift worn", "5"}, {"mail", .player = "bo", .ids = "gift", "4"},
        {"guild", "a", "bo", .ids = "", ""},       {.player = "a", .ids = "", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct query query = {QUERY_INSTANCES, .store = cases[i].store, .key = cases[i].key,
                              .player = cases[i].player, .item = cases[i].item};
        fixture_ask(fixture, query);
        assert_listed(fixture, "id", cases[i].ids);
        query.kind = QUERY_ITEM_COUNTS;
        fixture_ask(fixture, query);
        assert_listed(fixture, "count", cases[i].counts);
    }
    assert_json(json_get(ASK(fixture, INSTANCES, .id = "pin"), "data")->child,
                "{'id': 'pin', 'item': 'pin', 'count': 3, 'charges': -1, 'activated': false,"
                " 'place': {'type': 'item', 'instance': 'bag', 'slot': 0},"
                " 'store': 'guild', 'key': 'a'}");
}

FIXTURE_TEST(histories_the_feed_and_impact_see_stores_and_mail) {
    fill_stores(fixture);
    const cJSON *sent = json_get(ASK(fixture, HISTORY, .id = "gift"), "data")->child->next;
    assert_json(
        json_get(sent, "to"),
        "{'place': {'type': 'mail', 'slot': 2}, 'store': 'mail', 'key': 'bo', 'player': 'bo'}");
    ASK(fixture, EVENTS, .player = "bo");
    assert_listed(fixture, "instance", "worn gift");
    ADD(fixture, USE, use, "u1", "hall", "ada", "crate", "open", 1000);
    balance_change(fixture, "ada", "gold", 0, 1);
    fixture_commit(fixture);
    ASK(fixture, EVENTS, .store = "guild", .key = "a");
    assert_listed(fixture, "instance", "bag pin");
    ASK(fixture, EVENTS, .store = "guild");
    assert_listed(fixture, "instance", "bag pin rope");

    stack_create(fixture, "parcel", "pin", 1, in_mail("mail/cy", 0));
    fixture_commit(fixture);
    assert_json(ASK(fixture, IMPACT, .items = {(const char *[]){"pin"}, 1}),
                "{'instances': 5, 'players': 2, 'stores': 2, 'rooms': 0}");
}

FIXTURE_TEST(the_audit_finds_damage_in_stores_before_and_after_pruning) {
    static const struct {
        const char *damage, *kinds;
    } cases[] = {
        {"UPDATE instances SET store = 'guild/b' WHERE id = 'rope'", "wrong_place"},
        {"UPDATE instances SET store = 'mail/ada' WHERE id = 'gift'", "wrong_place"},
        {"UPDATE instances SET store = 'guild/a' WHERE id = 'rope'", "wrong_place shared_slot"},
        {"UPDATE instances SET store = 'guild/b' WHERE id = 'pin'", "wrong_place bad_nesting"},
        {"UPDATE instances SET count = 5 WHERE id = 'gift'", "wrong_count"},
        {"DELETE FROM instances WHERE id = 'gift'", "missing"},
        {"UPDATE instances SET id = 'twin' WHERE id = 'rope'", "missing unaccounted"},
    };
    fill_stores(fixture);
    fixture_sql(fixture, "CREATE TABLE sound AS SELECT * FROM instances");
    for (int pass = 0; pass < 2; pass++, prune_all(fixture)) {
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            assert_audit_clean(fixture);
            fixture_sql(fixture, cases[i].damage);
            ASK(fixture, AUDIT, );
            assert_string_equal(fixture_listed(fixture, "differences", "kind"), cases[i].kinds);
            fixture_sql(fixture,
                        "DELETE FROM instances; INSERT INTO instances SELECT * FROM sound");
        }
    }
    assert_string_equal(fixture_sql(fixture, "SELECT count(*) FROM ledger"), "0");
}

FIXTURE_TEST(the_audit_tells_the_longest_locations_apart) {
    char address[STORE_ADDRESS_SIZE] = "", id[ID_SIZE] = "";
    memset(address, 'k', sizeof address - 1);
    address[ID_BYTES_MAX] = '/';
    memset(id, 'b', ID_BYTES_MAX);
    struct instance_record bag = stack_create(fixture, id, "bag", 1, in_store(address, 999));
    stack_create(fixture, "pin", "pin", 1, in_bag(&bag, id, 998));
    fixture_commit(fixture);
    assert_audit_clean(fixture);
    fixture_sql(fixture, "UPDATE instances SET slot = 999 WHERE id = 'pin'");
    ASK(fixture, AUDIT, );
    assert_string_equal(fixture_listed(fixture, "differences", "kind"), "wrong_place");
}

FIXTURE_TEST(one_store_or_player_is_found_without_reading_the_others) {
    SQLITE_ONLY();
    for (int i = 0; i < 3000; i++) {
        char id[16], address[32];
        text_format(id, sizeof id, "z%d", i);
        text_format(address, sizeof address, "%s/%s", i % 2 ? "guild" : "mail", id);
        stack_create(fixture, id, "pin", 1, (i % 2 ? in_store : in_mail)(address, 0));
        ADD(fixture, FACT, fact, .name = "dues", .store = address);
    }
    fill_stores(fixture);
    const struct query queries[] = {
        {QUERY_INSTANCES, .store = "guild", .key = "a"},
        {QUERY_INSTANCES, .store = "guild-hall"},
        {QUERY_INSTANCES, .player = "bo"},
        {QUERY_ITEM_COUNTS, .store = "guild", .key = "a"},
        {QUERY_ITEM_COUNTS, .store = "guild-hall"},
        {QUERY_ITEM_COUNTS, .player = "bo"},
        {QUERY_STORE_KEYS, "guild", .limit = 5},
    };
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        struct query query = queries[i];
        query.steps_max = 2000;
        if (!fixture_ask(fixture, query)) fail_msg("Query %zu: %s", i, fixture->refusal.message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_store_comes_back_with_its_bags_and_variables_and_nothing_else),
        fixture_test(mail_is_kept_for_a_player_who_does_not_exist),
        fixture_test(an_instance_is_in_a_store_or_with_somebody_and_never_both),
        fixture_test(a_teleport_s_room_and_a_timer_s_params_come_back),
        fixture_test(the_keys_in_use_are_listed_paged_and_searched),
        fixture_test(instances_and_counts_are_narrowed_by_store_and_mail_is_its_player_s),
        fixture_test(histories_the_feed_and_impact_see_stores_and_mail),
        fixture_test(the_audit_finds_damage_in_stores_before_and_after_pruning),
        fixture_test(the_audit_tells_the_longest_locations_apart),
        fixture_test(one_store_or_player_is_found_without_reading_the_others),
    };
    int failed = cmocka_run_group_tests_name("store/shared_stores", tests, NULL, NULL);
    records_free(&loaded);
    return failed;
}
