/* A room's timers. Each is known by its kind and name. */
#pragma once

#include "world/scene.h"

struct timer *timer_find(const struct room *room, int kind, const char *name);
/* Replaces any of the same kind and name. */
struct timer *timer_set(struct world *world, struct room *room, int kind, const char *name,
                        int64_t due_ms);
void timer_cancel(struct world *world, struct room *room, int kind, const char *name);
/* All, or only those of what lies in the room. */
void timers_cancel(struct world *world, struct room *room, bool all);

/* The `after` action. */
bool timer_after(struct scene *scene, const struct action *action);
