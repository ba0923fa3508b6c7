#include "store/sqlite/tables.h"

#include "base/buffer.h"
#include "base/text.h"

enum { COLUMNS_MAX = 18 };

enum field_type {
    FIELD_TEXT,
    FIELD_KEY_TEXT, /* NULL is saved as '', since a key cannot hold one. */
    FIELD_WORD,     /* An enum, saved by name. */
    FIELD_BOOL,
    FIELD_INT,
    FIELD_SLOT, /* NO_SLOT is saved as NULL. */
    FIELD_INT64,
    FIELD_DOUBLE,
    FIELD_ICON_BYTES,
};

struct column {
    const char *name;
    enum field_type type;
    size_t offset;
    text_list words;
};

struct table {
    const char *name;
    enum record_kind kind;
    size_t key_count; /* How many of the first columns identify a row; 0 if rows are only added. */
    struct column columns[COLUMNS_MAX + 1];
    bool never_updated; /* Saving a key that is taken is a failure. */
};

static const char *const origin_names[] = {"layout", "spawned", "dropped"};
static const char *const presence_names[] = {"here", "gone", "withdrawn"};
static const char *const fact_names[] = {"var",   "attribute", "effect",    "cooldown", "zone",
                                         "rolls", "issued",    "unsettled", "group"};
static const char *const timer_names[] = {"actions", "respawn", "rejoin", "expire", "use"};
static const char *const credential_names[] = {"api_key", "session"};

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot be parenthesised.
#define COLUMN(name, type, field) {name, FIELD_##type, offsetof(struct record, field), {0}}
#define WORD(name, field, words) {name, FIELD_WORD, offsetof(struct record, field), {words, COUNT_OF(words)}}
#define VEC3(prefix, field) \
    COLUMN(prefix "x", DOUBLE, field.x), COLUMN(prefix "y", DOUBLE, field.y), COLUMN(prefix "z", DOUBLE, field.z)
