/* Edits and questions on a content pack as JSON. They keep no state, and edits check nothing:
 * compile the result. Input of the wrong shape is carried into the result, for the compiler to
 * report. */
#pragma once

#include "content/catalogue.h"

/* Whether the pack fits the content schema, and could be read back once saved. */
bool pack_check_schema(const cJSON *pack, struct problems *problems);

/* The pack of an empty database. Free each pack with cJSON_Delete(). */
NEVER_NULL cJSON *pack_empty(void);

/* NULL when there is none. It walks the list; catalogue_find() does not. */
cJSON *pack_find(const cJSON *pack, enum collection collection, const char *id);

/* Each definition in `patch` replaces the one of its id, in its place, or else is added at the end.
 * `rules` and `encumbrance`, if given, replace the pack's. It frees `patch`, as it goes. */
void pack_merge_taking(cJSON *pack, cJSON *patch);
/* The same on a copy of `present`, or on an empty pack if that is NULL. */
cJSON *pack_merged_taking(const cJSON *present, cJSON *patch);

/* Makes `pack` fit to replace `present`: each definition that it omits is added at the end of its
 * list, archived. `present` is only borrowed. */
void pack_keep_omitted(cJSON *pack, const cJSON *present);

/* False if there is no such definition. */
bool pack_archive(cJSON *pack, enum collection collection, const char *id);

/* What differs, as {"items": {"added": [IDS], "changed": [IDS], "archived": [IDS], "removed":
 * [IDS]}, ..., "rules": true, "encumbrance": true}. Parts that are the same are left out, so equal
 * packs give {}. One that comes out of the archive is `changed`. Free it with cJSON_Delete(). */
NEVER_NULL cJSON *pack_diff(const cJSON *before, const cJSON *after);

/* Where other content names a definition, directly or through a param, as [{"collection":
 * "layouts", "id": "station", "path": "layouts[0].objects[8].item"}, ...]. For `rules` and
 * `encumbrance` that is the collection, and there is no id. Archived definitions do not count, nor
 * does the definition itself. Free it with cJSON_Delete(). */
NEVER_NULL cJSON *pack_references(const cJSON *pack, enum collection collection, const char *id);
