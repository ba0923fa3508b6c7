#include "content/odds.h"

#include "base/text.h"
#include "content/amount.h"
#include "unit/content/packs.h"
#include "json/tree.h"

static cJSON *pack_of(const char *tables) {
    return quoted_json("{'format':1,'rules':{'attributes':{'luck':{'start':3}}},"
                       "'items':[{'id':'a'},{'id':'b'},{'id':'c'}],'tables':[%s]}",
                       tables);
}

/* The odds of a draft called `top`, as "a CHANCE EXPECTED, b ...", after a ~ if they are not exact;
 * or its fault, as "PATH: MESSAGE". */
static void check_in(cJSON *pack, const char *rows, const char *expected) {
    struct catalogue *catalogue = compile_sound_pack(pack);
    cJSON *table = quoted_json("{'id':'top','rows':[%s]}", rows);
    struct problems problems = {0};
    struct odds odds;
    struct buffer told = {0};
    if (!odds_of_table(catalogue, table, &odds, &problems))
        buffer_format(&told, "%s: %s", problems.kept.at->path, problems.kept.at->message);
    else if (!odds.exact)
        buffer_add_text(&told, "~");
    EACH(const struct item_odds, one, odds.items)
        buffer_format(&told, "%s%s %.9g %.9g", one == odds.items.at ? "" : ", ", one->item,
                      one->chance, one->expected);
    assert_string_equal(buffer_text(&told), expected);
    buffer_free(&told);
    VEC_FREE(odds.items);
    problems_free(&problems);
    cJSON_Delete(table);
    catalogue_free(catalogue);
}

static void check(const char *rows, const char *expected) {
    check_in(pack_of("{'id':'coin','rows':[{'item':'a','count':2},{}]},"
                     "{'id':'rare','rows':[{'item':'c'},{'weight':999999999999}]},"
                     "{'id':'top','rows':[]},{'id':'up','rows':[{'table':'top'}]}"),
             rows, expected);
}

TEST(weights_share_a_draw) {
    check("{'weight':5,'item':'b','count':4},{'weight':2,'item':'a'},{'item':'a'},{'weight':2}",
          "a 0.3 0.3, b 0.5 2");
    check("{'weight':0,'item':'a'},{'weight':0.5,'item':'b'}", "b 1 1");
    check("{'weight':0,'item':'a'}", "");
    check("", "");
}

TEST(a_random_count_is_rounded_down_and_none_is_a_miss) {
    check("{'item':'a','count':{'random':[1,5]}}", "a 1 3");
    check("{'item':'a','count':{'random':[0,3]}}", "a 0.75 1.5");
    check("{'item':'a','count':{'random':[1,4],'times':0.5}}", "a 0.75 1");
    check("{'item':'a','count':{'random':[1,4],'times':-2,'plus':6}}", "a 0.5 1.5");
    check("{'item':'a','count':{'random':[100,100],'times':0.29}}", "a 1 29");
    check("{'item':'a','count':{'random':[1,2000000]}}", "a 0.5 250000.25");
    check("{'item':'a','count':{'random':[1,1000000000000],'times':0.000001}}",
          "a 0.999999 499999.5");
}

TEST(wide_ranges_agree_with_counting_every_outcome) {
    const double times[] = {1, 3, 0.5, 0.7, 0.1, 1.0 / 3, 2.5, -0.3, 0.001, 3.14159265358979, 977};
    const double plus[] = {0, 0.5, -7, 1200.25, 999000};
    for (size_t t = 0; t < COUNT_OF(times); t++) {
        for (size_t p = 0; p < COUNT_OF(plus); p++) {
            struct amount amount = {-9000, 40000, times[t], plus[p]};
            double sum = 0, some = 0, all = 49001;
            for (int64_t drawn = amount.low; drawn <= amount.high; drawn++) {
                double count = floor((double)drawn * times[t] + plus[p] + 5e-7);
                if (count < 1 || count > 1000000) continue;
                sum += count;
                some++;
            }
            assert_near(amount_mean_count(amount), sum / all);
            assert_near(amount_chance(amount, 1), some / all);
        }
    }
}

