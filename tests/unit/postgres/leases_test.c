/* Each lease has one holder, who loads all that the last one saved. */
#include "unit/postgres/nodes.h"

#include <pthread.h>

static void release_hall(struct fixture *fixture, int64_t to) {
    ADD(fixture, LEASE, lease, LEASE_PLAYER, "ada", to);
    ADD(fixture, LEASE, lease, LEASE_ROOM, "hall", to);
    ADD(fixture, LEASE, lease, LEASE_GROUP, "hall", to);
}

static int64_t acquire_for(struct store *store, const char *room, int64_t offer_to) {
    struct lease_request request = {LEASE_ROOM, room, offer_to}, *requests = &request;
    assert_true(store_acquire(store, &requests, 1));
    return request.holder;
}

NODES_TEST(a_room_comes_with_its_group_and_players_or_not_at_all) {
    int64_t a = store_node(nodes->a), b = store_node(nodes->b);
    ADD(fixture, ROOM, room, "cellar", "cave", "hall");
    nodes_commit(nodes, nodes->c);
    assert_int_equal(acquire(nodes->a, LEASE_PLAYER, "ada"), a);
    assert_int_equal(acquire(nodes->a, LEASE_ROOM, "hall"), a);

    struct lease_request asked[] = {{LEASE_ROOM, "cellar"}, {LEASE_PLAYER, "bo"},
                                    {LEASE_PLAYER, "ada"},  {LEASE_ROOM, "unmade"},
                                    {LEASE_PLAYER, "bo"},   {LEASE_STORE, "hall"}};
    struct lease_request *requests[COUNT_OF(asked)];
    for (size_t i = 0; i < COUNT_OF(asked); i++) requests[i] = &asked[i];
    assert_true(store_acquire(nodes->b, requests, COUNT_OF(asked)));
    const int64_t holders[] = {a, b, a, b, b, b};
    for (size_t i = 0; i < COUNT_OF(asked); i++) assert_int_equal(asked[i].holder, holders[i]);
    assert_string_equal(nodes_leases(nodes), "group hall a, room hall a, room unmade b, "
                                             "player ada a, player bo b, store hall b");
}

NODES_TEST(only_the_holder_releases_and_closing_releases_all) {
    acquire(nodes->a, LEASE_ROOM, "hall");
    acquire(nodes->b, LEASE_KEY, "k");
    release_hall(fixture, 0);
    ADD(fixture, LEASE, lease, LEASE_KEY, "k", store_node(nodes->a));
    nodes_commit(nodes, nodes->c);
    assert_string_equal(nodes_leases(nodes), "group hall a, room hall a, player ada a, key k b");

    release_hall(fixture, 0);
    nodes_commit(nodes, nodes->a);
    assert_string_equal(nodes_leases(nodes), "key k b");
    store_close(nodes->b);
    nodes->b = NULL;
    assert_string_equal(nodes_leases(nodes), "");
}

NODES_TEST(an_offer_is_for_one_node_until_it_runs_out) {
    int64_t b = store_node(nodes->b), c = store_node(nodes->c);
    acquire(nodes->a, LEASE_ROOM, "hall");
    release_hall(fixture, b);
    nodes_commit(nodes, nodes->a);
    assert_int_equal(acquire(nodes->a, LEASE_PLAYER, "ada"), b);
    assert_int_equal(acquire(nodes->b, LEASE_ROOM, "hall"), b);
    assert_string_equal(nodes_leases(nodes), "group hall b, room hall b, player ada b");

    release_hall(fixture, store_node(nodes->a));
    nodes_commit(nodes, nodes->b);
    nodes_pass_ms(nodes, LEASE_OFFER_MS - 1);
    assert_int_equal(acquire(nodes->c, LEASE_ROOM, "hall"), store_node(nodes->a));
    nodes_pass_ms(nodes, 1);
    assert_int_equal(acquire(nodes->c, LEASE_ROOM, "hall"), c);
}

