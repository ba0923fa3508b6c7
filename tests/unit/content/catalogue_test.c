#include "base/buffer.h"
#include "content/pack.h"
#include "unit/content/packs.h"

static const struct placed *placed_in(const struct catalogue *catalogue, const char *layout,
                                      const char *id) {
    const struct placed *placed = map_get(&catalogue_layout(catalogue, layout)->objects_by_id, id);
    assert_non_null(placed);
    return placed;
}

TEST(compiles_the_station) {
    struct catalogue *station = compile_sound_pack(json_file("schema/examples/station.json"));
    const struct item *bar = catalogue_item(station, "pry_bar");
    assert_int_equal(bar->weight_g, 2000);
    assert_ptr_equal(bar->held_effect, catalogue_effect(station, "prying"));
    assert_int_equal(bar->use->actions.at[0].who, WHO_TARGET);
    assert_int_equal(catalogue_item(station, "vault_key")->weight_g, 50);
    assert_string_equal(station->definitions[COLLECTION_ITEMS].at[0]->id, "core");
    assert_ptr_equal(catalogue_effect(station, "laden")->add.at[0].attribute, station->speed);
    assert_near(station->encumbrance.at[2].every_pct, 20);

    const struct placed *door = placed_in(station, "station", "vault_door");
    assert_string_equal(door->state, "locked");
    const struct option *unlock = &door->interactable->options.at[0];
    assert_string_equal(unlock->id, "unlock");
    assert_ptr_equal(unlock->visible.at[0].filter.item, catalogue_item(station, "vault_key"));
    const struct option *kick = &door->interactable->options.at[2];
    assert_int_equal(kick->base.commit_ms, 400);
    assert_int_equal(kick->cancel_on, 1u << INTERRUPT_DAMAGE | 1u << INTERRUPT_ABILITY);
    assert_string_equal(kick->base.payload, "{\"animation\":\"kick\"}");

    const struct placed *drum = placed_in(station, "station", "drum_1");
    assert_string_equal(drum->name, "Cable drum");
    assert_int_equal(drum->interactable->options.at[0].base.duration_ms, 800);
    assert_ptr_equal(drum->interactable, catalogue_item(station, "drum")->ground->interactable);

    const struct action *after =
        &placed_in(station, "station", "airlock_lever")->on.at[0].actions.at[2];
    assert_string_equal(after->timer, "vent");
    assert_non_null(strstr(after->json, "\"zone\":\"airlock\""));

    const struct dialogue *talk =
        placed_in(station, "station", "quartermaster")->interactable->options.at[0].dialogue;
    assert_string_equal(talk->start->choices.at[0].next->id, "thanks");
    assert_null(talk->start->choices.at[1].next);

    pointer_vec walls = {0};
    grid_search(&catalogue_layout(station, "station")->solid_grid, (struct rect){-99, -99, 99, 99},
                &walls);
    assert_int_equal(walls.count, 11);
    VEC_FREE(walls);
    catalogue_free(station);
}

TEST(an_empty_pack_has_the_station_s_rules_and_pickup) {
    struct catalogue *station = compile_sound_pack(json_file("schema/examples/station.json"));
    struct catalogue *empty = compile_sound_pack(pack_empty());
    assert_string_equal(empty->rules.json, station->rules.json);
    assert_int_equal(catalogue_find(empty, COLLECTION_INTERACTABLES, PICKUP_ID)->fingerprint,
                     catalogue_find(station, COLLECTION_INTERACTABLES, PICKUP_ID)->fingerprint);
    catalogue_free(station);
    catalogue_free(empty);
}

TEST(layouts_and_effects_override_only_what_they_give) {
    struct catalogue *catalogue = compile_sound_pack(quoted_json(
        "{'format':1,'rules':{'rejoin_ms':5,'interactor':{'reach_m':3},"
        "  'attributes':{'mana':{'min':10,'on':{'min':[{'type':'cue','name':'secret'}]}}}},"
        " 'effects':[{'id':'scope','interactor':{'detection':'aim','blocked_tags':[]}}],"
        " 'layouts':[{'id':'a','rules':{'movement':'host','interactor':{'near_m':9}}}]}"));
    const struct rules *rules = &catalogue_layout(catalogue, "a")->rules;
    assert_int_equal(rules->movement, MOVEMENT_HOST);
    assert_int_equal(rules->rejoin_ms, 5);
    assert_non_null(strstr(rules->json, "\"near_m\":9,\"eye_height_m\":1.6,\"reach_m\":3"));
    assert_null(strstr(rules->json, "secret"));

    struct interactor interactor = rules->interactor;
    interactor_override(&interactor, catalogue_effect(catalogue, "scope")->interactor);
    assert_int_equal(interactor.detection, DETECTION_AIM);
    assert_int_equal(interactor.blocked_tags.count, 0);
    assert_near(interactor.near_m, 9);

    assert_null(catalogue_attribute(catalogue, "health"));
    assert_near(catalogue_attribute(catalogue, "mana")->start, 10);
    assert_near(catalogue->speed->start, 7);
    catalogue_free(catalogue);
}

