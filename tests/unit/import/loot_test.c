#include "unit/import/importing.h"

#include "base/hash.h"
#include "base/text.h"
#include "content/pack.h"
#include "json/tree.h"

static cJSON *present;

static int start(__attribute__((unused)) void **state) {
    present =
        quoted_json("{'format': 1, 'items': [{'id': 'scrap', 'name': 'Scrap metal', 'weight_kg': "
                    "2}, {'id': 'gem'},"
                    " {'id': 'rifle', 'charges': 30, 'vars': {'wear': 0, 'maker': ''}},"
                    " {'id': 'nothing'}, {'id': 'total'}, {'id': '007'},"
                    " {'id': 'key_a', 'name': 'Old key'}, {'id': 'key_b', 'name': 'Old key'}]}");
    return 0;
}

static int stop(__attribute__((unused)) void **state) {
    cJSON_Delete(present);
    return 0;
}

static struct import *loot(const char *text) {
    return import_text(text, NULL, present);
}

static void assert_tables(struct import *import, const char *expected) {
    cJSON *pack = take_pack(import);
    assert_null(json_get(pack, "items"));
    assert_member(pack, "tables", expected);
    cJSON_Delete(pack);
}

/* The one row of a sheet that has one more column. */
static struct import *with_cell(const char *header, const char *cell) {
    char text[256];
    text_format(text, sizeof text, "Table,Item,%s\nt,rifle,\"%s\"\n", header, cell);
    return loot(text);
}

static void assert_row(struct import *import, const char *members) {
    char expected[256];
    text_format(expected, sizeof expected, "[{'id': 't', 'rows': [{'item': 'rifle', %s}]}]",
                members);
    assert_tables(import, expected);
}

TEST(a_sheet_has_a_row_for_each_row_of_its_tables) {
    struct import *import = import_fixture("loot.csv", NULL, present);
    assert_int_equal(import->warnings.total, 0);
    assert_member(import->report, "sheet", "'tables'");
    assert_member(import->report, "preview/rare/row", "6");
    assert_tables(import,
                  "[{'id': 'military', 'rows': ["
                  "  {'weight': 70, 'item': 'scrap', 'count': {'random': [1, 5]}},"
                  "  {'weight': 12.5, 'item': 'rifle', 'count': 1, 'charges': {'random': [10, 30]},"
                  "   'vars': {'wear': {'random': [0, 20]}, 'maker': 'Müller & Söhne'}},"
                  "  {'weight': 5, 'table': 'rare', 'count': 2}, {'weight': 12.5}]},"
                  " {'id': 'rare', 'rows': [{'weight': 1, 'item': 'gem', 'count': 3},"
                  "  {'weight': 1200, 'item': 'scrap', 'count': {'random': [1000, 2000]}}]}]");
}

TEST(a_range_has_many_spellings) {
    static const char *const ranges[] = {"1-5",    "1 - 5", "1–5",  "1..5",
                                         "1 TO 5", "1~5",   "'1-5", "1.0-5.0"};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        assert_row(with_cell("Qty", ranges[i]), "'count': {'random': [1, 5]}");
    assert_row(with_cell("vars.wear", "-5--1"), "'vars': {'wear': {'random': [-5, -1]}}");
    assert_row(with_cell("vars.maker", "'1-5"), "'vars': {'maker': '1-5'}");
    assert_row(with_cell("vars.maker", "Mark 2"), "'vars': {'maker': 'Mark 2'}");
    assert_row(loot("Table,Item,Min,Max\nt,rifle,1,5\n"), "'count': {'random': [1, 5]}");
    assert_row(loot("Table,Item,Min,Max\nt,rifle,2,2\n"), "'count': 2");

    const char *path = "row 2, column \"Count\"";
    assert_refused(with_cell("Count", "5-1"), path, "backwards");
    assert_refused(with_cell("Count", "0.5-2"), path, "whole numbers");
    assert_refused(with_cell("Count", "2d6"), path, "nor a range");
    assert_refused(with_cell("Count", "1,000-2,000"), path, "could be");
    assert_refused(with_cell("Max", "5"), "row 2, column \"Max\"", "no lowest");
}

