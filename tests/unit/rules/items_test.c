#include "unit/rules/stage.h"

static const cJSON *transfer_to(struct actor *actor, const char *instance, const char *rest) {
    return say(actor, "'type': 'transfer', 'instance': '%s', 'to': %s", instance, rest);
}

static const char *id_at(const cJSON *holder, const char *list, int index) {
    return json_text(cJSON_GetArrayItem(json_get(holder, list), index), "id", "none");
}

#define assert_carries(player, list) assert_fits(player_read(player), "{'instances': [" list "]}")

TEST(arrivals_top_up_stacks_and_then_fill_the_lowest_free_slots) {
    stage_open("", "");
    act("ada", "{'type': 'give', 'item': 'wire', 'count': 8, 'to': {'type': 'carried', 'slot': "
               "2}}, {'type': 'give', 'item': 'wire', 'count': 13}");
    assert_carries("ada", "{'count': 10, 'place': {'slot': 0}}, {'count': 1, 'place': {'slot': "
                          "1}}, {'count': 10, 'place': {'section': 'backpack', 'slot': 2}}");
    assert_refused(act("ada", "{'type': 'give', 'item': 'wire', 'count': 100}"), "no_room");
    assert_refused(
        act("ada",
            "{'type': 'give', 'item': 'wire', 'to': {'type': 'carried', 'section': 'quick'}}"),
        "wrong_section");
    assert_ok(act("ada",
                  "{'type': 'give', 'item': 'wire', 'count': 100, 'overflow': {'type': 'stash'}}"));
    assert_int_equal(total_of("wire"), 121);
}

TEST(a_refused_list_changes_nothing_and_creates_no_player) {
    stage_open("", "");
    assert_refused(act("ada", "{'type': 'give', 'item': 'wire'}, {'type': 'adjust', 'attribute': "
                              "'health', 'by': -5}, {'type': 'give', 'item': 'lamp', 'count': 5}"),
                   "no_room");
    assert_null(player_read("ada"));
    assert_refused(act("ada", "{'type': 'give', 'item': 'unheard_of'}"), "invalid_content");
    assert_refused(act("ada", "{'type': 'give', 'item': 'wire', 'to': {'type': 'ground'}}"),
                   "not_joined");
    assert_refused(act_on_room("{'type': 'give', 'item': 'wire'}"), "bad_request");
    assert_int_equal(total_of("wire"), 0);
}

TEST(a_transfer_moves_splits_merges_and_swaps) {
    stage_open("", "");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'wire', 'count': 10}, {'type': 'give', 'item': 'core'}, "
               "{'type': 'give', 'item': 'lamp'}");
    const char *wire = instance_of("ada", "wire"), *core = instance_of("ada", "core");
    assert_refused(transfer_to(ada, wire, "{'type': 'carried', 'slot': 5}, 'count': 11"),
                   "not_enough");
    assert_refused(transfer_to(ada, wire, "{'type': 'carried', 'slot': 1}, 'count': 2"), "no_room");
    assert_refused(transfer_to(ada, wire, "{'type': 'carried', 'slot': 12}"), "bad_request");
    assert_refused(transfer_to(ada, wire, "{'type': 'carried', 'section': 'quick', 'slot': 0}"),
                   "wrong_section");
    assert_refused(transfer_to(ada, wire, "{'type': 'stash'}"), "forbidden");
    assert_refused(transfer_to(join("bo"), wire, "{'type': 'carried'}"), "no_instance");

    assert_ok(transfer_to(ada, wire, "{'type': 'carried', 'slot': 5}, 'count': 2"));
    assert_ok(transfer_to(ada, core, "{'type': 'carried', 'slot': 0}"));
    assert_carries("ada", "{'item': 'lamp'}, {'item': 'core'}, {'count': 8, 'place': {'slot': 1}}, "
                          "{'count': 2, 'place': {'slot': 5}}");
    assert_ok(act("ada", "{'type': 'take', 'item': 'wire', 'count': 10}, {'type': 'give', 'item': "
                         "'wire', 'count': 17}"));
    assert_ok(transfer_to(ada, id_at(player_read("ada"), "instances", 2),
                          "{'type': 'carried', 'slot': 2}"));
    assert_carries("ada", "{}, {}, {'count': 7}, {'count': 10}");
    assert_refused(transfer_to(ada, id_at(player_read("ada"), "instances", 2),
                               "{'type': 'carried', 'slot': 2}, 'count': 1"),
                   "no_room");
}

static const char CHEST[] = "'interactables': [{'id': 'chest', 'slots': 2, 'exclusive': false, "
                            "'options': [{'id': 'open', 'container': 'own'}]}]";
