/* Answers the questions in model/query.h. */
#include "base/text.h"
#include "store/sqlite/backup.h"
#include "store/sqlite/migrate.h"
#include "store/sqlite/reading.h"
#include "store/sqlite/revisions.h"

#define JSON_BOOL(column) "json(iif(" column ", 'true', 'false'))"

/* Every list is given the same parameters, and uses those that it needs. */
#define AFTER "?1"
#define LIMIT " LIMIT ?2"
#define ID "?3"
#define ITEM "?4"
#define PLAYER "?5"
#define ROOM "?6"
#define LAYOUT "?7"
#define SEARCH "?8"

static void list(struct reading *reading, const char *sql) {
    const struct query *query = reading->query;
    char *after = page_start(reading);
    if (reading->answer->refusal.reason) return;
    page_write(reading, SQL(reading->database, sql, as_text(after ? after : ""),
                            as_integer(reading->limit + 1), as_text(query->id),
                            as_text(query->item), as_text(query->player), as_text(query->room),
                            as_text(query->layout), as_text(query->search)));
    free(after);
}

#define MATCHES(column, wanted) " AND (" wanted " IS NULL OR " column " = " wanted ")"
#define FOUND_IN(column) "instr(lower(" column "), lower(coalesce(" SEARCH ", '')))"
#define NEWEST_FIRST(column)                                                                       \
    " WHERE " column " < iif(" AFTER " = '', 1 << 62, CAST(" AFTER " AS INTEGER))"                 \
    " ORDER BY " column " DESC" LIMIT

// clang-format off
static void answer_rooms(struct reading *reading) {
    list(reading,
         "SELECT id, json_object('id', id, 'layout', layout, 'owner', owner,"
         "  'group', substr(room_group, 1, instr(room_group || '/', '/') - 1),"
         "  'on_demand', " JSON_BOOL("on_demand") ", 'created_ms', created_ms,"
         "  'player_count', (SELECT count(*) FROM players WHERE room = rooms.id))"
         " FROM rooms WHERE id > " AFTER MATCHES("id", ID) MATCHES("layout", LAYOUT)
         " AND " FOUND_IN("id") " ORDER BY id" LIMIT);
}

/* Each filter that has an index gets a statement of its own, so that SQLite can use it. */
#define PLAYERS_WHERE(condition) \
    "SELECT id, json_object('id', id, 'name', name, 'guest', " JSON_BOOL("guest") "," \
    "  'room', room, 'seen_ms', seen_ms)" \
    " FROM players WHERE " condition " AND id > " AFTER MATCHES("room", ROOM) \
    " AND (" FOUND_IN("id") " OR " FOUND_IN("name") ") ORDER BY id" LIMIT

static void answer_players(struct reading *reading) {
    const struct query *query = reading->query;
    list(reading, query->id   ? PLAYERS_WHERE("id = " ID)
                : query->room ? PLAYERS_WHERE("room = " ROOM)
                              : PLAYERS_WHERE("true"));
}

#define INSTANCES_WHERE(condition) \
    "SELECT id, " SPARSE_JSON( \
        "'id', id, 'item', item, 'count', count, 'charges', charges," \
        "'activated', " JSON_BOOL("activated") "," \
        "'place', json_object('type', place, 'section', section, 'slot', slot, 'object', object)," \
        "'player', player, 'room', room") \
    " FROM instances WHERE " condition " AND id > " AFTER \
    MATCHES("item", ITEM) MATCHES("player", PLAYER) MATCHES("room", ROOM) " ORDER BY id" LIMIT

static void answer_instances(struct reading *reading) {
    const struct query *query = reading->query;
    list(reading, query->id     ? INSTANCES_WHERE("id = " ID)
                : query->player ? INSTANCES_WHERE("player = " PLAYER)
                : query->room   ? INSTANCES_WHERE("room = " ROOM)
                : query->item   ? INSTANCES_WHERE("item = " ITEM)
                                : INSTANCES_WHERE("true"));
}

#define COUNTS_WHERE(condition) \
    "SELECT item, json_object('item', item, 'instances', count(*), 'count', sum(count))" \
    " FROM instances WHERE " condition " AND item > " AFTER \
    MATCHES("item", ITEM) MATCHES("room", ROOM) " GROUP BY item ORDER BY item" LIMIT

static void answer_item_counts(struct reading *reading) {
    const struct query *query = reading->query;
    list(reading, query->player ? COUNTS_WHERE("player = " PLAYER)
                : query->room   ? COUNTS_WHERE("room = " ROOM)
                : query->item   ? COUNTS_WHERE("item = " ITEM)
                                : COUNTS_WHERE("true"));
}

static void answer_revisions(struct reading *reading) {
    list(reading,
         "SELECT number, json_object('revision', number, 'at_ms', at_ms, 'author', author,"
         "  'changes', json(changes)) FROM revisions" NEWEST_FIRST("number"));
}

static void answer_admin_log(struct reading *reading) {
    list(reading,
         "SELECT seq, json_object('at_ms', at_ms, 'actor', actor, 'action', action,"
         "  'detail', json(detail)) FROM admin_log" NEWEST_FIRST("seq"));
}
// clang-format on

