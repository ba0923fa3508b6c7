/* Reads CSV and TSV into a sheet: finds the separator and the header, and leaves out comments. */
#include "import/sheet/sheet.h"

#include <csv.h>
#include <ctype.h>
#include <strings.h>

enum { HEADER_SEARCH_ROWS = 50 };

struct record {
    struct sheet_row row;
    size_t width; /* Counts blank cells too. */
};

/* The text cut into records with one separator. */
struct records {
    struct arena *arena;
    char separator;
    VEC(struct record) filled;
    VEC(struct sheet_cell) cells; /* Of the record being read. */
    size_t number, width, cell_count, cells_max;
    const char *fault; /* Why reading stopped, at row `number`. */
};

static void on_cell(void *bytes, size_t size, void *context) {
    struct records *records = context;
    size_t column = records->width++;
    const char *text = size && !records->fault ? spelling_trim(records->arena, bytes, size) : "";
    if (!*text || records->fault) return;
    if (column >= SHEET_COLUMNS_MAX)
        records->fault = "A sheet may have 500 columns.";
    else if (++records->cell_count > records->cells_max)
        records->fault = "A sheet may have 1.5 million filled cells. Split it.";
    else if (size > SHEET_CELL_BYTES_MAX)
        records->fault = "A cell may have 1 MiB.";
    else
        VEC_PUSH(records->cells, (struct sheet_cell){column, text, NULL});
}

static void on_record(int terminator, void *context) {
    (void)terminator;
    struct records *records = context;
    if (records->fault) return;
    size_t count = records->cells.count;
    if (count) {
        struct sheet_cell *cells =
            arena_copy(records->arena, records->cells.at, count * sizeof *cells);
        VEC_PUSH(records->filled,
                 (struct record){{records->number, {cells, count}}, records->width});
    }
    records->number++;
    records->cells.count = records->width = 0;
}

static int is_space(unsigned char byte) {
    return byte == ' ';
}

/* Strict, except that a quote inside an unquoted cell is only a character: 12" pipe.
 * libcsv has no such mode, and no call that says whether it stopped inside quotes. */
static bool feed(struct csv_parser *parser, const char *line, size_t size,
                 struct records *records) {
    int strict = csv_get_opts(parser);
    for (size_t done = 0;; done++) {
        done += csv_parse(parser, line + done, size - done, on_cell, on_record, records);
        if (done == size || parser->quoted) return done == size;
        csv_set_opts(parser, (unsigned char)(strict & ~CSV_STRICT));
        csv_parse(parser, line + done, 1, on_cell, on_record, records);
        csv_set_opts(parser, (unsigned char)strict);
    }
}

/* A comment may hold any quotes, so it is never parsed. "#12,Sword" is left for is_comment(). */
static bool is_comment_line(const char *line, char separator) {
    line += strspn(line, " ");
    return line[0] == '#' && line[1] != separator && strchr(" #\n", line[1]);
}

static void split_records(struct records *records, const char *text, size_t records_max,
                          size_t header_row) {
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)records->separator);
    csv_set_space_func(&parser, is_space);
    csv_set_blk_size(&parser, 1 << 16);

    records->number = 1;
    bool between_records = true, good = true;
    while (*text && good && !records->fault && records->filled.count < records_max) {
        const char *end = strchr(text, '\n') + 1;
        size_t number = records->number;
        if (between_records && number != header_row && is_comment_line(text, records->separator))
            records->number++;
        else
            good = feed(&parser, text, (size_t)(end - text), records);
        between_records = records->number != number;
        text = end;
    }
    if (!records->fault && !between_records)
        records->fault = "A cell that starts with a quote must end with one. Inside it, write "
                         "each quote twice.";
    csv_free(&parser);
}

static void records_free(struct records *records) {
    VEC_FREE(records->filled);
    VEC_FREE(records->cells);
}

