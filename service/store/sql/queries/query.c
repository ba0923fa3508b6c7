/* Answers the lists among the queries of model/query.h, and hands the others on. */
#include "store/cursor.h"
#include "store/sql/fragments.h"
#include "store/sql/queries.h"
#include "store/sql/revisions.h"
#include "json/writer.h"

/* Every list is given the same parameters, and uses those that it needs. */
#define AFTER "?1"
#define LIMIT " LIMIT ?2"
#define ID "?3"
#define ITEM "?4"
#define PLAYER "?5"
#define ROOM "?6"
#define LAYOUT "?7"
#define SEARCH "?8"
#define INSIDE "?9"
#define STORE "?10"
#define KEY "?11"
#define OBJECT "?12"
#define BEFORE "?13" /* For a list that goes down by number. */
#define FOUND_LIMIT SEARCH_LIMIT("?2", SEARCH)

/* The statement that gives a page of the list, or NULL having refused its cursor. */
static struct statement *bind_list(struct query_run *run, const char *sql) {
    const struct query *query = run->query;
    const char *after = cursor_page_start(query, run->answer);
    if (!after) return NULL;
    return SQL(run->database, sql, as_text(after), as_integer(cursor_page_size(query) + 1),
               as_text(query->id), as_text(query->item), as_text(query->player),
               as_text(query->room), as_text(query->layout), as_text(run->search.folded),
               as_text(query->inside), as_text(query->store), as_text(query->key),
               as_text(query->object), as_integer(cursor_number(after, INT64_MAX)));
}

static void list(struct query_run *run, enum table_id table, const char *sql) {
    static const char *const searched[] = {"id", "name", "login"};
    struct statement *rows = bind_list(run, sql);
    if (table == TABLE_ROOMS || table == TABLE_PLAYERS)
        query_search(run, rows, (text_list){searched, COUNT_OF(searched)});
    if (rows) table_answer(run->database, table, rows, run->answer);
    cursor_page_end(run->query, run->answer);
}

static struct sql_value as_json_array(struct buffer *json, text_list texts) {
    write_texts(&(struct writer){.out = json}, NULL, texts);
    return as_text(buffer_text(json));
}

/* Selects one value for each row of the page, in order and in one statement. */
#define FOR_EACH_KEY(selected)                                                                     \
    "SELECT " selected " FROM (SELECT value AS page_key FROM " TEXTS_IN("?1") " AS texts) AS page"

static struct statement *bind_keys(struct query_run *run, const char *sql) {
    struct arena *arena = &run->answer->arena;
    size_t count = run->answer->rows.count;
    const char **keys = ARENA_NEW(arena, const char *, count + 1);
    for (size_t i = 0; i < count; i++) keys[i] = run->answer->rows.at[i].key;
    struct buffer json = {0};
    const char *array = arena_text(arena, as_json_array(&json, (text_list){keys, count}).bytes);
    buffer_free(&json);
    return SQL(run->database, sql, as_text(array), as_integer(run->query->now_ms));
}

#define MATCHES(column, wanted) " AND (" wanted " IS NULL OR " column " = " wanted ")"
#define FOUND_IN(column) "contains(" column ", " SEARCH ")"

// clang-format off
static void answer_rooms(struct query_run *run) {
    list(run, TABLE_ROOMS,
         "SELECT * FROM rooms WHERE id > " AFTER MATCHES("id", ID) MATCHES("layout", LAYOUT)
         " AND (" OBJECT " IS NULL OR EXISTS"
         " (SELECT 1 FROM objects WHERE objects.room = rooms.id AND objects.id = " OBJECT "))"
         " AND " FOUND_IN("id") " ORDER BY id" FOUND_LIMIT);
    struct statement *counts = bind_keys(run, FOR_EACH_KEY("(SELECT count(*) FROM players WHERE room = page_key)"));
    for (size_t i = 0; database_row(run->database, counts); i++)
        run->answer->rows.at[i].player_count = column_integer(counts, 0);
}

/* Each filter that has an index gets a statement of its own, so that SQLite can use it. */
#define PLAYERS_WHERE(condition) \
    "SELECT * FROM players WHERE " condition " AND id > " AFTER MATCHES("room", ROOM) \
    " AND (" FOUND_IN("id") " OR " FOUND_IN("name") " OR " FOUND_IN("login") ") ORDER BY id" FOUND_LIMIT

static void answer_players(struct query_run *run) {
    const struct query *query = run->query;
    list(run, TABLE_PLAYERS, query->id   ? PLAYERS_WHERE("id = " ID)
                           : query->room ? PLAYERS_WHERE("room = " ROOM)
                                         : PLAYERS_WHERE("true"));
    struct statement *bans = bind_keys(run, FOR_EACH_KEY(IS_BANNED("page_key", "?2")));
    for (size_t i = 0; database_row(run->database, bans); i++)
        run->answer->rows.at[i].banned = column_integer(bans, 0);
}