static const char CHEST_AND_LOCKER[] =
    "'objects': [{'id': 'chest', 'interactable': 'chest', 'pos': [0, 0, 1], 'contents': [{'item': "
    "'wire', 'count': 10}]},"
    " {'id': 'locker', 'interactable': 'locker', 'pos': [1.5, 0, 0]}]";

TEST(two_players_share_a_container_and_both_see_it_change) {
    stage_open(CHEST, CHEST_AND_LOCKER);
    struct actor *ada = join("ada"), *bo = join("bo");
    const char *wire = id_at(object_read("chest"), "contents", 0);
    assert_refused(transfer_to(ada, wire, "{'type': 'carried'}"), "no_instance");
    press(ada, "chest", "open");
    press(bo, "chest", "open");
    assert_ok(transfer_to(ada, wire, "{'type': 'carried'}, 'count': 9"));
    assert_heard(bo, "'type': 'container', 'instances': [{'count': 1}]");
    assert_refused(transfer_to(bo, wire, "{'type': 'carried'}, 'count': 10"), "not_enough");
    int taken = 0;
    for (int i = 0; i < 50; i++)
        taken += fits(transfer_to(i ? ada : bo, wire, "{'type': 'carried'}, 'count': 1"),
                      "{'ok': true}");
    assert_int_equal(taken, 1);
    assert_heard(ada, "'type': 'container', 'instances': []");
    assert_int_equal(count_of("ada", "wire"), 9);
    assert_int_equal(count_of("bo", "wire"), 1);
}

TEST(a_swap_must_suit_both_sections) {
    stage_open(CHEST, CHEST_AND_LOCKER);
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'lamp'}");
    press(ada, "chest", "open");
    assert_refused(transfer_to(ada, instance_of("ada", "lamp"), "{'type': 'container', 'slot': 0}"),
                   "wrong_section");
    assert_refused(
        transfer_to(ada, instance_of("ada", "lamp"), "{'type': 'container', 'object': 'locker'}"),
        "forbidden");
    assert_ok(transfer_to(ada, instance_of("ada", "lamp"), "{'type': 'container'}"));
}

TEST(a_stash_is_its_owners_and_a_retried_deposit_happens_once) {
    stage_open(CHEST, CHEST_AND_LOCKER);
    struct actor *ada = join("ada"), *bo = join("bo");
    act("ada", "{'type': 'give', 'item': 'wire', 'count': 10}");
    const char *wire = instance_of("ada", "wire"),
               *deposit = "{'type': 'stash'}, 'count': 3, 'idempotency_key': 'k'";
    press(bo, "locker", "open");
    press(ada, "locker", "open");
    assert_ok(transfer_to(ada, wire, deposit));
    assert_unheard(bo, "'type': 'container', 'instances': [{}]");
    crash(0);
    assert_ok(transfer_to(join("ada"), wire, deposit));
    assert_carries("ada", "{'count': 7}, {'count': 3, 'place': {'type': 'stash'}}");
}

TEST(a_use_splits_a_unit_off_and_spends_its_charge) {
    stage_open("'items': [{'id': 'flare', 'type': 'tool', 'stack': 5, 'charges': 2, 'use': "
               "{'cooldown_ms': 100}}]",
               "");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'flare', 'count': 3}");
    const char *fresh = instance_of("ada", "flare");
    assert_ok(use_item(ada, fresh));
    assert_refused(use_item(ada, fresh), "cooldown");
    pass_ms(100);
    assert_ok(use_item(ada, fresh));
    assert_carries("ada", "{'count': 1, 'charges': 2}, {'count': 2, 'charges': 1}");
    act("ada", "{'type': 'give', 'item': 'lamp', 'count': 2}");
    pass_ms(100);
    const char *used = id_at(player_read("ada"), "instances", 1);
    assert_refused(use_item(ada, used), "no_room");
    act("ada", "{'type': 'take', 'item': 'lamp'}");
    assert_ok(use_item(ada, used));
    pass_ms(100);
    assert_refused(use_item(ada, id_at(player_read("ada"), "instances", 2)), "depleted");
}

TEST(a_toggle_costs_a_charge_and_switching_off_is_free) {
    stage_open("", "");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'lamp', 'charges': 1}");
    const char *lamp = instance_of("ada", "lamp");
    use_item(ada, lamp);
    assert_heard(ada, "'type': 'character', 'tags': ['State.Lit']");
    const char *object =
        json_text(say(ada, "'type': 'drop', 'instance': '%s'", lamp), "object", "");
    assert_fits(player_read("ada"), "{'tags': []}");
    assert_refused(press(ada, object, "pick_up"), "disabled");
    crash(0);
    ada = join("ada");
    assert_ok(press(ada, object, "pick_up"));
    assert_carries("ada", "{'charges': 0, 'activated': true}");
    assert_ok(use_item(ada, lamp));
    assert_refused(use_item(ada, lamp), "depleted");
}

