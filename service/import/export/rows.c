/* Chooses the columns of an exported sheet, and spells each cell so that it imports the same. */
#include "import/export/rows.h"

#include "import/marks.h"

enum { VAR_COLUMNS_MAX = 200 };

typedef VEC(const char *) name_vec;

struct sheet_export {
    struct row_writer *writer;
    struct buffer cell;
    struct buffer mark; /* Every row of a table has the table's, since any may be deleted. */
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
static size_t list_names(const struct sheet_export *export, const char *group, name_vec *names) {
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

static bool is_used(const struct sheet_export *export, const struct sheet_field *field) {
    EACH(const cJSON *, object, export->objects)
        if (sheet_field_in(*object, field)) return true;
    return false;
}

static void choose_columns(struct sheet_export *export) {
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
    size_t room = SHEET_COLUMNS_MAX - export->fields.count - export->vars.count - 1; /* The mark. */
    export->props.count = MIN(export->props.count, room);
    export->props_left_out = props - export->props.count;
}

static void end_cell(struct sheet_export *export, const cJSON *value) {
    export->writer->add_cell(export->writer, buffer_text(&export->cell), value);
    export->cell.size = 0;
}

static void write_headers(struct sheet_export *export) {
    choose_columns(export);
    EACH(const struct sheet_field *, field, export->fields) {
        buffer_add_text(&export->cell, (*field)->name);
        end_cell(export, NULL);
    }
    EACH(const char *, name, export->vars) {
        buffer_format(&export->cell, VAR_PREFIX "%s", *name);
        end_cell(export, NULL);
    }
    EACH(const char *, name, export->props) {
        buffer_format(&export->cell, PROP_PREFIX "%s", *name);
        end_cell(export, NULL);
    }
    buffer_add_text(&export->cell, MARK_HEADER);
    end_cell(export, NULL);
    export->writer->end_row(export->writer);
}

/* A list of ids as a|b, or an object of them as a:x|b:y. */
static void write_joined(struct buffer *cell, const cJSON *ids, enum cell_style style) {
    struct buffer joined = {0};
    JSON_EACH(id, ids) {
        if (joined.size) buffer_add_byte(&joined, '|');
        if (cJSON_IsObject(ids)) buffer_format(&joined, "%s:", id->string);
        buffer_add_text(&joined, id->valuestring);
    }
    cJSON *text = cJSON_CreateString(buffer_text(&joined));
    if (joined.size) cell_write(cell, text, true, style);
    cJSON_Delete(text);
    buffer_free(&joined);
}

static void write_field(struct sheet_export *export, const cJSON *object,
                        const struct sheet_field *field) {
    const cJSON *value = sheet_field_in(object, field);
    enum cell_style style = export->writer->style;
    if (field->kind == SHEET_TAGS || field->kind == SHEET_PAIRS)
        write_joined(&export->cell, value, style);
    else if (field->kind == SHEET_AMOUNT)
        amount_write(&export->cell, value, style);
    else if (field->kind != SHEET_REFERENCE)
        cell_write(&export->cell, value, true, style);
    else if (object && !value && text_equal(field->member, "item") && !json_get(object, "table"))
        buffer_add_text(&export->cell, REFERENCE_TO_NOTHING);
    else
        reference_write(&export->cell, value, style);
    end_cell(export, value);
}

static void write_named(struct sheet_export *export, const cJSON *group, name_vec names) {
    enum cell_style style = export->writer->style;
    EACH(const char *, name, names) {
        const cJSON *value = json_get(group, *name);
        if (export->loot)
            amount_write(&export->cell, value, style);
        else
            cell_write(&export->cell, value, false, style);
        end_cell(export, value);
    }
}

/* `object` is an item, a row of `table`, or NULL for a table that has none. */
static void write_row(struct sheet_export *export, const cJSON *object, const cJSON *table) {
    bool first = object == json_first(json_get(table, "rows"));
    EACH(const struct sheet_field *, it, export->fields) {
        const struct sheet_field *field = *it;
        const cJSON *of_table = first || field->kind == SHEET_KEY ? table : NULL;
        write_field(export, field->of_table ? of_table : object, field);
    }
    write_named(export, json_get(object, "vars"), export->vars);
    write_named(export, json_get(object, "props"), export->props);
    if (!table || first) {
        export->mark.size = 0;
        mark_write(&export->mark, table ? COLLECTION_TABLES : COLLECTION_ITEMS,
                   table ? table : object);
    }
    buffer_add_text(&export->cell, buffer_text(&export->mark));
    end_cell(export, NULL);
    export->writer->end_row(export->writer);
}

static void export_free(struct sheet_export *export) {
    buffer_free(&export->cell);
    buffer_free(&export->mark);
    VEC_FREE(export->objects);
    VEC_FREE(export->fields);
    VEC_FREE(export->vars);
    VEC_FREE(export->props);
}

void rows_write_items(struct row_writer *writer, const cJSON *pack) {
    struct sheet_export export = {.writer = writer};
    JSON_EACH(item, json_get(pack, "items")) VEC_PUSH(export.objects, item);
    write_headers(&export);
    EACH(const cJSON *, item, export.objects) write_row(&export, *item, NULL);
    /* A comment, which an import skips. It has no separator, and no name that could hold one. */
    if (export.props_left_out) {
        buffer_format(
            &export.cell,
            "# Props with no column in this sheet: %zu. A sheet holds %d columns and not "
            "every name can head one. Importing it leaves those props as they are. The JSON "
            "export has them all.",
            export.props_left_out, SHEET_COLUMNS_MAX);
        end_cell(&export, NULL);
        writer->end_row(writer);
    }
    export_free(&export);
}

void rows_write_tables(struct row_writer *writer, const cJSON *pack) {
    struct sheet_export export = {.writer = writer, .loot = true};
    JSON_EACH(table, json_get(pack, "tables"))
        JSON_EACH(row, json_get(table, "rows")) VEC_PUSH(export.objects, row);
    write_headers(&export);
    JSON_EACH(table, json_get(pack, "tables")) {
        JSON_EACH(row, json_get(table, "rows")) write_row(&export, row, table);
        if (!json_first(json_get(table, "rows"))) write_row(&export, NULL, table);
    }
    export_free(&export);
}
