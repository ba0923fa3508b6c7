/* The audit passes what is right, fails what is damaged, and is not upset by pruning. */
#include "base/hash.h"
#include "base/text.h"
#include "unit/store/fixture.h"

#define INSERT_INSTANCE                                                                            \
    "INSERT INTO instances (id, item, count, charges, activated, place, player, section, room,"    \
    " object, slot)"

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

static void assert_caught(const char *damage, const char *kinds, bool pruned) {
    void *state;
    fixture_setup(&state);
    struct fixture *fixture = state;
    play(fixture);
    fixture->now_ms += 2;
    if (pruned) prune_all(fixture, 1);
    assert_audit_clean(fixture);

    fixture_close(fixture);
    fixture_sql(fixture, damage);
    assert_false(json_bool(ASK(fixture, AUDIT, ), "ok", true));
    assert_string_equal(fixture_listed(fixture, "differences", "kind"), kinds);
    fixture_destroy(fixture);
}

TEST(damaged_holdings_fail_the_audit_also_after_pruning) {
    static const char *const cases[][2] = {
        {"UPDATE instances SET count = 6 WHERE id = 'a'", "wrong_count"},
        {"UPDATE instances SET count = iif(id = 'a', 4, 6)", "wrong_count wrong_count"},
        {"UPDATE instances SET item = 'gold' WHERE id = 'a'", "wrong_item"},
        {"UPDATE instances SET player = 'bo' WHERE id = 'b'", "wrong_place"},
        {"UPDATE instances SET slot = 7 WHERE id = 'a'", "wrong_place"},
        {"DELETE FROM instances WHERE id = 'b'", "missing"},
        {INSERT_INSTANCE " VALUES ('c', 'wire', 2, -1, 0, 'stash', 'bo', NULL, NULL, NULL, 0)",
         "unaccounted"},
        {INSERT_INSTANCE " SELECT 'copy', item, count, charges, activated, place, player,"
                         " section, room, object, slot FROM instances WHERE id = 'b'",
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
    for (int step = 0; step < STEPS; step++, fixture->now_ms++) {
        uint64_t random = hash_integer(42, (uint64_t)step);
        text_format(ids[step], sizeof ids[step], "i%d", step);
        take_step(fixture, stacks, ids[step], random);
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
                    " + (SELECT count(*) FROM opening_traits)"),
        "0");
    assert_string_equal(
        fixture_sql(fixture,
                    "SELECT count(*) = (SELECT count(*) FROM instances) FROM opening_balances"),
        "1");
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
        fixture_test(random_play_adds_up_wherever_it_is_pruned),
        fixture_test(nothing_is_pruned_that_is_kept_for_ever),
    };
    return cmocka_run_group_tests_name("store/audit", tests, NULL, NULL);
}
