/* Makes loot tables of a sheet that has a row for each of theirs. A table in the sheet gets the
 * sheet's rows in place of its own; the others are left alone. */
#include "import/marks.h"

enum { TABLE_FIELDS_MAX = 3 }; /* Its name, its description and whether it is archived. */

/* A row that a present table has, and the next with the same item and nested table. */
struct old_row {
    const cJSON *json;
    struct old_row *next;
};

struct draft {
    const char *id, *written;
    size_t first_row, row_count;
    const cJSON *present;
    cJSON *json;
    struct given {
        const struct sheet_cell *cell;
        size_t row;
    } given[TABLE_FIELDS_MAX];
    double total;           /* Of the weights that are numbers. */
    size_t percents, plain; /* How many of those have a % sign, and how many have not. */
};

struct table_builder {
    struct import_job *job;
    const struct sheet *sheet;
    struct sheet_reader reader;
    struct references items, tables;
    const struct sheet_column *key, *weight, *item, *nested, *least, *most;
    const struct sheet_column *of_table[TABLE_FIELDS_MAX];
    const struct sheet_cell *cells[SHEET_COLUMNS_MAX]; /* Of the row being read. */
    VEC(struct draft *) drafts;
    struct map drafts_by_id, ids_by_spelling, old_rows;
    struct draft *current;
    size_t count;
};

/* Also makes it the cell that notes are about. `column` may be NULL. */
static const struct sheet_cell *cell_in(struct table_builder *builder,
                                        const struct sheet_column *column) {
    if (!column) return NULL;
    builder->reader.at.column = sheet_column_name(column);
    return builder->cells[column - builder->sheet->columns.at];
}

static const char *text_in(struct table_builder *builder, const struct sheet_column *column) {
    const struct sheet_cell *cell = cell_in(builder, column);
    return cell ? cell->text : NULL;
}

static void note_origin(struct table_builder *builder, const char *place) {
    struct import_job *job = builder->job;
    map_put(&job->import->cell_origins->rows_by_id, place,
            arena_copy(job->arena, &builder->reader.at.row, sizeof(size_t)));
}

/* ---- Which table a row is in ---- */

static const char *outcome_key(struct table_builder *builder, const struct draft *draft,
                               const char *item, const char *nested) {
    return arena_format(builder->job->arena, "%s %s %s", draft->id, item ? item : "",
                        nested ? nested : "");
}

/* Each list starts with an entry that holds no row. */
static void index_old_rows(struct table_builder *builder, const struct draft *draft) {
    struct arena *arena = builder->job->arena;
    VEC(const cJSON *) rows = {0};
    JSON_EACH(row, json_get(draft->present, "rows")) VEC_PUSH(rows, row);
    for (size_t i = rows.count; i-- > 0;) {
        const char *key = outcome_key(builder, draft, json_text(rows.at[i], "item", NULL),
                                      json_text(rows.at[i], "table", NULL));
        struct old_row *head = map_get(&builder->old_rows, key);
        if (!head) head = ARENA_NEW(arena, struct old_row, 1);
        map_put(&builder->old_rows, key, head);
        head->next = arena_copy(arena, &(struct old_row){rows.at[i], head->next}, sizeof *head);
    }
    VEC_FREE(rows);
}

static struct draft *draft_of(struct table_builder *builder, const char *id, const char *written) {
    struct import_job *job = builder->job;
    struct draft *draft = map_get(&builder->drafts_by_id, id);
    if (draft) return draft;
    const cJSON *present = map_get(&job->present_by_id[COLLECTION_TABLES], id);
    draft = ARENA_NEW(job->arena, struct draft, 1);
    *draft = (struct draft){id, written, builder->reader.at.row, .present = present,
                            .json = present ? tree_copy(present) : cJSON_CreateObject()};
    sheet_set_member(&builder->reader, draft->json, "id", cJSON_CreateString(id));
    sheet_set_member(&builder->reader, draft->json, "rows", cJSON_CreateArray());
    VEC_PUSH(builder->drafts, draft);
    map_put(&builder->drafts_by_id, id, draft);
    note_origin(builder, id);
    index_old_rows(builder, draft);

