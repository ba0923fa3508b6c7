/* Which column holds which field of a record. Saving and loading both follow from it. */
#include "store/sqlite/internal.h"

#include "base/buffer.h"
#include "base/text.h"

#include <assert.h>

enum { COLUMNS_MAX = 40 };

enum field_type {
    FIELD_TEXT,
    FIELD_KEY_TEXT, /* NULL is saved as '', since a key cannot hold one. */
    FIELD_ENUM,     /* Saved by name. */
    FIELD_BOOL,
    FIELD_INT,
    FIELD_SLOT, /* NO_SLOT is saved as NULL. */
    FIELD_INT64,
    FIELD_DOUBLE,
    FIELD_ICON_BYTES,
    /* These are only loaded. */
    FIELD_PLACE,   /* NULL is the void. */
    FIELD_CHARGES, /* NULL is CHARGES_UNRECORDED. */
    FIELD_VARS,
};

struct column {
    const char *name;
    enum field_type type;
    size_t offset;
    text_list names;
};

struct table {
    const char *name;
    enum record_kind kind;
    size_t key_count; /* How many of the first columns identify a row; 0 if rows are only added. */
    LIST(const struct column) columns;
    bool never_updated; /* Saving a key that is taken is a failure. */
    /* Columns that an index depends on and that seldom change. SQLite rewrites the index of each
     * column that is set, changed or not, so a row is first updated without them. */
    text_list steady;
};

static const char *const origin_names[] = {"layout", "spawned", "dropped"};
static const char *const presence_names[] = {"here", "gone", "withdrawn"};
static const char *const match_names[] = {"never", "whole", "word"};
static const char *const timer_names[] = {"actions", "respawn", "rejoin", "expire",
                                          "use",     "object",  "player"};
static const char *const steady_of_players[] = {"guest", "room", "login"};
static const char *const credential_names[] = {"api_key", "session"};

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot be parenthesised.
#define COLUMN(name, type, field) {name, FIELD_##type, offsetof(struct record, field), {0}}
#define ENUM(name, field, names) {name, FIELD_ENUM, offsetof(struct record, field), {names, COUNT_OF(names)}}
#define VEC3(prefix, field) \
    COLUMN(prefix "x", DOUBLE, field.x), COLUMN(prefix "y", DOUBLE, field.y), COLUMN(prefix "z", DOUBLE, field.z)
#define LOCATION(prefix, field) \
    COLUMN(prefix "place", PLACE, field.type), COLUMN(prefix "player", TEXT, field.player), \
    COLUMN(prefix "room", TEXT, field.room), COLUMN(prefix "object", TEXT, field.object), \
    COLUMN(prefix "inside", TEXT, field.instance), COLUMN(prefix "section", TEXT, field.section), \
    COLUMN(prefix "slot", SLOT, field.slot), COLUMN(prefix "store", TEXT, field.store)
#define TRAIT_COLUMN(type, name) \
    {#name, _Generic((type)0, int: FIELD_INT, bool: FIELD_BOOL), offsetof(struct record, instance.traits.name), {0}},
#define COLUMN_COUNT(...) COUNT_OF(((const struct column[]){__VA_ARGS__}))
#define COLUMNS(...) {(const struct column[]){__VA_ARGS__}, COLUMN_COUNT(__VA_ARGS__) + \
    0 * sizeof(struct { int unused; static_assert(COLUMN_COUNT(__VA_ARGS__) <= COLUMNS_MAX, "Raise COLUMNS_MAX."); })}
// NOLINTEND(bugprone-macro-parentheses)

