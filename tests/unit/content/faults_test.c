/* Each row breaks a sound pack in one way, and names the one fault that must come of it. */
#include "base/buffer.h"
#include "content/pack.h"
#include "content/snippet.h"
#include "script/script.h"
#include "unit/content/packs.h"

static const char sound[] =
    "{'format':1,"
    " 'effects':[{'id':'lit'},{'id':'old','archived':true}],"
    " 'items':[{'id':'key','stack':3},{'id':'relic','archived':true}],"
    " 'interactables':["
    "  {'id':'door','states':['shut','open'],'params':{'key':'key','ms':0},'options':["
    "    {'id':'use','duration_ms':'$ms','actions':[{'type':'take','item':'$key'}]}]},"
    "  {'id':'box','slots':2},{'id':'ruin','archived':true},"
    "  {'id':'switch','params':{'door':'gate'},'options':["
    "    {'id':'use','actions':[{'type':'set_state','object':'$door','state':'open'}]}]}],"
    " 'layouts':[{'id':'hall','spawns':[{'id':'in','pos':[0,0,0]}],"
    "  'objects':[{'id':'gate','interactable':'door','pos':[0,0,0]}]}]}";

struct breakage {
    const char *json, *path, *words;
};

static void assert_refused(cJSON *patch, const char *path, const char *words) {
    cJSON *pack = quoted_json("%s", sound);
    pack_merge_taking(pack, patch);
    struct problems problems = {0};
    if (catalogue_compile(pack, 1, &(struct compiler_config){script_check}, &problems))
        fail_msg("Accepted; expected %s: %s", path, words);
    assert_one_problem(&problems, path, words);
}

/* Each row's JSON goes between `before` and `after`, which puts it at `path`. */
static void check_rows(const char *before, const char *after, const char *path,
                       const struct breakage *rows, size_t count) {
    struct arena arena = {0};
    for (const struct breakage *row = rows; row < rows + count; row++)
        assert_refused(quoted_json("%s%s%s", before, row->json, after),
                       arena_format(&arena, "%s%s", path, row->path), row->words);
    arena_free(&arena);
}

