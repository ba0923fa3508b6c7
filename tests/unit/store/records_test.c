/* What is committed is what is loaded. */
#include "base/text.h"

#include "unit/store/fixture.h"
#include <sys/stat.h>

static struct records loaded;

static struct records *fresh(void) {
    records_free(&loaded);
    return &loaded;
}

/* A letter for each record: room, player, object, instance, fact, timer. */
static const char *loaded_kinds(void) {
    static char letters[64];
    size_t count = 0;
    EACH(const struct record, record, loaded.list)
        letters[count++] = "rpoift........"[record->kind];
    letters[count] = '\0';
    return letters;
}

static void assert_vec3(struct vec3 actual, double x, double y, double z) {
    assert_true(actual.x == x && actual.y == y && actual.z == z);
}

FIXTURE_TEST(a_room_comes_back_with_every_field) {
    /* Children first: references need hold only at the end. */
    ADD(fixture, TIMER, timer, "den", TIMER_REJOIN, "cy", 77, "[]", "door", "cy", "bo");
    ADD(fixture, FACT, fact, NULL, "den", "door", FACT_COOLDOWN, "pry", 1.7e12);
    ADD(fixture, FACT, fact, NULL, "den", NULL, FACT_VAR, "alarm", 0.1);
    ADD(fixture, FACT, fact, "cy", NULL, NULL, FACT_DRAWS, "", 3);
    ADD(fixture, INSTANCE, instance, "i1", "lamp", 2, {0, true},
        {PLACE_GROUND, NO_SLOT, NULL, NULL, "den", "door"});
    ADD(fixture, INSTANCE, instance, "i2", "wire", 5, {-1}, carried("cy", 3));
    ADD(fixture, OBJECT, object, "den", "door", ORIGIN_SPAWNED, PRESENCE_WITHDRAWN, "{}", "open",
        false, true, {1, 2, 1.0 / 3}, 90, 11, "bo");
    ADD(fixture, PLAYER, player, "cy", "Cý", true, "den", {4, 5, 6}, {0, 0, -1}, NO_SLOT,
        {"cellar", "stairs", true, {7, 8, 9}}, 12);
    ADD(fixture, ROOM, room, "den", "cave", "party", "cy", true, UINT64_MAX - 1, 13);
    fixture_commit(fixture);
    fixture_open(fixture);

    assert_true(store_load_room(fixture->store, "den", fresh()));
    assert_string_equal(loaded_kinds(), "rpoiiffft");
    const struct record *at = loaded.list.at;
    const struct room_record *room = &at[0].room;
    assert_true(text_equal(room->id, "den") && text_equal(room->layout, "cave"));
    assert_true(text_equal(room->group, "party") && text_equal(room->owner, "cy"));
    assert_true(room->on_demand && room->seed == UINT64_MAX - 1 && room->created_ms == 13);

    const struct player_record *player = &at[1].player;
    assert_true(text_equal(player->name, "Cý") && player->guest && text_equal(player->room, "den"));
    assert_true(player->selected == NO_SLOT && player->seen_ms == 12 && player->travel.has_pos);
    assert_true(text_equal(player->travel.layout, "cellar") &&
                text_equal(player->travel.spawn, "stairs"));
    assert_vec3(player->pos, 4, 5, 6);
    assert_vec3(player->look, 0, 0, -1);
    assert_vec3(player->travel.pos, 7, 8, 9);

    const struct object_record *object = &at[2].object;
    assert_true(object->origin == ORIGIN_SPAWNED && object->presence == PRESENCE_WITHDRAWN);
    assert_true(text_equal(object->placed, "{}"));
    assert_true(text_equal(object->state, "open") && !object->enabled && object->moved);
    assert_true(object->yaw_deg == 90 && object->created_ms == 11);
    assert_string_equal(object->added_by, "bo");
    assert_vec3(object->pos, 1, 2, 1.0 / 3);

    const struct instance_record *lamp = &at[3].instance, *wire = &at[4].instance;
    assert_true(text_equal(lamp->item, "lamp") && lamp->count == 2 && !lamp->traits.charges &&
                lamp->traits.activated);
    assert_true(lamp->location.type == PLACE_GROUND && lamp->location.slot == NO_SLOT);
    assert_true(text_equal(lamp->location.object, "door") && !lamp->location.player);
    assert_true(wire->traits.charges == CHARGES_UNLIMITED && wire->location.slot == 3);
    assert_true(text_equal(wire->location.section, "quick") && !wire->location.room);

    assert_true(!at[5].fact.object && at[5].fact.kind == FACT_VAR && at[5].fact.value == 0.1);
    assert_true(text_equal(at[6].fact.object, "door") && at[6].fact.value == 1.7e12);
    assert_true(text_equal(at[7].fact.player, "cy") && text_equal(at[7].fact.name, ""));

    const struct timer_record *timer = &at[8].timer;
    assert_true(timer->kind == TIMER_REJOIN && timer->due_ms == 77 &&
                text_equal(timer->actions, "[]"));
    assert_true(text_equal(timer->object, "door") && text_equal(timer->player, "cy") &&
                text_equal(timer->target, "bo"));
}

