/* Saves the chunks of store/sql/revisions.h. */
#include "store/sqlite/internal.h"

static void save_chunks(struct database *database, int height, struct chunk *chunks, size_t count) {
    for (struct chunk *chunk = chunks; chunk < chunks + count; chunk++) {
        struct sql_value digest = as_bytes(chunk->digest, sizeof chunk->digest);
        chunk->id = SQL_INTEGER(database, "SELECT id FROM chunks WHERE digest = ?", digest);
        if (chunk->id) continue;
        SQL_RUN(database, "INSERT OR FAIL INTO chunks (digest, height, bytes) VALUES (?, ?, ?)",
                digest, as_integer(height), as_bytes(chunk->bytes, chunk->size));
        chunk->id = sqlite3_last_insert_rowid(database->handle);
    }
}

int64_t sqlite_save_text(struct database *database, const char *text) {
    return revisions_save_text(database, save_chunks, text);
}

static void save_from_sql(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    struct database *database = sqlite3_user_data(call);
    const char *text = (const char *)sqlite3_value_text(arguments[0]);
    if (text) sqlite3_result_int64(call, sqlite_save_text(database, text));
    if (database->error.failed) sqlite3_result_error(call, database->error.message, -1);
}

void revisions_define_sql_function(struct database *database) {
    sqlite3_create_function(database->handle, "save_chunks", 1, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                            database, save_from_sql, NULL, NULL);
}
