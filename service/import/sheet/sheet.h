/* A sheet of items or of loot tables as rows and columns, whether it came as CSV, as JSON or in a
 * workbook. */
#pragma once

#include "import/job.h"

enum { SHEET_COLUMNS_MAX = 500, SHEET_CELL_BYTES_MAX = 1 << 20 };

#define PROP_PREFIX "props."
#define VAR_PREFIX "vars."
/* The members of a JSON file that are taken at their word for its rows. */
#define JSON_ROWS_MEMBERS "items rows data"
/* Headers of a row's weight that suggest that the weights add up to a whole. */
#define CHANCE_HEADERS "chance dropchance probability odds droprate percent"

enum sheet_field_kind {
    SHEET_KEY,
    SHEET_TEXT,
    SHEET_TYPE,
    SHEET_NUMBER,
    SHEET_COUNT,
    SHEET_WEIGHT,
    SHEET_FLAG,
    SHEET_TAGS,
    SHEET_PAIRS, /* head:armoured|back:laden */
    SHEET_JSON,
    SHEET_JSON_LIST,
    SHEET_REFERENCE, /* An item or a table. */
    SHEET_AMOUNT,    /* A whole number, a range or a value. */
    SHEET_SHARE,     /* A number, a percentage or a value. */
};

/* What a column can be mapped to. */
struct sheet_field {
    const char *name;
    const char *member; /* Of an item, or of a table's row. */
    enum sheet_field_kind kind;
    const char *headers; /* Best first, with a space between each. */
    const char *part;    /* If the column holds only this much of the member. */
    double kg_per_unit;
    enum {
        EXPORTED_ALWAYS,
        EXPORTED_IF_USED,
        EXPORTED_FOR_VARS, /* When they are too many to have a column each. */
        EXPORTED_NEVER,
    } exported;
    bool of_table; /* The member is the table's, not the row's. */
    bool yields;   /* Studios have props with these headers, so the cells must fit too. */
};

/* ---- fields.c ---- */
typedef LIST(const struct sheet_field) sheet_field_list;
extern const sheet_field_list item_fields, table_fields; /* Each starts with its key. */

/* Each is NULL if there is none. */
const struct sheet_field *sheet_field_named(sheet_field_list fields, const char *name);
const struct sheet_field *sheet_field_headed(sheet_field_list fields, const char *header);
/* Whether a sheet cannot have a column for each. */
bool sheet_fields_overlap(const struct sheet_field *a, const struct sheet_field *b);

static inline const cJSON *sheet_field_in(const cJSON *object, const struct sheet_field *field) {
    const cJSON *member = json_get(object, field->member);
    return field->part ? json_get(member, field->part) : member;
}

/* ---- The sheet ---- */
struct sheet_cell {
    size_t column;
    const char *text;  /* Trimmed and not empty; NULL for any JSON but a string with text in it. */
    const cJSON *json; /* Only in JSON. */
    enum cell_kind {   /* What a workbook knows of the text. */
                     CELL_AS_WRITTEN,
                     CELL_NUMBER, /* Its decimal mark is a point, whatever other cells have. */
                     CELL_DATE,   /* Or a time. */
                     CELL_UNCALCULATED, /* A formula, saved without its value. */
    } kind;
};

#define CELL_UNCALCULATED_ADVICE                                                                   \
    "This formula has no saved value. Open the workbook in a spreadsheet, and save it again."

struct sheet_row {
    size_t number;
    LIST(struct sheet_cell) cells; /* Blank ones are left out, except in JSON. */
    cJSON *source;                 /* Only in JSON. */
};

struct sheet_column {
    const char *header;
    const char *key;                 /* The header, or #3 where that would not name it. */
    const struct sheet_field *field; /* Or NULL. */
    const char *prop,
        *var; /* Its name in `props` or `vars`. With none of the three, it is ignored. */
    const struct sheet_cell *samples[3];
};

struct sheet {
    enum { SHEET_IN_CSV, SHEET_IN_JSON, SHEET_IN_WORKBOOK } format;
    VEC(struct sheet_column) columns;
    VEC(struct sheet_row) rows;
    struct arena arena; /* Of the cells. */
    struct map marks;   /* See marks.h. By their first word, the rest of each. */
    size_t header_row;
    char separator; /* Only in CSV. */
    bool keyed;     /* JSON keyed by id: the first column holds the keys. */
    bool unreal;
    bool loot; /* Of tables, not of items. */
};

/* One of `text` and `json` is NULL. */
void sheet_import(struct import_job *job, struct buffer *text, cJSON *json);
/* Imports a sheet that has its columns and rows. After an error it only reports the columns. */
void sheet_import_filled(struct import_job *job, struct sheet *sheet);
void sheet_free(struct sheet *sheet);

/* Each fills an empty sheet, or adds an error. The sheet borrows from `json`. */
void sheet_from_csv(struct import_job *job, struct sheet *sheet, struct buffer *file);
void sheet_from_json(struct import_job *job, struct sheet *sheet, cJSON *json);

/* Whether a header is one that is known, or that the options name. */
bool sheet_header_known(struct import_job *job, const char *header);
/* Sets `loot`. False, with an error, if the sheet could be either. */
bool sheet_choose_kind(struct import_job *job, struct sheet *sheet);
/* Gives each column its field, prop or variable, and reports them. */
void sheet_map_columns(struct import_job *job, struct sheet *sheet);

