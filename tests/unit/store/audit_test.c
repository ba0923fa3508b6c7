/* The audit passes what is right, fails what is damaged, and is not upset by pruning. */
#include "base/hash.h"
#include "base/text.h"
#include "store/sqlite/internal.h"
#include "unit/store/fixture.h"

#define INSERT_INSTANCE                                                                            \
    "INSERT INTO instances (id, item, count, charges, activated, place, player, section, room,"    \
    " object, slot, spoils_ms)"

/* Leaves 5 of `a` in the crate and 5 of `b` with ada, by way of six entries. `c` has merged. */
static void play(struct fixture *fixture) {
    struct instance_record a = stack_create(fixture, "a", "wire", 9, in_crate(0));
    struct instance_record b = stack_split(fixture, &a, "b", 4, carried("ada", 0));
    stack_move(fixture, &b, carried("ada", 1));
    struct instance_record c = stack_create(fixture, "c", "wire", 2, stashed("bo", 0));
    stack_merge(fixture, &c, &b, 2);
    stack_destroy(fixture, &b, 1);
    fixture_commit(fixture);
}

static void prune_all(struct fixture *fixture, int64_t history_ms) {
    for (bool more = true; more;)
        assert_true(store_prune(fixture->store, &(struct retention){.history_ms = history_ms},
                                fixture->now_ms, &more));
}

static void assert_caught_after(void (*playing)(struct fixture *), const char *damage,
                                const char *kinds, bool pruned) {
    void *state;
    fixture_setup(&state);
    struct fixture *fixture = state;
    playing(fixture);
    fixture->now_ms += 2;
    if (pruned) prune_all(fixture, 1);
    assert_audit_clean(fixture);

    fixture_close(fixture);
    /* PostgreSQL counts from 0 in each batch, and a play begins with one. */
    const char *seq = testing_postgres() ? strstr(damage, "WHERE seq") : NULL;
    fixture_sql(fixture, seq ? arena_format(&fixture->batch.arena, "%.*sWHERE n + 1%s",
                                            (int)(seq - damage), damage, seq + strlen("WHERE seq"))
                             : damage);
    bool ok = json_bool(ASK(fixture, AUDIT, ), "ok", true);
    if (ok || !text_equal(fixture_listed(fixture, "differences", "kind"), kinds))
        fail_msg("After %s the audit gives %s", damage, json_print(fixture->answer));
    fixture_destroy(fixture);
}

static void assert_caught(const char *damage, const char *kinds, bool pruned) {
    assert_caught_after(play, damage, kinds, pruned);
}

TEST(damaged_holdings_fail_the_audit_also_after_pruning) {
    static const char *const cases[][2] = {
        {"UPDATE instances SET count = 6 WHERE id = 'a'", "wrong_count"},
        {"UPDATE instances SET count = iif(id = 'a', 4, 6)", "wrong_count wrong_count"},
        {"UPDATE instances SET item = 'gold' WHERE id = 'a'", "wrong_item"},
        {"UPDATE instances SET player = 'bo' WHERE id = 'b'", "wrong_place"},
        {"UPDATE instances SET slot = 7 WHERE id = 'a'", "wrong_place"},
        {"DELETE FROM instances WHERE id = 'b'", "missing"},
        {INSERT_INSTANCE
         " VALUES ('c', 'wire', 2, -1, false, 'stash', 'bo', NULL, NULL, NULL, 0, 0)",
         "unaccounted"},
        {INSERT_INSTANCE " SELECT 'copy', item, count, charges, activated, place, player,"
                         " section, room, object, slot, 0 FROM instances WHERE id = 'b'",
         "unaccounted shared_slot"},
        {"DELETE FROM players WHERE id = 'ada'", "no_holder"},
        {"UPDATE objects SET presence = 'gone'", "no_holder"},
        {"DELETE FROM rooms", "broken_reference broken_reference"},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++)
        assert_caught(cases[i / 2][0], cases[i / 2][1], i % 2);
}

