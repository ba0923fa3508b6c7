/* The steps of a use. What makes it take the next one is in use_progress.h.
 *
 *     started --> moving --> arrived --> acting --> committed --> open --> finished
 *
 * It skips those that its option has no need of, and may go to finished from any. It commits at
 * most once, and only that step applies the option's actions. */
#pragma once

#include "world/play/press.h"

/* For a press that has passed `checks`. An instant use is finished when this returns.
 * NULL if it is refused after all, because a script failed. */
struct use *use_start(struct press *press, unsigned checks);

void use_arrive(struct world *world, struct use *use);
/* Moves its channel on, and asks its script. */
void use_step(struct world *world, struct use *use);
/* Checks once more and applies its actions, or else cancels it. */
void use_commit(struct world *world, struct use *use);
/* After its duration: it opens, or finishes. */
void use_conclude(struct world *world, struct use *use);
/* `cause` is a literal, or NULL if it ran its course. */
void use_finish(struct world *world, struct use *use, const char *cause);
/* Its script's `finish`, and its `cancel:` or `end:` wiring. use_finish() does this. */
void use_fire_ending(struct world *world, struct use *use);
/* Finishes it if its `cancel_on` lists that, unless it is open. Returns whether it did. */
bool use_interrupt(struct world *world, struct use *use, enum interrupt interrupt);
/* Finishes it unless those of the checks that it watches still pass. Returns whether they do. */
bool use_recheck(struct world *world, struct use *use, unsigned checks);
/* Whether the player may choose, or move items, in what their use has open. It refuses if not. */
bool use_takes_requests(const struct context *context);
/* After its own actions: if they disabled its object, or gave a tag that blocks the object or the
 * option, as in a chest that is searched once, what it opens can still be used. */
void use_waive_own_closing(struct world *world, struct use *use);

/* Whether it has a channel or a script to step. */
bool use_steps(struct world *world, const struct use *use);
/* Compiles an option that lasts as long as the use. NULL if it does not compile. */
const struct option *use_own_option(struct world *world, struct use *use, const cJSON *source);

/* Just before a commit: an object that the change removed is no longer in use. */
void uses_finish_on_removed_objects(struct world *world);
