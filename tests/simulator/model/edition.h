/* The content that is in force, as JSON. scenario.h has it as it was first written. */
#pragma once

#include "json/reader.h"

/* Each is NULL if there is none, and lasts until the next edit. */
const cJSON *edition_rules(void);
const cJSON *edition_item(const char *id);
/* In the list of that name, such as `sections` or `layouts`, of `parent` or else of the pack. */
const cJSON *edition_find(const cJSON *parent, const char *list, const char *id);
/* The server has stopped. */
void edition_forget(void);
