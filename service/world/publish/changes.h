/* Turning a sealed journal into records to save and events to send. Only world.c calls these. */
#pragma once

#include "world/state/state.h"

void changes_save(struct world *world);
/* Also sets the alarms of what changed, and marks the views and uses that depend on it. */
void changes_emit(struct world *world);