TEST(a_damaged_ledger_fails_the_audit) {
    assert_caught("DELETE FROM ledger WHERE seq = 3", "bad_entry missing_events", false);
    assert_caught("DELETE FROM ledger WHERE seq = 6", "wrong_count", false);
    assert_caught("UPDATE ledger SET count = 10 WHERE seq = 1", "wrong_count", false);
    assert_caught("UPDATE ledger SET count = 3 WHERE seq = 3", "bad_entry", false);
    assert_caught("UPDATE ledger SET count = 1 WHERE seq = 4", "bad_entry", false);
    assert_caught("UPDATE ledger SET from_player = 'bo' WHERE seq = 3", "bad_entry", false);
    assert_caught("UPDATE ledger SET item = 'gold' WHERE seq = 6", "bad_entry", false);
    assert_caught("DELETE FROM opening_balances WHERE instance = 'a'", "unaccounted", true);
}

FIXTURE_TEST(a_difference_is_named) {
    play(fixture);
    fixture_close(fixture);
    fixture_sql(fixture, "UPDATE instances SET player = 'bo' WHERE id = 'b'");
    assert_json(
        ASK(fixture, AUDIT, ),
        "{'ok': false, 'instances': 2, 'entries': 6, 'difference_count': 1, 'differences': ["
        " {'kind': 'wrong_place', 'instance': 'b', 'message':"
        "  'It is at carried bo/quick/1; the ledger says carried ada/quick/1.'}]}");
}

/* Entries 1 to 3 make and wear a gun. 4 and 5 make `keys` and `used`, which has a variable that the
 * other lacks. 6 to 8 take a key, use it, and merge it into `used`. A lamp then stops running out.
 */
static void play_with_traits(struct fixture *fixture) {
    struct instance_record gun = {
        "gun", "gun", 1, {6, .vars = VARS({"wear", {0}})}, stashed("bo", 0)};
    stack_create_with(fixture, gun);
    stack_change(fixture, &gun, (struct traits){5, .vars = VARS({"wear", {0.1}})});
    stack_change(fixture, &gun, (struct traits){4, .vars = VARS({"wear", {0.2}})});

    struct instance_record keys = {"keys", "key", 3, {2}, in_crate(0)};
    struct instance_record used = {"used", "key", 1, {1, .vars = VARS({"late", {0}})}, in_crate(1)};
    stack_create_with(fixture, keys);
    stack_create_with(fixture, used);
    struct instance_record key = stack_split(fixture, &keys, "key", 1, in_crate(2));
    stack_change(fixture, &key, (struct traits){1});
    stack_merge(fixture, &key, &used, 1);

    struct instance_record lamp = {"lamp", "lamp", 1, {3}, in_crate(3)};
    stack_create_with(fixture, lamp);
    stack_change(fixture, &lamp, (struct traits){CHARGES_UNLIMITED});
    fixture_commit(fixture);
}

TEST(damaged_charges_and_variables_fail_the_audit) {
    static const char *const held[][2] = {
        {"UPDATE instances SET charges = 6 WHERE id = 'gun'", "wrong_charges"},
        {"UPDATE instances SET charges = -1 WHERE id = 'keys'", "wrong_charges"},
        {"UPDATE instances SET charges = 3 WHERE id = 'lamp'", "wrong_charges"},
        {"UPDATE instances SET vars = '{\"wear\":0}' WHERE id = 'gun'", "wrong_vars"},
        {"UPDATE instances SET vars = NULL WHERE id = 'gun'", "wrong_vars"},
        {"UPDATE instances SET vars = '{\"rare\":1}' WHERE id = 'lamp'", "wrong_vars"},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(held); i++)
        assert_caught_after(play_with_traits, held[i / 2][0], held[i / 2][1], i % 2);

    static const char *const told[][2] = {
        {"UPDATE ledger SET charges = 60 WHERE seq = 1", "bad_entry"},
        {"UPDATE ledger SET vars = NULL WHERE seq = 2", "bad_entry"},
        {"UPDATE ledger SET before_charges = 6 WHERE seq = 3", "bad_entry"},
        {"UPDATE ledger SET count = 2 WHERE seq = 3", "bad_entry"},
        {"UPDATE ledger SET charges = NULL WHERE seq = 3", "wrong_charges"},
        {"UPDATE ledger SET before_charges = 9 WHERE kind = 'split'", "bad_entry"},
        {"UPDATE ledger SET before_vars = '{\"a\":1}' WHERE kind = 'split'", "bad_entry"},
        {"UPDATE ledger SET charges = 0 WHERE seq = 7", "bad_entry"},
        {"UPDATE ledger SET charges = -1 WHERE seq = 7", "bad_entry"},
    };
    for (size_t i = 0; i < COUNT_OF(told); i++)
        assert_caught_after(play_with_traits, told[i][0], told[i][1], false);
    assert_caught_after(play_with_traits, "DELETE FROM opening_traits WHERE instance = 'gun'",
                        "wrong_charges", true);
}

