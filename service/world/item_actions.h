/* The actions that make, destroy and move items. */
#pragma once

#include "world/scene.h"

/* Either filter may be NULL. */
bool item_matches(const struct item *item, const struct item *wanted, const char *tag);

bool give_items(struct scene *scene, const struct action *action);
bool take_items(struct scene *scene, const struct action *action);
bool move_items(struct scene *scene, const struct action *action);
