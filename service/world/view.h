/* What a player is shown, and why. The answers last until the next sweep. */
#pragma once

#include "world/state.h"

/* Tells the player's view if it may have changed, did, and is tracked continuously. While
 * their prompts are over budget, it is put off to a later tick. */
void view_tell(struct world *world, struct player *player);
/* Computes it now, and tells it likewise. */
const struct view *view_refresh(struct world *world, struct player *player);
/* What a press of each option of each nearby object would meet. */
explanation_list view_explain(struct world *world, struct player *player);
/* Starts fetching the objects of the last view, which the next will mostly have too. */
void view_prefetch(const struct player *player);
