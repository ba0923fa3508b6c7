/* An exported sheet has a last column of marks. A mark holds a short hash of each field of one item
 * or table as it was exported, so that an import can tell what has been saved since, with no need
 * of the server that the sheet came from. People keep sheets, so a mark's spelling never changes.
 */
#pragma once

#include "import/sheet/sheet.h"

#define MARK_HEADER "latch_mark"

/* Appends nothing if the mark would not fit a spreadsheet's cell. */
void mark_write(struct buffer *out, enum collection collection, const cJSON *definition);

/* Moves any column of marks out of the sheet, and into its `marks`. */
void marks_take(struct import_job *job, struct sheet *sheet);

/* `imported` is what the sheet makes of `present`, which may be NULL. Each field in which they
 * differ, and that has been saved since the export, is reported. It is then settled in `imported`
 * as the option on_conflict says, or else the sheet wins, with a warning. */
void marks_settle(struct import_job *job, const struct sheet *sheet, size_t row,
                  const cJSON *present, cJSON *imported);
