/* JSON that has been written before, found by a hash of what it says. Players who walk past one
 * object, in any copy of its room, are mostly told the same of it. Empty when zeroed. */
#pragma once

#include "json/writer.h"

enum {
    PHRASES_MAX = 6144,
    PHRASEBOOK_BYTES_MAX = 2 * 1024 * 1024, /* At either limit it starts afresh. */
};

struct phrasebook {
    struct phrase *slots;
    size_t count;
    struct buffer text;
};

/* Writes an array's element: as it was written for that hash before, or else by `write`. */
void phrasebook_write(struct phrasebook *book, struct writer *writer, uint64_t hash,
                      void (*write)(struct writer *writer, const void *subject),
                      const void *subject);
void phrasebook_free(struct phrasebook *book);