TEST(a_consumable_goes_and_a_target_must_be_in_reach) {
    stage_open("", "'solids': [{'pos': [1, 0, 0], 'shape': {'box': [0.1, 3, 1]}}]");
    struct actor *ada = join("ada"), *bo = join("bo");
    act("ada", "{'type': 'give', 'item': 'med_patch', 'count': 2}, {'type': 'give', 'item': "
               "'pry_bar'}, {'type': 'adjust', 'attribute': 'health', 'to': 90}");
    use_item(ada, instance_of("ada", "med_patch"));
    assert_fits(player_read("ada"),
                "{'attributes': {'health': 100}, 'instances': [{'count': 1}, {}]}");
    const char *bar = instance_of("ada", "pry_bar");
#define SWING say(ada, "'type': 'use_item', 'instance': '%s', 'target': {'player': 'bo'}", bar)
    move(bo, 0, 0, 3);
    assert_refused(SWING, "out_of_reach");
    move(bo, 2, 0, 0);
    assert_refused(SWING, "no_sight");
    move(bo, 0, 0, 2);
    assert_ok(SWING);
    assert_fits(player_read("bo"), "{'effects': {'stunned': 1}}");
    crash(2000);
    assert_fits(player_read("bo"), "{'tags': []}");
}

TEST(encumbrance_stacks_by_steps_begun) {
    stage_open("", "");
    act("ada", "{'type': 'give', 'item': 'core', 'count': 4}");
    assert_fits(player_read("ada"), "{'weight_kg': 10, 'tags': []}");
    act("ada", "{'type': 'take', 'item': 'core', 'count': 4}, {'type': 'give', 'item': 'drum', "
               "'count': 4}");
    assert_fits(
        player_read("ada"),
        "{'effects': {'laden': 1, 'heavy': 1, 'overloaded': 3}, 'attributes': {'speed': 2.5}}");
    act("ada", "{'type': 'give', 'item': 'vault_key'}");
    assert_fits(player_read("ada"), "{'effects': {'overloaded': 4}}");
    act("ada", "{'type': 'give', 'item': 'harness'}");
    assert_fits(
        player_read("ada"),
        "{'effects': {'overloaded': 1, 'harnessed': 1}, 'attributes': {'max_carry_kg': 30}}");
}

static const cJSON *drop_at(struct actor *actor, double x, double y, double z) {
    act("ada", "{'type': 'give', 'item': 'wire'}");
    move(actor, x, y, z);
    return object_read(json_text(
        say(actor, "'type': 'drop', 'instance': '%s'", instance_of("ada", "wire")), "object", ""));
}

TEST(a_drop_lands_in_front_on_this_side_of_a_wall) {
    stage_open("", "'solids': [{'pos': [10, 0, 0.6], 'shape': {'box': [2, 3, 0.2]}}, {'pos': [20, "
                   "0, 1], 'shape': {'box': [1, 0.5, 1]}}]");
    struct actor *ada = join("ada");
    assert_fits(
        drop_at(ada, 0, 0, 0),
        "{'pos': [0, 0, 1], 'enabled': false, 'interactable': 'pickup', 'name': 'Wire spool'}");
    assert_fits(drop_at(ada, 10, 0, 0), "{'pos': [10, 0, 0.25]}");
    assert_fits(drop_at(ada, 20, 0, 0), "{'pos': [20, 0.5, 1]}");
    assert_fits(drop_at(ada, 30, 4, 0), "{'pos': [30, 0, 1]}");
    assert_fits(drop_at(ada, 40, 6, 0), "{'pos': [40, 6, 0]}");
    forget(ada);
    pass_ms(600);
    assert_heard(ada, "'type': 'objects', 'set': [{'enabled': true}]");
}

TEST(what_is_taken_respawns_and_what_is_dropped_may_expire) {
    stage_open("", "'rules': {'ground_expire_ms': 20000}, 'objects': [{'id': 'drum', 'item': "
                   "'drum', 'pos': [0, 0, 1], 'respawn_ms': 10000}]");
    struct actor *ada = join("ada");
    assert_fits(press(ada, "drum", "pick_up"), "{'phase': 'acting'}");
    pass_ms(801);
    say(ada, "'type': 'drop', 'instance': '%s'", instance_of("ada", "drum"));
    crash(9999);
    assert_null(object_read("drum"));
    pass_ms(1);
    assert_int_equal(total_of("drum"), 2);
    pass_ms(10000);
    assert_fits(room_read("r"), "{'objects': [{'id': 'drum'}]}");
}

