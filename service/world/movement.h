/* Where players stand: their own moves, and teleports. */
#pragma once

#include "world/scene.h"

/* A bad move is refused, and the player corrected. A host's move is believed. */
bool player_move(const struct scene *scene, const struct command *command, bool from_host);
/* Puts the scene's player there, and makes their moves in flight stale. It fires no wiring. */
void player_put(const struct scene *scene, struct vec3 pos, struct vec3 look);
