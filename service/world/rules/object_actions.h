/* The actions on objects. */
#pragma once

#include "world/rules/context.h"

bool action_set_state(struct context *context, const struct action *action);
bool action_set_enabled(struct context *context, const struct action *action);
/* In a list with no object in use, the new one is at hand for the actions that follow. */
bool action_spawn(struct context *context, const struct action *action);
bool action_remove(struct context *context, const struct action *action);
bool action_place(struct context *context, const struct action *action);
