#include "unit/rules/stage.h"

#define RULES(more)                                                                                \
    "'rules': {'attributes': {'oxygen': {'start': 40}, 'health': {'start': 100},"                  \
    " 'credits': {'ledger': true, 'start': 30}}" more "}"
#define VENDOR(options)                                                                            \
    "'interactables': [{'id': 'vendor', 'exclusive': false, 'states': ['open', 'shut'],"           \
    " 'vars': {'stock': 3, 'price': 7, 'margin': 4}, 'show': ['price'],"                           \
    " 'options': [" options "]}]"
#define BUY(price)                                                                                 \
    "{'id': 'buy', 'input': 'menu', 'ask': {'n': {'type': 'count', 'max': 20}}, 'actions': ["      \
    " {'type': 'adjust', 'attribute': 'credits', 'by': {'param': 'n', 'times': -" #price "}},"     \
    " {'type': 'adjust', 'var': 'stock', 'by': {'param': 'n', 'times': -1}, 'strict': true},"      \
    " {'type': 'give', 'item': 'wire', 'count': {'param': 'n'}}]}"
#define CRAFT                                                                                      \
    "{'id': 'craft', 'input': 'menu', 'actions': [{'type': 'take', 'item': 'wire', 'count': 2},"   \
    " {'type': 'give', 'item': 'relay'}]}"
#define SHOP RULES("") "," VENDOR(BUY(12) "," CRAFT)
#define STALLS                                                                                     \
    "'objects': [{'id': 'v', 'interactable': 'vendor', 'pos': [0, 0, 1]},"                         \
    " {'id': 'w', 'interactable': 'vendor', 'pos': [1, 0, 0]}]"
#define WALL "'solids': [{'pos': [0, 0, 1.6], 'shape': {'box': [4, 3, 0.1]}}]"

static const cJSON *open_menu(struct actor *actor, const char *object) {
    return say(actor, "'type': 'menu', 'object': '%s'", object);
}

static struct actor *browsing(const char *id) {
    struct actor *actor = join(id);
    assert_ok(open_menu(actor, "v"));
    return actor;
}

/* Whether a change to what the rows read brings the menu again. */
static bool follows(struct actor *actor, const char *id) {
    forget(actor);
    assert_ok(act(id, "{'type': 'give', 'item': 'wire', 'count': 2}"));
    pass_ms(200);
    bool told = heard(actor, "'type': 'menu'");
    assert_ok(act(id, "{'type': 'take', 'item': 'wire', 'count': 2}"));
    pass_ms(200);
    return told;
}

TEST(rows_come_before_the_reply_and_say_what_they_take_and_give) {
    stage_open(SHOP, STALLS);
    struct actor *ada = join("ada");
    forget(ada);
    assert_ok(open_menu(ada, "v"));
    assert_string_equal(heard_all(ada, "", "type"), "menu reply");
    assert_fits(
        heard(ada, "'type': 'menu'"),
        "{'room': 'r', 'object': 'v', 'rows': ["
        " {'option': 'buy', 'input': 'menu', 'usable': true,"
        "  'ask': {'n': {'type': 'count', 'min': 1, 'max': 20}},"
        "  'takes': [{'attribute': 'credits', 'count': 12}],"
        "  'gives': [{'item': 'wire', 'count': 1}]},"
        " {'option': 'craft', 'usable': false, 'reason': 'not_enough', 'ask': null,"
        "  'detail': {'item': 'wire'},"
        "  'takes': [{'item': 'wire', 'count': 2}], 'gives': [{'item': 'relay', 'count': 1}]}]}");
    assert_non_null(json_text(menu_row(ada, "craft"), "message", NULL));
    assert_int_equal(attribute_of("ada", "credits"), 30);
    assert_int_equal(total_of("wire"), 0);
}

