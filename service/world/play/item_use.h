/* Using a carried item, perhaps on a player or an object. */
#pragma once

#include "world/rules/context.h"

bool item_use(const struct context *context, const struct command *command,
              enum validation validation);
