/* Turns records into rows, and rows into records. */
#include "store/sql/tables.h"

#include <assert.h>

/* Leaves only what its type of place has. */
static void trim_location(struct location *at) {
    enum place_type type = at->type;
    if (type == PLACE_VOID) {
        *at = (struct location){PLACE_VOID, NO_SLOT};
        return;
    }
    bool in_object = type == PLACE_CONTAINER || type == PLACE_GROUND;
    bool in_store = type == PLACE_STORE || type == PLACE_MAIL;
    if (in_object || in_store) at->player = NULL;
    if (!in_store && type != PLACE_ITEM) at->store = NULL;
    if (!in_object && type != PLACE_ITEM) at->room = NULL;
    if (!in_object) at->object = NULL;
    if (type != PLACE_ITEM) at->instance = NULL;
    if (type == PLACE_GROUND || type == PLACE_STASH) at->section = NULL;
    if (type == PLACE_GROUND) at->slot = NO_SLOT;
}

/* Leaves only what its kind of entry has. */
static void trim_entry(struct ledger_record *entry) {
    static const struct traits unrecorded = {.charges = CHARGES_UNRECORDED};
    trim_location(&entry->from);
    trim_location(&entry->to);
    if (entry->kind == LEDGER_SPLIT || entry->kind == LEDGER_CHANGE) return;
    entry->before = unrecorded;
    if (entry->kind != LEDGER_CREATE) entry->traits = unrecorded;
}

/* Equal variables give equal text, which is what the audit compares. */
static struct sql_value as_vars(struct buffer *json, var_list vars) {
    if (!vars.count) return (struct sql_value){0};
    json->size = 0;
    write_vars(&(struct writer){.out = json}, NULL, vars);
    return as_text(buffer_text(json));
}

static struct sql_value get_field(const struct record *record, const struct table_column *column,
                                  struct buffer **json) {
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
    case FIELD_PLACE: {
        enum place_type type = *(const enum place_type *)field;
        return as_text(type == PLACE_VOID ? NULL : place_type_names[type]);
    }
    case FIELD_CHARGES: return as_optional(*(const int *)field, CHARGES_UNRECORDED);
    case FIELD_VARS: return as_vars((*json)++, *(const var_list *)field);
    }
    abort();
}

void row_fill(struct row *row, const struct table *table, const struct record *record) {
    struct record trimmed;
    if (record->kind == RECORD_INSTANCE || record->kind == RECORD_LEDGER) {
        trimmed = *record;
        if (record->kind == RECORD_LEDGER)
            trim_entry(&trimmed.ledger);
        else
            trim_location(&trimmed.instance.location);
        record = &trimmed;
    }
    struct buffer *json = row->json;
    struct sql_value *value = row->values + 1;
    const struct table_column *column = table->columns.at;
    for (size_t left = record->deleted ? table->key_count : table->columns.count; left;
         left--, column++) {
        /* Most are text. Going round the switch saves SQLite's commit 0.7% of its instructions. */
        if (column->type == FIELD_TEXT)
            *value++ = as_text(*(const char *const *)((const char *)record + column->offset));
        else
            *value++ = get_field(record, column, &json);
    }
    assert(json <= row->json + COUNT_OF(row->json));
}

void row_free(struct row *row) {
    for (size_t i = 0; i < COUNT_OF(row->json); i++) buffer_free(&row->json[i]);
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
    EACH(const struct table_column, column, reader->table->columns) {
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

static void set_field(struct record *record, const struct table_column *column,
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
    struct table_reader reader = {database, &record_tables[id], rows, &into->arena};
    for (struct record record; read_record(&reader, &record);) VEC_PUSH(into->list, record);
    return !database->error.failed;
}

void table_answer(struct database *database, enum table_id id, struct statement *rows,
                  struct answer *into) {
    struct table_reader reader = {database, &record_tables[id], rows, &into->arena};
    for (struct record record; read_record(&reader, &record);)
        VEC_PUSH(into->rows, (struct answer_row){.record = record, .key = read_text(&reader, 0)});
}
