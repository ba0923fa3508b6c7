#include "unit/rules/stage.h"

#define POST(slots)                                                                                \
    "'rules': {'mail_slots': " #slots                                                              \
    ", 'options': [{'id': 'read', 'input': 'menu', 'container': 'mail'},"                          \
    " {'id': 'send', 'input': 'menu', 'ask': {'to': {'type': 'text', 'max': 200}, 'what': "        \
    "{'type': 'instance'}},"                                                                       \
    "  'actions': [{'type': 'move_items', 'from': {'type': 'carried'}, 'instance': {'param': "     \
    "'what'},"                                                                                     \
    "   'to': {'type': 'mail', 'player': {'param': 'to'}}}]},"                                     \
    " {'id': 'buy', 'input': 'menu', 'ask': {'n': {'type': 'count'}}, 'actions': ["                \
    "  {'type': 'give', 'item': 'core', 'count': {'param': 'n'}, 'overflow': {'type': "            \
    "'mail'}}]}]},"                                                                                \
    "'items': [{'id': 'sack', 'slots': 2}, {'id': 'fish', 'spoil': {'after_ms': 20000}}]"

static const cJSON *send_new(const char *from, const char *to, const char *item) {
    struct actor *actor = join(from);
    assert_ok(act_with(from, "{'type': 'give', 'item': '%s'}", item));
    return pick(actor, NULL, "send", "'to': '%s', 'what': '%s'", to, instance_of(from, item));
}

static const cJSON *mailbox(struct actor *actor) {
    pass_ms(100);
    return heard(actor, "'type': 'container'");
}

static struct actor *reading(const char *id) {
    struct actor *actor = join(id);
    assert_ok(pick_plain(actor, NULL, "read"));
    return actor;
}

TEST(mail_waits_for_a_player_who_does_not_exist_yet) {
    stage_open(POST(8), "");
    assert_ok(send_new("ada", "bo", "core"));
    assert_int_equal(app_stats(stage_app()).players_loaded, 1);
    assert_null(player_read("bo"));
    crash(0);
    const char *core = stored_instance("mail/bo", "core");
    struct actor *bo = join("bo");
    assert_refused(transfer(bo, core, "'type': 'carried'"), "no_instance");
    assert_refused(transfer(reading("ada"), core, "'type': 'carried'"), "no_instance");
    reading("bo");
    assert_heard(
        bo,
        "'type': 'container', 'place': 'mail', 'object': null, 'slots': 8,"
        " 'instances': [{'item': 'core', 'place': {'type': 'mail'}}], 'senders': {'%s': 'ada'}",
        core);
    assert_ok(transfer(bo, core, "'type': 'carried'"));
    assert_fits(mailbox(bo), "{'instances': []}");
    assert_ok(send_new("cy", "bo", "wire"));
    assert_fits(mailbox(bo), "{'instances': [{'item': 'wire'}]}");
}

TEST(a_mailbox_is_only_taken_from) {
    stage_open(POST(8), "");
    act("bo", "{'type': 'give', 'item': 'sack', 'to': {'type': 'mail'}}, {'type': 'give', 'item': "
              "'wire'}");
    struct actor *bo = reading("bo");
    const char *wire = instance_of("bo", "wire"), *sack = stored_instance("mail/bo", "sack");
    assert_refused(transfer(bo, wire, "'type': 'container'"), "forbidden");
    assert_refused(transfer(bo, wire, "'type': 'store'"), "forbidden");
    assert_refused(transfer(bo, wire, "'type': 'item', 'instance': '%s'", sack), "forbidden");
    assert_fits(transfer(bo, sack, "'type': 'carried', 'section': 'backpack', 'slot': 0"),
                "{'ok': false}");
    assert_int_equal(stored_count("mail/bo", "wire"), 0);
    assert_ok(drop(bo, sack));
}

