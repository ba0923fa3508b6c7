/* Memory that lasts until the next call into the world, so that no pointer dangles within one
 * request: the scratch arena, entities that have ended, and content that was compiled on the way.
 */
#pragma once

#include "world/state/state.h"

#define SCRATCH(world, type, count) ARENA_NEW(&(world)->scratch, type, count)

/* NULL if it added to `problems`. */
struct snippet *scratch_compile(struct world *world, enum snippet_kind kind, const cJSON *json,
                                struct problems *problems);
/* Frees all of it. Only between changes. */
void scratch_reset(struct world *world);
