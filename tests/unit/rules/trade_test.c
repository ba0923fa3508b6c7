#include "unit/rules/stage.h"

#define MARKET(option, more)                                                                       \
    "'rules': {'player_interactable': 'mate', 'attributes': {'oxygen': {},"                        \
    "  'health': {'start': 100, 'min': 0, 'on': {'min': [{'type': 'move_items',"                   \
    "   'from': {'type': 'carried'}, 'to': {'type': 'ground'}}]}},"                                \
    "  'credits': {'ledger': true, 'start': 100, 'max': 1000" more "},"                            \
    "  'honour': {'ledger': true, 'start': 5, 'tradable': false}},"                                \
    " 'sections': [{'id': 'backpack', 'slots': 4, 'can_take': [{'type': 'has_item', 'item': "      \
    "'badge',"                                                                                     \
    "  'instance': {'id': 'instance'}, 'not': true}]}]},"                                          \
    "'items': [{'id': 'sack', 'slots': 2}, {'id': 'badge'},"                                       \
    " {'id': 'pill', 'use': {'consumed': true, 'duration_ms': 5000}},"                             \
    " {'id': 'rifle', 'charges': 9, 'vars': {'wear': 0, 'curse': 0}, 'show': ['wear'], 'use': "    \
    "{}},"                                                                                         \
    " {'id': 'fish', 'spoil': {'after_ms': 1000, 'into': 'wire'}}],"                               \
    "'layouts': [{'id': 'cave'}],"                                                                 \
    "'interactables': [{'id': 'mate', 'options': [{'id': 'deal', 'trade': true" option "},"        \
    " {'id': 'wave', 'input': 'menu'}, {'id': 'rob', 'input': 'menu', 'container': 'target'}]}]"
#define PLAIN                                                                                      \
    MARKET(                                                                                        \
        ", 'usable': [{'type': 'has_tag', 'tag': 'State.Stunned', 'who': 'target', 'not': true}]", \
        "")
#define LEVER "'objects': [{'id': 'lever', 'interactable': 'lever', 'pos': [1, 0, 0]}]"

static struct actor *ada, *bo;

static const cJSON *invite(struct actor *actor, const char *other) {
    return press(actor, body_of(other), "deal");
}

static void give(const char *player, const char *item, int count) {
    assert_ok(act_with(player, "{'type': 'give', 'item': '%s', 'count': %d}", item, count));
}

static const cJSON *trade_of(const struct actor *actor) {
    pass_ms(100);
    return heard(actor, "'type': 'trade'");
}

static int version_of(const struct actor *actor) {
    return (int)json_integer(trade_of(actor), "version", -1);
}

static const cJSON *accept_version(struct actor *actor, int version) {
    return say(actor, "'type': 'accept', 'version': %d", version);
}

static const cJSON *agree(struct actor *actor) {
    return accept_version(actor, version_of(actor));
}

static const cJSON *offer(struct actor *actor, const char *instance) {
    return say(actor, "'type': 'offer', 'items': [{'instance': '%s'}]", instance);
}

static const cJSON *offer_money(struct actor *actor, const char *amounts) {
    return say(actor, "'type': 'offer', 'amounts': {%s}", amounts);
}

static void meet(void) {
    stage_open(PLAIN, LEVER);
    ada = join("ada");
    bo = join("bo");
}

/* Ada offers the item for 40 credits, and Bo has accepted. */
static int nearly_sell(const char *item) {
    assert_ok(invite(ada, "bo"));
    assert_ok(offer(ada, instance_of("ada", item)));
    assert_ok(offer_money(bo, "'credits': 40"));
    assert_ok(agree(bo));
    return version_of(ada);
}

static void assert_unpaid(void) {
    assert_int_equal(attribute_of("ada", "credits"), 100);
    assert_int_equal(attribute_of("bo", "credits"), 100);
}

/* With no tick in between, so that it is the acceptance that must notice. */
static void assert_new_version(int old, const char *theirs) {
    assert_refused(accept_version(ada, old), "stale");
    assert_true(version_of(bo) > old);
    assert_fits(trade_of(bo),
                "{'outcome': null, 'mine': {'accepted': false}, 'theirs': {'accepted': false}}");
    assert_fits(json_get(json_get(trade_of(bo), "theirs"), "items"), theirs);
    assert_unpaid();
}

