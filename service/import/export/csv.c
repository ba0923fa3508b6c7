/* Writes items or loot tables as CSV that a spreadsheet can open and save without changing a value.
 */
#include "import/export/export.h"
#include "import/sheet/sheet.h"

#include <csv.h>

enum { VAR_COLUMNS_MAX = 200 };

typedef VEC(const char *) name_vec;

struct csv_export {
    struct buffer *out, cell;
    char separator;
    bool loot;
    VEC(const cJSON *) objects; /* The items, or the rows of every table. */
    VEC(const struct sheet_field *) fields;
    name_vec vars, props;
    size_t props_left_out;
};

static bool can_be_header(const char *name) {
    return !spelling_padded(name) && !strchr(name, '\r') && strlen(name) <= IMPORT_NAME_BYTES_MAX;
}

/* Lists the names in any object's `group` that can head a column. Returns how many there are in
 * all. */
static size_t list_names(const struct csv_export *export, const char *group, name_vec *names) {
    struct map seen = {0};
    EACH(const cJSON *, object, export->objects) {
        JSON_EACH(member, json_get(*object, group)) {
            const char *name = member->string;
            if (map_get(&seen, name)) continue;
            map_put(&seen, name, (void *)member);
            if (can_be_header(name)) VEC_PUSH(*names, name);
        }
    }
    LIST_SORT(*names, text_compare_pointed);
    size_t count = seen.count;
    map_free(&seen);
    return count;
}

static bool is_used(const struct csv_export *export, const struct sheet_field *field) {
    EACH(const cJSON *, object, export->objects)
        if (sheet_field_in(*object, field)) return true;
    return false;
}

static void choose_columns(struct csv_export *export) {
    bool many_vars = list_names(export, "vars", &export->vars) > VAR_COLUMNS_MAX;
    if (many_vars) export->vars.count = 0;
    sheet_field_list fields = export->loot ? table_fields : item_fields;
    EACH(const struct sheet_field, field, fields) {
        if (field->exported == EXPORTED_ALWAYS ||
            (field->exported == EXPORTED_IF_USED && is_used(export, field)) ||
            (field->exported == EXPORTED_FOR_VARS && many_vars))
            VEC_PUSH(export->fields, field);
    }
    size_t props = list_names(export, "props", &export->props);
    size_t room = SHEET_COLUMNS_MAX - export->fields.count - export->vars.count;
    export->props.count = MIN(export->props.count, room);
    export->props_left_out = props - export->props.count;
}

/* Either separator gets quotes, in case Excel is set up for the other: half a cell could be a
 * formula. */
static void end_cell(struct csv_export *export) {
    const char *text = buffer_text(&export->cell);
    size_t size = export->cell.size, room = 2 * size + 2;
    if (strpbrk(text, "\",;\t\r\n"))
        export->out->size += csv_write(buffer_reserve(export->out, room), room, text, size);
    else
        buffer_add(export->out, text, size);
    buffer_add_byte(export->out, export->separator);
    export->cell.size = 0;
}

static void end_row(struct csv_export *export) {
    export->out->size--;
    buffer_add_text(export->out, "\r\n");
}

static void write_headers(struct csv_export *export) {
    choose_columns(export);
    buffer_add_text(export->out, "\uFEFF");
    EACH(const struct sheet_field *, field, export->fields) {
        buffer_add_text(&export->cell, (*field)->name);
        end_cell(export);
    }
    EACH(const char *, name, export->vars) {
        buffer_format(&export->cell, VAR_PREFIX "%s", *name);
        end_cell(export);
    }
    EACH(const char *, name, export->props) {
        buffer_format(&export->cell, PROP_PREFIX "%s", *name);
        end_cell(export);
    }
    end_row(export);
}

/* A list of ids as a|b, or an object of them as a:x|b:y. */
static void write_joined(struct buffer *cell, const cJSON *ids) {
    struct buffer joined = {0};
    JSON_EACH(id, ids) {
        if (joined.size) buffer_add_byte(&joined, '|');
        if (cJSON_IsObject(ids)) buffer_format(&joined, "%s:", id->string);
        buffer_add_text(&joined, id->valuestring);
    }
    cJSON *text = cJSON_CreateString(buffer_text(&joined));
    if (joined.size) cell_write(cell, text, true, false);
    cJSON_Delete(text);
    buffer_free(&joined);
}

static void write_field(struct csv_export *export, const cJSON *object,
                        const struct sheet_field *field) {
    const cJSON *value = sheet_field_in(object, field);
    bool decimal_comma = export->separator == ';';
    if (field->kind == SHEET_TAGS || field->kind == SHEET_PAIRS)
        write_joined(&export->cell, value);
    else if (field->kind == SHEET_AMOUNT)
        amount_write(&export->cell, value, decimal_comma);
    else if (field->kind != SHEET_REFERENCE)
        cell_write(&export->cell, value, true, decimal_comma);
    else if (object && !value && text_equal(field->member, "item") && !json_get(object, "table"))
        buffer_add_text(&export->cell, REFERENCE_TO_NOTHING);
    else
        reference_write(&export->cell, value);
    end_cell(export);
}

static void write_named(struct csv_export *export, const cJSON *group, name_vec names) {
    bool decimal_comma = export->separator == ';';
    EACH(const char *, name, names) {
        if (export->loot)
            amount_write(&export->cell, json_get(group, *name), decimal_comma);
        else
            cell_write(&export->cell, json_get(group, *name), false, decimal_comma);
        end_cell(export);
    }
}

/* `object` is an item, a row of `table`, or NULL for a table that has none. */
static void write_row(struct csv_export *export, const cJSON *object, const cJSON *table) {
    bool first = object == json_first(json_get(table, "rows"));
    EACH(const struct sheet_field *, it, export->fields) {
        const struct sheet_field *field = *it;
        const cJSON *of_table = first || field->kind == SHEET_KEY ? table : NULL;
        write_field(export, field->of_table ? of_table : object, field);
    }
    write_named(export, json_get(object, "vars"), export->vars);
    write_named(export, json_get(object, "props"), export->props);
    end_row(export);
}

static void export_free(struct csv_export *export) {
    buffer_free(&export->cell);
    VEC_FREE(export->objects);
    VEC_FREE(export->fields);
    VEC_FREE(export->vars);
    VEC_FREE(export->props);
}

void export_items_csv(struct buffer *out, const cJSON *pack, char separator) {
    struct csv_export export = {.out = out, .separator = separator};
    JSON_EACH(item, json_get(pack, "items")) VEC_PUSH(export.objects, item);
    write_headers(&export);
    EACH(const cJSON *, item, export.objects) write_row(&export, *item, NULL);
    /* A comment, which an import skips. It has no separator, and no name that could hold one. */
    if (export.props_left_out)
        buffer_format(
            out,
            "# Props with no column in this sheet: %zu. A sheet holds %d columns and not "
            "every name can head one. Importing it leaves those props as they are. The JSON "
            "export has them all.\r\n",
            export.props_left_out, SHEET_COLUMNS_MAX);
    export_free(&export);
}

void export_tables_csv(struct buffer *out, const cJSON *pack, char separator) {
    struct csv_export export = {.out = out, .separator = separator, .loot = true};
    JSON_EACH(table, json_get(pack, "tables"))
        JSON_EACH(row, json_get(table, "rows")) VEC_PUSH(export.objects, row);
    write_headers(&export);
    JSON_EACH(table, json_get(pack, "tables")) {
        JSON_EACH(row, json_get(table, "rows")) write_row(&export, row, table);
        if (!json_first(json_get(table, "rows"))) write_row(&export, NULL, table);
    }
    export_free(&export);
}
