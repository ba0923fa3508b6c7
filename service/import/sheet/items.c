/* Makes an item of each row of a sheet, laid over the item of that id if there is one. */
#include "import/sheet/sheet.h"

enum { PREVIEW_MAX = 100 };

struct item_builder {
    struct import_job *job;
    const struct sheet *sheet;
    struct sheet_reader reader;
    struct item_types types;
    const struct sheet_column *key;
    struct buffer scratch;
    size_t count;
};

/* Whether a CSV cell is just what export writes for `value`. Line ends and padding do not survive
 * in a cell, so reading it again could differ from the value that nobody meant to change. */
static bool is_export_of(struct item_builder *builder, const cJSON *value,
                         const struct sheet_cell *cell, bool typed) {
    if (!value || !builder->sheet->separator) return false;
    if (!cell) return typed && tree_is_container(value) && !value->child;
    if (!cJSON_IsString(value) && (typed || !json_is_integer(value))) return false;

    struct buffer *text = &builder->scratch;
    text->size = 0;
    cell_write(text, value, typed, false);
    const char *from = buffer_text(text), *read = cell->text;
    for (; *read; from++, read++) {
        from += from[0] == '\r' && from[1] == '\n';
        if (*read != (*from == '\r' ? '\n' : *from)) return false;
    }
    return !*spelling_trim(builder->job->arena, from, strlen(from));
}

static void count_member(struct item_builder *builder, const char *key, const cJSON *value) {
    struct tree_size size = tree_measure(value);
    if (value) job_count(builder->job, (struct tree_size){size.values, size.bytes + strlen(key)});
}

static void set_field(struct item_builder *builder, cJSON *item, const struct item_field *field,
                      const struct sheet_cell *cell) {
    const cJSON *present = json_get(item, field->member);
    if (field->kind != ITEM_FIELD_TYPE && is_export_of(builder, present, cell, true)) return;
    cJSON *value = cell ? sheet_read_field(&builder->reader, field, cell) : NULL;

    if (value && field->kind == ITEM_FIELD_TYPE) {
        const char *type = item_types_resolve(&builder->types, value->valuestring,
                                              cJSON_GetStringValue(present), builder->reader.at);
        cJSON_Delete(value);
        value = cJSON_CreateString(type);
    }
    count_member(builder, field->member, value);
    tree_set(item, field->member, value);
    if (value && field->kind == ITEM_FIELD_TEXT && cJSON_IsObject(cell->json))
        tree_set(tree_object(item, "props"),
                 arena_format(builder->job->arena, "%s_by_language", field->member),
                 tree_copy(cell->json));
}

static void set_prop(struct item_builder *builder, cJSON *item, const char *name,
                     const struct sheet_cell *cell) {
    const cJSON *present = json_get(json_get(item, "props"), name);
    if (is_export_of(builder, present, cell, false)) return;
    cJSON *value = cell ? sheet_read_prop(&builder->reader, cell) : NULL;
    if (!value && !present) return;
    count_member(builder, name, value);
    tree_set(tree_object(item, "props"), name, value);
    tree_prune(item, "props");
}

/* In CSV a blank cell clears its field. In JSON a missing member leaves it alone. */
static void fill(struct item_builder *builder, cJSON *item, const struct sheet_row *row) {
    const struct sheet *sheet = builder->sheet;
    const struct sheet_cell *cells[SHEET_COLUMNS_MAX];
    memset(cells, 0, sheet->columns.count * sizeof *cells);
    EACH(const struct sheet_cell, cell, row->cells) cells[cell->column] = cell;

    for (size_t i = 0; i < sheet->columns.count && !job_full(builder->job); i++) {
        const struct sheet_column *column = &sheet->columns.at[i];
        if (!cells[i] && !sheet->separator) continue;
        builder->reader.at.column = sheet_column_name(column);
        if (column->prop) set_prop(builder, item, column->prop, cells[i]);
        if (column->field && column->field->kind != ITEM_FIELD_KEY)
            set_field(builder, item, column->field, cells[i]);
    }
}

/* The key as written, or NULL after an error. */
static const char *read_key(struct item_builder *builder, const struct sheet_row *row) {
    struct import_job *job = builder->job;
    size_t errors = job->import->errors.total;
    builder->reader.at = AT(.row = row->number, .column = sheet_column_name(builder->key));
    EACH(const struct sheet_cell, cell, row->cells) {
        const struct item_field *field = builder->sheet->columns.at[cell->column].field;
        if (!field || field->kind != ITEM_FIELD_KEY) continue;
        cJSON *value = sheet_read_field(&builder->reader, field, cell);
        const char *key = arena_text(job->arena, cJSON_GetStringValue(value));
        cJSON_Delete(value);
        if (key && *key) return key;
    }
    if (job->import->errors.total == errors)
        job_error(job, builder->reader.at, "The row has no id.");
    return NULL;
}