FIXTURE_TEST(a_player_comes_alone_or_with_their_room) {
    stack_create(fixture, "a", "wire", 1, stashed("ada", 0));
    stack_create(fixture, "b", "wire", 1, stashed("bo", 0));
    ADD(fixture, FACT, fact, .player = "bo", .name = "score");
    fixture_commit(fixture);

    assert_true(store_load_player(fixture->store, "ada", fresh()));
    assert_string_equal(loaded_kinds(), "rpoi");
    assert_true(store_load_player(fixture->store, "bo", fresh()));
    assert_string_equal(loaded_kinds(), "pif");
    assert_true(store_load_player(fixture->store, "nobody", fresh()));
    assert_true(store_load_room(fixture->store, "nowhere", &loaded));
    assert_string_equal(loaded_kinds(), "");
}

FIXTURE_TEST(a_swap_passes_through_a_shared_slot) {
    struct instance_record a = stack_create(fixture, "a", "wire", 1, carried("bo", 0));
    struct instance_record b = stack_create(fixture, "b", "lamp", 1, carried("bo", 1));
    fixture_commit(fixture);
    stack_move(fixture, &a, carried("bo", 1));
    stack_move(fixture, &b, carried("bo", 0));
    fixture_commit(fixture);
    ASK(fixture, INSTANCES, .id = "b");
    assert_json(json_get(cJSON_GetArrayItem(json_get(fixture->answer, "data"), 0), "place"),
                "{'type': 'carried', 'section': 'quick', 'slot': 0}");
    assert_audit_clean(fixture);
}

FIXTURE_TEST(an_instance_s_history_is_whole_across_commits_of_many_others) {
    struct instance_record lamp = stack_create(fixture, "lamp", "lamp", 1, carried("bo", 0));
    fixture_commit(fixture);
    stack_move(fixture, &lamp, carried("bo", 1));
    for (int i = 0; i < 1000; i++) {
        char id[16];
        text_format(id, sizeof id, "wire_%d", i);
        stack_create(fixture, id, "wire", 1, stashed("ada", i));
    }
    fixture_commit(fixture);
    stack_destroy(fixture, &lamp, 1);
    fixture_commit(fixture);
    ASK(fixture, HISTORY, .id = "lamp");
    assert_string_equal(fixture_listed(fixture, "data", "kind"), "create move destroy");
    assert_audit_clean(fixture);
}

FIXTURE_TEST(small_commits_are_checkpointed_long_before_the_log_is_full) {
    SQLITE_ONLY();
    struct instance_record lamp = stack_create(fixture, "lamp", "lamp", 1, carried("bo", 0));
    for (int i = 1; i <= 400; i++) {
        stack_move(fixture, &lamp, i % 2 ? in_crate(0) : carried("bo", 0));
        fixture_commit(fixture);
    }
    struct stat log;
    assert_int_equal(stat(fixture_path(fixture, "latch.db-wal"), &log), 0);
    assert_in_range(log.st_size, 1, 2 << 20);
}