TEST(death_leaves_a_corpse_to_loot_and_removing_it_spills) {
    stage_open("'rules': {'attributes': {'health': {'start': 100, 'min': 0, 'on': {'min': ["
               " {'type': 'spawn', 'placed': {'interactable': 'crate', 'name': 'Corpse'}},"
               " {'type': 'move_items', 'from': {'type': 'carried'}, 'to': {'type': 'container'}, "
               "'overflow': {'type': 'ground'}},"
               " {'type': 'after', 'ms': 60000, 'actions': [{'type': 'remove'}]},"
               " {'type': 'adjust', 'attribute': 'health', 'to': 100}, {'type': 'teleport', 'pos': "
               "[0, 0, 0]}]}},"
               " 'oxygen': {}}}",
               "");
    move(join("ada"), 5, 0, 5);
    act("ada", "{'type': 'give', 'item': 'core', 'count': 8}");
    assert_ok(act("ada", "{'type': 'adjust', 'attribute': 'health', 'by': -500}"));
    assert_fits(player_read("ada"),
                "{'instances': [], 'pos': [0, 0, 0], 'attributes': {'health': 100}}");
    crash(0);
    assert_fits(room_read("r"), "{'objects': [{'name': 'Corpse', 'pos': [5, 0, 5], 'contents': "
                                "[{}, {}, {}, {}, {}, {}, {}, {}]}]}");
    pass_ms(60000);
    assert_int_equal(cJSON_GetArraySize(json_get(room_read("r"), "objects")), 8);
    assert_int_equal(total_of("core"), 8);
}

TEST(an_item_acts_on_the_object_that_it_is_aimed_at) {
    stage_open("'items': [{'id': 'pole', 'type': 'tool', 'use': {'actions': ["
               " {'type': 'set_state', 'state': 'on', 'who': 'target'},"
               " {'type': 'apply_effect', 'effect': 'stunned', 'who': 'target'},"
               " {'type': 'adjust', 'var': 'prods', 'by': 1}]}}]",
               "'objects': [{'id': 'lever', 'interactable': 'lever', 'pos': [0, 0, 1]}]");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'pole'}");
    const char *pole = instance_of("ada", "pole");
    assert_refused(say(ada, "'type': 'use_item', 'instance': '%s'", pole), "no_object");
    assert_string_equal(faults(), "");
    assert_ok(
        say(ada, "'type': 'use_item', 'instance': '%s', 'target': {'object': 'lever'}", pole));
    assert_fits(object_read("lever"), "{'state': 'on', 'vars': {'prods': 1}}");
    assert_fits(player_read("ada"), "{'tags': []}");
}

TEST(what_is_in_a_container_can_be_dropped_while_it_is_open) {
    stage_open("", "'objects': [{'id': 'crate', 'interactable': 'crate', 'pos': [1, 0, 0], "
                   "'contents': [{'item': 'wire', 'count': 3}]}]");
    struct actor *ada = join("ada");
    const char *wire = json_text(json_get(object_read("crate"), "contents")->child, "id", "");
    assert_refused(say(ada, "'type': 'drop', 'instance': '%s'", wire), "no_instance");
    press(ada, "crate", "search");
    pass_ms(1001);
    assert_refused(say(ada, "'type': 'drop', 'instance': '%s', 'count': 1000000000", wire),
                   "not_enough");
    assert_ok(say(ada, "'type': 'drop', 'instance': '%s', 'count': 2", wire));
    assert_heard(ada, "'type': 'container', 'instances': [{'count': 1}]");
    assert_int_equal(total_of("wire"), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(arrivals_top_up_stacks_and_then_fill_the_lowest_free_slots),
        stage_test(a_refused_list_changes_nothing_and_creates_no_player),
        stage_test(a_transfer_moves_splits_merges_and_swaps),
        stage_test(two_players_share_a_container_and_both_see_it_change),
        stage_test(a_swap_must_suit_both_sections),
        stage_test(a_stash_is_its_owners_and_a_retried_deposit_happens_once),
        stage_test(a_use_splits_a_unit_off_and_spends_its_charge),
        stage_test(a_toggle_costs_a_charge_and_switching_off_is_free),
        stage_test(a_consumable_goes_and_a_target_must_be_in_reach),
        stage_test(encumbrance_stacks_by_steps_begun),
        stage_test(a_drop_lands_in_front_on_this_side_of_a_wall),
        stage_test(what_is_taken_respawns_and_what_is_dropped_may_expire),
        stage_test(death_leaves_a_corpse_to_loot_and_removing_it_spills),
        stage_test(an_item_acts_on_the_object_that_it_is_aimed_at),
        stage_test(what_is_in_a_container_can_be_dropped_while_it_is_open),
    };
    return cmocka_run_group_tests_name("rules/items", tests, NULL, NULL);
}
