/* The world's own copies of definitions, which outlast any one catalogue.
 *
 * Objects and instances point at these, and not into the catalogue. When new content is swapped in,
 * the copies are overwritten in place, so the cost does not grow with the number of objects and
 * instances. Only where an object must follow an edit does it get a new copy, and the old one
 * stays readable until the swap ends. */
#pragma once

#include "world/state/state.h"

/* A copy and its original are the same item, at different addresses. */
static inline bool items_equal(const struct item *a, const struct item *b) {
    return a->definition.source == b->definition.source;
}

/* A copy that lasts as long as the world, so only for names that content defines. Accepts NULL. */
const char *definitions_intern(struct world *world, const char *name);
/* One that the content has lost has no slots, so things can only leave it. */
const struct section *definitions_section(struct world *world, const char *id);
/* The copy, whose `ground` is a copy too. `item` may be one already. */
const struct item *definitions_item(struct world *world, const struct item *item);
/* The copy of one of the layout's objects, or NULL if it has none of that id. */
const struct placed *definitions_layout_object(struct world *world, const struct layout *layout,
                                               const char *id);
struct spawned *definitions_hold_spawned(struct world *world, const char *json);
/* Accepts NULL. */
void definitions_release_spawned(struct world *world, struct spawned *spawned);
/* Brings a copy up to date; either may be NULL. True if its objects must follow an edit. */
bool definitions_update_placed(struct world *world, struct placed **copy,
                               const struct placed *today);

/* Begins a swap, once the world has its new catalogue. Returns whether the edit touches how any
 * item lies on the ground. */
bool definitions_begin_swap(struct world *world);
/* These two are for the swap that is under way. */
bool definitions_item_was_edited(const struct item *copy);
/* The ids of the objects that were added, removed or changed, for the layout of a loaded room. */
text_list definitions_edited_objects(const struct world *world, const struct layout *layout);
void definitions_end_swap(struct world *world);
void definitions_free(struct world *world);