/* '0' is the character after '/'. */
#define OF_KIND(kind) "store > " kind " || '/' AND store < " kind " || '0'"
#define IN_ONE_STORE "store = " STORE " || '/' || " KEY
#define WITH_PLAYER \
    "id IN (SELECT id FROM instances WHERE player = " PLAYER \
    " UNION ALL SELECT id FROM instances WHERE store = " MAILBOX_OF(PLAYER) ")"
#define INSTANCE_MATCHES \
    MATCHES("item", ITEM) MATCHES("room", ROOM) " AND " ADDRESS_MATCHES("store", STORE, KEY) \
    " AND (" PLAYER " IS NULL OR player = " PLAYER " OR store = " MAILBOX_OF(PLAYER) ")"

#define INSTANCES_WHERE(condition) \
    "SELECT * FROM instances WHERE " condition " AND id > " AFTER \
    INSTANCE_MATCHES MATCHES("inside", INSIDE) " ORDER BY id" LIMIT

static void answer_instances(struct query_run *run) {
    const struct query *query = run->query;
    bool one_store = query->store && query->key;
    list(run, TABLE_INSTANCES, query->id     ? INSTANCES_WHERE("id = " ID)
                             : query->inside ? INSTANCES_WHERE("inside = " INSIDE)
                             : query->player ? INSTANCES_WHERE(WITH_PLAYER)
                             : one_store     ? INSTANCES_WHERE(IN_ONE_STORE)
                             : query->room   ? INSTANCES_WHERE("room = " ROOM)
                             : query->store  ? INSTANCES_WHERE(OF_KIND(STORE))
                             : query->item   ? INSTANCES_WHERE("item = " ITEM)
                                             : INSTANCES_WHERE("true"));
}

#define COUNTS_WHERE(condition) \
    "SELECT item, count(*), sum(count) FROM instances WHERE " condition " AND item > " AFTER \
    INSTANCE_MATCHES " GROUP BY item ORDER BY item" LIMIT

static void answer_item_counts(struct query_run *run) {
    const struct query *query = run->query;
    bool one_store = query->store && query->key;
    struct statement *row = bind_list(run, query->player ? COUNTS_WHERE(WITH_PLAYER)
                                     : one_store     ? COUNTS_WHERE(IN_ONE_STORE)
                                     : query->room   ? COUNTS_WHERE("room = " ROOM)
                                     : query->store  ? COUNTS_WHERE(OF_KIND(STORE))
                                     : query->item   ? COUNTS_WHERE("item = " ITEM)
                                                     : COUNTS_WHERE("true"));
    while (row && database_row(run->database, row)) {
        struct item_count count = {arena_text(&run->answer->arena, column_text(row, 0)),
                                   column_integer(row, 1), column_integer(row, 2)};
        VEC_PUSH(run->answer->rows, (struct answer_row){.item_count = count, .key = count.item});
    }
    cursor_page_end(query, run->answer);
}

#define KEY_OF(address) "substr(" address ", length(" ID ") + 2)"
#define ADDRESSES_IN(table) \
    "SELECT * FROM (SELECT DISTINCT store AS address FROM " table " WHERE store > " ID " || '/' || " AFTER \
    " AND store < " ID " || '0' AND " FOUND_IN(KEY_OF("store")) " ORDER BY 1" FOUND_LIMIT ") AS first"

static void answer_store_keys(struct query_run *run) {
    static const char *const searched[] = {"key"};
    struct statement *row = bind_list(run,
        "SELECT " KEY_OF("address") " AS key, count(id), coalesce(sum(count), 0)"
        " FROM (" ADDRESSES_IN("instances") " UNION " ADDRESSES_IN("store_facts") " ORDER BY 1" FOUND_LIMIT ") AS page"
        " LEFT JOIN instances ON store = address GROUP BY address ORDER BY address");
    query_search(run, row, (text_list){searched, COUNT_OF(searched)});
    while (row && database_row(run->database, row)) {
        struct store_key store = {arena_text(&run->answer->arena, column_text(row, 0)),
                                  column_integer(row, 1), column_integer(row, 2)};
        VEC_PUSH(run->answer->rows, (struct answer_row){.store_key = store, .key = store.key});
    }
    cursor_page_end(run->query, run->answer);
}
// clang-format on

static void answer_revisions(struct query_run *run) {
    list(run, TABLE_REVISIONS,
         "SELECT * FROM revisions WHERE number < " BEFORE " ORDER BY number DESC" LIMIT);
}

static void answer_revision(struct query_run *run) {
    struct answer *answer = run->answer;
    int64_t number = run->query->revision;
    table_answer(run->database, TABLE_REVISIONS,
                 SQL(run->database, "SELECT * FROM revisions WHERE number = ?", as_integer(number)),
                 answer);
    if (answer->rows.count)
        revisions_load_pack(run->database, &answer->rows.at->record.revision, &answer->arena);
    else
        refuse(&answer->refusal, REASON_NOT_FOUND, "There is no revision %lld.", (long long)number);
}

