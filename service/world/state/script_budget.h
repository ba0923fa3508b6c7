/* How fast each player may spend the processor on scripts. No call is ever refused for it. What a
 * call cost is a debt that time pays off, and while a debt is large its owner's work waits.
 *
 * When scripts together run faster than the server should let them, debts are paid off more slowly,
 * first those for prompts. So whoever spends most waits most, and others hardly notice. */
#pragma once

#include "world/state/state.h"

void script_budget_spend(struct world *world, struct script_budget *budget, int64_t steps);
/* How long its work has to wait, or 0. */
int64_t script_budget_wait_ms(const struct world *world, const struct script_budget *budget);
