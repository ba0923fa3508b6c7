/* A spatial index, seen from above: a search costs what is near, however much there is.
 * A grid is empty when zeroed. Searching changes nothing, so threads may share one. */
#pragma once

#include "base/geometry.h"
#include "base/vec.h"

typedef VEC(struct grid_entry) grid_bucket;

struct grid {
    LIST(grid_bucket) buckets; /* A power of two of them, shared out among the cells by a hash. */
    size_t entry_count;
    pointer_vec huge; /* Too wide to list cell by cell. */
};

void grid_add(struct grid *grid, struct rect bounds, void *item);
/* `bounds` must be what the item was added with. */
void grid_remove(struct grid *grid, struct rect bounds, const void *item);
/* Appends each item whose bounds may touch `area`, once. */
void grid_search(const struct grid *grid, struct rect area, pointer_vec *found);
/* The same for a circle. */
void grid_search_around(const struct grid *grid, struct vec3 centre, double radius_m,
                        pointer_vec *found);
/* Starts fetching it all into the cache, if that is no more than so many searches would touch. */
void grid_prefetch(const struct grid *grid, size_t searches);
void grid_free(struct grid *grid);