NODES_TEST(what_is_free_may_be_offered_to_a_node_that_lives) {
    int64_t a = store_node(nodes->a), b = store_node(nodes->b);
    assert_int_equal(acquire_for(nodes->a, "hall", b), b);
    assert_string_equal(nodes_leases(nodes), "group hall b?, room hall b?, player ada b?");
    assert_int_equal(acquire_for(nodes->b, "hall", a), b);

    store_close(nodes->b);
    nodes->b = NULL;
    assert_int_equal(acquire_for(nodes->a, "hall", b), a);
    ADD(fixture, LEASE, lease, LEASE_ROOM, "hall", b);
    nodes_commit(nodes, nodes->a);
    assert_int_equal(acquire_for(nodes->a, "hall", store_node(nodes->c)), a);
}

NODES_TEST(the_last_record_of_a_lease_holds) {
    int64_t a = store_node(nodes->a), b = store_node(nodes->b);
    ADD(fixture, LEASE, lease, LEASE_PLAYER, "offered", a);
    ADD(fixture, LEASE, lease, LEASE_PLAYER, "released", a);
    ADD(fixture, LEASE, lease, LEASE_PLAYER, "kept", a);
    ADD(fixture, LEASE, lease, LEASE_PLAYER, "released", 0);
    ADD(fixture, LEASE, lease, LEASE_PLAYER, "offered", b);
    nodes_commit(nodes, nodes->a);
    assert_string_equal(nodes_leases(nodes), "player kept a, player offered b?");

    ADD(fixture, LEASE, lease, LEASE_PLAYER, "kept", b);
    assert_false(store_commit(nodes->b, &fixture->batch));
    assert_non_null(strstr(store_error(nodes->b), "leased to another node"));
}

NODES_TEST(a_release_that_is_sent_again_frees_nothing_more) {
    acquire(nodes->a, LEASE_JOB, "content");
    ADD(fixture, LEASE, lease, LEASE_JOB, "content", 0);
    faulty_link_fail_next(nodes->link, LINK_DELAY);
    nodes_commit(nodes, nodes->a);
    acquire(nodes->a, LEASE_JOB, "content");
    faulty_link_deliver(nodes->link);
    assert_string_equal(nodes_leases(nodes), "job content a");
}

NODES_TEST(an_acquisition_that_is_sent_again_takes_only_what_its_node_is_told) {
    faulty_link_fail_next(nodes->link, LINK_LOSE_REPLY);
    assert_int_equal(acquire(nodes->a, LEASE_PLAYER, "bo"), store_node(nodes->a));

    acquire(nodes->b, LEASE_ROOM, "hall");
    faulty_link_fail_next(nodes->link, LINK_DELAY);
    assert_int_equal(acquire(nodes->a, LEASE_ROOM, "hall"), store_node(nodes->b));
    release_hall(fixture, 0);
    nodes_commit(nodes, nodes->b);
    faulty_link_deliver(nodes->link);
    assert_string_equal(nodes_leases(nodes), "player bo a");
}

static const char *unleased(struct fixture *fixture, struct store *store, int most) {
    struct records found = {0};
    assert_true(store_find_unleased_rooms(store, 100, most, &found));
    *fixture->text = '\0';
    EACH(const struct record, record, found.list) strncat(fixture->text, record->room.id, 1);
    records_free(&found);
    return fixture->text;
}

NODES_TEST(rooms_that_need_a_node_are_found_by_one_that_could_take_them) {
    ADD(fixture, ROOM, room, "due", "cave", "hall");
    ADD(fixture, TIMER, timer, "due", .name = "t", .due_ms = 100);
    ADD(fixture, ROOM, room, "later", "cave", "later");
    ADD(fixture, TIMER, timer, "later", .name = "t", .due_ms = 101);
    ADD(fixture, ROOM, room, "occupied", "cave", "occupied");
    ADD(fixture, PLAYER, player, .id = "cy", .room = "occupied");
    nodes_commit(nodes, nodes->c);
    assert_string_equal(unleased(fixture, nodes->a, 9), "dho");
    assert_string_equal(unleased(fixture, nodes->a, 2), "dh");
    acquire(nodes->a, LEASE_ROOM, "hall");
    assert_string_equal(unleased(fixture, nodes->a, 9), "do");
    assert_string_equal(unleased(fixture, nodes->b, 9), "o");
}

static void let_b_hold_the_hall(struct nodes *nodes) {
    assert_string_equal(unleased(nodes->fixture, nodes->a, 9), "h");
    acquire(nodes->b, LEASE_ROOM, "hall");
    assert_string_equal(unleased(nodes->fixture, nodes->a, 9), "");
}

