/* A room's timers. Each is known by its kind and name. */
#pragma once

#include "world/scene.h"

struct timer *timer_find(const struct room *room, int kind, const char *name);
/* These replace any of the same kind and name. */
void timer_set(struct world *world, struct room *room, int kind, const char *name, int64_t due_ms);
struct timer *timer_set_from(struct world *world, struct room *room,
                             const struct timer_record *record);
/* For one that has been committed or loaded. A TIMER_USE never rings. */
void timer_schedule(struct world *world, struct timer *timer);
void timer_cancel(struct world *world, struct room *room, int kind, const char *name);
/* All, or only those of what lies in the room. */
void timers_cancel(struct world *world, struct room *room, bool all);

/* The `after` action. */
bool timer_after(struct scene *scene, const struct action *action);
