/* How a change begins and ends. The folders below make edits, which the journal records. They never
 * commit a change, so any of them can be used inside a larger one. */
#pragma once

#include "world/state/state.h"

void commit_begin(struct world *world);
/* For a change that could not be made again later. See actions_apply(). */
void commit_begin_without_waiting(struct world *world);
/* Whether it has met something that is not loaded, and so cannot commit. */
bool commit_must_wait(const struct world *world);
/* Rolls all of it back. */
void commit_abandon(struct world *world);

/* Commits the change, and then each that follows from it: `min` wiring that a lost modifier sets
 * off, what a player's effects make of their object, and the next step of each use that it bears
 * on. That ends, because a use only moves forward and such wiring is limited.
 * False if the change has to wait, and has been rolled back. */
bool commit_change(struct world *world);
/* Only the change, and what the zones do with any items that it laid in them. */
bool commit_without_follow_ups(struct world *world);
void commit_without_events(struct world *world);
/* For what is saved already, and is news to nobody. */
void commit_loaded(struct world *world);
