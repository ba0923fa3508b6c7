/* Only zones with wiring are tracked. Standing in one is a saved fact, so that neither `enter`
 * nor `exit` fires twice across a restart. */
#pragma once

#include "world/rules/context.h"

/* Fires `exit` and `enter` for the player, who walked from `*walked_from`, or else jumped. */
void zones_update(const struct context *context, const struct vec3 *walked_from);
void zones_leave_all(const struct context *context);
