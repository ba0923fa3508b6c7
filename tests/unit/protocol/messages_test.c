/* Holds the tables of messages to schema/protocol.schema.json, and pages to their size. */
#include "base/assets.h"
#include "base/text.h"
#include "protocol/decode.h"
#include "protocol/encode.h"
#include "protocol/gateway_stats.h"
#include "unit/check.h"

static cJSON *schema;

static const cJSON *definition(const char *side, const char *type) {
    char name[64];
    text_format(name, sizeof name, "%s%s", side, type);
    return json_get(json_get(schema, "$defs"), name);
}

/* The least value that fits the shape. */
static cJSON *sample_of(const cJSON *shape) {
    const char *reference = json_text(shape, "$ref", NULL);
    if (reference) return sample_of(definition("", strrchr(reference, '/') + 1));
    if (json_get(shape, "const")) return cJSON_Duplicate(json_get(shape, "const"), true);
    if (json_get(shape, "enum")) return cJSON_Duplicate(json_get(shape, "enum")->child, true);
    const char *type = json_text(shape, "type", "");
    if (text_equal(type, "string")) return cJSON_CreateString("a");
    if (text_equal(type, "boolean")) return cJSON_CreateFalse();
    if (text_equal(type, "array")) return cJSON_CreateIntArray((int[]){0, 0, 0}, 3);
    if (!text_equal(type, "object")) return cJSON_CreateNumber(json_number(shape, "minimum", 0));
    cJSON *object = cJSON_CreateObject();
    JSON_EACH(key, json_get(shape, "required")) {
        const cJSON *field = json_get(json_get(shape, "properties"), key->valuestring);
        cJSON_AddItemToObject(object, key->valuestring, sample_of(field));
    }
    return object;
}

/* Decodes it with `key` set to `value`, which it takes, or with no such key for NULL. */
static bool decodes_with(enum command_type type, const char *key, cJSON *value,
                         struct decoded_message *request) {
    cJSON *message = sample_of(definition("client_", command_specs[type].name));
    if (type == COMMAND_HELLO) cJSON_AddStringToObject(message, "guest", "Ada");
    cJSON_AddStringToObject(message, "player", "ada");
    cJSON_DeleteItemFromObjectCaseSensitive(message, key);
    if (value) cJSON_AddItemToObject(message, key, value);
    struct refusal refusal;
    struct buffer id_text = {0};
    enum sender sender = type == COMMAND_HELLO ? SENDER_ANONYMOUS : SENDER_HOST;
    bool good = decode_message(message, sender, &id_text, request, &refusal);
    buffer_free(&id_text);
    cJSON_Delete(message);
    return good;
}

TEST(every_field_in_the_schema_is_read_and_every_required_one_is_needed) {
    const cJSON *all = json_get(definition("client_", "message"), "oneOf");
    for (enum command_type type = 0; (int)type < cJSON_GetArraySize(all); type++) {
        const cJSON *shape = definition("client_", command_specs[type].name);
        struct decoded_message request;
        assert_non_null(shape);
        assert_true(decodes_with(type, "from_the_future", cJSON_CreateTrue(), &request));
        assert_int_equal(request.command.type, type);
        JSON_EACH(field, json_get(shape, "properties")) {
            bool is_map =
                text_equal(field->string, "params") || text_equal(field->string, "amounts");
            if (decodes_with(type, field->string,
                             is_map ? cJSON_CreateArray() : cJSON_CreateObject(), &request))
                fail_msg("%s takes the wrong type for %s", command_specs[type].name, field->string);
        }
        JSON_EACH(field, json_get(shape, "required"))
            assert_false(decodes_with(type, field->valuestring, NULL, &request));
    }
}