static void assert_cancelled(struct actor *actor, const char *cause) {
    pass_ms(100);
    assert_string_equal(heard_all(actor, "'type': 'trade', 'outcome': 'cancelled'", "cause"),
                        cause);
    assert_refused(offer_money(actor, ""), "no_option");
    assert_unpaid();
    forget(actor);
}

TEST(all_moves_at_the_second_acceptance) {
    meet();
    struct actor *cy = join("cy");
    give("ada", "wire", 5);
    give("bo", "core", 1);
    const char *core = instance_of("bo", "core");
    assert_fits(invite(ada, "bo"), "{'ok': true, 'phase': 'open'}");
    assert_fits(
        trade_of(bo),
        "{'with': 'ada', 'mine': {'items': [], 'accepted': false}, 'theirs': {'items': []}}");
    assert_ok(
        say(ada,
            "'type': 'offer', 'items': [{'instance': '%s', 'count': 3}], 'amounts': {'credits': 7}",
            instance_of("ada", "wire")));
    assert_ok(offer(bo, core));
    assert_ok(agree(ada));
    assert_ok(agree(ada));
    assert_fits(trade_of(bo), "{'theirs': {'accepted': true, 'amounts': {'credits': 7}, 'items': ["
                              " {'item': 'wire', 'count': 3, 'place': {'type': 'carried'}}]}}");
    assert_int_equal(count_of("bo", "wire"), 0);
    int version = version_of(bo);
    assert_ok(accept_version(bo, version));
    assert_fits(trade_of(ada), "{'with': 'bo', 'outcome': 'completed'}");
    assert_fits(trade_of(bo), "{'outcome': 'completed'}");
    assert_heard(ada, "'type': 'use', 'phase': 'finished'");
    assert_unheard(cy, "'type': 'trade'");
    assert_refused(accept_version(bo, version), "no_option");
    crash(0);
    assert_int_equal(count_of("ada", "wire"), 2);
    assert_int_equal(count_of("bo", "wire"), 3);
    assert_int_equal(attribute_of("bo", "credits"), 107);
    assert_string_equal(instance_of("ada", "core"), core);
    assert_fits(ask((struct query){QUERY_HISTORY, core}), "{'data': [{}, {'cause': 'trade'}]}");
}

TEST(who_is_busy_and_who_may_be_asked) {
    meet();
    struct actor *cy = join("cy");
    hang_up(join("di"));
    assert_refused(invite(ada, "di"), "disabled");
    assert_ok(invite(ada, "bo"));
    assert_refused(press(ada, "lever", "pull"), "busy");
    assert_ok(pick_plain(cy, body_of("bo"), "wave"));
    assert_ok(pick_plain(bo, body_of("cy"), "wave"));
    assert_refused(invite(cy, "bo"), "occupied");
    assert_refused(invite(cy, "ada"), "occupied");
    assert_refused(offer_money(cy, ""), "no_option");
    assert_refused(accept_version(cy, version_of(ada)), "no_option");

    assert_ok(invite(bo, "cy"));
    assert_fits(trade_of(ada), "{'outcome': 'cancelled'}");
    assert_fits(trade_of(bo), "{'with': 'cy', 'outcome': null}");
    assert_ok(offer_money(cy, "'credits': 1"));
    assert_refused(invite(cy, "ada"), "busy");
}

