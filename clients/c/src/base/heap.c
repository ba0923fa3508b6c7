#include "heap.h"

#include <assert.h>
#include <string.h>

/* Comes before each allocation. */
struct latch_block {
    struct latch_block *next_retired;
    size_t size;
};
_Static_assert(sizeof(struct latch_block) % sizeof(double) == 0, "What follows must be aligned.");

enum { BUFFER_BYTES_MIN = 128 };

static struct latch_block *block_of(const void *memory) {
    return (struct latch_block *)memory - 1;
}

void *latch_allocate(struct latch_heap *heap, size_t size) {
    size_t left = heap->limit - heap->used, total = sizeof(struct latch_block) + size;
    struct latch_block *block = NULL;
    if (!heap->failed && size <= left && total <= left)
        block = heap->allocator.allocate(heap->allocator.user, total);
    if (!block) {
        heap->failed = true;
        return NULL;
    }
    memset(block, 0, total);
    block->size = total;
    heap->used += total;
    return block + 1;
}

char *latch_duplicate(struct latch_heap *heap, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = latch_allocate(heap, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void latch_free(struct latch_heap *heap, const void *memory) {
    if (!memory) return;
    heap->used -= block_of(memory)->size;
    heap->allocator.release(heap->allocator.user, block_of(memory));
}

void latch_retire(struct latch_heap *heap, const void *memory) {
    if (!memory) return;
    block_of(memory)->next_retired = heap->retired;
    heap->retired = block_of(memory);
}

void latch_sweep(struct latch_heap *heap) {
    while (heap->retired) {
        struct latch_block *block = heap->retired;
        heap->retired = block->next_retired;
        latch_free(heap, block + 1);
    }
}

static bool grow(struct latch_buffer *buffer, size_t more) {
    size_t capacity = buffer->size + buffer->size / 2 + more + BUFFER_BYTES_MIN;
    char *bytes = latch_allocate(buffer->heap, capacity < more ? SIZE_MAX : capacity);
    if (!bytes) return false;
    if (buffer->size) memcpy(bytes, buffer->bytes, buffer->size);
    latch_free(buffer->heap, buffer->bytes);
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

void latch_add(struct latch_buffer *buffer, const void *bytes, size_t size) {
    if (size == 0 || (size >= buffer->capacity - buffer->size && !grow(buffer, size))) return;
    memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
    buffer->bytes[buffer->size] = '\0';
}

void latch_add_text(struct latch_buffer *buffer, const char *text) {
    latch_add(buffer, text, strlen(text));
}

void latch_add_byte(struct latch_buffer *buffer, int byte) {
    unsigned char value = (unsigned char)byte;
    latch_add(buffer, &value, 1);
}

void latch_buffer_cut(struct latch_buffer *buffer, size_t size) {
    assert(size <= buffer->size);
    buffer->size = size;
    if (buffer->bytes) buffer->bytes[size] = '\0';
}

void latch_buffer_free(struct latch_buffer *buffer) {
    latch_free(buffer->heap, buffer->bytes);
    *buffer = (struct latch_buffer){.heap = buffer->heap};
}