TEST(rows_are_by_priority_then_as_authored_and_hide_as_prompts_do) {
    stage_open(
        RULES("") "," VENDOR(
            "{'id': 'z', 'input': 'menu'}, {'id': 'a', 'input': 'menu'}, {'id': 'key'},"
            "{'id': 'top', 'input': 'menu', 'priority': 2, 'usable': ["
            " {'type': 'has_tag', 'tag': 'Rich', 'reason_tag': 'Shop.Poor'}]},"
            "{'id': 'untold', 'input': 'menu', 'usable': [{'type': 'has_tag', 'tag': 'Rich'}]},"
            "{'id': 'unseen', 'input': 'menu', 'visible': ["
            " {'type': 'has_tag', 'tag': 'Rich', 'reason_tag': 'Shop.Poor'}]},"
            "{'id': 'tagged', 'input': 'menu', 'required_tags': ['Rich']},"
            "{'id': 'night', 'input': 'menu', 'states': ['shut']}"),
        STALLS);
    struct actor *ada = browsing("ada");
    assert_heard(ada, "'type': 'menu', 'rows': [{'option': 'top', 'usable': false,"
                      " 'reason': 'condition_failed', 'reason_tag': 'Shop.Poor'},"
                      " {'option': 'z'}, {'option': 'a'}]");
    assert_fits(seen(ada, "v"), "{'menu': true, 'rows': [{'option': 'key'}]}");
    assert_refused(pick_plain(ada, "v", "unseen"), "condition_failed");
    act_on_room("{'type': 'set_state', 'object': 'v', 'state': 'shut'}");
    pass_ms(100);
    assert_non_null(menu_row(ada, "night"));
}

TEST(takes_and_gives_tell_only_what_is_plain_and_no_secret) {
    stage_open(
        RULES("") "," VENDOR(
            "{'id': 'plain', 'input': 'menu', 'actions': ["
            " {'type': 'adjust', 'attribute': 'credits', 'by': {'var': 'price', 'times': -1}},"
            " {'type': 'adjust', 'attribute': 'oxygen', 'by': 5}, {'type': 'take', 'tag': 'Loose'},"
            " {'type': 'move_items', 'from': {'type': 'carried'}, 'to': {'type': 'void'},"
            "  'item': 'drum', 'count': 2}]},"
            "{'id': 'coy', 'input': 'menu', 'actions': ["
            " {'type': 'adjust', 'attribute': 'credits', 'by': {'var': 'margin', 'times': -1}},"
            " {'type': 'adjust', 'attribute': 'oxygen', 'to': 5},"
            " {'type': 'give', 'item': 'wire', 'count': {'random': [1, 3]}},"
            " {'type': 'give', 'item': 'relay', 'when': [{'type': 'state', 'state': 'open'}]},"
            " {'type': 'give', 'item': 'core', 'who': 'target'},"
            " {'type': 'after', 'ms': 100, 'actions': [{'type': 'give', 'item': 'core'}]}]},"
            "{'id': 'dear', 'input': 'menu', 'actions': ["
            " {'type': 'adjust', 'attribute': 'credits', 'by': {'var': 'margin', 'times': -111}}]},"
            "{'id': 'coded', 'input': 'menu', 'usable': [{'type': 'compare', 'var': 'margin',"
            " 'at_least': 444, 'secret': true, 'reason_tag': 'No'}]}"),
        STALLS);
    struct actor *ada = browsing("ada");
    assert_fits(menu_row(ada, "plain"),
                "{'takes': [{'attribute': 'credits', 'count': 7}, {'tag': 'Loose', 'count': 1},"
                " {'item': 'drum', 'count': 2}], 'gives': [{'attribute': 'oxygen', 'count': 5}]}");
    assert_fits(menu_row(ada, "coy"), "{'usable': true, 'takes': [], 'gives': []}");
    assert_fits(menu_row(ada, "dear"), "{'reason': 'not_enough', 'takes': []}");
    assert_fits(menu_row(ada, "coded"), "{'reason_tag': 'No'}");
    assert_false(mentions(heard(ada, "'type': 'menu'"), "444"));
}

TEST(a_row_is_pressed_on_its_input_with_the_menu_open_or_not) {
    stage_open(SHOP, STALLS);
    struct actor *ada = join("ada");
    assert_ok(pick(ada, "v", "buy", "'n': 2"));
    assert_refused(press(ada, "v", "craft"), "wrong_input");
    assert_unheard(ada, "'type': 'menu'");
    assert_ok(open_menu(ada, "v"));
    assert_ok(pick_plain(ada, "v", "craft"));
    assert_int_equal(attribute_of("ada", "credits"), 6);
    assert_int_equal(count_of("ada", "relay"), 1);
    move(ada, 0, 0, -3);
    assert_refused(pick_plain(ada, "v", "craft"), "out_of_reach");
}