/* Adds an item for each row, and empties the row's `source`. */
void sheet_import_items(struct import_job *job, struct sheet *sheet);
void sheet_import_tables(struct import_job *job, const struct sheet *sheet);

/* In a grid each row has every column, so a cell that is not there is blank. */
static inline bool sheet_is_grid(const struct sheet *sheet) {
    return sheet->format != SHEET_IN_JSON;
}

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

/* ---- likeness.c ---- */
/* Whether the `rows` of `json`, which `sheet` has been filled with, are items or loot. */
bool likeness_of_json(struct import_job *job, const struct sheet *sheet, const cJSON *json,
                      const cJSON *rows);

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
/* Whether the cell has, at any depth, a text whose words are not in the file: one from a string
 * table, which is read as its key, or one that the engine puts together. */
bool unreal_lacks_words(const char *text, const cJSON *json);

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

/* A workbook says which cells are text, so there none needs guarding from the spreadsheet. */
enum cell_style { CELLS_FOR_CSV, CELLS_FOR_DECIMAL_COMMA_CSV, CELLS_FOR_WORKBOOK };

/* Appends the text that reads back as `value` and that no spreadsheet runs or rewrites.
 * `typed` is for a column whose strings cannot be taken for anything else. */
void cell_write(struct buffer *out, const cJSON *value, bool typed, enum cell_style style);

/* ---- values.c ---- */
struct sheet_reader {
    struct import_job *job;
    const struct sheet *sheet;
    struct numeral_style field_style, prop_style;
    bool warned_of_thousands, warned_of_lacking_words;
    struct import_note at; /* The cell being read. */
    struct buffer scratch; /* For its owner to free. */
};

/* Finds the decimal mark, from the whole sheet. */
struct sheet_reader sheet_reader_start(struct import_job *job, const struct sheet *sheet);

/* Each gives a new value, or NULL for a blank or after an error. */
cJSON *sheet_read_field(struct sheet_reader *reader, const struct sheet_field *field,
                        const struct sheet_cell *cell);
cJSON *sheet_read_prop(struct sheet_reader *reader, const struct sheet_cell *cell);
cJSON *sheet_read_var(struct sheet_reader *reader, const struct sheet_cell *cell);
/* Whether the cell holds something of another shape than the field, such as an object for a price.
 */
bool sheet_cell_misshapen(const struct import_job *job, const struct sheet_field *field,
                          const struct sheet_cell *cell);
/* Adds the error "CELL WHY", and returns NULL. */
cJSON *sheet_refuse(struct sheet_reader *reader, const struct sheet_cell *cell, const char *why);

/* ---- range.c ---- */
enum { RANGE_BYTES_MAX = 64 };

struct range {
    char low[RANGE_BYTES_MAX], high[RANGE_BYTES_MAX];
};

/* False unless the text is two numerals with a dash, "to" or the like between them. */
bool range_split(const char *text, struct range *range);
/* Whether it is a date such as 5-Jan or 1/5/2027, or the number of a day, such as 46392. */
bool range_is_date(const char *text);
bool range_is_date_serial(double number);

/* ---- amounts.c ---- */
/* These give what sheet_read_field() does. */
cJSON *sheet_read_amount(struct sheet_reader *reader, const struct sheet_field *field,
                         const struct sheet_cell *cell);
cJSON *sheet_read_rolled_var(struct sheet_reader *reader, const struct sheet_cell *cell);
cJSON *sheet_make_range(struct sheet_reader *reader, double low, double high);
/* cell_write() for what those read. `value` may be NULL. */
void amount_write(struct buffer *out, const cJSON *value, enum cell_style style);

/* ---- references.c ---- */
#define REFERENCE_TO_NOTHING "(nothing)"

/* Starts with its first two members. Free the map afterwards. */
struct references {
    struct sheet_reader *reader;
    enum collection collection;
    struct map by_spelling;
    bool indexed;
};

/* The id that the cell names; NULL for none, or after an error. A row's `own` table cannot be
 * "nothing". `cell` may be NULL. */
const char *reference_read(struct references *references, const struct sheet_cell *cell, bool own);
void reference_write(struct buffer *out, const cJSON *id, enum cell_style style);
bool reference_says_total(const char *text);

/* ---- members.c ---- */
/* Takes `value`, and counts it. NULL removes the member. */
void sheet_set_member(struct sheet_reader *reader, cJSON *object, const char *key, cJSON *value);
/* A NULL `cell` is blank, and puts the member back to its default. */
void sheet_set_field(struct sheet_reader *reader, cJSON *object, const struct sheet_field *field,
                     const struct sheet_cell *cell);
/* Likewise, if the column is a prop or a variable. */
void sheet_set_named(struct sheet_reader *reader, cJSON *object, const struct sheet_column *column,
                     const struct sheet_cell *cell);
/* `key` if it is an id, or else the id that is made of it. NULL after an error. */
const char *sheet_id_of(struct sheet_reader *reader, const char *key);
/* Fills in the import's cell_origins, but for their rows. */
void sheet_note_headers(struct import_job *job, const struct sheet *sheet);
/* Adds a definition to the report's preview, if it differs and is on the page that was asked for.
 */
void sheet_preview(struct import_job *job, size_t row, const cJSON *before, const cJSON *after);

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
