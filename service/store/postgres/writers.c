#include "store/postgres/writers.h"

#include "base/hash.h"

#include <inttypes.h>
#include <pthread.h>

static enum type_oid type_of(const struct table_column *column) {
    switch (column->type) {
    case FIELD_BOOL: return OID_BOOL;
    case FIELD_INT:
    case FIELD_SLOT:
    case FIELD_INT64:
    case FIELD_CHARGES: return OID_INT8;
    case FIELD_DOUBLE: return OID_FLOAT8;
    case FIELD_ICON_BYTES: return OID_BYTEA;
    case FIELD_TEXT:
    case FIELD_KEY_TEXT:
    case FIELD_ENUM:
    case FIELD_PLACE:
    case FIELD_VARS: break;
    }
    return OID_TEXT;
}

static const char *const type_names[] = {[OID_BOOL] = "boolean",
                                         [OID_BYTEA] = "bytea",
                                         [OID_INT8] = "bigint",
                                         [OID_TEXT] = "text",
                                         [OID_FLOAT8] = "float8"};

static bool is_of_events(const struct table *table) {
    return record_is_in_feed(&(struct record){.kind = table->kind});
}

/* The column that a row's `number` goes to, or NULL. */
static const char *number_column(const struct table *table) {
    return is_of_events(table) ? "n" : table->kind == RECORD_REVISION ? "pack_root" : NULL;
}

static size_t column_count_for(const struct table *table, enum writer_verb verb) {
    return verb == WRITER_DELETE ? table->key_count : table->columns.count;
}

/* `pattern` has a % for each column's name, and a # for its number. */
static void add_list(struct buffer *sql, const struct table *table, size_t first, size_t end,
                     const char *pattern, const char *joiner) {
    for (size_t i = first; i < end; i++) {
        if (i > first) buffer_add_text(sql, joiner);
        for (const char *at = pattern; *at; at++) {
            if (*at == '%')
                buffer_add_text(sql, table->columns.at[i].name);
            else if (*at == '#')
                buffer_format(sql, "%zu", i + 1);
            else
                buffer_add_byte(sql, *at);
        }
    }
}

static void add_delete(struct buffer *sql, const struct table *table) {
    buffer_format(sql, "DELETE FROM %s USING (SELECT ", table->name);
    add_list(sql, table, 0, table->key_count, "unnest($#) COLLATE \"C\" AS %", ", ");
    buffer_add_text(sql, ") AS gone WHERE ");
    for (size_t i = 0; i < table->key_count; i++) {
        const char *name = table->columns.at[i].name;
        buffer_format(sql, "%s%s.%s = gone.%s", i ? " AND " : "", table->name, name, name);
    }
}

static void add_save(struct buffer *sql, const struct table *table) {
    size_t count = table->columns.count;
    const char *number = number_column(table);
    buffer_format(sql, "INSERT INTO %s (", table->name);
    add_list(sql, table, 0, count, "%", ", ");
    if (number) buffer_format(sql, ", %s%s", number, is_of_events(table) ? ", batch" : "");
    buffer_add_text(sql, ") SELECT ");
    add_list(sql, table, 0, count, "unnest($#)", ", ");
    if (number) buffer_format(sql, ", unnest($%zu)", count + 1);
    if (is_of_events(table)) buffer_format(sql, ", $%zu", count + 2);
    if (!table->key_count || table->never_updated) return;
    buffer_add_text(sql, " ON CONFLICT (");
    add_list(sql, table, 0, table->key_count, "%", ", ");
    buffer_add_text(sql, ") DO UPDATE SET ");
    add_list(sql, table, table->key_count, count, "% = excluded.%", ", ");
    if (table->kind == RECORD_RECEIPT) buffer_add_text(sql, ", seq = excluded.seq");
}

/* All that follows its name. A plan is made once, perhaps while the table is empty, so a delete is
 * held to the index. */
