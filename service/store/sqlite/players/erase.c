/* Rewrites the history so that it no longer names a player who has been erased. The world has dealt
 * with what exists. No event is deleted, so the feed has no gap and the audit adds up at the end.
 *
 * No index could find a name in a variable, so every row is read: a slice at a time, between the
 * game's commits. */
#include "store/sqlite/internal.h"

enum { SLICE_ROWS = 1000 };
/* Compacting holds up every commit, and takes as much memory as the database is large. */
enum { COMPACTED_BYTES_MAX = 64 << 20, READER_WAIT_MS = 250 };

void erase_save(struct store *store, const struct record *record) {
    struct database *database = &store->database;
    const struct erasure *erasure = &record->erasure;
    int64_t last_seq = ledger_last_seq(database);
    table_save(sqlite_of(store), record);
    SQL_RUN(database, "UPDATE erasures SET through_seq = ? WHERE alias = ?", as_integer(last_seq),
            as_text(erasure->alias));
    for (const struct erased_term *term = erasure->terms; term < erasure->terms + TERM_NAME; term++)
        if (term->text) player_index_rename(store, term->text, erasure->alias, last_seq);

    /* A room's row is otherwise never updated. Those that are loaded have been changed to match. */
    struct erasure under_way = sqlite_of(store)->erasing.erasure;
    sqlite_of(store)->erasing.erasure = *erasure;
    SQL_RUN(database,
            "UPDATE rooms SET owner = coalesce(erased(?1, owner), owner),"
            " room_group = coalesce(erased(?2, room_group), room_group)"
            " WHERE coalesce(erased(?1, owner), erased(?2, room_group)) NOTNULL",
            as_integer(FORM_PLAYER), as_integer(FORM_GROUP));
    sqlite_of(store)->erasing.erasure = under_way;
}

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
    records_free(&erasing->loaded);
    *erasing = (struct erasing){0};
}

/* Runs SQL that was put together just now, with the keys that remain as ?1 and ?2. Returns a copy
 * of the value that it selects, or NULL. It empties `sql`. */
static char *run_once(struct database *database, struct buffer *sql, const char *after,
                      const char *through) {
    struct statement *statement =
        database_bind(database, buffer_text(sql),
                      (const struct sql_value[]){{0}, as_text(after), as_text(through)}, 3);
    char *value = database_row(database, statement) ? mem_text(column_text(statement, 0)) : NULL;
    database_forget(database, sql->bytes);
    buffer_free(sql);
    return value;
}

/* Events that came after the player was deleted agree with what exists, and are left alone. */
static void begin_table(struct store *store, const struct naming_table *table) {
    struct erasing *erasing = &sqlite_of(store)->erasing;
    struct buffer sql = {0};
    if (table->id == TABLE_RECEIPTS)
        receipts_index_all(&sqlite_of(store)->receipts, &store->database);
    if (table->part == PART_FEED)
        buffer_add_text(&sql, "SELECT through_seq FROM erasures WHERE alias = ?1");
    else
        buffer_format(&sql, "SELECT max(%s) FROM %s", table->key, table->name);
    erasing->through = run_once(&store->database, &sql, erasing->erasure.alias, NULL);
    erasing->after = mem_text(text_equal(table->key, "seq") ? "0" : "");
}

/* A key cannot be rewritten and still be found, so these go. */
static void delete_receipts(struct database *database, const char *after, const char *last) {
#define THEIR_RECEIPTS                                                                             \
    "receipts WHERE seq > ?1 AND seq <= ?2 AND coalesce(erased(?3, scope), erased(?4, key)) "      \
    "NOTNULL"
    static const char *const statements[] = {
        "DELETE FROM receipt_keys WHERE (scope, key) IN (SELECT scope, key FROM " THEIR_RECEIPTS
        ")",
        "DELETE FROM " THEIR_RECEIPTS};
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        SQL_RUN(database, statements[i], as_text(after), as_text(last), as_integer(FORM_PLAYER),
                as_integer(FORM_LABEL));
}

