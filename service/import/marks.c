/* A mark is words of eight letters: one for the definition's id, and then one for each field, of
 * which half is for its name and half for its value. A spreadsheet leaves letters alone. */
#include "import/marks.h"

#include "base/hash.h"

enum { HALF = 4, WORD = 2 * HALF, MARK_BYTES_MAX = 32000, CONFLICTS_LISTED_MAX = 1000 };

static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/* Each of their members has a column, and so counts as a field. */
static bool is_group(const char *name) {
    return text_equal(name, "props") || text_equal(name, "vars");
}

static void spell(char *out, size_t size, uint64_t hash) {
    for (size_t i = 0; i < size; i++, hash /= sizeof letters - 1)
        out[i] = letters[hash % (sizeof letters - 1)];
}

struct word {
    char text[WORD + 1];
};

static struct word word_of_id(enum collection collection, const cJSON *definition) {
    struct word word = {0};
    spell(word.text, WORD,
          hash_text(hash_text(0, collection_names[collection]), json_text(definition, "id", "")));
    return word;
}

/* `group` is NULL for a member of the definition itself. */
static struct word word_of_field(const char *group, const char *name, const cJSON *value) {
    struct word word = {0};
    spell(word.text, HALF, hash_text(hash_text(0, group), name));
    spell(word.text + HALF, HALF, json_hash(value));
    return word;
}

static void write_fields(struct buffer *out, const cJSON *object, const char *group) {
    JSON_EACH(member, object) {
        if (!group && is_group(member->string))
            write_fields(out, member, member->string);
        else if (group || !text_equal(member->string, "id"))
            buffer_add(out, word_of_field(group, member->string, member).text, WORD);
    }
}

static int compare_words(const void *a, const void *b) {
    return memcmp(a, b, WORD);
}

static int compare_names(const void *a, const void *b) {
    return memcmp(a, b, HALF);
}

void mark_write(struct buffer *out, enum collection collection, const cJSON *definition) {
    size_t start = out->size;
    buffer_add(out, word_of_id(collection, definition).text, WORD);
    write_fields(out, definition, NULL);
    /* For searching, and so that equal content gives equal bytes in any order of members. */
    qsort(out->bytes + start + WORD, (out->size - start) / WORD - 1, WORD, compare_words);
    if (out->size - start > MARK_BYTES_MAX) out->size = start;
}

static void take_mark(struct import_job *job, struct sheet *sheet, size_t row, const char *text) {
    size_t size = text ? strlen(text) : 0;
    if (size && size % WORD == 0 && size <= MARK_BYTES_MAX && !text[strspn(text, letters)]) {
        char *mark = arena_text(&sheet->arena, text);
        map_put(&sheet->marks, arena_format(&sheet->arena, "%.*s", WORD, mark), mark + WORD);
    } else if (size) {
        job_error(job, AT(.row = row, .column = MARK_HEADER),
                  "%s is not what an export writes here. If the row's cells have slipped, put "
                  "quotes round any that holds the separator. Otherwise clear this one.",
                  job_quote(job, text));
    }
}

static void take_column(struct import_job *job, struct sheet *sheet, size_t column) {
    size_t rows_kept = 0;
    EACH(struct sheet_row, row, sheet->rows) {
        size_t kept = 0, count = row->cells.count;
        EACH(struct sheet_cell, cell, row->cells) {
            if (cell->column == column)
                take_mark(job, sheet, row->number, cell->text);
            else
                row->cells.at[kept++] = *cell;
        }
        row->cells.count = kept;
        /* A row that was cleared up to its mark is a blank one. */
        if (kept || !count) sheet->rows.at[rows_kept++] = *row;
    }
    sheet->rows.count = rows_kept;
    /* Columns to its right keep their numbers, and one with no header or cells is ignored. */
    sheet->columns.at[column].header = "";
    if (column && column + 1 == sheet->columns.count) sheet->columns.count--;
}

void marks_take(struct import_job *job, struct sheet *sheet) {
    for (size_t column = sheet->columns.count; column-- > 0;)
        if (spelling_same(sheet->columns.at[column].header, MARK_HEADER))
            take_column(job, sheet, column);
}

struct settling {
    struct import_job *job;
    size_t row;
    const char *id;
    const char *fields; /* The mark, after its first word. */
    size_t field_count;
};

