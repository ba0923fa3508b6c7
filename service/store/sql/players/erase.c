/* Rewrites the history so that it no longer names a player who has been erased. The world has dealt
 * with what exists. No event is deleted, so the feed has no gap and the audit adds up at the end.
 *
 * No index could find a name in a variable, so every row is read: a slice at a time, between the
 * game's commits. */
#include "store/sql/fragments.h"
#include "store/sql/players/mentions.h"
#include "store/sql/upkeep.h"

#include <assert.h>

enum { SLICE_ROWS = 1000 };

/* A key cannot be rewritten and still be found, so the receipts that this finds are deleted. */
static const struct naming_table receipt_keys = {"receipts",
                                                 TABLE_RECEIPTS,
                                                 PART_OTHER_HISTORY,
                                                 "seq",
                                                 NUMBERED_SLICE("receipts"),
                                                 {{"scope", FORM_PLAYER}, {"key", FORM_LABEL}}};
static const struct naming_table room_owners = {
    "rooms", TABLE_ROOMS, PART_WORLD, "id",
    .columns = {{"owner", FORM_PLAYER}, {"room_group", FORM_GROUP}}};

bool erase_is_unfinished(struct database *database) {
    return SQL_INTEGER(database, "SELECT 1 FROM erasures");
}

static void end_table(struct erasing *erasing) {
    free(erasing->after);
    free(erasing->through);
    erasing->after = erasing->through = NULL;
    erasing->table++;
}

void erase_free(struct erasing *erasing) {
    end_table(erasing);
    *erasing = (struct erasing){0};
}

/* Runs SQL that was put together just now. Returns a copy of the value that it selects, or NULL.
 * It empties `sql`. */
static char *run_once(struct database *database, struct buffer *sql, const char *first,
                      const char *second) {
    struct statement *statement = SQL(database, buffer_text(sql), as_text(first), as_text(second));
    char *value = database_row(database, statement) ? mem_text(column_text(statement, 0)) : NULL;
    database_forget(database, sql->bytes);
    buffer_free(sql);
    return value;
}

/* Gives each column ?2, ?3 and so on, unless that is NULL, in the rows whose key is ?1. */
static struct statement *prepare_update(struct database *database,
                                        const struct naming_table *table) {
    struct statement *update = database_find(database, table->columns);
    if (update) return update;
    struct buffer sql = {0};
    buffer_format(&sql, "UPDATE %s SET", table->name);
    for (const struct naming_column *column = table->columns; column->name; column++)
        buffer_format(&sql, "%s %s = coalesce(?%d, %s)", column == table->columns ? "" : ",",
                      column->name, (int)(column - table->columns) + 2, column->name);
    if (table->part == PART_FEED)
        buffer_add_text(&sql, " WHERE " IS_EVENT(AFTER_SEQ));
    else
        buffer_format(&sql, " WHERE %s = %s", table->key,
                      text_equal(table->key, "seq") ? AFTER_SEQ : "?1");
    update = database_prepare(database, table->columns, buffer_text(&sql));
    buffer_free(&sql);
    return update;
}

/* All are read before any is changed, since SQLite may give a row again once it has been. */
static void rewrite_rows(struct database *database, struct mention_search search) {
    struct rewritten_row {
        struct sql_value values[2 + NAMING_COLUMNS_MAX];
    };
    VEC(struct rewritten_row) rows = {0};
    struct arena arena = {0};
    for (struct statement *row = mentions_select(database, &search); database_row(database, row);) {
        assert(text_equal(column_name(row, 0), search.table->key));
        struct rewritten_row rewritten = {{{0}, as_text(arena_text(&arena, column_text(row, 0)))}};
        struct sql_value *value = &rewritten.values[2];
        for (const struct naming_column *column = search.table->columns; column->name; column++)
            *value++ = as_text(arena_text(&arena, mention_rewritten(&search, row, column, &arena)));
        VEC_PUSH(rows, rewritten);
    }
    EACH(const struct rewritten_row, row, rows)
        database_run(database, database_rebind(database, prepare_update(database, search.table),
                                               row->values, COUNT_OF(row->values)));
    VEC_FREE(rows);
    arena_free(&arena);
}

void erase_from_rooms(struct database *database, const struct erasure *erasure) {
    rewrite_rows(database, (struct mention_search){&room_owners, erasure});
}

static void delete_receipts(struct database *database, struct mention_search search) {
    search.table = &receipt_keys;
    seq_vec seqs = {0};
    for (struct statement *row = mentions_select(database, &search); database_row(database, row);)
        VEC_PUSH(seqs, column_integer(row, 0));
    EACH(const int64_t, seq, seqs) {
        if (database->driver->dialect == DIALECT_SQLITE) /* It has an index of Latch's own. */
            SQL_RUN(database,
                    "DELETE FROM receipt_keys"
                    " WHERE (scope, key) = (SELECT scope, key FROM receipts WHERE seq = ?)",
                    as_integer(*seq));
        SQL_RUN(database, "DELETE FROM receipts WHERE seq = ?", as_integer(*seq));
    }
    VEC_FREE(seqs);
}

/* Events that came after the player was deleted agree with what exists, and are left alone. */
static void begin_table(struct database *database, struct erasing *erasing,
                        const struct naming_table *table) {
    struct buffer sql = {0};
    if (table->part == PART_FEED)
        buffer_add_text(&sql, "SELECT through_seq FROM erasures WHERE alias = ?1");
    else
        buffer_format(&sql, "SELECT max(%s) FROM %s", table->key, table->name);
    erasing->through = run_once(database, &sql, erasing->alias, NULL);
    erasing->after = mem_text(text_equal(table->key, "seq") ? "0" : "");
}

static void rewrite_slice(struct database *database, struct erasing *erasing,
                          const struct erasure *erasure) {
    const struct naming_table *table = &naming_tables.at[erasing->table];
    if (!erasing->after) begin_table(database, erasing, table);
    struct buffer sql = {0};
    buffer_format(&sql, "SELECT max(%s) FROM (SELECT %s FROM %s ORDER BY %s LIMIT %d) AS slice",
                  table->key, table->key, table->slice, naming_table_order(table), SLICE_ROWS);
    char *last = run_once(database, &sql, erasing->after, erasing->through);
    if (!last) {
        end_table(erasing);
        return;
    }
    struct mention_search search = {table, erasure, erasing->after, last};
    if (table->id == TABLE_RECEIPTS) delete_receipts(database, search);
    rewrite_rows(database, search);
    free(erasing->after);
    erasing->after = last;
}

/* The erasure is read each time, since another node may have finished the one that this began. */
enum erase_progress erase_slice(struct database *database, struct erasing *erasing) {
    struct records oldest = {0};
    table_load(database, TABLE_ERASURES,
               SQL(database, "SELECT * FROM erasures ORDER BY through_seq, alias LIMIT 1"),
               &oldest);
    enum erase_progress progress = ERASE_IDLE;
    EACH(const struct record, record, oldest.list) {
        if (!text_equal(erasing->alias, record->erasure.alias)) erase_free(erasing);
        text_copy(erasing->alias, sizeof erasing->alias, record->erasure.alias);
        while (erasing->table < naming_tables.count &&
               naming_tables.at[erasing->table].part == PART_WORLD)
            erasing->table++;
        progress = erasing->table < naming_tables.count ? ERASE_GOING_ON : ERASE_DONE;
        if (progress == ERASE_GOING_ON) rewrite_slice(database, erasing, &record->erasure);
    }
    records_free(&oldest);
    return progress;
}
