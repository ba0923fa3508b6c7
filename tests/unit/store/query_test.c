/* Each question in model/query.h but the audit and backups. */
#include "base/text.h"
#include "unit/store/depot.h"

static const cJSON *element(struct depot *depot, int index) {
    return cJSON_GetArrayItem(json_get(depot->answer, "data"), index);
}

#define assert_lists(depot, member, expected)                                                      \
    assert_string_equal(depot_listed(depot, "data", member), expected)

/* The list is the same whole, and in pages of one and of two. */
static void assert_pages(struct depot *depot, struct query query, const char *member,
                         const char *expected) {
    for (query.limit = 0; query.limit <= 2; query.limit++) {
        struct buffer all = {0};
        query.after = NULL;
        do {
            depot_ask(depot, query);
            buffer_format(&all, "%s%s", all.size ? " " : "", depot_listed(depot, "data", member));
            query.after = json_text(depot->answer, "next", NULL);
        } while (query.after && all.size < 1000);
        assert_string_equal(buffer_text(&all), expected);
        buffer_free(&all);
    }
}

#define PAGES(depot, member, expected, KIND, ...)                                                  \
    assert_pages(depot, (struct query){.kind = QUERY_##KIND, __VA_ARGS__}, member, expected)

DEPOT_TEST(rooms_and_players_are_listed_and_searched) {
    ADD(depot, ROOM, room, "den", "cave", "party", "bo", true, 99, 6);
    ADD(depot, PLAYER, player, .id = "é %|\"", .name = "Robert", .room = "hall");
    depot_commit(depot);

    PAGES(depot, "id", "den hall", ROOMS, );
    PAGES(depot, "player_count", "2", ROOMS, .layout = "station");
    PAGES(depot, "id", "den", ROOMS, .search = "EN");
    assert_json(element(depot, 0),
                "{'id': 'den', 'layout': 'cave', 'group': 'party', 'owner': 'bo',"
                " 'on_demand': true, 'created_ms': 6, 'player_count': 0}");
    PAGES(depot, "id", "ada bo é %|\"", PLAYERS, );
    PAGES(depot, "name", "Robin Robert", PLAYERS, .search = "rob");
    PAGES(depot, "name", "Robert", PLAYERS, .search = "%");
    PAGES(depot, "name", "Ada Robert", PLAYERS, .room = "hall");
    assert_json(ASK(depot, PLAYERS, .search = "bo"),
                "{'data': [{'id': 'bo', 'name': 'Robin', 'guest': true, 'room': null, 'seen_ms': "
                "9, 'online': false}], 'next': null}");
}

DEPOT_TEST(instances_are_listed_counted_and_weighed_for_an_edit) {
    stack_create(depot, "a", "wire", 3, in_crate(2));
    stack_create(depot, "b", "wire", 4, stashed("bo", 0));
    stack_create(depot, "c", "lamp", 1, carried("bo", 0));
    stack_create(depot, "d", "wire", 5, carried("ada", 1));
    ADD(depot, ROOM, room, .id = "den", .layout = "cave");
    ADD(depot, OBJECT, object, "den", "x", ORIGIN_SPAWNED,
        .placed = "{\"interactable\":\"corpse\"}");
    depot_commit(depot);

    PAGES(depot, "id", "a b c d", INSTANCES, );
    PAGES(depot, "id", "a b d", INSTANCES, .item = "wire");
    PAGES(depot, "id", "b c", INSTANCES, .player = "bo");
    PAGES(depot, "id", "b", INSTANCES, .player = "bo", .item = "wire");
    PAGES(depot, "id", "", INSTANCES, .id = "a", .player = "bo");
    PAGES(depot, "id", "a", INSTANCES, .room = "hall");
    assert_json(element(depot, 0),
                "{'id': 'a', 'item': 'wire', 'count': 3, 'charges': -1, 'activated': false,"
                " 'place': {'type': 'container', 'object': 'crate', 'slot': 2}, 'room': 'hall'}");
    PAGES(depot, "count", "1 12", ITEM_COUNTS, );
    assert_json(element(depot, 1), "{'item': 'wire', 'instances': 3, 'count': 12}");

    const char *wire = "wire", *station = "station", *corpse = "corpse";
    assert_json(ASK(depot, IMPACT, ), "{'instances': 0, 'players': 0, 'rooms': 0}");
    assert_json(ASK(depot, IMPACT, .items = {&wire, 1}, .layouts = {&station, 1}),
                "{'instances': 3, 'players': 2, 'rooms': 1}");
    assert_json(ASK(depot, IMPACT, .layouts = {&station, 1}, .interactables = {&corpse, 1}),
                "{'instances': 0, 'players': 0, 'rooms': 2}");
}

DEPOT_TEST(revisions_the_log_and_icons_are_read) {
    for (int number = 8; number <= 11; number++) {
        ADD(depot, REVISION, revision, number, 20, "ada", "{\"rules\":true}", "{\"format\":1}");
        ADD(depot, ADMIN_LOG, admin_log, number, "ada", "PUT /rules", number == 8 ? "[1]" : NULL);
    }
    ADD(depot, ICON, icon, "dot", "image/png", "a\0b", 3);
    depot_commit(depot);

    PAGES(depot, "revision", "11 10 9 8", REVISIONS, );
    assert_json(element(depot, 1),
                "{'revision': 8, 'at_ms': 20, 'author': 'ada', 'changes': {'rules': true}}");
    assert_json(ASK(depot, REVISION, .revision = 9),
                "{'revision': 9, 'at_ms': 20, 'author': 'ada', 'changes': {'rules': true}, 'pack': "
                "{'format': 1}}");
    assert_true(!ASK(depot, REVISION, .revision = 7) && depot->refusal.reason == REASON_NOT_FOUND);
    PAGES(depot, "at_ms", "11 10 9 8", ADMIN_LOG, );
    assert_json(element(depot, 0),
                "{'at_ms': 9, 'actor': 'ada', 'action': 'PUT /rules', 'detail': null}");
    assert_json(json_get(element(depot, 1), "detail"), "[1]");

    struct answer answer = {0};
    store_query(&depot->options, &(struct query){QUERY_ICON, .id = "dot"}, &answer);
    const struct icon_record *icon = &answer.rows.at->record.icon;
    assert_string_equal(icon->media_type, "image/png");
    assert_int_equal(icon->size, 3);
    assert_memory_equal(icon->bytes, "a\0b", 3);
    answer_free(&answer);
    assert_true(!ASK(depot, ICON, .id = "none") && depot->refusal.reason == REASON_NOT_FOUND);
}

DEPOT_TEST(a_cursor_from_elsewhere_is_refused) {
    char *players = mem_text(json_text(ASK(depot, PLAYERS, .limit = 1), "next", NULL));
    const char *cursors[] = {
        players, "", "g", "g6", "gzz", "0123456789abcdef-", "0123456789abcdef-1x"};
    for (size_t i = 0; i < COUNT_OF(cursors); i++) {
        assert_true(!ASK(depot, ROOMS, .after = cursors[i]) &&
                    depot->refusal.reason == REASON_BAD_REQUEST);
        assert_true(!ASK(depot, EVENTS, .after = cursors[i]) &&
                    depot->refusal.reason == REASON_BAD_REQUEST);
    }
    free(players);
}

static void prune_before(struct depot *depot, int64_t ms) {
    bool more;
    assert_true(store_prune(depot->store, &(struct retention){.history_ms = 1}, ms + 1, &more));
}

DEPOT_TEST(history_follows_splits_and_merges_back) {
    depot->now_ms = 1;
    struct instance_record source = stack_create(depot, "source", "wire", 9, in_crate(0));
    depot->now_ms = 2;
    struct instance_record extra = stack_create(depot, "extra", "wire", 2, stashed("bo", 0));
    depot->now_ms = 3;
    struct instance_record part = stack_split(depot, &source, "part", 4, carried("ada", 0));
    depot_commit(depot);
    depot->now_ms = 4;
    stack_move(depot, &source, in_crate(1));
    depot->now_ms = 5;
    stack_merge(depot, &extra, &part, 2);
    depot->now_ms = 6;
    stack_destroy(depot, &part, 1);
    depot_commit(depot);

    PAGES(depot, "at_ms", "1 3 4", HISTORY, .id = "source");
    PAGES(depot, "at_ms", "2 5", HISTORY, .id = "extra");
    assert_false(json_bool(depot->answer, "exists", true));
    PAGES(depot, "at_ms", "1 2 3 5 6", HISTORY, .id = "part");
    ASK(depot, HISTORY, .id = "part");
    assert_true(json_bool(depot->answer, "exists", false) &&
                json_bool(depot->answer, "complete", false));
    assert_json(
        element(depot, 2),
        "{'type': 'item', 'kind': 'split', 'at_ms': 3, 'instance': 'part', 'other': 'source',"
        " 'item': 'wire', 'count': 4, 'cause': 'test',"
        " 'from': {'place': {'type': 'container', 'object': 'crate', 'slot': 0}, 'room': 'hall'},"
        " 'to': {'place': {'type': 'carried', 'section': 'quick', 'slot': 0}, 'player': 'ada'}}");
    assert_true(!ASK(depot, HISTORY, .id = "none") && depot->refusal.reason == REASON_NOT_FOUND);

    prune_before(depot, 2);
    assert_false(json_bool(ASK(depot, HISTORY, .id = "part"), "complete", true));
    assert_lists(depot, "at_ms", "2 3 5 6");
    assert_true(json_bool(ASK(depot, HISTORY, .id = "extra"), "complete", false));
    prune_before(depot, 7);
    assert_json(ASK(depot, HISTORY, .id = "part"),
                "{'data': [], 'next': null, 'exists': true, 'complete': false}");
    assert_true(!ASK(depot, HISTORY, .id = "extra") && depot->refusal.reason == REASON_NOT_FOUND);
}

DEPOT_TEST(the_feed_has_no_gap_or_repeat_across_restarts_and_pruning) {
    char *start = mem_text(json_text(ASK(depot, EVENTS, ), "cursor", NULL));
    depot->now_ms = 1;
    struct instance_record wire = stack_create(depot, "a", "wire", 1, in_crate(0));
    ADD(depot, USE, use, "u1", "hall", "ada", "crate", "open", 2);
    depot->now_ms = 3;
    stack_move(depot, &wire, carried("ada", 0));
    ADD(depot, USE, use, "u2", "hall", "ada", "crate", "open", 4);
    depot_commit(depot);
    PAGES(depot, "at_ms", "1 2 3 4", EVENTS, );
    assert_string_equal(json_text(element(depot, 1), "use", ""), "u2");
    ASK(depot, EVENTS, .after = json_text(element(depot, 0), "cursor", NULL));
    assert_lists(depot, "type", "use");
    char *end = mem_text(json_text(ASK(depot, EVENTS, .after = "now"), "cursor", NULL));
    assert_lists(depot, "at_ms", "");

    prune_before(depot, 5);
    depot_open(depot);
    ADD(depot, USE, use, "u3", "hall", "ada", "crate", "open", 6);
    depot_commit(depot);
    ASK(depot, EVENTS, .after = end);
    assert_lists(depot, "use", "u3");
    PAGES(depot, "use", "u3", EVENTS, );
    assert_true(!ASK(depot, EVENTS, .after = start) &&
                depot->refusal.reason == REASON_CURSOR_EXPIRED);
    free(start);
    free(end);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        depot_test(rooms_and_players_are_listed_and_searched),
        depot_test(instances_are_listed_counted_and_weighed_for_an_edit),
        depot_test(revisions_the_log_and_icons_are_read),
        depot_test(a_cursor_from_elsewhere_is_refused),
        depot_test(history_follows_splits_and_merges_back),
        depot_test(the_feed_has_no_gap_or_repeat_across_restarts_and_pruning),
    };
    return cmocka_run_group_tests_name("store/query", tests, NULL, NULL);
}
