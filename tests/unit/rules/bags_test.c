#include "unit/rules/stage.h"

static const char BAGS[] =
    "'items': [{'id': 'bag', 'weight_kg': 1, 'value': 5, 'slots': 4},"
    " {'id': 'pouch', 'sections': [{'id': 'in', 'slots': 4, 'max_weight_kg': 2}]}]";
static const char ROOM[] =
    "'objects': [{'id': 'locker', 'interactable': 'locker', 'pos': [0, 0, 1]}]";

/* The id of a new stack, in a slot of the backpack. */
static const char *give(const char *item, int count, int slot) {
    const cJSON *reply = act_with("ada",
                                  "{'type': 'give', 'item': '%s', 'count': %d,"
                                  " 'to': {'type': 'carried', 'section': 'backpack', 'slot': %d}}",
                                  item, count, slot);
    JSON_EACH(instance, json_get(json_get(reply, "read"), "instances")) {
        const cJSON *place = json_get(instance, "place");
        if (!json_get(place, "instance") && json_integer(place, "slot", -1) == slot)
            return json_text(instance, "id", "");
    }
    fail_msg("%s", json_text(reply, "message", "It is not there."));
    return "";
}

static const cJSON *put_in(struct actor *actor, const char *instance, const char *bag) {
    return transfer(actor, instance, "'type': 'item', 'instance': '%s'", bag);
}

TEST(contents_go_wherever_the_bag_goes_and_count_in_its_weight) {
    stage_open(BAGS, "");
    struct actor *ada = join("ada"), *bo = join("bo");
    const char *bag = give("bag", 1, 0), *wire = give("wire", 10, 1);
    assert_ok(put_in(ada, wire, bag));
    assert_heard(ada,
                 "'type': 'inventory', 'weight_kg': 4, 'instances': [{'item': 'bag'},"
                 " {'id': '%s', 'place': {'type': 'item', 'instance': '%s', 'slot': 0}}]",
                 wire, bag);

    const char *object = json_text(drop(ada, bag), "object", "");
    assert_null(json_get(json_first(json_get(heard(bo, "'type': 'objects'"), "set")), "contents"));
    assert_refused(drop(ada, wire), "no_instance");
    crash(0);
    assert_fits(object_read(object), "{'contents': [{'item': 'wire'}]}");
    assert_ok(press(join("bo"), object, "pick_up"));
    crash(0);
    assert_string_equal(instance_of("bo", "wire"), wire);
    assert_fits(ask((struct query){QUERY_HISTORY, wire}),
                "{'data': [{'kind': 'create'}, {},"
                " {'from': {'player': 'ada'}, 'to': {'room': 'r'}}, {'to': {'player': 'bo'}}]}");
}

TEST(what_a_player_carries_includes_their_bags) {
    stage_open(BAGS, "");
    struct actor *ada = join("ada");
    const char *bag = give("bag", 1, 0);
    assert_ok(act("ada", "{'type': 'give', 'item': 'drum', 'count': 11}"));
    assert_ok(act("ada", "{'type': 'give', 'item': 'wire', 'count': 35}"));
    assert_refused(act("ada", "{'type': 'give', 'item': 'wire', 'count': 6}"), "no_room");
    assert_ok(act("ada", "{'type': 'take', 'item': 'wire', 'count': 30}"));
    assert_refused(transfer(ada, instance_of("ada", "wire"), "'type': 'carried'"), "no_room");
    assert_fits(act_with("ada",
                         "{'type': 'adjust', 'scope': 'player', 'var': 'x',"
                         " 'to': {'worth': {'instance': '%s'}}}",
                         bag),
                "{'read': {'vars': {'x': 105}}}");
}

TEST(a_take_passes_over_a_full_bag_unless_it_names_it) {
    stage_open(BAGS, "");
    struct actor *ada = join("ada");
    const char *full = give("bag", 1, 0);
    put_in(ada, give("wire", 3, 1), full);
    give("bag", 1, 1);
    assert_ok(act("ada", "{'type': 'take', 'item': 'bag'}"));
    assert_refused(act("ada", "{'type': 'take', 'item': 'bag'}"), "not_enough");
    assert_int_equal(total_of("wire"), 3);
    assert_ok(act_with("ada", "{'type': 'take', 'instance': '%s'}", full));
    assert_int_equal(total_of("wire") + total_of("bag"), 0);
}

