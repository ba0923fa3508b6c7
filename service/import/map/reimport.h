/* Importing a map over the layout that it made before, without losing what was added in Latch.
 * The layout's `props.imported` records what the map gave, so that only that is taken back. */
#pragma once

#include "import/map/level.h"

/* NULL if the layout is not from a map. */
const cJSON *reimport_record(const cJSON *layout);

/* `present`, which may be NULL, with `fresh` in place of what the map gave last time. Takes
 * `fresh`. The result's record is *record, for the caller to add to. */
cJSON *reimport_merge(const cJSON *present, cJSON *fresh, cJSON **record);