static void add_definition(struct buffer *sql, const struct table *table, enum writer_verb verb) {
    for (size_t i = 0; i < column_count_for(table, verb); i++)
        buffer_format(sql, "%s%s[]", i ? ", " : "(", type_names[type_of(&table->columns.at[i])]);
    if (number_column(table)) buffer_add_text(sql, ", bigint[]");
    if (is_of_events(table)) buffer_add_text(sql, ", bigint");
    buffer_add_text(sql,
                    ") RETURNS void LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan");
    if (verb == WRITER_DELETE)
        buffer_add_text(sql, " SET enable_seqscan = off SET enable_hashjoin = off"
                             " SET enable_mergejoin = off SET jit = off");
    buffer_add_text(sql, " AS $$ BEGIN ");
    (verb == WRITER_DELETE ? add_delete : add_save)(sql, table);
    buffer_add_text(sql, "; END $$;");
}

/* "" where there is no such writer. */
static char names[TABLE_COUNT][WRITER_VERB_COUNT][64];

static void make_names(void) {
    for (enum table_id id = 0; id < TABLE_COUNT; id++) {
        for (enum writer_verb verb = 0; verb < WRITER_VERB_COUNT; verb++) {
            if (!column_count_for(&record_tables[id], verb) || id == TABLE_OPENING_TRAITS) continue;
            struct buffer sql = {0};
            add_definition(&sql, &record_tables[id], verb);
            text_format(names[id][verb], sizeof names[id][verb], "%s_%s_%08" PRIx32,
                        verb == WRITER_DELETE ? "delete" : "save", record_tables[id].name,
                        (uint32_t)hash_text(0, buffer_text(&sql)));
            buffer_free(&sql);
        }
    }
}

static const char *name_of(enum table_id id, enum writer_verb verb) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_names);
    return names[id][verb];
}

bool writers_exist(struct database *database) {
    struct buffer list = {0};
    for (enum table_id id = 0; id < TABLE_COUNT; id++)
        for (enum writer_verb verb = 0; verb < WRITER_VERB_COUNT; verb++)
            buffer_format(&list, " %s", name_of(id, verb));
    bool exist = SQL_INTEGER(database,
                             "SELECT bool_and(to_regproc(name) IS NOT NULL)"
                             " FROM string_to_table(?, ' ') AS name WHERE name <> ''",
                             as_text(buffer_text(&list)));
    buffer_free(&list);
    return exist;
}

void writers_make(struct database *database) {
    struct buffer sql = {0};
    for (enum table_id id = 0; id < TABLE_COUNT; id++) {
        for (enum writer_verb verb = 0; verb < WRITER_VERB_COUNT; verb++) {
            if (!*name_of(id, verb)) continue;
            buffer_format(&sql, "CREATE OR REPLACE FUNCTION %s", name_of(id, verb));
            add_definition(&sql, &record_tables[id], verb);
        }
    }
    database_script(database, buffer_text(&sql));
    buffer_free(&sql);
}

void written_rows_add(struct written_rows *rows, enum table_id id, enum writer_verb verb,
                      const struct row *row, int64_t number) {
    const struct table *table = &record_tables[id];
    for (size_t i = 0; i < column_count_for(table, verb); i++)
        array_add(&rows->columns[i], type_of(&table->columns.at[i]), row->values[1 + i]);
    array_add(&rows->numbers, OID_INT8, as_integer(number));
}

void written_rows_flush(struct written_rows *rows, enum table_id id, enum writer_verb verb,
                        struct call *call) {
    if (!rows->numbers.count) return;
    const struct table *table = &record_tables[id];
    call_function(call, ",", name_of(id, verb));
    for (size_t i = 0; i < column_count_for(table, verb); i++) {
        call_add_array(call, type_of(&table->columns.at[i]), &rows->columns[i]);
        array_clear(&rows->columns[i]);
    }
    if (number_column(table)) call_add_array(call, OID_INT8, &rows->numbers);
    array_clear(&rows->numbers);
    buffer_add_text(&call->sql, is_of_events(table) ? ",batch)" : ")");
}

void written_rows_free(struct written_rows *rows) {
    for (size_t i = 0; i < COUNT_OF(rows->columns); i++) buffer_free(&rows->columns[i].elements);
    buffer_free(&rows->numbers.elements);
}