TEST(an_offer_is_checked_and_a_refused_one_changes_nothing) {
    meet();
    give("bo", "core", 1);
    act("ada",
        "{'type': 'give', 'item': 'sack'}, {'type': 'give', 'item': 'badge'},"
        "{'type': 'give', 'item': 'wire', 'count': 2, 'to': {'type': 'item', 'item': 'sack'}},"
        "{'type': 'give', 'item': 'relay', 'to': {'type': 'stash'}}");
    int version = nearly_sell("sack");
    const char *wire = instance_of("ada", "wire"), *sack = instance_of("ada", "sack");
    const char *items = "'type': 'offer', 'items'";
    assert_refused(offer(ada, "none"), "no_instance");
    assert_refused(offer(ada, instance_of("bo", "core")), "no_instance");
    assert_refused(offer(ada, instance_of("ada", "relay")), "no_instance");
    assert_refused(offer(ada, instance_of("ada", "badge")), "condition_failed");
    assert_refused(say(ada, "%s: [{'instance': '%s', 'count': 3}]", items, wire), "not_enough");
    const char *pairs[][2] = {{wire, wire}, {wire, sack}, {sack, wire}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_refused(say(ada,
                           "%s: [{'instance': '%s', 'count': 1}, {'instance': '%s', 'count': 1}]",
                           items, pairs[i][0], pairs[i][1]),
                       "bad_request");
    static const char *const counts[] = {
        "0", "-1", "1.5", "'1'", "null", "1e300", "{'attribute': 'credits'}"};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        assert_refused(say(ada, "%s: [{'instance': '%s', 'count': %s}]", items, wire, counts[i]),
                       "bad_request");
    static const char *const lists[] = {"[1]", "[{}]", "[null]", "['a']", "[{'instance': 1}]"};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        assert_refused(say(ada, "%s: %s", items, lists[i]), "bad_request");
    static const char *const amounts[] = {
        "'honour': 1",    "'health': 1",    "'gold': 1",        "'credits': -1",
        "'credits': 0.5", "'credits': '1'", "'credits': 1e300", "'credits': {'random': [1, 2]}"};
    for (size_t i = 0; i < COUNT_OF(amounts); i++)
        assert_refused(offer_money(ada, amounts[i]), "bad_request");
    assert_refused(offer_money(ada, "'credits': 101"), "not_enough");
    assert_refused(accept_version(ada, version + 1), "stale");
    assert_ok(accept_version(ada, version));
    assert_int_equal(count_of("bo", "wire"), 2);
}

TEST(a_new_offer_replaces_the_old_and_clears_both_acceptances) {
    meet();
    give("ada", "core", 1);
    give("ada", "wire", 1);
    int version = nearly_sell("core");
    assert_ok(offer(ada, instance_of("ada", "wire")));
    assert_new_version(version, "[{'item': 'wire'}]");
    assert_ok(offer(ada, instance_of("ada", "core")));
    assert_new_version(version, "[{'item': 'core'}]");
}

TEST(an_acceptance_of_one_trade_is_no_good_for_the_next) {
    meet();
    give("ada", "core", 1);
    int version = nearly_sell("core");
    say(ada, "'type': 'close'");
    assert_true(nearly_sell("core") > version);
}

TEST(an_offered_item_that_is_dropped_leaves_the_offer_for_good) {
    meet();
    give("ada", "wire", 3);
    int version = nearly_sell("wire");
    const char *wire = instance_of("ada", "wire");
    assert_ok(say(ada, "'type': 'drop', 'instance': '%s', 'count': 1", wire));
    assert_new_version(version, "[{'count': 2}]");
    give("ada", "wire", 5);
    assert_fits(trade_of(bo), "{'theirs': {'items': [{'count': 2}]}}");
    assert_ok(agree(bo));
    version = version_of(ada);
    assert_ok(drop(ada, wire));
    assert_new_version(version, "[]");
    assert_int_equal(total_of("wire"), 8);
}

TEST(an_offered_item_that_is_used_or_changed_is_a_new_version) {
    meet();
    give("ada", "rifle", 1);
    int version = nearly_sell("rifle");
    assert_fits(trade_of(bo),
                "{'theirs': {'items': [{'charges': 9, 'vars': {'wear': 0, 'curse': null}}]}}");
    assert_ok(use_item(ada, instance_of("ada", "rifle")));
    assert_new_version(version, "[{'charges': 8}]");
    static const char *const vars[] = {"wear", "curse"};
    for (size_t i = 0; i < COUNT_OF(vars); i++) {
        assert_ok(agree(bo));
        version = version_of(ada);
        act_with("ada",
                 "{'type': 'adjust', 'scope': 'item', 'item': 'rifle', 'var': '%s', 'by': 1}",
                 vars[i]);
        assert_new_version(version, "[{'vars': {'wear': 1, 'curse': null}}]");
    }
}

TEST(an_offered_item_that_spoils_is_not_sold) {
    meet();
    give("ada", "fish", 1);
    int version = nearly_sell("fish");
    pass_ms(1000);
    assert_new_version(version, "[]");
    assert_int_equal(count_of("ada", "wire"), 1);
}

TEST(an_offered_bag_that_is_emptied_or_filled_is_a_new_version) {
    meet();
    give("ada", "sack", 1);
    act("ada", "{'type': 'give', 'item': 'rifle', 'to': {'type': 'item', 'item': 'sack'}}");
    int version = nearly_sell("sack");
    const char *rifle = instance_of("ada", "rifle");
    assert_ok(use_item(ada, rifle));
    assert_new_version(version, "[{'item': 'sack'}, {'charges': 8, 'place': {'type': 'item'}}]");
    assert_ok(agree(bo));
    version = version_of(ada);
    assert_ok(transfer(ada, rifle, "'type': 'carried'"));
    assert_new_version(version, "[{'item': 'sack'}]");
    assert_ok(agree(bo));
    version = version_of(ada);
    assert_ok(transfer(ada, rifle, "'type': 'item', 'instance': '%s'", instance_of("ada", "sack")));
    assert_new_version(version, "[{}, {}]");
    assert_ok(agree(bo));
    assert_ok(agree(ada));
    assert_string_equal(instance_of("bo", "rifle"), rifle);
}

TEST(an_offered_item_put_into_an_offered_bag_moves_once) {
    meet();
    give("ada", "sack", 1);
    give("ada", "wire", 4);
    nearly_sell("sack");
    const char *sack = instance_of("ada", "sack"), *wire = instance_of("ada", "wire");
    assert_ok(say(ada,
                  "'type': 'offer', 'items': [{'instance': '%s', 'count': 1}, {'instance': '%s'}]",
                  wire, sack));
    int version = version_of(ada);
    assert_ok(transfer(ada, wire, "'type': 'item', 'instance': '%s'", sack));
    assert_new_version(version, "[{'item': 'sack'}, {'count': 4}]");
    assert_ok(agree(bo));
    assert_ok(agree(ada));
    assert_int_equal(count_of("bo", "wire"), 4);
    assert_int_equal(total_of("wire"), 4);
}

TEST(money_that_is_spent_shrinks_the_offer) {
    meet();
    give("ada", "core", 1);
    int version = nearly_sell("core");
    act("bo", "{'type': 'adjust', 'attribute': 'credits', 'by': -10}");
    give("ada", "relay", 1);
    assert_refused(act("ada", "{'type': 'take', 'item': 'core'}, {'type': 'take', 'item': 'drum'}"),
                   "not_enough");
    assert_int_equal(version_of(ada), version);
    act("bo", "{'type': 'adjust', 'attribute': 'credits', 'to': 15}");
    assert_refused(accept_version(ada, version), "stale");
    assert_fits(trade_of(ada), "{'theirs': {'amounts': {'credits': 15}, 'accepted': false}}");
}

TEST(one_stack_cannot_be_sold_in_two_trades) {
    meet();
    struct actor *cy = join("cy");
    give("ada", "core", 1);
    const char *core = instance_of("ada", "core");
    assert_ok(invite(bo, "ada"));
    assert_ok(offer(ada, core));
    assert_refused(invite(cy, "ada"), "occupied");
    assert_refused(invite(ada, "cy"), "busy");
    assert_ok(agree(ada));
    assert_ok(agree(bo));
    assert_ok(invite(ada, "cy"));
    assert_refused(offer(ada, core), "no_instance");
    assert_int_equal(total_of("core"), 1);
}

TEST(with_no_room_nothing_moves_but_full_inventories_can_swap) {
    meet();
    give("ada", "core", 4);
    give("bo", "lamp", 4);
    int version = nearly_sell("core");
    assert_fits(accept_version(ada, version), "{'reason': 'no_room', 'detail': {'player': 'bo'}}");
    assert_fits(trade_of(bo), "{'outcome': null}");
    assert_unpaid();
    assert_int_equal(count_of("ada", "core"), 4);
    assert_ok(offer(bo, instance_of("bo", "lamp")));
    assert_ok(agree(bo));
    assert_ok(agree(ada));
    assert_int_equal(count_of("ada", "lamp"), 1);
    assert_int_equal(count_of("bo", "core"), 1);
}

TEST(nothing_lands_in_a_bag_or_on_a_stack_that_is_leaving) {
    meet();
    static const char *const sides[] = {"ada", "bo"};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        give(sides[i], "sack", 1);
        give(sides[i], "wire", 4 + (int)i);
        give(sides[i], i ? "lamp" : "core", 2);
    }
    assert_ok(invite(ada, "bo"));
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        assert_ok(say(i ? bo : ada,
                      "'type': 'offer', 'items': [{'instance': '%s'}, {'instance': '%s'}, "
                      "{'instance': '%s'}]",
                      instance_of(sides[i], i ? "lamp" : "core"), instance_of(sides[i], "wire"),
                      instance_of(sides[i], "sack")));
    const char *sack = instance_of("ada", "sack");
    assert_ok(agree(ada));
    assert_ok(agree(bo));
    assert_string_equal(instance_of("bo", "sack"), sack);
    assert_int_equal(count_of("ada", "wire"), 5);
    assert_int_equal(count_of("bo", "wire"), 4);
    assert_int_equal(count_of("ada", "lamp"), 1);
    assert_int_equal(count_of("bo", "core"), 1);
}