static void rewrite_rows(struct database *database, const struct naming_table *table,
                         const char *after, const char *last) {
    struct buffer sql = {0};
    buffer_format(&sql, "UPDATE %s SET", table->name);
    for (const struct naming_column *column = table->columns; column->name; column++) {
        buffer_format(&sql, "%s %s = coalesce(", column == table->columns ? "" : ",", column->name);
        mentions_add_erased(&sql, column);
        buffer_format(&sql, ", %s)", column->name);
    }
    buffer_format(&sql, " WHERE %s > ?1 AND %s <= ?2 AND ", table->key, table->key);
    mentions_add_condition(&sql, table);
    free(run_once(database, &sql, after, last));
}

static void rewrite_slice(struct store *store, const struct naming_table *table) {
    struct database *database = &store->database;
    struct erasing *erasing = &sqlite_of(store)->erasing;
    SQL_RUN(database, "BEGIN IMMEDIATE");
    if (!erasing->after) begin_table(store, table);
    struct buffer sql = {0};
    buffer_format(&sql,
                  "SELECT max(at) FROM (SELECT %s AS at FROM %s WHERE at > ?1 AND at <= ?2 ORDER "
                  "BY at LIMIT %d)",
                  table->key, table->name, SLICE_ROWS);
    char *last = run_once(database, &sql, erasing->after, erasing->through);
    if (last) {
        if (table->id == TABLE_RECEIPTS) delete_receipts(database, erasing->after, last);
        rewrite_rows(database, table, erasing->after, last);
        free(erasing->after);
        erasing->after = last;
    } else {
        end_table(erasing);
    }
    SQL_RUN(database, "COMMIT");
}

/* SQLite leaves deleted bytes in a file's unused space, and only VACUUM clears all of that. */
static bool compact(struct database *database) {
    int64_t bytes = SQL_INTEGER(
        database, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
    if (bytes > COMPACTED_BYTES_MAX || !database_script(database, "VACUUM")) return false;
    sqlite3_busy_timeout(database->handle, READER_WAIT_MS);
    int status =
        sqlite3_wal_checkpoint_v2(database->handle, "main", SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(database->handle, DATABASE_BUSY_TIMEOUT_MS);
    return status == SQLITE_OK;
}

/* The row is blanked first and deleted last, so that a crash cannot skip the compacting. */
static enum erase_progress finish(struct store *store) {
    struct database *database = &store->database;
    struct sql_value alias = as_text(sqlite_of(store)->erasing.erasure.alias);
    SQL_RUN(database,
            "UPDATE erasures SET id = alias, login = NULL, name = NULL, id_match = 'never',"
            " login_match = 'never', name_match = 'never', through_seq = 0 WHERE alias = ?",
            alias);
    bool compacted = compact(database);
    SQL_RUN(database, "DELETE FROM erasures WHERE alias = ?", alias);
    erase_free(&sqlite_of(store)->erasing);
    return compacted ? ERASE_DONE_AND_COMPACTED : ERASE_DONE;
}

bool sqlite_erase_some(struct store *store, enum erase_progress *progress) {
    struct database *database = &store->database;
    struct erasing *erasing = &sqlite_of(store)->erasing;
    *progress = ERASE_IDLE;
    if (!erasing->loaded.list.count)
        table_load(database, TABLE_ERASURES,
                   SQL(database, "SELECT * FROM erasures ORDER BY through_seq LIMIT 1"),
                   &erasing->loaded);
    if (!erasing->loaded.list.count) return !database->error.failed;

    erasing->erasure = erasing->loaded.list.at->erasure;
    while (erasing->table < naming_tables.count &&
           naming_tables.at[erasing->table].part == PART_WORLD)
        erasing->table++;
    *progress = ERASE_GOING_ON;
    if (erasing->table < naming_tables.count)
        rewrite_slice(store, &naming_tables.at[erasing->table]);
    else
        *progress = finish(store);
    return !database->error.failed;
}
