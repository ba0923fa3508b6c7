/* A view is the objects near a player, and the prompts that each shows them. What these functions
 * return is in the scratch arena. */
#pragma once

#include "world/state/state.h"

/* Sends the player's view if it may have changed, did, and is tracked continuously. While
 * their prompts are over budget, it is put off to a later tick. */
void view_emit(struct world *world, struct player *player);
/* Computes it now, and sends it likewise. */
const struct view *view_refresh(struct world *world, struct player *player);
/* What a press of each option of each nearby object would meet. */
explanation_list view_explain(struct world *world, struct player *player);
/* Starts fetching the objects of the last view, which the next will mostly have too. */
void view_prefetch(const struct player *player);