TEST(no_game_can_send_a_command_of_the_admin_port) {
    for (enum command_type type = COMMAND_READ_PLAYER; type < COMMAND_TYPE_COUNT; type++) {
        struct decoded_message request;
        cJSON *name = cJSON_CreateString(command_specs[type].name);
        assert_false(decodes_with(COMMAND_JOIN, "type", name, &request));
        assert_int_equal(request.command.type, COMMAND_TYPE_COUNT);
    }
}

TEST(a_copy_of_a_command_outlives_its_message) {
    static const char *const texts[] = {
        "{\"type\":\"act\",\"player\":\"p\",\"actions\":[7],\"target\":{\"player\":\"q\"}}",
        "{\"type\":\"transfer\",\"id\":1,\"player\":\"p\",\"instance\":\"a\","
        "\"to\":{\"type\":\"carried\",\"section\":\"bag\"}}"};
    struct command copies[COUNT_OF(texts)];
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        cJSON *message = json_parse(texts[i], strlen(texts[i]), NULL);
        struct decoded_message request;
        struct buffer id_text = {0};
        assert_true(decode_message(message, SENDER_HOST, &id_text, &request, &(struct refusal){0}));
        copies[i] = command_copy(&request.command, &arena);
        buffer_free(&id_text);
        cJSON_Delete(message);
    }
    assert_int_equal(copies[0].actions->child->valueint, 7);
    assert_string_equal(copies[0].target, "q");
    assert_string_equal(copies[1].reply_id, "1");
    assert_string_equal(copies[1].instance, "a");
    assert_string_equal(copies[1].to.section, "bag");
    for (size_t i = 0; i < COUNT_OF(texts); i++) command_free_copy(&copies[i]);
    arena_free(&arena);
}

TEST(the_schema_has_every_event_reason_and_cause_of_closing) {
    for (enum event_type type = 0; type < EVENT_TYPE_COUNT; type++)
        assert_non_null(definition(type < EVENT_REFUSAL ? "server_" : "admin_", event_name(type)));

    const cJSON *reasons = json_get(definition("", "reason"), "enum");
    assert_int_equal(cJSON_GetArraySize(reasons), REASON_NOT_FOUND - 1);
    for (int reason = 1; reason < REASON_NOT_FOUND; reason++)
        assert_string_equal(cJSON_GetArrayItem(reasons, reason - 1)->valuestring,
                            reason_names[reason]);

    const cJSON *closing = json_get(definition("server_", "closing"), "properties");
    int known = 0;
    JSON_EACH(name, json_get(json_get(closing, "reason"), "enum"))
        known += text_index(closing_names, CLOSING_COUNT, name->valuestring) >= 0;
    assert_int_equal(known, CLOSING_COUNT);
}

static uint64_t fingerprint_of(const char *text, enum sender sender) {
    cJSON *message = json_parse(text, strlen(text), NULL);
    struct decoded_message request;
    struct refusal refusal;
    struct buffer id_text = {0};
    assert_true(decode_message(message, sender, &id_text, &request, &refusal));
    buffer_free(&id_text);
    cJSON_Delete(message);
    return request.command.fingerprint;
}

TEST(a_fingerprint_is_of_the_request_and_not_of_how_it_was_sent) {
    uint64_t first = fingerprint_of(
        "{\"type\":\"drop\",\"id\":1,\"instance\":\"a\",\"count\":2,\"idempotency_key\":\"k\"}",
        SENDER_PLAYER);
    assert_true(first == fingerprint_of("{\"idempotency_key\":\"k\",\"count\":2.0,\"player\":\"p\","
                                        "\"instance\":\"a\",\"type\":\"drop\"}",
                                        SENDER_HOST));
    assert_true(first != fingerprint_of("{\"type\":\"drop\",\"instance\":\"a\",\"count\":3,"
                                        "\"idempotency_key\":\"k\"}",
                                        SENDER_PLAYER));
}

