/* Players as objects. */
#include "unit/rules/stage.h"

#define MATE(options)                                                                              \
    "{'id': 'mate', 'exclusive': false, 'vars': {'pats': 0}, 'options': [" options "]}"
#define PEOPLE(rules, options)                                                                     \
    "'rules': {'player_interactable': 'mate'" rules "},"                                           \
    "'items': [{'id': 'sack', 'slots': 2}],"                                                       \
    "'effects': [{'id': 'downed', 'tags': ['Downed'], 'interactable': 'fallen'},"                  \
    " {'id': 'cuffed', 'tags': ['Cuffed']}],"                                                      \
    "'interactables': [" MATE(                                                                     \
        options) ", {'id': 'fallen', 'options': [{'id': 'revive',"                                 \
                 " 'duration_ms': 1000, 'actions': [{'type': 'take', 'item': 'med_patch'},"        \
                 "  {'type': 'remove_effect', 'effect': 'downed', 'who': 'target'}]}]}]"
#define PAT                                                                                        \
    "{'id': 'pat', 'cooldown_ms': 60000, 'actions': [{'type': 'adjust', 'var': 'pats', 'by': 1}]}"
#define HUG "{'id': 'hug', 'input': 'menu', 'duration_ms': 1000}"
#define FRISK                                                                                      \
    "{'id': 'frisk', 'container': 'target', 'usable': ["                                           \
    " {'type': 'has_tag', 'tag': 'Cuffed', 'who': 'target', 'reason_tag': 'Free'}]}"
#define CUFF "{'type': 'apply_effect', 'effect': 'cuffed'}"
#define DOWN "{'type': 'apply_effect', 'effect': 'downed'}"

static struct actor *ada, *bo;
static const char *bos;

static void meet(const char *content, const char *layout) {
    stage_open(content, layout);
    ada = join("ada");
    bo = join("bo");
    move(bo, 0, 0, 1);
    pass_ms(100);
    bos = body_of("bo");
}

TEST(a_player_is_an_object_for_all_but_themselves) {
    meet(PEOPLE("", PAT), "");
    assert_heard(ada,
                 "'type': 'objects', 'set': [{'id': '%s', 'player': 'bo', 'interactable': 'mate', "
                 "'name': 'bo'}]",
                 bos);
    assert_heard(ada, "'type': 'objects', 'set': [{'player': 'ada'}]");
    assert_fits(seen(ada, bos), "{'usable': true, 'rows': [{'option': 'pat'}]}");
    assert_null(seen(bo, bos));
    assert_refused(press(bo, bos, "pat"), "no_object");
    assert_refused(say(bo, "'type': 'menu', 'object': '%s'", bos), "no_object");
    assert_ok(press(ada, bos, "pat"));
    assert_refused(press(ada, bos, "pat"), "cooldown");
}

TEST(it_follows_poses_without_messages_and_the_checks_follow_it) {
    meet(PEOPLE("", PAT), "'solids': [{'pos': [1, 0, 0], 'shape': {'box': [0.1, 3, 4]}}]");
    forget(ada);
    move(bo, 0, 0, 3.5);
    pass_ms(100);
    assert_heard(ada, "'type': 'view', 'near': []");
    assert_refused(press(ada, bos, "pat"), "out_of_reach");
    move(bo, 1.6, 0, 0);
    assert_refused(press(ada, bos, "pat"), "no_sight");
    move(bo, 200, 0, 200);
    move(ada, 200, 0, 199);
    pass_ms(100);
    assert_heard(ada, "'type': 'view', 'focus': '%s'", bos);
    act("bo", "{'type': 'teleport', 'pos': [-50, 0, 0]}");
    assert_refused(press(ada, bos, "pat"), "out_of_reach");
    assert_unheard(ada, "'type': 'objects'");
}

TEST(one_who_stands_still_is_told_of_one_who_comes_near) {
    meet(PEOPLE("", PAT), "");
    move(bo, 40, 0, 0);
    pass_ms(1000);
    forget(ada);
    move(bo, 0, 0, 1);
    pass_ms(100);
    assert_heard(ada, "'type': 'view', 'focus': '%s'", bos);
}

