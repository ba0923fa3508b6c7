/* Cells are large, and each bucket is one array: running through a few dozen extents that lie side
 * by side costs less than following a few pointers. */
#include "base/grid.h"

#include "base/prefetch.h"

static const double CELL_M = 16, MARGIN_M = 1e-6;
enum { HUGE_CELLS = 64, ENTRIES_PER_BUCKET = 16, ENTRIES_PER_SEARCH = 32 };

/* {min_x, min_z, -max_x, -max_z}, so that one comparison of four lanes tests for overlap. */
typedef float extent __attribute__((vector_size(16)));
typedef int64_t lane_pairs __attribute__((vector_size(16)));

/* One item in one cell. */
struct grid_entry {
    extent extent; /* So that a search need not touch an item to pass over it. */
    int32_t x, z;
    void *item;
};

struct cells {
    int32_t min_x, min_z, max_x, max_z;
};

/* Rounding keeps order, so extents overlap whenever their rectangles do. */
static inline extent extent_of(struct rect rect) {
    return (extent){(float)(rect.min_x - MARGIN_M), (float)(rect.min_z - MARGIN_M),
                    -(float)(rect.max_x + MARGIN_M), -(float)(rect.max_z + MARGIN_M)};
}

static inline int32_t cell_of(double metres) {
    double cells = clamp(metres / CELL_M, -1e9, 1e9);
    return (int32_t)cells - (cells < (int32_t)cells);
}

static inline struct cells cells_of(extent of) {
    return (struct cells){cell_of(of[0]), cell_of(of[1]), cell_of(-of[2]), cell_of(-of[3])};
}

static uint64_t cell_count(struct cells cells) {
    return (uint64_t)(cells.max_x - cells.min_x + 1) * (uint64_t)(cells.max_z - cells.min_z + 1);
}

static grid_bucket *bucket_of(const struct grid *grid, int32_t x, int32_t z) {
    uint32_t hash = (uint32_t)x * 0x9E3779B1u + (uint32_t)z * 0x85EBCA77u;
    return &grid->buckets.at[(hash ^ hash >> 15) & (grid->buckets.count - 1)];
}

static void place(struct grid *grid, struct grid_entry entry) {
    grid_bucket *bucket = bucket_of(grid, entry.x, entry.z);
    VEC_PUSH(*bucket, entry);
    grid->entry_count++;
}

static void grow(struct grid *grid) {
    struct grid larger = {.buckets.count = MAX(grid->buckets.count * 2, 1)};
    larger.buckets.at = mem_alloc(larger.buckets.count * sizeof *larger.buckets.at);
    EACH(grid_bucket, bucket, grid->buckets) {
        EACH(struct grid_entry, entry, *bucket) place(&larger, *entry);
        VEC_FREE(*bucket);
    }
    free(grid->buckets.at);
    grid->buckets = larger.buckets;
}

void grid_add(struct grid *grid, struct rect bounds, void *item) {
    extent own = extent_of(bounds);
    struct cells cells = cells_of(own);
    if (cell_count(cells) > HUGE_CELLS) {
        VEC_PUSH(grid->huge, item);
        return;
    }
    if (grid->entry_count >= grid->buckets.count * ENTRIES_PER_BUCKET) grow(grid);
    for (int32_t x = cells.min_x; x <= cells.max_x; x++)
        for (int32_t z = cells.min_z; z <= cells.max_z; z++)
            place(grid, (struct grid_entry){own, x, z, item});
}

/* From the end, where whatever a dry run has just put back will be. */
static void remove_entry(struct grid *grid, int32_t x, int32_t z, const void *item) {
    grid_bucket *bucket = bucket_of(grid, x, z);
    for (size_t i = bucket->count; i-- > 0;) {
        const struct grid_entry *entry = &bucket->at[i];
        if (entry->item != item || entry->x != x || entry->z != z) continue;
        VEC_SWAP_REMOVE(*bucket, i);
        grid->entry_count--;
        if (!bucket->count) VEC_FREE(*bucket);
        return;
    }
}

void grid_remove(struct grid *grid, struct rect bounds, const void *item) {
    struct cells cells = cells_of(extent_of(bounds));
    if (cell_count(cells) > HUGE_CELLS) {
        VEC_DISCARD(grid->huge, item);
        return;
    }
    for (int32_t x = cells.min_x; x <= cells.max_x; x++)
        for (int32_t z = cells.min_z; z <= cells.max_z; z++) remove_entry(grid, x, z, item);
}

/* Takes the entries of `wanted` cells. An item is reported from just one cell: the one with the
 * lowest corner of what it shares with the area. */
static inline void scan(const grid_bucket *bucket, struct cells wanted, extent area,
                        pointer_vec *found) {
    extent limits = {-area[2], -area[3], -area[0], -area[1]};
    EACH(const struct grid_entry, entry, *bucket) {
        lane_pairs beyond = (lane_pairs)(entry->extent > limits);
        if (!(beyond[0] | beyond[1]) && entry->x >= wanted.min_x && entry->x <= wanted.max_x &&
            entry->z >= wanted.min_z && entry->z <= wanted.max_z &&
            MAX(entry->extent[0], area[0]) >= entry->x * CELL_M &&
            MAX(entry->extent[1], area[1]) >= entry->z * CELL_M)
            VEC_PUSH(*found, entry->item);
    }
}

void grid_search(const struct grid *grid, struct rect area, pointer_vec *found) {
    EACH(void *, item, grid->huge) VEC_PUSH(*found, *item);
    extent searched = extent_of(area);
    struct cells cells = cells_of(searched);
    if (cell_count(cells) >= grid->buckets.count) {
        EACH(const grid_bucket, bucket, grid->buckets) scan(bucket, cells, searched, found);
        return;
    }
    for (int32_t x = cells.min_x; x <= cells.max_x; x++)
        for (int32_t z = cells.min_z; z <= cells.max_z; z++)
            scan(bucket_of(grid, x, z), (struct cells){x, z, x, z}, searched, found);
}

void grid_prefetch(const struct grid *grid, size_t searches) {
    if (grid->entry_count > searches * ENTRIES_PER_SEARCH) return;
    EACH(const grid_bucket, bucket, grid->buckets)
        prefetch(bucket->at, bucket->count * sizeof *bucket->at);
}

void grid_free(struct grid *grid) {
    EACH(grid_bucket, bucket, grid->buckets) VEC_FREE(*bucket);
    free(grid->buckets.at);
    free(grid->huge.at);
    *grid = (struct grid){0};
}
