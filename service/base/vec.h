/* Typed arrays. A LIST is a fixed, borrowed run; a VEC grows and owns its storage.
 * Both are empty when zeroed. */
#pragma once

#include "base/memory.h"

// NOLINTBEGIN(bugprone-macro-parentheses): types cannot be parenthesised.
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t count;                                                                              \
    }

#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t count, capacity;                                                                    \
    }

/* Points `it` at each element of a LIST or VEC, which must not grow meanwhile. */
#define EACH(type, it, list) for (type *it = (list).at; it && it < (list).at + (list).count; it++)
// NOLINTEND(bugprone-macro-parentheses)

#define VEC_RESERVE(vec, wanted)                                                                   \
    ((vec).at = vec_grow((vec).at, &(vec).capacity, (wanted), sizeof *(vec).at))
#define VEC_PUSH(vec, ...)                                                                         \
    (VEC_RESERVE(vec, (vec).count + 1), (vec).at[(vec).count++] = __VA_ARGS__)
/* Moves the last element into the gap. */
#define VEC_SWAP_REMOVE(vec, index) ((vec).at[index] = (vec).at[(vec).count - 1], (vec).count--)
#define VEC_FREE(vec) (free((vec).at), (vec).at = NULL, (vec).count = (vec).capacity = 0)

/* For a LIST or a VEC. qsort() may not be given the NULL of an empty one. */
#define LIST_SORT(list, compare)                                                                   \
    ((list).count ? qsort((list).at, (list).count, sizeof *(list).at, compare) : (void)0)

/* Removes the first element equal to `value`, if any. The order of the rest changes. */
#define VEC_DISCARD(vec, value)                                                                    \
    do {                                                                                           \
        size_t found_ = 0;                                                                         \
        while (found_ < (vec).count && (vec).at[found_] != (value)) found_++;                      \
        if (found_ < (vec).count) VEC_SWAP_REMOVE(vec, found_);                                    \
    } while (0)

typedef LIST(const char *const) text_list;
typedef VEC(void *) pointer_vec;

static inline void *vec_grow(void *at, size_t *capacity, size_t wanted, size_t element_size) {
    if (at && wanted <= *capacity) return at;
    *capacity = MAX(wanted, *capacity * 2);
    return mem_resize(at, *capacity * element_size);
}
