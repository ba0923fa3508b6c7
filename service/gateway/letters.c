#include "gateway/letters.h"

#include "base/prefetch.h"

enum { SPARE_BYTES_MAX = 1024 * 1024 };

static size_t grade_of(size_t text_size) {
    return (sizeof(struct letter) + text_size) / LETTER_GRAIN_BYTES;
}

static size_t bytes_of(size_t grade) {
    return (grade + 1) * LETTER_GRAIN_BYTES;
}

static struct letter *blank_letter(struct stationery *stationery, size_t text_size) {
    size_t grade = grade_of(text_size);
    struct letter *letter = grade < LETTER_GRADES ? stationery->spares[grade] : NULL;
    if (letter) {
        stationery->spares[grade] = letter->next_spare;
        stationery->spare_bytes -= bytes_of(grade);
        if (letter->next_spare) prefetch(letter->next_spare, bytes_of(grade));
    } else {
        letter = mem_resize(NULL, bytes_of(grade));
    }
    *letter = (struct letter){{stationery}, .size = (uint32_t)text_size, .listed = true};
    return letter;
}

static void recycle(struct letter *letter) {
    struct stationery *stationery = letter->stationery;
    size_t grade = grade_of(letter->size);
    if (grade >= LETTER_GRADES || stationery->spare_bytes >= SPARE_BYTES_MAX) {
        free(letter);
        return;
    }
    letter->next_spare = stationery->spares[grade];
    stationery->spares[grade] = letter;
    stationery->spare_bytes += bytes_of(grade);
}

void letter_unpost(struct letter *letter) {
    letter->stationery->queued_bytes -= sizeof(struct posting);
    if (--letter->postings) return;
    letter->stationery->queued_bytes -= letter->size;
    if (!letter->listed) recycle(letter);
}

void letters_write(letter_vec *letters, struct stationery *stationery, const struct buffer *lines) {
    letters_clear(letters);
    for (size_t start = 0, size; start < lines->size; start += size) {
        const char *line = lines->bytes + start;
        size = (size_t)((const char *)memchr(line, '\n', lines->size - start) - line) + 1;
        struct letter *letter = blank_letter(stationery, size);
        memcpy(letter->text, line, size - 1);
        letter->text[size - 1] = ',';
        VEC_PUSH(*letters, letter);
    }
}

void letters_clear(letter_vec *letters) {
    EACH(struct letter *, letter, *letters) {
        (*letter)->listed = false;
        if (!(*letter)->postings) recycle(*letter);
    }
    letters->count = 0;
}

void letters_free(letter_vec *letters) {
    letters_clear(letters);
    VEC_FREE(*letters);
}

void stationery_free(struct stationery *stationery) {
    for (size_t grade = 0; grade < LETTER_GRADES; grade++)
        for (struct letter *letter; (letter = stationery->spares[grade]); free(letter))
            stationery->spares[grade] = letter->next_spare;
    stationery->spare_bytes = 0;
}
