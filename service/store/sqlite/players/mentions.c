/* Every column that may name a player. An erasure and an export both follow from this one list. */
#include "store/cursor.h"
#include "store/sqlite/internal.h"

// clang-format off
#define FACT_COLUMNS \
    {"name", FORM_TEXT, "kind = 'var'"}, {"name", FORM_GROUP, "kind = 'group'"}, \
    {"text", FORM_PLAYER, "kind = 'sender'"}, \
    {"text", FORM_GROUP, "kind = 'came_from'"}, {"text", FORM_TEXT, "kind NOT IN ('sender', 'came_from')"}
#define TIMER_COLUMNS \
    {"player", FORM_PLAYER}, {"target", FORM_PLAYER}, {"added_by", FORM_PLAYER}, \
    {"name", FORM_TEXT, "kind IN ('actions', 'object', 'player')"}, {"actions", FORM_JSON}, {"params", FORM_VARS}
#define CAUSE_COLUMNS {"actor", FORM_PLAYER, ACTOR_IS_NO_ADMIN}, {"room", FORM_LABEL}, {"ref", FORM_TEXT}

static const struct naming_table tables[] = {
    {"players", TABLE_PLAYERS, PART_WORLD, .columns = {{"id", FORM_PLAYER}, {"travel_room", FORM_LABEL}}},
    {"rooms", TABLE_ROOMS, PART_WORLD, .columns = {{"id", FORM_LABEL}, {"owner", FORM_PLAYER}, {"room_group", FORM_GROUP}}},
    {"objects", TABLE_OBJECTS, PART_WORLD, .columns = {{"added_by", FORM_PLAYER}, {"placed", FORM_JSON}}},
    {"instances", TABLE_INSTANCES, PART_WORLD, .columns = {{"player", FORM_PLAYER}, {"store", FORM_ADDRESS}, {"vars", FORM_VARS}}},
    {"player_facts", TABLE_PLAYER_FACTS, PART_WORLD, .columns = {{"player", FORM_PLAYER}, FACT_COLUMNS}},
    {"room_facts", TABLE_ROOM_FACTS, PART_WORLD, .columns = {FACT_COLUMNS}},
    {"store_facts", TABLE_STORE_FACTS, PART_WORLD, .columns = {{"store", FORM_ADDRESS}, FACT_COLUMNS}},
    {"timers", TABLE_TIMERS, PART_WORLD, .columns = {TIMER_COLUMNS}},
    {"player_timers", TABLE_PLAYER_TIMERS, PART_WORLD, .columns = {TIMER_COLUMNS}},

    {"ledger", TABLE_LEDGER, PART_FEED, "seq", {
        {"from_player", FORM_PLAYER}, {"from_room", FORM_LABEL}, {"from_store", FORM_ADDRESS},
        {"to_player", FORM_PLAYER}, {"to_room", FORM_LABEL}, {"to_store", FORM_ADDRESS},
        {"vars", FORM_VARS}, {"before_vars", FORM_VARS}, CAUSE_COLUMNS}},
    {"money", TABLE_MONEY, PART_FEED, "seq", {{"player", FORM_PLAYER}, CAUSE_COLUMNS}},
    {"uses", TABLE_USES, PART_FEED, "seq", {{"player", FORM_PLAYER}, {"room", FORM_LABEL}}},
    {"emits", TABLE_EMITS, PART_FEED, "seq", {{"player", FORM_PLAYER}, {"room", FORM_LABEL}, {"ref", FORM_TEXT}, {"data", FORM_DATA}}},
    {"joins_and_leaves", TABLE_JOINS_AND_LEAVES, PART_FEED, "seq", {{"player", FORM_PLAYER}, {"room", FORM_LABEL}}},

    {"opening_balances", TABLE_COUNT, PART_OTHER_HISTORY, "instance", {{"location", FORM_LOCATION}}},
    {"opening_traits", TABLE_COUNT, PART_OTHER_HISTORY, "instance", {{"vars", FORM_VARS}}},
    {"opening_money", TABLE_COUNT, PART_OTHER_HISTORY, "player", {{"player", FORM_PLAYER}}},
    {"admin_log", TABLE_ADMIN_LOG, PART_OTHER_HISTORY, "seq", {{"action", FORM_REQUEST}, {"detail", FORM_JSON, "NOT " ABOUT_ACCESS}}},
    {"receipts", TABLE_RECEIPTS, PART_OTHER_HISTORY, "seq", {{"answer", FORM_JSON, "scope GLOB '/*'"}}},
};
// clang-format on

const naming_table_list naming_tables = {tables, COUNT_OF(tables)};

static void sql_erased(sqlite3_context *call, int count, sqlite3_value **values) {
    (void)count;
    struct arena arena = {0};
    const char *text = (const char *)sqlite3_value_text(values[1]);
    const char *result = erasure_apply(sqlite3_user_data(call),
                                       (enum text_form)sqlite3_value_int(values[0]), text, &arena);
    if (result != text) sqlite3_result_text(call, result, -1, SQLITE_TRANSIENT);
    arena_free(&arena);
}

void mentions_define_sql_function(struct database *database, const struct erasure *erasure) {
    if (!database->error.failed &&
        sqlite3_create_function(database->handle, "erased", 2, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                (void *)erasure, sql_erased, NULL, NULL) != SQLITE_OK)
        database_fail(database, "SQLite would not define a function.");
}

