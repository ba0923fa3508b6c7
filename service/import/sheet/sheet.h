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

/* ---- numeral.c ---- */
/* What one text means with each decimal mark: NAN where it is no number. */
struct numeral {
    double with_point, with_comma;
};

/* What a sheet's numbers show of its decimal mark. Starts zeroed. */
struct numeral_style {
    bool point, comma; /* Each is set by a number that can be read only that way. */
    bool stated;       /* The user named the mark, so the other one is wrong. */
    bool point_usual;  /* Without evidence 1.234 is a fraction, as it is between commas. */
};

enum numeral_reading { NUMERAL_NONE, NUMERAL_CLEAR, NUMERAL_INFERRED, NUMERAL_AMBIGUOUS };

struct numeral numeral_parse(const char *text);
void numeral_observe(struct numeral_style *style, struct numeral numeral);
/* NUMERAL_INFERRED is a number that only the style settled. */
enum numeral_reading numeral_read(struct numeral_style style, struct numeral numeral,
                                  double *value);

/* ---- unreal.c ---- */
/* Whether it starts like NSLOCTEXT("namespace", "key", "text") or INVTEXT("text"). */
bool unreal_is_text(const char *text);

/* Such a text as a string, or a struct or array in parentheses as JSON. NULL for anything else.
 * "(a, b)" could be prose, so it is an array only if the sheet is `surely_unreal`. */
cJSON *unreal_parse(const char *text, bool surely_unreal);

/* A copy of a value from a JSON DataTable, with texts, None and tags as in unreal_parse(). */
cJSON *unreal_simplify(const cJSON *value);

/* ---- cell.c ---- */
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

/* ---- values.c ---- */
struct sheet_reader {
    struct import_job *job;
    const struct sheet *sheet;
    struct numeral_style field_style, prop_style;
    bool warned_of_thousands;
    struct import_note at; /* The cell being read. */
};

/* Finds the decimal mark, from the whole sheet. */
struct sheet_reader sheet_reader_start(struct import_job *job, const struct sheet *sheet);

/* Each gives a new value, or NULL for a blank or after an error. */
cJSON *sheet_read_field(struct sheet_reader *reader, const struct item_field *field,
                        const struct sheet_cell *cell);
cJSON *sheet_read_prop(struct sheet_reader *reader, const struct sheet_cell *cell);

/* ---- item_types.c ---- */
/* Starts as `{.job = job}`. */
struct item_types {
    struct import_job *job;
    struct map by_written;
    VEC(struct item_type *) in_order;
};

/* The type to import `written` as. A type that the item has already keeps its spelling. */
const char *item_types_resolve(struct item_types *types, const char *written, const char *present,
                               struct import_note at);
/* Reports them, warns of each that no section accepts, and frees `types`. */
void item_types_finish(struct item_types *types);
