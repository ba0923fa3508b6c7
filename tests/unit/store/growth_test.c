/* What the running server asks of the store goes by indexes: counted in SQLite's own steps, it
 * costs the same however much else is stored. */
#include "base/text.h"
#include "store/sqlite/internal.h"
#include "unit/store/fixture.h"

static void add_bystanders(struct fixture *fixture, int count) {
    for (int i = 0; i < count; i++) {
        char id[16];
        text_format(id, sizeof id, "z%d", i);
        ADD(fixture, ROOM, room, id, "cave", id, id);
        ADD(fixture, OBJECT, object, .room = id, .id = id);
        ADD(fixture, PLAYER, player, .id = id, .guest = true, .seen_ms = 5000);
        ADD(fixture, FACT, fact, .player = id, .name = "score");
        ADD(fixture, FACT, fact, .room = id, .name = "alarm");
        ADD(fixture, TIMER, timer, .room = id, .name = "t", .due_ms = 5000);
        ADD(fixture, TIMER, timer, .player = id, .kind = TIMER_PLAYER, .name = "t");
        ADD(fixture, EMIT, emit, "alarm", .at_ms = 5000);
        balance_change(fixture, id, "gold", 0, 5);
        balance_change(fixture, id, id, 0, 5);
        char address[32];
        text_format(address, sizeof address, "guild/%s", id);
        ADD(fixture, FACT, fact, .name = "dues", .store = address);
        stack_create(fixture, address, "wire", 1, (struct location){PLACE_STORE, .store = address});
        ADD(fixture, RECEIPT, receipt, id, "key", 0, "ok", 5000);
        ADD(fixture, USE, use, .id = id, .at_ms = 5000);
        struct location ground = {PLACE_GROUND, NO_SLOT, .room = id, .object = id};
        struct instance_record stack = stack_create(fixture, id, "wire", 1, ground);
        if (i % 3 == 1) stack_move(fixture, &stack, stashed(id, 0));
        if (i % 3 == 2) stack_destroy(fixture, &stack, 1);
        char child[16];
        text_format(child, sizeof child, "in_z%d", i);
        if (stack.count) stack_create(fixture, child, "wire", 1, in_bag(&stack, NULL, 0));
    }
    fixture_commit(fixture);
}

static void prune(struct fixture *fixture, int64_t before_ms) {
    bool more;
    assert_true(store_prune(fixture->store, &(struct retention){1, 1, 1}, before_ms + 1, &more));
}

static int steps_with(int bystanders) {
    void *state;
    fixture_setup(&state);
    struct fixture *fixture = state;
    struct instance_record wire = stack_create(fixture, "a", "wire", 1, in_crate(0));
    struct instance_record key = stack_create_with(
        fixture, (struct instance_record){"key", "key", 1, {2}, in_bag(&wire, NULL, 0)});
    balance_change(fixture, "ada", "gold", 0, 5);
    ADD(fixture, RECEIPT, receipt, "ada", "oldest", 0, "ok", 1);
    ADD(fixture, RECEIPT, receipt, "ada", "old", 0, "ok", 1000);
    fixture->now_ms = 5000;
    add_bystanders(fixture, bystanders);
    prune(fixture, 2); /* Which files the receipts. */
    fixture_open(fixture);

    struct store *store = fixture->store;
    stack_destroy(fixture, &key, 1);
    stack_move(fixture, &wire, carried("ada", 0));
    REMOVE(fixture, OBJECT, object, .room = "hall", .id = "crate");
    REMOVE(fixture, PLAYER, player, .id = "bo");
    ADD(fixture, ROOM, room, .id = "brief", .layout = "cave");
    REMOVE(fixture, ROOM, room, .id = "brief");
    fixture_commit(fixture);
    prune(fixture, 2000);

    struct records *into = &fixture->batch;
    key_hash_vec hashes = {0};
    int owned;
    assert_true(
        store_load_player(store, "ada", into) && store_load_player(store, "z1", into) &&
        store_load_shared_store(store, "guild/z1", into) &&
        store_load_receipt(store, "z1", "key", into) &&
        store_load_key_hashes(store, "z1", &hashes) && store_find_room(store, "z1", "cave", into) &&
        store_find_due_rooms(store, 0, 2000, into) && store_find_occupied_rooms(store, into) &&
        store_find_stale_guests(store, 2000, into) && store_count_owned_rooms(store, "z1", &owned));
    VEC_FREE(hashes);

    int steps = 0;
    EACH(struct prepared, prepared, store->database.prepared)
        steps += sqlite3_stmt_status(sqlite_statement_of(prepared->statement),
                                     SQLITE_STMTSTATUS_VM_STEP, false);
    fixture_destroy(fixture);
    return steps;
}

TEST(ten_times_the_data_costs_no_more_steps) {
    int steps = steps_with(50);
    assert_true(steps > 0);
    assert_int_equal(steps_with(500), steps);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(ten_times_the_data_costs_no_more_steps)};
    return cmocka_run_group_tests_name("store/growth", tests, NULL, NULL);
}
