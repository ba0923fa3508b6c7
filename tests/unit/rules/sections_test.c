#include "unit/rules/stage.h"

static const char GEAR[] =
    "'rules': {'attributes': {'armour': {}, 'oxygen': {},"
    " 'health': {'start': 100, 'min': 0, 'max': 100, 'damage': true, 'on': {'min': ["
    " {'type': 'move_items', 'from': {'type': 'item', 'item': 'rifle'}, 'to': {'type': 'void'}},"
    " {'type': 'move_items', 'from': {'type': 'carried'}, 'to': {'type': 'ground'}}]}}},"
    " 'sections': [{'id': 'backpack', 'slots': 4, 'on': {'put': [{'type': 'adjust',"
    " 'scope': 'player', 'var': 'found', 'by': {'scope': 'item', 'var': 'count'}}]}},"
    " {'id': 'head', 'slots': 1, 'fill': false, 'show': true,"
    " 'can_put': [{'type': 'has_item', 'tag': 'Hat', 'instance': {'id': 'instance'},"
    " 'reason_tag': 'NotAHat'}],"
    " 'can_take': [{'type': 'compare', 'scope': 'item', 'var': 'cursed', 'equals': 0}]}]},"
    " 'effects': [{'id': 'armoured', 'add': {'armour': 5}, 'add_max': {'health': 50}},"
    " {'id': 'glowing', 'show': true}],"
    " 'items': [{'id': 'helmet', 'tags': ['Hat'], 'vars': {'cursed': 0},"
    " 'section_effects': {'head': 'armoured'}},"
    " {'id': 'rifle', 'sections': [{'id': 'rail', 'slots': 1, 'show': true, 'fill': false},"
    " {'id': 'magazine', 'slots': 1, 'fill': false}]}]";

static const char HEAD[] = "'type': 'carried', 'section': 'head'";

TEST(only_the_helmet_that_is_worn_gives_armour) {
    stage_open(GEAR, "");
    struct actor *ada = join("ada");
    assert_ok(act("ada", "{'type': 'give', 'item': 'helmet', 'count': 4}"));
    assert_refused(act("ada", "{'type': 'give', 'item': 'helmet'}"), "no_room");
    assert_fits(player_read("ada"), "{'attributes': {'armour': 0}}");
    assert_ok(transfer(ada, instance_of("ada", "helmet"), HEAD));
    assert_heard(ada, "'type': 'character', 'attributes': {'armour': 5}, 'max': {'health': 150}");
}

TEST(what_a_raised_limit_let_in_goes_when_it_does) {
    stage_open(GEAR, "");
    struct actor *ada = join("ada");
    act_with("ada", "{'type': 'give', 'item': 'helmet', 'to': {%s}}", HEAD);
    const char *helmet = instance_of("ada", "helmet");
    assert_fits(act("ada", "{'type': 'adjust', 'attribute': 'health', 'by': 80}"),
                "{'read': {'attributes': {'health': 150}}}");
    transfer(ada, helmet, "'type': 'carried'");
    transfer(ada, helmet, HEAD);
    assert_fits(player_read("ada"), "{'attributes': {'health': 100}}");
}

TEST(can_put_is_asked_of_every_arrival) {
    stage_open(GEAR, "");
    struct actor *ada = join("ada");
    act_with("ada",
             "{'type': 'give', 'item': 'wire'}, {'type': 'give', 'item': 'helmet', 'to': {%s}}",
             HEAD);
    const char *refusal = "{'reason': 'condition_failed', 'reason_tag': 'NotAHat'}";
    assert_fits(transfer(ada, instance_of("ada", "helmet"), "'type': 'carried', 'slot': 0"),
                refusal);
    drop(ada, instance_of("ada", "helmet"));
    assert_fits(transfer(ada, instance_of("ada", "wire"), HEAD), refusal);
    assert_fits(act_with("ada", "{'type': 'give', 'item': 'core', 'to': {%s}}", HEAD), refusal);
}

TEST(can_take_binds_the_player_but_not_their_death) {
    stage_open(GEAR, "");
    struct actor *ada = join("ada");
    act_with("ada", "{'type': 'give', 'item': 'helmet', 'vars': {'cursed': 1}, 'to': {%s}}", HEAD);
    const char *cursed = instance_of("ada", "helmet");
    act("ada", "{'type': 'give', 'item': 'helmet'}");
    assert_refused(drop(ada, cursed), "condition_failed");
    assert_refused(transfer(ada, cursed, "'type': 'carried'"), "condition_failed");
    assert_refused(transfer(ada, instance_of("ada", "helmet"), "%s, 'slot': 0", HEAD),
                   "condition_failed");
    assert_ok(act("ada", "{'type': 'adjust', 'attribute': 'health', 'to': 0}"));
    assert_int_equal(count_of("ada", "helmet"), 0);
    assert_string_equal(faults(), "");
}