TEST(an_object_is_laid_over_its_interactable) {
    struct catalogue *catalogue = compile_sound_pack(quoted_json(
        "{'format':1,'interactables':[{'id':'lamp','name':'$label','states':['off','on'],"
        "  'params':{'label':'Lamp','size':1},'shape':{'box':['$size',2,1]},"
        "  'props':{'a':1,'b':'$size','price':'$5'},'vars':{'x':1,'y':2},'on':{'state:on':[]}}],"
        " 'layouts':[{'id':'a','objects':["
        "  {'id':'plain','interactable':'lamp','pos':[0,0,0]},"
        "  {'id':'big','interactable':'lamp','pos':[0,0,0],'params':{'size':3,'label':'Big'},"
        "   'state':'on','props':{'a':9},'vars':{'y':5},'on':{'state:off':[]}},"
        "  "
        "{'id':'twin','interactable':'lamp','pos':[0,0,0],'params':{'label':'Big','size':3}}]}]}"));
    const struct placed *plain = placed_in(catalogue, "a", "plain"),
                        *big = placed_in(catalogue, "a", "big");
    assert_string_equal(plain->name, "Lamp");
    assert_string_equal(big->name, "Big");
    assert_string_equal(big->state, "on");
    assert_near(big->body.shape.size.x, 3);
    assert_string_equal(big->props, "{\"b\":3,\"price\":\"$5\",\"a\":9}");
    assert_int_equal(big->vars.count, 2);
    assert_near(big->vars.at[1].value.number, 5);
    assert_string_equal(big->on.at[0].event, "state:on");
    assert_string_equal(big->on.at[1].event, "state:off");
    assert_int_not_equal(plain->fingerprint, big->fingerprint);
    assert_ptr_equal(big->interactable, placed_in(catalogue, "a", "twin")->interactable);
    catalogue_free(catalogue);
}

TEST(a_variant_inherits_what_it_leaves_out) {
    struct catalogue *catalogue = compile_sound_pack(quoted_json(
        "{'format':1,'interactables':[{'id':'x','options':["
        " {'id':'a','duration_ms':1000,'payload':1,'variants':["
        "   {'when':[{'type':'has_tag','tag':'T'}],'duration_ms':3000}]},"
        " {'id':'b','duration_ms':1000,'commit_ms':400,'variants':["
        "   {'when':[{'type':'has_tag','tag':'T'}],'duration_ms':300,'verb':'Fast'}]}]}],"
        " 'layouts':[{'id':'a','objects':[{'id':'x','interactable':'x','pos':[0,0,0]}]}]}"));
    const struct option *options = placed_in(catalogue, "a", "x")->interactable->options.at;
    assert_int_equal(options[0].variants.at[0].commit_ms, 3000);
    assert_string_equal(options[0].variants.at[0].verb, "a");
    assert_string_equal(options[0].variants.at[0].payload, "1");
    assert_int_equal(options[1].variants.at[0].commit_ms, 300);
    catalogue_free(catalogue);
}

static uint64_t talk_fingerprint(const char *text, const char *name) {
    struct catalogue *catalogue = compile_sound_pack(quoted_json(
        "{'format':1,'dialogues':[{'id':'d','nodes':[{'id':'n','text':'%s'}]}],"
        " 'interactables':[{'id':'x','name':'%s','options':[{'id':'talk','dialogue':'d'}]}],"
        " 'layouts':[{'id':'a','objects':[{'id':'x','interactable':'x','pos':[0,0,0]}]}]}",
        text, name));
    uint64_t fingerprint = placed_in(catalogue, "a", "x")->interactable->options.at[0].fingerprint;
    catalogue_free(catalogue);
    return fingerprint;
}

