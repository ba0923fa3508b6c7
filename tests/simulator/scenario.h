/* The simulator's data, from the JSON files beside it.
 *
 * content.json  The first pack, which has every condition and action. Its variables keep count for
 *               the model: `joins` and `leaves`, `begun` and `ended` at the two ends of a list, and
 *               those that the files in properties/ name.
 * edits.json    Named edits to it, each a list of {at, put}. `at` is a path of keys and ids, and
 *               with no `put` what is there is removed.
 * actions.json  What hosts and admins ask for, as lists to choose from, under a name. */
#pragma once

#include "model/enums.h"
#include "json/reader.h"

void scenario_load(const char *directory);
const char *scenario_first_pack(void);
/* A part of the first pack, by a path of keys and ids. It must be there. */
#define AUTHORED(...)                                                                              \
    scenario_find((const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))
const cJSON *scenario_find(const char *const *path, size_t count);
/* The input that an option of that id is on. */
enum input scenario_input(const char *option);
/* What the option or the item of that id asks for, or NULL. */
const cJSON *scenario_ask(const char *id);
/* One of the lists of that name in actions.json, at random. */
const cJSON *scenario_actions(const char *target);
/* The first pack with a few edits, chosen at random. Free it with cJSON_Delete(). */
cJSON *scenario_edited_pack(void);
