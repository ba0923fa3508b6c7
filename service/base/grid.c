#include "base/grid.h"

#include "base/prefetch.h"

#include <string.h>

static const double CELL_M = 4, MARGIN_M = 1e-6;
enum { HUGE_CELLS = 1024, FIRST_BUCKETS = 16, NODES_PER_SEARCH = 32 };

/* One item in one cell. */
struct grid_node {
    void *item; /* NULL while spare. */
    struct extent {
        float min_x, min_z, max_x, max_z;
    } extent; /* So that a search need not touch an item to pass over it. */
    int32_t x, z;
    uint32_t next;
    bool first_column, first_row; /* Of the cells that the item covers. */
};

struct cells {
    int32_t min_x, min_z, max_x, max_z;
};

static inline int32_t cell_of(double metres) {
    double cells = clamp(metres / CELL_M, -1e9, 1e9);
    return (int32_t)cells - (cells < (int32_t)cells);
}

static inline struct cells cells_of(struct rect rect) {
    return (struct cells){cell_of(rect.min_x), cell_of(rect.min_z), cell_of(rect.max_x),
                          cell_of(rect.max_z)};
}

/* Rounding keeps order, so extents overlap whenever their rectangles do. */
static inline struct extent extent_of(struct rect rect) {
    return (struct extent){(float)(rect.min_x - MARGIN_M), (float)(rect.min_z - MARGIN_M),
                           (float)(rect.max_x + MARGIN_M), (float)(rect.max_z + MARGIN_M)};
}

static uint64_t cell_count(struct cells cells) {
    return (uint64_t)(cells.max_x - cells.min_x + 1) * (uint64_t)(cells.max_z - cells.min_z + 1);
}

static struct grid_node *node_at(const struct grid *grid, uint32_t number) {
    return &grid->nodes.at[number - 1];
}

static uint32_t *bucket_of(const struct grid *grid, int32_t x, int32_t z) {
    uint32_t hash = (uint32_t)x * 0x9E3779B1u + (uint32_t)z * 0x85EBCA77u;
    return &grid->buckets[(hash ^ hash >> 15) & (grid->bucket_count - 1)];
}

static void chain(struct grid *grid, uint32_t number) {
    struct grid_node *node = node_at(grid, number);
    uint32_t *bucket = bucket_of(grid, node->x, node->z);
    node->next = *bucket;
    *bucket = number;
}

static void add_node(struct grid *grid, struct grid_node node) {
    if (grid->spare) {
        uint32_t number = grid->spare;
        grid->spare = node_at(grid, number)->next;
        *node_at(grid, number) = node;
        chain(grid, number);
        return;
    }
    if (grid->nodes.count == grid->bucket_count) {
        grid->bucket_count = MAX(grid->bucket_count * 2, FIRST_BUCKETS);
        free(grid->buckets);
        grid->buckets = mem_alloc(grid->bucket_count * sizeof *grid->buckets);
        for (uint32_t number = 1; number <= grid->nodes.count; number++) chain(grid, number);
    }
    VEC_PUSH(grid->nodes, node);
    chain(grid, (uint32_t)grid->nodes.count);
}

void grid_add(struct grid *grid, struct rect bounds, void *item) {
    struct cells cells = cells_of(bounds);
    if (cell_count(cells) > HUGE_CELLS) {
        VEC_PUSH(grid->huge, (struct grid_node){.item = item});
        return;
    }
    for (int32_t x = cells.min_x; x <= cells.max_x; x++)
        for (int32_t z = cells.min_z; z <= cells.max_z; z++)
            add_node(grid, (struct grid_node){item, extent_of(bounds), x, z, 0, x == cells.min_x,
                                              z == cells.min_z});
}

static void remove_node(struct grid *grid, int32_t x, int32_t z, const void *item) {
    for (uint32_t *link = bucket_of(grid, x, z); *link; link = &node_at(grid, *link)->next) {
        uint32_t number = *link;
        struct grid_node *node = node_at(grid, number);
        if (node->item != item || node->x != x || node->z != z) continue;
        *link = node->next;
        *node = (struct grid_node){.next = grid->spare};
        grid->spare = number;
        return;
    }
}

void grid_remove(struct grid *grid, struct rect bounds, const void *item) {
    struct cells cells = cells_of(bounds);
    if (cell_count(cells) > HUGE_CELLS) {
        for (size_t i = grid->huge.count; i-- > 0;)
            if (grid->huge.at[i].item == item) VEC_SWAP_REMOVE(grid->huge, i);
        return;
    }
    for (int32_t x = cells.min_x; x <= cells.max_x; x++)
        for (int32_t z = cells.min_z; z <= cells.max_z; z++) remove_node(grid, x, z, item);
}

/* An item is reported from just one cell: the first that it shares with the search. */
static inline bool reports(const struct grid_node *node, struct cells searched,
                           struct extent area) {
    const struct extent *own = &node->extent;
    return own->min_x <= area.max_x && own->max_x >= area.min_x && own->min_z <= area.max_z &&
           own->max_z >= area.min_z && (node->first_column || node->x == searched.min_x) &&
           (node->first_row || node->z == searched.min_z);
}

void grid_search(const struct grid *grid, struct rect area, pointer_vec *found) {
    EACH(const struct grid_node, node, grid->huge) VEC_PUSH(*found, node->item);

    struct cells cells = cells_of(area);
    struct extent extent = extent_of(area);
    if (cell_count(cells) > grid->nodes.count) {
        EACH(const struct grid_node, node, grid->nodes) {
            bool inside = node->x >= cells.min_x && node->x <= cells.max_x &&
                          node->z >= cells.min_z && node->z <= cells.max_z;
            if (node->item && inside && reports(node, cells, extent)) VEC_PUSH(*found, node->item);
        }
        return;
    }
    for (int32_t x = cells.min_x; x <= cells.max_x; x++)
        for (int32_t z = cells.min_z; z <= cells.max_z; z++)
            for (uint32_t number = *bucket_of(grid, x, z); number;) {
                const struct grid_node *node = node_at(grid, number);
                if (node->x == x && node->z == z && reports(node, cells, extent))
                    VEC_PUSH(*found, node->item);
                number = node->next;
            }
}

void grid_prefetch(const struct grid *grid, size_t searches) {
    if (grid->nodes.count > searches * NODES_PER_SEARCH) return;
    prefetch(grid->buckets, grid->bucket_count * sizeof *grid->buckets);
    prefetch(grid->nodes.at, grid->nodes.count * sizeof *grid->nodes.at);
}

void grid_free(struct grid *grid) {
    free(grid->nodes.at);
    free(grid->huge.at);
    free(grid->buckets);
    *grid = (struct grid){0};
}
