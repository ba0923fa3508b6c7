/* What a view must have, going by where things stand and by content.json. */
#pragma once

#include "simulator/actor.h"

/* Asks for the player's view, and fails if a near object or one of its rows is missing. */
void views_check(const struct actor *actor);
