/* Actions that are put off until later. */
#pragma once

#include "world/rules/context.h"

bool action_after(struct context *context, const struct action *action);
bool action_cancel_timer(struct context *context, const struct action *action);
/* Applies the actions of an `after` that has come due. A failure is rolled back, and reported. */
void timer_actions_run(struct context *context, const struct timer *timer);
