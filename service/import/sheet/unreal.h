/* The literals that Unreal writes into a DataTable's cells. */
#pragma once

#include "json/reader.h"

/* Whether it starts like NSLOCTEXT("namespace", "key", "text") or INVTEXT("text"). */
bool unreal_is_text(const char *text);

/* Such a text as a string, or a struct or array in parentheses as JSON. NULL for anything else.
 * "(a, b)" could be prose, so it is an array only if the sheet is `surely_unreal`. */
cJSON *unreal_parse(const char *text, bool surely_unreal);

/* A copy of a value from a JSON DataTable, with texts, None and tags as in unreal_parse(). */
cJSON *unreal_simplify(const cJSON *value);
