/* The one validator: JSON Schema 2020-12, in this subset.
 *
 *   any      type, enum, const, $ref (a JSON pointer, perhaps into another file of schema/),
 *            allOf, anyOf, oneOf
 *   numbers  minimum, maximum, exclusiveMinimum
 *   strings  minLength, maxLength (in characters), pattern (what POSIX and JavaScript share: no \d)
 *   arrays   items, minItems, maxItems, uniqueItems
 *   objects  properties, required, additionalProperties, propertyNames, minProperties,
 *            maxProperties
 *
 * A oneOf's branches must exclude each other. If each has a `const` property of one name, that
 * picks the branch, and only its faults are reported. A value that misses a pattern is told the
 * `description` beside it. An alternative marked `x-param` counts only inside a schema marked
 * `x-params`. Other annotations are passed over; any other keyword is refused, not ignored.
 * Everything here is safe on any thread. */
#pragma once

#include "json/problems.h"

struct schema;

/* A schema that is built in, such as "content.schema.json#/$defs/item", or NULL if there is none.
 * It lasts as long as the process. Looking takes a lock, so keep the result on a hot path. */
const struct schema *schema_find(const char *reference);

/* Adds a problem for each fault; false if there was any. `path` is that of `value`, often "". */
bool schema_check(const struct schema *schema, const cJSON *value, const char *path,
                  struct problems *problems);

/* The schema as written, for its titles and defaults. */
const cJSON *schema_source(const struct schema *schema);

/* Calls `visit` for `value` and each value inside it, once for each schema that describes it.
 * Values that do not fit are passed over. */
typedef void schema_visitor(void *context, const cJSON *schema, const cJSON *value);
void schema_walk(const struct schema *schema, const cJSON *value, schema_visitor *visit,
                 void *context);

/* Makes each empty list an empty object where the schema wants one, and the reverse. It is for
 * values from a language, such as Lua, that cannot tell the two apart. */
void schema_convert_empties(const struct schema *schema, cJSON *value);
