#include "base/memory.h"

#include <stdio.h>
#include <string.h>

static void *or_abort(void *block) {
    if (block) return block;
    fputs("latch: out of memory\n", stderr);
    abort();
}

void *mem_alloc(size_t size) {
    return or_abort(calloc(1, size ? size : 1));
}

void *mem_resize(void *block, size_t size) {
    return or_abort(realloc(block, size ? size : 1));
}

char *mem_text(const char *text) {
    return text ? or_abort(strdup(text)) : NULL;
}