FIXTURE_TEST(a_checkpoint_comes_after_the_commit_that_makes_it_due) {
    SQLITE_ONLY();
    struct stat before, committed, folded;
    assert_int_equal(stat(fixture_path(fixture, "latch.db"), &before), 0);
    memset(fixture->text, 'x', sizeof fixture->text - 1);
    for (int i = 0; i < 5000; i++) ADD(fixture, RECEIPT, receipt, "ada", "k", 0, fixture->text, 1);
    fixture_commit(fixture);
    assert_int_equal(stat(fixture_path(fixture, "latch.db"), &committed), 0);
    store_maintain(fixture->store);
    assert_int_equal(stat(fixture_path(fixture, "latch.db"), &folded), 0);
    assert_int_equal(committed.st_size, before.st_size);
    assert_true(folded.st_size > 16 << 20);
}

FIXTURE_TEST(a_room_can_go_before_what_is_in_it) {
    struct instance_record wire = stack_create(fixture, "a", "wire", 4, in_crate(0));
    ADD(fixture, TIMER, timer, .room = "hall", .name = "t");
    ADD(fixture, FACT, fact, .room = "hall", .name = "alarm");
    fixture_commit(fixture);

    REMOVE(fixture, ROOM, room, .id = "hall");
    REMOVE(fixture, OBJECT, object, .room = "hall", .id = "crate");
    REMOVE(fixture, OBJECT, object, .room = "hall", .id = "never_saved");
    REMOVE(fixture, INSTANCE, instance, .id = "never_saved");
    REMOVE(fixture, TIMER, timer, .room = "hall", .name = "t");
    REMOVE(fixture, FACT, fact, .room = "hall", .name = "alarm");
    stack_destroy(fixture, &wire, 4);
    ADD(fixture, PLAYER, player, .id = "ada");
    fixture_commit(fixture);
    assert_true(store_load_room(fixture->store, "hall", fresh()));
    assert_string_equal(loaded_kinds(), "");
    assert_audit_clean(fixture);
}