TEST(a_full_purse_refuses_it_too) {
    meet();
    give("ada", "core", 1);
    act("ada", "{'type': 'adjust', 'attribute': 'credits', 'to': 990}");
    assert_fits(accept_version(ada, nearly_sell("core")),
                "{'reason': 'no_room', 'detail': {'player': 'ada'}}");
    assert_int_equal(count_of("ada", "core"), 1);
    assert_int_equal(attribute_of("bo", "credits"), 100);
}

TEST(each_way_that_it_ends_moves_nothing) {
    meet();
    give("ada", "core", 1);
    nearly_sell("core");
    say(bo, "'type': 'close', 'only': 'menu'");
    say(bo, "'type': 'close', 'only': 'use'");
    assert_fits(trade_of(ada), "{'outcome': null}");
    say(bo, "'type': 'close', 'only': 'trade'");
    assert_cancelled(ada, "close");
    assert_cancelled(bo, "close");
    nearly_sell("core");
    say(ada, "'type': 'close'");
    assert_cancelled(bo, "close");

    int version = nearly_sell("core");
    move(bo, 9, 0, 0);
    assert_fits(accept_version(ada, version), "{'ok': false}");
    assert_cancelled(bo, "out_of_reach");
    move(bo, 0, 0, 0);
    version = nearly_sell("core");
    act("bo", "{'type': 'apply_effect', 'effect': 'stunned'}");
    assert_fits(accept_version(ada, version), "{'ok': false}");
    assert_cancelled(bo, "condition_failed");
    pass_ms(2000);
    nearly_sell("core");
    assert_ok(admin((struct command){COMMAND_FORCE_RELEASE, .player = "ada"}));
    assert_cancelled(bo, "admin");
    nearly_sell("core");
    pass_ms(121000);
    assert_cancelled(bo, "timeout");
    assert_int_equal(count_of("ada", "core"), 1);
}