/* `b0` to `b4` are each inside the one before, in ada's stash. `pin` and `tack` are in two sections
 * of `b0`, and `pan` and `pot` in two of the crate. All are in slot 0. */
static void play_with_bags(struct fixture *fixture) {
    static const char *const ids[] = {"b1", "b2", "b3", "b4"};
    struct instance_record bag = stack_create(fixture, "b0", "bag", 1, stashed("ada", 0));
    stack_create(fixture, "pin", "pin", 1, in_bag(&bag, "left", 0));
    stack_create(fixture, "tack", "pin", 1, in_bag(&bag, "right", 0));
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        bag = stack_create(fixture, ids[i], "bag", 1, in_bag(&bag, NULL, 0));
    stack_create(fixture, "pan", "pan", 1,
                 (struct location){PLACE_CONTAINER, 0, NULL, "top", "hall", "crate"});
    stack_create(fixture, "pot", "pan", 1,
                 (struct location){PLACE_CONTAINER, 0, NULL, "low", "hall", "crate"});
    fixture_commit(fixture);
}

TEST(damaged_nesting_fails_the_audit_also_after_pruning) {
    static const char *const cases[][2] = {
        {"UPDATE instances SET inside = 'b1' WHERE id = 'pin'", "wrong_place"},
        {"UPDATE instances SET section = 'left' WHERE id = 'tack'", "wrong_place shared_slot"},
        {"UPDATE instances SET section = 'top' WHERE id = 'pot'", "wrong_place shared_slot"},
        {"DELETE FROM instances WHERE id = 'b3'", "missing no_holder"},
        {"UPDATE instances SET player = 'bo' WHERE id = 'pin'", "wrong_place bad_nesting"},
        {"UPDATE instances SET player = NULL, room = 'ada' WHERE id = 'pin'",
         "wrong_place bad_nesting"},
        {"UPDATE instances SET inside = 'pin' WHERE id = 'pin'", "wrong_place bad_nesting"},
        {"UPDATE instances SET inside = 'b4' WHERE id = 'b3'",
         "wrong_place bad_nesting bad_nesting"},
        {"UPDATE instances SET inside = 'b4' WHERE id = 'pin'", "wrong_place bad_nesting"},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++)
        assert_caught_after(play_with_bags, cases[i / 2][0], cases[i / 2][1], i % 2);
}

FIXTURE_TEST(a_bag_that_leaves_its_contents_behind_fails_the_audit_though_the_ledger_agrees) {
    struct instance_record bag = stack_create(fixture, "bag", "bag", 1, stashed("ada", 0));
    stack_create(fixture, "pin", "pin", 1, in_bag(&bag, NULL, 0));
    stack_move(fixture, &bag, in_crate(0));
    fixture_commit(fixture);
    assert_json(json_get(ASK(fixture, AUDIT, ), "differences"),
                "[{'kind': 'bad_nesting', 'instance': 'pin', 'message':"
                " 'It is inside instance bag, which has another player, room or store.'}]");
}