    const char *folded = spelling_fold(job->arena, id),
               *similar = map_get(&builder->ids_by_spelling, folded);
    if (similar && !present)
        job_warn(job, builder->reader.at,
                 "%s is a new table, apart from %s. If they are one, spell them the same.",
                 job_quote(job, id), job_quote(job, similar));
    map_put(&builder->ids_by_spelling, folded, (void *)id);
    return draft;
}

/* A blank cell means the table of the row above, as a merged cell does. NULL after an error. */
static struct draft *find_draft(struct table_builder *builder) {
    struct import_job *job = builder->job;
    const char *stated = json_text(job->options, "table", NULL);
    const struct sheet_cell *cell = cell_in(builder, builder->key);
    size_t errors = job->import->errors.total;
    const char *id = reference_read(&builder->tables, cell, true);
    if (id || job->import->errors.total > errors)
        builder->current = id ? draft_of(builder, id, cell->text) : NULL;
    else if (!builder->current && stated)
        builder->current = draft_of(builder, arena_text(job->arena, stated), NULL);
    else if (!builder->current && !errors)
        job_error(job, builder->reader.at, "The row names no table, and nor does one above it.");
    return builder->current;
}

/* Any row of a table may give its name and the like, but they must agree. */
static void note_table_cells(struct table_builder *builder, struct draft *draft) {
    for (size_t i = 0; i < TABLE_FIELDS_MAX; i++) {
        const struct sheet_cell *cell = cell_in(builder, builder->of_table[i]);
        struct given *given = &draft->given[i];
        if (cell && !given->cell)
            *given = (struct given){cell, builder->reader.at.row};
        else if (cell && cell->text && !text_equal(cell->text, given->cell->text))
            job_error(builder->job, builder->reader.at,
                      "Row %zu says otherwise of the table %s. Say it in one row only.", given->row,
                      job_quote(builder->job, draft->id));
    }
}

/* ---- Rows ---- */

static bool gives_outcome(const struct table_builder *builder, const struct sheet_row *row) {
    EACH(const struct sheet_cell, cell, row->cells) {
        const struct sheet_column *column = &builder->sheet->columns.at[cell->column];
        if (column->var || (column->field && !column->field->of_table)) return true;
    }
    return false;
}

/* Notes and totals among the rows are not outcomes. */
static bool is_annotation(struct table_builder *builder, const struct sheet_row *row) {
    const struct sheet *sheet = builder->sheet;
    struct import_job *job = builder->job;
    if (!sheet_is_grid(sheet)) return false;
    const char *key = text_in(builder, builder->key), *item = text_in(builder, builder->item);
    const char *label = item ? item : row->cells.at->text;
    bool total = reference_says_total(label) && *label != '\'' &&
                 text_in(builder, builder->weight) && !text_in(builder, builder->nested) &&
                 !map_get(&job->present_by_id[item ? COLLECTION_ITEMS : COLLECTION_TABLES], label);

    /* With rows of its own below it, it is a heading that names their table. */
    bool heads = key && row + 1 < sheet->rows.at + sheet->rows.count &&
                 !sheet_cell_at(row + 1, (size_t)(builder->key - sheet->columns.at));
    bool note = row->cells.count == 1 && key && !spelling_is_id(key + (*key == '\'')) && !heads &&
                !cell_is_error(key);
    if (total || note)
        job_warn(job, AT(.row = row->number),
                 "%s looks like a %s, not a row of a table, so it is left out.",
                 job_quote(job, label), total ? "total" : "note");
    return total || note;
}

static void set_count_between(struct table_builder *builder, cJSON *json) {
    struct sheet_reader *reader = &builder->reader;
    const struct sheet_column *columns[] = {builder->least, builder->most};
    cJSON *ends[2];
    size_t errors = builder->job->import->errors.total;
    for (size_t i = 0; i < 2; i++) {
        const struct sheet_cell *cell = cell_in(builder, columns[i]);
        ends[i] = cell ? sheet_read_field(reader, columns[i]->field, cell) : NULL;
    }
    if (ends[1] && !ends[0] && builder->job->import->errors.total == errors)
        job_error(builder->job, reader->at, "The row has a highest count, but no lowest.");
    bool range = ends[0] && ends[1] && ends[0]->valuedouble != ends[1]->valuedouble;
    sheet_set_member(reader, json, "count",
                     range ? sheet_make_range(reader, ends[0]->valuedouble, ends[1]->valuedouble)
                           : tree_copy(ends[0]));
    cJSON_Delete(ends[0]);
    cJSON_Delete(ends[1]);
}

