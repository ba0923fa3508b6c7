/* A bounding volume hierarchy. It finds the bodies nearest to a player in time that grows with the
 * logarithm of their number, even when they all lie on one spot. It is empty when zeroed. */
#pragma once

#include "base/geometry.h"
#include "base/vec.h"

struct bvh {
    struct bvh_node *root;
};

/* `id` is borrowed, and unique in the tree. The tree is balanced by a hash of it, so `seed` must be
 * unknown to whoever chooses ids and places. */
void bvh_add(struct bvh *bvh, const struct body *body, const char *id, void *item, uint64_t seed);
/* `body` must be what the item was added with. */
void bvh_remove(struct bvh *bvh, const struct body *body, const char *id);
void bvh_free(struct bvh *bvh);

/* Appends each item whose bounds may touch `area`. */
void bvh_search(const struct bvh *bvh, struct rect area, pointer_vec *found);

/* Distances are from the vertical line that rises `height_m` from `feet`, or if `flat` as seen from
 * above. */
struct bvh_seeker {
    struct vec3 feet;
    double height_m;
    bool flat;
    /* Whether to look among items that are no nearer than this, and whose ids sort no earlier. */
    bool (*wants)(struct bvh_seeker *seeker, double distance_m, const char *id);
    void (*take)(struct bvh_seeker *seeker, void *item);
    double range_m; /* It wants nothing that is farther than this. */
};

/* Offers every item that the seeker may want, mostly nearest first. */
void bvh_seek(const struct bvh *bvh, struct bvh_seeker *seeker);
/* Starts fetching the top of the tree into the cache: about so many nodes. */
void bvh_prefetch(const struct bvh *bvh, size_t most);
