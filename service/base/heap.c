#include "base/heap.h"

static bool earlier(const struct deadline *a, const struct deadline *b) {
    return a->due_ms != b->due_ms ? a->due_ms < b->due_ms : a->order < b->order;
}

static struct deadline *node_at(const struct heap *heap, size_t position) {
    return heap->nodes.at[position - 1];
}

static void put_at(struct heap *heap, struct deadline *deadline, size_t position) {
    heap->nodes.at[position - 1] = deadline;
    deadline->position = position;
}

/* Puts `deadline` where it belongs, given a vacancy at `position`. */
static void sift(struct heap *heap, struct deadline *deadline, size_t position) {
    for (; position > 1 && earlier(deadline, node_at(heap, position / 2)); position /= 2)
        put_at(heap, node_at(heap, position / 2), position);
    for (size_t child; (child = position * 2) <= heap->nodes.count; position = child) {
        if (child < heap->nodes.count && earlier(node_at(heap, child + 1), node_at(heap, child)))
            child++;
        if (!earlier(node_at(heap, child), deadline)) break;
        put_at(heap, node_at(heap, child), position);
    }
    put_at(heap, deadline, position);
}

static void take_out(struct heap *heap, struct deadline *deadline) {
    struct deadline *last = heap->nodes.at[--heap->nodes.count];
    if (last != deadline) sift(heap, last, deadline->position);
    deadline->position = 0;
}

void heap_set(struct heap *heap, struct deadline *deadline, int64_t due_ms) {
    if (deadline->position) take_out(heap, deadline);
    if (due_ms == NEVER_MS) return;
    /* One that is put back unchanged keeps its turn. */
    if (!deadline->order || deadline->due_ms != due_ms) deadline->order = ++heap->next_order;
    deadline->due_ms = due_ms;
    VEC_PUSH(heap->nodes, deadline);
    sift(heap, deadline, heap->nodes.count);
}

int64_t heap_next_ms(const struct heap *heap) {
    return heap->nodes.count ? node_at(heap, 1)->due_ms : NEVER_MS;
}

struct deadline *heap_pop_due(struct heap *heap, int64_t now_ms) {
    if (!heap->nodes.count || node_at(heap, 1)->due_ms > now_ms) return NULL;
    struct deadline *first = node_at(heap, 1);
    take_out(heap, first);
    return first;
}

void heap_free(struct heap *heap) {
    VEC_FREE(heap->nodes);
}