TEST(a_range_that_became_a_date_is_named) {
    static const char *const dates[] = {"5-Jan",
                                        "Jan-05",
                                        "Jan-50",
                                        "01. Mai",
                                        "05-janv",
                                        "1/5/2027",
                                        "05.01.27",
                                        "2027-01-05",
                                        "1/5",
                                        "01-05",
                                        "1月5日",
                                        "2027-01-05 00:00:00",
                                        "January 5, 2027",
                                        "1/5/2027 12:00:00 AM"};
    for (size_t i = 0; i < COUNT_OF(dates); i++) {
        assert_refused(with_cell("Count", dates[i]), "row 2, column \"Count\"", "is a date");
        assert_refused(with_cell("vars.wear", dates[i]), "row 2, column \"vars.wear\"",
                       "is a date");
    }
    struct import *import = with_cell("Count", "46392");
    assert_warned(import, "row 2, column \"Count\"", "numbers a date");
    import_free(import);
}

TEST(a_sheet_may_be_laid_out_for_people) {
    struct import *import = loot("Drops for the raid\n\n"
                                 "Loot table;Drop;Chance;Notes\n"
                                 "Boss Chest;;;\n"
                                 ";Scrap Metal;62,5 %;common\n"
                                 ";GEM;12,5 %;\n"
                                 ";none;25 %;\n"
                                 ";Subtotal;100 %;\n"
                                 "small;gem;1;\n"
                                 "Ask Bo before changing these\n");
    assert_warned(import, "row 8", "total");
    assert_warned(import, "row 10", "note");
    assert_int_equal(import->warnings.total, 2);
    assert_tables(import, "[{'id': 'boss_chest', 'name': 'Boss Chest', 'rows': [{'item': 'scrap',"
                          " 'weight': 62.5}, {'item': 'gem', 'weight': 12.5}, {'weight': 25}]},"
                          " {'id': 'small', 'rows': [{'item': 'gem', 'weight': 1}]}]");
    assert_tables(loot("Table,Item,Count\nt,Nothing,0\n"), "[{'id': 't', 'rows': [{}]}]");
    assert_tables(loot("Table,Item\na,gem\nb,gem\na,scrap\n"),
                  "[{'id': 'a', 'rows': [{'item': 'gem'}, {'item': 'scrap'}]},"
                  " {'id': 'b', 'rows': [{'item': 'gem'}]}]");
}

TEST(what_could_be_misread_is_refused_or_pointed_out) {
    assert_refused(loot("Table,Item,Weight\nt,gem,1\n,scrap,2\n,,3\n"), "row 4, column \"Weight\"",
                   "could be the total");
    assert_refused(loot("Table,Item,Weight\nt,gem,10%\nt,scrap,2\n"), "row 3, column \"Weight\"",
                   "percentages");
    assert_refused(loot("Table,Item\n,gem\n"), "row 2, column \"Table\"", "names no table");
    assert_refused(loot("Table,Item\nt,Old key\n"), "row 2, column \"Item\"", "More than one");
    assert_refused(loot("Table,Item,Subtable\nt,gem,u\n"), "row 2, column \"Subtable\"",
                   "not both");
    assert_refused(loot("Table,Item,Table name\nt,gem,A\nt,gem,B\n"),
                   "row 3, column \"Table name\"", "Row 2 says otherwise");
    assert_refused(loot("Table,Item,Weight\nt,gem,1\nu,gem,1\nt,gem,-1\n"),
                   "row 4, column \"Weight\"", "0");

    struct import *import =
        loot("Table,Item,Chance,Rarity\nt,gem,10%,x\nt,scrap,50%,y\nT,gem,100%,\n");
    assert_warned(import, "row 1, column \"Rarity\"", "left out");
    assert_warned(import, "row 2", "add up to 60%");
    assert_warned(import, "row 4, column \"Table\"", "apart from \"t\"");
    import_free(import);
}

