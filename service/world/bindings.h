/* Objects and instances point at the world's own copies of their definitions, and not into the
 * catalogue. A swap overwrites the copies in place, so its cost does not grow with the number of
 * objects and instances. Only where an object must follow an edit does it get a new copy, and the
 * old one stays readable until the swap ends.
 *
 * Invariant: outside a swap, each copy equals its definition in the world's catalogue. */
#pragma once

#include "world/state.h"

/* A copy and its original are the same item, at different addresses. */
static inline bool same_item(const struct item *a, const struct item *b) {
    return a->definition.source == b->definition.source;
}

/* The copy, whose `ground` is a copy too. `item` may be one already. */
const struct item *bound_item(struct world *world, const struct item *item);
/* The copy of one of the layout's objects, or NULL if it has none of that id. */
const struct placed *bound_layout_object(struct world *world, const struct layout *layout,
                                         const char *id);
/* Brings any other copy up to date; either may be NULL. True if its objects must follow an edit. */
bool rebind_placed(struct world *world, struct placed **copy, const struct placed *today);

/* Begins a swap, once the world has its new catalogue. Returns whether the edit touches how any
 * item lies on the ground. */
bool bindings_begin_swap(struct world *world);
/* These two are for the swap that is under way. */
bool bound_item_was_edited(const struct item *copy);
/* The ids of the objects that were added, removed or changed, for the layout of a loaded room. */
text_list layout_objects_edited(const struct world *world, const struct layout *layout);
void bindings_end_swap(struct world *world);
void bindings_free(struct world *world);
