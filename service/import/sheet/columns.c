/* Decides which field of an item each column holds, from the options or else from its header. */
#include "import/sheet/sheet.h"

#include <limits.h>

#define PROP_PREFIX "props."
#define NAME_HEADERS "name itemname item displayname title"

enum { SAMPLE_BYTES_MAX = 120 };

static const struct item_field fields[] = {
    {"id", "id", ITEM_FIELD_KEY, "rowname id itemid key itemkey identifier slug code sku", 0},
    {"name", "name", ITEM_FIELD_TEXT, "displayname name itemname title label item nom nombre", 0},
    {"type", "type", ITEM_FIELD_TYPE, "type itemtype category itemcategory kind typ tipo", 0},
    {"description", "description", ITEM_FIELD_TEXT,
     "description itemdescription desc tooltip beschreibung", 0},
    {"icon", "icon", ITEM_FIELD_TEXT, "icon itemicon", 0},
    {"weight_kg", "weight_kg", ITEM_FIELD_WEIGHT,
     "weightkg weightinkg masskg weight itemweight mass kg gewicht poids peso", 1},
    {"weight_g", "weight_kg", ITEM_FIELD_WEIGHT, "weightg weightgrams weightingrams massg grams",
     0.001},
    {"weight_lb", "weight_kg", ITEM_FIELD_WEIGHT, "weightlb weightlbs weightpounds lb lbs",
     0.45359237},
    {"value", "value", ITEM_FIELD_NUMBER,
     "value itemvalue basevalue price baseprice cost worth wert valeur valor preis prix precio", 0},
    {"stack", "stack", ITEM_FIELD_COUNT,
     "stack maxstacksize maxstack stacksize stacklimit stackmax maxstackcount maxstacks", 0},
    {"charges", "charges", ITEM_FIELD_COUNT, "charges maxcharges uses maxuses", 0},
    {"tags", "tags", ITEM_FIELD_TAGS, "tags gameplaytags itemtags tag", 0},
    {"held_effect", "held_effect", ITEM_FIELD_TEXT, "heldeffect", 0},
    {"carried_effect", "carried_effect", ITEM_FIELD_TEXT, "carriedeffect", 0},
    {"active_effect", "active_effect", ITEM_FIELD_TEXT, "activeeffect", 0},
    {"use", "use", ITEM_FIELD_JSON, "use", 0},
    {"ground", "ground", ITEM_FIELD_JSON, "ground", 0},
    {"archived", "archived", ITEM_FIELD_FLAG, "archived", 0},
};
const item_field_list item_fields = {fields, COUNT_OF(fields)};
static const struct item_field *const id_field = &fields[0], *const name_field = &fields[1],
                                      *const weight_field = &fields[5];

bool sheet_header_known(struct import_job *job, const char *header) {
    EACH(const struct item_field, field, item_fields)
        if (spelling_among(header, field->headers)) return true;
    return text_equal(header, "---") || json_get(json_get(job->options, "columns"), header);
}

static struct import_note note_at(struct import_job *job, const struct sheet *sheet,
                                  const struct sheet_column *column) {
    return AT(.row = sheet->header_row, .column = sheet_column_name(column),
              .option = arena_format(job->arena, "columns[%s]", column->key));
}

static void describe_columns(struct import_job *job, struct sheet *sheet) {
    EACH(struct sheet_column, column, sheet->columns) {
        bool unique = *column->header && *column->header != '#';
        EACH(const struct sheet_column, other, sheet->columns)
            unique &= other == column || !text_equal(other->header, column->header);
        ptrdiff_t position = column - sheet->columns.at + 1;
        column->key = unique ? column->header : arena_format(job->arena, "#%td", position);
    }
    EACH(const struct sheet_row, row, sheet->rows) {
        EACH(const struct sheet_cell, cell, row->cells) {
            if (cell->column >= sheet->columns.count) continue;
            struct sheet_column *column = &sheet->columns.at[cell->column];
            size_t count = 0;
            while (count < COUNT_OF(column->samples) && column->samples[count]) count++;
            if (count < COUNT_OF(column->samples)) column->samples[count] = cell;
        }
    }
}