TEST(either_side_may_go_at_any_step) {
    enum { HANG_UP, LEAVE, TRAVEL, KICK, CRASH, RESTART, WAY_COUNT };
    meet();
    give("ada", "core", 1);
    for (int round = 0; round < WAY_COUNT * 2 * 3; round++) {
        int way = round % WAY_COUNT, steps = round / WAY_COUNT / 2;
        bool opener = round / WAY_COUNT % 2;
        struct actor *goer = opener ? ada : bo, *stayer = opener ? bo : ada;
        const char *id = opener ? "ada" : "bo";
        pass_ms(5000);
        assert_ok(invite(ada, "bo"));
        if (steps > 0) assert_ok(offer(ada, instance_of("ada", "core")));
        if (steps > 0) assert_ok(offer_money(bo, "'credits': 40"));
        if (steps > 1) assert_ok(agree(goer));
        int version = version_of(stayer);
        switch (way) {
        case HANG_UP: hang_up(goer); break;
        case LEAVE: say(goer, "'type': 'leave'"); break;
        case TRAVEL: assert_ok(act(id, "{'type': 'teleport', 'layout': 'cave'}")); break;
        case KICK: assert_ok(admin((struct command){COMMAND_KICK, .player = id})); break;
        case CRASH: crash(0); break;
        default: restart(0);
        }
        if (way < CRASH) {
            assert_refused(accept_version(stayer, version), "no_option");
            assert_fits(trade_of(stayer), "{'outcome': 'cancelled'}");
        }
        assert_refused(accept_version(join("ada"), version), "no_option");
        assert_refused(accept_version(join("bo"), version), "no_option");
        assert_unpaid();
        assert_int_equal(count_of("ada", "core"), 1);
    }
}

