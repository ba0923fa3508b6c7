/* A room's timers. Each is known by its kind and name. play/due_timers.c has what each kind does.
 */
#pragma once

#include "world/state/state.h"

extern const struct timer_type {
    bool saved;
    bool comes_due;
    bool outlasts_reset; /* It is about the room's players, and not about what lies in it. */
} timer_types[];

struct timer *timer_find(const struct room *room, enum timer_kind kind, const char *name);
/* These replace any of the same kind and name. */
void timer_set(struct world *world, struct room *room, enum timer_kind kind, const char *name,
               int64_t due_ms);
struct timer *timer_set_from(struct world *world, struct room *room,
                             const struct timer_record *record);
/* Sets the alarm of one that has been committed or loaded. */
void timer_schedule(struct world *world, struct timer *timer);
void timer_cancel(struct world *world, struct room *room, enum timer_kind kind, const char *name);
/* All, or all but those that outlast a reset. */
void timers_cancel(struct world *world, struct room *room, bool all);
