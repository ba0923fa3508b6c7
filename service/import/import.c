#include "import/import.h"

#include "import/map/level.h"
#include "import/sheet/sheet.h"

enum { EDIT_VALUES_MAX = 100000 };

static void import_rows(struct import_job *job, struct sheet *sheet) {
    if (sheet->rows.count > IMPORT_ROWS_MAX) {
        job_error(job, WHOLE_FILE, "A sheet may have %d rows. Split it.", IMPORT_ROWS_MAX);
        return;
    }
    sheet_note_headers(job, sheet);
    tree_array(job->report, "preview");
    if (sheet->loot)
        sheet_import_tables(job, sheet);
    else
        sheet_import_items(job, sheet);
}

/* One of `text` and `json` is NULL. */
static void read_sheet(struct import_job *job, struct buffer *text, cJSON *json) {
    struct sheet sheet = {0};
    cJSON_AddStringToObject(job->report, "format", json ? "json" : "csv");
    if (json)
        sheet_from_json(job, &sheet, json);
    else
        sheet_from_csv(job, &sheet, text);
    if (sheet.columns.count <= SHEET_COLUMNS_MAX && sheet_choose_kind(job, &sheet))
        sheet_map_columns(job, &sheet);
    if (!job_failed(job)) import_rows(job, &sheet);
    VEC_FREE(sheet.columns);
    VEC_FREE(sheet.rows);
    arena_free(&sheet.arena);
}

/* Nearly all of a large map's values are its tiles, so those are left as text. */
static cJSON *parse_file(struct buffer *text, size_t values_max, struct json_error *error) {
    static const char *const through[] = {"layers", "chunks", "worlds", "levels", "layerInstances"};
    static const char *const tiles[] = {"data", "intGridCsv", "gridTiles", "autoLayerTiles"};
    static const struct json_outline map = {{through, COUNT_OF(through)}, {tiles, COUNT_OF(tiles)}};
    const char *bytes = buffer_text(text);
    if (strstr(bytes, "\"tilewidth\"") || strstr(bytes, "\"layerInstances\"")) {
        cJSON *json = json_parse_outline(bytes, text->size, values_max, &map, error);
        if (!json || tiled_recognise(json) || ldtk_recognise(json)) return json;
        cJSON_Delete(json);
    }
    return json_parse_at_most(bytes, text->size, values_max, error);
}

static void read_json(struct import_job *job, struct buffer *text) {
    struct json_error error;
    cJSON *json = parse_file(text, job->values_max, &error);
    buffer_free(text);
    if (!text_equal(json_text(job->options, "sheet", NULL), "items"))
        json = pack_file_wrap_tables(json);
    if (error.too_many_values) {
        job_error(job, WHOLE_FILE, "%s Split the file.", error.message);
    } else if (!json) {
        job_error(job, WHOLE_FILE, "This is not valid JSON. %s", error.message);
    } else if (tiled_recognise(json)) {
        cJSON_AddStringToObject(job->report, "format", "tiled");
        levels_import(job, json, tiled_read);
    } else if (ldtk_recognise(json)) {
        cJSON_AddStringToObject(job->report, "format", "ldtk");
        levels_import(job, json, ldtk_read);
    } else if (pack_file_recognise(json)) {
        cJSON_AddStringToObject(job->report, "format", "pack");
        pack_file_import(job, json);
    } else {
        read_sheet(job, NULL, json);
    }
    cJSON_Delete(json);
}

/* A sheet's title may start with a bracket too: "[Draft] Items". */
static bool looks_like_json(const char *start) {
    if (text_starts_with(start, "//") || text_starts_with(start, "/*"))
        return strchr(start, '{') != NULL;
    return *start == '{' ||
           (*start == '[' && strchr("{[]\"/", start[1 + strspn(start + 1, " \t\r\n")]));
}

static void read_text(struct import_job *job, struct buffer *text) {
    const char *start = buffer_text(text);
    start += strspn(start, " \t\r\n");
    if (!*start)
        job_error(job, WHOLE_FILE, "The file is empty.");
    else if (looks_like_json(start))
        read_json(job, text);
    else if (text_starts_with(start, "```"))
        job_error(job, WHOLE_FILE,
                  "The file is inside a Markdown code fence. Remove the ``` lines.");
    else if (*start == '<' && strstr(start, "<map "))
        job_error(
            job, WHOLE_FILE,
            "This is a Tiled map in XML. In Tiled, use File > Export As and choose JSON (.tmj).");
    else if (*start == '<' && strstr(start, "</"))
        job_error(job, WHOLE_FILE, "This is XML or a web page. Save the sheet as CSV UTF-8.");
    else
        read_sheet(job, text, NULL);
}

