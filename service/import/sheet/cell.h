/* How a value is spelled in a CSV cell, in both directions.
 * As in a spreadsheet, a leading apostrophe marks text that would otherwise be read as more. */
#pragma once

#include "base/buffer.h"
#include "import/sheet/numeral.h"
#include "json/reader.h"

/* The text behind a guarding apostrophe, or NULL if the cell has none. */
const char *cell_unguard(const char *text);

/* Whether it is what a broken formula shows, such as #REF!. Accepts NULL. */
bool cell_is_error(const char *text);

/* What a cell of no known type is as a number. Codes such as 007 and 12E3 are none. */
struct numeral cell_numeral(const char *text);

/* The null, boolean, JSON or Unreal literal in a cell of no known type, or NULL. */
cJSON *cell_literal(const char *text, bool surely_unreal);

/* Appends the text that reads back as `value` and that no spreadsheet runs or rewrites.
 * `typed` is for a column whose strings cannot be taken for anything else. */
void cell_write(struct buffer *out, const cJSON *value, bool typed, bool decimal_comma);
