/* Which layers of a map are walls, and their tiles merged into few boxes. */
#pragma once

#include "import/map/level.h"

/* From its first tile to just past its last. */
struct wall_block {
    int64_t left, right, top, bottom;
};

/* As runs along rows. */
typedef VEC(struct wall_block) wall_tiles;

/* Whether a name such as "Collision" says that what bears it is walls. */
bool walls_named(const char *name);
/* Whether the `walls` option lists `name`; `guess` if there is no such option. */
bool walls_chosen(const struct levels *levels, const char *name, bool guess);
void walls_report_layer(struct levels *levels, const char *name, bool walls);
/* Adds an error for each listed layer that was not reported. */
void walls_check_option(struct levels *levels);

void walls_add(struct import_job *job, wall_tiles *tiles, int64_t x, int64_t y);
/* Adds boxes that cover exactly `tiles`, which it frees. Tile 0, 0 has its top left at `origin`. */
void walls_merge(struct level *level, wall_tiles *tiles, struct pixel origin,
                 struct pixel tile_size);
