/* A room's life. */
#pragma once

#include "world/scene.h"

/* Leaves its change in the journal. */
void room_reset(const struct scene *scene);
/* Commits its own changes, since each player's leaving is one. */
void room_delete(const struct scene *scene);
/* Runs the clock of a room made on demand while it is empty. */
void room_await_players(struct world *world, struct room *room);