TEST(definitions) {
    static const struct breakage rows[] = {
        {"'format':2", "format", "Expected 1."},
        {"'itmes':[]", "itmes", "Did you mean \"items\"?"},
        {"'items':{}", "items", "Expected a list"},
        {"'items':[{'name':'x'}]", "items[2].id", "required"},
        {"'items':[{'id':'a b'}]", "items[2].id", "Letters, digits"},
        {"'items':[{'id':'a'},{'id':'a'}]", "items[3].id", "already taken"},
        {"'items':[{'id':'a','weight':1}]", "items[2].weight", "\"weight_kg\"?"},
        {"'items':[{'id':'a','weight_kg':-1}]", "items[2].weight_kg", "at least 0"},
        {"'items':[{'id':'a','stack':1.5}]", "items[2].stack", "whole number"},
        {"'items':[{'id':'a','stack':1e300}]", "items[2].stack", "whole number"},
        {"'items':[{'id':'a','held_effect':'lot'}]", "items[2].held_effect", "\"lit\"?"},
        {"'items':[{'id':'a','held_effect':'old'}]", "items[2].held_effect", "archived"},
        {"'items':[{'id':'a','ground':{'params':{'duration':1}}}]",
         "items[2].ground.params.duration", "\"duration_ms\"?"},
        {"'items':[{'id':'a','use':{'actions':[{'type':'give','item':'$x'}]}}]",
         "items[2].use.actions[0].item", "not allowed"},
        {"'items':[{'id':'a','use':{'actions':[{'type':'remove','object':'no'}]}}]",
         "items[2].use.actions[0].object", "in any layout"},
        {"'items':[{'id':'a','use':{'actions':[{'type':'set_state','state':'no'}]}}]",
         "items[2].use.actions[0].state", "No interactable"},
        {"'effects':[{'id':'a','add':{'sped':1}}]", "effects[2].add.sped", "\"speed\"?"},
        {"'encumbrance':[{'above_pct':1,'effect':'no'}]", "encumbrance[0].effect", "no effect"},
        {"'rules':{'movement':'trust'}", "rules.movement", "\"trusted\"?"},
        {"'items':[{'id':'a','use':{'actions':[{'type':'remove','object':'gaet'}]}}]",
         "items[2].use.actions[0].object", "Did you mean \"gate\"?"},
        {"'rules':{'sections':[]}", "rules.sections", "at least 1"},
        {"'rules':{'attributes':{'a':{'start':5,'max':1}}}", "rules.attributes.a.start", "outside"},
        {"'rules':{'attributes':{'a':{'on':{'min':[]}}}}", "rules.attributes.a.on", "never fires"},
        {"'scripts':[{'id':'s','source':'\\nreturn }'}]", "scripts[0].source", "line 2:"},
        {"'dialogues':[{'id':'d','start':'b','nodes':[{'id':'a','text':''}]}]",
         "dialogues[0].start", "no node \"b\""},
        {"'dialogues':[{'id':'d','nodes':[{'id':'a','text':'','choices':[{'id':'c','text':'','next'"
         ":'z'}]}]}]",
         "dialogues[0].nodes[0].choices[0].next", "no node"},
        {"'dialogues':[{'id':'d','nodes':[{'id':'a','text':'','choices':[{'id':'c','text':'','"
         "actions':[{'type':'set_state','state':'open'}]}]}]}],"
         "'interactables':[{'id':'npc','options':[{'id':'talk','dialogue':'d'}]}]",
         "dialogues[0].nodes[0].choices[0].actions[0].state", "in \"npc\""},
        {"'layouts':[{'id':'b','rules':{'stash_slots':1}}]", "layouts[1].rules.stash_slots",
         "Unknown field"},
        {"'layouts':[{'id':'b','on':{'join':[{'type':'remove'}]}}]", "layouts[1].on.join[0]",
         "No object is in use"},
        {"'layouts':[{'id':'b','on':{'enter':[]}}]", "layouts[1].on.enter", "\"join\""},
        {"'layouts':[{'id':'b','on':{'join':[{'type':'remove','object':'gate'}]}}]",
         "layouts[1].on.join[0].object", "in the layout \"b\""},
        {"'layouts':[{'id':'b','spawns':[{'id':'s','pos':[0,0,0],'look':[0,0,0]}]}]",
         "layouts[1].spawns[0].look", "nowhere"},
    };
    check_rows("{", "}", "", rows, COUNT_OF(rows));
}

TEST(items_with_state) {
    static const struct breakage rows[] = {
        {"'items':[{'id':'a','slots':2,'stack':2}]", "items[2].stack", "does not stack"},
        {"'items':[{'id':'a','slots':2,'sections':[{'id':'s','slots':1}]}]", "items[2]",
         "not both"},
        {"'items':[{'id':'a','vars':{'charges':1}}]", "items[2].vars.charges", "already"},
        {"'items':[{'id':'a','vars':{'wear':1},'show':['waer']}]", "items[2].show[0]", "\"wear\"?"},
        {"'items':[{'id':'a','section_effects':{'hed':'lit'}}]", "items[2].section_effects.hed",
         "no section"},
        {"'items':[{'id':'a','spoil':{'after_ms':1,'into':'a'}}]", "items[2].spoil.into", "circle"},
        {"'items':[{'id':'a','use':{'actions':[{'type':'adjust','scope':'item','var':'v','by':1}]}}"
         "]",
         "items[2].use.actions[0].var", "has no variable"},
        {"'items':[{'id':'a','use':{'usable':[{'type':'compare','attribute':'health',"
         "'below':{'random':[1,2]}}]}}]",
         "items[2].use.usable[0].below.random", "Only an action"},
        {"'tables':[{'id':'t','rows':[{'table':'t'}]}]", "tables[0].rows", "circle: t > t."},
        {"'tables':[{'id':'t','rows':[{'actions':[{'type':'roll','table':'t'}]}]}]",
         "tables[0].rows", "circle"},
        {"'tables':[{'id':'t','rows':[{'item':'kye'}]}]", "tables[0].rows[0].item", "\"key\"?"},
        {"'tables':[{'id':'t','rows':[{'count':2}]}]", "tables[0].rows[0].count", "Only a row"},
        {"'tables':[{'id':'t','rows':[{'weight':{'random':[1,2]}}]}]",
         "tables[0].rows[0].weight.random", "Only an action"},
        {"'rules':{'attributes':{'gold':{'ledger':true,'start':0.5}}}",
         "rules.attributes.gold.start", "whole number"},
        {"'rules':{'attributes':{'speed':{'ledger':true}}}", "rules.attributes.speed.ledger",
         "cannot be"},
        {"'rules':{'attributes':{'gold':{'ledger':true}}},'effects':[{'id':'e','add':{'gold':1}}]",
         "effects[2].add.gold", "currency"},
    };
    check_rows("{", "}", "", rows, COUNT_OF(rows));
}

