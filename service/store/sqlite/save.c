/* Saves each record as a row, by statements that follow from the description of its table. */
#include "store/sqlite/internal.h"

/* Writes say OR FAIL because any failure ends the whole transaction: SQLite then keeps no journal
 * for undoing one statement. In each, the table's columns are the parameters ?1, ?2 and so on. */

/* `other` is one more column, or NULL. */
static void add_insert_sql(struct buffer *sql, const struct table *table, const char *other) {
    size_t count = table->columns.count;
    buffer_format(sql, "INSERT OR FAIL INTO %s ", table->name);
    for (size_t i = 0; i < count; i++)
        buffer_format(sql, "%s%s", i ? ", " : "(", table->columns.at[i].name);
    if (other) buffer_format(sql, ", %s", other);
    for (size_t i = 0; i < count + (other != NULL); i++)
        buffer_add_text(sql, i ? ", ?" : ") VALUES (?");
    buffer_add_text(sql, ")");
}

static void add_append_sql(struct buffer *sql, const struct table *table) {
    add_insert_sql(sql, table, table->kind == RECORD_REVISION ? "pack_root" : "seq");
}

static void add_save_sql(struct buffer *sql, const struct table *table) {
    add_insert_sql(sql, table, NULL);
    bool updates = table->key_count && !table->never_updated;
    for (size_t i = table->key_count; updates && i < table->columns.count; i++)
        buffer_format(sql, "%s %s = ?%zu",
                      i > table->key_count ? "," : " ON CONFLICT DO UPDATE SET",
                      table->columns.at[i].name, i + 1);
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

/* `key` names the statement. Any address that is this table's own will do. */
static void run_for(struct sqlite_store *store, const struct table *table, const void *key,
                    void (*add_sql)(struct buffer *sql, const struct table *table)) {
    struct database *database = &store->base.database;
    struct statement *statement = database_find(database, key);
    if (!statement) {
        struct buffer sql = {0};
        add_sql(&sql, table);
        statement = database_prepare(database, key, buffer_text(&sql));
        buffer_free(&sql);
    }
    database_run(database, database_rebind(database, statement, store->row.values,
                                           COUNT_OF(store->row.values)));
}

void table_save(struct sqlite_store *store, const struct record *record) {
    struct database *database = &store->base.database;
    const struct table *table = &record_tables[table_of(record)];
    row_fill(&store->row, table, record);
    if (record->deleted) {
        if (!table->key_count)
            database_fail(database, "A row of %s cannot be deleted.", table->name);
        run_for(store, table, &table->key_count, add_delete_sql);
        return;
    }
    if (table->steady.count) {
        run_for(store, table, &table->steady, add_update_sql);
        if (sqlite3_changes(database->handle)) return;
    }
    run_for(store, table, &table->columns, add_save_sql);
}

void table_append(struct sqlite_store *store, const struct record *record, int64_t number) {
    const struct table *table = &record_tables[table_of(record)];
    row_fill(&store->row, table, record);
    store->row.values[1 + table->columns.count] = as_integer(number);
    run_for(store, table, &table->kind, add_append_sql);
}
