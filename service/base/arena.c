#include "base/arena.h"

#include <stdio.h>
#include <string.h>

enum { ALIGNMENT = 8, FIRST_BLOCK_BYTES = 512, LARGEST_BLOCK_BYTES = 256 * 1024 };

struct arena_block {
    struct arena_block *older;
    size_t used, size;
    size_t older_size; /* Of all the older blocks. */
    _Alignas(ALIGNMENT) char bytes[];
};

size_t arena_size(const struct arena *arena) {
    return arena->newest ? arena->newest->older_size + arena->newest->size : 0;
}

static void *reserve(struct arena *arena, size_t size) {
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    struct arena_block *block = arena->newest;
    if (!block || block->size - block->used < size) {
        size_t usual = block ? MIN(block->size * 2, LARGEST_BLOCK_BYTES) : FIRST_BLOCK_BYTES;
        size_t block_size = MAX(usual, size);
        block = mem_resize(NULL, sizeof *block + block_size);
        *block = (struct arena_block){arena->newest, .size = block_size,
                                      .older_size = arena_size(arena)};
        arena->newest = block;
    }
    block->used += size;
    return block->bytes + block->used - size;
}

void *arena_alloc(struct arena *arena, size_t size) {
    return memset(reserve(arena, size), 0, size);
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size) {
    void *copy = reserve(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_text(struct arena *arena, const char *text) {
    return text ? arena_copy(arena, text, strlen(text) + 1) : NULL;
}

char *arena_vformat(struct arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = reserve(arena, size);
    vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

char *arena_format(struct arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

static void free_blocks(struct arena_block *block) {
    while (block) {
        struct arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void arena_reset(struct arena *arena) {
    struct arena_block *kept = arena->newest;
    if (!kept || kept->size > LARGEST_BLOCK_BYTES) {
        arena_free(arena);
        return;
    }
    free_blocks(kept->older);
    *kept = (struct arena_block){.size = kept->size};
}

void arena_free(struct arena *arena) {
    free_blocks(arena->newest);
    arena->newest = NULL;
}
