/* A player's history, a stack's fate and an erasure, over more entries than are left unindexed. */
#include "base/text.h"
#include "store/sqlite/internal.h"
#include "unit/store/fixture.h"

enum { TURNS = 2 * EVENTS_PER_INDEXING, TURNS_PER_LOSS = 1000 };

/* At each time from 0, bo moves a wire. Now and then ada is made a gem, and destroys it. */
static void play(struct fixture *fixture) {
    fixture->now_ms = 0;
    struct instance_record wire = stack_create(fixture, "wire", "wire", 1, in_crate(0));
    for (int turn = 0; turn < TURNS; turn++) {
        fixture->now_ms = turn;
        stack_move(fixture, &wire, turn % 2 ? in_crate(0) : stashed("bo", 0));
        if (turn % TURNS_PER_LOSS) continue;
        char id[16];
        text_format(id, sizeof id, "gem%d", turn);
        struct instance_record gem = stack_create(fixture, id, "gem", 1, stashed("ada", 0));
        stack_destroy(fixture, &gem, 1);
        fixture_commit(fixture);
    }
    fixture_commit(fixture);
}

/* Pages through it, checking the order. */
static int count_history(struct fixture *fixture, struct query query) {
    char after[64];
    int count = 0;
    int64_t last_ms = INT64_MAX;
    query.kind = QUERY_PLAYER_HISTORY;
    do {
        const cJSON *page = fixture_ask(fixture, query);
        assert_non_null(page);
        JSON_EACH(entry, json_get(page, "data")) {
            assert_true(json_integer(entry, "at_ms", -1) <= last_ms);
            last_ms = json_integer(entry, "at_ms", -1);
            count++;
        }
        text_copy(after, sizeof after, json_text(page, "next", ""));
        query.after = after;
    } while (*after);
    return count;
}

static void prune_before(struct fixture *fixture, int64_t ms) {
    for (bool more = true; more;)
        assert_true(store_prune(fixture->store, &(struct retention){1}, ms + 1, &more));
}

FIXTURE_TEST(a_history_is_whole_across_the_index_and_pruning) {
    play(fixture);
    assert_int_equal(count_history(fixture, (struct query){.id = "ada", .limit = 7}), 66);
    assert_int_equal(
        count_history(fixture, (struct query){.id = "ada", .since_ms = 8000, .until_ms = 25000}),
        34);
    assert_int_equal(count_history(fixture, (struct query){.id = "bo", .item = "gem"}), 0);
    prune_before(fixture, 10000);
    assert_int_equal(count_history(fixture, (struct query){.id = "ada"}), 46);
    assert_audit_clean(fixture);
    if (testing_postgres()) return; /* It keeps its indexes itself. */

    assert_string_equal(
        fixture_sql(fixture, "SELECT count(*) FROM player_index WHERE last_seq < 10000"), "0");
    fixture_sql(fixture, "DELETE FROM player_index WHERE player = 'ada'");
    ASK(fixture, AUDIT);
    assert_string_equal(fixture_listed(fixture, "differences", "kind"), "bad_index");
}

static void give_gems(struct fixture *fixture, int first, int end) {
    for (int i = first; i < end; i++) {
        char player[16], gem[16];
        text_format(player, sizeof player, "p%d", i % 5000);
        text_format(gem, sizeof gem, "g%d", i);
        fixture->now_ms = i;
        if (i < 5000) ADD(fixture, PLAYER, player, .id = player);
        stack_create(fixture, gem, "gem", 1, stashed(player, i / 5000));
        if (i % 100 == 99) fixture_commit(fixture);
    }
}

static void assert_gems_are_found(struct fixture *fixture, int count) {
    assert_int_equal(count_history(fixture, (struct query){.id = "p0"}), count);
    assert_int_equal(count_history(fixture, (struct query){.id = "p999"}), count);
    assert_audit_clean(fixture);
}

FIXTURE_TEST(a_batch_of_an_index_is_written_over_many_commits_and_survives_a_restart) {
    SQLITE_ONLY();
    static const char written[] =
        "SELECT (SELECT count(*) FROM ledger_index) || ' ' || indexed_through FROM bookkeeping";
    give_gems(fixture, 0, 8500);
    assert_string_equal(fixture_sql(fixture, "SELECT count(*) FROM player_index"), "1600");
    assert_gems_are_found(fixture, 2);
    fixture_open(fixture);
    give_gems(fixture, 8500, 17000);
    assert_string_equal(fixture_sql(fixture, written), "2800 0");
    assert_gems_are_found(fixture, 4);
    fixture_open(fixture);
    give_gems(fixture, 17000, 17100);
    assert_gems_are_found(fixture, 4);
    prune_before(fixture, 2000);
    assert_string_equal(fixture_sql(fixture, written), "14384 16384");
    assert_gems_are_found(fixture, 3);
}

FIXTURE_TEST(a_destroyed_stack_keeps_its_traits_when_its_start_is_pruned) {
    struct instance_record key = stack_create_with(
        fixture, (struct instance_record){
                     "key", "key", 3, {2, .vars = VARS({"cut", {7}})}, stashed("ada", 0)});
    fixture->now_ms = 5000;
    stack_destroy(fixture, &key, 1);
    stack_destroy(fixture, &key, 2);
    fixture_commit(fixture);
    prune_before(fixture, 2000);
    struct stack_fate fate;
    assert_true(store_find_fate(fixture->store, "key", &fate, &fixture->batch.arena));
    assert_true(fate.kind == FATE_DESTROYED && fate.stack.count == 2 &&
                fate.stack.traits.charges == 2);
    assert_true(vars_equal(fate.stack.traits.vars, VARS({"cut", {7}})));
}

FIXTURE_TEST(an_erasure_leaves_alone_what_the_next_holder_of_the_id_does) {
    play(fixture);
    REMOVE(fixture, PLAYER, player, .id = "bo");
    records_add(&fixture->batch,
                &(struct record){RECORD_ERASURE,
                                 .erasure = erasure_begin("erased-1", "bo", NULL, "Robin")});
    ADD(fixture, PLAYER, player, .id = "bo");
    stack_create(fixture, "new", "gem", 1, stashed("bo", 0));
    fixture_commit(fixture);

    int slices = 0;
    for (enum erase_progress progress = ERASE_GOING_ON; progress == ERASE_GOING_ON; slices++) {
        if (slices == 5) fixture_open(fixture);
        prune_before(fixture, TURNS);
        assert_true(store_erase_some(fixture->store, &progress));
    }
    assert_true(slices > TURNS / 1000);
    assert_int_equal(count_history(fixture, (struct query){.id = "bo"}), 1);
    assert_int_equal(count_history(fixture, (struct query){.id = "erased-1", .limit = 1000}),
                     TURNS);
    assert_audit_clean(fixture);

    /* So much does not fit one page of an export. */
    int events = 0;
    char after[64] = "";
    do {
        const cJSON *page =
            ASK(fixture, PLAYER_EXPORT, .id = "erased-1", .after = *after ? after : NULL);
        events += cJSON_GetArraySize(json_get(page, "events"));
        text_copy(after, sizeof after, json_text(page, "next", ""));
    } while (*after);
    assert_int_equal(events, TURNS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_history_is_whole_across_the_index_and_pruning),
        fixture_test(a_batch_of_an_index_is_written_over_many_commits_and_survives_a_restart),
        fixture_test(a_destroyed_stack_keeps_its_traits_when_its_start_is_pruned),
        fixture_test(an_erasure_leaves_alone_what_the_next_holder_of_the_id_does),
    };
    return cmocka_run_group_tests_name("store/players", tests, NULL, NULL);
}
