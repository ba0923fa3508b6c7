/* How fast each player may spend the processor on scripts. No call is ever refused for it. What a
 * call cost is a debt that time pays off, and while a debt is large its owner's work waits.
 *
 * When scripts together run faster than the server should let them, debts are paid off more slowly,
 * first those for prompts. So whoever spends most waits most, and others hardly notice. */
#include "world/state/state.h"

enum {
    OWN_STEPS_PER_US = 2,
    TOTAL_STEPS_PER_US = 20,
    /* This much debt makes nobody wait, so that a burst of presses goes straight through. */
    OWN_BURST_US = 2000000,
    PROMPT_BURST_US = 500000,
    /* The server's own debt: each step of it adds one to the price of prompts, and beyond the
     * threshold to that of requests too. */
    PRESSURE_STEP_US = 50000,
    PRESSURE_THRESHOLD_US = 500000,
    PRESSURE_MAX_US = 5000000,
};

static int64_t debt_us(const struct world *world, const struct script_budget *budget) {
    return MAX(0, budget->paid_at_us - world->now_ms * 1000);
}

static int64_t burst_us(const struct script_budget *budget) {
    return budget->for_prompts ? PROMPT_BURST_US : OWN_BURST_US;
}

static void add_debt(const struct world *world, struct script_budget *budget, int64_t us,
                     int64_t most_us) {
    budget->paid_at_us = world->now_ms * 1000 + MIN(debt_us(world, budget) + us, most_us);
}

void script_budget_spend(struct world *world, struct script_budget *budget, int64_t steps) {
    int64_t pressure_us = debt_us(world, &world->script_total);
    if (!budget->for_prompts) pressure_us = MAX(0, pressure_us - PRESSURE_THRESHOLD_US);
    int64_t price = 1 + pressure_us / PRESSURE_STEP_US;
    for (; budget; budget = budget->also)
        add_debt(world, budget, steps * price / OWN_STEPS_PER_US,
                 burst_us(budget) + SCRIPT_WAIT_MAX_MS * INT64_C(1000));
    add_debt(world, &world->script_total, steps / TOTAL_STEPS_PER_US, PRESSURE_MAX_US);
}

int64_t script_budget_wait_ms(const struct world *world, const struct script_budget *budget) {
    int64_t over_us = debt_us(world, budget) - burst_us(budget);
    return over_us > 0 ? (over_us + 999) / 1000 : 0;
}
