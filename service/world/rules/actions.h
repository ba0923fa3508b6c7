/* Applying a list of actions. After a refusal, the caller rolls the journal back. */
#pragma once

#include "world/rules/context.h"

bool actions_apply(const struct context *context, action_list actions);