static void answer_revision(struct reading *reading) {
    int64_t number = reading->query->revision;
    struct records found = {0};
    if (revisions_load(reading->database, number, &found) && !found.list.count)
        refuse(&reading->answer->refusal, REASON_NOT_FOUND, "There is no revision %lld.",
               (long long)number);
    EACH(const struct record, record, found.list) {
        write_integer(reading->writer, "revision", number);
        write_integer(reading->writer, "at_ms", record->revision.at_ms);
        write_text(reading->writer, "author", record->revision.author);
        write_raw(reading->writer, "changes", record->revision.changes);
        write_raw(reading->writer, "pack", record->revision.pack);
    }
    records_free(&found);
}

static struct value as_json_array(struct buffer *json, text_list texts) {
    write_texts(&(struct writer){.out = json}, NULL, texts);
    return as_text(buffer_text(json));
}

static void answer_impact(struct reading *reading) {
    const struct query *query = reading->query;
    struct buffer items = {0}, layouts = {0}, interactables = {0};
    sqlite3_stmt *row =
        SQL(reading->database,
            "WITH held AS (SELECT player, room FROM instances"
            "  WHERE item IN (SELECT value FROM json_each(?1)))"
            " SELECT count(*), count(DISTINCT player), (SELECT count(room) FROM ("
            "  SELECT room FROM held"
            "  UNION SELECT id FROM rooms WHERE layout IN (SELECT value FROM json_each(?2))"
            "  UNION SELECT room FROM objects WHERE ?3 <> '[]' AND presence = 'here'"
            "   AND json_extract(placed, '$.interactable') IN (SELECT value FROM json_each(?3))))"
            " FROM held",
            as_json_array(&items, query->items), as_json_array(&layouts, query->layouts),
            as_json_array(&interactables, query->interactables));
    while (database_row(reading->database, row)) {
        write_integer(reading->writer, "instances", sqlite3_column_int64(row, 0));
        write_integer(reading->writer, "players", sqlite3_column_int64(row, 1));
        write_integer(reading->writer, "rooms", sqlite3_column_int64(row, 2));
    }
    buffer_free(&items);
    buffer_free(&layouts);
    buffer_free(&interactables);
}

static void answer_icon(struct database *database, const char *id, struct answer *answer) {
    sqlite3_stmt *row =
        SQL(database, "SELECT media_type, bytes FROM icons WHERE id = ?", as_text(id));
    if (!database_row(database, row)) {
        refuse(&answer->refusal, REASON_NOT_FOUND, "There is no such icon.");
        return;
    }
    text_copy(answer->media_type, sizeof answer->media_type, column_text(row, 0));
    const void *bytes = sqlite3_column_blob(row, 1);
    buffer_add(&answer->body, bytes, (size_t)sqlite3_column_bytes(row, 1));
}

static void answer_from_snapshot(struct database *database, const struct query *query,
                                 struct answer *answer) {
    static void (*const answers[QUERY_KIND_COUNT])(struct reading *) = {
        [QUERY_ROOMS] = answer_rooms,
        [QUERY_PLAYERS] = answer_players,
        [QUERY_INSTANCES] = answer_instances,
        [QUERY_HISTORY] = history_answer,
        [QUERY_ITEM_COUNTS] = answer_item_counts,
        [QUERY_EVENTS] = events_answer,
        [QUERY_AUDIT] = audit_answer,
        [QUERY_REVISIONS] = answer_revisions,
        [QUERY_REVISION] = answer_revision,
        [QUERY_IMPACT] = answer_impact,
        [QUERY_ADMIN_LOG] = answer_admin_log,
    };
    struct writer writer = {.out = &answer->body};
    int limit = query->limit > 0 ? MIN(query->limit, QUERY_LIMIT_MAX) : QUERY_LIMIT_DEFAULT;
    if (!database_script(database, "BEGIN")) return; /* Closing ends it. */
    write_object(&writer, NULL);
    answers[query->kind](&(struct reading){database, query, limit, answer, &writer});
    write_object_end(&writer);
}

static void answer_query(struct database *database, const struct store_options *options,
                         const struct query *query, struct cutoff *cutoff, struct answer *answer) {
    struct writer writer = {.out = &answer->body};
    int version = database_open_reader(database, options);
    if (database->failed) return;
    cutoff_apply(cutoff, database);

    if (query->kind == QUERY_BACKUP)
        backup_make(database, options, query->now_ms, cutoff, &writer);
    else if (query->kind == QUERY_BACKUPS)
        backup_list(database, options, &writer);
    else if (version < migration_count())
        database_fail(database, "The database has an older format. `latch serve` migrates it.");
    else if (query->kind == QUERY_ICON)
        answer_icon(database, query->id, answer);
    else
        answer_from_snapshot(database, query, answer);
}

void store_query(const struct store_options *options, const struct query *query,
                 struct answer *answer) {
    struct database database = {0};
    struct cutoff cutoff = {query};
    answer_query(&database, options, query, &cutoff, answer);
    database_close(&database);
    answer->cut_short = database.failed && cutoff.reached;
    if (answer->cut_short)
        refuse(&answer->refusal, REASON_OVERLOADED, "The read was cut short.");
    else if (database.failed)
        refuse(&answer->refusal, REASON_INTERNAL, "%s", database.error);
    if (answer->refusal.reason) buffer_free(&answer->body);
}
