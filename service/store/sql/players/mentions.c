/* Every column that may name a player. An erasure and an export both follow from this one list. */
#include "store/sql/players/mentions.h"
#include "store/cursor.h"
#include "store/sql/fragments.h"
#include "store/sql/revisions.h"

// clang-format off
#define FACT_COLUMNS \
    {"name", FORM_TEXT, "kind = 'var'"}, {"name", FORM_GROUP, "kind = 'group'"}, \
    {"text", FORM_PLAYER, "kind = 'sender'"}, \
    {"text", FORM_GROUP, "kind = 'came_from'"}, {"text", FORM_TEXT, "kind NOT IN ('sender', 'came_from')"}
#define TIMER_COLUMNS \
    {"player", FORM_PLAYER}, {"target", FORM_PLAYER}, {"added_by", FORM_PLAYER}, \
    {"name", FORM_TEXT, "kind IN ('actions', 'object', 'player')"}, {"actions", FORM_JSON}, {"params", FORM_VARS}
#define CAUSE_COLUMNS {"actor", FORM_PLAYER, ACTOR_IS_NO_ADMIN}, {"room", FORM_LABEL}, {"ref", FORM_TEXT}

#define FEED_TABLE(name, id) name, id, PART_FEED, "seq", EVENTS_BETWEEN(name, AFTER_SEQ, THROUGH_SEQ)
#define NUMBERED_TABLE(name, id) name, id, PART_OTHER_HISTORY, "seq", NUMBERED_SLICE(name)
#define OPENING_TABLE(name, key) \
    name, TABLE_COUNT, PART_OTHER_HISTORY, key, "(SELECT * FROM " name " WHERE " key " > ?1 AND " key " <= ?2) AS " name

static const struct naming_table list[] = {
    {"players", TABLE_PLAYERS, PART_WORLD, "id", .columns = {{"id", FORM_PLAYER}, {"travel_room", FORM_LABEL}}},
    {"rooms", TABLE_ROOMS, PART_WORLD, "id", .columns = {{"id", FORM_LABEL}, {"owner", FORM_PLAYER}, {"room_group", FORM_GROUP}}},
    {"objects", TABLE_OBJECTS, PART_WORLD, "room, id", .columns = {{"added_by", FORM_PLAYER}, {"placed", FORM_JSON}}},
    {"instances", TABLE_INSTANCES, PART_WORLD, "id", .columns = {{"player", FORM_PLAYER}, {"store", FORM_ADDRESS}, {"vars", FORM_VARS}}},
    {"player_facts", TABLE_PLAYER_FACTS, PART_WORLD, "player, kind, name", .columns = {{"player", FORM_PLAYER}, FACT_COLUMNS}},
    {"room_facts", TABLE_ROOM_FACTS, PART_WORLD, "room, object, kind, name", .columns = {FACT_COLUMNS}},
    {"store_facts", TABLE_STORE_FACTS, PART_WORLD, "store, kind, name", .columns = {{"store", FORM_ADDRESS}, FACT_COLUMNS}},
    {"timers", TABLE_TIMERS, PART_WORLD, "room, kind, name", .columns = {TIMER_COLUMNS}},
    {"player_timers", TABLE_PLAYER_TIMERS, PART_WORLD, "player, kind, name", .columns = {TIMER_COLUMNS}},

    {FEED_TABLE("ledger", TABLE_LEDGER), {
        {"from_player", FORM_PLAYER}, {"from_room", FORM_LABEL}, {"from_store", FORM_ADDRESS},
        {"to_player", FORM_PLAYER}, {"to_room", FORM_LABEL}, {"to_store", FORM_ADDRESS},
        {"vars", FORM_VARS}, {"before_vars", FORM_VARS}, CAUSE_COLUMNS}},
    {FEED_TABLE("money", TABLE_MONEY), {{"player", FORM_PLAYER}, CAUSE_COLUMNS}},
    {FEED_TABLE("uses", TABLE_USES), {{"player", FORM_PLAYER}, {"room", FORM_LABEL}}},
    {FEED_TABLE("emits", TABLE_EMITS), {{"player", FORM_PLAYER}, {"room", FORM_LABEL}, {"ref", FORM_TEXT}, {"data", FORM_DATA}}},
    {FEED_TABLE("joins_and_leaves", TABLE_JOINS_AND_LEAVES), {{"player", FORM_PLAYER}, {"room", FORM_LABEL}}},

    {OPENING_TABLE("opening_balances", "instance"), {{"location", FORM_LOCATION}}},
    {OPENING_TABLE("opening_traits", "instance"), {{"vars", FORM_VARS}}},
    {OPENING_TABLE("opening_money", "player"), {{"player", FORM_PLAYER}}},
    {NUMBERED_TABLE("admin_log", TABLE_ADMIN_LOG), {{"action", FORM_REQUEST}, {"detail", FORM_JSON, "NOT " ABOUT_ACCESS}}},
    {NUMBERED_TABLE("receipts", TABLE_RECEIPTS), {{"answer", FORM_JSON, "instr(scope, '/') = 1"}}},
};
// clang-format on

const naming_table_list naming_tables = {list, COUNT_OF(list)};

