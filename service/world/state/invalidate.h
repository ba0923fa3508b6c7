/* Marking what may be out of date. The marks cost little and may be wrong in the safe direction: a
 * commit or a tick works the thing out again, and sends it only if it differs. */
#pragma once

#include "world/state/state.h"

/* Something that the player's view or use may depend on is different. */
void invalidate_view(struct world *world, struct player *player);
/* The same, if it is only where they stand or look. Their cached prompts still hold. */
void invalidate_view_position(struct world *world, struct player *player);
/* Their inventory or character may be different, and so may their view. */
void invalidate_inventory(struct world *world, struct player *player);

/* The object looks different, so its room must be told. */
void invalidate_object(struct world *world, struct object *object);
/* The views of those who use the object, or could see it at `body`. */
void invalidate_views_near(struct world *world, struct object *object, const struct body *body);
void invalidate_room_views(struct world *world, struct room *room);
/* The same, but only if some prompt has read what changed. `room` may be NULL. */
void invalidate_readers(struct world *world, struct room *room, enum room_read changed);
/* The room has something to send at its next tick. A quiet room does not tick. */
void invalidate_room_tick(struct world *world, struct room *room);
