#include "unit/import/importing.h"

#include "base/hash.h"
#include "base/text.h"
#include "content/pack.h"
#include "import/archive.h"
#include "json/schema.h"
#include "json/tree.h"

#include <csv.h>

static void assert_changes_nothing(const cJSON *present, const struct buffer *file) {
    cJSON *after = cJSON_Duplicate(present, true);
    merge_import(after, import_bytes(file->bytes, file->size, NULL, present));
    assert_json_equal(pack_diff(present, after), "{}");
    cJSON_Delete(after);
}

static void check_cell(void *bytes, size_t size, __attribute__((unused)) void *context) {
    const char *text = bytes;
    if (!size || !strchr("=+-@\t\r", *text)) return;
    if (*text != '-' || size < 2 || strspn(text, "0123456789.,e+-") != size ||
        strchr("+-", text[1]))
        fail_msg("A spreadsheet would run %s", text);
}

static void assert_no_formula(const struct buffer *file, char separator) {
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_APPEND_NULL);
    csv_set_delim(&parser, (unsigned char)separator);
    assert_int_equal(csv_parse(&parser, file->bytes, file->size, check_cell, NULL, NULL),
                     file->size);
    csv_free(&parser);
}

static void assert_gives_alone(const cJSON *pack, const struct buffer *file) {
    cJSON *alone = take_pack(import_bytes(file->bytes, file->size, NULL, NULL));
    assert_json_equal(pack_diff(pack, alone), "{}");
    cJSON_Delete(alone);
}

/* `exact` also asks that each file alone, with nothing present, gives the same items. */
static void assert_round_trip(const cJSON *pack, bool exact) {
    struct buffer files[3] = {0};
    for (size_t i = 0; i < 2; i++) {
        export_items_csv(&files[i], pack, ",;"[i]);
        assert_no_formula(&files[i], ",;"[i]);
    }
    export_items_xlsx(&files[2], pack);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_changes_nothing(pack, &files[i]);
        if (exact) assert_gives_alone(pack, &files[i]);
        buffer_free(&files[i]);
    }
}

static bool add_piece(const char *bytes, size_t size, void *buffer) {
    buffer_add(buffer, bytes, size);
    return true;
}

TEST(a_workbook_stores_text_as_text_and_numbers_as_numbers) {
    cJSON *pack = quoted_json("{'format': 1, 'items': [{'id': '007', 'name': '=1<2', 'value': -2.5,"
                              " 'archived': true, 'props': {'n': '12'}}]}");
    struct buffer file = {0}, xml = {0};
    export_items_xlsx(&file, pack);
    struct archive *archive = archive_open(NULL, file.bytes, file.size);
    size_t part;
    assert_true(archive_find(archive, "xl/worksheets/sheet1.xml", &part));
    assert_true(archive_read(archive, part, add_piece, &xml));
#define TEXT(place, text)                                                                          \
    "<c r=\"" place "\" s=\"1\" t=\"inlineStr\"><is><t xml:space=\"preserve\">" text "</t></is></" \
    "c>"
    *strstr(buffer_text(&xml), "<c r=\"R2\"") = '\0'; /* The mark. */
    assert_string_equal(strstr(buffer_text(&xml), "<row r=\"2\">"),
                        "<row r=\"2\">" TEXT("A2", "007")
                            TEXT("B2", "=1&lt;2") "<c r=\"G2\"><v>-2.5</v></c><c r=\"P2\" "
                                                  "t=\"b\"><v>1</v></c>" TEXT("Q2", "'12"));
    archive_close(archive);
    buffer_free(&xml);
    buffer_free(&file);
    cJSON_Delete(pack);
}

TEST(a_workbook_holds_what_csv_cannot) {
    cJSON *pack = quoted_json(
        "{'format': 1, 'items': [{'id': 'a', 'name': ' A\\u00A0', 'value': 0.30000000000000004,"
        " 'description': 'x\\r\\ny\\r_x000D_\\u0001\\uFFFF]]>\\n', 'props': {'pad': ' ',"
        " 'big': 9007199254740991, 'huge': 12345678901234568, 'tiny': 1.2345678901234567e-20}}]}");
    struct buffer file = {0};
    export_items_xlsx(&file, pack);
    assert_gives_alone(pack, &file);
    assert_changes_nothing(pack, &file);
    buffer_free(&file);
    cJSON_Delete(pack);
}