TEST(an_address_must_be_one_that_a_player_could_have) {
    stage_open(POST(8), "");
    assert_refused(send_new("ada", "", "core"), "no_store");
    assert_refused(send_new("ada", "a/b", "core"), "no_store");
    assert_int_equal(count_of("ada", "core"), 2);
    assert_string_equal(faults(), "");
}

TEST(it_takes_what_a_purchase_has_no_room_for) {
    stage_open(POST(8), "");
    struct actor *ada = join("ada");
    assert_refused(pick(ada, NULL, "buy", "'n': 21"), "no_room");
    assert_int_equal(total_of("core"), 0);
    assert_ok(pick(ada, NULL, "buy", "'n': 20"));
    assert_int_equal(stored_count("mail/ada", "core"), 8);
    assert_fits(store_read("mail/ada"), "{'senders': null}");
}

TEST(one_sender_may_fill_a_quarter_and_all_of_them_three) {
    stage_open(POST(8), "");
    static const char *const senders[] = {"a", "b", "c"};
    for (size_t i = 0; i < COUNT_OF(senders); i++) {
        assert_ok(send_new(senders[i], "bo", "core"));
        assert_ok(send_new(senders[i], "bo", "core"));
        crash(0);
        assert_refused(send_new(senders[i], "bo", "core"), "no_room");
    }
    assert_refused(send_new("d", "bo", "core"), "no_room");
    assert_ok(act("bo", "{'type': 'give', 'item': 'drum', 'count': 2, 'to': {'type': 'mail'}}"));
    assert_ok(transfer(reading("bo"), stored_instance("mail/bo", "core"), "'type': 'carried'"));
    assert_refused(send_new("b", "bo", "core"), "no_room");
    assert_ok(send_new("a", "bo", "core"));
}

TEST(the_game_is_held_to_no_share) {
    stage_open(POST(8), "");
    assert_ok(act_on_room(
        "{'type': 'give', 'item': 'core', 'count': 8, 'to': {'type': 'mail', 'player': 'bo'}}"));
    assert_refused(
        act_on_store("mail/bo", "{'type': 'give', 'item': 'core', 'to': {'type': 'store'}}"),
        "no_room");
}

TEST(a_sender_is_not_credited_with_what_another_sent) {
    stage_open(POST(8), "");
    assert_ok(send_new("ada", "bo", "fish"));
    pass_ms(20000);
    assert_int_equal(stored_count("mail/bo", "fish"), 0);
    assert_ok(act("bo", "{'type': 'give', 'item': 'core', 'to': {'type': 'mail'}}"));
    crash(0);
    assert_fits(store_read("mail/bo"), "{'senders': null}");
}

TEST(a_bag_travels_with_its_contents_and_a_smaller_mailbox_keeps_them) {
    stage_open(POST(8), "");
    assert_ok(send_new("cy", "bo", "drum"));
    act("ada", "{'type': 'give', 'item': 'sack'}, {'type': 'give', 'item': 'core', 'to': {'type': "
               "'item', 'item': 'sack'}}");
    assert_ok(
        pick(join("ada"), NULL, "send", "'to': 'bo', 'what': '%s'", instance_of("ada", "sack")));
    crash(0);
    struct actor *bo = reading("bo");
    edit(POST(0), "");
    assert_fits(mailbox(bo), "{'slots': 0, 'instances': [{}, {}, {}]}");
    assert_ok(transfer(bo, stored_instance("mail/bo", "sack"), "'type': 'carried'"));
    assert_int_equal(count_of("bo", "core"), 1);
}

TEST(erasing_a_guest_destroys_their_mail) {
    stage_open(POST(8), "");
    hang_up(hello("guest1"));
    assert_ok(send_new("ada", "guest1", "core"));
    pass_ms(2 * 3600000);
    assert_null(player_read("guest1"));
    assert_int_equal(total_of("core"), 0);
    assert_int_equal(stored_count("mail/guest1", "core"), 0);
}