TEST(a_menu_is_sent_again_only_when_it_changes) {
    stage_open(SHOP, STALLS);
    struct actor *ada = browsing("ada"), *bo = join("bo");
    forget(ada);
    move(ada, 0.2, 0, 0);
    assert_ok(pick(bo, "v", "buy", "'n': 2"));
    pass_ms(1000);
    assert_unheard(ada, "'type': 'menu'");
    act("bo", "{'type': 'adjust', 'attribute': 'credits', 'by': 100}");
    assert_ok(pick(bo, "v", "buy", "'n': 1"));
    pass_ms(100);
    assert_fits(menu_row(ada, "buy"), "{'usable': false, 'reason': 'not_enough'}");
    assert_unheard(bo, "'type': 'menu'");
    assert_true(follows(ada, "ada"));
}

TEST(a_buyer_hears_the_new_rows_before_the_reply) {
    stage_open(SHOP, STALLS);
    struct actor *ada = browsing("ada");
    assert_ok(pick(ada, "v", "buy", "'n': 2"));
    assert_heard(ada, "'type': 'menu', 'rows': [{'usable': false}, {'usable': true}]");
}

TEST(rows_turn_with_a_cooldown_the_clock_and_another_object) {
    stage_open(
        RULES("") "," VENDOR(
            "{'id': 'slow', 'input': 'menu', 'cooldown_ms': 1000},"
            "{'id': 'late', 'input': 'menu', 'visible': [{'type': 'compare', 'var': 'price',"
            " 'below': {'clock': 'ms', 'plus': -1800000003000}}]},"
            "{'id': 'rival', 'input': 'menu', 'visible': [{'type': 'state', 'object': 'w', "
            "'state': 'shut'}]},"
            "{'id': 'sale', 'input': 'menu', 'visible': ["
            " {'type': 'compare', 'scope': 'room', 'var': 'sale', 'at_least': 1}]},"
            "{'id': 'close_by', 'input': 'menu', 'visible': [{'type': 'distance', 'max_m': 0.3}]}"),
        STALLS);
    struct actor *ada = browsing("ada");
    assert_ok(pick_plain(ada, "v", "slow"));
    pass_ms(100);
    assert_heard(ada, "'type': 'menu', 'rows': [{'reason': 'cooldown'}]");
    pass_ms(1000);
    assert_fits(menu_row(ada, "slow"), "{'usable': true}");
    assert_null(menu_row(ada, "late"));
    pass_ms(2200);
    assert_non_null(menu_row(ada, "late"));
    act_on_room("{'type': 'set_state', 'object': 'w', 'state': 'shut'}");
    pass_ms(100);
    assert_non_null(menu_row(ada, "rival"));
    act_on_room("{'type': 'adjust', 'scope': 'room', 'var': 'sale', 'to': 1}");
    pass_ms(100);
    assert_non_null(menu_row(ada, "sale"));
    move(ada, 0, 0, 0.7);
    pass_ms(100);
    assert_non_null(menu_row(ada, "close_by"));
}

TEST(opening_checks_the_object_reach_and_sight) {
    stage_open(SHOP, STALLS "," WALL);
    struct actor *ada = join("ada");
    assert_refused(open_menu(ada, "none"), "no_object");
    act_on_room("{'type': 'set_enabled', 'object': 'w', 'enabled': false}");
    assert_refused(open_menu(ada, "w"), "disabled");
    move(ada, 0, 0, -3);
    assert_refused(open_menu(ada, "v"), "out_of_reach");
    move(ada, 0, 0, 2.2);
    assert_refused(open_menu(ada, "v"), "no_sight");
    assert_unheard(ada, "'type': 'menu'");
}

static void assert_closed(struct actor *actor, const char *id, const char *cause) {
    pass_ms(100);
    assert_string_equal(heard_all(actor, "'type': 'menu_closed', 'object': 'v'", "cause"), cause);
    assert_false(follows(actor, id));
}

