/* How fast each player may spend the processor on scripts. No call is ever refused for it. What a
 * call cost is a debt that time pays off, and while a debt is large its owner's work waits.
 *
 * When scripts together run faster than the server should let them, debts are paid off more slowly,
 * first those for prompts. So whoever spends most waits most, and others hardly notice. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Without debt when zeroed. */
struct budget {
    int64_t paid_at_us;
    bool for_prompts;
    struct budget *also; /* Another that runs into the same debt, or NULL. */
};

struct world;

void budget_spend(struct world *world, struct budget *budget, int64_t steps);
/* How long its work has to wait, or 0. */
int64_t budget_wait_ms(const struct world *world, const struct budget *budget);