static void answer_revision_authors(struct query_run *run) {
    struct statement *row = SQL(run->database,
                                "SELECT author, count(*) FROM revisions WHERE number > ?"
                                " GROUP BY author ORDER BY max(number) DESC LIMIT ?",
                                as_integer(run->query->revision), as_integer(QUERY_LIMIT_MAX));
    while (database_row(run->database, row))
        VEC_PUSH(run->answer->rows, (struct answer_row){.author = {arena_text(&run->answer->arena,
                                                                              column_text(row, 0)),
                                                                   column_integer(row, 1)}});
}

static void answer_icon(struct query_run *run) {
    table_answer(run->database, TABLE_ICONS,
                 SQL(run->database, "SELECT * FROM icons WHERE id = ?", as_text(run->query->id)),
                 run->answer);
    if (!run->answer->rows.count)
        refuse(&run->answer->refusal, REASON_NOT_FOUND, "There is no such icon.");
}

// clang-format off
#define IS_MAIL "instr(store, '" MAIL_KIND "/') = 1"
static const char impact_sql[] =
    "WITH held AS (SELECT room, iif(" IS_MAIL ", NULL, store) AS store,"
    "  iif(" IS_MAIL ", substr(store, instr(store, '/') + 1), player) AS player"
    "  FROM instances WHERE item IN " TEXTS_IN("?1") ")"
    " SELECT count(*), count(DISTINCT player), (SELECT count(room) FROM ("
    "  SELECT room FROM held"
    "  UNION SELECT id FROM rooms WHERE layout IN " TEXTS_IN("?2")
    "  UNION SELECT room FROM objects WHERE ?3 <> '[]' AND presence = 'here'"
    "   AND " AS_JSON("placed") " ->> 'interactable' IN " TEXTS_IN("?3") ") AS affected),"
    " count(DISTINCT store) FROM held";
// clang-format on

static void answer_impact(struct query_run *run) {
    const struct query *query = run->query;
    struct buffer items = {0}, layouts = {0}, interactables = {0};
    struct statement *row = SQL(run->database, impact_sql, as_json_array(&items, query->items),
                                as_json_array(&layouts, query->layouts),
                                as_json_array(&interactables, query->interactables));
    while (database_row(run->database, row)) {
        run->answer->impact.instances = column_integer(row, 0);
        run->answer->impact.players = column_integer(row, 1);
        run->answer->impact.rooms = column_integer(row, 2);
        run->answer->impact.stores = column_integer(row, 3);
    }
    buffer_free(&items);
    buffer_free(&layouts);
    buffer_free(&interactables);
}

static void (*const table_readers[QUERY_KIND_COUNT])(struct query_run *) = {
    [QUERY_ROOMS] = answer_rooms,
    [QUERY_PLAYERS] = answer_players,
    [QUERY_INSTANCES] = answer_instances,
    [QUERY_HISTORY] = history_answer,
    [QUERY_PLAYER_HISTORY] = player_history_answer,
    [QUERY_MENTIONS] = mentions_answer,
    [QUERY_PLAYER_EXPORT] = player_export_answer,
    [QUERY_ITEM_COUNTS] = answer_item_counts,
    [QUERY_STORE_KEYS] = answer_store_keys,
    [QUERY_ECONOMY] = economy_answer,
    [QUERY_ECONOMY_DAYS] = economy_days_answer,
    [QUERY_EVENTS] = feed_answer,
    [QUERY_EVENT_COUNT] = feed_count_answer,
    [QUERY_AUDIT] = audit_answer,
    [QUERY_REVISIONS] = answer_revisions,
    [QUERY_REVISION] = answer_revision,
    [QUERY_REVISION_AUTHORS] = answer_revision_authors,
    [QUERY_IMPACT] = answer_impact,
    [QUERY_ICON] = answer_icon,
    [QUERY_ADMIN_LOG] = admin_log_answer,
    [QUERY_LEASES] = leases_answer,
};

void query_answer(struct database *database, const struct ledger_indexes *indexes,
                  const struct query *query, struct answer *answer) {
    char *folded = query->search ? text_fold(query->search) : NULL;
    table_readers[query->kind](
        &(struct query_run){database, indexes, query, answer, {.folded = folded}});
    free(folded);
}

void query_end(const struct database *database, struct answer *answer) {
    if (!database->error.failed) return;
    answer_free(answer);
    answer->cut_short = database->cut_short;
    if (answer->cut_short)
        refuse(&answer->refusal, REASON_OVERLOADED, "The read was cut short.");
    else
        refuse(&answer->refusal, REASON_INTERNAL, "%s", database->error.message);
}