TEST(csv_is_what_excel_needs) {
    cJSON *pack = quoted_json(
        "{'format': 1, 'items': [{'id': '007', 'name': '=1+1', 'description': 'Épée; \\\"a\\\"',"
        " 'weight_kg': 1.234, 'value': -2.5, 'tags': ['A', 'B'], 'props': {'n': '12'}}]}");
    struct buffer file = {0};
    export_items_csv(&file, pack, ';');
    assert_string_equal(
        buffer_text(&file),
        "\uFEFFid;name;type;description;icon;weight_kg;value;stack;charges;tags;held_effect;"
        "carried_effect;active_effect;use;ground;archived;props.n;latch_mark\r\n"
        "'007;'=1+1;;\"Épée; \"\"a\"\"\";;\"1,2340\";\"-2,5\";;;A|B;;;;;;;'12;"
        /* Sheets are kept, so this spelling must never change. */
        "ONiOtqwcRWUUvQKZTlvbNDdoWDwBCcfKcxyPdIfVdSdGtSlOjxAFjNbl\r\n");
    assert_round_trip(pack, true);
    buffer_free(&file);
    cJSON_Delete(pack);
}

TEST(importing_the_stations_exports_changes_nothing) {
    cJSON *station = json_file("schema/examples/station.json");
    assert_round_trip(station, false);
    struct buffer file = {0};
    export_pack(&file, station, NULL, 0);
    assert_changes_nothing(station, &file);
    buffer_free(&file);
    cJSON_Delete(station);
}

TEST(what_a_cell_cannot_hold_is_left_as_it_is) {
    cJSON *pack = quoted_json("{'format': 1, 'items': [{'id': 'a', 'name': 'A  ', 'description': "
                              "'x\\r\\ny\\rz\\n', 'type': 'Tool',"
                              " 'tags': [], 'props': {}}, {'id': 'b', 'props': {'big': "
                              "9007199254740991, ' odd ': 1, 'pad': ' '}}]}");
    assert_round_trip(pack, false);
    cJSON_Delete(pack);
}

TEST(props_with_no_column_are_told_of) {
    cJSON *pack = quoted_json("{'format': 1, 'items': [{'id': 'a', 'props': {}}]}");
    cJSON *props = json_get(json_get(pack, "items")->child, "props");
    for (int count = 1; count <= 484; count++) {
        char name[8];
        text_format(name, sizeof name, "p%d", count);
        cJSON_AddNumberToObject(props, name, count);
        if (count == 483) assert_round_trip(pack, true);
    }
    cJSON_AddNumberToObject(props, " padded", 1);
    assert_round_trip(pack, false);

    struct buffer file = {0};
    export_items_csv(&file, pack, ',');
    assert_non_null(strstr(buffer_text(&file), "\r\n# Props with no column in this sheet: 2. "));
    buffer_free(&file);
    cJSON_Delete(pack);
}

static cJSON *awkward_text(uint64_t *seed) {
    static const char *const pieces[] = {
        "=",       "+",   "-",    "@",    "'",    "\"", ",",
        ";",       "#",   "0",    "1",    "234",  ".",  "é",
        "🗝️", "a b", "a\nb", "None", "true", "(",  ")",
        "A=1",     "[",   "]",    "{}",   "E5",   "/",  "INVTEXT(\"x\")",
        "#N/A",    "|",   "\\"};
    struct buffer text = {0};
    *seed = hash_integer(*seed, 1);
    for (uint64_t count = *seed % 5; count > 0; count--) {
        *seed = hash_integer(*seed, 1);
        buffer_add_text(&text, pieces[*seed % COUNT_OF(pieces)]);
    }
    cJSON *value = cJSON_CreateString(buffer_text(&text));
    buffer_free(&text);
    return value;
}

