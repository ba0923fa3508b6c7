/* Holds a prompt, an explanation and a press against one another. */
#pragma once

#include "simulator/connection.h"

/* For a player whom the connection has in a room. */
void prompts_cross_examine(struct connection *connection, int player);
/* No row tells of a limit on a rate, or that the room which a player would go back to is full. */
bool prompts_cannot_foresee(const char *player, enum reason pressed);
