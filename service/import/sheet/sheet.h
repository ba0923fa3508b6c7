/* An item sheet as rows and columns, whether it came as CSV or as JSON. */
#pragma once

#include "import/job.h"

enum { SHEET_COLUMNS_MAX = 500, SHEET_CELL_BYTES_MAX = 1 << 20 };

enum item_field_kind {
    ITEM_FIELD_KEY,
    ITEM_FIELD_TEXT,
    ITEM_FIELD_TYPE,
    ITEM_FIELD_NUMBER,
    ITEM_FIELD_COUNT,
    ITEM_FIELD_WEIGHT,
    ITEM_FIELD_FLAG,
    ITEM_FIELD_TAGS,
    ITEM_FIELD_JSON,
};

/* What a column can be mapped to. */
struct item_field {
    const char *name;
    const char *member; /* Of an item. */
    enum item_field_kind kind;
    const char *headers; /* Best first, with a space between each. */
    double kg_per_unit;
};

typedef LIST(const struct item_field) item_field_list;
extern const item_field_list item_fields;

struct sheet_cell {
    size_t column;
    const char *text;  /* Trimmed and not empty; NULL for any JSON but a string with text in it. */
    const cJSON *json; /* NULL in CSV. */
};

struct sheet_row {
    size_t number;
    LIST(struct sheet_cell) cells; /* Blank ones are left out of a CSV row. */
    cJSON *source;                 /* NULL in CSV. */
};

struct sheet_column {
    const char *header;
    const char *key;                /* The header, or #3 where that would not name it. */
    const struct item_field *field; /* Or NULL. */
    const char *prop;               /* Its name in `props`. With no field either, it is ignored. */
    const struct sheet_cell *samples[3];
};

struct sheet {
    VEC(struct sheet_column) columns;
    VEC(struct sheet_row) rows;
    struct arena arena; /* Of the cells. */
    size_t header_row;
    char separator; /* 0 for JSON. */
    bool keyed;     /* JSON keyed by id: the first column holds the keys. */
    bool unreal;
};

/* Each fills a zeroed sheet, or adds an error. The sheet borrows from `json`. */
void sheet_from_csv(struct import_job *job, struct sheet *sheet, struct buffer *file);
void sheet_from_json(struct import_job *job, struct sheet *sheet, cJSON *json);

/* Whether a header is one that is known, or that the options name. */
bool sheet_header_known(struct import_job *job, const char *header);
/* Gives each column its field or prop, and reports them. */
void sheet_map_columns(struct import_job *job, struct sheet *sheet);

/* Adds an item for each row, and empties the row's `source`. */
void sheet_import(struct import_job *job, struct sheet *sheet);

/* NULL when blank. */
static inline const struct sheet_cell *sheet_cell_at(const struct sheet_row *row, size_t column) {
    EACH(const struct sheet_cell, cell, row->cells)
        if (cell->column == column) return cell;
    return NULL;
}

/* What messages call the column. */
static inline const char *sheet_column_name(const struct sheet_column *column) {
    return *column->header ? column->header : column->key;
}