/* Whether the field had this value at the export; or with NULL, none. */
static bool was_exported(const struct settling *settling, const char *group, const char *name,
                         const cJSON *value) {
    struct word word = word_of_field(group, name, value);
    bool found = bsearch(word.text, settling->fields, settling->field_count, WORD,
                         value ? compare_words : compare_names);
    return found == (value != NULL);
}

static const char *quote_value(struct import_job *job, const cJSON *value) {
    if (!value) return "nothing";
    if (cJSON_IsString(value)) return job_quote(job, value->valuestring);
    char *json = json_print(value), excerpt[EXCERPT_SIZE];
    const char *quoted = arena_text(job->arena, text_excerpt(excerpt, json));
    free(json);
    return quoted;
}

static void report_conflict(const struct settling *settling, const char *field, const cJSON *saved,
                            const cJSON *given, bool edited) {
    struct import_job *job = settling->job;
    if (job->conflict_count++ < CONFLICTS_LISTED_MAX) {
        cJSON *entry = tree_append(tree_array(job->report, "conflicts"));
        cJSON_AddNumberToObject(entry, "row", (double)settling->row);
        cJSON_AddStringToObject(entry, "id", settling->id);
        cJSON_AddStringToObject(entry, "field", field);
        tree_set(entry, "current", tree_copy(saved));
        tree_set(entry, "sheet", tree_copy(given));
        cJSON_AddBoolToObject(entry, "edited", edited);
    }
    tree_set(job->report, "conflict_count", cJSON_CreateNumber((double)job->conflict_count));
    const char *choice = json_text(job->options, "on_conflict", NULL);
    if (choice && !text_equal(choice, "refuse")) return;
    job_note(job, choice ? &job->import->errors : &job->import->warnings,
             AT(.row = settling->row, .option = "on_conflict"),
             "The %s of %s has become %s since this sheet was exported, and the sheet %s %s. %s",
             field, job_quote(job, settling->id), quote_value(job, saved),
             edited ? "changes it to" : "still has", quote_value(job, given),
             choice ? "Set on_conflict to merge, keep or overwrite."
                    : "The sheet wins, unless on_conflict is refuse, merge or keep.");
}

static void settle_field(const struct settling *settling, const cJSON *present, cJSON *imported,
                         const char *group, const char *name) {
    const cJSON *saved = json_get(present, name), *given = json_get(imported, name);
    if (tree_equal(saved, given) || was_exported(settling, group, name, saved)) return;
    struct import_job *job = settling->job;
    bool edited = !was_exported(settling, group, name, given);
    name = arena_text(job->arena, name); /* It may be the member's own, which is about to go. */
    report_conflict(settling, group ? arena_format(job->arena, "%s.%s", group, name) : name, saved,
                    given, edited);
    const char *choice = json_text(job->options, "on_conflict", NULL);
    if (text_equal(choice, "keep") || (text_equal(choice, "merge") && !edited))
        tree_set(imported, name, tree_copy(saved));
}

static void settle_members(const struct settling *settling, const cJSON *present, cJSON *imported,
                           const char *group) {
    if (tree_equal(present, imported)) return;
    JSON_EACH(member, present)
        if (group || !is_group(member->string))
            settle_field(settling, present, imported, group, member->string);
    for (cJSON *member = imported->child, *next; member; member = next) {
        next = member->next;
        if (!json_get(present, member->string) && (group || !is_group(member->string)))
            settle_field(settling, present, imported, group, member->string);
    }
}

static void settle_group(const struct settling *settling, const cJSON *present, cJSON *imported,
                         const char *group) {
    const cJSON *saved = json_get(present, group), *given = json_get(imported, group);
    if (tree_equal(saved, given) || (given && !cJSON_IsObject(given))) return;
    settle_members(settling, cJSON_IsObject(saved) ? saved : NULL, tree_object(imported, group),
                   group);
    tree_prune(imported, group);
}

void marks_settle(struct import_job *job, const struct sheet *sheet, size_t row,
                  const cJSON *present, cJSON *imported) {
    if (!present) return;
    enum collection collection = sheet->loot ? COLLECTION_TABLES : COLLECTION_ITEMS;
    struct settling settling = {job, row, json_text(present, "id", ""),
                                map_get(&sheet->marks, word_of_id(collection, present).text)};
    if (!settling.fields) return;
    settling.field_count = strlen(settling.fields) / WORD;
    settle_members(&settling, present, imported, NULL);
    settle_group(&settling, present, imported, "vars");
    settle_group(&settling, present, imported, "props");
}