/* The lines as an array, each within its size. */
static cJSON *parse_lines(struct buffer *lines) {
    cJSON *messages = cJSON_CreateArray();
    for (char *at = buffer_text(lines), *end; (end = strchr(at, '\n')); at = end + 1) {
        assert_true(end - at < LINE_BYTES_MAX);
        assert_true(cJSON_AddItemToArray(messages, json_parse(at, (size_t)(end - at), NULL)));
    }
    buffer_free(lines);
    return messages;
}

TEST(pages_repeat_the_head_and_hold_each_element_once) {
    enum { MOST = 3000 };
    static struct object_info objects[MOST];
    static const char *ids[MOST];
    struct arena arena = {0};
    static struct removal removals[MOST];
    for (int i = 0; i < MOST; i++) {
        ids[i] = arena_format(&arena, "%0*d", 1 + i % 60, i);
        removals[i] = (struct removal){ids[i], "taken"};
        objects[i] = (struct object_info){.id = ids[i], .interactable = "x", .name = "two\nlines"};
    }
    for (size_t count = 0; count <= MOST; count += count < 250 ? 1 : 250) {
        struct event event = {.type = EVENT_OBJECTS, .room = "r", .player = "p"};
        event.objects.set = (object_list){objects, count};
        event.objects.removed.at = removals;
        event.objects.removed.count = count;
        struct buffer lines = {0};
        encode_event(&lines, &event, true, NULL);
        cJSON *pages = parse_lines(&lines);
        size_t set = 0, removed = 0;
        JSON_EACH(page, pages) {
            assert_string_equal(json_text(page, "for_player", ""), "p");
            assert_int_equal(json_bool(page, "more", false), page->next != NULL);
            JSON_EACH(element, json_get(page, "set"))
                assert_string_equal(json_text(element, "id", ""), ids[set++]);
            JSON_EACH(element, json_get(page, "removed"))
                assert_string_equal(element->valuestring, ids[removed++]);
        }
        assert_true(set == count && removed == count);
        cJSON_Delete(pages);
    }
    arena_free(&arena);
}

TEST(a_view_too_large_for_a_reply_goes_ahead_of_it_in_pages) {
    static struct near_object near[32];
    char verb[2000] = {0};
    memset(verb, 'v', sizeof verb - 1);
    struct prompt_row row = {.verb = verb};
    for (size_t i = 0; i < COUNT_OF(near); i++)
        near[i] = (struct near_object){.object = "o", .rows = {&row, 1}};
    struct view view = {.near = {near, COUNT_OF(near)}};
    struct buffer lines = {0};
    encode_reply(&lines, &(struct command){.type = COMMAND_REFRESH, .reply_id = "1"},
                 &(struct result){.view = &view}, &(struct reply_context){0});
    cJSON *messages = parse_lines(&lines);
    int told = 0;
    JSON_EACH(message, messages) {
        assert_string_equal(json_text(message, "type", ""), message->next ? "view" : "reply");
        told += cJSON_GetArraySize(json_get(message, "near"));
    }
    assert_int_equal(told, COUNT_OF(near));
    cJSON_Delete(messages);
}

int main(void) {
    const struct asset *file = asset_find("schema/protocol.schema.json");
    schema = json_parse(file->bytes, file->size, NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_in_the_schema_is_read_and_every_required_one_is_needed),
        cmocka_unit_test(no_game_can_send_a_command_of_the_admin_port),
        cmocka_unit_test(a_copy_of_a_command_outlives_its_message),
        cmocka_unit_test(the_schema_has_every_event_reason_and_cause_of_closing),
        cmocka_unit_test(a_fingerprint_is_of_the_request_and_not_of_how_it_was_sent),
        cmocka_unit_test(pages_repeat_the_head_and_hold_each_element_once),
        cmocka_unit_test(a_view_too_large_for_a_reply_goes_ahead_of_it_in_pages),
    };
    int failures = cmocka_run_group_tests_name("messages", tests, NULL, NULL);
    cJSON_Delete(schema);
    return failures;
}