TEST(a_view_has_only_the_nearest_four_players) {
    meet(PEOPLE("", PAT),
         "'objects': [{'id': 'lever', 'interactable': 'lever', 'pos': [0, 0, 3]}]");
    static const char *const crowd[] = {"c", "d", "e", "f", "g"};
    for (size_t i = 0; i < COUNT_OF(crowd); i++) move(join(crowd[i]), 1.9 - 0.1 * (double)i, 0, 0);
    assert_fits(say(ada, "'type': 'refresh'"), "{'view': {'near': [{}, {}, {}, {}, {}]}}");
    assert_non_null(seen(ada, "lever"));
    assert_non_null(seen(ada, body_of("e")));
    assert_null(seen(ada, body_of("d")));
    assert_ok(press(ada, body_of("c"), "pat"));
}

TEST(it_stays_for_a_rejoin_goes_with_its_player_and_is_never_saved) {
    meet(PEOPLE("", PAT "," HUG), "");
    assert_ok(press(ada, bos, "pat"));
    hang_up(bo);
    pass_ms(29000);
    assert_int_equal(var_of(object_read(bos), "pats"), 1);
    join("bo");
    assert_string_equal(body_of("bo"), bos);
    assert_ok(pick_plain(ada, bos, "hug"));
    say(bo, "'type': 'leave'");
    pass_ms(100);
    assert_heard(ada, "'type': 'objects', 'removed': ['%s'], 'causes': {'%s': 'left'}", bos, bos);
    assert_heard(ada, "'type': 'use', 'outcome': 'cancelled'");

    join("bo");
    assert_ok(press(ada, body_of("bo"), "pat"));
    crash(0);
    assert_fits(room_read("r"), "{'objects': [{'vars': {'pats': 0}}, {'vars': {'pats': 0}}]}");
    assert_ok(press(join("ada"), body_of("bo"), "pat"));
    hang_up(ada);
    pass_ms(30000);
    crash(0);
    assert_fits(room_read("r"), "{'objects': []}");
}

TEST(an_effect_changes_what_it_is_and_a_mate_revives_it) {
    meet(PEOPLE("", PAT "," HUG), "");
    assert_ok(pick_plain(ada, bos, "hug"));
    act("bo", DOWN);
    pass_ms(100);
    assert_heard(ada, "'type': 'use', 'cause': 'no_option'");
    assert_heard(ada, "'type': 'objects', 'set': [{'id': '%s', 'interactable': 'fallen'}]", bos);
    assert_fits(seen(ada, bos), "{'rows': [{'option': 'revive', 'reason': 'not_enough'}]}");
    crash(0);
    bos = body_of("bo");
    struct actor *cy = join("cy");
    act("ada", "{'type': 'give', 'item': 'med_patch'}");
    assert_ok(press(join("ada"), bos, "revive"));
    assert_refused(press(cy, bos, "revive"), "occupied");
    pass_ms(1001);
    assert_heard(ada, "'type': 'use', 'outcome': 'completed'");
    assert_fits(object_read(bos), "{'interactable': 'mate'}");
    assert_int_equal(total_of("med_patch"), 0);
}

TEST(a_revive_ends_when_its_bearer_crawls_off) {
    meet(PEOPLE("", PAT), "");
    act("bo", DOWN);
    act("ada", "{'type': 'give', 'item': 'med_patch'}");
    assert_ok(press(ada, bos, "revive"));
    move(bo, 0, 0, 9);
    pass_ms(1000);
    assert_heard(ada, "'type': 'use', 'cause': 'out_of_reach'");
    assert_int_equal(total_of("med_patch"), 1);
}

TEST(an_effect_alone_makes_an_object_for_as_long_as_it_lasts) {
    meet("'effects': [{'id': 'downed', 'duration_ms': 1000, 'interactable': 'mate'}],"
         "'interactables': [" MATE(PAT) "]",
         "");
    assert_string_equal(bos, "none");
    assert_refused(act("bo", DOWN ", {'type': 'take', 'item': 'core'}"), "not_enough");
    assert_string_equal(body_of("bo"), "none");
    act("bo", DOWN);
    assert_ok(press(ada, body_of("bo"), "pat"));
    pass_ms(1100);
    assert_string_equal(body_of("bo"), "none");
}

TEST(it_cannot_be_removed_or_placed_and_outlives_a_reset) {
    meet(PEOPLE("", PAT ", {'id': 'erase', 'input': 'menu', 'actions': [{'type': 'remove'}]}"), "");
    assert_fits(act_with("ada", "{'type': 'remove', 'object': '%s'}", bos), "{'ok': false}");
    assert_fits(act_with("ada", "{'type': 'place', 'object': '%s', 'pos': [9, 0, 9]}", bos),
                "{'ok': false}");
    assert_fits(pick_plain(ada, bos, "erase"), "{'ok': false}");
    assert_ok(admin((struct command){COMMAND_RESET_ROOM, .room = "r"}));
    assert_ok(press(ada, body_of("bo"), "pat"));
    assert_ok(admin((struct command){COMMAND_DELETE_ROOM, .room = "r"}));
}