NODES_TEST(an_occupied_room_is_found_however_it_lost_its_lease) {
    let_b_hold_the_hall(nodes);
    release_hall(fixture, 0);
    nodes_commit(nodes, nodes->b);
    let_b_hold_the_hall(nodes);
    for (int tidied = 0; tidied < 2; tidied++) {
        release_hall(fixture, store_node(nodes->c));
        nodes_commit(nodes, nodes->b);
        assert_string_equal(unleased(fixture, nodes->a, 9), "");
        nodes_pass_ms(nodes, LEASE_OFFER_MS + 1);
        if (tidied) assert_sql(nodes, "SELECT tidy_up(32); SELECT count(*) FROM leases", "0");
        let_b_hold_the_hall(nodes);
    }
    nodes_pass_ms(nodes, NODE_EXPIRY_MS);
    assert_true(store_take_over(nodes->a, store_node(nodes->b)));
    assert_string_equal(unleased(fixture, nodes->a, 9), "h");
}

enum { TURNS = 60 };

/* Takes ada, with whatever room she is in, adds one to her count, and moves her in or out of the
 * hall. Each thread asks for the two in its own order. */
static void *take_turns(void *store) {
    struct records records = {0};
    int64_t me = store_node(store);
    bool sound = true;
    for (int turns = 0; sound && turns < TURNS; records_clear(&records)) {
        struct lease_request ada = {LEASE_PLAYER, "ada"}, hall = {LEASE_ROOM, "hall"};
        struct lease_request *requests[] = {me % 2 ? &ada : &hall, me % 2 ? &hall : &ada};
        sound = store_acquire(store, requests, 2);
        if (sound && ada.holder == me && hall.holder == me) {
            sound = store_load_player(store, "ada", &records);
            EACH(struct record, record, records.list) {
                if (record->kind == RECORD_ROOM) *record = (struct record){RECORD_NODE};
                if (record->kind != RECORD_PLAYER) continue;
                record->player.seen_ms++;
                record->player.room = record->player.room ? NULL : "hall";
            }
            turns++;
        }
        for (enum lease_kind kind = LEASE_GROUP; kind <= LEASE_PLAYER; kind++)
            records_add(&records,
                        &(struct record){RECORD_LEASE,
                                         .lease = {kind, kind == LEASE_PLAYER ? "ada" : "hall"}});
        sound = sound && store_commit(store, &records);
    }
    records_free(&records);
    return sound ? NULL : store;
}

NODES_TEST(nodes_that_race_for_a_moving_player_lose_no_update) {
    struct store *stores[] = {nodes->a, nodes->b, nodes->c};
    pthread_t threads[COUNT_OF(stores)];
    void *failed[COUNT_OF(stores)];
    for (size_t i = 0; i < COUNT_OF(stores); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, take_turns, stores[i]), 0);
    for (size_t i = 0; i < COUNT_OF(stores); i++) pthread_join(threads[i], &failed[i]);
    for (size_t i = 0; i < COUNT_OF(stores); i++)
        if (failed[i]) fail_msg("%s", store_error(failed[i]));
    assert_int_equal(atoi(test_database_run(nodes->observer,
                                            "SELECT seen_ms - 7 FROM players WHERE id = 'ada'")),
                     COUNT_OF(stores) * TURNS);
    assert_string_equal(nodes_leases(nodes), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        nodes_test(a_room_comes_with_its_group_and_players_or_not_at_all),
        nodes_test(only_the_holder_releases_and_closing_releases_all),
        nodes_test(an_offer_is_for_one_node_until_it_runs_out),
        nodes_test(what_is_free_may_be_offered_to_a_node_that_lives),
        nodes_test(the_last_record_of_a_lease_holds),
        nodes_test(a_release_that_is_sent_again_frees_nothing_more),
        nodes_test(an_acquisition_that_is_sent_again_takes_only_what_its_node_is_told),
        nodes_test(rooms_that_need_a_node_are_found_by_one_that_could_take_them),
        nodes_test(an_occupied_room_is_found_however_it_lost_its_lease),
        nodes_test(nodes_that_race_for_a_moving_player_lose_no_update),
    };
    return cmocka_run_group_tests_name("postgres/leases", tests, NULL, NULL);
}