TEST(values) {
    static const struct breakage rows[] = {
        {"1.5", "", "whole number"},
        {"'3'", "", "whole number"},
        {"{}", "", "Give one of"},
        {"{'clock':'ms','id':'room'}", "", "Give one of"},
        {"{'clock':'ms','scope':'room'}", ".scope", "Only a \"var\""},
        {"{'random':[5,1]}", ".random", "above the second"},
        {"{'id':'room','times':2}", "", "is a text"},
        {"{'attribute':'helth'}", ".attribute", "\"health\"?"},
        {"{'var':'v','scope':'room','item':'key'}", "", "scope \"item\""},
        {"{'count':{'in':{'type':'item','item':'key'}}}", ".count.in", "has no slots"},
        {"{'worth':{'item':'kye'}}", ".worth.item", "\"key\"?"},
    };
    check_rows("{'items':[{'id':'a','use':{'actions':[{'type':'give','item':'key','count':",
               "}]}}]}", "items[2].use.actions[0].count", rows, COUNT_OF(rows));
}

/* Were each level checked twice, this would take hours. */
TEST(a_deep_value_with_a_fault_is_refused_at_once) {
    enum { DEPTH = 33 };
    struct buffer value = {0}, path = {0};
    buffer_add_text(&path, "tables[0].rows[0].weight");
    for (int i = 0; i < DEPTH; i++) {
        buffer_add_text(&value, "{'clock':'ms','plus':");
        buffer_add_text(&path, ".plus");
    }
    buffer_add_text(&value, "true");
    for (int i = 0; i < DEPTH; i++) buffer_add_byte(&value, '}');
    assert_refused(
        quoted_json("{'tables':[{'id':'t','rows':[{'weight':%s}]}]}", buffer_text(&value)),
        buffer_text(&path), "Expected");
    buffer_free(&value);
    buffer_free(&path);
}