TEST(edits_make_and_unmake_the_objects) {
    meet("", "");
    edit(PEOPLE("", PAT "," HUG), "");
    bos = body_of("bo");
    assert_ok(pick_plain(ada, bos, "hug"));
    assert_ok(say(ada, "'type': 'menu', 'object': '%s'", bos));
    edit("", "");
    pass_ms(100);
    assert_heard(ada, "'type': 'use', 'outcome': 'cancelled'");
    assert_heard(ada, "'type': 'menu_closed', 'cause': 'no_object'");
    assert_fits(room_read("r"), "{'objects': []}");
}

TEST(conditions_places_and_values_say_who) {
    meet(
        PEOPLE("",
               "{'id': 'hand', 'input': 'menu', 'ask': {'what': {'type': 'instance'}}, 'actions': ["
               " {'type': 'move_items', 'from': {'type': 'carried'}, 'instance': {'param': 'what'},"
               "  'to': {'type': 'carried', 'who': 'target'}}]},"
               "{'id': 'rob', 'usable': [{'type': 'has_item', 'item': 'wire', 'who': 'target', "
               "'reason_tag': 'Poor'}],"
               " 'actions': [{'type': 'move_items', 'from': {'type': 'carried', 'who': 'target'}, "
               "'to': {'type': 'stash'}},"
               "  {'type': 'adjust', 'scope': 'player', 'var': 'air', 'to': {'attribute': "
               "'oxygen', 'who': 'target'}},"
               "  {'type': 'adjust', 'scope': 'player', 'var': 'victim', 'to': {'id': 'target'}}]},"
               "{'id': 'cheer', 'input': 'menu', 'usable': [{'type': 'has_tag', 'tag': 'Cuffed', "
               "'who': 'room'}]}"),
        "");
    assert_fits(seen(ada, bos), "{'rows': [{'reason_tag': 'Poor'}]}");
    forget(ada);
    act("bo",
        "{'type': 'give', 'item': 'wire'}, {'type': 'adjust', 'attribute': 'oxygen', 'to': 7}");
    pass_ms(100);
    assert_heard(ada, "'type': 'view', 'near': [{'rows': [{'usable': true}]}]");
    act("ada", "{'type': 'give', 'item': 'core'}");
    assert_ok(pick(ada, bos, "hand", "'what': '%s'", instance_of("ada", "core")));
    assert_int_equal(count_of("bo", "core"), 1);
    assert_ok(press(ada, bos, "rob"));
    assert_fits(player_read("ada"), "{'instances': [{}, {}], 'vars': {'air': 7, 'victim': 'bo'}}");

    join("cy");
    act("ada", CUFF);
    act("bo", CUFF);
    assert_refused(pick_plain(ada, bos, "cheer"), "condition_failed");
    act("cy", CUFF);
    assert_ok(pick_plain(ada, bos, "cheer"));
}

TEST(what_the_bearer_carries_opens_as_a_container) {
    meet(PEOPLE("", FRISK), "");
    act("bo", "{'type': 'give', 'item': 'sack'}, {'type': 'give', 'item': 'wire', 'to': {'type': "
              "'item', 'item': 'sack'}},"
              "{'type': 'give', 'item': 'core', 'to': {'type': 'stash'}}");
    act("ada", "{'type': 'give', 'item': 'relay'}");
    const char *wire = instance_of("bo", "wire"), *sack = instance_of("bo", "sack");
    assert_refused(press(ada, bos, "frisk"), "condition_failed");
    assert_refused(transfer(ada, wire, "'type': 'carried'"), "no_instance");
    act("bo", CUFF);
    assert_ok(press(ada, bos, "frisk"));
    assert_heard(
        ada,
        "'type': 'container', 'place': 'container', 'player': 'bo', 'slots': 16, 'instances': ["
        " {'item': 'sack', 'place': {'type': 'carried', 'section': 'backpack'}}, {'item': "
        "'wire'}]");
    assert_refused(transfer(ada, instance_of("bo", "core"), "'type': 'carried'"), "no_instance");
    assert_fits(use_item(ada, wire), "{'reason': 'no_instance'}");
    assert_ok(transfer(ada, wire, "'type': 'carried'"));
    assert_ok(transfer(ada, instance_of("ada", "relay"),
                       "'type': 'container', 'section': 'backpack', 'slot': 5"));
    pass_ms(100);
    assert_heard(bo, "'type': 'inventory', 'instances': [{'item': 'sack'}, {'item': 'relay', "
                     "'place': {'slot': 5}}]");
    assert_ok(drop(bo, instance_of("bo", "relay")));
    pass_ms(100);
    assert_fits(heard(ada, "'type': 'container'"), "{'instances': [{'item': 'sack'}]}");

    act("bo", "{'type': 'remove_effect', 'effect': 'cuffed'}");
    assert_refused(transfer(ada, sack, "'type': 'carried'"), "no_instance");
    assert_heard(ada, "'type': 'use', 'phase': 'finished'");
}

