/* Rewrites the history so that it no longer names a player who has been erased. The world has dealt
 * with what exists. No event is deleted, so the feed has no gap and the audit adds up at the end.
 *
 * No index could find a name in a variable, so every row is read: a slice at a time, between the
 * game's commits. */
#include "store/sql/fragments.h"
#include "store/sql/players/mentions.h"
#include "store/sql/upkeep.h"
#include "json/writer.h"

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

// clang-format off
/* ?1 is a JSON array with an array for each row: its key, and then the new text of each column, or
 * null to leave that alone. */
#define CHANGES " FROM (SELECT value AS change FROM " DIALECT("json_each", "json_array_elements") "(" AS_JSON("?1") ")) AS changes"
#define CHANGED_KEY "change ->> 0"
#define CHANGED_SEQ "CAST(" CHANGED_KEY " AS bigint)"
static const char changed_events_sql[] =
    DIALECT(" WHERE seq = " CHANGED_SEQ,
            ", LATERAL " BATCH_OF(CHANGED_SEQ) " AS batches WHERE batch = batches.id AND n = " CHANGED_SEQ " - first_seq");
// clang-format on

static void apply_changes(struct database *database, const struct naming_table *table,
                          const char *changes) {
    struct buffer sql = {0};
    buffer_format(&sql, "UPDATE %s SET", table->name);
    for (const struct naming_column *column = table->columns; column->name; column++)
        buffer_format(&sql, "%s %s = coalesce(change ->> %d, %s)",
                      column == table->columns ? "" : ",", column->name,
                      (int)(column - table->columns) + 1, column->name);
    buffer_add_text(&sql, CHANGES);
    if (table->part == PART_FEED)
        buffer_add_text(&sql, changed_events_sql);
    else
        buffer_format(&sql, " WHERE %s = %s", table->key,
                      text_equal(table->key, "seq") ? CHANGED_SEQ : CHANGED_KEY);
    free(run_once(database, &sql, changes, NULL));
}

static void rewrite_rows(struct database *database, struct mention_search search) {
    struct buffer changes = {0};
    struct writer writer = {.out = &changes};
    struct arena arena = {0};
    bool any = false;
    write_array(&writer, NULL);
    for (struct statement *row = mentions_select(database, &search); database_row(database, row);) {
        assert(text_equal(column_name(row, 0), search.table->key));
        any = true;
        write_array(&writer, NULL);
        write_text(&writer, NULL, column_text(row, 0));
        for (const struct naming_column *column = search.table->columns; column->name; column++)
            write_text(&writer, NULL, mention_rewritten(&search, row, column, &arena));
        write_array_end(&writer);
    }
    write_array_end(&writer);
    if (any) apply_changes(database, search.table, buffer_text(&changes));
    buffer_free(&changes);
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