/* Rows have no ids. So that one keeps what the sheet has no column for, it starts as the table's
 * next row for the same thing. */
static cJSON *start_row(struct table_builder *builder, const struct draft *draft) {
    const char *item = reference_read(&builder->items, cell_in(builder, builder->item), false);
    const char *nested = reference_read(&builder->tables, cell_in(builder, builder->nested), false);
    if (item && nested)
        job_error(builder->job, builder->reader.at,
                  "A row gives an item or a nested table, not both.");
    struct old_row *head =
        draft->present ? map_get(&builder->old_rows, outcome_key(builder, draft, item, nested))
                       : NULL;
    cJSON *json = head && head->next ? tree_copy(head->next->json) : cJSON_CreateObject();
    if (head && head->next) head->next = head->next->next;
    job_count(builder->job, (struct tree_size){.values = 1});
    sheet_set_member(&builder->reader, json, "item", item ? cJSON_CreateString(item) : NULL);
    sheet_set_member(&builder->reader, json, "table", nested ? cJSON_CreateString(nested) : NULL);
    return json;
}

static void note_weight(struct table_builder *builder, struct draft *draft,
                        const struct sheet_row *row, const cJSON *json) {
    const char *text = text_in(builder, builder->weight);
    double weight = json_number(json, "weight", 1);
    if (text && row->cells.count == 1 && draft->row_count > 1 && fabs(weight - draft->total) < 1e-6)
        job_error(builder->job, builder->reader.at,
                  "This could be the total of the rows above, or a draw that gives nothing. Delete "
                  "the row, or write " REFERENCE_TO_NOTHING " as its item.");
    if (cJSON_IsObject(json_get(json, "weight"))) return;
    draft->total += weight;
    bool percent = text && strchr(text, '%');
    if (weight != 0 &&
        (percent ? !draft->percents++ && draft->plain : !draft->plain++ && draft->percents))
        job_error(builder->job, builder->reader.at,
                  "Some weights of the table %s are percentages and some are not. Write them all "
                  "one way.",
                  job_quote(builder->job, draft->id));
}

static void add_row(struct table_builder *builder, struct draft *draft,
                    const struct sheet_row *row) {
    cJSON *json = start_row(builder, draft);
    /* People fill in a count of 0 or 1 beside "nothing". Beside a blank it is more likely a slip.
     */
    bool nothing =
        cell_in(builder, builder->item) && !json_get(json, "item") && !json_get(json, "table");
    EACH(const struct sheet_column, column, builder->sheet->columns) {
        const struct sheet_field *field = column->field;
        if (nothing && field && field->kind == SHEET_AMOUNT) continue;
        if (column->var)
            sheet_set_named(&builder->reader, json, column, cell_in(builder, column));
        else if (field && !field->of_table && !field->part && field->kind != SHEET_REFERENCE)
            sheet_set_field(&builder->reader, json, field, cell_in(builder, column));
    }
    if (!nothing && (builder->least || builder->most)) set_count_between(builder, json);
    note_weight(builder, draft, row, json);
    note_origin(builder,
                arena_format(builder->job->arena, "%s rows[%zu]", draft->id, draft->row_count++));
    cJSON_AddItemToArray(json_get(draft->json, "rows"), json);
    builder->count++;
}

static void read_row(struct table_builder *builder, const struct sheet_row *row) {
    memset(builder->cells, 0, builder->sheet->columns.count * sizeof *builder->cells);
    EACH(const struct sheet_cell, cell, row->cells) builder->cells[cell->column] = cell;
    builder->reader.at = AT(.row = row->number);
    if (is_annotation(builder, row)) return;
    bool outcome = gives_outcome(builder, row);
    if (!outcome && !builder->current && !cell_in(builder, builder->key)) return;
    struct draft *draft = find_draft(builder);
    if (!draft) return;
    note_table_cells(builder, draft);
    if (outcome) add_row(builder, draft, row);
}

/* ---- Tables ---- */

