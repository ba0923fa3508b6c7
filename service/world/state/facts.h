/* Named numbers on players, objects and rooms: variables, attributes, effects, cooldowns. */
#pragma once

#include "world/state/state.h"

/* To six decimals, so that 0.1 + 0.2 equals 0.3. */
static inline double value_rounded(double value) {
    return fabs(value) < 1e9 ? round(value * 1e6) / 1e6 + 0.0 : value;
}

/* What may be saved: well inside what a double counts exactly, and what JSON readers accept. */
static inline double value_clamped(double value) {
    return clamp(value_rounded(value), -1e15, 1e15);
}

const struct fact *fact_find(const struct fact *facts, enum fact_kind kind, const char *name);
double fact_value(const struct fact *facts, enum fact_kind kind, const char *name,
                  double otherwise);
void fact_set(struct world *world, struct entity *owner, enum fact_kind kind, const char *name,
              double value);
void fact_unset(struct world *world, struct entity *owner, enum fact_kind kind, const char *name);
void facts_clear(struct world *world, struct entity *owner);

/* How long a cooldown has left, or 0. */
int64_t cooldown_left_ms(const struct world *world, const struct fact *facts, const char *name);
void cooldown_start(struct world *world, struct entity *owner, const char *name, int64_t ms);

/* Effects and cooldowns end by themselves. For the rest it is NEVER_MS. */
int64_t fact_end_ms(const struct fact *fact);
/* Sets the alarm of one that has been committed or loaded. */
void fact_schedule(struct world *world, struct fact *fact);