/* Ada ends with 70 gold, and with gems one short of 2^53. Bo was erased, and has no fact. */
static void play_with_money(struct fixture *fixture) {
    balance_change(fixture, "ada", "gold", 0, 100);
    balance_change(fixture, "bo", "gold", 0, 5);
    balance_change(fixture, "ada", "gold", 100, -10);
    balance_change(fixture, "ada", "gems", 0, (INT64_C(1) << 53) - 1);
    balance_change(fixture, "ada", "gold", -10, 70);
    balance_change(fixture, "bo", "gold", 5, 0);
    REMOVE(fixture, FACT, fact, "bo", .kind = FACT_BALANCE, .name = "gold");
    REMOVE(fixture, PLAYER, player, "bo");
    ADD(fixture, FACT, fact, "ada", .kind = FACT_BALANCE, .name = "unused");
    ADD(fixture, FACT, fact, "ada", .kind = FACT_ATTRIBUTE, .name = "gold", .value = 3);
    fixture_commit(fixture);
}

TEST(damaged_money_fails_the_audit) {
    static const char *const held[] = {
        "UPDATE player_facts SET value = 71 WHERE value = 70",
        "UPDATE player_facts SET value = 70.5 WHERE value = 70",
        "UPDATE player_facts SET value = value + 1 WHERE name = 'gems'",
        "UPDATE player_facts SET value = 1 WHERE name = 'unused'",
        "DELETE FROM player_facts WHERE name = 'gems'",
    };
    for (size_t i = 0; i < 2 * COUNT_OF(held); i++)
        assert_caught_after(play_with_money, held[i / 2], "wrong_balance", i % 2);

    static const char *const told[][2] = {
        {"UPDATE money SET amount = 99 WHERE seq = 1", "bad_entry"},
        {"UPDATE money SET amount = -100, balance = 0 WHERE seq = 3", "bad_entry"},
        {"UPDATE money SET amount = 81, balance = 71 WHERE seq = 5", "wrong_balance"},
        {"DELETE FROM money WHERE seq = 3", "bad_entry missing_events"},
        {"DELETE FROM money WHERE seq = 6", "wrong_balance"},
    };
    for (size_t i = 0; i < COUNT_OF(told); i++)
        assert_caught_after(play_with_money, told[i][0], told[i][1], false);
    assert_caught_after(play_with_money, "DELETE FROM opening_money WHERE attribute = 'gold'",
                        "wrong_balance", true);
}

FIXTURE_TEST(a_wrong_balance_is_told_exactly) {
    play_with_money(fixture);
    fixture_sql(fixture, "UPDATE player_facts SET value = value + 1 WHERE name = 'gems'");
    assert_int_equal(json_integer(ASK(fixture, AUDIT, ), "entries", 0), 6);
    assert_string_equal(fixture_listed(fixture, "differences", "message"),
                        "Player ada has 9007199254740992 gems; the ledger says 9007199254740991.");
}

static void play_until_indexed(struct fixture *fixture) {
    play(fixture);
    for (int i = 0; i < EVENTS_PER_INDEXING; i++) ADD(fixture, EMIT, emit, "tick");
    fixture_commit(fixture);
}

TEST(a_damaged_index_or_a_lost_emit_fails_the_audit) {
    assert_caught_after(play_until_indexed, "DELETE FROM emits WHERE seq = 9", "missing_events",
                        false);
    if (testing_postgres()) return; /* It keeps its indexes itself. */
    assert_caught_after(play_until_indexed, "DELETE FROM ledger_index WHERE instance = 'c'",
                        "bad_index", false);
    assert_caught_after(play_until_indexed,
                        "UPDATE ledger_index SET instance = 'd' WHERE instance = 'c'", "bad_index",
                        false);
}

enum { SLOTS = 8, STEPS = 3000 };

static struct location slot_location(size_t slot) {
    return slot < 3   ? in_crate((int)slot)
           : slot < 6 ? carried("ada", (int)slot)
                      : stashed("bo", (int)slot);
}

