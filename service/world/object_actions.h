/* The actions on objects. */
#pragma once

#include "world/scene.h"

bool set_object_state(struct scene *scene, const struct action *action);
bool set_object_enabled(struct scene *scene, const struct action *action);
/* In a list with no object in use, the new one is at hand for the actions that follow. */
bool spawn_object(struct scene *scene, const struct action *action);
bool remove_object(struct scene *scene, const struct action *action);
bool place_object(struct scene *scene, const struct action *action);
