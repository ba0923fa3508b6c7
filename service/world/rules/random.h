/* Where scripts' random numbers come from. A seed depends only on a secret of whoever set the
 * script off, on the script, and on how many of its draws they have committed. So no choice of
 * target, stack, object or room, and no refusal, prompt or restart, gives a player another roll. */
#pragma once

#include "world/rules/context.h"

uint64_t random_seed(const struct context *context, const struct script *script);
/* For a draw that made actions. The script's next call draws afresh. */
void random_use_draw(const struct context *context, const struct script *script);
/* For a draw that only answered a question. The whole change gets the same answer, but for
 * each player in turn under `who: "room"`, and the draw is used up by random_commit(). */
void random_note_draw(const struct context *context, const struct script *script);
void random_commit(struct world *world);
/* Saves the player's secret, so that it outlasts this run of the server. */
void random_save_secret(struct world *world, struct player *player);