/* Headings, notes and totals among the rows are not items. */
static bool is_annotation(struct item_builder *builder, const struct sheet_row *row) {
    const struct sheet *sheet = builder->sheet;
    if (!sheet->separator || sheet->columns.count < 2) return false;
    const struct sheet_cell *first = row->cells.at;
    const char *text = cell_unguard(first->text) ? first->text + 1 : first->text;
    if (map_get(&builder->job->present_by_id[COLLECTION_ITEMS], text)) return false;

    bool leads = first->column == 0 || &sheet->columns.at[first->column] == builder->key;
    bool total = row + 2 >= sheet->rows.at + sheet->rows.count &&
                 spelling_among(text, "total totals sum grandtotal");
    for (size_t i = 1; i < row->cells.count; i++)
        total &= strpbrk(row->cells.at[i].text, "0123456789") != NULL;
    bool named_by_key = !spelling_has_word(builder->key->header, "id key") && !strpbrk(text, ":.=");
    bool note = row->cells.count == 1 && !spelling_is_id(text) && !named_by_key;
    if (!leads || !(total || note)) return false;
    job_warn(builder->job, AT(.row = row->number),
             "%s looks like a %s, not an item, so the row is left out.",
             job_quote(builder->job, text), total ? "total" : "note");
    return true;
}

/* NULL after an error. */
static const char *reserve_id(struct item_builder *builder, const char *key) {
    struct import_job *job = builder->job;
    struct import_note at = builder->reader.at;
    const char *id = spelling_is_id(key) ? key : spelling_snake_id(job->arena, key);
    struct numeral numeral = numeral_parse(key);
    struct map *rows = &job->import->cell_origins->rows_by_item;
    const size_t *earlier = map_get(rows, id);

    if (id != key && !(isnan(numeral.with_point) && isnan(numeral.with_comma))) {
        job_error(job, at, "The id %s has been formatted as a number. Format the column as text.",
                  job_quote(job, key));
    } else if (!*id) {
        job_error(job, at, "An id needs Latin letters or digits, and %s has none.",
                  job_quote(job, key));
    } else if (earlier) {
        job_error(job, at, "The id %s is already used in row %zu.", job_quote(job, id), *earlier);
    } else {
        if (id != key && !spelling_has_word(builder->key->header, "name item title"))
            job_warn(job, at, "%s cannot be an id, so it becomes %s.", job_quote(job, key),
                     job_quote(job, id));
        map_put(rows, id, arena_copy(job->arena, &at.row, sizeof at.row));
        return id;
    }
    return NULL;
}

static void preview(struct import_job *job, size_t row, const cJSON *before, const cJSON *after) {
    cJSON *list = tree_array(job->report, "preview");
    if (cJSON_GetArraySize(list) == PREVIEW_MAX || tree_equal(before, after)) return;
    if (!job_count(job, tree_measure(after))) return;
    cJSON *entry = tree_append(list);
    cJSON_AddNumberToObject(entry, "row", (double)row);
    tree_set(entry, "id", tree_copy(json_get(after, "id")));
    tree_set(entry, "before", tree_copy(before));
    tree_set(entry, "after", tree_copy(after));
}

static void add_item(struct item_builder *builder, const struct sheet_row *row) {
    struct import_job *job = builder->job;
    const char *key = read_key(builder, row), *id = key ? reserve_id(builder, key) : NULL;
    if (!id) return;
    const cJSON *present = map_get(&job->present_by_id[COLLECTION_ITEMS], id);
    if (!present && row->cells.count == 1 && builder->sheet->separator &&
        builder->sheet->columns.count > 2)
        job_warn(job, builder->reader.at,
                 "The row has only the id %s. If it is a heading, start it with \"# \".",
                 job_quote(job, key));

    cJSON *item = present ? tree_copy(present) : cJSON_CreateObject();
    tree_set(item, "id", cJSON_CreateString(id));
    if (id != key) tree_set(item, "name", cJSON_CreateString(key));
    job_count(job, (struct tree_size){2, strlen(key)});
    fill(builder, item, row);
    if (json_bool(item, "archived", false) &&
        !map_get(&job->import->cell_origins->headers_by_field, "archived"))
        job_warn(job, AT(.row = row->number),
                 "%s is archived, and stays so. An \"archived\" column can bring it back.",
                 job_quote(job, id));
    preview(job, row->number, present, item);
    job_add(job, COLLECTION_ITEMS, item);
    builder->count++;
}

void sheet_import(struct import_job *job, struct sheet *sheet) {
    if (sheet->rows.count > IMPORT_ROWS_MAX) {
        job_error(job, WHOLE_FILE, "A sheet may have %d rows. Split it.", IMPORT_ROWS_MAX);
        return;
    }
    struct item_builder builder = {job, sheet, sheet_reader_start(job, sheet),
                                   .types = {.job = job}};
    EACH(const struct sheet_column, column, sheet->columns) {
        if (!column->field) continue;
        if (column->field->kind == ITEM_FIELD_KEY && !builder.key) builder.key = column;
        map_put(&job->import->cell_origins->headers_by_field, column->field->member,
                arena_text(job->arena, sheet_column_name(column)));
    }
    tree_array(job->report, "preview");
    EACH(const struct sheet_row, row, sheet->rows) {
        if (builder.key && !job_full(job) && !is_annotation(&builder, row)) add_item(&builder, row);
        /* So that the file and the items made from it are not both in memory whole. */
        while (json_first(row->source)) cJSON_DeleteItemFromArray(row->source, 0);
    }

    if (!builder.count && !job_failed(job)) job_warn(job, WHOLE_FILE, "The sheet has no items.");
    cJSON_AddNumberToObject(job->report, "rows", (double)builder.count);
    item_types_finish(&builder.types);
    buffer_free(&builder.scratch);
}
