/* The actions that make, destroy and move items. */
#pragma once

#include "world/rules/context.h"

/* Either filter may be NULL. */
bool item_matches(const struct item *item, const struct item *wanted, const char *tag);

bool action_give(struct context *context, const struct action *action);
bool action_take(struct context *context, const struct action *action);
bool action_move_items(struct context *context, const struct action *action);