TEST(put_counts_arrivals_and_not_rearranging) {
    stage_open(GEAR, "");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'wire', 'count': 8}, {'type': 'give', 'item': 'wire', "
               "'count': 5}");
    assert_ok(transfer(ada, instance_of("ada", "wire"), "'type': 'carried', 'slot': 3"));
    assert_fits(player_read("ada"), "{'vars': {'found': 13}}");
}

TEST(the_room_sees_what_is_held_and_worn) {
    stage_open(GEAR, "");
    struct actor *ada = join("ada"), *bo = join("bo");
    act("ada", "{'type': 'give', 'item': 'rifle'}, {'type': 'give', 'item': 'drum'},"
               " {'type': 'give', 'item': 'lamp', 'to': {'type': 'item', 'item': 'rifle', "
               "'section': 'rail'}},"
               " {'type': 'give', 'item': 'wire',"
               " 'to': {'type': 'item', 'item': 'rifle', 'section': 'magazine'}}");
    assert_unheard(bo, "'type': 'appearance'");
    say(ada, "'type': 'select', 'slot': 0");
    act_with("ada",
             "{'type': 'give', 'item': 'helmet', 'to': {%s}}, {'type': 'apply_effect', 'effect': "
             "'glowing'}",
             HEAD);
    const char *whole = "'type': 'appearance', 'player': 'ada', 'selected': 0,"
                        " 'instances': [{'item': 'rifle'}, {'item': 'lamp'}, {'item': 'helmet'}],"
                        " 'effects': {'glowing': 1}";
    assert_int_equal(cJSON_GetArraySize(json_get(heard(bo, "%s", whole), "effects")), 1);
    assert_heard(join("cy"), "%s", whole);
    forget(bo);
    act("ada", "{'type': 'take', 'item': 'drum'}, {'type': 'take', 'item': 'wire'}");
    assert_unheard(bo, "'type': 'appearance'");
}

#define FURNACE(sections)                                                                          \
    "'items': [{'id': 'bag', 'slots': 2}], 'interactables': [{'id': 'furnace', 'states': "         \
    "['cold', 'lit'],"                                                                             \
    " 'options': [{'id': 'open', 'container': 'own'}], 'sections': [" sections "]}]"
#define FUEL                                                                                       \
    "{'id': 'fuel', 'slots': 1, 'show': true, 'on': {"                                             \
    " 'put': [{'type': 'set_state', 'state': 'lit'}],"                                             \
    " 'taken': [{'type': 'adjust', 'attribute': 'oxygen', 'by': -30, 'strict': true}]}}"
#define TRAY                                                                                       \
    "{'id': 'tray', 'slots': 2, 'fill': false,"                                                    \
    " 'can_take': [{'type': 'state', 'state': 'cold'}]}"

static const char FORGE[] = "'objects': [{'id': 'f', 'interactable': 'furnace', 'pos': [0, 0, 1],"
                            " 'contents': [{'item': 'bag', 'section': 'tray'}]}]";

TEST(an_object_s_sections_fire_in_the_same_change) {
    stage_open(FURNACE(FUEL "," TRAY), FORGE);
    struct actor *ada = join("ada"), *bo = join("bo");
    act("ada", "{'type': 'give', 'item': 'wire', 'count': 2}");
    const char *wire = instance_of("ada", "wire");
    press(ada, "f", "open");
    assert_heard(ada,
                 "'type': 'container', 'slots': 3, 'sections': [{'id': 'fuel'}, {'fill': false}]");
    assert_ok(transfer(ada, wire, "'type': 'container'"));
    assert_heard(bo,
                 "'type': 'objects', 'set': [{'state': 'lit', 'contents': [{'item': 'wire'}]}]");
    assert_ok(say(ada, "'type': 'drop', 'instance': '%s', 'count': 1", wire));
    assert_refused(drop(ada, wire), "not_enough");
    assert_fits(object_read("f"), "{'contents': [{'item': 'wire', 'count': 1}, {'item': 'bag'}]}");
}

TEST(a_container_guards_what_is_in_its_bags) {
    stage_open(FURNACE(FUEL "," TRAY), FORGE);
    struct actor *ada = join("ada");
    act("ada",
        "{'type': 'give', 'item': 'core'}, {'type': 'set_state', 'object': 'f', 'state': 'lit'}");
    const char *core = instance_of("ada", "core");
    press(ada, "f", "open");
    assert_ok(transfer(ada, core, "'type': 'item', 'instance': '%s'",
                       json_text(json_first(json_get(object_read("f"), "contents")), "id", "")));
    assert_refused(transfer(ada, core, "'type': 'carried'"), "condition_failed");
}