TEST(a_frisk_ends_as_the_bearer_goes) {
    meet(PEOPLE("", FRISK), "");
    act("bo", CUFF ", {'type': 'give', 'item': 'core'}");
    const char *core = instance_of("bo", "core");
    assert_ok(press(ada, bos, "frisk"));
    move(bo, 0, 0, 9);
    assert_fits(transfer(ada, core, "'type': 'carried'"), "{'ok': false}");
    move(bo, 0, 0, 1);
    say(ada, "'type': 'close'");
    assert_ok(press(ada, bos, "frisk"));
    say(bo, "'type': 'leave'");
    assert_refused(transfer(ada, core, "'type': 'carried'"), "no_instance");
    assert_int_equal(count_of("bo", "core"), 1);
}

TEST(a_section_is_asked_about_its_owner_and_who_reaches_in) {
    meet(PEOPLE(", 'sections': [{'id': 'backpack', 'slots': 4}, {'id': 'safe', 'slots': 2, 'fill': "
                "false,"
                " 'can_take': [{'type': 'any', 'of': [{'type': 'has_tag', 'tag': 'Cuffed', 'not': "
                "true},"
                "  {'type': 'has_item', 'item': 'vault_key', 'who': 'target'}]}]}]",
                FRISK),
         "");
    act("bo",
        CUFF ", {'type': 'give', 'item': 'sack', 'to': {'type': 'carried', 'section': 'safe'}},"
             "{'type': 'give', 'item': 'core', 'to': {'type': 'item', 'item': 'sack'}}");
    const char *sack = instance_of("bo", "sack");
    assert_ok(press(ada, bos, "frisk"));
    assert_refused(transfer(ada, sack, "'type': 'carried'"), "condition_failed");
    assert_refused(drop(ada, sack), "condition_failed");
    assert_refused(transfer(ada, sack, "'type': 'container', 'section': 'backpack'"),
                   "condition_failed");
    assert_refused(transfer(ada, instance_of("bo", "core"), "'type': 'carried'"),
                   "condition_failed");
    act("ada", "{'type': 'give', 'item': 'vault_key'}");
    assert_ok(transfer(ada, sack, "'type': 'carried'"));
    assert_int_equal(count_of("ada", "core"), 1);
}

TEST(a_menu_and_a_prompt_follow_the_bearer) {
    meet(PEOPLE("",
                "{'id': 'heal', 'input': 'menu', 'visible': ["
                " {'type': 'compare', 'who': 'target', 'attribute': 'health', 'below': 100}]},"
                "{'id': 'feed', 'input': 'menu', 'actions': [{'type': 'give', 'item': 'core', "
                "'who': 'target'}]},"
                "{'id': 'near', 'input': 'menu', 'visible': [{'type': 'distance', 'max_m': 0.3}]}"),
         "");
    assert_ok(say(ada, "'type': 'menu', 'object': '%s'", bos));
    act("bo", "{'type': 'adjust', 'attribute': 'health', 'by': -1}");
    pass_ms(100);
    assert_non_null(menu_row(ada, "heal"));
    act("bo", "{'type': 'give', 'item': 'core', 'count': 12}");
    pass_ms(100);
    assert_fits(menu_row(ada, "feed"), "{'reason': 'no_room'}");
    assert_null(menu_row(ada, "near"));
    move(bo, 0, 0, 0.2);
    pass_ms(100);
    assert_non_null(menu_row(ada, "near"));
    move(bo, 0, 0, 40);
    pass_ms(100);
    assert_heard(ada, "'type': 'menu_closed', 'cause': 'out_of_reach'");
}

