/* A player's own moves, checked for speed and walls. */
#pragma once

#include "world/rules/context.h"

/* A bad move is refused, and the player corrected. A host's move is believed. */
bool movement_apply(const struct context *context, const struct command *command, bool from_host);