static const char *prop_name(struct import_job *job, const struct sheet_column *column) {
    if (text_starts_with(column->header, PROP_PREFIX)) return column->header + strlen(PROP_PREFIX);
    return *column->header ? column->header
                           : arena_format(job->arena, "column_%s", column->key + 1);
}

static void map_to(struct import_job *job, struct sheet *sheet, struct sheet_column *column,
                   const char *target) {
    column->field = NULL;
    column->prop = text_equal(target, "props")             ? prop_name(job, column)
                   : text_starts_with(target, PROP_PREFIX) ? target + strlen(PROP_PREFIX)
                                                           : NULL;
    EACH(const struct item_field, field, item_fields)
        if (text_equal(field->name, target)) column->field = field;
    if (!column->field && !column->prop && !text_equal(target, "ignore"))
        job_error(
            job, note_at(job, sheet, column),
            "Items have no field %s. Use one such as weight_kg, or props, props.NAME or ignore.",
            job_quote(job, target));
}

static struct sheet_column *find_column(struct import_job *job, struct sheet *sheet,
                                        const char *key) {
    EACH(struct sheet_column, column, sheet->columns)
        if (text_equal(column->key, key)) return column;
    size_t position = *key == '#' ? strtoul(key + 1, NULL, 10) : 0;
    if (position && position <= sheet->columns.count) return &sheet->columns.at[position - 1];
    EACH(struct sheet_column, column, sheet->columns)
        if (*column->header && spelling_same(column->header, key)) return column;
    job_error(job, AT(.option = arena_format(job->arena, "columns[%s]", key)),
              "The sheet has no column %s.", job_quote(job, key));
    return NULL;
}

/* The columns whose meaning is still to be guessed. */
struct guesser {
    struct import_job *job;
    struct sheet *sheet;
    bool settled[SHEET_COLUMNS_MAX];
};

static const struct sheet_column *column_of(const struct sheet *sheet,
                                            const struct item_field *field) {
    EACH(const struct sheet_column, column, sheet->columns)
        if (column->field && text_equal(column->field->member, field->member)) return column;
    return NULL;
}

static void settle(struct guesser *guesser, size_t index, const struct item_field *field) {
    guesser->sheet->columns.at[index].field = field;
    guesser->settled[index] = true;
}

/* A studio's own "Use" column holds prose, not an item's `use`, and must not clear that. */
static bool samples_fit(const struct sheet_column *column, const struct item_field *field) {
    const struct sheet_cell *sample = column->samples[0];
    if (field->kind != ITEM_FIELD_JSON) return true;
    if (!sample) return text_equal(column->header, field->name);
    return sample->text ? *sample->text == '{' : cJSON_IsObject(sample->json);
}

/* Gives `field`, if it has no column yet, the one whose header comes first in `headers`. */
static void guess(struct guesser *guesser, const struct item_field *field, const char *headers) {
    struct sheet *sheet = guesser->sheet;
    if (column_of(sheet, field)) return;
    int best = INT_MAX, ranks[SHEET_COLUMNS_MAX];
    for (size_t i = 0; i < sheet->columns.count; i++) {
        const struct sheet_column *column = &sheet->columns.at[i];
        bool open = !guesser->settled[i] && samples_fit(column, field);
        ranks[i] = open ? spelling_rank(column->header, headers) : -1;
        if (ranks[i] >= 0) best = MIN(best, ranks[i]);
    }
    for (size_t i = 0; i < sheet->columns.count; i++)
        if (ranks[i] == best) settle(guesser, i, field);
}