TEST(each_way_that_it_closes_is_told_once) {
    stage_open(SHOP, STALLS "," WALL);
    struct actor *ada = browsing("ada");
    say(ada, "'type': 'close', 'only': 'use'");
    say(ada, "'type': 'close', 'only': 'trade'");
    assert_true(follows(ada, "ada"));
    say(ada, "'type': 'close', 'only': 'menu'");
    assert_closed(ada, "ada", "close");
    say(browsing("ada"), "'type': 'close'");
    assert_closed(ada, "ada", "close");
    say(browsing("ada"), "'type': 'leave'");
    assert_closed(ada, "ada", "left");

    struct actor *bo = browsing("bo"), *cy = browsing("cy");
    move(bo, 0, 0, -3);
    assert_closed(bo, "bo", "out_of_reach");
    move(cy, 0, 0, 2.2);
    assert_closed(cy, "cy", "no_sight");

    browsing("ada");
    act_on_room("{'type': 'set_enabled', 'object': 'v', 'enabled': false}");
    assert_closed(ada, "ada", "disabled");
    act_on_room("{'type': 'set_enabled', 'object': 'v', 'enabled': true}");
    browsing("ada");
    act_on_room("{'type': 'remove', 'object': 'v'}");
    assert_closed(ada, "ada", "no_object");
}

TEST(another_menu_a_join_or_a_new_connection_ends_it) {
    stage_open(SHOP, STALLS);
    struct actor *ada = browsing("ada");
    assert_ok(open_menu(ada, "w"));
    assert_refused(open_menu(ada, "none"), "no_object");
    assert_unheard(ada, "'type': 'menu_closed'");
    assert_true(follows(ada, "ada"));
    assert_unheard(ada, "'type': 'menu', 'object': 'v'");
    assert_ok(say(ada, "'type': 'join', 'room': 'r'"));
    assert_heard(ada, "'type': 'menu_closed', 'object': 'w'");
    assert_false(follows(ada, "ada"));
    browsing("ada");
    assert_false(follows(join("ada"), "ada"));
    browsing("ada");
    crash(0);
    assert_false(follows(join("ada"), "ada"));
}

TEST(a_reset_or_deletion_of_the_room_leaves_no_menu_behind) {
    stage_open(SHOP, STALLS);
    struct actor *ada = browsing("ada");
    assert_ok(admin((struct command){COMMAND_RESET_ROOM, .room = "r"}));
    pass_ms(100);
    bool closed = heard(ada, "'type': 'menu_closed'") || heard(ada, "'type': 'room'");
    assert_true(closed || follows(ada, "ada"));
    assert_ok(open_menu(ada, "v"));
    assert_ok(admin((struct command){COMMAND_DELETE_ROOM, .room = "r"}));
    assert_false(follows(ada, "ada"));
}

TEST(show_menu_gives_it_a_key_and_is_undone_with_its_list) {
    stage_open(RULES("") "," VENDOR(CRAFT ", {'id': 'talk', 'actions': [{'type': 'show_menu'}]},"
                                          "{'id': 'point', 'input': 'secondary', 'actions': "
                                          "[{'type': 'show_menu', 'object': 'w'},"
                                          " {'type': 'take', 'item': 'core'}]}"),
               STALLS);
    struct actor *ada = join("ada");
    const char *point =
        "'type': 'interact', 'object': 'v', 'option': 'point', 'input': 'secondary'";
    assert_refused(say(ada, "%s", point), "not_enough");
    pass_ms(200);
    assert_unheard(ada, "'type': 'menu'");
    assert_ok(press(ada, "v", "talk"));
    assert_heard(ada, "'type': 'menu', 'object': 'v', 'rows': [{'option': 'craft'}]");
    act("ada", "{'type': 'give', 'item': 'core'}");
    assert_ok(say(ada, "%s", point));
    assert_heard(ada, "'type': 'menu', 'object': 'w'");
}

#define OWN                                                                                        \
    RULES(", 'options': [" CRAFT ", {'id': 'rest', 'input': 'secondary', 'cooldown_ms': 5000},"    \
          " {'id': 'locker', 'input': 'menu', 'container': 'stash'},"                              \
          " {'id': 'think', 'input': 'menu', 'dialogue': 'quartermaster'},"                        \
          " {'id': 'whittle', 'input': 'menu', 'duration_ms': 1000,"                               \
          "  'actions': [{'type': 'give', 'item': 'lamp'}]}]")
#define REST "'type': 'interact', 'option': 'rest', 'input': 'secondary'"