static const struct table tables[TABLE_COUNT] = {
    [TABLE_ROOMS] = {"rooms", RECORD_ROOM, 1, COLUMNS(
        COLUMN("id", TEXT, room.id),
        COLUMN("layout", TEXT, room.layout),
        COLUMN("room_group", TEXT, room.group),
        COLUMN("owner", TEXT, room.owner),
        COLUMN("on_demand", BOOL, room.on_demand),
        COLUMN("seed", INT64, room.seed),
        COLUMN("created_ms", INT64, room.created_ms)), .never_updated = true},
    [TABLE_PLAYERS] = {"players", RECORD_PLAYER, 1, COLUMNS(
        COLUMN("id", TEXT, player.id),
        COLUMN("name", TEXT, player.name),
        COLUMN("guest", BOOL, player.guest),
        COLUMN("room", TEXT, player.room),
        VEC3("", player.pos),
        VEC3("look_", player.look),
        COLUMN("selected", SLOT, player.selected),
        COLUMN("travel_layout", TEXT, player.travel.layout),
        COLUMN("travel_spawn", TEXT, player.travel.spawn),
        COLUMN("travel_has_pos", BOOL, player.travel.has_pos),
        VEC3("travel_", player.travel.pos),
        COLUMN("seen_ms", INT64, player.seen_ms),
        COLUMN("travel_room", TEXT, player.travel.room),
        COLUMN("login", TEXT, player.login)),
        .steady = {steady_of_players, COUNT_OF(steady_of_players)}},
    [TABLE_OBJECTS] = {"objects", RECORD_OBJECT, 2, COLUMNS(
        COLUMN("room", TEXT, object.room),
        COLUMN("id", TEXT, object.id),
        ENUM("origin", object.origin, origin_names),
        ENUM("presence", object.presence, presence_names),
        COLUMN("placed", TEXT, object.placed),
        COLUMN("state", TEXT, object.state),
        COLUMN("enabled", BOOL, object.enabled),
        COLUMN("moved", BOOL, object.moved),
        VEC3("", object.pos),
        COLUMN("yaw_deg", DOUBLE, object.yaw_deg),
        COLUMN("created_ms", INT64, object.created_ms),
        COLUMN("added_by", TEXT, object.added_by))},
    [TABLE_INSTANCES] = {"instances", RECORD_INSTANCE, 1, COLUMNS(
        COLUMN("id", TEXT, instance.id),
        COLUMN("item", TEXT, instance.item),
        COLUMN("count", INT, instance.count),
        TRAITS(TRAIT_COLUMN)
        COLUMN("vars", VARS, instance.traits.vars),
        COLUMN("spoils_ms", INT64, instance.spoils_ms),
        LOCATION("", instance.location))},
    [TABLE_PLAYER_FACTS] = {"player_facts", RECORD_FACT, 3, COLUMNS(
        COLUMN("player", TEXT, fact.player),
        ENUM("kind", fact.kind, fact_kind_names),
        COLUMN("name", TEXT, fact.name),
        COLUMN("value", DOUBLE, fact.value),
        COLUMN("text", TEXT, fact.text))},
    [TABLE_ROOM_FACTS] = {"room_facts", RECORD_FACT, 4, COLUMNS(
        COLUMN("room", TEXT, fact.room),
        COLUMN("object", KEY_TEXT, fact.object),
        ENUM("kind", fact.kind, fact_kind_names),
        COLUMN("name", TEXT, fact.name),
        COLUMN("value", DOUBLE, fact.value),
        COLUMN("text", TEXT, fact.text))},
    [TABLE_STORE_FACTS] = {"store_facts", RECORD_FACT, 3, COLUMNS(
        COLUMN("store", TEXT, fact.store),
        ENUM("kind", fact.kind, fact_kind_names),
        COLUMN("name", TEXT, fact.name),
        COLUMN("value", DOUBLE, fact.value),
        COLUMN("text", TEXT, fact.text))},
    [TABLE_TIMERS] = {"timers", RECORD_TIMER, 3, COLUMNS(
        COLUMN("room", TEXT, timer.room),
        ENUM("kind", timer.kind, timer_names),
        COLUMN("name", TEXT, timer.name),
        COLUMN("due_ms", INT64, timer.due_ms),
        COLUMN("actions", TEXT, timer.actions),
        COLUMN("object", TEXT, timer.object),
        COLUMN("player", TEXT, timer.player),
        COLUMN("target", TEXT, timer.target),
        COLUMN("added_by", TEXT, timer.added_by),
        COLUMN("instance", TEXT, timer.instance),
        COLUMN("repeat_ms", INT64, timer.repeat_ms),
        COLUMN("catch_up", INT, timer.catch_up),
        COLUMN("params", TEXT, timer.params))},
    [TABLE_PLAYER_TIMERS] = {"player_timers", RECORD_TIMER, 3, COLUMNS(
        COLUMN("player", TEXT, timer.player),
        ENUM("kind", timer.kind, timer_names),
        COLUMN("name", TEXT, timer.name),
        COLUMN("due_ms", INT64, timer.due_ms),
        COLUMN("actions", TEXT, timer.actions),
        COLUMN("object", TEXT, timer.object),
        COLUMN("target", TEXT, timer.target),
        COLUMN("added_by", TEXT, timer.added_by),
        COLUMN("instance", TEXT, timer.instance),
        COLUMN("repeat_ms", INT64, timer.repeat_ms),
        COLUMN("catch_up", INT, timer.catch_up),
        COLUMN("params", TEXT, timer.params))},
    [TABLE_LEDGER] = {"ledger", RECORD_LEDGER, 0, COLUMNS(
        COLUMN("at_ms", INT64, ledger.at_ms),
        ENUM("kind", ledger.kind, ledger_kind_names),
        COLUMN("item", TEXT, ledger.item),
        COLUMN("count", INT, ledger.count),
        COLUMN("instance", TEXT, ledger.instance),
        COLUMN("other", TEXT, ledger.other),
        LOCATION("from_", ledger.from),
        LOCATION("to_", ledger.to),
        COLUMN("actor", TEXT, ledger.actor),
        COLUMN("room", TEXT, ledger.room),
        COLUMN("cause", TEXT, ledger.cause),
        COLUMN("object", TEXT, ledger.object),
        COLUMN("option", TEXT, ledger.option),
        COLUMN("ref", TEXT, ledger.ref),
        COLUMN("charges", CHARGES, ledger.traits.charges),
        COLUMN("vars", VARS, ledger.traits.vars),
        COLUMN("before_charges", CHARGES, ledger.before.charges),
        COLUMN("before_vars", VARS, ledger.before.vars),
        COLUMN("remakes", TEXT, ledger.remakes))},
    [TABLE_OPENING_TRAITS] = {"opening_traits", RECORD_INSTANCE, 1, COLUMNS(
        COLUMN("instance", TEXT, instance.id),
        COLUMN("charges", INT, instance.traits.charges),
        COLUMN("vars", VARS, instance.traits.vars))},
    [TABLE_USES] = {"uses", RECORD_USE, 0, COLUMNS(
        COLUMN("at_ms", INT64, use.at_ms),
        COLUMN("id", TEXT, use.id),
        COLUMN("room", TEXT, use.room),
        COLUMN("player", TEXT, use.player),
        COLUMN("object", TEXT, use.object),
        COLUMN("option", TEXT, use.option))},
    [TABLE_MONEY] = {"money", RECORD_MONEY, 0, COLUMNS(
        COLUMN("at_ms", INT64, money.at_ms),
        COLUMN("player", TEXT, money.player),
        COLUMN("attribute", TEXT, money.attribute),
        COLUMN("amount", INT64, money.amount),
        COLUMN("balance", INT64, money.balance),
        COLUMN("actor", TEXT, money.actor),
        COLUMN("room", TEXT, money.room),
        COLUMN("cause", TEXT, money.cause),
        COLUMN("object", TEXT, money.object),
        COLUMN("option", TEXT, money.option),
        COLUMN("ref", TEXT, money.ref))},
    [TABLE_EMITS] = {"emits", RECORD_EMIT, 0, COLUMNS(
        COLUMN("at_ms", INT64, emit.at_ms),
        COLUMN("name", TEXT, emit.name),
        COLUMN("data", TEXT, emit.data),
        COLUMN("room", TEXT, emit.room),
        COLUMN("player", TEXT, emit.player),
        COLUMN("object", TEXT, emit.object),
        COLUMN("ref", TEXT, emit.ref))},
    [TABLE_JOINS_AND_LEAVES] = {"joins_and_leaves", RECORD_MEMBERSHIP, 0, COLUMNS(
        COLUMN("at_ms", INT64, membership.at_ms),
        COLUMN("joined", BOOL, membership.joined),
        COLUMN("player", TEXT, membership.player),
        COLUMN("room", TEXT, membership.room),
        COLUMN("cause", TEXT, membership.cause))},
    [TABLE_WEBHOOKS] = {"webhooks", RECORD_WEBHOOK, 1, COLUMNS(
        COLUMN("id", TEXT, webhook.id),
        COLUMN("cursor", TEXT, webhook.cursor),
        COLUMN("batch_events", INT, webhook.batch_events),
        ENUM("gap", webhook.gap, feed_gap_names),
        COLUMN("missed_events", INT64, webhook.missed_events),
        COLUMN("missed_ms", INT64, webhook.missed_ms))},
    [TABLE_ERASURES] = {"erasures", RECORD_ERASURE, 1, COLUMNS(
        COLUMN("alias", TEXT, erasure.alias),
        COLUMN("id", TEXT, erasure.terms[TERM_ID].text),
        COLUMN("login", TEXT, erasure.terms[TERM_LOGIN].text),
        COLUMN("name", TEXT, erasure.terms[TERM_NAME].text),
        ENUM("id_match", erasure.terms[TERM_ID].match, match_names),
        ENUM("login_match", erasure.terms[TERM_LOGIN].match, match_names),
        ENUM("name_match", erasure.terms[TERM_NAME].match, match_names))},
    [TABLE_REVISIONS] = {"revisions", RECORD_REVISION, 0, COLUMNS(
        COLUMN("number", INT64, revision.number),
        COLUMN("at_ms", INT64, revision.at_ms),
        COLUMN("author", TEXT, revision.author),
        COLUMN("changes", TEXT, revision.changes))},
    [TABLE_RECEIPTS] = {"receipts", RECORD_RECEIPT, 0, COLUMNS(
        COLUMN("scope", TEXT, receipt.scope),
        COLUMN("key", TEXT, receipt.key),
        COLUMN("fingerprint", INT64, receipt.fingerprint),
        COLUMN("answer", TEXT, receipt.answer),
        COLUMN("at_ms", INT64, receipt.at_ms))},
    [TABLE_ICONS] = {"icons", RECORD_ICON, 1, COLUMNS(
        COLUMN("id", TEXT, icon.id),
        COLUMN("media_type", TEXT, icon.media_type),
        COLUMN("bytes", ICON_BYTES, icon))},
    [TABLE_ACCOUNTS] = {"accounts", RECORD_ACCOUNT, 1, COLUMNS(
        COLUMN("name", TEXT, account.name),
        ENUM("role", account.role, role_names),
        COLUMN("password_hash", TEXT, account.password_hash),
        COLUMN("created_ms", INT64, account.created_ms))},
    [TABLE_CREDENTIALS] = {"credentials", RECORD_CREDENTIAL, 1, COLUMNS(
        COLUMN("id", TEXT, credential.id),
        ENUM("kind", credential.kind, credential_names),
        COLUMN("name", TEXT, credential.name),
        ENUM("role", credential.role, role_names),
        COLUMN("secret_hash", TEXT, credential.secret_hash),
        COLUMN("created_ms", INT64, credential.created_ms),
        COLUMN("expires_ms", INT64, credential.expires_ms))},
    [TABLE_ADMIN_LOG] = {"admin_log", RECORD_ADMIN_LOG, 0, COLUMNS(
        COLUMN("at_ms", INT64, admin_log.at_ms),
        COLUMN("actor", TEXT, admin_log.actor),
        COLUMN("action", TEXT, admin_log.action),
        COLUMN("detail", TEXT, admin_log.detail))},
};
// clang-format on

