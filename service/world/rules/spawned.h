/* Compiling what was saved as JSON, against today's content: spawned objects, and timers' actions.
 */
#pragma once

#include "world/rules/context.h"
#include "world/state/definitions.h"

/* If it no longer fits, this reports why and returns NULL. */
struct snippet *spawned_compile_json(const struct context *context, enum snippet_kind kind,
                                     const char *json);
/* What a spawned object is under today's content, or likewise NULL. */
const struct placed *spawned_placed(const struct context *context, struct spawned *spawned);
/* The same, for a new object: it must also name nothing that is archived. */
const struct placed *spawned_placed_for_new(const struct context *context, struct spawned *spawned);
/* For a swap. Returns whether any spawned object must follow the edit. */
bool spawned_recompile_all(struct world *world);