TEST(nothing_goes_inside_itself_by_any_route) {
    stage_open(BAGS, "");
    struct actor *ada = join("ada");
    const char *outer = give("bag", 1, 0), *inner = give("bag", 1, 1), *wire = give("wire", 1, 2);
    assert_ok(put_in(ada, inner, outer));
    assert_ok(put_in(ada, wire, inner));
    assert_refused(put_in(ada, outer, outer), "too_deep");
    assert_refused(put_in(ada, outer, inner), "too_deep");
    assert_refused(transfer(ada, outer, "'type': 'item', 'instance': '%s', 'slot': 0", inner),
                   "too_deep");
    assert_refused(transfer(ada, inner, "'type': 'carried', 'section': 'backpack', 'slot': 0"),
                   "too_deep");
    assert_refused(transfer(ada, wire, "'type': 'carried', 'section': 'backpack', 'slot': 0"),
                   "too_deep");
    assert_refused(act_with("ada",
                            "{'type': 'move_items', 'from': {'type': 'carried'},"
                            " 'to': {'type': 'item', 'instance': '%s'}}",
                            inner),
                   "too_deep");
    assert_refused(put_in(ada, outer, wire), "no_room");
}

TEST(packing_everything_passes_over_the_bag_itself) {
    stage_open(BAGS, "");
    give("bag", 1, 0);
    give("wire", 1, 1);
    assert_ok(act("ada", "{'type': 'move_items', 'from': {'type': 'carried'},"
                         " 'to': {'type': 'item', 'item': 'bag'}, 'overflow': {'type': 'void'}}"));
    assert_fits(player_read("ada"),
                "{'instances': [{'item': 'bag'}, {'place': {'type': 'item'}}]}");
}

TEST(a_placed_bag_starts_with_its_contents) {
    stage_open(BAGS,
               "'objects': [{'id': 'kit', 'item': 'bag', 'pos': [0, 0, 1], 'contents': ["
               " {'item': 'wire', 'count': {'random': [12, 12]}},"
               " {'item': 'core', 'count': {'random': [0, 0]}},"
               " {'item': 'pouch', 'contents': [{'item': 'relay'}]}]},"
               " {'id': 'none', 'item': 'wire', 'pos': [0, 0, 1], 'count': {'random': [0, 0]}}]");
    assert_null(object_read("none"));
    assert_ok(press(join("ada"), "kit", "pick_up"));
    assert_fits(player_read("ada"),
                "{'instances': [{'item': 'bag'}, {'count': 10}, {'count': 2},"
                " {'item': 'pouch'}, {'item': 'relay', 'place': {'section': 'in'}}]}");
}

TEST(nothing_is_inside_more_than_four) {
    stage_open(BAGS, "");
    struct actor *ada = join("ada");
    const char *bags[6];
    for (int i = 0; i < 6; i++) bags[i] = give("bag", 1, i);
    for (int i = 1; i <= 4; i++) assert_ok(put_in(ada, bags[i], bags[i - 1]));
    assert_refused(put_in(ada, bags[5], bags[4]), "too_deep");
    assert_refused(put_in(ada, bags[0], bags[5]), "too_deep");
    assert_refused(
        act_with("ada",
                 "{'type': 'give', 'item': 'wire', 'to': {'type': 'item', 'instance': '%s'}}",
                 bags[4]),
        "too_deep");
    crash(0);
    assert_int_equal(count_of("ada", "bag"), 6);
}

TEST(one_item_holds_only_so_many_stacks) {
    stage_open("'items': [{'id': 'hold', 'slots': 1000}, {'id': 'nut'}]", "");
    const char *hold = give("hold", 1, 0);
    static const char fill[] =
        "{'type': 'give', 'item': '%s', 'count': %d, 'to': {'type': 'item', 'instance': '%s'}}";
    assert_ok(act_with("ada", fill, "hold", 1, hold));
    assert_ok(act_with("ada", fill, "nut", 990, hold));
    const char *inner =
        json_text(cJSON_GetArrayItem(json_get(player_read("ada"), "instances"), 1), "id", "");
    assert_refused(act_with("ada", fill, "nut", 10, inner), "no_room");
    assert_ok(act_with("ada", fill, "nut", 9, inner));
}

TEST(a_weight_limit_holds_through_inner_bags_and_swaps) {
    stage_open(BAGS, "");
    struct actor *ada = join("ada");
    const char *pouch = give("pouch", 1, 0), *bag = give("bag", 1, 1);
    assert_ok(put_in(ada, bag, pouch));
    assert_fits(put_in(ada, give("wire", 4, 2), bag),
                "{'reason': 'no_room', 'detail': {'max_weight_kg': 2}}");
    assert_ok(put_in(ada, give("relay", 2, 3), bag));
    static const char into_first[] = "'type': 'item', 'instance': '%s', 'slot': 0";
    assert_refused(transfer(ada, instance_of("ada", "wire"), into_first, bag), "no_room");
    act("ada", "{'type': 'take', 'item': 'wire'}");
    assert_ok(transfer(ada, instance_of("ada", "wire"), into_first, bag));
    assert_ok(put_in(ada, instance_of("ada", "wire"), pouch));
}