static void read_bytes(struct import_job *job, const void *bytes, size_t size) {
    struct buffer text = {0};
    struct json_error error;
    const char *stated = json_text(job->options, "encoding", NULL);
    const char *encoding = encoding_decode(bytes, size, stated, &text, &error);
    if (!stated && text_equal(encoding, ENCODING_FALLBACK))
        job_warn(job, AT(.option = "encoding"),
                 "The file is not Unicode, so it is read as %s. If accents look wrong, name its "
                 "encoding or save it as UTF-8.",
                 encoding);
    if (encoding) {
        cJSON_AddStringToObject(job->report, "encoding", encoding);
        read_text(job, &text);
    } else {
        job_error(job, WHOLE_FILE, "%s", error.message);
    }
    buffer_free(&text);
}

static void index_present(struct import_job *job) {
    for (size_t i = 0; i < COLLECTION_COUNT; i++) {
        JSON_EACH(definition, json_get(job->present, collection_names[i]))
            map_put(&job->present_by_id[i], json_text(definition, "id", ""), (void *)definition);
    }
}

size_t import_values_max(const cJSON *present) {
    return MAX(IMPORT_VALUES_MAX, 2 * tree_measure(present).values + EDIT_VALUES_MAX);
}

struct import *import_read(const void *bytes, size_t size, const cJSON *options,
                           const cJSON *present) {
    struct import *import = mem_alloc(sizeof *import);
    import->report = cJSON_CreateObject();
    import->cell_origins = ARENA_NEW(&import->arena, struct cell_origins, 1);
    struct import_job job = {import,  &import->arena,       options,
                             present, .pack = pack_empty(), .report = import->report};
    job.values_max = import_values_max(present);
    index_present(&job);

    import_options_check(&job, options);
    if (size > IMPORT_BYTES_MAX)
        job_error(&job, WHOLE_FILE, "A file may have %d MiB. Split it.", IMPORT_BYTES_MAX >> 20);
    if (!job_failed(&job)) read_bytes(&job, bytes, size);
    if (!job_failed(&job)) import_check_schema(&job);

    if (job_failed(&job))
        cJSON_Delete(job.pack);
    else
        import->pack = job.pack;
    for (size_t i = 0; i < COLLECTION_COUNT; i++) map_free(&job.present_by_id[i]);
    return import;
}

static void write_notes(struct writer *writer, const char *key, const char *count_key,
                        const struct import_notes *notes) {
    write_array(writer, key);
    EACH(const struct import_note, note, notes->kept) {
        write_object(writer, NULL);
        write_text(writer, "path", note->path);
        write_text(writer, "message", note->message);
        if (note->row) write_integer(writer, "row", (int64_t)note->row);
        write_optional_text(writer, "column", note->column);
        write_optional_text(writer, "option", note->option);
        write_object_end(writer);
    }
    write_array_end(writer);
    write_integer(writer, count_key, (int64_t)notes->total);
}

void import_write(struct writer *writer, const struct import *import) {
    write_notes(writer, "errors", "error_count", &import->errors);
    write_notes(writer, "warnings", "warning_count", &import->warnings);
    write_json(writer, "report", import->report);
}

void import_free(struct import *import) {
    if (!import) return;
    cJSON_Delete(import->pack);
    cJSON_Delete(import->report);
    VEC_FREE(import->icons);
    VEC_FREE(import->errors.kept);
    VEC_FREE(import->warnings.kept);
    map_free(&import->cell_origins->rows_by_id);
    map_free(&import->cell_origins->headers_by_field);
    arena_free(&import->arena);
    free(import);
}

cJSON *import_parse_json(const void *bytes, size_t size, size_t values_max,
                         struct json_error *error) {
    struct json_error unwanted;
    if (!error) error = &unwanted;
    error->too_many_values = false;
    struct buffer text = {0};
    const char *encoding = encoding_decode(bytes, size, NULL, &text, error);
    /* There is nowhere to warn of a guessed code page, so the parser is left to refuse it. */
    bool guessed = text_equal(encoding, ENCODING_FALLBACK);
    cJSON *json = encoding ? json_parse_at_most(guessed ? bytes : text.bytes,
                                                guessed ? size : text.size, values_max, error)
                           : NULL;
    buffer_free(&text);
    return json;
}
