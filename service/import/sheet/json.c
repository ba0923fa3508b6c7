/* Reads a JSON list of items, or an object of them by id, into a sheet. */
#include "import/sheet/sheet.h"

struct json_sheet_reader {
    struct import_job *job;
    struct sheet *sheet;
    struct map positions; /* Of size_t, by header. */
    VEC(struct sheet_cell) cells;
};

static bool holds_only_objects(const cJSON *value) {
    if (!tree_is_container(value)) return false;
    JSON_EACH(member, value)
        if (!cJSON_IsObject(member)) return false;
    return true;
}

/* The rows may be inside a wrapper, such as {"version": 2, "items": [...]}. */
static const cJSON *find_rows(const cJSON *json) {
    if (cJSON_IsArray(json)) return json;
    const cJSON *list = NULL;
    size_t lists = 0;
    JSON_EACH(member, json) {
        if (!holds_only_objects(member)) continue;
        if (spelling_among(member->string, "items rows data")) return member;
        if (!cJSON_IsArray(member) || !member->child) continue;
        list = member;
        lists++;
    }
    if (holds_only_objects(json)) return json;
    return lists == 1 && !json_get(json, "id") ? list : NULL;
}

static void add_cell(struct json_sheet_reader *reader, const char *header, const char *text,
                     const cJSON *json) {
    struct arena *arena = &reader->sheet->arena;
    size_t *position = map_get(&reader->positions, header);
    if (reader->sheet->columns.count > SHEET_COLUMNS_MAX) return;
    if (!position) {
        header = arena_text(reader->job->arena, header);
        position = arena_copy(arena, &reader->sheet->columns.count, sizeof *position);
        map_put(&reader->positions, header, position);
        VEC_PUSH(reader->sheet->columns, (struct sheet_column){.header = header});
    }
    if (tree_measure(json).bytes > SHEET_CELL_BYTES_MAX) {
        job_error(reader->job, AT(.row = reader->sheet->rows.count + 1, .column = header),
                  "A cell may have 1 MiB.");
        return;
    }
    if (text && spelling_padded(text)) text = spelling_trim(arena, text, strlen(text));
    VEC_PUSH(reader->cells, (struct sheet_cell){*position, text && *text ? text : NULL, json});
}

static void add_row(struct json_sheet_reader *reader, cJSON *source) {
    struct arena *arena = &reader->sheet->arena;
    reader->cells.count = 0;
    if (reader->sheet->keyed) add_cell(reader, "(key)", source->string, NULL);
    JSON_EACH(member, source) {
        if (!cJSON_IsObject(member) ||
            !(text_equal(member->string, "props") || text_equal(member->string, "vars"))) {
            add_cell(reader, member->string, cJSON_GetStringValue(member), member);
            continue;
        }
        JSON_EACH(prop, member)
            add_cell(reader, arena_format(arena, "%s.%s", member->string, prop->string),
                     cJSON_GetStringValue(prop), prop);
    }
    size_t count = reader->cells.count, number = reader->sheet->rows.count + 1;
    struct sheet_cell *cells =
        count ? arena_copy(arena, reader->cells.at, count * sizeof *cells) : NULL;
    VEC_PUSH(reader->sheet->rows, (struct sheet_row){number, {cells, count}, source});
}

void sheet_from_json(struct import_job *job, struct sheet *sheet, cJSON *json) {
    const cJSON *rows = find_rows(json);
    if (!rows) {
        job_error(
            job, WHOLE_FILE,
            "This JSON is not a list of items, an object of items by id, a Tiled or LDtk map, "
            "or a content pack with \"format\": 1.");
        return;
    }
    sheet->keyed = cJSON_IsObject(rows);
    struct json_sheet_reader reader = {.job = job, .sheet = sheet};
    for (cJSON *row = rows->child; row && !job_failed(job); row = row->next) {
        struct import_note at = AT(.row = sheet->rows.count + 1);
        if (cJSON_IsObject(row))
            add_row(&reader, row);
        else
            job_error(job, at, "Each item must be an object, such as {\"id\": \"rope\"}.");
        if (sheet->columns.count > SHEET_COLUMNS_MAX)
            job_error(job, at, "A sheet may have %d different fields.", SHEET_COLUMNS_MAX);
        if (sheet->rows.count > IMPORT_ROWS_MAX)
            job_error(job, WHOLE_FILE, "A sheet may have %d rows. Split it.", IMPORT_ROWS_MAX);
    }
    map_free(&reader.positions);
    VEC_FREE(reader.cells);
}
