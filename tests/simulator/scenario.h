/* The simulator's data, from the JSON files beside it.
 *
 * content.json  The first pack, which has every condition and action. Its variables keep count for
 *               the model: `joins` and `leaves`, and `begun` and `ended` at the two ends of a list.
 * edits.json    Named edits to it, each a list of {at, put}. `at` is a path of keys and ids, and
 *               with no `put` what is there is removed.
 * actions.json  What hosts and admins ask for, for a `player`, for a `room`, or as a `payment`. */
#pragma once

#include "base/json.h"

void scenario_load(const char *directory);
const char *scenario_first_pack(void);
/* One of the lists of that name in actions.json, at random. */
const cJSON *scenario_actions(const char *target);
/* The first pack with a few edits, chosen at random. Free it with cJSON_Delete(). */
cJSON *scenario_edited_pack(void);