TEST(interactables) {
    static const struct breakage rows[] = {
        {"'blocks':['of']", "blocks[0]", "\"off\"?"},
        {"'shape':{'box':[1,1,1],'sphere':1}", "shape", "1 field"},
        {"'shape':{'box':[1,0,1]}", "shape.box[1]", "more than 0"},
        {"'on':{'state:no':[]}", "on.state:no", "no state"},
        {"'on':{'end:no':[]}", "on.end:no", "no option"},
        {"'on':{'use':[]}", "on.use", "option:ID"},
        {"'options':[{'id':'a'},{'id':'a'}]", "options[1].id", "already taken"},
        {"'options':[{'id':'a','states':['no']}]", "options[0].states[0]", "no state"},
        {"'options':[{'id':'a','sides':['left']}]", "options[0].sides[0]", "no side"},
        {"'options':[{'id':'a','commit_ms':1}]", "options[0].commit_ms", "after the end"},
        {"'options':[{'id':'a','container':'own'}]", "options[0].container", "no slots"},
        {"'options':[{'id':'a','dialogue':'no'}]", "options[0].dialogue", "no dialogue"},
        {"'options':[{'id':'a','duration_ms':'soon'}]", "options[0].duration_ms", "whole number"},
        {"'params':{'ms':1},'options':[{'id':'a','duration_ms':'$mss'}]", "options[0].duration_ms",
         "no param \"mss\". Did you mean \"ms\"?"},
        {"'params':{'ms':-1},'options':[{'id':'a','duration_ms':'$ms'}]", "options[0].duration_ms",
         "at least 0"},
        {"'options':[{'id':'a','channel':{'from':{'var':'v'},'to':{'var':'v'},'per_second':1}}]",
         "options[0].channel.to", "same"},
        {"'options':[{'id':'a','duration_ms':5,'channel':{'from':{'var':'v'},'to':{'var':'w'},'per_"
         "second':1}}]",
         "options[0].channel", "duration"},
        {"'usable':[{'type':'has_itme'}]", "usable[0].type", "\"has_item\"?"},
        {"'usable':[{'type':'has_item'}]", "usable[0]", "\"item\" or \"tag\""},
        {"'usable':[{'type':'compare','var':'v'}]", "usable[0]", "\"below\""},
        {"'usable':[{'type':'any','of':[{'type':'state','state':'no'}]}]", "usable[0].of[0].state",
         "no state"},
        {"'script':'no'", "script", "no script"},
    };
    check_rows("{'interactables':[{'id':'x','states':['off','on'],", "}]}", "interactables[4].",
               rows, COUNT_OF(rows));
}

TEST(actions) {
    static const struct breakage rows[] = {
        {"'type':'give','item':'kye'", ".item", "\"key\"?"},
        {"'type':'give','item':'relic'", ".item", "archived"},
        {"'type':'give','item':'key','count':0", ".count", "at least 1"},
        {"'type':'give','item':'key','count':1000001", ".count", "at most"},
        {"'type':'give','item':'key','to':{'type':'carried','section':'bag'}", ".to.section",
         "no section"},
        {"'type':'give','item':'key','to':{'type':'container'}", ".to", "no slots"},
        {"'type':'give','item':'key','to':{'type':'ground','zone':'no'}", ".to.zone", "no zone"},
        {"'type':'give','item':'key','to':{'type':'stash','zone':'no'}", ".to.zone",
         "Unknown field"},
        {"'type':'set_state','object':'o','state':'opne'", ".state", "Did you mean \"open\"?"},
        {"'type':'take'", "", "\"instance\""},
        {"'type':'move_items','from':{'type':'void'},'to':{'type':'stash'}", ".from", "void"},
        {"'type':'set_state','state':'ajar'", ".state", "no state \"ajar\" in \"door\""},
        {"'type':'set_state','object':'o','state':'ajar'", ".state", "no state \"ajar\" in \"o\""},
        {"'type':'set_enabled','object':'gate','enabled':true", ".object", "no object"},
        {"'type':'adjust','attribute':'helth','by':1", ".attribute", "\"health\"?"},
        {"'type':'adjust','var':'v','by':1,'to':2", "", "not both"},
        {"'type':'adjust','var':'v','by':1e16", ".by", "at most"},
        {"'type':'apply_effect','effect':'old'", ".effect", "archived"},
        {"'type':'teleport'", "", "\"pos\" or \"spawn\""},
        {"'type':'teleport','spawn':'in'", ".spawn", "in the layout \"b\""},
        {"'type':'teleport','layout':'hall','spawn':'out'", ".spawn", "in the layout \"hall\""},
        {"'type':'teleport','layout':'no'", ".layout", "no layout"},
        {"'type':'spawn','placed':{'interactable':'ruin'}", ".placed.interactable", "archived"},
        {"'type':'after','ms':1,'actions':[{'type':'give','item':'no'}]", ".actions[0].item",
         "no item"},
        {"'type':'cue','name':'c','when':[{'type':'has_item','item':'no'}]", ".when[0].item",
         "no item"},
    };
    check_rows("{'layouts':[{'id':'b','objects':[{'id':'o','interactable':'door','pos':[0,0,0],'on'"
               ":{'option:use':[{",
               "}]}}]}]}", "layouts[1].objects[0].on.option:use[0]", rows, COUNT_OF(rows));
}