/* Ends every line, the last included, with one LF. */
static const char *with_plain_line_ends(struct buffer *text) {
    char *to = buffer_text(text);
    for (const char *from = to; *from; from++)
        if (from[0] != '\r' || from[1] != '\n') *to++ = *from == '\r' ? '\n' : *from;
    text->size = (size_t)(to - text->bytes);
    if (text->size && to[-1] == '\x1A') text->size--; /* DOS's end of file. */
    buffer_add_byte(text, '\n');
    return buffer_text(text);
}

/* Steps over Excel's `sep=;` line, which it does not count as a row. */
static char take_separator_line(const char **text) {
    const char *line = *text + (**text == '"');
    if (strncasecmp(line, "sep=", 4) != 0 || !line[4] || !strchr(",;\t|:^~", line[4])) return 0;
    *text = strchr(line, '\n') + 1;
    return line[4];
}

/* Known headers count most, up to the two that settle it; then the cells that are not numbers.
 * "key,Key,1" is an item, so a spelling counts once. */
static size_t header_score(struct import_job *job, const struct record *record) {
    const char *known = NULL;
    size_t words = 0;
    bool settled = false;
    EACH(const struct sheet_cell, cell, record->row.cells) {
        words += cell->text[strspn(cell->text, "0123456789.,-")] != '\0';
        if (!sheet_header_known(job, cell->text)) continue;
        settled |= known && !spelling_same(known, cell->text);
        known = cell->text;
    }
    const char *first = record->row.cells.at[0].text;
    bool commented = first[0] == '#' && first[1];
    if (settled) return 2 * (SHEET_COLUMNS_MAX + 2) - commented;
    return commented ? 0 : (known ? SHEET_COLUMNS_MAX + 2 : 1) + words;
}

static const struct record *find_header(struct import_job *job, const struct records *records,
                                        size_t stated_row) {
    const struct record *best = NULL;
    size_t best_score = 0;
    EACH(const struct record, record, records->filled) {
        if (record->row.number == stated_row) return record;
        if (stated_row || record - records->filled.at >= HEADER_SEARCH_ROWS) continue;
        size_t score = header_score(job, record);
        if (score > best_score) best = record;
        best_score = MAX(score, best_score);
    }
    return best;
}

static char guess_separator(struct import_job *job, const char *text, size_t stated_row) {
    char best = ',';
    size_t best_score = 0;
    for (const char *separator = ",;\t|"; *separator; separator++) {
        struct arena scratch = {0};
        struct records records = {
            .arena = &scratch, .separator = *separator, .cells_max = job->values_max};
        split_records(&records, text, stated_row ? stated_row : HEADER_SEARCH_ROWS, stated_row);
        const struct record *header = find_header(job, &records, stated_row);
        size_t score = header ? header_score(job, header) : 0;
        if (score > best_score) best = *separator;
        best_score = MAX(score, best_score);
        records_free(&records);
        arena_free(&scratch);
    }
    return best;
}

static bool repeats(const struct record *record, const struct record *header) {
    if (record->row.cells.count != header->row.cells.count || record->row.cells.count < 2)
        return false;
    for (size_t i = 0; i < record->row.cells.count; i++)
        if (!text_equal(record->row.cells.at[i].text, header->row.cells.at[i].text)) return false;
    return true;
}

/* Under a header such as "#" or "Colour", #12 and #ff0000 are data. So is Excel's #REF!. */
static bool is_comment(struct import_job *job, const struct record *record,
                       const struct record *header) {
    const struct sheet_cell *first = record->row.cells.at, *title = sheet_cell_at(&header->row, 0);
    if (first->column > 0 || first->text[0] != '#' || cell_is_error(first->text)) return false;
    if (record->row.cells.count == 1 || strchr(" #", first->text[1])) return true;
    if (record->width < header->width) return true;
    if (title && !sheet_header_known(job, title->text)) return false;
    job_warn(job, AT(.row = record->row.number),
             "%s starts with #, so the row is left out as a comment.", job_quote(job, first->text));
    return true;
}

