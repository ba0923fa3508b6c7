/* Imports a sheet, whichever format it came in. */
#include "import/marks.h"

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

void sheet_import_filled(struct import_job *job, struct sheet *sheet) {
    marks_take(job, sheet);
    /* What is wrong in one row does not keep the columns from being reported. */
    bool has_columns = sheet->columns.count || !job_failed(job);
    if (has_columns && sheet->columns.count <= SHEET_COLUMNS_MAX && sheet_choose_kind(job, sheet))
        sheet_map_columns(job, sheet);
    if (!job_failed(job)) import_rows(job, sheet);
}

void sheet_free(struct sheet *sheet) {
    VEC_FREE(sheet->columns);
    VEC_FREE(sheet->rows);
    map_free(&sheet->marks);
    arena_free(&sheet->arena);
}

void sheet_import(struct import_job *job, struct buffer *text, cJSON *json) {
    struct sheet sheet = {.format = json ? SHEET_IN_JSON : SHEET_IN_CSV};
    if (json)
        sheet_from_json(job, &sheet, json);
    else
        sheet_from_csv(job, &sheet, text);
    sheet_import_filled(job, &sheet);
    sheet_free(&sheet);
}