#define TRAIT_COLUMN(type, name) \
    {#name, _Generic((type)0, int: FIELD_INT, bool: FIELD_BOOL), offsetof(struct record, instance.traits.name), {0}},
// NOLINTEND(bugprone-macro-parentheses)

static const struct table tables[TABLE_COUNT] = {
    [TABLE_ROOMS] = {"rooms", RECORD_ROOM, 1, {
        COLUMN("id", TEXT, room.id),
        COLUMN("layout", TEXT, room.layout),
        COLUMN("room_group", TEXT, room.group),
        COLUMN("owner", TEXT, room.owner),
        COLUMN("on_demand", BOOL, room.on_demand),
        COLUMN("seed", INT64, room.seed),
        COLUMN("created_ms", INT64, room.created_ms)}, .never_updated = true},
    [TABLE_PLAYERS] = {"players", RECORD_PLAYER, 1, {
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
        COLUMN("seen_ms", INT64, player.seen_ms)}},
    [TABLE_OBJECTS] = {"objects", RECORD_OBJECT, 2, {
        COLUMN("room", TEXT, object.room),
        COLUMN("id", TEXT, object.id),
        WORD("origin", object.origin, origin_names),
        WORD("presence", object.presence, presence_names),
        COLUMN("placed", TEXT, object.placed),
        COLUMN("item", TEXT, object.item),
        COLUMN("state", TEXT, object.state),
        COLUMN("enabled", BOOL, object.enabled),
        COLUMN("moved", BOOL, object.moved),
        VEC3("", object.pos),
        COLUMN("yaw_deg", DOUBLE, object.yaw_deg),
        COLUMN("created_ms", INT64, object.created_ms),
        COLUMN("added_by", TEXT, object.added_by)}},
    [TABLE_INSTANCES] = {"instances", RECORD_INSTANCE, 1, {
        COLUMN("id", TEXT, instance.id),
        COLUMN("item", TEXT, instance.item),
        COLUMN("count", INT, instance.count),
        TRAITS(TRAIT_COLUMN)
        WORD("place", instance.location.type, place_type_names),
        COLUMN("player", TEXT, instance.location.player),
        COLUMN("section", TEXT, instance.location.section),
        COLUMN("room", TEXT, instance.location.room),
        COLUMN("object", TEXT, instance.location.object),
        COLUMN("slot", SLOT, instance.location.slot)}},
    [TABLE_PLAYER_FACTS] = {"player_facts", RECORD_FACT, 3, {
        COLUMN("player", TEXT, fact.player),
        WORD("kind", fact.kind, fact_names),
        COLUMN("name", TEXT, fact.name),
        COLUMN("value", DOUBLE, fact.value)}},
    [TABLE_ROOM_FACTS] = {"room_facts", RECORD_FACT, 4, {
        COLUMN("room", TEXT, fact.room),
        COLUMN("object", KEY_TEXT, fact.object),
        WORD("kind", fact.kind, fact_names),
        COLUMN("name", TEXT, fact.name),
        COLUMN("value", DOUBLE, fact.value)}},
    [TABLE_TIMERS] = {"timers", RECORD_TIMER, 3, {
        COLUMN("room", TEXT, timer.room),
        WORD("kind", timer.kind, timer_names),
        COLUMN("name", TEXT, timer.name),
        COLUMN("due_ms", INT64, timer.due_ms),
        COLUMN("actions", TEXT, timer.actions),
        COLUMN("object", TEXT, timer.object),
        COLUMN("player", TEXT, timer.player),
        COLUMN("target", TEXT, timer.target),
        COLUMN("added_by", TEXT, timer.added_by)}},
    [TABLE_RECEIPTS] = {"receipts", RECORD_RECEIPT, 0, {
        COLUMN("scope", TEXT, receipt.scope),
        COLUMN("key", TEXT, receipt.key),
        COLUMN("fingerprint", INT64, receipt.fingerprint),
        COLUMN("answer", TEXT, receipt.answer),
        COLUMN("at_ms", INT64, receipt.at_ms)}},
    [TABLE_ICONS] = {"icons", RECORD_ICON, 1, {
        COLUMN("id", TEXT, icon.id),
        COLUMN("media_type", TEXT, icon.media_type),
        COLUMN("bytes", ICON_BYTES, icon)}},
    [TABLE_ACCOUNTS] = {"accounts", RECORD_ACCOUNT, 1, {
        COLUMN("name", TEXT, account.name),
        WORD("role", account.role, role_names),
        COLUMN("password_hash", TEXT, account.password_hash),
        COLUMN("created_ms", INT64, account.created_ms)}},
    [TABLE_CREDENTIALS] = {"credentials", RECORD_CREDENTIAL, 1, {
        COLUMN("id", TEXT, credential.id),
        WORD("kind", credential.kind, credential_names),
        COLUMN("name", TEXT, credential.name),
        WORD("role", credential.role, role_names),
        COLUMN("secret_hash", TEXT, credential.secret_hash),
        COLUMN("created_ms", INT64, credential.created_ms),
        COLUMN("expires_ms", INT64, credential.expires_ms)}},
    [TABLE_ADMIN_LOG] = {"admin_log", RECORD_ADMIN_LOG, 0, {
        COLUMN("at_ms", INT64, admin_log.at_ms),
        COLUMN("actor", TEXT, admin_log.actor),
        COLUMN("action", TEXT, admin_log.action),
        COLUMN("detail", TEXT, admin_log.detail)}},
};
// clang-format on

static char *save_sql(const struct table *table) {
    const struct column *columns = table->columns;
    struct buffer sql = {0};
    buffer_format(&sql, "INSERT OR FAIL INTO %s ", table->name);
    for (size_t i = 0; columns[i].name; i++)
        buffer_format(&sql, "%s%s", i ? ", " : "(", columns[i].name);
    for (size_t i = 0; columns[i].name; i++) buffer_add_text(&sql, i ? ", ?" : ") VALUES (?");
    buffer_add_text(&sql, ")");
    bool updates = table->key_count && !table->never_updated;
    for (size_t i = table->key_count; updates && columns[i].name; i++)
        buffer_format(&sql, "%s %s = ?%zu",
                      i > table->key_count ? "," : " ON CONFLICT DO UPDATE SET", columns[i].name,
                      i + 1);
    return buffer_text(&sql);
}

static char *remove_sql(const struct table *table) {
    struct buffer sql = {0};
    buffer_format(&sql, "DELETE FROM %s", table->name);
    for (size_t i = 0; i < table->key_count; i++)
        buffer_format(&sql, " %s %s = ?", i ? "AND" : "WHERE", table->columns[i].name);
    return buffer_text(&sql);
}

void table_statements_free(struct table_statements *statements) {
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        free(statements->save[i]);
        free(statements->remove[i]);
    }
}