TEST(a_players_own_options_need_no_object) {
    stage_open(OWN, "");
    struct actor *ada = join("ada");
    assert_heard(ada, "'type': 'room', 'rules': {'has_options': true, 'options': null}");
    assert_ok(say(ada, "'type': 'menu'"));
    assert_fits(heard(ada, "'type': 'menu'"),
                "{'object': null, 'rows': [{'option': 'rest', 'input': 'secondary'},"
                " {'option': 'craft'}, {}, {}, {}]}");
    move(ada, 50, 0, 0);
    assert_true(follows(ada, "ada"));
    act("ada", "{'type': 'give', 'item': 'wire', 'count': 2}");
    assert_ok(pick_plain(ada, NULL, "craft"));
    assert_heard(ada, "'type': 'use', 'option': 'craft', 'object': null, 'outcome': 'completed'");
    assert_int_equal(count_of("ada", "relay"), 1);
    assert_refused(pick_plain(ada, NULL, "none"), "no_option");
    assert_refused(pick_plain(ada, NULL, "rest"), "wrong_input");

    assert_ok(pick_plain(ada, NULL, "locker"));
    assert_heard(ada, "'type': 'container', 'place': 'stash', 'object': null");
    assert_ok(transfer(ada, instance_of("ada", "relay"), "'type': 'stash'"));
    assert_refused(pick_plain(ada, NULL, "think"), "busy");
    say(ada, "'type': 'close', 'only': 'use'");
    assert_ok(pick_plain(ada, NULL, "think"));
    assert_heard(ada, "'type': 'dialogue', 'node': 'greet', 'object': null");
    assert_ok(say(ada, "'type': 'choose', 'choice': 'bye'"));

    say(ada, "'type': 'close'");
    forget(ada);
    assert_ok(act("ada", "{'type': 'show_menu'}"));
    pass_ms(100);
    assert_heard(ada, "'type': 'menu', 'object': null");
    act("ada", "{'type': 'apply_effect', 'effect': 'stunned'}");
    assert_refused(pick_plain(ada, NULL, "locker"), "blocked_tag");
}

TEST(an_own_cooldown_is_that_players_and_survives_a_crash) {
    stage_open(OWN, "");
    assert_ok(say(join("ada"), REST));
    assert_ok(say(join("bo"), REST));
    crash(1000);
    struct actor *ada = join("ada");
    assert_refused(say(ada, REST), "cooldown");
    pass_ms(4000);
    assert_ok(say(ada, REST));
}

TEST(an_own_hold_is_a_use_like_any_other) {
    stage_open(OWN, "");
    struct actor *ada = join("ada");
    assert_fits(pick_plain(ada, NULL, "whittle"), "{'phase': 'acting'}");
    say(ada, "'type': 'release'");
    assert_heard(ada, "'type': 'use', 'cause': 'release'");
    assert_ok(pick_plain(ada, NULL, "whittle"));
    crash(0);
    assert_ok(pick_plain(join("ada"), NULL, "whittle"));
    edit(RULES(", 'options': []"), "");
    assert_heard(ada, "'type': 'use', 'cause': 'content'");
    edit(OWN, "");
    assert_ok(pick_plain(ada, NULL, "whittle"));
    pass_ms(1000);
    assert_int_equal(total_of("lamp"), 0);
    pass_ms(1);
    assert_int_equal(total_of("lamp"), 1);
}

TEST(an_open_menu_follows_edits) {
    stage_open(SHOP, STALLS);
    struct actor *ada = browsing("ada");
    edit(RULES("") "," VENDOR(BUY(31)), STALLS);
    pass_ms(100);
    assert_heard(ada, "'type': 'menu', 'rows': [{'usable': false, 'takes': [{'count': 31}]}]");
    assert_refused(pick_plain(ada, "v", "craft"), "no_option");
    edit(SHOP, "");
    assert_closed(ada, "ada", "no_object");
}