TEST(any_text_and_number_survives_a_sheet) {
    uint64_t seed = 1;
    cJSON *pack = pack_empty(), *items = cJSON_AddArrayToObject(pack, "items");
    for (int i = 0; i < 4000; i++) {
        cJSON *item = quoted_json("{'id': '%0*d', 'weight_kg': %d.%03d, 'value': %de%d, 'props': "
                                  "{'none': null, 'n': -%d.125, 'list': ['=1', 0.5]}}",
                                  i % 7, i, i % 100, i % 1000, i - 2000, i % 16 - 8, i);
        cJSON_AddItemToObject(item, "name", awkward_text(&seed));
        cJSON_AddItemToObject(json_get(item, "props"), "text", awkward_text(&seed));
        cJSON *vars = quoted_json("{'n': %d.%03d}", i - 2000, i % 1000);
        cJSON_AddItemToObject(vars, "text", awkward_text(&seed));
        cJSON_AddItemToObject(item, "vars", vars);
        cJSON_AddItemToArray(items, item);
    }
    assert_round_trip(pack, true);
    cJSON_Delete(pack);
}

TEST(a_pack_is_ordered_whatever_order_it_was_saved_in) {
    static const char *const orders[] = {
        "{'items': [{'value': 1, 'tags': ['Z', 'A'], 'id': 'b'}, {'props': {'y': 1, 'x': []}, "
        "'name': 'É', 'id': 'a'}], 'format': 1}",
        "{'format': 1, 'items': [{'id': 'a', 'name': 'É', 'props': {'x': [], 'y': 1}}, {'id': 'b', "
        "'tags': ['Z', 'A'], 'value': 1.0}]}",
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        cJSON *pack = quoted_json("%s", orders[i]);
        struct buffer file = {0};
        export_pack(&file, pack, NULL, 0);
        assert_string_equal(buffer_text(&file), "{\n"
                                                "  \"format\": 1,\n"
                                                "  \"items\": [\n"
                                                "    {\n"
                                                "      \"id\": \"a\",\n"
                                                "      \"name\": \"É\",\n"
                                                "      \"props\": {\"x\": [], \"y\": 1}\n"
                                                "    },\n"
                                                "    {\n"
                                                "      \"id\": \"b\",\n"
                                                "      \"tags\": [\"Z\", \"A\"],\n"
                                                "      \"value\": 1\n"
                                                "    }\n"
                                                "  ]\n"
                                                "}\n");
        buffer_free(&file);
        cJSON_Delete(pack);
    }
}

TEST(icons_travel_with_a_pack) {
    cJSON *pack = pack_empty();
    struct buffer file = {0};
    export_pack(&file, pack, &(struct icon_file){"lamp", "image/png", "\x89PNG\0", 5}, 1);
    struct import *import = import_bytes(file.bytes, file.size, NULL, NULL);
    assert_int_equal(import->icons.count, 1);
    assert_string_equal(import->icons.at[0].id, "lamp");
    assert_string_equal(import->icons.at[0].media_type, "image/png");
    assert_int_equal(import->icons.at[0].size, 5);
    assert_memory_equal(import->icons.at[0].bytes, "\x89PNG\0", 5);
    assert_json_equal(take_pack(import), "{'format': 1}");
    buffer_free(&file);
    cJSON_Delete(pack);
}

TEST(a_pack_loads_with_a_byte_order_mark_or_in_utf_16) {
    static const uint16_t wide[] =
        u"\uFEFF{\"format\": 1, \"items\": [{\"id\": \"a\", \"name\": \"É🗝\"}]}";
    static const char marked[] =
        "\uFEFF{\"format\": 1, \"items\": [{\"id\": \"a\", \"name\": \"É🗝\"}]}";
    const char *expected = "{'format': 1, 'items': [{'id': 'a', 'name': 'É🗝'}]}";
    assert_json_equal(take_pack(import_text(marked, NULL, NULL)), expected);
    assert_json_equal(take_pack(import_bytes(wide, sizeof wide - 2, NULL, NULL)), expected);
    assert_json_equal(import_parse_json(marked, sizeof marked - 1, SIZE_MAX, NULL), expected);
    assert_json_equal(import_parse_json(wide + 1, sizeof wide - 4, SIZE_MAX, NULL), expected);
    assert_null(import_parse_json("\"\xE9\"", 3, SIZE_MAX, NULL));
}