/* "Price (gold)", if it is the only price. A weight's brackets hold a unit, which must be known. */
static void guess_ignoring_brackets(struct guesser *guesser, const struct item_field *field) {
    struct sheet *sheet = guesser->sheet;
    if (column_of(sheet, field) || field->kind == ITEM_FIELD_WEIGHT ||
        field->kind == ITEM_FIELD_JSON)
        return;
    size_t found = 0, count = 0;
    for (size_t i = 0; i < sheet->columns.count; i++) {
        const char *header = sheet->columns.at[i].header;
        const char *bare = spelling_trim(guesser->job->arena, header, strcspn(header, "(["));
        if (guesser->settled[i] || !spelling_among(bare, field->headers)) continue;
        found = i;
        count++;
    }
    if (count == 1) settle(guesser, found, field);
}

static bool counts_rows(const struct sheet_column *column) {
    for (size_t i = 0; i < COUNT_OF(column->samples); i++) {
        const char *text = column->samples[i] ? column->samples[i]->text : NULL;
        if (text && text[strspn(text, "0123456789")]) return false;
    }
    return true;
}

static void guess_key(struct guesser *guesser) {
    struct sheet *sheet = guesser->sheet;
    const struct sheet_column *first = sheet->columns.at;
    if (!first) return;
    bool unnamed = sheet->separator && !*first->header && first->samples[0];

    for (size_t i = 0; i < sheet->columns.count; i++) {
        const char *header = sheet->columns.at[i].header;
        bool dashes = text_equal(header, "---");
        if (dashes && !guesser->settled[i] && !column_of(sheet, id_field))
            settle(guesser, i, id_field);
        sheet->unreal |= dashes;
    }

    bool open = !guesser->settled[0] && !column_of(sheet, id_field);
    /* Numbers under no header may be only a row count, as pandas and R write one. */
    if (open && (sheet->keyed || (unnamed && !counts_rows(first)))) settle(guesser, 0, id_field);
    guess(guesser, id_field, id_field->headers);
    if (open && unnamed && !column_of(sheet, id_field)) settle(guesser, 0, id_field);
    guess(guesser, id_field, NAME_HEADERS);

    const struct sheet_column *key = column_of(sheet, id_field);
    sheet->unreal |= key && (!*key->header || text_equal(key->header, "Name"));
}

/* An object keyed by id often has each id inside its item too. */
static bool repeats_keys(const struct sheet *sheet, size_t index) {
    if (!sheet->keyed || !spelling_among(sheet->columns.at[index].header, id_field->headers))
        return false;
    EACH(const struct sheet_row, row, sheet->rows) {
        const struct sheet_cell *cell = sheet_cell_at(row, index);
        const char *key = row->cells.at[0].text;
        if (!cell || text_equal(cell->text, key)) continue;
        if (!key || !cJSON_IsNumber(cell->json) || cell->json->valuedouble != strtod(key, NULL))
            return false;
    }
    return true;
}

static void keep_as_prop(struct import_job *job, struct sheet *sheet, struct sheet_column *column) {
    column->prop = prop_name(job, column);
    if (!*column->header)
        job_warn(job, note_at(job, sheet, column),
                 "The column has no header, so it becomes props.%s.", column->prop);
    if (text_starts_with(column->header, PROP_PREFIX)) return;
    if (spelling_has_word(column->header, "weight mass") && !column_of(sheet, weight_field))
        job_warn(job, note_at(job, sheet, column),
                 "This goes into props. If it is the items' weight, map it to weight_kg, weight_g "
                 "or weight_lb.");
    EACH(const struct item_field, field, item_fields) {
        const struct sheet_column *winner = column_of(sheet, field);
        if (winner && spelling_among(column->header, field->headers))
            job_warn(job, note_at(job, sheet, column),
                     "%s is the %s, so this column goes into props.",
                     job_quote(job, sheet_column_name(winner)), field->member);
    }
}

static void guess_columns(struct guesser *guesser) {
    struct import_job *job = guesser->job;
    struct sheet *sheet = guesser->sheet;
    guess_key(guesser);
    EACH(const struct item_field, field, item_fields) guess(guesser, field, field->headers);
    const char *language = spelling_fold(job->arena, json_text(job->options, "language", "en"));
    guess(guesser, name_field,
          arena_format(job->arena, "displayname%s name%s", language, language));
    EACH(const struct item_field, field, item_fields) guess_ignoring_brackets(guesser, field);

    for (size_t i = 0; i < sheet->columns.count; i++) {
        struct sheet_column *column = &sheet->columns.at[i];
        bool empty = !*column->header && !column->samples[0];
        if (!guesser->settled[i] && !empty && !repeats_keys(sheet, i))
            keep_as_prop(job, sheet, column);
    }
}

