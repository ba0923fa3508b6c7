/* Where a value is in a JSON document, written like items[3].use.actions[0]. */
#pragma once

#include "base/buffer.h"
#include "json/reader.h"

/* Steps into the member `key` or, if that is NULL, the element at `index`. */
void path_add_step(struct buffer *path, const char *key, size_t index);
/* Adds the steps from `root` down to `target`, by searching. False if it is not in there. */
bool path_add_route(struct buffer *path, const cJSON *root, const cJSON *target);