/* The first columns of the table are the parameters ?1, ?2 and so on, in each statement. */
static void add_save_sql(struct buffer *sql, const struct table *table) {
    const struct column *columns = table->columns.at;
    size_t count = table->columns.count;
    buffer_format(sql, "INSERT OR FAIL INTO %s ", table->name);
    for (size_t i = 0; i < count; i++) buffer_format(sql, "%s%s", i ? ", " : "(", columns[i].name);
    for (size_t i = 0; i < count; i++) buffer_add_text(sql, i ? ", ?" : ") VALUES (?");
    buffer_add_text(sql, ")");
    bool updates = table->key_count && !table->never_updated;
    for (size_t i = table->key_count; updates && i < count; i++)
        buffer_format(sql, "%s %s = ?%zu",
                      i > table->key_count ? "," : " ON CONFLICT DO UPDATE SET", columns[i].name,
                      i + 1);
}

/* It changes nothing unless the row is there, and its steady columns are already right. */
static void add_update_sql(struct buffer *sql, const struct table *table) {
    buffer_format(sql, "UPDATE OR FAIL %s", table->name);
    for (int compared = 0; compared < 2; compared++) {
        const char *joiner = compared ? " WHERE" : " SET";
        for (size_t i = 0; i < table->columns.count; i++) {
            const char *name = table->columns.at[i].name;
            if ((i < table->key_count || text_listed(table->steady, name)) != compared) continue;
            buffer_format(sql, "%s %s %s ?%zu", joiner, name, compared ? "IS" : "=", i + 1);
            joiner = compared ? " AND" : ",";
        }
    }
}

