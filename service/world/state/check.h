/* Tests the invariants that state.h lists. It visits everything, so it is for tests. */
#pragma once

#include "world/state/state.h"

/* The first that is broken, as a sentence in the scratch arena; or NULL. */
const char *check_invariants(struct world *world);
