/* Which layers of a map are walls, and their tiles merged into few boxes. */
#pragma once

#include "import/level.h"

struct wall_tile {
    int64_t x, y;
};

typedef VEC(struct wall_tile) wall_tiles;

/* Whether a name such as "Collision" says that what bears it is walls. */
bool walls_named(const char *name);
/* Whether the `walls` option lists `name`; `guess` if there is no such option. */
bool walls_chosen(const struct levels *levels, const char *name, bool guess);
void walls_report_layer(struct levels *levels, const char *name, bool walls);
/* Adds an error for each listed layer that was not reported. */
void walls_check_option(struct levels *levels);

/* Adds boxes that cover exactly `tiles`, which it frees. Tile 0, 0 has its top left at `origin`. */
void walls_merge(struct level *level, wall_tiles *tiles, struct pixel origin,
                 struct pixel tile_size);