static void add_delete_sql(struct buffer *sql, const struct table *table) {
    buffer_format(sql, "DELETE FROM %s", table->name);
    for (size_t i = 0; i < table->key_count; i++)
        buffer_format(sql, " %s %s = ?", i ? "AND" : "WHERE", table->columns.at[i].name);
}

static struct sql_value get_field(const struct record *record, const struct column *column) {
    const void *field = (const char *)record + column->offset;
    const char *const *text = field;
    switch (column->type) {
    case FIELD_TEXT: return as_text(*text);
    case FIELD_KEY_TEXT: return as_text(*text ? *text : "");
    case FIELD_ENUM: {
        unsigned index = *(const unsigned *)field;
        return as_text(index < column->names.count ? column->names.at[index] : NULL);
    }
    case FIELD_BOOL: return as_integer(*(const bool *)field);
    case FIELD_INT: return as_integer(*(const int *)field);
    case FIELD_SLOT: return as_optional(*(const int *)field, NO_SLOT);
    case FIELD_INT64: return as_integer(*(const int64_t *)field);
    case FIELD_DOUBLE: return as_real(*(const double *)field);
    case FIELD_ICON_BYTES: return as_bytes(record->icon.bytes, record->icon.size);
    case FIELD_PLACE:
    case FIELD_CHARGES:
    case FIELD_VARS: break;
    }
    abort();
}

