/* Wiring is the actions that content attaches to an event. An event's name is `kind` and then
 * `name`, as in "state:" and "open". Actions may fire more wiring, to a limited depth. */
#pragma once

#include "world/rules/context.h"

bool wiring_has(wiring on, const char *kind, const char *name);
/* After a refusal, the caller rolls the journal back. */
bool wiring_fire(const struct context *context, wiring on, const char *kind, const char *name);
/* For what happens whatever its wiring does: a failure is rolled back alone, and reported. */
void wiring_fire_isolated(const struct context *context, wiring on, const char *kind,
                          const char *name);
/* The same, for any work. `what` says in the report what it was. */
void wiring_run_isolated(const struct context *outer, const char *what,
                         bool (*work)(const struct context *context, const void *argument),
                         const void *argument);
