#include "content/pack.h"
#include "unit/content/packs.h"

TEST(merging_replaces_in_place_and_adds_at_the_end) {
    cJSON *pack = quoted_json("{'format':1,'rules':{'rejoin_ms':1},'effects':[{'id':'e'}],"
                              " 'items':[{'id':'a','stack':2},{'id':'b','archived':true}]}");
    cJSON *patch = quoted_json(
        "{'rules':{'hold_drift_m':1},'items':[{'id':'c'},{'id':'b'},{'id':'a'}],"
        " 'effects':[{'id':'e','name':'E'},{'id':'f'}],'scripts':[],'layouts':[{'id':'l'}]}");
    pack_merge_taking(pack, patch);
    cJSON *merged =
        pack_merged_taking(pack, quoted_json("{'layouts':[{'id':'m'},{'id':'l','entry':false}]}"));
    cJSON_Delete(pack);
    assert_json_equal(
        merged, "{'format':1,'rules':{'hold_drift_m':1},'items':[{'id':'a'},{'id':'b'},{'id':'c'}],"
                " 'effects':[{'id':'e','name':'E'},{'id':'f'}],"
                " 'layouts':[{'id':'l','entry':false},{'id':'m'}]}");
}

TEST(merging_carries_faults_along_for_the_compiler) {
    cJSON *pack = quoted_json("{'items':[{'id':'a'}]}");
    cJSON *patch =
        quoted_json("{'items':[{'id':'a','stack':1},{'id':'a','stack':2},7],'effects':3,'what':1}");
    pack_merge_taking(pack, cJSON_Duplicate(patch, true));
    assert_true(cJSON_Compare(pack, patch, true));
    cJSON_Delete(patch);
    cJSON_Delete(pack);
}

TEST(what_a_replacement_omits_is_archived) {
    cJSON *present = quoted_json(
        "{'items':[{'id':'a'},{'id':'b','stack':2}],'effects':[{'id':'e','archived':false}]}");
    cJSON *pack = quoted_json("{'items':[{'id':'c'},{'id':'a'}]}");
    pack_keep_omitted(pack, present);
    assert_json_equal(pack, "{'items':[{'id':'c'},{'id':'a'},{'id':'b','stack':2,'archived':true}],"
                            " 'effects':[{'id':'e','archived':true}]}");
    pack = quoted_json("[1]");
    pack_keep_omitted(pack, present);
    assert_json_equal(pack, "[1]");
    cJSON_Delete(present);
}

TEST(archives_one) {
    cJSON *pack = quoted_json("{'items':[{'id':'a'},{'id':'b'}]}");
    assert_true(pack_archive(pack, COLLECTION_ITEMS, "a"));
    assert_false(pack_archive(pack, COLLECTION_EFFECTS, "a"));
    assert_json_equal(pack, "{'items':[{'id':'a','archived':true},{'id':'b'}]}");
}

TEST(a_diff_names_what_changed) {
    cJSON *before =
        quoted_json("{'items':[{'id':'same','stack':2},{'id':'edited'},{'id':'shelved'},"
                    " {'id':'back','archived':true},{'id':'gone'}]}");
    cJSON *after =
        quoted_json("{'rules':{'rejoin_ms':1},'items':[{'id':'new'},{'stack':2.0,'id':'same'},"
                    " {'id':'edited','stack':2},{'id':'shelved','archived':true},{'id':'back'}]}");
    assert_json_equal(pack_diff(before, after),
                      "{'rules':true,'items':{'added':['new'],'changed':['edited','back'],"
                      " 'archived':['shelved'],'removed':['gone']}}");
    assert_json_equal(pack_diff(after, after), "{}");
    cJSON_Delete(before);
    cJSON_Delete(after);
}

TEST(finds_references_in_the_station) {
    cJSON *station = json_file("schema/examples/station.json");
    assert_json_equal(
        pack_references(station, COLLECTION_ITEMS, "vault_key"),
        "[{'collection':'interactables','id':'locked_door','path':'interactables[2].params.key'},"
        " {'collection':'dialogues','id':'quartermaster','path':'dialogues[0].nodes[0].choices[0]."
        "actions[1].item'},"
        " {'collection':'layouts','id':'station','path':'layouts[0].objects[1].params.key'}]");
    assert_json_equal(pack_references(station, COLLECTION_EFFECTS, "heavy"),
                      "[{'collection':'encumbrance','path':'encumbrance[1].effect'}]");
    /* An object and an interactable have this id too. */
    assert_json_equal(pack_references(station, COLLECTION_DIALOGUES, "quartermaster"),
                      "[{'collection':'interactables','id':'quartermaster','path':'interactables[8]"
                      ".options[0].dialogue'}]");
    pack_archive(station, COLLECTION_LAYOUTS, "station");
    assert_json_equal(pack_references(station, COLLECTION_ITEMS, "core"), "[]");
    cJSON_Delete(station);
}

TEST(follows_params_through_spawns_and_ground) {
    cJSON *pack = quoted_json(
        "{'items':[{'id':'gem','use':{'actions':[{'type':'give','item':'gem'}]}},"
        "  {'id':'egg','ground':{'interactable':'nest','params':{'loot':'gem','label':'gem'}}}],"
        " 'interactables':["
        "  "
        "{'id':'nest','params':{'loot':'egg','label':''},'name':'$label','options':[{'id':'a','"
        "actions':["
        "    {'type':'spawn','placed':{'interactable':'chest','params':{'item':'$loot'}}}]}]},"
        "  "
        "{'id':'chest','params':{'item':'egg'},'options':[{'id':'a','actions':[{'type':'give','"
        "item':'$item'}]}]}],"
        " 'layouts':[{'id':'l','objects':[{'id':'o','pos':[0,0,0],'item':'egg','params':{'loot':'"
        "gem'}}]}]}");
    assert_json_equal(
        pack_references(pack, COLLECTION_ITEMS, "gem"),
        "[{'collection':'items','id':'egg','path':'items[1].ground.params.loot'},"
        " {'collection':'layouts','id':'l','path':'layouts[0].objects[0].params.loot'}]");
    cJSON_Delete(pack);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merging_replaces_in_place_and_adds_at_the_end),
        cmocka_unit_test(merging_carries_faults_along_for_the_compiler),
        cmocka_unit_test(what_a_replacement_omits_is_archived),
        cmocka_unit_test(archives_one),
        cmocka_unit_test(a_diff_names_what_changed),
        cmocka_unit_test(finds_references_in_the_station),
        cmocka_unit_test(follows_params_through_spawns_and_ground),
    };
    return cmocka_run_group_tests_name("pack", tests, NULL, NULL);
}
