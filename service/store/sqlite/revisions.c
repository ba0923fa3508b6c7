#include "store/sqlite/revisions.h"

#include "store/sqlite/chunks.h"

void revisions_add(struct database *database, const struct revision_record *revision) {
    int64_t root = chunks_save(database, revision->pack);
    SQL_RUN(database, "INSERT OR FAIL INTO revisions VALUES (?, ?, ?, ?, ?)",
            as_integer(revision->number), as_integer(revision->at_ms), as_text(revision->author),
            as_text(revision->changes), as_integer(root));
}

void revisions_load_pack(struct database *database, struct revision_record *revision,
                         struct arena *arena) {
    struct buffer pack = {0};
    int64_t root = SQL_INTEGER(database, "SELECT pack_root FROM revisions WHERE number = ?",
                               as_integer(revision->number));
    if (chunks_load(database, root, &pack)) revision->pack = arena_text(arena, buffer_text(&pack));
    buffer_free(&pack);
}
