/* Faults in asking, players as objects, trade, stores and fresh rooms. */
#include "content/pack.h"
#include "script/script.h"
#include "unit/content/packs.h"

#include <string.h>

static const char sound[] =
    "{'format':1, 'rules':{'stores':[{'id':'guild','slots':2,'vars':{'dues':0}}]},"
    " 'items':[{'id':'key'}],"
    " 'interactables':[{'id':'mate'},{'id':'box','slots':2},{'id':'door','states':['shut'],'blocks'"
    ":['shut']}],"
    " 'layouts':[{'id':'hall'}]}";

static cJSON *patched(const char *members) {
    cJSON *pack = quoted_json("%s", sound);
    pack_merge_taking(pack, quoted_json("{%s}", members));
    return pack;
}

/* The path may stop short of the field, but the one fault must lie under it. */
struct breakage {
    const char *json, *path;
};

static void check_rows(const struct breakage *rows, size_t count) {
    int wrong = 0;
    for (const struct breakage *row = rows; row < rows + count; row++) {
        struct problems problems = {0};
        catalogue_free(catalogue_compile(patched(row->json), 1,
                                         &(struct compiler_config){script_check}, &problems));
        if (problems.total != 1 ||
            strncmp(problems.kept.at->path, row->path, strlen(row->path)) != 0) {
            wrong++;
            print_error("Expected one fault at %s in %s\n", row->path, row->json);
            EACH(const struct problem, problem, problems.kept)
                print_error("  %s: %s\n", problem->path, problem->message);
        }
        problems_free(&problems);
    }
    assert_int_equal(wrong, 0);
}

#define OPTION(members) "'interactables':[{'id':'a','options':[{'id':'o'," members "}]}]"
#define AT_OPTION "interactables[3].options[0]"
#define ACTION(members)                                                                            \
    OPTION("'ask':{'n':{'type':'count'},'t':{'type':'text'},'at':{'type':'pos'}},'actions':["      \
           "{" members "}]")
#define AT_ACTION AT_OPTION ".actions[0]"

TEST(asking) {
    static const struct breakage rows[] = {
        {OPTION("'ask':{'n':{'type':'number'}}"), AT_OPTION ".ask.n"},
        {OPTION("'ask':{'n':{'type':'count','min':5,'max':4}}"), AT_OPTION ".ask.n"},
        {OPTION("'ask':{'n':{'type':'text','max':257}}"), AT_OPTION ".ask.n"},
        {OPTION("'ask':{'n':{'type':'count','max_m':2}}"), AT_OPTION ".ask.n"},
        {ACTION("'type':'give','item':'key','count':{'param':'m'}"), AT_ACTION ".count"},
        {ACTION("'type':'give','item':'key','count':{'param':'at'}"), AT_ACTION ".count"},
        {ACTION("'type':'give','item':'key','count':{'param':'n','attribute':'health'}"),
         AT_ACTION ".count"},
        {ACTION("'type':'teleport','pos':{'param':'n'}"), AT_ACTION ".pos"},
        {ACTION("'type':'after','ms':9,'actions':[{'type':'teleport','pos':{'param':'m'}}]"),
         AT_ACTION ".actions[0].pos"},
        {OPTION("'usable':[{'type':'compare','var':'v','equals':{'param':'m'}}]"),
         AT_OPTION ".usable[0].equals"},
        {"'items':[{'id':'a','use':{'actions':[{'type':'give','item':'key','count':{'param':'n'}}]}"
         "}]",
         "items[1].use.actions[0].count"},
        {"'dialogues':[{'id':'d','nodes':[{'id':'n','text':'?','choices':[{'id':'c','text':'!',"
         " 'actions':[{'type':'give','item':'key','count':{'param':'n'}}]}]}]}]",
         "dialogues[0].nodes[0].choices[0].actions[0].count"},
        {"'layouts':[{'id':'l','objects':[{'id':'o','item':'key','pos':{'param':'at'}}]}]",
         "layouts[1].objects[0].pos"},
    };
    check_rows(rows, COUNT_OF(rows));
}

TEST(players_as_objects_and_their_own_options) {
    static const struct breakage rows[] = {
        {"'rules':{'player_interactable':'mat'}", "rules.player_interactable"},
        {"'rules':{'player_interactable':'box'}", "rules.player_interactable"},
        {"'rules':{'player_interactable':'door'}", "rules.player_interactable"},
        {"'effects':[{'id':'e','interactable':'mat'}]", "effects[0].interactable"},
        {"'effects':[{'id':'e','interactable':'box'}]", "effects[0].interactable"},
        {"'rules':{'options':[{'id':'o'},{'id':'o'}]}", "rules.options[1]"},
        {"'rules':{'options':[{'id':'o','container':'own'}]}", "rules.options[0]"},
        {"'rules':{'options':[{'id':'o','trade':true}]}", "rules.options[0]"},
        {"'rules':{'options':[{'id':'o','actions':[{'type':'give','item':'kye'}]}]}",
         "rules.options[0].actions[0].item"},
        {OPTION("'trade':true,'container':'stash'"), AT_OPTION},
    };
    check_rows(rows, COUNT_OF(rows));
}

TEST(stores_and_rooms) {
    static const struct breakage rows[] = {
        {"'rules':{'stores':[{'id':'mail'}]}", "rules.stores[0].id"},
        {"'rules':{'stores':[{'id':'s'},{'id':'s'}]}", "rules.stores[1].id"},
        {"'rules':{'stores':[{'id':'s','slots':1,'sections':[{'id':'a','slots':1}]}]}",
         "rules.stores[0]"},
        {OPTION("'container':{'type':'store','store':'gild','key':'k'}"), AT_OPTION ".container"},
        {OPTION("'container':{'type':'store','store':'guild'}"), AT_OPTION ".container"},
        {OPTION("'container':{'type':'store'}"), AT_OPTION ".container"},
        {ACTION("'type':'give','item':'key','to':{'type':'store','key':'k'}"), AT_ACTION ".to"},
        {ACTION("'type':'give','item':'key','to':{'type':'store','store':'guild','key':'k','"
                "section':'no'}"),
         AT_ACTION ".to"},
        {ACTION("'type':'adjust','scope':'store','store':'gild','key':'k','var':'dues','by':1"),
         AT_ACTION ".store"},
        {ACTION("'type':'adjust','scope':'room','store':'guild','key':'k','var':'dues','by':1"),
         AT_ACTION},
        {ACTION("'type':'teleport','fresh':true,'room':'den'"), AT_ACTION},
        {"'layouts':[{'id':'l','on':{'leave:quit':[]}}]", "layouts[1].on"},
    };
    check_rows(rows, COUNT_OF(rows));
}

TEST(a_param_is_free_where_no_ask_encloses_it) {
    struct catalogue *catalogue = compile_sound_pack(
        patched("'tables':[{'id':'t','rows':[{'item':'key','count':{'param':'n'}}]}],"
                "'interactables':[{'id':'a','options':[{'id':'o'}],"
                " 'on':{'option:o':[{'type':'teleport','pos':{'param':'at'}}]}}]"));
    assert_non_null(catalogue);
    catalogue_free(catalogue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(asking),
        cmocka_unit_test(players_as_objects_and_their_own_options),
        cmocka_unit_test(stores_and_rooms),
        cmocka_unit_test(a_param_is_free_where_no_ask_encloses_it),
    };
    return cmocka_run_group_tests_name("content/dealing", tests, NULL, NULL);
}