TEST(placed_objects) {
    static const struct breakage rows[] = {
        {"'name':'Nothing'", "", "\"interactable\" or \"item\""},
        {"'interactable':'ruin'", ".interactable", "archived"},
        {"'item':'relic'", ".item", "archived"},
        {"'interactable':'door','count':1", ".count", "Only an item"},
        {"'interactable':'door','state':'ajar'", ".state", "no state"},
        {"'interactable':'door','params':{'kye':'key'}", ".params.kye", "\"key\"?"},
        {"'interactable':'door','params':{'key':'no'}", ".params.key",
         "no item \"no\". It is used at interactables[0].options[0].actions[0].item."},
        {"'interactable':'door','params':{'ms':'slow'}", ".params.ms", "whole number"},
        {"'interactable':'door','params':{'key':'$ms'}", ".params.key", "stand for another"},
        {"'interactable':'switch'", "", "no object \"gate\" in the layout \"b\""},
        {"'interactable':'switch','params':{'door':'o'}", ".params.door",
         "no state \"open\" in \"o\""},
        {"'interactable':'door','attached_to':'no'", ".attached_to", "no object"},
        {"'interactable':'door','attached_to':'o'", ".attached_to", "circle"},
        {"'interactable':'box','contents':[{'item':'key'},{'item':'key'},{'item':'key'}]",
         ".contents", "fills 3 slots"},
    };
    check_rows("{'layouts':[{'id':'b','objects':[{'id':'o','pos':[0,0,0],", "}]}]}",
               "layouts[1].objects[0]", rows, COUNT_OF(rows));
}

TEST(what_would_not_fit_in_a_frame_or_in_memory) {
    assert_refused(quoted_json("{'items':[{'id':'a','props':{'p':'%09000d'}}]}", 0),
                   "items[2].props", "players can be sent");
    assert_refused(
        quoted_json("{'interactables':[{'id':'x','params':{'p':0},'options':[{'id':'a','actions':["
                    "{'type':'spawn','placed':{'interactable':'x','params':{'p':['$p']}}}]}]}]}"),
        "interactables[4].options[0].actions[0].placed.params.p", "too large");
}

static struct snippet *snippet_of(const struct catalogue *catalogue, enum snippet_kind kind,
                                  const char *text, struct problems *problems) {
    cJSON *json = quoted_json("%s", text);
    struct snippet *snippet = snippet_compile(catalogue, kind, json, problems);
    cJSON_Delete(json);
    return snippet;
}

TEST(snippets_get_the_same_checks) {
    struct catalogue *catalogue = compile_sound_pack(quoted_json("%s", sound));
    struct problems problems = {0};
    assert_null(snippet_of(catalogue, SNIPPET_ACTIONS, "{}", &problems));
    assert_one_problem(&problems, "actions", "Expected a list");
    assert_null(snippet_compile(catalogue, SNIPPET_ACTIONS, NULL, &problems));
    assert_one_problem(&problems, "actions", "Expected a list");
    assert_null(
        snippet_of(catalogue, SNIPPET_ACTIONS, "[{'type':'give','item':'relic'}]", &problems));
    assert_one_problem(&problems, "actions[0].item", "archived");
    assert_null(snippet_of(catalogue, SNIPPET_ACTIONS, "[{'type':'spawn','placed':{'item':'no'}}]",
                           &problems));
    assert_one_problem(&problems, "actions[0].placed.item", "no item");
    assert_null(snippet_of(catalogue, SNIPPET_PLACED, "{'interactable':'ruin'}", &problems));
    assert_one_problem(&problems, "placed.interactable", "archived");
    assert_null(
        snippet_of(catalogue, SNIPPET_OPTIONS, "[{'id':'a','duration_ms':'$ms'}]", &problems));
    assert_one_problem(&problems, "options[0].duration_ms", "whole number");

    struct snippet *snippet = snippet_of(
        catalogue, SNIPPET_ACTIONS,
        "[{'type':'take','item':'relic'},{'type':'remove','object':'minted'}]", &problems);
    assert_non_null(snippet);
    assert_int_equal(snippet->actions.at[0].from.type, PLACE_CARRIED);
    assert_string_equal(snippet->actions.at[1].object, "minted");
    catalogue_free(catalogue);
    snippet_free(snippet);
}

