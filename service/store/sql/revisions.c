#include "store/sql/revisions.h"

#include "base/buffer.h"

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

static struct chunk first_chunk(uint8_t height, const char *bytes, size_t size) {
    struct chunk chunk = {.bytes = bytes, .size = first_chunk_size(bytes, size)};
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, sizeof chunk.digest);
    crypto_generichash_update(&state, &height, 1);
    crypto_generichash_update(&state, (const unsigned char *)bytes, chunk.size);
    crypto_generichash_final(&state, chunk.digest, sizeof chunk.digest);
    return chunk;
}

/* An id is far shorter than a chunk, so each level is a fraction of the one below. */
static int64_t save_level(struct database *database, chunk_saver *save, uint8_t height,
                          const char *bytes, size_t size) {
    VEC(struct chunk) chunks = {0};
    for (size_t at = 0; at < size || !chunks.count; at += chunks.at[chunks.count - 1].size) {
        struct chunk chunk = first_chunk(height, bytes + at, size - at);
        VEC_PUSH(chunks, chunk);
    }
    save(database, height, chunks.at, chunks.count);

    int64_t root = chunks.at->id;
    if (chunks.count > 1) {
        struct buffer ids = {0};
        EACH(const struct chunk, chunk, chunks) buffer_format(&ids, " %" PRId64, chunk->id);
        root = save_level(database, save, height + 1, ids.bytes, ids.size);
        buffer_free(&ids);
    }
    VEC_FREE(chunks);
    return root;
}

int64_t revisions_save_text(struct database *database, chunk_saver *save, const char *text) {
    return save_level(database, save, 0, text, strlen(text));
}

/* Appends the bytes of each chunk in the list. */
static void load_level(struct database *database, const char *ids, int64_t height,
                       struct buffer *into) {
    // clang-format off
    static const char sql[] =
        "SELECT listed.value, bytes FROM "
        DIALECT("json_each('[' || replace(ltrim(?1), ' ', ',') || ']') AS listed",
                "unnest(string_to_array(ltrim(?1), ' ')::bigint[]) WITH ORDINALITY AS listed (value, key)")
        " LEFT JOIN chunks ON chunks.id = listed.value AND height = ?2"
        /* SQLite goes through the left table in order, and would copy every chunk to sort them. */
        DIALECT("", " ORDER BY listed.key");
    // clang-format on
    struct statement *row = SQL(database, sql, as_text(ids), as_integer(height));
    while (database_row(database, row)) {
        if (column_is_null(row, 1))
            database_fail(database, "The database is damaged: chunk %" PRId64 " is missing.",
                          column_integer(row, 0));
        size_t size;
        const void *bytes = column_bytes(row, 1, &size);
        buffer_add(into, bytes, size);
    }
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
        load_level(database, buffer_text(&ids), height, height ? &ids_below : &pack);
        buffer_free(&ids);
        ids = ids_below;
    }
    if (!database->error.failed) revision->pack = arena_text(arena, buffer_text(&pack));
    buffer_free(&ids);
    buffer_free(&pack);
}