FIXTURE_TEST(a_batch_that_breaks_a_rule_saves_nothing) {
    const struct {
        struct record record;
        const char *cause;
    } cases[] = {
        {{RECORD_INSTANCE, .instance = {"x", "wire", 1, .location = stashed("bo", NO_SLOT)}},
         "exactly_one_place"},
        {{RECORD_INSTANCE, .instance = {"x", "wire", 0, .location = stashed("bo", 1)}}, "count"},
        {{RECORD_INSTANCE, .instance = {"x", "wire", 1}}, "place"},
        {{RECORD_ROOM, .room = {"hall", "cave"}}, "rooms"},
        {{RECORD_LEDGER, .ledger = {LEDGER_MOVE, "x", NULL, "wire", 1, .cause = "test"}},
         "both_ends"},
        {{RECORD_ADMIN_LOG, true, .admin_log.at_ms = 1}, "cannot be deleted"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stack_create(fixture, "good", "wire", 1, stashed("bo", 0));
        records_add(&fixture->batch, &cases[i].record);
        assert_commit_fails(fixture, cases[i].cause);
        assert_string_equal(fixture_sql(fixture, "SELECT count(*) FROM instances, rooms"), "0");
        assert_string_equal(fixture_sql(fixture, "SELECT count(*) FROM ledger"), "0");
    }
}

FIXTURE_TEST(an_instance_needs_its_player) {
    stack_create(fixture, "x", "wire", 1, stashed("ghost", 0));
    assert_broken_reference(fixture, "instances names a row of players", "no_holder");
}

FIXTURE_TEST(a_room_cannot_go_without_what_is_in_it) {
    REMOVE(fixture, ROOM, room, .id = "hall");
    assert_broken_reference(fixture, "a row of rooms", "broken_reference");
}

FIXTURE_TEST(the_last_record_of_each_row_holds) {
    ADD(fixture, PLAYER, player, .id = "bo", .login = "robin");
    fixture_commit(fixture);
    REMOVE(fixture, ROOM, room, .id = "hall");
    ADD(fixture, ROOM, room, "hall", "cave");
    REMOVE(fixture, ROOM, room, .id = "hall");
    ADD(fixture, ROOM, room, "hall", "vault");
    REMOVE(fixture, OBJECT, object, .room = "hall", .id = "crate");
    ADD(fixture, OBJECT, object, .room = "hall", .id = "crate", .state = "open");
    ADD(fixture, FACT, fact, .room = "hall", .name = "brief");
    REMOVE(fixture, FACT, fact, .room = "hall", .name = "brief");
    ADD(fixture, FACT, fact, .room = "hall", .object = "crate", .name = "brief", .value = 1);
    ADD(fixture, FACT, fact, .room = "hall", .object = "crate", .name = "brief", .value = 2);
    ADD(fixture, PLAYER, player, .id = "bo");
    ADD(fixture, PLAYER, player, .id = "ada", .room = "hall", .login = "robin");
    ADD(fixture, PLAYER, player, .id = "bo", .seen_ms = 1);
    fixture_commit(fixture);

    assert_true(store_load_room(fixture->store, "hall", fresh()));
    assert_string_equal(loaded_kinds(), "rpof");
    assert_string_equal(loaded.list.at[0].room.layout, "vault");
    assert_string_equal(loaded.list.at[1].player.login, "robin");
    assert_string_equal(loaded.list.at[2].object.state, "open");
    assert_true(loaded.list.at[3].fact.value == 2);
}

FIXTURE_TEST(content_and_access_come_back) {
    assert_true(store_load_content(fixture->store, fresh()) && !loaded.list.count);
    ADD(fixture, REVISION, revision, 1, 10, "ada", "{}", "{\"format\":1}");
    ADD(fixture, REVISION, revision, 2, 20, "bo", "{}", "{\"items\":[]}");
    ADD(fixture, ACCOUNT, account, "ada", ROLE_VIEWER, "old", 1);
    ADD(fixture, ACCOUNT, account, "ada", ROLE_DESIGNER, "new", 1);
    ADD(fixture, CREDENTIAL, credential, "c1", CREDENTIAL_SESSION, "ada", ROLE_ADMIN, "hash", 2, 3);
    ADD(fixture, CREDENTIAL, credential, "c2", CREDENTIAL_API_KEY, "ci", ROLE_ADMIN, "other", 2, 0);
    REMOVE(fixture, CREDENTIAL, credential, .id = "c2");
    fixture_commit(fixture);

    assert_true(store_load_content(fixture->store, fresh()) &&
                store_load_access(fixture->store, &loaded));
    assert_int_equal(loaded.list.count, 3);
    const struct record *at = loaded.list.at;
    assert_true(at[0].revision.number == 2 && text_equal(at[0].revision.pack, "{\"items\":[]}"));
    assert_true(at[1].account.role == ROLE_DESIGNER &&
                text_equal(at[1].account.password_hash, "new"));
    assert_true(at[2].credential.kind == CREDENTIAL_SESSION && at[2].credential.expires_ms == 3);
    assert_string_equal(at[2].credential.secret_hash, "hash");
}

FIXTURE_TEST(rooms_and_guests_are_found) {
    ADD(fixture, ROOM, room, "a_newer", "cave", "party", "bo", .created_ms = 2);
    ADD(fixture, ROOM, room, "older", "cave", "party", "bo", .created_ms = 1);
    ADD(fixture, TIMER, timer, "older", .name = "one", .due_ms = 100);
    ADD(fixture, TIMER, timer, "older", .name = "two", .due_ms = 100);
    ADD(fixture, TIMER, timer, "hall", .name = "one", .due_ms = 50);
    ADD(fixture, PLAYER, player, .id = "playing", .guest = true, .room = "hall");
    ADD(fixture, PLAYER, player, .id = "member");
    fixture_commit(fixture);

    int owned;
    assert_true(store_count_owned_rooms(fixture->store, "bo", &owned) && owned == 2);
    assert_true(store_find_room(fixture->store, "party", "cave", fresh()));
    assert_true(store_find_room(fixture->store, "party", "station", &loaded));
    assert_true(store_find_due_rooms(fixture->store, 50, 100, &loaded));
    assert_true(store_find_occupied_rooms(fixture->store, &loaded));
    assert_true(store_find_stale_guests(fixture->store, 9, &loaded));
    assert_true(store_find_stale_guests(fixture->store, 10, &loaded));
    assert_string_equal(loaded_kinds(), "rrrp");
    assert_string_equal(loaded.list.at[0].room.id, "older");
    assert_string_equal(loaded.list.at[1].room.id, "older");
    assert_string_equal(loaded.list.at[2].room.id, "hall");
    assert_string_equal(loaded.list.at[3].player.id, "bo");
}

static const char *copy_found(struct fixture *fixture) {
    fixture_commit(fixture);
    assert_true(store_find_room(fixture->store, "party", "cave", fresh()));
    return loaded.list.at->room.id;
}

FIXTURE_TEST(the_oldest_copy_with_players_comes_before_the_oldest) {
    ADD(fixture, ROOM, room, "a", "cave", "party", .created_ms = 3);
    ADD(fixture, ROOM, room, "b", "cave", "party", .created_ms = 2);
    ADD(fixture, ROOM, room, "d", "cave", "party", .created_ms = 1);
    ADD(fixture, ROOM, room, "c", "cave", "party", .created_ms = 1);
    assert_string_equal(copy_found(fixture), "c");
    ADD(fixture, PLAYER, player, .id = "cy", .room = "a");
    assert_string_equal(copy_found(fixture), "a");
    ADD(fixture, PLAYER, player, .id = "di", .room = "b");
    assert_string_equal(copy_found(fixture), "b");
}

FIXTURE_TEST(every_kind_of_timer_comes_back) {
    for (enum timer_kind kind = TIMER_ACTIONS; kind <= TIMER_PLAYER; kind++)
        ADD(fixture, TIMER, timer, "hall", kind, "t", .player = "ada");
    fixture_commit(fixture);
    assert_true(store_load_room(fixture->store, "hall", fresh()));
    unsigned kinds = 0;
    EACH(const struct record, record, loaded.list)
        if (record->kind == RECORD_TIMER) kinds |= 1U << record->timer.kind;
    assert_int_equal(kinds, (2U << TIMER_PLAYER) - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_room_comes_back_with_every_field),
        fixture_test(a_player_comes_alone_or_with_their_room),
        fixture_test(a_swap_passes_through_a_shared_slot),
        fixture_test(an_instance_s_history_is_whole_across_commits_of_many_others),
        fixture_test(small_commits_are_checkpointed_long_before_the_log_is_full),
        fixture_test(a_checkpoint_comes_after_the_commit_that_makes_it_due),
        fixture_test(a_room_can_go_before_what_is_in_it),
        fixture_test(a_batch_that_breaks_a_rule_saves_nothing),
        fixture_test(an_instance_needs_its_player),
        fixture_test(a_room_cannot_go_without_what_is_in_it),
        fixture_test(the_last_record_of_each_row_holds),
        fixture_test(content_and_access_come_back),
        fixture_test(rooms_and_guests_are_found),
        fixture_test(the_oldest_copy_with_players_comes_before_the_oldest),
        fixture_test(every_kind_of_timer_comes_back),
    };
    int failed = cmocka_run_group_tests_name("store/records", tests, NULL, NULL);
    records_free(&loaded);
    return failed;
}
