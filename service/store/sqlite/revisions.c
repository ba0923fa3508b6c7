/* Revisions of the content: long texts that differ little, each saved at the cost of what is new.
 *
 * A text is cut where its own bytes say so (content-defined chunking), so an edit moves only the
 * cuts beside it, and a chunk that is there already is not saved again. The list of the chunks' ids
 * is a text too, and is saved in the same way, one level up, until one chunk is left: the root.
 * No text depends on another, so loading costs its size, however many others there are.
 *
 * Where the cuts fall is no part of the format: changing that loses only the sharing. */
#include "base/buffer.h"
#include "store/sqlite/internal.h"

#include <inttypes.h>
#include <sodium.h>

/* Past the least size, one place in 2^CUT_BITS is a cut. Smaller chunks would make an edit cheaper,
 * and saving and loading slower. */
enum { CHUNK_BYTES_MIN = 256, CHUNK_BYTES_MAX = 8192, CUT_BITS = 9 };

/* Each byte is shifted out of `window` 64 bytes later. The multiplication mixes what is in it. */
static size_t first_chunk_size(const char *bytes, size_t size) {
    size_t most = MIN(size, (size_t)CHUNK_BYTES_MAX);
    uint64_t window = 0;
    for (size_t i = CHUNK_BYTES_MIN - 64; i < most; i++) {
        window = (window << 1) + (unsigned char)bytes[i];
        if (i >= CHUNK_BYTES_MIN && !((window * 0x9E3779B97F4A7C15) >> (64 - CUT_BITS))) return i;
    }
    return most;
}

static int64_t save_chunk(struct database *database, uint8_t height, const char *bytes,
                          size_t size) {
    unsigned char digest[crypto_generichash_BYTES];
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, sizeof digest);
    crypto_generichash_update(&state, &height, 1);
    crypto_generichash_update(&state, (const unsigned char *)bytes, size);
    crypto_generichash_final(&state, digest, sizeof digest);

    struct sql_value key = as_bytes(digest, sizeof digest);
    int64_t id = SQL_INTEGER(database, "SELECT id FROM chunks WHERE digest = ?", key);
    if (id) return id;
    SQL_RUN(database, "INSERT OR FAIL INTO chunks (digest, height, bytes) VALUES (?, ?, ?)", key,
            as_integer(height), as_bytes(bytes, size));
    return sqlite3_last_insert_rowid(database->handle);
}

/* An id is far shorter than a chunk, so each level is a fraction of the one below. */
static int64_t save_level(struct database *database, uint8_t height, const char *bytes,
                          size_t size) {
    if (first_chunk_size(bytes, size) == size) return save_chunk(database, height, bytes, size);
    struct buffer ids = {0};
    for (size_t at = 0, taken; at < size; at += taken) {
        taken = first_chunk_size(bytes + at, size - at);
        buffer_format(&ids, " %" PRId64, save_chunk(database, height, bytes + at, taken));
    }
    int64_t root = save_level(database, height + 1, ids.bytes, ids.size);
    buffer_free(&ids);
    return root;
}

/* Returns the id of the root. Call it within a transaction. */
static int64_t save_text(struct database *database, const char *text) {
    return save_level(database, 0, text, strlen(text));
}

void revisions_add(struct database *database, const struct revision_record *revision) {
    int64_t root = save_text(database, revision->pack);
    SQL_RUN(database, "INSERT OR FAIL INTO revisions VALUES (?, ?, ?, ?, ?)",
            as_integer(revision->number), as_integer(revision->at_ms), as_text(revision->author),
            as_text(revision->changes), as_integer(root));
}

static void load_chunk(struct database *database, int64_t id, int64_t height, struct buffer *into) {
    struct statement *row = SQL(database, "SELECT bytes FROM chunks WHERE id = ? AND height = ?",
                                as_integer(id), as_integer(height));
    if (!database_row(database, row)) {
        database_fail(database, "The database is damaged: chunk %" PRId64 " is missing.", id);
        return;
    }
    size_t size;
    const void *bytes = column_bytes(row, 0, &size);
    buffer_add(into, bytes, size);
    statement_reset(row);
}

void revisions_load_pack(struct database *database, struct revision_record *revision,
                         struct arena *arena) {
    int64_t root = SQL_INTEGER(database, "SELECT pack_root FROM revisions WHERE number = ?",
                               as_integer(revision->number));
    int64_t height =
        SQL_INTEGER(database, "SELECT height FROM chunks WHERE id = ?", as_integer(root));
    struct buffer ids = {0}, pack = {0};
    buffer_format(&ids, " %" PRId64, root);
    for (; height >= 0 && !database->error.failed; height--) {
        struct buffer ids_below = {0};
        for (char *at = buffer_text(&ids); *at && !database->error.failed;)
            load_chunk(database, strtoll(at, &at, 10), height, height ? &ids_below : &pack);
        buffer_free(&ids);
        ids = ids_below;
    }
    if (!database->error.failed) revision->pack = arena_text(arena, buffer_text(&pack));
    buffer_free(&ids);
    buffer_free(&pack);
}

static void save_from_sql(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    struct database *database = sqlite3_user_data(call);
    const char *text = (const char *)sqlite3_value_text(arguments[0]);
    if (text) sqlite3_result_int64(call, save_text(database, text));
    if (database->error.failed) sqlite3_result_error(call, database->error.message, -1);
}

void revisions_define_sql_function(struct database *database) {
    sqlite3_create_function(database->handle, "save_chunks", 1, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                            database, save_from_sql, NULL, NULL);
}
