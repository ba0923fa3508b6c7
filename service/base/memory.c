#include "base/memory.h"

#include <stdio.h>
#include <string.h>

enum { SMALL_BYTES_MAX = 1024 };

static void *or_abort(void *block) {
    if (block) return block;
    fputs("latch: out of memory\n", stderr);
    abort();
}

/* glibc's calloc passes over its cache of small blocks, and GCC would turn a memset into calloc. */
void *mem_alloc(size_t size) {
    if (size > SMALL_BYTES_MAX) return or_abort(calloc(1, size));
    void *block = mem_resize(NULL, size);
    explicit_bzero(block, size);
    return block;
}

void *mem_resize(void *block, size_t size) {
    return or_abort(block ? realloc(block, MAX(size, 1)) : malloc(MAX(size, 1)));
}

char *mem_text(const char *text) {
    return text ? or_abort(strdup(text)) : NULL;
}