TEST(a_timer_sends_as_the_player_who_set_it) {
    stage_open("'rules': {'mail_slots': 8, 'options': [{'id': 'spam', 'input': 'menu', 'actions': ["
               " {'type': 'after', 'ms': 100, 'actions': [{'type': 'give', 'item': 'core', 'to': "
               "{'type': 'mail', 'player': 'bo'}}]},"
               " {'type': 'after', 'ms': 100, 'scope': 'player', 'actions': ["
               "  {'type': 'give', 'item': 'core', 'to': {'type': 'mail', 'player': 'bo'}}]}]}]}",
               "");
    struct actor *ada = join("ada");
    for (int i = 0; i < 4; i++) assert_ok(pick_plain(ada, NULL, "spam"));
    pass_ms(200);
    assert_int_equal(stored_count("mail/bo", "core"), 2);
}

TEST(stacks_from_two_senders_do_not_merge) {
    stage_open(POST(8), "");
    assert_ok(send_new("ada", "bo", "wire"));
    assert_ok(send_new("cy", "bo", "wire"));
    assert_fits(mailbox(reading("bo")), "{'instances': [{'count': 1}, {'count': 1}]}");
}

TEST(what_a_death_mails_home_is_not_from_the_killer) {
    stage_open(
        "'rules': {'player_interactable': 'mate', 'mail_slots': 4, 'attributes': {'oxygen': {},"
        " 'health': {'start': 100, 'min': 0, 'damage': true, 'on': {'min': ["
        "  {'type': 'move_items', 'from': {'type': 'carried'}, 'to': {'type': 'mail'}}]}}}},"
        "'interactables': [{'id': 'mate', 'options': [{'id': 'stab', 'actions': ["
        " {'type': 'give', 'item': 'drum', 'to': {'type': 'mail', 'player': 'bo'}},"
        " {'type': 'adjust', 'attribute': 'health', 'by': -200, 'who': 'target'}]}]}]",
        "");
    join("bo");
    act("bo", "{'type': 'give', 'item': 'core'}");
    assert_ok(press(join("ada"), body_of("bo"), "stab"));
    assert_int_equal(stored_count("mail/bo", "core"), 1);
}

TEST(a_parcel_that_spoils_does_not_spill_past_its_senders_share) {
    stage_open(
        "'items': [{'id': 'parcel', 'slots': 9, 'spoil': {'after_ms': 1000, 'into': 'wire'}}],"
        "'rules': {'mail_slots': 8}",
        "");
    act("ada",
        "{'type': 'give', 'item': 'parcel'},"
        "{'type': 'give', 'item': 'core', 'count': 9, 'to': {'type': 'item', 'item': 'parcel'}},"
        "{'type': 'move_items', 'from': {'type': 'carried'}, 'to': {'type': 'mail', 'player': "
        "'bo'}}");
    pass_ms(1000);
    assert_ok(act("bo", "{'type': 'give', 'item': 'drum', 'count': 7, 'to': {'type': 'mail'}}"));
    assert_int_equal(stored_count("mail/bo", "core"), 9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(mail_waits_for_a_player_who_does_not_exist_yet),
        stage_test(a_mailbox_is_only_taken_from),
        stage_test(an_address_must_be_one_that_a_player_could_have),
        stage_test(it_takes_what_a_purchase_has_no_room_for),
        stage_test(one_sender_may_fill_a_quarter_and_all_of_them_three),
        stage_test(the_game_is_held_to_no_share),
        stage_test(a_sender_is_not_credited_with_what_another_sent),
        stage_test(a_bag_travels_with_its_contents_and_a_smaller_mailbox_keeps_them),
        stage_test(erasing_a_guest_destroys_their_mail),
        stage_test(a_timer_sends_as_the_player_who_set_it),
        stage_test(stacks_from_two_senders_do_not_merge),
        stage_test(what_a_death_mails_home_is_not_from_the_killer),
        stage_test(a_parcel_that_spoils_does_not_spill_past_its_senders_share),
    };
    return cmocka_run_group_tests_name("rules/mail", tests, NULL, NULL);
}
