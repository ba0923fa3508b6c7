/* Applying actions and firing wiring. After a failure, the caller rolls the journal back. */
#pragma once

#include "world/scene.h"

bool actions_apply(const struct scene *scene, action_list actions);

/* The event is `kind` and then `name`, as in "state:" and "open". */
bool wiring_has(wiring on, const char *kind, const char *name);
bool wiring_fire(const struct scene *scene, wiring on, const char *kind, const char *name);
/* For what happens whatever its wiring does: a failure is rolled back alone, and reported. */
void wiring_attempt(const struct scene *scene, wiring on, const char *kind, const char *name);
/* The same, for any work. `what` says in the report what it was. */
void attempt(const struct scene *outer, const char *what,
             bool (*work)(const struct scene *scene, const void *context), const void *context);
