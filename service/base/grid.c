/* Cells are large, and each bucket is one array: running through a few dozen extents that lie side
 * by side costs less than following a few pointers. */
#include "base/grid.h"

#include "base/prefetch.h"

#include <float.h>

static const float CELL_M = 16, CELLS_MAX = 1 << 24; /* A float holds each cell's corner. */
static const double MARGIN_M = 1e-6;
enum { HUGE_CELLS = 64, ENTRIES_PER_BUCKET = 16, ENTRIES_PER_SEARCH = 32 };

/* {min_x, min_z, -max_x, -max_z}, so that one comparison of four lanes tests for overlap. */
typedef float extent __attribute__((vector_size(16)));
typedef int32_t lanes __attribute__((vector_size(16)));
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

static inline bool any_lane(lanes compared) {
    return ((lane_pairs)compared)[0] | ((lane_pairs)compared)[1];
}

/* Rounding keeps order, so extents overlap whenever their rectangles do. */
static inline extent extent_of(struct rect rect) {
    return (extent){(float)(rect.min_x - MARGIN_M), (float)(rect.min_z - MARGIN_M),
                    -(float)(rect.max_x + MARGIN_M), -(float)(rect.max_z + MARGIN_M)};
}

/* Rounds each lane down. A comparison of lanes gives -1 where it holds. */
static inline struct cells cells_of(extent of) {
    extent exact = of / (extent){CELL_M, CELL_M, -CELL_M, -CELL_M};
    lanes beyond = (exact > CELLS_MAX) | (exact < -CELLS_MAX);
    if (any_lane(beyond))
        for (int i = 0; i < 4; i++) exact[i] = (float)clamp(exact[i], -CELLS_MAX, CELLS_MAX);
    lanes cut = __builtin_convertvector(exact, lanes);
    cut += exact < __builtin_convertvector(cut, extent);
    return (struct cells){cut[0], cut[1], cut[2], cut[3]};
}

static uint64_t cell_count(struct cells cells) {
    return (uint64_t)(cells.max_x - cells.min_x + 1) * (uint64_t)(cells.max_z - cells.min_z + 1);
}

/* The two fractions of 2^32 are those of the R2 sequence, which spreads a block of neighbouring
 * cells over the buckets more evenly than chance would. */
static grid_bucket *bucket_of(const struct grid *grid, int32_t x, int32_t z) {
    uint32_t fraction = (uint32_t)x * 0xC13FA9A9u + (uint32_t)z * 0x91E10DA5u;
    return &grid->buckets.at[(uint64_t)fraction * grid->buckets.count >> 32];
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

/* What a search looks for: whatever is within `radius_m` of `core`, and so overlaps `area`. */
struct sought {
    extent area, core;
    float radius_m;
};

/* The limits that no lane of an overlapping extent is above. */
static inline extent limits_of(extent area) {
    return (extent){-area[2], -area[3], -area[0], -area[1]};
}

/* An item is reported from just one cell: the one with the lowest corner of what it shares with the
 * area. The answer is hard to predict, so it is worked out without a branch. */
static inline bool is_reported(const struct grid_entry *entry, struct cells wanted,
                               struct cells all, const struct sought *sought) {
    extent corner = {(float)entry->x * CELL_M, (float)entry->z * CELL_M, -INFINITY, -INFINITY};
    lanes cell = {entry->x, entry->z, entry->x, entry->z};
    lanes elsewhere = ((entry->extent < corner) & (cell != (lanes){all.min_x, all.min_z})) |
                      (cell < (lanes){wanted.min_x, wanted.min_z, INT32_MIN, INT32_MIN}) |
                      (cell > (lanes){INT32_MAX, INT32_MAX, wanted.max_x, wanted.max_z});
    extent gaps = entry->extent - limits_of(sought->core);
    gaps = (extent)((lanes)gaps & (gaps > 0));
    gaps *= gaps;
    return !any_lane(elsewhere) &
           (gaps[0] + gaps[1] + gaps[2] + gaps[3] <= sought->radius_m * sought->radius_m);
}

/* Takes the entries of `wanted` cells, which are among `all` that the area has. Those that overlap
 * are listed first, and then thinned out. */
static inline void scan(const grid_bucket *bucket, struct cells wanted, struct cells all,
                        const struct sought *sought, pointer_vec *found) {
    VEC_RESERVE(*found, found->count + bucket->count + 1);
    void **first = found->at + found->count, **end = first, **kept = first;
    extent limits = limits_of(sought->area);
    struct grid_entry *entries = bucket->at;
    for (size_t i = 0, count = bucket->count; i < count; i++) {
        *end = &entries[i];
        end += !any_lane(entries[i].extent > limits);
    }
    for (void **at = first; at < end; at++) {
        const struct grid_entry *entry = *at;
        *kept = entry->item;
        kept += is_reported(entry, wanted, all, sought);
    }
    found->count += (size_t)(kept - first);
}

static inline void search(const struct grid *grid, const struct sought *sought,
                          pointer_vec *found) {
    EACH(void *, item, grid->huge) VEC_PUSH(*found, *item);
    struct cells cells = cells_of(sought->area);
    if (cell_count(cells) >= grid->buckets.count) {
        EACH(const grid_bucket, bucket, grid->buckets) scan(bucket, cells, cells, sought, found);
        return;
    }
    for (int32_t x = cells.min_x; x <= cells.max_x; x++)
        for (int32_t z = cells.min_z; z <= cells.max_z; z++)
            scan(bucket_of(grid, x, z), (struct cells){x, z, x, z}, cells, sought, found);
}

void grid_search(const struct grid *grid, struct rect area, pointer_vec *found) {
    extent searched = extent_of(area);
    search(grid, &(struct sought){searched, searched, INFINITY}, found);
}

void grid_search_around(const struct grid *grid, struct vec3 centre, double radius_m,
                        pointer_vec *found) {
    double rounding_m = (fabs(centre.x) + fabs(centre.z) + radius_m + 1) * 4 * FLT_EPSILON;
    search(grid,
           &(struct sought){extent_of(rect_around(centre, centre, radius_m)),
                            extent_of(rect_around(centre, centre, 0)),
                            (float)(radius_m + rounding_m)},
           found);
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
