/* Makes an item of each row of a sheet, laid over the item of that id if there is one. */
#include "import/marks.h"

struct item_builder {
    struct import_job *job;
    const struct sheet *sheet;
    struct sheet_reader reader;
    struct item_types types;
    const struct sheet_column *key;
    size_t count;
};

static void set_type(struct item_builder *builder, cJSON *item, const struct sheet_field *field,
                     const struct sheet_cell *cell) {
    cJSON *written = cell ? sheet_read_field(&builder->reader, field, cell) : NULL;
    const char *type = written
                           ? item_types_resolve(&builder->types, written->valuestring,
                                                json_text(item, "type", NULL), builder->reader.at)
                           : NULL;
    sheet_set_member(&builder->reader, item, "type", type ? cJSON_CreateString(type) : NULL);
    cJSON_Delete(written);
}

static void set_field(struct item_builder *builder, cJSON *item, const struct sheet_field *field,
                      const struct sheet_cell *cell) {
    if (field->kind == SHEET_TYPE) {
        set_type(builder, item, field, cell);
        return;
    }
    sheet_set_field(&builder->reader, item, field, cell);
    if (field->kind == SHEET_TEXT && cell && cJSON_IsObject(cell->json) &&
        sheet_field_in(item, field))
        tree_set(tree_object(item, "props"),
                 arena_format(builder->job->arena, "%s_by_language", field->member),
                 tree_copy(cell->json));
}

/* In a grid a blank cell clears its field. In JSON a missing member leaves it alone. */
static void fill(struct item_builder *builder, cJSON *item, const struct sheet_row *row) {
    const struct sheet *sheet = builder->sheet;
    const struct sheet_cell *cells[SHEET_COLUMNS_MAX];
    memset(cells, 0, sheet->columns.count * sizeof *cells);
    EACH(const struct sheet_cell, cell, row->cells) cells[cell->column] = cell;

    for (size_t i = 0; i < sheet->columns.count && !job_full(builder->job); i++) {
        const struct sheet_column *column = &sheet->columns.at[i];
        if (!cells[i] && !sheet_is_grid(sheet)) continue;
        builder->reader.at.column = sheet_column_name(column);
        sheet_set_named(&builder->reader, item, column, cells[i]);
        if (column->field && column->field->kind != SHEET_KEY)
            set_field(builder, item, column->field, cells[i]);
    }
}

/* The key as written, or NULL after an error. */
static const char *read_key(struct item_builder *builder, const struct sheet_row *row) {
    struct import_job *job = builder->job;
    size_t errors = job->import->errors.total;
    builder->reader.at = AT(.row = row->number, .column = sheet_column_name(builder->key));
    EACH(const struct sheet_cell, cell, row->cells) {
        const struct sheet_field *field = builder->sheet->columns.at[cell->column].field;
        if (!field || field->kind != SHEET_KEY) continue;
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
    if (!sheet_is_grid(sheet) || sheet->columns.count < 2) return false;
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
    const char *id = sheet_id_of(&builder->reader, key);
    if (!id) return NULL;
    struct map *rows = &job->import->cell_origins->rows_by_id;
    const size_t *earlier = map_get(rows, id);
    if (earlier) {
        job_error(job, at, "The id %s is already used in row %zu.", job_quote(job, id), *earlier);
        return NULL;
    }
    if (id != key && !spelling_has_word(builder->key->header, "name item title"))
        job_warn(job, at, "%s cannot be an id, so it becomes %s.", job_quote(job, key),
                 job_quote(job, id));
    map_put(rows, id, arena_copy(job->arena, &at.row, sizeof at.row));
    return id;
}

static void add_item(struct item_builder *builder, const struct sheet_row *row) {
    struct import_job *job = builder->job;
    const char *key = read_key(builder, row), *id = key ? reserve_id(builder, key) : NULL;
    if (!id) return;
    const cJSON *present = map_get(&job->present_by_id[COLLECTION_ITEMS], id);
    if (!present && row->cells.count == 1 && sheet_is_grid(builder->sheet) &&
        builder->sheet->columns.count > 2)
        job_warn(job, builder->reader.at,
                 "The row has only the id %s. If it is a heading, start it with \"# \".",
                 job_quote(job, key));

    cJSON *item = present ? tree_copy(present) : cJSON_CreateObject();
    tree_set(item, "id", cJSON_CreateString(id));
    if (id != key) tree_set(item, "name", cJSON_CreateString(key));
    job_count(job, (struct tree_size){2, strlen(key)});
    fill(builder, item, row);
    marks_settle(job, builder->sheet, row->number, present, item);
    if (json_bool(item, "archived", false) &&
        !map_get(&job->import->cell_origins->headers_by_field, "archived"))
        job_warn(job, AT(.row = row->number),
                 "%s is archived, and stays so. An \"archived\" column can bring it back.",
                 job_quote(job, id));
    sheet_preview(job, row->number, present, item);
    job_add(job, COLLECTION_ITEMS, item);
    builder->count++;
}

void sheet_import_items(struct import_job *job, struct sheet *sheet) {
    struct item_builder builder = {job, sheet, sheet_reader_start(job, sheet),
                                   .types = {.job = job}};
    EACH(const struct sheet_column, column, sheet->columns)
        if (column->field && column->field->kind == SHEET_KEY && !builder.key) builder.key = column;
    EACH(const struct sheet_row, row, sheet->rows) {
        if (builder.key && !job_full(job) && !is_annotation(&builder, row)) add_item(&builder, row);
        /* So that the file and the items made from it are not both in memory whole. */
        while (json_first(row->source)) cJSON_DeleteItemFromArray(row->source, 0);
    }

    if (!builder.count && !job_failed(job)) job_warn(job, WHOLE_FILE, "The sheet has no items.");
    cJSON_AddNumberToObject(job->report, "rows", (double)builder.count);
    item_types_finish(&builder.types);
    buffer_free(&builder.reader.scratch);
}