TEST(an_option_changes_with_its_dialogue_and_not_with_a_rename) {
    assert_int_equal(talk_fingerprint("Hi", "Bo"), talk_fingerprint("Hi", "Cy"));
    assert_int_not_equal(talk_fingerprint("Hi", "Bo"), talk_fingerprint("Ho", "Bo"));
}

TEST(what_is_archived_goes_on_working_under_other_rules) {
    cJSON *present = json_file("schema/examples/station.json");
    cJSON *pack =
        quoted_json("{'format':1,'rules':{'attributes':{},'sections':[{'id':'bag','slots':9}]}}");
    pack_keep_omitted(pack, present);
    cJSON_Delete(present);
    struct catalogue *catalogue = compile_sound_pack(pack);

    assert_true(catalogue_item(catalogue, "pry_bar")->definition.archived);
    assert_non_null(catalogue_item(catalogue, "pry_bar")->use);
    assert_null(catalogue_item(catalogue, "med_patch")->use); /* There is no health to mend. */
    assert_int_equal(catalogue_layout(catalogue, "station")->objects.count, 16);
    assert_int_equal(placed_in(catalogue, "station", "air")->interactable->options.count, 0);
    option_list locker = placed_in(catalogue, "station", "locker")->interactable->options;
    assert_int_equal(locker.count, 1);
    assert_string_equal(locker.at[0].id, "open");
    assert_false(catalogue_find(catalogue, COLLECTION_INTERACTABLES, PICKUP_ID)->archived);
    catalogue_free(catalogue);
}

TEST(things_may_spawn_their_like_and_be_named_before_they_exist) {
    catalogue_free(compile_sound_pack(quoted_json(
        "{'format':1,'interactables':["
        " {'id':'slime','slots':1,'states':['big','small'],'params':{'n':1},'options':[{'id':'"
        "split','actions':["
        "   {'type':'spawn','placed':{'id':'child','interactable':'slime','params':{'n':2}}},"
        "   {'type':'set_state','object':'child','state':'small'}]}]},"
        " {'id':'switch','params':{'door':'some_door'},'options':[{'id':'use','actions':["
        "   {'type':'set_state','object':'$door','state':'open'}]}]}],"
        " 'layouts':[{'id':'a','on':{'leave':[{'type':'spawn','placed':{'interactable':'slime'}},"
        "   {'type':'move_items','from':{'type':'carried'},'to':{'type':'container'}}]}}]}")));
}

TEST(compiles_a_large_pack) {
    struct buffer text = {0};
    buffer_add_text(&text, "{\"format\":1,\"items\":[");
    for (int i = 0; i < 50000; i++)
        buffer_format(&text, "%s{\"id\":\"i%d\",\"ground\":{\"params\":{\"duration_ms\":%d}}}",
                      i ? "," : "", i, i % 7);
    buffer_add_text(&text, "],\"layouts\":[{\"id\":\"a\",\"objects\":[");
    for (int i = 0; i < 10000; i++)
        buffer_format(&text, "%s{\"id\":\"o%d\",\"item\":\"i%d\",\"pos\":[%d,0,0]}", i ? "," : "",
                      i, i, i);
    buffer_add_text(&text, "]}]}");
    struct catalogue *catalogue = compile_sound_pack(json_parse(text.bytes, text.size, NULL));
    assert_ptr_equal(placed_in(catalogue, "a", "o9999")->interactable,
                     catalogue_item(catalogue, "i3")->ground->interactable);
    catalogue_free(catalogue);
    buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compiles_the_station),
        cmocka_unit_test(an_empty_pack_has_the_station_s_rules_and_pickup),
        cmocka_unit_test(layouts_and_effects_override_only_what_they_give),
        cmocka_unit_test(an_object_is_laid_over_its_interactable),
        cmocka_unit_test(a_variant_inherits_what_it_leaves_out),
        cmocka_unit_test(an_option_changes_with_its_dialogue_and_not_with_a_rename),
        cmocka_unit_test(what_is_archived_goes_on_working_under_other_rules),
        cmocka_unit_test(things_may_spawn_their_like_and_be_named_before_they_exist),
        cmocka_unit_test(compiles_a_large_pack),
    };
    return cmocka_run_group_tests_name("catalogue", tests, NULL, NULL);
}
