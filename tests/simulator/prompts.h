/* Holds a prompt, an explanation and a press against one another. */
#pragma once

#include "simulator/connection.h"

/* For a player whom the connection has in a room. */
void prompts_cross_examine(struct connection *connection, int player);