static struct value get_field(const struct record *record, const struct column *column) {
    const void *field = (const char *)record + column->offset;
    const char *const *text = field;
    switch (column->type) {
    case FIELD_TEXT: return as_text(*text);
    case FIELD_KEY_TEXT: return as_text(*text ? *text : "");
    case FIELD_WORD: {
        unsigned word = *(const unsigned *)field;
        return as_text(word < column->words.count ? column->words.at[word] : NULL);
    }
    case FIELD_BOOL: return as_integer(*(const bool *)field);
    case FIELD_INT: return as_integer(*(const int *)field);
    case FIELD_SLOT: return as_optional(*(const int *)field, NO_SLOT);
    case FIELD_INT64: return as_integer(*(const int64_t *)field);
    case FIELD_DOUBLE: return (struct value){.type = SQLITE_FLOAT, .real = *(const double *)field};
    case FIELD_ICON_BYTES:
        return (struct value){SQLITE_BLOB, record->icon.size, .bytes = record->icon.bytes};
    }
    abort();
}

/* False if the row holds a word that this program does not know. */
static bool set_field(struct record *record, const struct column *column, sqlite3_stmt *row,
                      int at) {
    void *field = (char *)record + column->offset;
    const char **text = field;
    switch (column->type) {
    case FIELD_TEXT: *text = column_text(row, at); break;
    case FIELD_KEY_TEXT: *text = sqlite3_column_bytes(row, at) ? column_text(row, at) : NULL; break;
    case FIELD_WORD:
        *(int *)field = text_index(column->words.at, column->words.count, column_text(row, at));
        return *(int *)field >= 0;
    case FIELD_BOOL: *(bool *)field = sqlite3_column_int(row, at); break;
    case FIELD_INT:
    case FIELD_SLOT:
        *(int *)field = column_is_null(row, at) ? NO_SLOT : sqlite3_column_int(row, at);
        break;
    case FIELD_INT64: *(int64_t *)field = sqlite3_column_int64(row, at); break;
    case FIELD_DOUBLE: *(double *)field = sqlite3_column_double(row, at); break;
    case FIELD_ICON_BYTES:
        record->icon.bytes = sqlite3_column_blob(row, at);
        record->icon.size = (size_t)sqlite3_column_bytes(row, at);
        break;
    }
    return true;
}

void table_save(struct database *database, struct table_statements *statements, enum table_id id,
                const struct record *record) {
    const struct table *table = &tables[id];
    if (record->deleted && !table->key_count) {
        database_fail(database, "A row of %s cannot be deleted.", table->name);
        return;
    }
    char **sql = record->deleted ? &statements->remove[id] : &statements->save[id];
    if (!*sql) *sql = record->deleted ? remove_sql(table) : save_sql(table);

    struct value values[COLUMNS_MAX + 1];
    size_t count = 1;
    for (const struct column *column = table->columns; column->name; column++)
        values[count++] = get_field(record, column);
    database_run(database, database_bind(database, *sql, values, count));
}

/* Where the rows have the column, which is most often at `expected`. */
static int find_column(struct database *database, sqlite3_stmt *rows, const char *name,
                       int expected) {
    int count = sqlite3_column_count(rows);
    for (int i = 0; i < count; i++)
        if (text_equal(sqlite3_column_name(rows, (expected + i) % count), name))
            return (expected + i) % count;
    database_fail(database, "The database has no column %s. A migration must add it.", name);
    return 0;
}

bool table_load(struct database *database, enum table_id id, sqlite3_stmt *rows,
                struct records *into) {
    const struct table *table = &tables[id];
    int positions[COLUMNS_MAX];
    for (bool first = true; database_row(database, rows); first = false) {
        struct record record = {.kind = table->kind};
        for (int i = 0; table->columns[i].name; i++) {
            const struct column *column = &table->columns[i];
            if (first) positions[i] = find_column(database, rows, column->name, i);
            if (!set_field(&record, column, rows, positions[i]))
                database_fail(database, "The database is damaged: %s.%s holds \"%s\".", table->name,
                              column->name, column_text(rows, positions[i]));
        }
        if (!database->failed) records_add(into, &record);
    }
    return !database->failed;
}