static bool has_split_number(const struct sheet_row *row) {
    for (size_t i = 1; i < row->cells.count; i++) {
        const struct sheet_cell *left = &row->cells.at[i - 1], *right = left + 1;
        if (right->column == left->column + 1 && isdigit((unsigned char)*right->text) &&
            !left->text[strspn(left->text, "-0123456789")])
            return true;
    }
    return false;
}

/* A row with a separator too many has its later cells under the wrong headers. */
static void check_width(struct import_job *job, const struct sheet *sheet,
                        const struct record *record, size_t usual_width) {
    const struct sheet_cell *last = &record->row.cells.at[record->row.cells.count - 1];
    bool suspect =
        record->width > usual_width && sheet->separator == ',' && has_split_number(&record->row);
    if (last->column < sheet->columns.count && !suspect) return;
    job_error(job, AT(.row = record->row.number),
              "The row has %zu cells and the header %zu. Put quotes round any cell that holds the "
              "separator.",
              record->width, sheet->columns.count);
}

static void take_rows(struct import_job *job, struct sheet *sheet, const struct records *records,
                      const struct record *header) {
    sheet->header_row = header->row.number;
    for (size_t i = 0; i < MIN(header->width, SHEET_COLUMNS_MAX); i++) {
        const struct sheet_cell *cell = sheet_cell_at(&header->row, i);
        VEC_PUSH(sheet->columns, (struct sheet_column){.header = cell ? cell->text : ""});
    }

    size_t narrowest = SIZE_MAX;
    EACH(const struct record, record, records->filled)
        if (record > header) narrowest = MIN(narrowest, record->width);

    EACH(const struct record, record, records->filled) {
        size_t count = record->row.cells.count;
        if (record < header && count > 1 && count >= header->row.cells.count)
            job_warn(job, AT(.row = record->row.number, .option = "header_row"),
                     "The row is left out, because the header seems to be row %zu.",
                     sheet->header_row);
        if (record <= header || repeats(record, header) || is_comment(job, record, header))
            continue;
        check_width(job, sheet, record, MAX(header->width, narrowest));
        VEC_PUSH(sheet->rows, record->row);
    }
}

void sheet_from_csv(struct import_job *job, struct sheet *sheet, struct buffer *file) {
    const char *text = with_plain_line_ends(file);
    const char *stated = json_text(job->options, "separator", NULL);
    size_t stated_row = (size_t)import_option_number(job->options, "header_row", 0);
    sheet->separator = take_separator_line(&text);
    if (stated) sheet->separator = text_equal(stated, "tab") ? '\t' : *stated;
    if (!sheet->separator) sheet->separator = guess_separator(job, text, stated_row);
    cJSON_AddStringToObject(job->report, "separator",
                            sheet->separator == '\t' ? "tab" : (char[]){sheet->separator, '\0'});

    struct records records = {
        .arena = &sheet->arena, .separator = sheet->separator, .cells_max = job->values_max};
    size_t records_max = IMPORT_ROWS_MAX + HEADER_SEARCH_ROWS + 1;
    split_records(&records, text, records_max, stated_row);
    const struct record *header = find_header(job, &records, stated_row);
    if (records.fault) {
        const struct sheet_cell *title = header ? sheet_cell_at(&header->row, records.width) : NULL;
        job_error(job, AT(.row = records.number, .column = title ? title->text : NULL), "%s",
                  records.fault);
    } else if (records.filled.count == records_max) {
        job_error(job, WHOLE_FILE, "A sheet may have %d rows. Split it.", IMPORT_ROWS_MAX);
    } else if (!header) {
        job_error(
            job, AT(.row = stated_row, .option = "header_row"),
            "There is no header. One row must name the columns, such as Id, Name and Weight.");
    } else {
        cJSON_AddNumberToObject(job->report, "header_row", (double)header->row.number);
        take_rows(job, sheet, &records, header);
    }
    records_free(&records);
}