static void take_step(struct fixture *fixture, struct instance_record stacks[SLOTS],
                      const char *new_id, uint64_t random) {
    size_t first = random % SLOTS, second = (random >> 8) % SLOTS;
    struct instance_record *from = &stacks[first], *to = &stacks[second];
    int some = from->count ? 1 + (int)(random >> 40) % from->count : 0;
    if (!from->count) {
        *from = stack_create(fixture, new_id, "wire", 5, slot_location(first));
    } else if ((random >> 16) % 5 == 0 || (to->count && !traits_equal(from->traits, to->traits))) {
        static const struct var worn = {"wear", {0.5}};
        const struct traits states[] = {{CHARGES_UNLIMITED}, {3}, {2, .vars = {&worn, 1}}};
        stack_change(fixture, from,
                     to->count && to != from ? to->traits : states[(random >> 24) % 3]);
    } else if (from == to) {
        stack_destroy(fixture, from, some);
    } else if (to->count) {
        stack_merge(fixture, from, to, some);
    } else if (some < from->count) {
        *to = stack_split(fixture, from, new_id, some, slot_location(second));
    } else {
        stack_move(fixture, from, slot_location(second));
        *to = *from;
        from->count = 0;
    }
}

FIXTURE_TEST(random_play_adds_up_wherever_it_is_pruned) {
    static char ids[STEPS][8];
    struct instance_record stacks[SLOTS] = {0};
    int64_t gold = 0;
    for (int step = 0; step < STEPS; step++, fixture->now_ms++) {
        uint64_t random = hash_integer(42, (uint64_t)step);
        text_format(ids[step], sizeof ids[step], "i%d", step);
        take_step(fixture, stacks, ids[step], random);
        int64_t now_gold = (int64_t)(random >> 50) % 4;
        if (now_gold != gold) balance_change(fixture, "ada", "gold", gold, now_gold);
        gold = now_gold;
        if ((random >> 20) % 40) continue;
        fixture_commit(fixture);
        /* The first third is left to pile up, to need several passes. */
        if (step > STEPS / 3) prune_all(fixture, 1 + (int64_t)(random >> 30) % 60);
        assert_audit_clean(fixture);
    }
    ADD(fixture, ADMIN_LOG, admin_log, 1, "ada", "PUT /rules", NULL);
    fixture_commit(fixture);
    fixture->now_ms += 2;
    prune_all(fixture, 1);
    assert_audit_clean(fixture);
    assert_string_equal(
        fixture_sql(fixture,
                    "SELECT (SELECT count(*) FROM ledger) + (SELECT count(*) FROM admin_log)"
                    " + (SELECT count(*) FROM money) + (SELECT count(*) FROM opening_money WHERE "
                    "balance = 0)"
                    " + (SELECT count(*) FROM opening_traits WHERE instance NOT IN (SELECT id FROM "
                    "instances))"),
        "0");
    assert_string_equal(
        fixture_sql(fixture,
                    "SELECT count(*) - (SELECT count(*) FROM instances) FROM opening_balances"),
        "0");
}

FIXTURE_TEST(nothing_is_pruned_that_is_kept_for_ever) {
    play(fixture);
    fixture->now_ms = INT64_MAX;
    prune_all(fixture, 0);
    assert_int_equal(json_integer(ASK(fixture, AUDIT, ), "entries", 0), 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_holdings_fail_the_audit_also_after_pruning),
        cmocka_unit_test(a_damaged_ledger_fails_the_audit),
        fixture_test(a_difference_is_named),
        cmocka_unit_test(damaged_charges_and_variables_fail_the_audit),
        cmocka_unit_test(damaged_nesting_fails_the_audit_also_after_pruning),
        fixture_test(
            a_bag_that_leaves_its_contents_behind_fails_the_audit_though_the_ledger_agrees),
        cmocka_unit_test(damaged_money_fails_the_audit),
        fixture_test(a_wrong_balance_is_told_exactly),
        cmocka_unit_test(a_damaged_index_or_a_lost_emit_fails_the_audit),
        fixture_test(random_play_adds_up_wherever_it_is_pruned),
        fixture_test(nothing_is_pruned_that_is_kept_for_ever),
    };
    return cmocka_run_group_tests_name("store/audit", tests, NULL, NULL);
}
