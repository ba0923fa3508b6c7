/* What players do with menus, and the check that a menu tells the truth. */
#pragma once

#include "simulator/actor.h"

/* Their own, the kiosk's or another player's. */
void menus_open(const struct actor *actor);
/* A row of the open menu or else one of their own options, now and then with a bad param. */
void menus_press(const struct actor *actor);
/* Fails unless the open menu equals one that is asked for afresh, and a press meets what its row
 * says. */
void menus_cross_examine(const struct actor *actor);
/* Opens one, and changes one thing after another that it may have read. */
void probe_menu(const struct actor *actor);
