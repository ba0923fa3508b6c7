#include "base/memory.h"

#include "base/log.h"

#include <malloc.h>
#include <string.h>

enum { MAPPED_BYTES_MIN = 1 << 20, SPARE_BYTES_MAX = 4 << 20 };

/* Left to itself, glibc raises both after the first large block is freed, and each thread then
 * keeps up to 64 MiB that the others cannot use. */
void mem_configure(void) {
    mallopt(M_MMAP_THRESHOLD, MAPPED_BYTES_MIN);
    mallopt(M_TRIM_THRESHOLD, SPARE_BYTES_MAX);
}

void mem_give_back(void) {
    malloc_trim(0);
}

void mem_exhausted(void) {
    log_line(LOG_ERROR, "out_of_memory",
             "There is not enough memory. Stopping; a restart loads what was saved.");
    abort();
}

static void *or_abort(void *block) {
    if (!block) mem_exhausted();
    return block;
}

void *mem_alloc(size_t size) {
    return or_abort(calloc(1, MAX(size, 1)));
}

void *mem_resize(void *block, size_t size) {
    return or_abort(block ? realloc(block, MAX(size, 1)) : malloc(MAX(size, 1)));
}

char *mem_text(const char *text) {
    return text ? or_abort(strdup(text)) : NULL;
}

void *mem_with_text(size_t size, size_t offset, const char *text) {
    size_t text_size = strlen(text) + 1;
    char *block = mem_alloc(size + text_size);
    memcpy(block + offset, text, text_size);
    return block;
}