/* `key` names the statement. Any address that is this table's own will do. */
static void run_for(struct database *database, const struct table *table, const void *key,
                    void (*add_sql)(struct buffer *sql, const struct table *table),
                    const struct record *record) {
    if (database->error.failed) return;
    struct statement *statement = database_find(database, key);
    if (!statement) {
        struct buffer sql = {0};
        add_sql(&sql, table);
        statement = database_prepare(database, key, buffer_text(&sql));
        buffer_free(&sql);
    }
    if (!statement) return;
    struct sql_value values[1 + COLUMNS_MAX];
    size_t count = (size_t)statement->parameter_count;
    for (size_t i = 0; i < count; i++) values[1 + i] = get_field(record, &table->columns.at[i]);
    database_run(database, database_rebind(database, statement, values, 1 + count));
}

void table_save(struct database *database, enum table_id id, const struct record *record) {
    const struct table *table = &tables[id];
    if (record->deleted) {
        if (!table->key_count)
            database_fail(database, "A row of %s cannot be deleted.", table->name);
        run_for(database, table, &table->key_count, add_delete_sql, record);
        return;
    }
    if (table->steady.count) {
        run_for(database, table, &table->steady, add_update_sql, record);
        if (sqlite3_changes(database->handle)) return;
    }
    run_for(database, table, &table->columns, add_save_sql, record);
}

/* Turns the rows of one statement into records. Starts as `{database, table, rows, arena}`. */
struct table_reader {
    struct database *database;
    const struct table *table;
    struct statement *rows;
    struct arena *arena; /* For the records' strings. */
    bool has_positions;
    int positions[COLUMNS_MAX]; /* Of each of the table's columns, among the statement's. */
};

/* A migration adds a column at the end, wherever the table here lists it. Most are in order, so
 * each search starts where the last one ended. */
static void find_positions(struct table_reader *reader) {
    int count = column_count(reader->rows), at = 0, *position = reader->positions;
    assert(count > 0);
    EACH(const struct column, column, reader->table->columns) {
        int tried = 0;
        while (tried < count && !text_equal(column_name(reader->rows, at), column->name))
            at = (at + 1) % count, tried++;
        if (tried == count)
            database_fail(reader->database, "No migration has added the column %s.%s.",
                          reader->table->name, column->name);
        *position++ = at;
        at = (at + 1) % count;
    }
    reader->has_positions = true;
}