TEST(a_death_that_strips_a_side_empties_its_offer) {
    meet();
    give("ada", "core", 1);
    int version = nearly_sell("core");
    act("ada", "{'type': 'adjust', 'attribute': 'health', 'to': 0}");
    assert_new_version(version, "[]");
    assert_int_equal(total_of("core"), 1);
}

TEST(a_crash_at_the_second_acceptance_keeps_all_or_none) {
    for (int saved = 0; saved < 2; saved++) {
        meet();
        give("ada", "core", 1);
        int version = nearly_sell("core");
        stall_store(true);
        if (!saved) act("bo", "{'type': 'give', 'item': 'wire'}");
        assert_ok(accept_version(ada, version));
        crash(0);
        assert_int_equal(count_of(saved ? "bo" : "ada", "core"), 1);
        assert_int_equal(attribute_of("ada", "credits"), 100 + 40 * saved);
        assert_int_equal(attribute_of("bo", "credits"), 100 - 40 * saved);
        stage_close(NULL);
    }
}

TEST(an_open_trade_meets_edits) {
    meet();
    give("ada", "core", 1);
    int version = nearly_sell("core");
    edit(PLAIN, "");
    assert_fits(trade_of(ada), "{'outcome': null}");
    edit(MARKET(", 'usable': [{'type': 'has_tag', 'tag': 'State.Stunned', 'who': 'target', 'not': "
                "true}]",
                ", 'tradable': false"),
         "");
    assert_fits(accept_version(ada, version), "{'ok': false}");
    assert_fits(trade_of(ada), "{'theirs': {'amounts': {'credits': null}}}");
    edit(MARKET(", 'priority': 1", ""), "");
    assert_cancelled(bo, "content");
    version = nearly_sell("core");
    edit("", "");
    assert_refused(accept_version(ada, version), "no_option");
    assert_fits(trade_of(bo), "{'outcome': 'cancelled'}");
    assert_int_equal(count_of("ada", "core"), 1);
}

TEST(a_reset_or_deletion_of_the_room_ends_it) {
    meet();
    give("ada", "core", 1);
    int version = nearly_sell("core");
    assert_ok(admin((struct command){COMMAND_RESET_ROOM, .room = "r"}));
    assert_refused(accept_version(ada, version), "no_option");
    version = nearly_sell("core");
    assert_ok(admin((struct command){COMMAND_DELETE_ROOM, .room = "r"}));
    assert_refused(accept_version(ada, version), "not_joined");
    assert_unpaid();
}

static int invitations_until_refused(void) {
    int count = 0;
    for (; count < 100 && fits(invite(ada, "bo"), "{'ok': true}"); count++)
        say(ada, "'type': 'close'");
    assert_refused(invite(ada, "bo"), "rate_limited");
    return count;
}

TEST(unanswered_invitations_run_out_but_answered_ones_are_free) {
    meet();
    assert_int_equal(invitations_until_refused(), 10);
    say(ada, "'type': 'leave'");
    join("ada");
    assert_int_equal(invitations_until_refused(), 0);
    pass_ms(5000);
    assert_int_equal(invitations_until_refused(), 1);
    pass_ms(5000);
    for (int i = 0; i < 20; i++) {
        assert_ok(invite(ada, "bo"));
        assert_ok(offer_money(bo, ""));
        say(ada, "'type': 'close'");
    }
    assert_int_equal(invitations_until_refused(), 1);
}

TEST(one_who_has_not_answered_cannot_be_flooded_in_other_ways) {
    meet();
    give("ada", "core", 1);
    const char *core = instance_of("ada", "core");
    assert_ok(invite(ada, "bo"));
    assert_ok(offer(ada, core));
    int version = version_of(bo);
    forget(bo);
    for (int i = 0; i < 200; i++) {
        assert_ok(transfer(ada, core, "'type': 'carried', 'slot': %d", i % 2 + 1));
        accept_version(ada, version);
    }
    assert_fits(trade_of(bo), "{'outcome': 'cancelled', 'cause': 'rate_limited'}");
    assert_in_range(heard_count(bo, "'type': 'trade'"), 0, 50);
}