/* Chances that are meant to be independent, or to leave a rest, would be scaled in silence. */
static void warn_of_chances(struct table_builder *builder, const struct draft *draft) {
    bool chances = draft->percents || (builder->weight && draft->plain &&
                                       spelling_among(builder->weight->header, CHANCE_HEADERS));
    bool whole =
        fabs(draft->total - 100) <= 0.5 || (!draft->percents && fabs(draft->total - 1) <= 0.005);
    if (chances && !whole)
        job_warn(builder->job, AT(.row = draft->first_row),
                 "The chances in %s add up to %.6g%s. A draw picks exactly one row, so each counts "
                 "as a share of that. For a chance of no item, add a row of " REFERENCE_TO_NOTHING
                 ".",
                 job_quote(builder->job, draft->id), draft->total, draft->percents ? "%" : "");
}

static void finish_table(struct table_builder *builder, struct draft *draft) {
    struct import_job *job = builder->job;
    for (size_t i = 0; i < TABLE_FIELDS_MAX && builder->of_table[i]; i++) {
        const struct sheet_column *column = builder->of_table[i];
        builder->reader.at = AT(.row = draft->given[i].row, .column = sheet_column_name(column));
        sheet_set_field(&builder->reader, draft->json, column->field, draft->given[i].cell);
    }
    const char *written = draft->written;
    if (!draft->present && written && !spelling_is_id(written + (*written == '\'')) &&
        !json_get(draft->json, "name"))
        sheet_set_member(&builder->reader, draft->json, "name", cJSON_CreateString(written));

    struct import_note at = AT(.row = draft->first_row);
    if (!draft->row_count && (!draft->present || json_first(json_get(draft->present, "rows"))))
        job_warn(job, at, "The table %s has no rows. If this is a heading, start it with \"# \".",
                 job_quote(job, draft->id));
    if (json_bool(draft->json, "archived", false) &&
        !map_get(&job->import->cell_origins->headers_by_field, "archived"))
        job_warn(job, at,
                 "%s is archived, and stays so. A \"table_archived\" column can bring it back.",
                 job_quote(job, draft->id));
    warn_of_chances(builder, draft);
    marks_settle(job, builder->sheet, draft->first_row, draft->present, draft->json);
    sheet_preview(job, draft->first_row, draft->present, draft->json);
    job_add(job, COLLECTION_TABLES, draft->json);
}

static const struct sheet_column *column_for(const struct sheet *sheet, const char *field) {
    EACH(const struct sheet_column, column, sheet->columns)
        if (column->field && text_equal(column->field->name, field)) return column;
    return NULL;
}

void sheet_import_tables(struct import_job *job, const struct sheet *sheet) {
    struct table_builder builder = {job,
                                    sheet,
                                    sheet_reader_start(job, sheet),
                                    .items = {&builder.reader, COLLECTION_ITEMS},
                                    .tables = {&builder.reader, COLLECTION_TABLES},
                                    .key = column_for(sheet, "table"),
                                    .weight = column_for(sheet, "weight"),
                                    .item = column_for(sheet, "item"),
                                    .nested = column_for(sheet, "nested_table"),
                                    .least = column_for(sheet, "count_min"),
                                    .most = column_for(sheet, "count_max")};
    size_t found = 0;
    EACH(const struct sheet_field, field, table_fields)
        if (field->of_table && field->kind != SHEET_KEY && column_for(sheet, field->name))
            builder.of_table[found++] = column_for(sheet, field->name);

    JSON_EACH(table, json_get(job->present, "tables")) {
        const char *id = json_text(table, "id", "");
        map_put(&builder.ids_by_spelling, spelling_fold(job->arena, id), (void *)id);
    }

    EACH(const struct sheet_row, row, sheet->rows)
        if (!job_full(job)) read_row(&builder, row);
    EACH(struct draft *, draft, builder.drafts) finish_table(&builder, *draft);

    if (!builder.drafts.count && !job_failed(job))
        job_warn(job, WHOLE_FILE, "The sheet has no tables.");
    cJSON_AddNumberToObject(job->report, "rows", (double)builder.count);
    VEC_FREE(builder.drafts);
    map_free(&builder.drafts_by_id);
    map_free(&builder.ids_by_spelling);
    map_free(&builder.old_rows);
    map_free(&builder.items.by_spelling);
    map_free(&builder.tables.by_spelling);
    buffer_free(&builder.reader.scratch);
}