TEST(what_names_its_object_does_not_spoil_the_saved_room) {
    meet("'rules': {'player_interactable': 'mate'}, 'interactables': [{'id': 'mate', 'states': "
         "['a', 'b'],"
         " 'on': {'cancel:hug': [{'type': 'give', 'item': 'wire'}]}, 'options': [" HUG ","
         " {'id': 'mark', 'actions': [{'type': 'set_state', 'state': 'b'},"
         "  {'type': 'after', 'scope': 'object', 'ms': 5000, 'actions': [{'type': 'set_state', "
         "'state': 'a'}]},"
         "  {'type': 'after', 'ms': 5000, 'actions': [{'type': 'give', 'item': 'relay', 'who': "
         "'target'}]}]}]}]",
         "");
    assert_ok(press(ada, bos, "mark"));
    pass_ms(5000);
    assert_fits(object_read(bos), "{'state': 'a'}");
    assert_ok(press(ada, bos, "mark"));
    act_with("ada",
             "{'type': 'spawn', 'placed': {'interactable': 'lever', 'pos': [0, 0, 1], "
             "'attached_to': '%s'}}",
             bos);
    assert_ok(pick_plain(ada, bos, "hug"));
    crash(0);
    join("ada");
    join("bo");
    pass_ms(5000);
    assert_int_equal(count_of("bo", "relay"), 2);
    assert_int_equal(count_of("ada", "wire"), 1);
    assert_ok(press(ada, body_of("bo"), "mark"));
    say(bo, "'type': 'leave'");
    crash(0);
    assert_non_null(room_read("r"));
}

TEST(a_frisk_that_opens_after_its_commit_still_needs_reach_and_its_conditions) {
    for (int freed = 0; freed < 2; freed++) {
        meet(PEOPLE("",
                    "{'id': 'frisk', 'container': 'target', 'duration_ms': 1000, 'commit_ms': 500,"
                    " 'usable': [{'type': 'has_tag', 'tag': 'Cuffed', 'who': 'target'}]}"),
             "");
        act("bo", CUFF ", {'type': 'give', 'item': 'core'}");
        assert_ok(press(ada, bos, "frisk"));
        pass_ms(700);
        if (freed)
            act("bo", "{'type': 'remove_effect', 'effect': 'cuffed'}");
        else
            move(bo, 0, 0, 80);
        pass_ms(1000);
        assert_refused(transfer(ada, instance_of("bo", "core"), "'type': 'carried'"),
                       "no_instance");
        stage_close(NULL);
    }
}

TEST(a_refusal_does_not_tell_what_the_bearer_has) {
    meet(PEOPLE(", 'attributes': {'oxygen': {}, 'health': {}, 'credits': {'ledger': true, 'start': "
                "432, 'max': 1000}}",
                "{'id': 'pay', 'input': 'menu', 'actions': [{'type': 'adjust', 'attribute': "
                "'credits', 'by': 1000, 'who': 'target'}]},"
                "{'id': 'fine', 'input': 'menu', 'actions': [{'type': 'adjust', 'attribute': "
                "'credits', 'by': -1000, 'who': 'target'}]},"
                "{'id': 'rob', 'input': 'menu', 'actions': [{'type': 'take', 'item': 'wire', "
                "'count': 500,"
                " 'from': {'type': 'carried', 'who': 'target'}}]}"),
         "");
    act("bo", "{'type': 'give', 'item': 'wire', 'count': 43}");
    assert_ok(say(ada, "'type': 'menu', 'object': '%s'", bos));
    static const char *const options[] = {"pay", "fine", "rob"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        assert_fits(menu_row(ada, options[i]), "{'usable': false}");
        assert_false(mentions(menu_row(ada, options[i]), "43"));
        assert_false(mentions(pick_plain(ada, bos, options[i]), "43"));
    }
}

TEST(its_variables_start_afresh_with_another_interactable) {
    meet(PEOPLE("", PAT), "");
    assert_ok(press(ada, bos, "pat"));
    act("bo", DOWN);
    act("bo", "{'type': 'remove_effect', 'effect': 'downed'}");
    assert_int_equal(var_of(object_read(bos), "pats"), 0);
}