TEST(loot_and_items_are_not_taken_for_each_other) {
    const char *one_table = "Item,Weight,Count\nscrap,70,2\n",
               *either = "Table,Item,Weight,Value\nt,scrap,70,2\n";
    assert_tables(import_text(one_table, "table=t", present),
                  "[{'id': 't', 'rows': [{'item': 'scrap', 'weight': 70, 'count': 2}]}]");
    assert_refused(loot("Table,Name,Weight\nt,scrap,70\n"), "row 1", "looks like loot");
    assert_row(import_text("Table,Name,Weight\nt,rifle,70\n", "sheet=tables", present),
               "'weight': 70");
    assert_row(loot("Table (id),Item (id),Weight (share)\nt,rifle,70\n"), "'weight': 70");
    assert_refused(loot(either), "row 1", "Set sheet");
    assert_tables(import_text(either, "sheet=tables", present),
                  "[{'id': 't', 'rows': [{'item': 'scrap', 'weight': 70}]}]");
    assert_items(import_text(one_table, "sheet=items", NULL),
                 "[{'id': 'scrap', 'weight_kg': 70, 'props': {'Count': 2}}]");
    assert_items(import_text("ItemId,Name,LootTable\nbox,Box,t\n", NULL, NULL),
                 "[{'id': 'box', 'name': 'Box', 'props': {'LootTable': 't'}}]");

    struct import *import = loot("Item,Weight\nscrap,70\n");
    assert_warned(import, "row 1", "what they weigh");
    import_free(import);
    import = loot(one_table);
    assert_warned(import, "row 1", "what they weigh");
    import_free(import);
}

TEST(json_may_hold_rows_or_whole_tables) {
    static const char *const files[] = {
        "[{'table': 't', 'item': 'rifle', 'count': '1-5', 'vars': {'wear': {'random': [0, 9]}}}]",
        "{'id': 't', 'rows': [%s]}", "[{'id': 't', 'rows': [%s]}]",
        "{'data': [{'id': 't', 'rows': [%s]}], 'next': null}"};
    const char *members = "'count': {'random': [1, 5]}, 'vars': {'wear': {'random': [0, 9]}}";
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *gap = strstr(files[i], "%s");
        cJSON *file = gap ? quoted_json("%.*s{'item': 'rifle', %s}%s", (int)(gap - files[i]),
                                        files[i], members, gap + 2)
                          : quoted_json("%s", files[i]);
        assert_row(import_json(file, NULL, present), members);
        cJSON_Delete(file);
    }
}

TEST(a_row_keeps_what_the_sheet_has_no_column_for) {
    cJSON *pack = pack_merged_taking(
        present,
        quoted_json("{'tables': [{'id': 'other', 'rows': []}, {'id': 't', 'name': 'T', 'rows': ["
                    " {'item': 'scrap'}, {'item': 'gem', 'count': 2, 'weight': 9},"
                    " {'item': 'gem', 'when': [{'type': 'has_item', 'item': 'rifle'}]}]}]}"));
    assert_tables(
        import_text("Table,Item,Weight\nt,rifle,1\nt,gem,\nt,gem,3\n", NULL, pack),
        "[{'id': 't', 'name': 'T', 'rows': [{'item': 'rifle', 'weight': 1},"
        " {'item': 'gem', 'count': 2},"
        " {'item': 'gem', 'weight': 3, 'when': [{'type': 'has_item', 'item': 'rifle'}]}]}]");
    cJSON_Delete(pack);
}

/* Takes `tables`. They must come back from their sheet whether or not they are there already. */
static void assert_round_trip(cJSON *tables) {
    cJSON *pack = tree_copy(present);
    tree_set(pack, "tables", tables);
    struct buffer files[3] = {0};
    export_tables_csv(&files[0], pack, ',');
    export_tables_csv(&files[1], pack, ';');
    export_tables_xlsx(&files[2], pack);
    for (size_t form = 0; form < COUNT_OF(files); form++) {
        struct buffer file = files[form];
        const cJSON *starts[] = {NULL, present, pack};
        for (size_t i = 0; i < COUNT_OF(starts); i++) {
            struct import *import = import_read(file.bytes, file.size, NULL, starts[i]);
            cJSON *read = take_pack(import);
            tree_set(read, "items", tree_copy(json_get(pack, "items")));
            assert_json_equal(pack_diff(pack, read), "{}");
            cJSON_Delete(read);
        }
        buffer_free(&file);
    }
    cJSON_Delete(pack);
}

