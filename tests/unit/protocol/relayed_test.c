#include "protocol/relayed.h"

#include "base/text.h"
#include "unit/check.h"

/* Each has what its type can have, with ' for ". */
static const char *const from_hosts[] = {
    "{'type':'join','id':'j','player':'a','room':'r','layout':'l','poses':false,'resume':true,"
    "'name':'Zoë','group':'g'}",
    "{'type':'join','player':'a','room':'r'}",
    "{'type':'leave','id':0,'player':'a'}",
    "{'type':'ping','id':1.5,'player':'a'}",
    "{'type':'move','id':1,'player':'a','pos':[0.30000000000000004,1e-9,-3],'look':[0,0,1],"
    "'camera':[1,2,3],'epoch':0}",
    "{'type':'interact','player':'a','object':'o','option':'p','input':'secondary',"
    "'params':{'n':[1,null,'x']},'validation':'no_geometry','idempotency_key':'k'}",
    "{'type':'release','player':'a'}",
    "{'type':'close','player':'a','only':'use'}",
    "{'type':'close','player':'a'}",
    "{'type':'cancel','player':'a','cause':'damage'}",
    "{'type':'choose','player':'a','choice':'c','params':{},'idempotency_key':'k'}",
    "{'type':'select','player':'a','slot':null}",
    "{'type':'select','player':'a','slot':0}",
    "{'type':'use_item','player':'a','instance':'i','target':{'object':'o'}}",
    "{'type':'use_item','player':'a','instance':'i','target':{'player':'b'}}",
    "{'type':'drop','player':'a','instance':'i','count':2,'pos':[0,0,0]}",
    "{'type':'transfer','player':'a','instance':'i','to':{'type':'mail'}}",
    "{'type':'transfer','player':'a','instance':'i','count':1,"
    "'to':{'type':'item','instance':'b','section':'s','object':'o','slot':0}}",
    "{'type':'configure','player':'a','detection':'nearest','tracking':'on_demand'}",
    "{'type':'refresh','player':'a'}",
    "{'type':'act','player':'a','actions':[{'type':'give'}],'object':'o','target':{'player':'b'},"
    "'ref':'r','idempotency_key':'k'}",
    "{'type':'menu','player':'a','object':'o'}",
    "{'type':'offer','player':'a','items':[],'amounts':{'credits':1}}",
    "{'type':'accept','player':'a','version':9007199254740991}",
};

static struct buffer id_text, text;
static cJSON *parsed;

static int tear_down(void **state) {
    (void)state;
    buffer_free(&id_text);
    buffer_free(&text);
    cJSON_Delete(parsed);
    return 0;
}

static cJSON *parse_quoted(const char *quoted) {
    char *json = mem_text(quoted);
    for (char *at = json; (at = strchr(at, '\''));) *at = '"';
    cJSON *value = json_parse(json, strlen(json), NULL);
    free(json);
    return value;
}

/* It lasts until the next call. */
static struct command relay(const struct command *command) {
    text.size = 0;
    encode_relayed(&text, command);
    cJSON_Delete(parsed);
    parsed = json_parse(text.bytes, text.size, NULL);
    struct command arrived;
    struct refusal refusal;
    if (!decode_relayed(parsed, &id_text, &arrived, &refusal))
        fail_msg("%s: %s", buffer_text(&text), refusal.message);
    return arrived;
}

TEST(every_message_arrives_as_it_was_sent) {
    bool tried[COMMAND_TYPE_COUNT] = {[COMMAND_HELLO] = true};
    for (size_t i = 0; i < COUNT_OF(from_hosts); i++) {
        cJSON *message = parse_quoted(from_hosts[i]);
        struct decoded_message request;
        struct refusal refusal;
        if (!decode_message(message, SENDER_HOST, &id_text, &request, &refusal))
            fail_msg("%s: %s", from_hosts[i], refusal.message);
        struct command arrived = relay(&request.command);
        assert_true(arrived.fingerprint == request.command.fingerprint);
        relay(&arrived);
        cJSON_DeleteItemFromObject(parsed, "relay");
        if (json_hash(parsed) != json_hash(message))
            fail_msg("%s became %s", from_hosts[i], buffer_text(&text));
        tried[request.command.type] = true;
        cJSON_Delete(message);
    }
    for (enum command_type type = 0; type < COMMAND_TYPE_COUNT; type++)
        if (command_specs[type].fields && !tried[type])
            fail_msg("There is no example of %s.", command_specs[type].name);
}

TEST(so_does_what_the_server_has_added_but_no_token) {
    struct command hello = relay(&(struct command){.type = COMMAND_HELLO,
                                                   .player = "a",
                                                   .token = "secret",
                                                   .guest = true,
                                                   .provider_subject = "s",
                                                   .guest_to_link = "g"});
    assert_true(hello.guest && text_equal(hello.provider_subject, "s") &&
                text_equal(hello.guest_to_link, "g") && !hello.name);
    assert_null(strstr(buffer_text(&text), "secret"));

    struct command attach = relay(&(struct command){.type = COMMAND_ATTACH,
                                                    .player = "a",
                                                    .room = "r",
                                                    .joined = true,
                                                    .poses = true,
                                                    .linked_ms = 1800000000000,
                                                    .epoch = 4,
                                                    .has_tracking = true});
    assert_true(attach.joined && attach.poses && !attach.resume && text_equal(attach.room, "r"));
    assert_true(attach.linked_ms == 1800000000000 && attach.epoch == 4);
    assert_true(attach.has_tracking && !attach.has_detection);

    struct command act = relay(&(struct command){.type = COMMAND_ACT_ON_ROOM,
                                                 .room = "r",
                                                 .actions = &(cJSON){.type = cJSON_Array},
                                                 .actor = "host",
                                                 .invited = true,
                                                 .mark = 7});
    assert_true(act.type == COMMAND_ACT_ON_ROOM && text_equal(act.actor, "host"));
    assert_true(act.invited && act.mark == 7);
}

TEST(a_later_release_may_add_fields_and_is_refused_a_new_message) {
    struct command command;
    struct refusal refusal;
    cJSON *longer = parse_quoted("{'type':'ping','player':'a','new':1,'relay':{'newer':2}}");
    assert_true(decode_relayed(longer, &id_text, &command, &refusal));
    cJSON_Delete(longer);

    const char *const unknown[] = {"{'type':'dance','id':3,'player':'a'}",
                                   "{'type':'erase','id':3,'player':'a'}"};
    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        cJSON *message = parse_quoted(unknown[i]);
        assert_false(decode_relayed(message, &id_text, &command, &refusal));
        assert_true(refusal.reason == REASON_BAD_REQUEST && text_equal(command.reply_id, "3"));
        cJSON_Delete(message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_message_arrives_as_it_was_sent),
        cmocka_unit_test(so_does_what_the_server_has_added_but_no_token),
        cmocka_unit_test(a_later_release_may_add_fields_and_is_refused_a_new_message),
    };
    return cmocka_run_group_tests_name("relayed", tests, NULL, tear_down);
}
