#include "protocol/phrasebook.h"

enum { SLOTS = PHRASES_MAX / 3 * 4 };

struct phrase {
    uint64_t hash;
    uint32_t start, size; /* In the text. A slot is empty while its size is 0. */
};

static struct phrase *slot_for(const struct phrasebook *book, uint64_t hash) {
    size_t at = hash % SLOTS;
    while (book->slots[at].size && book->slots[at].hash != hash) at = (at + 1) % SLOTS;
    return &book->slots[at];
}

static void start_afresh(struct phrasebook *book) {
    free(book->slots);
    book->slots = mem_alloc(SLOTS * sizeof *book->slots);
    book->count = book->text.size = 0;
}

void phrasebook_write(struct phrasebook *book, struct writer *writer, uint64_t hash,
                      void (*write)(struct writer *writer, const void *subject),
                      const void *subject) {
    if (!book->slots || book->count == PHRASES_MAX || book->text.size > PHRASEBOOK_BYTES_MAX)
        start_afresh(book);
    struct phrase *phrase = slot_for(book, hash);
    if (!phrase->size) {
        size_t start = book->text.size;
        write(&(struct writer){.out = &book->text}, subject);
        *phrase = (struct phrase){hash, (uint32_t)start, (uint32_t)(book->text.size - start)};
        book->count++;
    }
    writer_begin_value(writer, NULL);
    buffer_add(writer->out, book->text.bytes + phrase->start, phrase->size);
}

void phrasebook_free(struct phrasebook *book) {
    free(book->slots);
    buffer_free(&book->text);
    *book = (struct phrasebook){0};
}
