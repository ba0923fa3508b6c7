/* What a sheet's cells mean. Each reader gives a new value, or NULL for a blank or after an error.
 */
#pragma once

#include "import/sheet/numeral.h"
#include "import/sheet/sheet.h"

struct sheet_reader {
    struct import_job *job;
    const struct sheet *sheet;
    struct numeral_style field_style, prop_style;
    bool warned_of_thousands;
    struct import_note at; /* The cell being read. */
};

/* Finds the decimal mark, from the whole sheet. */
struct sheet_reader sheet_reader_start(struct import_job *job, const struct sheet *sheet);

cJSON *sheet_read_field(struct sheet_reader *reader, const struct item_field *field,
                        const struct sheet_cell *cell);
cJSON *sheet_read_prop(struct sheet_reader *reader, const struct sheet_cell *cell);