TEST(a_death_with_no_killer_is_not_undone_by_wiring_for_one) {
    meet("'rules': {'attributes': {'oxygen': {}, 'health': {'start': 100, 'min': 0, 'damage': "
         "true, 'on': {'min': ["
         " {'type': 'move_items', 'from': {'type': 'carried'}, 'to': {'type': 'carried', 'who': "
         "'target'}},"
         " {'type': 'adjust', 'attribute': 'oxygen', 'to': {'attribute': 'oxygen', 'who': "
         "'target'}}]}}}}",
         "'zones': [{'id': 'lava', 'pos': [5, 0, 0], 'shape': {'box': [2, 2, 2]},"
         " 'on': {'enter': [{'type': 'adjust', 'attribute': 'health', 'by': -200}]}}]");
    move(ada, 5, 0, 0);
    assert_int_equal(attribute_of("ada", "health"), 0);
}

TEST(the_store_at_hand_is_the_pressers_whomever_an_action_is_for) {
    meet(PEOPLE(", 'stores': [{'id': 'own', 'slots': 1}]",
                "{'id': 'equip', 'container': {'type': 'store', 'store': 'own', 'key': {'id': "
                "'player'}}, 'actions': ["
                " {'type': 'move_items', 'who': 'target', 'from': {'type': 'store'}, 'to': "
                "{'type': 'carried'}}]}"),
         "");
    act_on_store("own/ada", "{'type': 'give', 'item': 'core', 'to': {'type': 'store'}}");
    act_on_store("own/bo", "{'type': 'give', 'item': 'drum', 'to': {'type': 'store'}}");
    assert_ok(press(ada, bos, "equip"));
    assert_fits(player_read("bo"), "{'instances': [{'item': 'core'}]}");
}

TEST(a_row_that_trades_follows_the_bearers_connection) {
    meet(PEOPLE("", "{'id': 'deal', 'input': 'menu', 'trade': true}"), "");
    assert_ok(say(ada, "'type': 'menu', 'object': '%s'", bos));
    hang_up(bo);
    pass_ms(300);
    assert_fits(menu_row(ada, "deal"), "{'reason': 'disabled'}");
    join("bo");
    pass_ms(300);
    assert_fits(menu_row(ada, "deal"), "{'usable': true}");
}

static int players_in_last_view(const struct actor *actor) {
    return cJSON_GetArraySize(json_get(heard(actor, "'type': 'view'"), "near"));
}

TEST(one_who_walks_is_offered_one_player_and_the_rest_on_stopping) {
    meet(PEOPLE("", PAT), "");
    move(join("cy"), 1, 0, 1);
    pass_ms(100);
    assert_int_equal(players_in_last_view(ada), 2);
    for (int step = 1; step <= 4; step++) {
        stride(ada, 0.2 * step, 0);
        pass_ms(100);
    }
    assert_int_equal(players_in_last_view(ada), 1);
    pass_ms(200);
    assert_int_equal(players_in_last_view(ada), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_player_is_an_object_for_all_but_themselves),
        stage_test(it_follows_poses_without_messages_and_the_checks_follow_it),
        stage_test(one_who_stands_still_is_told_of_one_who_comes_near),
        stage_test(a_view_has_only_the_nearest_four_players),
        stage_test(it_stays_for_a_rejoin_goes_with_its_player_and_is_never_saved),
        stage_test(an_effect_changes_what_it_is_and_a_mate_revives_it),
        stage_test(a_revive_ends_when_its_bearer_crawls_off),
        stage_test(an_effect_alone_makes_an_object_for_as_long_as_it_lasts),
        stage_test(it_cannot_be_removed_or_placed_and_outlives_a_reset),
        stage_test(edits_make_and_unmake_the_objects),
        stage_test(conditions_places_and_values_say_who),
        stage_test(what_the_bearer_carries_opens_as_a_container),
        stage_test(a_frisk_ends_as_the_bearer_goes),
        stage_test(a_section_is_asked_about_its_owner_and_who_reaches_in),
        stage_test(a_menu_and_a_prompt_follow_the_bearer),
        stage_test(what_names_its_object_does_not_spoil_the_saved_room),
        stage_test(a_frisk_that_opens_after_its_commit_still_needs_reach_and_its_conditions),
        stage_test(a_refusal_does_not_tell_what_the_bearer_has),
        stage_test(its_variables_start_afresh_with_another_interactable),
        stage_test(a_death_with_no_killer_is_not_undone_by_wiring_for_one),
        stage_test(the_store_at_hand_is_the_pressers_whomever_an_action_is_for),
        stage_test(a_row_that_trades_follows_the_bearers_connection),
        stage_test(one_who_walks_is_offered_one_player_and_the_rest_on_stopping),
    };
    return cmocka_run_group_tests_name("rules/bodies", tests, NULL, NULL);
}
