/* Answers to what an option or an item asks. Free each with cJSON_Delete(). */
#pragma once

#include "simulator/actor.h"

/* NULL if the option, or item, of that id asks nothing. Each count is its least if `least`. */
cJSON *params_for(const struct actor *actor, const char *id, bool least);
/* The same, with one fault. */
cJSON *params_spoilt(const struct actor *actor, const char *id);
/* Whether it asks for nothing but counts, so that its row says what a press will meet. */
bool params_are_counts(const char *id);

/* From JSON with single quotes for double ones. */
PRINTF_LIKE(1) cJSON *params_of(const char *format, ...);