TEST(the_last_unit_goes_to_one_of_eight_buyers) {
    stage_open(RULES("") "," VENDOR(
                   BUY(12) ", {'id': 'order', 'input': 'menu', 'duration_ms': 500,"
                           " 'actions': [{'type': 'adjust', 'attribute': 'credits', 'by': -10},"
                           "  {'type': 'adjust', 'var': 'stock', 'by': -3, 'strict': true},"
                           "  {'type': 'give', 'item': 'core'}]}"),
               STALLS);
    static const char *const buyers[] = {"a", "b", "c", "d", "e", "f", "g", "h"};
    act_on_room("{'type': 'adjust', 'object': 'w', 'var': 'stock', 'to': 1}");
    for (size_t i = 0; i < COUNT_OF(buyers); i++) {
        struct actor *buyer = join(buyers[i]);
        assert_true(fits(pick(buyer, "w", "buy", "'n': 1"),
                         i ? "{'reason': 'not_enough'}" : "{'ok': true}"));
        assert_ok(pick_plain(buyer, "v", "order"));
    }
    pass_ms(501);
    int credits = 0;
    for (size_t i = 0; i < COUNT_OF(buyers); i++) credits += attribute_of(buyers[i], "credits");
    assert_int_equal(credits, 8 * 30 - 12 - 10);
    assert_int_equal(total_of("wire"), 1);
    assert_int_equal(total_of("core"), 1);
}

#define GIVE(more) "{'type': 'give', 'item': 'wire'" more "}"
#define LUA(test) "return {check = function(ctx) return " test " end}"

/* A menu notes what it reads. Each row here is one thing to read, and a change to it. */
TEST(a_row_turns_with_whatever_it_reads) {
    static const struct {
        const char *condition, *script, *player, *change;
    } rows[] = {
        {"'type': 'has_tag', 'tag': 'Load.Laden'", "", "ada",
         "{'type': 'give', 'item': 'drum', 'count': 2}"},
        {"'type': 'has_tag', 'tag': 'State.Lit'", "", "ada",
         "{'type': 'apply_effect', 'effect': 'lit'}"},
        {"'type': 'compare', 'attribute': 'speed', 'below': 7", "", "ada",
         "{'type': 'give', 'item': 'drum', 'count': 2}"},
        {"'type': 'compare', 'scope': 'player', 'var': 'x', 'at_least': 1", "", "ada",
         "{'type': 'adjust', 'scope': 'player', 'var': 'x', 'to': 1}"},
        {"'type': 'has_item', 'item': 'wire', 'in': {'type': 'stash'}", "", "ada",
         GIVE(", 'to': {'type': 'stash'}")},
        {"'type': 'has_item', 'item': 'wire', 'in': {'type': 'mail'}", "", "bo",
         GIVE(", 'to': {'type': 'mail', 'player': 'ada'}")},
        {"'type': 'has_item', 'item': 'wire', 'in': {'type': 'container', 'object': 'c'}", "", "bo",
         GIVE(", 'to': {'type': 'container', 'object': 'c'}")},
        {"'type': 'has_item', 'item': 'wire', 'in': {'type': 'ground', 'zone': 'z'}", "", "bo",
         GIVE(", 'to': {'type': 'ground', 'pos': [30, 0, 0]}")},
        {"'type': 'has_item', 'item': 'wire', 'in': {'type': 'item', 'item': 'sack'}", "", "ada",
         GIVE(", 'to': {'type': 'item', 'item': 'sack'}")},
        {"'type': 'compare', 'scope': 'item', 'item': 'sack', 'var': 'wear', 'at_least': 1", "",
         "ada", "{'type': 'adjust', 'scope': 'item', 'item': 'sack', 'var': 'wear', 'by': 1}"},
        {"'type': 'compare', 'object': 'c', 'var': 'x', 'at_least': 1", "", "bo",
         "{'type': 'adjust', 'object': 'c', 'var': 'x', 'to': 1}"},
        {"'type': 'distance', 'object': 'c', 'max_m': 9", "", "bo",
         "{'type': 'place', 'object': 'c', 'pos': [5, 0, 0]}"},
        {"'type': 'distance', 'object': 'c', 'max_m': 99, 'not': true", "", "bo",
         "{'type': 'remove', 'object': 'c'}"},
        {"'type': 'sight', 'object': 'c', 'not': true", "", "bo",
         "{'type': 'spawn', 'placed': {'interactable': 'wall', 'pos': [10, 0, 0]}}"},
        {"'type': 'has_item', 'who': 'room', 'item': 'sack'", "", "bo",
         "{'type': 'give', 'item': 'sack'}"},
        {"'type': 'distance', 'who': 'room', 'max_m': 5", "", "bo",
         "{'type': 'teleport', 'pos': [0, 0, 0]}"},
        {"'type': 'has_item', 'who': 'room', 'item': 'sack'", "", "bo",
         "{'type': 'teleport', 'layout': 'station'}"},
        {"'type': 'script', 'script': 's'", LUA("ctx.player.attributes.oxygen > 40"), "ada",
         "{'type': 'adjust', 'attribute': 'oxygen', 'by': 1}"},
        {"'type': 'script', 'script': 's'", LUA("ctx.player.items.wire > 0"), "ada", GIVE("")},
        {"'type': 'script', 'script': 's'", LUA("ctx.player.pos[1] > 0"), "ada",
         "{'type': 'teleport', 'pos': [0.1, 0, 0]}"},
        {"'type': 'script', 'script': 's'", LUA("ctx.room.vars.x > 0"), "bo",
         "{'type': 'adjust', 'scope': 'room', 'var': 'x', 'to': 1}"},
        {"'type': 'script', 'script': 's'", LUA("ctx.object.vars.x > 0"), "bo",
         "{'type': 'adjust', 'object': 'v', 'var': 'x', 'to': 1}"},
    };
    int wrong = 0;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char content[1024];
        (void)snprintf(
            content, sizeof content,
            "'items': [{'id': 'sack', 'slots': 1, 'vars': {'wear': 0}}], 'scripts': [{'id': 's', "
            "'source': '%s'}],"
            "'interactables': [{'id': 'wall', 'shape': {'box': [1, 5, 5]}, 'states': ['up'], "
            "'blocks': ['up']},"
            " {'id': 'vendor', 'options': [{'id': 'row', 'input': 'menu', 'visible': [{%s}]}]}]",
            *rows[i].script ? rows[i].script : LUA("true"), rows[i].condition);
        stage_open(content,
                   "'objects': [{'id': 'v', 'interactable': 'vendor', 'pos': [0, 0, 1]},"
                   " {'id': 'c', 'interactable': 'crate', 'pos': [20, 0, 0]}],"
                   "'zones': [{'id': 'z', 'pos': [30, 0, 0], 'shape': {'box': [2, 2, 2]}}]");
        move(join("bo"), 0, 0, 50);
        act("ada", "{'type': 'give', 'item': 'sack'}");
        struct actor *ada = browsing("ada");
        pass_ms(200);
        bool before = menu_row(ada, "row");
        assert_ok(act(rows[i].player, rows[i].change));
        pass_ms(200);
        if (before || !menu_row(ada, "row")) {
            wrong++;
            print_error("%s %s is %s\n", rows[i].condition, rows[i].script,
                        before ? "true at once" : "stale");
        }
        stage_close(NULL);
    }
    assert_int_equal(wrong, 0);
}