TEST(an_export_is_plain_where_it_can_be) {
    cJSON *pack = take_pack(import_fixture("loot.csv", NULL, present));
    struct buffer file = {0};
    export_tables_csv(&file, pack, ',');
    /* Each is followed by the table's mark. */
    static const char *const lines[] = {
        ("table,weight,item,nested_table,count,charges,when,actions,table_name,"
         "table_description,table_archived,vars.maker,vars.wear,latch_mark\r"),
        "\nmilitary,70,scrap,,1 to 5,,,,,,,,,",
        "\nmilitary,12.5,rifle,,1,10 to 30,,,,,,Müller & Söhne,0 to 20,",
        "\nmilitary,5,,rare,2,,,,,,,,,",
        "\nmilitary,12.5,(nothing),,,,,,,,,,,",
    };
    const char *rest = buffer_text(&file);
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        rest = strstr(rest, lines[i]);
        assert_non_null(rest);
    }
    buffer_free(&file);
    cJSON_Delete(pack);
}

TEST(what_a_cell_cannot_say_plainly_comes_back_too) {
    assert_round_trip(quoted_json(
        "[{'id': 'empty', 'rows': []}, {'id': 'None', 'rows': [{}, {}, {'weight': 2}]},"
        " {'id': 'total', 'name': '=1', 'description': 'a\\nb', 'archived': true, 'rows': ["
        "  {'weight': 0.125, 'item': 'nothing'}, {'weight': 1, 'item': 'total'}, {'item': '007'},"
        "  {'weight': 1e12, 'table': 'None'}, {'table': 'empty', 'when': []}, {'weight': 3, "
        "'table': '-1'},"
        "  {'weight': {'attribute': 'luck', 'plus': 0.5}, 'item': 'gem', 'count': {'random': [1, "
        "5], 'times': 2}},"
        "  {'item': 'gem', 'count': {'random': [-1, 1]}, 'charges': -1}, {'item': 'gem', 'count': "
        "{'random': [3, 3]}},"
        "  {'when': [{'type': 'has_tag', 'tag': 'a'}], 'actions': [{'type': 'cue', 'name': 'b'}]},"
        "  {'vars': {'a': {'id': 'player'}, 'b': 9007199254740991, 'c': -1.125, 'd': 1e-7}}]},"
        " {'id': '-1', 'rows': [{'weight': 1000}]}]"));
}

TEST(any_text_of_a_variable_comes_back) {
    static const char *const pieces[] = {"'",   "1",  "05",   "-",    " to ", "..",   "/",
                                         "Jan", "{",  "}",    "[",    "]",    "=",    ",",
                                         ".",   "\"", "true", "None", "e",    "#N/A", "é"};
    cJSON *tables = cJSON_CreateArray(), *rows = NULL;
    uint64_t seed = 1;
    for (int i = 0; i < 6000; i++) {
        if (i % 1000 == 0) {
            json_add(tables, NULL, quoted_json("{'id': 't%d', 'rows': []}", i));
            rows = json_get(tables->child->prev, "rows");
        }
        struct buffer text = {0};
        for (int count = i % 6; count > 0; count--) {
            seed = hash_integer(seed, 1);
            buffer_add_text(&text, pieces[seed % COUNT_OF(pieces)]);
        }
        /* A cell cannot end with a space. */
        if (text.size && text.bytes[text.size - 1] == ' ') buffer_add_byte(&text, '5');
        cJSON_AddStringToObject(tree_object(tree_append(rows), "vars"), "v", buffer_text(&text));
        buffer_free(&text);
    }
    assert_round_trip(tables);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sheet_has_a_row_for_each_row_of_its_tables),
        cmocka_unit_test(a_range_has_many_spellings),
        cmocka_unit_test(a_range_that_became_a_date_is_named),
        cmocka_unit_test(a_sheet_may_be_laid_out_for_people),
        cmocka_unit_test(what_could_be_misread_is_refused_or_pointed_out),
        cmocka_unit_test(loot_and_items_are_not_taken_for_each_other),
        cmocka_unit_test(json_may_hold_rows_or_whole_tables),
        cmocka_unit_test(a_row_keeps_what_the_sheet_has_no_column_for),
        cmocka_unit_test(an_export_is_plain_where_it_can_be),
        cmocka_unit_test(what_a_cell_cannot_say_plainly_comes_back_too),
        cmocka_unit_test(any_text_of_a_variable_comes_back),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
