/* The undo journal. Every edit first saves an image of what was there, so any part of a change can
 * be taken back. That is how a refusal changes nothing, and how a prompt asks "would it fit?".
 * If the change commits, the entities in the journal are the ones to save. */
#pragma once

#include "world/state/state.h"

/* Runs the statement that follows once, with `next` pointing at the entity's `now`:
 *
 *     EDIT(world, object, next) next->enabled = false;
 *
 * The statement must run to its end, and edit nothing else. The comma drops the `const`. */
// NOLINTBEGIN(bugprone-macro-parentheses): `next` is a declaration.
#define EDIT(world, thing, next)                                                                   \
    for (__typeof__(((void)0, (thing)->now)) *next = journal_begin_edit(world, &(thing)->entity);  \
         next; next = journal_end_edit(world))
// NOLINTEND(bugprone-macro-parentheses)

NEVER_NULL void *journal_begin_edit(struct world *world, struct entity *entity);
/* Returns NULL. */
void *journal_end_edit(struct world *world);
void journal_set_exists(struct world *world, struct entity *entity, bool exists);
/* Makes the entity part of the change as it is, so that it is saved and looked at again. */
void journal_include(struct world *world, struct entity *entity);

/* Ordinary moves are far too many to save, and are never undone, so these two pass the journal by.
 * They are only for when no change is open. A position is saved with the player's next change. */
void journal_bypass_for_move(struct world *world, struct player *player, struct vec3 pos,
                             struct vec3 look);
void journal_bypass_for_correction(struct world *world, struct player *player);

struct savepoint {
    size_t entries, history, events, draws;
    uint64_t ids;
};

struct savepoint journal_savepoint(const struct world *world);
void journal_roll_back(struct world *world, struct savepoint savepoint);

/* The last two steps of a commit, which only world.c takes. Sealing leaves one entry for each
 * entity, with its image from before the change. Clearing makes the change final. */
void journal_seal(struct world *world);
void journal_clear(struct world *world);
