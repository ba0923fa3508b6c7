/* Revisions of the content: long texts that differ little, each saved at the cost of what is new.
 *
 * A text is cut where its own bytes say so (content-defined chunking), so an edit moves only the
 * cuts beside it, and a chunk that is there already is not saved again. The list of the chunks' ids
 * is a text too, and is saved in the same way, one level up, until one chunk is left: the root.
 * No text depends on another, so loading costs its size, however many others there are.
 *
 * Where the cuts fall is no part of the format: changing that loses only the sharing. */
#pragma once

#include "model/record.h"
#include "store/sql/database.h"

enum { CHUNK_DIGEST_BYTES = 32 };

struct chunk {
    unsigned char digest[CHUNK_DIGEST_BYTES]; /* Of the height and the bytes. */
    const char *bytes;
    size_t size;
    int64_t id;
};

/* Saves those of one level that are not there already, and sets every `id`. */
typedef void chunk_saver(struct database *database, int height, struct chunk *chunks, size_t count);

/* Returns the id of the root. */
int64_t revisions_save_text(struct database *database, chunk_saver *save, const char *text);
/* Sets the `pack` of a revision that has been loaded from TABLE_REVISIONS, which leaves it out. */
void revisions_load_pack(struct database *database, struct revision_record *revision,
                         struct arena *arena);
