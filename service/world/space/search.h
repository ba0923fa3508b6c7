/* Finding what lies in an area of a room. */
#pragma once

#include "world/state/state.h"

/* Searches nest, so they share one stack. Read world->found from `first` up to `end`, by index,
 * and then call search_end(). */
struct search {
    size_t first, end;
};

struct search search_grid(struct world *world, const struct grid *grid, struct rect area);
/* The objects that are here, but for those that were dropped. */
struct search search_placed_objects(struct world *world, const struct room *room, struct rect area);
struct search search_all_objects(struct world *world, const struct room *room, struct rect area);
/* All that were dropped or spawned, anywhere. */
struct search search_added_objects(struct world *world, const struct room *room);
void search_end(struct world *world, struct search search);