TEST(a_bag_in_what_is_open_can_be_reached_and_no_other) {
    stage_open(BAGS, ROOM);
    struct actor *ada = join("ada"), *bo = join("bo");
    const char *bag = give("bag", 1, 0), *wire = give("wire", 1, 1);
    act("bo", "{'type': 'give', 'item': 'core'}");
    assert_refused(put_in(bo, instance_of("bo", "core"), bag), "no_instance");
    press(ada, "locker", "open");
    assert_ok(transfer(ada, bag, "'type': 'stash'"));
    assert_ok(put_in(ada, wire, bag));
    assert_heard(ada, "'type': 'container', 'instances': [{'item': 'bag'}, {'item': 'wire'}]");
    say(ada, "'type': 'close'");
    assert_refused(transfer(ada, wire, "'type': 'carried'"), "no_instance");
}

TEST(an_edit_that_takes_a_bag_s_slots_away_loses_nothing) {
    stage_open(BAGS, "");
    struct actor *ada = join("ada");
    const char *bag = give("bag", 1, 0), *wire = give("wire", 2, 1);
    put_in(ada, wire, bag);
    edit("'items': [{'id': 'bag', 'stack': 5}]", "");
    const char *empty = give("bag", 2, 1);
    act("ada", "{'type': 'give', 'item': 'bag'}");
    transfer(ada, bag, "'type': 'carried', 'section': 'backpack', 'slot': 1");
    assert_refused(put_in(ada, give("core", 1, 2), bag), "no_room");
    edit(BAGS, "");
    assert_refused(put_in(ada, wire, empty), "no_room");
    restart(0);
    assert_int_equal(count_of("ada", "bag"), 4);
    assert_ok(transfer(join("ada"), wire, "'type': 'carried'"));
}

TEST(a_parcel_is_unpacked_before_it_is_consumed) {
    stage_open("'items': [{'id': 'parcel', 'slots': 2, 'use': {'consumed': true, 'actions': ["
               " {'type': 'move_items', 'from': {'type': 'item'}, 'to': {'type': 'carried'}}]}}]",
               "");
    struct actor *ada = join("ada");
    const char *parcel = give("parcel", 1, 0);
    put_in(ada, give("wire", 2, 1), parcel);
    assert_ok(use_item(ada, parcel));
    assert_fits(player_read("ada"), "{'instances': [{'item': 'wire', 'count': 2}]}");
}

TEST(a_reward_does_not_land_in_the_parcel_that_is_being_used_up) {
    stage_open("'items': [{'id': 'gem'}, {'id': 'parcel', 'slots': 4, 'use': {'consumed': true,"
               " 'actions': [{'type': 'give', 'item': 'gem', 'overflow': {'type': 'ground'}}]}}]",
               "");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'parcel'}, {'type': 'give', 'item': 'drum', 'count': 12}");
    assert_ok(use_item(ada, instance_of("ada", "parcel")));
    assert_int_equal(total_of("gem"), 1);
}

TEST(the_limit_of_stacks_stops_a_split_but_not_a_rearrangement) {
    stage_open(
        "'items': [{'id': 'hold', 'slots': 1000}, {'id': 'crate', 'slots': 1000}, {'id': 'nut'}]",
        "");
    struct actor *ada = join("ada");
    assert_ok(act(
        "ada",
        "{'type': 'give', 'item': 'hold'},"
        " {'type': 'give', 'item': 'crate', 'to': {'type': 'item', 'item': 'hold'}},"
        " {'type': 'give', 'item': 'wire', 'count': 10, 'to': {'type': 'item', 'item': 'hold'}},"
        " {'type': 'give', 'item': 'nut', 'count': 998, 'to': {'type': 'item', 'item': 'crate'}}"));
    const char *hold = instance_of("ada", "hold");
    assert_fits(say(ada,
                    "'type': 'transfer', 'instance': '%s', 'count': 1,"
                    " 'to': {'type': 'item', 'instance': '%s', 'slot': 50}",
                    instance_of("ada", "wire"), hold),
                "{'reason': 'no_room'}");
    assert_ok(transfer(ada, instance_of("ada", "nut"), "'type': 'item', 'instance': '%s'", hold));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(contents_go_wherever_the_bag_goes_and_count_in_its_weight),
        stage_test(what_a_player_carries_includes_their_bags),
        stage_test(a_take_passes_over_a_full_bag_unless_it_names_it),
        stage_test(nothing_goes_inside_itself_by_any_route),
        stage_test(packing_everything_passes_over_the_bag_itself),
        stage_test(a_placed_bag_starts_with_its_contents),
        stage_test(nothing_is_inside_more_than_four),
        stage_test(one_item_holds_only_so_many_stacks),
        stage_test(a_weight_limit_holds_through_inner_bags_and_swaps),
        stage_test(a_bag_in_what_is_open_can_be_reached_and_no_other),
        stage_test(an_edit_that_takes_a_bag_s_slots_away_loses_nothing),
        stage_test(a_parcel_is_unpacked_before_it_is_consumed),
        stage_test(a_reward_does_not_land_in_the_parcel_that_is_being_used_up),
        stage_test(the_limit_of_stacks_stops_a_split_but_not_a_rearrangement),
    };
    return cmocka_run_group_tests_name("rules/bags", tests, NULL, NULL);
}
