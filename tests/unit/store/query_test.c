/* Each question in model/query.h but the audit and backups. */
#include "base/text.h"
#include "protocol/info.h"
#include "store/sqlite/internal.h"
#include "unit/store/fixture.h"

static const cJSON *element(struct fixture *fixture, int index) {
    return cJSON_GetArrayItem(json_get(fixture->answer, "data"), index);
}

#define assert_lists(fixture, member, expected)                                                    \
    assert_string_equal(fixture_listed(fixture, "data", member), expected)

/* The list is the same whole, and in pages of one and of two. */
static void assert_pages(struct fixture *fixture, struct query query, const char *member,
                         const char *expected) {
    for (query.limit = 0; query.limit <= 2; query.limit++) {
        struct buffer all = {0};
        query.after = NULL;
        do {
            fixture_ask(fixture, query);
            buffer_format(&all, "%s%s", all.size ? " " : "",
                          fixture_listed(fixture, "data", member));
            query.after = json_text(fixture->answer, "next", NULL);
        } while (query.after && all.size < 1000);
        assert_string_equal(buffer_text(&all), expected);
        buffer_free(&all);
    }
}

#define PAGES(fixture, member, expected, KIND, ...)                                                \
    assert_pages(fixture, (struct query){.kind = QUERY_##KIND, __VA_ARGS__}, member, expected)

FIXTURE_TEST(rooms_and_players_are_listed_and_searched) {
    ADD(fixture, ROOM, room, "den", "cave", "party", "bo", true, 99, 6);
    ADD(fixture, PLAYER, player, .id = "é %|\"", .name = "Robert", .room = "hall");
    fixture_commit(fixture);

    PAGES(fixture, "id", "den hall", ROOMS, );
    PAGES(fixture, "player_count", "2", ROOMS, .layout = "station");
    PAGES(fixture, "id", "den", ROOMS, .search = "EN");
    assert_json(element(fixture, 0),
                "{'id': 'den', 'layout': 'cave', 'group': 'party', 'owner': 'bo',"
                " 'on_demand': true, 'created_ms': 6, 'player_count': 0}");
    PAGES(fixture, "id", "ada bo é %|\"", PLAYERS, );
    PAGES(fixture, "name", "Robin Robert", PLAYERS, .search = "rob");
    PAGES(fixture, "name", "Robert", PLAYERS, .search = "%");
    PAGES(fixture, "name", "Ada Robert", PLAYERS, .room = "hall");
    assert_json(ASK(fixture, PLAYERS, .search = "bo"),
                "{'data': [{'id': 'bo', 'name': 'Robin', 'guest': true, 'room': null, 'seen_ms': "
                "9, 'online': false}], 'next': null}");
}

FIXTURE_TEST(a_search_ignores_case_and_accents_and_fills_its_pages) {
    static const char *const names[] = {"Ölaf",         "STRASSE", "Straße", "Élodie",
                                        "E\u0301LODIE", "Ｅlo",    "Σοφία",  "小明"};
    for (int i = 0; i < 1200; i++) {
        const char *id = arena_format(&fixture->batch.arena, "p%04d", i);
        ADD(fixture, PLAYER, player, .id = id, .name = i % 150 ? "Åsa" : names[i / 150]);
    }
    stack_create(fixture, "a", "wire", 1, (struct location){PLACE_STORE, .store = "bank/Åsa"});
    stack_create(fixture, "b", "wire", 1, (struct location){PLACE_STORE, .store = "bank/Émile"});
    fixture_commit(fixture);
    PAGES(fixture, "id", "p0450 p0600 p0750", PLAYERS, .search = "ÉLO");
    PAGES(fixture, "id", "p0150 p0300", PLAYERS, .search = "aß");
    PAGES(fixture, "id", "p0900", PLAYERS, .search = "ΣΟΦΙΑ");
    PAGES(fixture, "id", "p1050", PLAYERS, .search = "明");
    PAGES(fixture, "id", "", PLAYERS, .search = "_");
    PAGES(fixture, "key", "Émile", STORE_KEYS, .id = "bank", .search = "emi");
}

FIXTURE_TEST(instances_are_listed_counted_and_weighed_for_an_edit) {
    stack_create(fixture, "a", "wire", 3, in_crate(2));
    stack_create(fixture, "b", "wire", 4, stashed("bo", 0));
    stack_create(fixture, "c", "lamp", 1, carried("bo", 0));
    stack_create(fixture, "d", "wire", 5, carried("ada", 1));
    ADD(fixture, ROOM, room, .id = "den", .layout = "cave");
    ADD(fixture, OBJECT, object, "den", "x", ORIGIN_SPAWNED,
        .placed = "{\"interactable\":\"corpse\"}");
    fixture_commit(fixture);

    PAGES(fixture, "id", "a b c d", INSTANCES, );
    PAGES(fixture, "id", "a b d", INSTANCES, .item = "wire");
    PAGES(fixture, "id", "b c", INSTANCES, .player = "bo");
    PAGES(fixture, "id", "b", INSTANCES, .player = "bo", .item = "wire");
    PAGES(fixture, "id", "", INSTANCES, .id = "a", .player = "bo");
    PAGES(fixture, "id", "a", INSTANCES, .room = "hall");
    assert_json(json_get(element(fixture, 0), "place"),
                "{'type': 'container', 'object': 'crate', 'slot': 2}");
    assert_null(json_get(element(fixture, 0), "player"));
    assert_string_equal(fixture_listed(fixture, "data", "room"), "hall");
    assert_string_equal(fixture_listed(fixture, "data", "item"), "wire");
    assert_string_equal(fixture_listed(fixture, "data", "count"), "3");
    assert_json(json_get(element(fixture, 0), "charges"), "-1");
    assert_json(json_get(element(fixture, 0), "activated"), "false");
    PAGES(fixture, "count", "1 12", ITEM_COUNTS, );
    assert_json(element(fixture, 1), "{'item': 'wire', 'instances': 3, 'count': 12}");

    const char *wire = "wire", *station = "station", *corpse = "corpse";
    assert_json(ASK(fixture, IMPACT, ), "{'instances': 0, 'players': 0, 'rooms': 0}");
    assert_json(ASK(fixture, IMPACT, .items = {&wire, 1}, .layouts = {&station, 1}),
                "{'instances': 3, 'players': 2, 'rooms': 1}");
    assert_json(ASK(fixture, IMPACT, .layouts = {&station, 1}, .interactables = {&corpse, 1}),
                "{'instances': 0, 'players': 0, 'rooms': 2}");
}

FIXTURE_TEST(revisions_the_log_and_icons_are_read) {
    for (int number = 8; number <= 11; number++) {
        ADD(fixture, REVISION, revision, number, 20, "ada", "{\"rules\":true}", "{\"format\":1}");
        ADD(fixture, ADMIN_LOG, admin_log, number, "ada", "PUT /rules", number == 8 ? "[1]" : NULL);
    }
    ADD(fixture, ICON, icon, "dot", "image/png", "a\0b", 3);
    fixture_commit(fixture);

    PAGES(fixture, "revision", "11 10 9 8", REVISIONS, );
    assert_json(element(fixture, 1),
                "{'revision': 8, 'at_ms': 20, 'author': 'ada', 'changes': {'rules': true}}");
    assert_json(ASK(fixture, REVISION, .revision = 9),
                "{'revision': 9, 'at_ms': 20, 'author': 'ada', 'changes': {'rules': true}, 'pack': "
                "{'format': 1}}");
    assert_true(!ASK(fixture, REVISION, .revision = 7) &&
                fixture->refusal.reason == REASON_NOT_FOUND);
    PAGES(fixture, "at_ms", "11 10 9 8", ADMIN_LOG, );
    assert_json(element(fixture, 0),
                "{'at_ms': 9, 'actor': 'ada', 'action': 'PUT /rules', 'detail': null}");
    assert_json(json_get(element(fixture, 1), "detail"), "[1]");

    struct answer answer = {0};
    store_query(&fixture->options, &(struct query){QUERY_ICON, .id = "dot"}, &answer);
    const struct icon_record *icon = &answer.rows.at->record.icon;
    assert_string_equal(icon->media_type, "image/png");
    assert_int_equal(icon->size, 3);
    assert_memory_equal(icon->bytes, "a\0b", 3);
    answer_free(&answer);
    assert_true(!ASK(fixture, ICON, .id = "none") && fixture->refusal.reason == REASON_NOT_FOUND);
}

FIXTURE_TEST(a_cursor_from_elsewhere_is_refused) {
    char *players = mem_text(json_text(ASK(fixture, PLAYERS, .limit = 1), "next", NULL));
    const char *cursors[] = {
        players, "", "g", "g6", "gzz", "0123456789abcdef-", "0123456789abcdef-1x"};
    for (size_t i = 0; i < COUNT_OF(cursors); i++) {
        assert_true(!ASK(fixture, ROOMS, .after = cursors[i]) &&
                    fixture->refusal.reason == REASON_BAD_REQUEST);
        assert_true(!ASK(fixture, EVENTS, .after = cursors[i]) &&
                    fixture->refusal.reason == REASON_BAD_REQUEST);
    }
    free(players);
}

static void prune_before(struct fixture *fixture, int64_t ms) {
    for (bool more = true; more;)
        assert_true(
            store_prune(fixture->store, &(struct retention){.history_ms = 1}, ms + 1, &more));
}

FIXTURE_TEST(history_follows_splits_and_merges_back) {
    fixture->now_ms = 1;
    struct instance_record source = stack_create(fixture, "source", "wire", 9, in_crate(0));
    fixture->now_ms = 2;
    struct instance_record extra = stack_create(fixture, "extra", "wire", 2, stashed("bo", 0));
    fixture->now_ms = 3;
    struct instance_record part = stack_split(fixture, &source, "part", 4, carried("ada", 0));
    fixture_commit(fixture);
    fixture->now_ms = 4;
    stack_move(fixture, &source, in_crate(1));
    fixture->now_ms = 5;
    stack_merge(fixture, &extra, &part, 2);
    fixture->now_ms = 6;
    stack_destroy(fixture, &part, 1);
    fixture_commit(fixture);

    PAGES(fixture, "at_ms", "1 3 4", HISTORY, .id = "source");
    PAGES(fixture, "at_ms", "2 5", HISTORY, .id = "extra");
    assert_false(json_bool(fixture->answer, "exists", true));
    PAGES(fixture, "at_ms", "1 2 3 5 6", HISTORY, .id = "part");
    ASK(fixture, HISTORY, .id = "part");
    assert_true(json_bool(fixture->answer, "exists", false) &&
                json_bool(fixture->answer, "complete", false));
    assert_json(
        element(fixture, 2),
        "{'type': 'item', 'kind': 'split', 'at_ms': 3, 'instance': 'part', 'other': 'source',"
        " 'item': 'wire', 'count': 4, 'cause': 'test', 'charges': -1, 'before': {'charges': -1},"
        " 'from': {'place': {'type': 'container', 'object': 'crate', 'slot': 0}, 'room': 'hall'},"
        " 'to': {'place': {'type': 'carried', 'section': 'quick', 'slot': 0}, 'player': 'ada'}}");
    assert_true(!ASK(fixture, HISTORY, .id = "none") &&
                fixture->refusal.reason == REASON_NOT_FOUND);

    prune_before(fixture, 2);
    assert_false(json_bool(ASK(fixture, HISTORY, .id = "part"), "complete", true));
    assert_lists(fixture, "at_ms", "2 3 5 6");
    assert_true(json_bool(ASK(fixture, HISTORY, .id = "extra"), "complete", false));
    prune_before(fixture, 7);
    assert_json(ASK(fixture, HISTORY, .id = "part"),
                "{'data': [], 'next': null, 'exists': true, 'complete': false}");
    assert_true(!ASK(fixture, HISTORY, .id = "extra") &&
                fixture->refusal.reason == REASON_NOT_FOUND);
}

FIXTURE_TEST(the_feed_has_no_gap_or_repeat_across_restarts_and_pruning) {
    char *start = mem_text(json_text(ASK(fixture, EVENTS, ), "cursor", NULL));
    fixture->now_ms = 1;
    struct instance_record wire = stack_create(fixture, "a", "wire", 1, in_crate(0));
    ADD(fixture, USE, use, "u1", "hall", "ada", "crate", "open", 2);
    fixture->now_ms = 3;
    stack_move(fixture, &wire, carried("ada", 0));
    ADD(fixture, USE, use, "u2", "hall", "ada", "crate", "open", 4);
    fixture_commit(fixture);
    PAGES(fixture, "at_ms", "1 2 3 4", EVENTS, );
    assert_string_equal(json_text(element(fixture, 1), "use", ""), "u2");
    ASK(fixture, EVENTS, .after = json_text(element(fixture, 0), "cursor", NULL));
    assert_lists(fixture, "type", "use");
    char *end = mem_text(json_text(ASK(fixture, EVENTS, .after = "now"), "cursor", NULL));
    assert_lists(fixture, "at_ms", "");

    prune_before(fixture, 5);
    fixture_open(fixture);
    ADD(fixture, USE, use, "u3", "hall", "ada", "crate", "open", 6);
    fixture_commit(fixture);
    ASK(fixture, EVENTS, .after = end);
    assert_lists(fixture, "use", "u3");
    PAGES(fixture, "use", "u3", EVENTS, );
    assert_true(!ASK(fixture, EVENTS, .after = start) &&
                fixture->refusal.reason == REASON_CURSOR_EXPIRED);
    free(start);
    free(end);
}

FIXTURE_TEST(two_stacks_that_trade_units_have_each_entry_visited_once) {
    struct instance_record a = stack_create(fixture, "a", "wire", 5, in_crate(0));
    struct instance_record b = stack_create(fixture, "b", "wire", 5, in_crate(1));
    for (int i = 0; i < 998; i++) stack_merge(fixture, i % 2 ? &a : &b, i % 2 ? &b : &a, 1);
    fixture_commit(fixture);
    const cJSON *page = ASK(fixture, HISTORY, .id = "a", .limit = 1000, .steps_max = 500 * 1000);
    assert_int_equal(cJSON_GetArraySize(json_get(page, "data")), 1000);
}

static void commit_until_indexed(struct fixture *fixture) {
    for (int i = 0; i < EVENTS_PER_INDEXING; i++)
        ADD(fixture, EMIT, emit, "tick", .at_ms = fixture->now_ms);
    fixture_commit(fixture);
}

FIXTURE_TEST(history_is_whole_across_indexing_restarts_and_pruning) {
    fixture->now_ms = 1;
    struct instance_record source = stack_create(fixture, "source", "wire", 9, in_crate(0));
    fixture->now_ms = 2;
    struct instance_record part = stack_split(fixture, &source, "part", 4, carried("ada", 0));
    commit_until_indexed(fixture);
    fixture->now_ms = 3;
    struct instance_record extra = stack_create(fixture, "extra", "wire", 2, stashed("bo", 0));
    stack_move(fixture, &source, in_crate(1));
    fixture_commit(fixture);
    fixture_open(fixture);
    fixture->now_ms = 4;
    stack_merge(fixture, &extra, &part, 2);
    commit_until_indexed(fixture);
    fixture->now_ms = 5;
    stack_destroy(fixture, &part, 1);
    fixture_commit(fixture);
    static const char index_sql[] = "SELECT group_concat(instance, ' ') FROM ledger_index";
    if (!testing_postgres())
        assert_string_equal(fixture_sql(fixture, index_sql), "extra part part source source");

    PAGES(fixture, "at_ms", "1 2 3 4 5", HISTORY, .id = "part");
    PAGES(fixture, "at_ms", "1 2 3", HISTORY, .id = "source");
    prune_before(fixture, 2);
    PAGES(fixture, "at_ms", "2 3 4 5", HISTORY, .id = "part");
    assert_false(json_bool(fixture->answer, "complete", true));
    PAGES(fixture, "at_ms", "3 4", HISTORY, .id = "extra");
    assert_true(json_bool(fixture->answer, "complete", false));
    assert_audit_clean(fixture);

    prune_before(fixture, 5);
    PAGES(fixture, "at_ms", "5", HISTORY, .id = "part");
    assert_null(ASK(fixture, HISTORY, .id = "extra"));
    if (!testing_postgres()) assert_string_equal(fixture_sql(fixture, index_sql), "");
}

FIXTURE_TEST(entries_tell_charges_and_variables_where_their_kind_does) {
    struct traits fresh = {6, true, VARS({"maker", {.text = "A \"B\""}}, {"wear", {0.1}})};
    struct instance_record gun = stack_create_with(
        fixture, (struct instance_record){"gun", "gun", 1, fresh, stashed("bo", 0)});
    stack_change(fixture, &gun, (struct traits){5});
    stack_move(fixture, &gun, stashed("bo", 1));
    fixture_commit(fixture);

    PAGES(fixture, "kind", "create change move", HISTORY, .id = "gun");
    ASK(fixture, HISTORY, .id = "gun");
    assert_json(json_get(element(fixture, 0), "vars"), "{'maker': 'A \\\"B\\\"', 'wear': 0.1}");
    assert_null(json_get(element(fixture, 0), "before"));
    assert_json(json_get(element(fixture, 1), "charges"), "5");
    assert_null(json_get(element(fixture, 1), "vars"));
    assert_json(json_get(element(fixture, 1), "before"),
                "{'charges': 6, 'vars': {'maker': 'A \\\"B\\\"', 'wear': 0.1}}");
    assert_null(json_get(element(fixture, 2), "charges"));
}

FIXTURE_TEST(what_is_in_a_bag_is_found_by_the_bag_and_by_whoever_has_that) {
    struct instance_record bag = stack_create(fixture, "bag", "bag", 1, stashed("bo", 0));
    struct instance_record box = stack_create(fixture, "box", "box", 1, in_bag(&bag, "main", 0));
    stack_create(fixture, "cord", "wire", 2, in_bag(&bag, "main", 1));
    struct instance_record pin = stack_create(fixture, "pin", "pin", 1, in_bag(&box, NULL, 0));
    struct instance_record tin = stack_create(fixture, "tin", "box", 1, in_crate(0));
    fixture_commit(fixture);

    PAGES(fixture, "id", "box cord", INSTANCES, .inside = "bag");
    PAGES(fixture, "id", "cord", INSTANCES, .inside = "bag", .item = "wire");
    PAGES(fixture, "id", "", INSTANCES, .inside = "bag", .id = "pin");
    PAGES(fixture, "id", "", INSTANCES, .inside = "bag", .player = "ada");
    PAGES(fixture, "id", "bag box cord pin", INSTANCES, .player = "bo");

    stack_move(fixture, &pin, in_bag(&tin, NULL, 3));
    fixture_commit(fixture);
    PAGES(fixture, "id", "pin tin", INSTANCES, .room = "hall");
    PAGES(fixture, "instance", "bag box cord pin pin", EVENTS, .player = "bo");
    PAGES(fixture, "instance", "tin pin", EVENTS, .room = "hall");
    PAGES(fixture, "instance", "", EVENTS, .room = "bo");
    PAGES(fixture, "instance", "", EVENTS, .player = "hall");
}

FIXTURE_TEST(money_and_emits_are_in_the_feed_and_are_filtered) {
    const int64_t most = INT64_C(1) << 53;
    ADD(fixture, EMIT, emit, "breach", "{\"door\":[1]}", "hall", "ada", "crate", "order-1", 1);
    ADD(fixture, LEDGER, ledger, LEDGER_CREATE, "a", NULL, "wire", 1, .to = stashed("bo", 0),
        .cause = "admin", .at_ms = 2, .ref = "order-1");
    ADD(fixture, MONEY, money, "bo", "gold", -1, most - 1, "ada", "hall", "interact", "crate",
        "buy", "order-1", 3);
    ADD(fixture, USE, use, "u1", "hall", "ada", "crate", "open", 4);
    ADD(fixture, MONEY, money, "bo", "gems", 1 - 2 * most, 1 - most, "ada", NULL, "admin",
        .at_ms = 5);
    fixture_commit(fixture);
    fixture_open(fixture);
    ADD(fixture, EMIT, emit, "dawn", .at_ms = 6);
    fixture_commit(fixture);

    PAGES(fixture, "type", "emit item money use money emit", EVENTS, );
    PAGES(fixture, "at_ms", "3 5", EVENTS, .types = FEED_MONEY);
    PAGES(fixture, "at_ms", "1 6", EVENTS, .types = FEED_EMITS);
    PAGES(fixture, "at_ms", "1 2 3", EVENTS, .ref = "order-1");
    PAGES(fixture, "at_ms", "1 3 4", EVENTS, .player = "ada");
    PAGES(fixture, "at_ms", "2 3 5", EVENTS, .player = "bo");
    PAGES(fixture, "at_ms", "1 3 4", EVENTS, .room = "hall");
    PAGES(fixture, "at_ms", "2", EVENTS, .item = "wire");

    ASK(fixture, EVENTS, );
    for (int i = 0; i < 6; i++) cJSON_DeleteItemFromObject((cJSON *)element(fixture, i), "cursor");
    assert_json(element(fixture, 0),
                "{'type': 'emit', 'at_ms': 1, 'name': 'breach', 'data': {'door': [1]}, 'room': "
                "'hall', 'player': 'ada', 'object': 'crate', 'ref': 'order-1'}");
    assert_string_equal(json_text(element(fixture, 1), "ref", ""), "order-1");
    assert_json(element(fixture, 2),
                "{'type': 'money', 'at_ms': 3, 'player': 'bo', 'attribute': 'gold', 'amount': -1, "
                "'balance': 9007199254740991, 'actor': 'ada', 'room': 'hall', 'cause': 'interact', "
                "'object': 'crate', 'option': 'buy', 'ref': 'order-1'}");
    assert_json(element(fixture, 5), "{'type': 'emit', 'at_ms': 6, 'name': 'dawn'}");

    /* As text, since a double cannot hold this amount. */
    struct answer answer = {0};
    struct buffer body = {0};
    store_query(&fixture->options, &(struct query){QUERY_EVENTS, .types = FEED_MONEY}, &answer);
    write_answer(&(struct writer){.out = &body}, NULL, QUERY_EVENTS, &answer);
    assert_non_null(
        strstr(buffer_text(&body), "\"amount\":-18014398509481983,\"balance\":-9007199254740991,"));
    buffer_free(&body);
    answer_free(&answer);

    prune_before(fixture, 5);
    PAGES(fixture, "at_ms", "5 6", EVENTS, );
}

FIXTURE_TEST(events_follow_those_that_another_connection_saved) {
    ADD(fixture, EMIT, emit, "first");
    fixture_commit(fixture);
    fixture_sql(fixture, testing_postgres()
                             ? "INSERT INTO batches (events) VALUES (1);"
                               "INSERT INTO emits VALUES (lastval(), 0, 0, 'second')"
                             : "INSERT INTO emits (seq, at_ms, name) VALUES (2, 0, 'second')");
    ADD(fixture, EMIT, emit, "third");
    fixture_commit(fixture);
    PAGES(fixture, "name", "first second third", EVENTS, );
}

static void add_joins_and_leaves(struct fixture *fixture, int count, int64_t at_ms) {
    for (int i = 0; i < count; i++)
        ADD(fixture, MEMBERSHIP, membership, i % 2 == 0, "ada", "hall", "travel", at_ms);
}

FIXTURE_TEST(joins_neither_shorten_the_pages_nor_expire_the_cursors_of_those_who_do_not_ask) {
    ADD(fixture, EMIT, emit, "first", .at_ms = 1);
    add_joins_and_leaves(fixture, QUERY_EVENTS_SEARCHED_MAX + 1, 2);
    ADD(fixture, EMIT, emit, "second", .at_ms = 3);
    fixture_commit(fixture);
    assert_null(json_text(ASK(fixture, EVENTS, ), "next", NULL));
    assert_string_equal(fixture_listed(fixture, "data", "name"), "first second");
    char first[64];
    text_copy(first, sizeof first, json_text(element(fixture, 0), "cursor", ""));

    prune_before(fixture, 3);
    assert_audit_clean(fixture);
    assert_non_null(ASK(fixture, EVENTS, .after = first));
    assert_string_equal(fixture_listed(fixture, "data", "name"), "second");
    assert_null(ASK(fixture, EVENTS, .after = first, .types = FEED_EMITS | FEED_LEAVES));
    assert_int_equal(fixture->refusal.reason, REASON_CURSOR_EXPIRED);
    prune_before(fixture, 4);
    assert_null(ASK(fixture, EVENTS, .after = first));
    assert_int_equal(fixture->refusal.reason, REASON_CURSOR_EXPIRED);
}

/* How many queries it takes to reach the end of the feed, with none over `steps_max`. */
static int queries_to_the_end(struct fixture *fixture, struct query query, int64_t *found) {
    char cursor[64];
    *found = 0;
    if (testing_postgres()) query.steps_max = 0; /* As in fixture_ask(). */
    for (int queries = 1;; queries++) {
        struct answer answer = {0};
        store_query(&fixture->options, &query, &answer);
        assert_int_equal(answer.refusal.reason, REASON_NONE);
        *found += (int64_t)answer.rows.count + answer.feed.count;
        text_copy(cursor, sizeof cursor, answer.next);
        answer_free(&answer);
        if (!*cursor) return queries;
        *(query.kind == QUERY_EVENTS ? &query.after : &query.counted_through) = cursor;
    }
}

FIXTURE_TEST(a_filter_that_passes_little_costs_a_bounded_amount_a_query) {
    add_joins_and_leaves(fixture, 10 * QUERY_EVENTS_SEARCHED_MAX, 1);
    ADD(fixture, EMIT, emit, "rare", .player = "bo");
    fixture_commit(fixture);
    int64_t found;
    struct query query = {QUERY_EVENTS, .types = FEED_EMITS | FEED_JOINS, .player = "bo",
                          .steps_max = 20 * (int64_t)QUERY_EVENTS_SEARCHED_MAX};
    assert_int_equal(queries_to_the_end(fixture, query, &found), 11);
    assert_int_equal(found, 1);

    query.kind = QUERY_EVENT_COUNT;
    query.player = "ada";
    assert_int_equal(queries_to_the_end(fixture, query, &found), 11);
    assert_int_equal(found, 5 * QUERY_EVENTS_SEARCHED_MAX);

    query = (struct query){QUERY_EVENTS, .types = FEED_EMITS, .steps_max = 10000};
    assert_int_equal(queries_to_the_end(fixture, query, &found), 1);
    assert_int_equal(found, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(rooms_and_players_are_listed_and_searched),
        fixture_test(a_search_ignores_case_and_accents_and_fills_its_pages),
        fixture_test(instances_are_listed_counted_and_weighed_for_an_edit),
        fixture_test(revisions_the_log_and_icons_are_read),
        fixture_test(a_cursor_from_elsewhere_is_refused),
        fixture_test(history_follows_splits_and_merges_back),
        fixture_test(the_feed_has_no_gap_or_repeat_across_restarts_and_pruning),
        fixture_test(two_stacks_that_trade_units_have_each_entry_visited_once),
        fixture_test(history_is_whole_across_indexing_restarts_and_pruning),
        fixture_test(entries_tell_charges_and_variables_where_their_kind_does),
        fixture_test(what_is_in_a_bag_is_found_by_the_bag_and_by_whoever_has_that),
        fixture_test(money_and_emits_are_in_the_feed_and_are_filtered),
        fixture_test(events_follow_those_that_another_connection_saved),
        fixture_test(
            joins_neither_shorten_the_pages_nor_expire_the_cursors_of_those_who_do_not_ask),
        fixture_test(a_filter_that_passes_little_costs_a_bounded_amount_a_query),
    };
    return cmocka_run_group_tests_name("store/query", tests, NULL, NULL);
}
