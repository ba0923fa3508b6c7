/* A player's choices in a conversation, which is a use that is open. */
#pragma once

#include "world/rules/context.h"

bool dialogue_choose(const struct context *context, const char *choice);