TEST(a_packs_faults_are_named_by_id) {
    cJSON *station = json_file("schema/examples/station.json");
    assert_refused(
        import_text("{\"format\": 1, \"items\": [{\"id\": \"a\", \"held_effect\": \"glow\"}]}",
                    NULL, station),
        "items[a].held_effect", "glow");
    assert_refused(import_text("{\"format\": 1, \"items\": [{\"id\": \"a\"}, {\"id\": \"a\"}]}",
                               NULL, station),
                   "items[1].id", "used twice");
    assert_refused(import_text("{\"format\": 1, \"icons\": {\"a\": \"data:image/png;base64,!\"}}",
                               NULL, station),
                   "icons.a", "base64");
    cJSON_Delete(station);
}

TEST(every_field_of_an_item_survives_csv) {
    cJSON *pack = quoted_json(
        "{'format': 1, 'effects': [{'id': 'e'}], 'rules': {'sections': [{'id': 'head', 'slots': "
        "1}, {'id': 'back', 'slots': 1}]}, 'items': ["
        " {'id': 'a', 'name': 'A', 'type': 't', 'description': 'd', 'icon': 'box', 'weight_kg': 1,"
        "  'value': 2, 'stack': 1, 'charges': 3, 'tags': ['x'], 'held_effect': 'e',"
        "  'carried_effect': 'e', 'active_effect': 'e', 'use': {'toggle': true}, 'ground': {},"
        "  'vars': {'x': 1.5, 'code': '12', 'maker': ''}, 'show': ['x'], 'slots': 4,"
        "  'section_effects': {'head': 'e', 'back': 'e'}, 'archived': false, 'props': {'slots': 2},"
        "  'spoil': {'after_ms': 31536000000, 'into': 'b', 'actions': [{'type': 'cue', 'name': "
        "'c'}]}},"
        " {'id': 'b', 'sections': [{'id': 's', 'slots': 2}], 'spoil': {'after_ms': 1000}}]}");
    const cJSON *first = json_get(pack, "items")->child;
    JSON_EACH(field,
              json_get(schema_source(schema_find("content.schema.json#/$defs/item")), "properties"))
        if (!json_get(first, field->string) && !json_get(first->next, field->string))
            fail_msg("No item here has %s", field->string);

    assert_round_trip(pack, false);
    struct buffer file = {0};
    export_items_csv(&file, pack, ';');
    cJSON *without = tree_copy(pack);
    tree_set(without, "items", NULL);
    merge_import(without, import_bytes(file.bytes, file.size, NULL, without));
    assert_json_equal(pack_diff(pack, without), "{}");
    buffer_free(&file);
    cJSON_Delete(without);
    cJSON_Delete(pack);
}

TEST(more_variables_than_columns_survive_csv) {
    cJSON *pack = pack_empty();
    for (int i = 0; i < 600; i++)
        json_add(tree_array(pack, "items"), NULL,
                 quoted_json("{'id': 'i%d', 'vars': {'v%d': '1'}}", i, i));
    assert_round_trip(pack, true);
    cJSON_Delete(pack);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_workbook_stores_text_as_text_and_numbers_as_numbers),
        cmocka_unit_test(a_workbook_holds_what_csv_cannot),
        cmocka_unit_test(csv_is_what_excel_needs),
        cmocka_unit_test(importing_the_stations_exports_changes_nothing),
        cmocka_unit_test(what_a_cell_cannot_hold_is_left_as_it_is),
        cmocka_unit_test(props_with_no_column_are_told_of),
        cmocka_unit_test(any_text_and_number_survives_a_sheet),
        cmocka_unit_test(a_pack_is_ordered_whatever_order_it_was_saved_in),
        cmocka_unit_test(icons_travel_with_a_pack),
        cmocka_unit_test(a_pack_loads_with_a_byte_order_mark_or_in_utf_16),
        cmocka_unit_test(a_packs_faults_are_named_by_id),
        cmocka_unit_test(every_field_of_an_item_survives_csv),
        cmocka_unit_test(more_variables_than_columns_survive_csv),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