TEST(a_standing_object_outlives_what_it_named) {
    struct catalogue *catalogue = compile_sound_pack(quoted_json("%s", sound));
    struct problems problems = {0};
    struct snippet *snippet =
        snippet_of(catalogue, SNIPPET_STANDING,
                   "{'interactable':'door','state':'ajar','params':{'gone':1,'ms':7},"
                   " 'on':{'state:ajar':[],'state:open':[{'type':'give','item':'relic'}]}}",
                   &problems);
    assert_non_null(snippet);
    assert_string_equal(snippet->placed->state, "shut");
    assert_int_equal(snippet->placed->interactable->options.at[0].base.duration_ms, 7);
    assert_int_equal(snippet->placed->on.count, 1);
    assert_string_equal(snippet->placed->on.at[0].event, "state:open");
    snippet_free(snippet);
    assert_null(snippet_of(catalogue, SNIPPET_STANDING, "{'interactable':'no'}", &problems));
    assert_one_problem(&problems, "placed", "gone");
    catalogue_free(catalogue);
}

static void list_values(cJSON *value, pointer_vec *parents, pointer_vec *values) {
    for (cJSON *member = value->child; member; member = member->next) {
        VEC_PUSH(*parents, value);
        VEC_PUSH(*values, member);
        list_values(member, parents, values);
    }
}

/* Under the sanitizers, this finds a part that trusts what an earlier fault left unmade. */
TEST(a_damaged_station_is_compiled_or_refused) {
    cJSON *station = json_file("schema/examples/station.json");
    unsigned seed = 1, refused = 0;
    for (int round = 0; round < 1500; round++) {
        cJSON *pack = round % 3 ? cJSON_Duplicate(station, true) : pack_empty();
        pack_keep_omitted(pack, station);
        for (int blow = 0; blow < 2; blow++) {
            pointer_vec parents = {0}, values = {0};
            list_values(pack, &parents, &values);
            assert_true(values.count > 0);
            size_t at = (size_t)rand_r(&seed) % values.count;
            cJSON *value = values.at[at], *other = values.at[(size_t)rand_r(&seed) % values.count];
            if (cJSON_IsString(value) && cJSON_IsString(other) && value != other)
                cJSON_SetValuestring(value, other->valuestring);
            else if (cJSON_IsString(value) && blow)
                cJSON_SetValuestring(value, "nothing");
            else
                cJSON_Delete(cJSON_DetachItemViaPointer(parents.at[at], value));
            VEC_FREE(parents);
            VEC_FREE(values);
        }
        if (round % 10 == 0) cJSON_Delete(pack_references(pack, COLLECTION_ITEMS, "wire"));
        struct problems problems = {0};
        struct catalogue *catalogue = catalogue_compile(pack, 1, NULL, &problems);
        assert_true(!catalogue == (problems.total > 0));
        refused += !catalogue;
        catalogue_free(catalogue);
        problems_free(&problems);
    }
    assert_in_range(refused, 500, 1450);
    cJSON_Delete(station);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(definitions),
        cmocka_unit_test(items_with_state),
        cmocka_unit_test(values),
        cmocka_unit_test(a_deep_value_with_a_fault_is_refused_at_once),
        cmocka_unit_test(interactables),
        cmocka_unit_test(actions),
        cmocka_unit_test(placed_objects),
        cmocka_unit_test(what_would_not_fit_in_a_frame_or_in_memory),
        cmocka_unit_test(snippets_get_the_same_checks),
        cmocka_unit_test(a_standing_object_outlives_what_it_named),
        cmocka_unit_test(a_damaged_station_is_compiled_or_refused),
    };
    return cmocka_run_group_tests_name("faults", tests, NULL, NULL);
}
