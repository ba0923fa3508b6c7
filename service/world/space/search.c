/* Finding what lies in an area of a room. */
#include "world/space/space.h"

struct search search_grid(struct world *world, const struct grid *grid, struct rect area) {
    size_t first = world->found.count;
    grid_search(grid, area, &world->found);
    return (struct search){first, world->found.count};
}

struct search search_circle(struct world *world, const struct grid *grid, struct vec3 centre,
                            double radius_m) {
    size_t first = world->found.count;
    grid_search_around(grid, centre, radius_m, &world->found);
    return (struct search){first, world->found.count};
}

struct search search_undropped_objects(struct world *world, const struct room *room,
                                       struct rect area) {
    size_t first = search_grid(world, &room->layout_grid, area).first;
    bvh_search(&room->spawned_tree, area, &world->found);
    return (struct search){first, world->found.count};
}

struct search search_all_objects(struct world *world, const struct room *room, struct rect area) {
    size_t first = search_undropped_objects(world, room, area).first;
    bvh_search(&room->dropped_tree, area, &world->found);
    return (struct search){first, world->found.count};
}

struct search search_added_objects(struct world *world, const struct room *room) {
    size_t first = world->found.count;
    bvh_search(&room->spawned_tree, RECT_EVERYWHERE, &world->found);
    bvh_search(&room->dropped_tree, RECT_EVERYWHERE, &world->found);
    return (struct search){first, world->found.count};
}

void search_end(struct world *world, struct search search) {
    world->found.count = search.first;
}