TEST(a_count_of_a_table_is_so_many_draws) {
    check("{'table':'coin'},{'item':'a'}", "a 0.75 1");
    check("{'table':'coin','count':3}", "a 0.875 3");
    check("{'table':'coin','count':{'random':[0,3]}}", "a 0.53125 1.5");
    check("{'table':'rare','count':1000}", "c 1e-09 1e-09");
    check("{'table':'coin','count':{'random':[1000,5000]}}", "a 1 1000");
}

TEST(what_depends_on_the_game_is_assumed_and_said) {
    check("{'item':'a','when':[],'actions':[{'type':'cue','name':'x'}]}", "a 1 1");
    check("{'item':'a','when':[{'type':'has_item','item':'b'}]},{}", "~a 0.5 0.5");
    check("{'item':'a','weight':{'attribute':'luck'}},{}", "~a 0.75 0.75");
    check("{'item':'a','weight':{'var':'v','plus':-1}},{'item':'b'}", "~b 1 1");
    check("{'item':'a','count':{'attribute':'luck','times':{'random':[0,1]}}}", "~a 0.5 1.5");
    check("{'item':'a','count':{'random':[1,6],'plus':{'random':[1,3]}}}", "~a 1 5.5");
    check("{'table':'coin','actions':[{'type':'roll','table':'coin'},{'type':'give','item':'b'}]}",
          "~a 0.75 2, b 1 1");
}

TEST(a_fault_is_told_at_the_row_that_leads_to_it) {
    check("{},{'table':'gone'}", "rows[1].table: There is no table \"gone\".");
    check("{'table':'coin'},{'weight':0,'table':'up'}",
          "rows[1].table: A table cannot lead back to itself: top → up → top.");
    check("{'item':'a','table':'coin'}",
          "rows[0].table: A row gives an item or a table, not both.");
}

/* Tables t1 to t`levels`, each of whose rows draws `count` times from the next. */
static cJSON *ladder(int levels, int rows, int count) {
    cJSON *pack = pack_of("");
    for (int level = 1; level <= levels; level++) {
        cJSON *table = quoted_json("{'id':'t%d','rows':[]}", level);
        for (int row = 0; row < rows; row++)
            json_add(json_get(table, "rows"), NULL,
                     level < levels ? quoted_json("{'table':'t%d','count':%d}", level + 1, count)
                                    : quoted_json("{'item':'a'}"));
        json_add(json_get(pack, "tables"), NULL, table);
    }
    return pack;
}

TEST(a_shared_table_is_worked_out_once) {
    /* There are 10^21 ways down. */
    check_in(ladder(7, 1000, 1), "{'table':'t1'}", "a 1 1");
    check_in(ladder(7, 1000, 2), "{'table':'t1'}", "a 1 64");
}

TEST(a_draft_may_not_nest_too_deep) {
    check_in(ladder(8, 1, 1), "{'table':'t2'},{'table':'t1'}",
             "rows[1].table: Tables nest at most 8 deep: top → t1 → t2.");
}

TEST(too_much_work_is_refused) {
    cJSON *pack = pack_of("{'id':'wide','rows':[]},{'id':'many','rows':[]}");
    const cJSON *wide = json_get(pack, "tables")->child;
    for (int i = 0; i < 1000; i++) {
        json_add(json_get(pack, "items"), NULL, quoted_json("{'id':'i%d'}", i));
        json_add(json_get(wide, "rows"), NULL, quoted_json("{'item':'i%d'}", i));
        json_add(json_get(wide->next, "rows"), NULL, quoted_json("{'table':'wide','count':1000}"));
    }
    check_in(pack, "{'table':'many'}",
             ": These odds would take too long to work out: too many rows draw several times from "
             "tables of many items.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_share_a_draw),
        cmocka_unit_test(a_random_count_is_rounded_down_and_none_is_a_miss),
        cmocka_unit_test(wide_ranges_agree_with_counting_every_outcome),
        cmocka_unit_test(a_count_of_a_table_is_so_many_draws),
        cmocka_unit_test(what_depends_on_the_game_is_assumed_and_said),
        cmocka_unit_test(a_fault_is_told_at_the_row_that_leads_to_it),
        cmocka_unit_test(a_shared_table_is_worked_out_once),
        cmocka_unit_test(a_draft_may_not_nest_too_deep),
        cmocka_unit_test(too_much_work_is_refused),
    };
    return cmocka_run_group_tests_name("odds", tests, NULL, NULL);
}