void mentions_add_erased(struct buffer *sql, const struct naming_column *column) {
    buffer_format(sql, "iif(%s NOTNULL AND %s, erased(%d, %s), NULL)", column->name,
                  column->only_if ? column->only_if : "true", column->form, column->name);
}

void mentions_add_condition(struct buffer *sql, const struct naming_table *table) {
    buffer_add_text(sql, "coalesce(");
    for (const struct naming_column *column = table->columns; column->name; column++) {
        mentions_add_erased(sql, column);
        buffer_add_text(sql, ", ");
    }
    buffer_add_text(sql, "NULL) NOTNULL");
}

static void spare_content(struct database *database, struct erasure *erasure) {
    struct records newest = {0};
    table_load(database, TABLE_REVISIONS,
               SQL(database, "SELECT * FROM revisions ORDER BY number DESC LIMIT 1"), &newest);
    EACH(struct record, record, newest.list) {
        revisions_load_pack(database, &record->revision, &newest.arena);
        if (!database->error.failed) erasure_spare_content(erasure, record->revision.pack);
    }
    records_free(&newest);
}

/* Players choose their names, so nobody's name can keep another's id from being erased. The id of a
 * room that an admin made counts as content. */
static void spare_others(struct database *database, struct erasure *erasure) {
    struct erased_term *terms = erasure->terms;
    struct statement *row = SQL(database,
                                "SELECT id, login, name FROM players WHERE id <> ?"
                                " UNION ALL SELECT id, NULL, NULL FROM rooms WHERE NOT on_demand",
                                as_text(terms[TERM_ID].text));
    while (database_row(database, row)) {
        for (struct erased_term *term = terms; term < terms + TERM_COUNT; term++) {
            erasure_spare(term, column_text(row, 0));
            erasure_spare(term, column_text(row, 1));
        }
        erasure_spare(&terms[TERM_NAME], column_text(row, 2));
    }
}

/* False, having refused, if nothing is known of the player. */
static bool define_terms(struct query_run *run) {
    struct database *database = run->database;
    struct answer *answer = run->answer;
    const char *id = player_find(run), *login = NULL, *name = NULL;
    if (!id) return false;
    struct statement *row =
        SQL(database, "SELECT login, name FROM players WHERE id = ?", as_text(id));
    while (database_row(database, row)) {
        login = arena_text(&answer->arena, column_text(row, 0));
        name = arena_text(&answer->arena, column_text(row, 1));
    }
    answer->erasure = erasure_begin(ALIAS_PREFIX, arena_text(&answer->arena, id), login, name);
    spare_content(database, &answer->erasure);
    spare_others(database, &answer->erasure);
    mentions_define_sql_function(database, &answer->erasure);
    return true;
}

static void add_rows(struct query_run *run, const struct naming_table *table,
                     const char *and_more) {
    struct buffer sql = {0};
    buffer_format(&sql, "SELECT * FROM %s WHERE ", table->name);
    mentions_add_condition(&sql, table);
    buffer_add_text(&sql, and_more);
    table_answer(run->database, table->id,
                 database_prepare(run->database, table, buffer_text(&sql)), run->answer);
    buffer_free(&sql);
}

void mentions_answer(struct query_run *run) {
    if (!define_terms(run)) return;
    EACH(const struct naming_table, table, naming_tables)
        if (table->part == PART_WORLD) add_rows(run, table, "");
}

static int64_t seq_of(const struct answer_row *row) {
    return strtoll(row->key, NULL, 10);
}

static int by_seq(const void *a, const void *b) {
    return (seq_of(a) > seq_of(b)) - (seq_of(a) < seq_of(b));
}

static void add_events(struct query_run *run, int64_t after) {
    struct answer *answer = run->answer;
    int64_t end = ledger_last_seq(run->database),
            last = MIN(end, MIN(end, after) + QUERY_EXPORT_SEARCHED_MAX);
    const char *range =
        arena_format(&answer->arena, " AND seq > %lld AND seq <= %lld ORDER BY seq LIMIT %d",
                     (long long)after, (long long)last, QUERY_EXPORTED_MAX);
    size_t first = answer->rows.count;
    EACH(const struct naming_table, table, naming_tables)
        if (table->part == PART_FEED) add_rows(run, table, range);
    size_t count = answer->rows.count - first;
    if (count) qsort(answer->rows.at + first, count, sizeof *answer->rows.at, by_seq);
    if (count >= QUERY_EXPORTED_MAX) {
        answer->rows.count = first + QUERY_EXPORTED_MAX;
        last = seq_of(&answer->rows.at[answer->rows.count - 1]);
    }
    if (last < end)
        answer->next =
            cursor_after(run->query, answer, arena_format(&answer->arena, "%lld", (long long)last));
}

void player_export_answer(struct query_run *run) {
    const char *after = cursor_page_start(run->query, run->answer);
    if (!after || !define_terms(run)) return;
    EACH(const struct naming_table, table, naming_tables)
        if (!*after && (table->part == PART_WORLD || table->id == TABLE_ADMIN_LOG))
            add_rows(run, table, "");
    add_events(run, MAX(strtoll(after, NULL, 10), ledger_pruned_through(run->database)));
}