TEST(offers_to_one_who_has_not_answered_run_out) {
    meet();
    assert_ok(invite(ada, "bo"));
    const char *credits = "'type': 'offer', 'amounts': {'credits'";
    for (int i = 1; i <= 45; i++) assert_ok(say(ada, "%s: %d}", credits, i));
    assert_refused(offer_money(ada, "'credits': 99"), "rate_limited");
    assert_ok(offer_money(bo, ""));
    for (int i = 1; i <= 60; i++) assert_ok(say(ada, "%s: %d}", credits, i));
}

TEST(a_third_player_who_takes_an_offered_item_has_the_only_one) {
    meet();
    struct actor *cy = join("cy");
    give("ada", "core", 1);
    int version = nearly_sell("core");
    assert_ok(pick_plain(cy, body_of("ada"), "rob"));
    assert_ok(transfer(cy, instance_of("ada", "core"), "'type': 'carried'"));
    assert_new_version(version, "[]");
    assert_int_equal(total_of("core"), 1);
}

TEST(an_item_that_is_sold_during_its_hold_is_not_also_used) {
    meet();
    give("ada", "pill", 1);
    const char *pill = instance_of("ada", "pill");
    assert_ok(invite(bo, "ada"));
    assert_ok(use_item(ada, pill));
    assert_ok(offer(ada, pill));
    assert_ok(agree(ada));
    assert_ok(agree(bo));
    pass_ms(6000);
    assert_heard(ada, "'type': 'use', 'item': 'pill', 'cause': 'no_instance'");
    assert_int_equal(count_of("bo", "pill"), 1);
}

TEST(of_invitations_that_are_held_at_once_one_opens) {
    stage_open(MARKET(", 'duration_ms': 500", ""), "");
    ada = join("ada");
    bo = join("bo");
    struct actor *cy = join("cy");
    assert_ok(invite(ada, "bo"));
    invite(cy, "bo");
    invite(bo, "ada");
    pass_ms(600);
    int trading = 0;
    struct actor *all[] = {ada, bo, cy};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        trading += fits(offer_money(all[i], ""), "{'ok': true}");
    assert_int_equal(trading, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(all_moves_at_the_second_acceptance),
        stage_test(who_is_busy_and_who_may_be_asked),
        stage_test(an_offer_is_checked_and_a_refused_one_changes_nothing),
        stage_test(a_new_offer_replaces_the_old_and_clears_both_acceptances),
        stage_test(an_acceptance_of_one_trade_is_no_good_for_the_next),
        stage_test(an_offered_item_that_is_dropped_leaves_the_offer_for_good),
        stage_test(an_offered_item_that_is_used_or_changed_is_a_new_version),
        stage_test(an_offered_item_that_spoils_is_not_sold),
        stage_test(an_offered_bag_that_is_emptied_or_filled_is_a_new_version),
        stage_test(an_offered_item_put_into_an_offered_bag_moves_once),
        stage_test(money_that_is_spent_shrinks_the_offer),
        stage_test(one_stack_cannot_be_sold_in_two_trades),
        stage_test(with_no_room_nothing_moves_but_full_inventories_can_swap),
        stage_test(nothing_lands_in_a_bag_or_on_a_stack_that_is_leaving),
        stage_test(a_full_purse_refuses_it_too),
        stage_test(each_way_that_it_ends_moves_nothing),
        stage_test(either_side_may_go_at_any_step),
        stage_test(a_death_that_strips_a_side_empties_its_offer),
        stage_test(a_crash_at_the_second_acceptance_keeps_all_or_none),
        stage_test(an_open_trade_meets_edits),
        stage_test(a_reset_or_deletion_of_the_room_ends_it),
        stage_test(unanswered_invitations_run_out_but_answered_ones_are_free),
        stage_test(one_who_has_not_answered_cannot_be_flooded_in_other_ways),
        stage_test(offers_to_one_who_has_not_answered_run_out),
        stage_test(a_third_player_who_takes_an_offered_item_has_the_only_one),
        stage_test(an_item_that_is_sold_during_its_hold_is_not_also_used),
        stage_test(of_invitations_that_are_held_at_once_one_opens),
    };
    return cmocka_run_group_tests_name("rules/trade", tests, NULL, NULL);
}
