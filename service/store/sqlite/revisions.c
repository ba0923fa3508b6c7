#include "store/sqlite/revisions.h"

#include "store/sqlite/chunks.h"

void revisions_add(struct database *database, const struct revision_record *revision) {
    int64_t root = chunks_save(database, revision->pack);
    SQL_RUN(database, "INSERT OR FAIL INTO revisions VALUES (?, ?, ?, ?, ?)",
            as_integer(revision->number), as_integer(revision->at_ms), as_text(revision->author),
            as_text(revision->changes), as_integer(root));
}

bool revisions_load(struct database *database, int64_t number, struct records *into) {
    sqlite3_stmt *row =
        SQL(database, "SELECT at_ms, author, changes, pack_root FROM revisions WHERE number = ?",
            as_integer(number));
    while (database_row(database, row)) {
        struct buffer pack = {0};
        if (chunks_load(database, sqlite3_column_int64(row, 3), &pack)) {
            struct revision_record revision = {number, sqlite3_column_int64(row, 0),
                                               column_text(row, 1), column_text(row, 2),
                                               buffer_text(&pack)};
            records_add(into, &(struct record){.kind = RECORD_REVISION, .revision = revision});
        }
        buffer_free(&pack);
    }
    return !database->failed;
}

int64_t revisions_newest(struct database *database) {
    return SQL_INTEGER(database, "SELECT max(number) FROM revisions");
}
