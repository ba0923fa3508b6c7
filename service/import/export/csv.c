/* Writes the items as CSV that a spreadsheet can open and save without changing a value. */
#include "import/export/export.h"
#include "import/sheet/sheet.h"

#include <csv.h>

struct csv_export {
    struct buffer *out, cell;
    char separator;
    VEC(const char *) props;
    size_t props_left_out;
};

static bool can_be_header(const char *name) {
    return !spelling_padded(name) && !strchr(name, '\r') && strlen(name) <= IMPORT_NAME_BYTES_MAX;
}

static bool is_exported(const struct item_field *field) {
    return text_equal(field->name, field->member);
}

static void choose_props(struct csv_export *export, const cJSON *items) {
    struct map seen = {0};
    JSON_EACH(item, items) {
        JSON_EACH(prop, json_get(item, "props")) {
            const char *name = prop->string;
            if (map_get(&seen, name)) continue;
            map_put(&seen, name, (void *)prop);
            if (can_be_header(name)) VEC_PUSH(export->props, name);
        }
    }
    LIST_SORT(export->props, text_compare_pointed);

    size_t room = SHEET_COLUMNS_MAX;
    EACH(const struct item_field, field, item_fields) room -= is_exported(field);
    export->props.count = MIN(export->props.count, room);
    export->props_left_out = seen.count - export->props.count;
    map_free(&seen);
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

static void write_tags(struct buffer *cell, const cJSON *tags) {
    struct buffer joined = {0};
    JSON_EACH(tag, tags) buffer_format(&joined, "%s%s", joined.size ? "|" : "", tag->valuestring);
    cJSON *text = cJSON_CreateString(buffer_text(&joined));
    if (joined.size) cell_write(cell, text, true, false);
    cJSON_Delete(text);
    buffer_free(&joined);
}

static void write_item(struct csv_export *export, const cJSON *item) {
    bool decimal_comma = export->separator == ';';
    EACH(const struct item_field, field, item_fields) {
        if (!is_exported(field)) continue;
        const cJSON *value = json_get(item, field->member);
        if (field->kind == ITEM_FIELD_TAGS)
            write_tags(&export->cell, value);
        else
            cell_write(&export->cell, value, true, decimal_comma);
        end_cell(export);
    }
    const cJSON *props = json_get(item, "props");
    EACH(const char *, name, export->props) {
        cell_write(&export->cell, json_get(props, *name), false, decimal_comma);
        end_cell(export);
    }
    end_row(export);
}

void export_items_csv(struct buffer *out, const cJSON *pack, char separator) {
    struct csv_export export = {.out = out, .separator = separator};
    const cJSON *items = json_get(pack, "items");
    choose_props(&export, items);

    buffer_add_text(out, "\uFEFF");
    EACH(const struct item_field, field, item_fields) {
        if (!is_exported(field)) continue;
        buffer_add_text(&export.cell, field->name);
        end_cell(&export);
    }
    EACH(const char *, name, export.props) {
        buffer_format(&export.cell, "props.%s", *name);
        end_cell(&export);
    }
    end_row(&export);
    JSON_EACH(item, items) write_item(&export, item);
    /* A comment, which an import skips. It has no separator, and no name that could hold one. */
    if (export.props_left_out)
        buffer_format(
            out,
            "# Props with no column in this sheet: %zu. A sheet holds %d columns and not "
            "every name can head one. Importing it leaves those props as they are. The JSON "
            "export has them all.\r\n",
            export.props_left_out, SHEET_COLUMNS_MAX);
    buffer_free(&export.cell);
    VEC_FREE(export.props);
}
