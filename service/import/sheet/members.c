/* Lays a sheet's cells over a definition, or over a row of a table. */
#include "import/sheet/sheet.h"

enum { PREVIEW_MAX = 100 };

/* Whether a cell is just what export writes for `value`. Line ends and padding do not survive
 * in a cell, so reading it again could differ from the value that nobody meant to change. */
static bool is_export_of(struct sheet_reader *reader, const cJSON *value,
                         const struct sheet_cell *cell, bool typed) {
    if (!value || !sheet_is_grid(reader->sheet)) return false;
    if (!cell) return typed && tree_is_container(value) && !value->child;
    if (cell->kind == CELL_UNCALCULATED) return false;
    if (!cJSON_IsString(value) && (typed || !json_is_integer(value))) return false;

    struct buffer *text = &reader->scratch;
    text->size = 0;
    enum cell_style style = reader->sheet->separator ? CELLS_FOR_CSV : CELLS_FOR_WORKBOOK;
    if (reader->sheet->loot && !typed)
        amount_write(text, value, style);
    else
        cell_write(text, value, typed, style);
    const char *from = buffer_text(text), *read = cell->text;
    for (; *read; from++, read++) {
        from += from[0] == '\r' && from[1] == '\n';
        if (*read != (*from == '\r' ? '\n' : *from)) return false;
    }
    return !*spelling_trim(reader->job->arena, from, strlen(from));
}

void sheet_set_member(struct sheet_reader *reader, cJSON *object, const char *key, cJSON *value) {
    struct tree_size size = tree_measure(value);
    if (value) job_count(reader->job, (struct tree_size){size.values, size.bytes + strlen(key)});
    tree_set(object, key, value);
}

/* `group` is there only while it has members. */
static void set_within(struct sheet_reader *reader, cJSON *object, const char *group,
                       const char *key, cJSON *value) {
    if (!value && !json_get(json_get(object, group), key)) return;
    sheet_set_member(reader, tree_object(object, group), key, value);
    tree_prune(object, group);
}

void sheet_set_field(struct sheet_reader *reader, cJSON *object, const struct sheet_field *field,
                     const struct sheet_cell *cell) {
    if (is_export_of(reader, sheet_field_in(object, field), cell, true)) return;
    bool amount = field->kind == SHEET_AMOUNT || field->kind == SHEET_SHARE;
    cJSON *value = !cell    ? NULL
                   : amount ? sheet_read_amount(reader, field, cell)
                            : sheet_read_field(reader, field, cell);
    if (field->part)
        set_within(reader, object, field->member, field->part, value);
    else
        sheet_set_member(reader, object, field->member, value);
}

static void warn_of_namesake(struct sheet_reader *reader, const cJSON *vars, const char *name) {
    JSON_EACH(other, json_get(vars, name) ? NULL : vars)
        if (spelling_same(other->string, name))
            job_warn(reader->job, reader->at,
                     "%s is a new variable, apart from %s. If they are one, spell them the same.",
                     job_quote(reader->job, name), job_quote(reader->job, other->string));
}

void sheet_set_named(struct sheet_reader *reader, cJSON *object, const struct sheet_column *column,
                     const struct sheet_cell *cell) {
    if (!column->var && !column->prop) return;
    const char *group = column->var ? "vars" : "props",
               *name = column->var ? column->var : column->prop;
    if (is_export_of(reader, json_get(json_get(object, group), name), cell, false)) return;
    cJSON *value = !cell                 ? NULL
                   : !column->var        ? sheet_read_prop(reader, cell)
                   : reader->sheet->loot ? sheet_read_rolled_var(reader, cell)
                                         : sheet_read_var(reader, cell);
    if (value && column->var) warn_of_namesake(reader, json_get(object, group), name);
    set_within(reader, object, group, name, value);
}

const char *sheet_id_of(struct sheet_reader *reader, const char *key) {
    struct import_job *job = reader->job;
    if (spelling_is_id(key)) return key;
    const char *id = spelling_snake_id(job->arena, key);
    struct numeral numeral = numeral_parse(key);
    if (!isnan(numeral.with_point) || !isnan(numeral.with_comma))
        job_error(job, reader->at,
                  "The id %s has been formatted as a number. Format the column as text.",
                  job_quote(job, key));
    else if (!*id)
        job_error(job, reader->at, "An id needs Latin letters or digits, and %s has none.",
                  job_quote(job, key));
    else
        return id;
    return NULL;
}

void sheet_note_headers(struct import_job *job, const struct sheet *sheet) {
    struct cell_origins *origins = job->import->cell_origins;
    origins->collection = collection_names[sheet->loot ? COLLECTION_TABLES : COLLECTION_ITEMS];
    EACH(const struct sheet_column, column, sheet->columns) {
        const struct sheet_field *field = column->field;
        if (!field && !column->var) continue;
        char *header = arena_text(job->arena, sheet_column_name(column));
        const char *member = field ? field->member : "vars",
                   *part = field ? field->part : column->var;
        if (part)
            map_put(&origins->headers_by_field, arena_format(job->arena, "%s.%s", member, part),
                    header);
        if (field && (!part || !map_get(&origins->headers_by_field, member)))
            map_put(&origins->headers_by_field, member, header);
    }
}

void sheet_preview(struct import_job *job, size_t row, const cJSON *before, const cJSON *after) {
    cJSON *list = tree_array(job->report, "preview");
    if (tree_equal(before, after)) return;
    size_t first = (size_t)import_option_number(job->options, "preview_from", 1);
    if (++job->differing_count < first || job->differing_count >= first + PREVIEW_MAX) return;
    if (!job_count(job, tree_measure(after))) return;
    cJSON *entry = tree_append(list);
    cJSON_AddNumberToObject(entry, "row", (double)row);
    tree_set(entry, "id", tree_copy(json_get(after, "id")));
    tree_set(entry, "before", tree_copy(before));
    tree_set(entry, "after", tree_copy(after));
}