/* JSON rows may each spell a field their own way, so there only a row with both is wrong. */
static bool clash(const struct sheet *sheet, size_t left, size_t right) {
    const struct sheet_column *a = &sheet->columns.at[left], *b = &sheet->columns.at[right];
    bool same = a->field && b->field ? text_equal(a->field->member, b->field->member)
                                     : a->prop && text_equal(a->prop, b->prop);
    if (!same || sheet->separator) return same;
    EACH(const struct sheet_row, row, sheet->rows)
        if (sheet_cell_at(row, left) && sheet_cell_at(row, right)) return true;
    return false;
}

static void check_columns(struct import_job *job, struct sheet *sheet) {
    for (size_t right = 0; right < sheet->columns.count; right++) {
        const struct sheet_column *column = &sheet->columns.at[right];
        if (column->prop && strlen(column->prop) > IMPORT_NAME_BYTES_MAX)
            job_error(job, note_at(job, sheet, column), "A prop's name may have %d bytes.",
                      IMPORT_NAME_BYTES_MAX);
        size_t left = 0;
        while (left < right && !clash(sheet, left, right)) left++;
        if (left < right)
            job_error(job, note_at(job, sheet, column),
                      "Columns %zu and %zu both give %s. Rename or ignore one.", left + 1,
                      right + 1,
                      job_quote(job, column->field ? column->field->member : column->prop));
    }
    if (column_of(sheet, id_field) || !sheet->columns.count) return;
    job_error(
        job, AT(.row = sheet->header_row, .option = "columns"),
        "No column holds the items' ids. Call one \"Id\", or map one with columns[HEADER]=id.");
}

static void report_column(struct import_job *job, const struct sheet_column *column, cJSON *entry) {
    cJSON_AddStringToObject(entry, "key", column->key);
    cJSON_AddStringToObject(entry, "header", column->header);
    const char *target = column->field ? column->field->name : column->prop ? "props" : "ignore";
    if (column->prop && !text_equal(column->prop, prop_name(job, column)))
        target = arena_format(job->arena, PROP_PREFIX "%s", column->prop);
    cJSON_AddStringToObject(entry, "field", target);

    cJSON *samples = tree_array(entry, "samples");
    for (size_t i = 0; i < COUNT_OF(column->samples) && column->samples[i]; i++) {
        char *json = json_print(column->samples[i]->json), sample[SAMPLE_BYTES_MAX];
        text_copy(sample, sizeof sample,
                  column->samples[i]->text ? column->samples[i]->text : json);
        cJSON_AddItemToArray(samples, cJSON_CreateString(sample));
        free(json);
    }
}

void sheet_map_columns(struct import_job *job, struct sheet *sheet) {
    describe_columns(job, sheet);
    struct guesser guesser = {.job = job, .sheet = sheet};
    JSON_EACH(choice, json_get(job->options, "columns")) {
        struct sheet_column *column = find_column(job, sheet, choice->string);
        if (!column) continue;
        map_to(job, sheet, column, choice->valuestring);
        guesser.settled[column - sheet->columns.at] = true;
    }
    guess_columns(&guesser);
    check_columns(job, sheet);

    cJSON *columns = tree_array(job->report, "columns"),
          *targets = tree_array(job->report, "fields");
    EACH(const struct sheet_column, column, sheet->columns)
        report_column(job, column, tree_append(columns));
    EACH(const struct item_field, field, item_fields)
        cJSON_AddItemToArray(targets, cJSON_CreateString(field->name));
    cJSON_AddItemToArray(targets, cJSON_CreateString("props"));
    cJSON_AddItemToArray(targets, cJSON_CreateString("ignore"));
}
