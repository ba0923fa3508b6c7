/* Where the world's output goes: its records to the filling round, and its events to the clients
 * that subscribe to the room or speak for the player. */
#pragma once

#include "app/state.h"

struct world_listener subscribers_listener(void);