TEST(what_is_in_a_section_that_an_edit_removes_can_only_leave) {
    stage_open(FURNACE(FUEL "," TRAY), FORGE);
    act_on_room("{'type': 'give', 'item': 'wire', 'to': {'type': 'container', 'object': 'f'}}");
    const char *empty_forge =
        "'objects': [{'id': 'f', 'interactable': 'furnace', 'pos': [0, 0, 1]}]";
    edit(FURNACE(TRAY), empty_forge);
    assert_fits(object_read("f"),
                "{'contents': [{'item': 'bag'}, {'place': {'section': 'fuel'}}]}");
    restart(0);
    struct actor *ada = join("ada");
    press(ada, "f", "open");
    const char *wire =
        json_text(cJSON_GetArrayItem(json_get(object_read("f"), "contents"), 1), "id", "");
    assert_ok(transfer(ada, wire, "'type': 'carried'"));
    assert_refused(transfer(ada, wire, "'type': 'container', 'section': 'fuel'"), "bad_request");
}

TEST(can_put_may_look_inside_what_is_yet_to_be_made) {
    stage_open(
        "'items': [{'id': 'bag', 'slots': 4}, {'id': 'box', 'sections': [{'id': 'in', 'slots': 4,"
        " 'can_put': [{'type': 'has_item', 'item': 'wire', 'in': {'type': 'item'}, 'not': "
        "true}]}]}]",
        "");
    join("ada");
    assert_ok(act("ada",
                  "{'type': 'give', 'item': 'box'},"
                  " {'type': 'give', 'item': 'bag', 'to': {'type': 'item', 'item': 'box'}}"));
}

TEST(can_take_guards_the_bags_in_its_section) {
    stage_open(
        "'items': [{'id': 'pouch', 'slots': 4}, {'id': 'box', 'sections': [{'id': 'in', 'slots': 4,"
        " 'can_take': [{'type': 'has_item', 'item': 'vault_key'}]}]}]",
        "");
    struct actor *ada = join("ada");
    assert_ok(act("ada",
                  "{'type': 'give', 'item': 'box'},"
                  " {'type': 'give', 'item': 'pouch', 'to': {'type': 'item', 'item': 'box'}},"
                  " {'type': 'give', 'item': 'core', 'to': {'type': 'item', 'item': 'pouch'}}"));
    const char *core = instance_of("ada", "core");
    assert_fits(drop(ada, core), "{'reason': 'condition_failed'}");
    assert_ok(transfer(ada, core, "'type': 'item', 'instance': '%s', 'section': 'in'",
                       instance_of("ada", "box")));
    act("ada", "{'type': 'give', 'item': 'vault_key'}");
    assert_ok(drop(ada, core));
}

TEST(wiring_moves_only_the_units_that_set_it_off) {
    stage_open(
        "'interactables': [{'id': 'toll', 'sections': [{'id': 'in', 'slots': 4, 'on': {'taken': ["
        "{'type': 'move_items', 'from': {'type': 'carried'}, 'instance': {'id': 'instance'},"
        " 'to': {'type': 'void'}}]}}], 'options': [{'id': 'open', 'container': 'own'}]}]",
        "'objects': [{'id': 's', 'interactable': 'toll', 'pos': [0, 0, 1],"
        " 'contents': [{'item': 'wire', 'count': 2}]}]");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'wire', 'count': 7}");
    assert_ok(press(ada, "s", "open"));
    const char *wire = json_text(json_first(json_get(object_read("s"), "contents")), "id", "");
    assert_ok(transfer(ada, wire, "'type': 'carried'"));
    assert_int_equal(total_of("wire"), 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(only_the_helmet_that_is_worn_gives_armour),
        stage_test(what_a_raised_limit_let_in_goes_when_it_does),
        stage_test(can_put_is_asked_of_every_arrival),
        stage_test(can_take_binds_the_player_but_not_their_death),
        stage_test(put_counts_arrivals_and_not_rearranging),
        stage_test(the_room_sees_what_is_held_and_worn),
        stage_test(an_object_s_sections_fire_in_the_same_change),
        stage_test(a_container_guards_what_is_in_its_bags),
        stage_test(what_is_in_a_section_that_an_edit_removes_can_only_leave),
        stage_test(can_put_may_look_inside_what_is_yet_to_be_made),
        stage_test(can_take_guards_the_bags_in_its_section),
        stage_test(wiring_moves_only_the_units_that_set_it_off),
    };
    return cmocka_run_group_tests_name("rules/sections", tests, NULL, NULL);
}