TEST(an_object_with_only_a_menu_can_be_the_focus) {
    stage_open(SHOP, STALLS);
    struct actor *ada = join("ada");
    assert_heard(ada, "'type': 'view', 'focus': 'v'");
    assert_fits(seen(ada, "v"), "{'visible': true, 'usable': false, 'menu': true, 'rows': []}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(rows_come_before_the_reply_and_say_what_they_take_and_give),
        stage_test(rows_are_by_priority_then_as_authored_and_hide_as_prompts_do),
        stage_test(takes_and_gives_tell_only_what_is_plain_and_no_secret),
        stage_test(a_row_is_pressed_on_its_input_with_the_menu_open_or_not),
        stage_test(a_menu_is_sent_again_only_when_it_changes),
        stage_test(a_buyer_hears_the_new_rows_before_the_reply),
        stage_test(rows_turn_with_a_cooldown_the_clock_and_another_object),
        stage_test(opening_checks_the_object_reach_and_sight),
        stage_test(each_way_that_it_closes_is_told_once),
        stage_test(another_menu_a_join_or_a_new_connection_ends_it),
        stage_test(a_reset_or_deletion_of_the_room_leaves_no_menu_behind),
        stage_test(show_menu_gives_it_a_key_and_is_undone_with_its_list),
        stage_test(a_players_own_options_need_no_object),
        stage_test(an_own_cooldown_is_that_players_and_survives_a_crash),
        stage_test(an_own_hold_is_a_use_like_any_other),
        stage_test(an_open_menu_follows_edits),
        stage_test(the_last_unit_goes_to_one_of_eight_buyers),
        stage_test(a_row_turns_with_whatever_it_reads),
        stage_test(an_object_with_only_a_menu_can_be_the_focus),
    };
    return cmocka_run_group_tests_name("rules/menus", tests, NULL, NULL);
}