/* PostgreSQL cannot run erasure_apply(), so it passes any text that has a term or an escape. */
static void add_may_name(struct buffer *sql, const struct naming_column *column) {
    const char *name = column->name;
    buffer_format(sql, "%s NOTNULL AND " DIALECT("erases(%d, %s)", "may_name(%s, ?3, ?4, ?5)"),
                  name, column->form, name, name);
    if (column->only_if) buffer_format(sql, " AND %s", column->only_if);
}

/* A row ends with each naming column again, as NULL where its `only_if` does not hold. */
const char *mention_rewritten(const struct mention_search *search, struct statement *row,
                              const struct naming_column *column, struct arena *arena) {
    int from_end = 0;
    while (column[from_end].name) from_end++;
    const char *text = column_text(row, column_count(row) - from_end);
    const char *result = erasure_apply(search->erasure, column->form, text, arena);
    return result == text ? NULL : result;
}

static bool names_the_player(struct row_filter *filter, struct statement *row) {
    const struct mention_search *search = CONTAINER_OF(filter, struct mention_search, filter);
    struct arena arena = {0};
    const struct naming_column *column = search->table->columns;
    while (column->name && !mention_rewritten(search, row, column, &arena)) column++;
    arena_free(&arena);
    return column->name;
}

const char *naming_table_order(const struct naming_table *table) {
    return table->part == PART_FEED ? IN_ORDER : table->key;
}

static struct statement *prepare_select(struct database *database, const struct naming_table *table,
                                        bool sliced) {
    const void *key = sliced ? &table->slice : &table->name;
    struct statement *select = database_find(database, key);
    if (select) return select;
    struct buffer sql = {0};
    buffer_add_text(&sql, "SELECT *");
    for (const struct naming_column *column = table->columns; column->name; column++)
        buffer_format(&sql, ", CASE WHEN %s THEN %s END AS candidate",
                      column->only_if ? column->only_if : "true", column->name);
    buffer_format(&sql, " FROM %s", sliced ? table->slice : table->name);
    for (const struct naming_column *column = table->columns; column->name; column++) {
        buffer_add_text(&sql, column == table->columns ? " WHERE " : " OR ");
        add_may_name(&sql, column);
    }
    buffer_format(&sql, " ORDER BY %s", naming_table_order(table));
    select = database_prepare(database, key, buffer_text(&sql));
    buffer_free(&sql);
    return select;
}

struct statement *mentions_select(struct database *database, struct mention_search *search) {
    const struct erased_term *terms = search->erasure->terms;
    const struct sql_value values[] = {{0},
                                       as_text(search->after),
                                       as_text(search->through),
                                       as_text(terms[TERM_ID].text),
                                       as_text(terms[TERM_LOGIN].text),
                                       as_text(terms[TERM_NAME].text)};
    database->erasure = search->erasure;
    search->filter = (struct row_filter){names_the_player, search->most ? search->most : INT64_MAX};
    struct statement *rows = prepare_select(database, search->table, search->after);
    return database_filter(database_rebind(database, rows, values, COUNT_OF(values)),
                           &search->filter);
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
    for (database_stream(row); database_row(database, row);) {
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
    return true;
}

static void add_rows(struct query_run *run, struct mention_search search) {
    search.erasure = &run->answer->erasure;
    table_answer(run->database, search.table->id, mentions_select(run->database, &search),
                 run->answer);
}

void mentions_answer(struct query_run *run) {
    if (!define_terms(run)) return;
    EACH(const struct naming_table, table, naming_tables)
        if (table->part == PART_WORLD) add_rows(run, (struct mention_search){table});
}

static void add_events(struct query_run *run, int64_t after) {
    struct answer *answer = run->answer;
    int64_t end = ledger_last_seq(run->database),
            last = MIN(end, MIN(end, after) + QUERY_EXPORT_SEARCHED_MAX);
    const char *from = arena_format(&answer->arena, "%lld", (long long)after),
               *through = arena_format(&answer->arena, "%lld", (long long)last);
    size_t first = answer->rows.count;
    EACH(const struct naming_table, table, naming_tables)
        if (table->part == PART_FEED)
            add_rows(run, (struct mention_search){table, .after = from, .through = through,
                                                  .most = QUERY_EXPORTED_MAX});
    size_t count = answer->rows.count - first;
    if (count) qsort(answer->rows.at + first, count, sizeof *answer->rows.at, rows_by_seq);
    if (count >= QUERY_EXPORTED_MAX) {
        answer->rows.count = first + QUERY_EXPORTED_MAX;
        last = seq_of_row(&answer->rows.at[answer->rows.count - 1]);
    }
    if (last < end) answer->next = cursor_after_number(run->query, answer, last);
}

void player_export_answer(struct query_run *run) {
    const char *after = cursor_page_start(run->query, run->answer);
    if (!after || !define_terms(run)) return;
    EACH(const struct naming_table, table, naming_tables)
        if (!*after && (table->part == PART_WORLD || table->id == TABLE_ADMIN_LOG))
            add_rows(run, (struct mention_search){table});
    add_events(run, MAX(cursor_number(after, 0), ledger_pruned_through(run->database)));
}