static const char *read_text(struct table_reader *reader, int at) {
    return arena_text(reader->arena, column_text(reader->rows, at));
}

static int read_optional(struct table_reader *reader, int at, int none) {
    return column_is_null(reader->rows, at) ? none : column_int(reader->rows, at);
}

static void fail_as_damaged(struct table_reader *reader, int at) {
    database_fail(reader->database, "The database is damaged: %s.%s holds \"%s\".",
                  reader->table->name, column_name(reader->rows, at),
                  column_text(reader->rows, at));
}

static int read_enum(struct table_reader *reader, int at, text_list names) {
    int index = text_index(names.at, names.count, column_text(reader->rows, at));
    if (index < 0) fail_as_damaged(reader, at);
    return index;
}

static int read_place(struct table_reader *reader, int at) {
    if (column_is_null(reader->rows, at)) return PLACE_VOID;
    return read_enum(reader, at, (text_list){place_type_names, PLACE_TYPE_COUNT});
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const struct var *)a)->name, ((const struct var *)b)->name);
}

static var_list read_vars(struct table_reader *reader, int at) {
    const char *text = column_text(reader->rows, at);
    if (!text) return (var_list){0};
    cJSON *json = json_parse(text, strlen(text), NULL);
    bool sound = cJSON_IsObject(json);
    VEC(struct var) found = {0};
    JSON_EACH(member, json) {
        sound &= cJSON_IsNumber(member) || cJSON_IsString(member);
        if (sound) VEC_PUSH(found, (struct var){member->string, scalar_from_json(member)});
    }
    if (!sound) fail_as_damaged(reader, at);
    LIST_SORT(found, by_name);
    var_list vars = vars_copy(reader->arena, (var_list){found.at, found.count});
    VEC_FREE(found);
    cJSON_Delete(json);
    return vars;
}

static void set_field(struct record *record, const struct column *column,
                      struct table_reader *reader, int at) {
    struct statement *row = reader->rows;
    void *field = (char *)record + column->offset;
    const char **text = field;
    switch (column->type) {
    case FIELD_TEXT: *text = read_text(reader, at); break;
    case FIELD_KEY_TEXT: *text = *column_text(row, at) ? read_text(reader, at) : NULL; break;
    case FIELD_ENUM: *(int *)field = read_enum(reader, at, column->names); break;
    case FIELD_BOOL: *(bool *)field = column_int(row, at); break;
    case FIELD_INT: *(int *)field = column_int(row, at); break;
    case FIELD_SLOT: *(int *)field = read_optional(reader, at, NO_SLOT); break;
    case FIELD_INT64: *(int64_t *)field = column_integer(row, at); break;
    case FIELD_DOUBLE: *(double *)field = column_real(row, at); break;
    case FIELD_PLACE: *(int *)field = read_place(reader, at); break;
    case FIELD_CHARGES: *(int *)field = read_optional(reader, at, CHARGES_UNRECORDED); break;
    case FIELD_VARS: *(var_list *)field = read_vars(reader, at); break;
    case FIELD_ICON_BYTES: {
        const void *bytes = column_bytes(row, at, &record->icon.size);
        record->icon.bytes = arena_copy(reader->arena, bytes, record->icon.size);
        break;
    }
    }
}

/* False after the last row, or on a failure. */
static bool read_record(struct table_reader *reader, struct record *record) {
    if (!database_row(reader->database, reader->rows)) return false;
    if (!reader->has_positions) find_positions(reader);
    const struct table *table = reader->table;
    *record = (struct record){.kind = table->kind};
    for (size_t i = 0; i < table->columns.count; i++)
        set_field(record, &table->columns.at[i], reader, reader->positions[i]);
    return !reader->database->error.failed;
}

bool table_load(struct database *database, enum table_id id, struct statement *rows,
                struct records *into) {
    struct table_reader reader = {database, &tables[id], rows, &into->arena};
    for (struct record record; read_record(&reader, &record);) VEC_PUSH(into->list, record);
    return !database->error.failed;
}

void table_answer(struct database *database, enum table_id id, struct statement *rows,
                  struct answer *into) {
    struct table_reader reader = {database, &tables[id], rows, &into->arena};
    for (struct record record; read_record(&reader, &record);)
        VEC_PUSH(into->rows, (struct answer_row){.record = record, .key = read_text(&reader, 0)});
}
