/* schema/wire-vectors.json, and the limits of JSON. */
#include "../../../clients/c/src/wire/decoder.h"
#include "../../../clients/c/src/wire/outbox.h"
#include "game.h"
#include "unit/check.h"

#include <cjson/cJSON.h>
#include <locale.h>

static void *allocate(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static void release(void *user, void *memory) {
    (void)user;
    free(memory);
}

static struct latch_heap heap = {.allocator = {allocate, release}, .limit = SIZE_MAX};
static cJSON *vectors;

static cJSON *at(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static struct latch_json checked(const char *text) {
    return latch_json_check(text, strlen(text));
}

static size_t from_hex(const char *hex, char *bytes) {
    size_t size = 0;
    for (; *hex; hex += *hex == ' ' ? 1 : 2)
        if (*hex != ' ') bytes[size++] = (char)strtol((char[]){hex[0], hex[1], 0}, NULL, 16);
    return size;
}

static void check_frame(struct latch_decoder *decoder, const char *name, const cJSON *frame) {
    static char bytes[4096];
    bool binary = at(frame, "hex");
    if (!binary) assert_true(cJSON_PrintPreallocated(at(frame, "text"), bytes, sizeof bytes, true));
    size_t size = binary ? from_hex(at(frame, "hex")->valuestring, bytes) : strlen(bytes);
    struct latch_buffer out = {.heap = &heap};
    bool decoded = latch_decode(decoder, bytes, size, binary, &out);
    if (decoded == (at(frame, "refused") != NULL))
        fail_msg("%s: %s", name, decoded ? "not refused" : decoder->fault);
    cJSON *messages = cJSON_CreateArray();
    for (size_t i = 0; decoded && i < out.size; i += strlen(out.bytes + i) + 1) {
        assert_true(checked(out.bytes + i).size);
        cJSON_AddItemToArray(messages, cJSON_Parse(out.bytes + i));
    }
    if (decoded && !cJSON_Compare(messages, at(frame, "messages"), true))
        fail_msg("%s: %s", name, cJSON_PrintUnformatted(messages));
    cJSON_Delete(messages);
    latch_buffer_free(&out);
}

static void check_case(struct latch_decoder *decoder, const cJSON *vector) {
    const cJSON *each;
    cJSON_ArrayForEach(each, at(vectors, "cases"))
        if (cJSON_Compare(at(each, "name"), at(vector, "after"), true)) check_case(decoder, each);
    cJSON_ArrayForEach(each, at(vector, "frames"))
        check_frame(decoder, at(vector, "name")->valuestring, each);
}

TEST(frames_decode_as_the_vectors_say) {
    assert_true(cJSON_GetArraySize(at(vectors, "cases")) > 60);
    const cJSON *vector;
    cJSON_ArrayForEach(vector, at(vectors, "cases")) {
        struct latch_decoder decoder = {.heap = &heap};
        check_case(&decoder, vector);
        latch_decoder_reset(&decoder);
        latch_sweep(&heap);
        assert_int_equal(heap.used, 0);
    }
}

static struct latch_vec3 vec3_of(const cJSON *array) {
    const cJSON *x = array ? array->child : NULL;
    return x ? (struct latch_vec3){x->valuedouble, x->next->valuedouble, x->next->next->valuedouble}
             : (struct latch_vec3){0};
}

static void expect_frame(void *user, const char *bytes, size_t size, bool binary) {
    char expected[256];
    const cJSON **vector = user;
    assert_true(binary);
    assert_int_equal(size, from_hex(at(*vector, "hex")->valuestring, expected));
    assert_memory_equal(bytes, expected, size);
    *vector = NULL;
}

TEST(moves_encode_as_the_vectors_say) {
    const cJSON *vector, *json;
    cJSON_ArrayForEach(vector, at(vectors, "moves")) {
        struct latch_outbox outbox = {.frames.heap = &heap};
        cJSON_ArrayForEach(json, at(vector, "moves")) {
            struct latch_move move = {
                .player = cJSON_GetStringValue(at(json, "player")),
                .pos = vec3_of(at(json, "pos")),
                .look = vec3_of(at(json, "look")),
                .camera = vec3_of(at(json, "camera")),
                .epoch = at(json, "epoch") ? at(json, "epoch")->valueint : 0,
                .has_look = at(json, "look"),
                .has_camera = at(json, "camera"),
                .has_epoch = at(json, "epoch"),
            };
            latch_outbox_add_move(&outbox, &move, true);
        }
        const cJSON *awaited = vector;
        latch_outbox_flush(&outbox, &(struct latch_socket){.send = expect_frame, .user = &awaited});
        assert_null(awaited);
    }
}

static void add_record(struct latch_buffer *frame, int kind, const struct latch_buffer *json) {
    latch_add_byte(frame, kind);
    for (int i = 0; i < 3; i++)
        latch_add_byte(frame, (int)(json->size >> 7 * i & 0x7f) | (i < 2 ? 0x80 : 0));
    latch_add(frame, json->bytes, json->size);
}

TEST(a_frame_that_stands_for_too_much_is_refused) {
    struct latch_buffer json = {.heap = &heap}, frame = json, out = json;
    latch_add_text(&json, "{\"reasons\":[],\"phrases\":[\"");
    for (int i = 0; i < 1 << 20; i++) latch_add_byte(&json, ' ');
    latch_add_text(&json, "\"]}");
    add_record(&frame, 1, &json);
    struct latch_decoder decoder = {.heap = &heap};
    assert_true(latch_decode(&decoder, frame.bytes, frame.size, true, &out));

    latch_buffer_cut(&json, 0);
    latch_buffer_cut(&frame, 0);
    for (int i = 0; i <= DECODED_FRAME_BYTES_MAX >> 20; i++) latch_add_byte(&json, 0);
    add_record(&frame, 2, &json);
    assert_false(latch_decode(&decoder, frame.bytes, frame.size, true, &out));
    assert_string_equal(decoder.fault, "a frame stands for too much");
    latch_decoder_reset(&decoder);
    latch_buffer_free(&json);
    latch_buffer_free(&frame);
}

TEST(only_json_in_utf8_passes) {
    static const char *const good[] = {" 0 ", "-0.5e+3", "[]", "{ \"a\" : [ true , null ] }",
                                       "\"\\u00e9\\/\xf0\x9f\x92\xa1\""};
    static const char *const bad[] = {"",
                                      "01",
                                      "1.",
                                      "-",
                                      "+1",
                                      "1e",
                                      "tru",
                                      "[1,]",
                                      "[1 2]",
                                      "{\"a\"}",
                                      "{a:1}",
                                      "{} x",
                                      "\"a",
                                      "\"\n\"",
                                      "\"\\x\"",
                                      "\"\\u12\"",
                                      "\"\xc0\x80\"",
                                      "\"\xed\xa0\x80\"",
                                      "\"\xf4\x90\x80\x80\"",
                                      "\"\xe2\x82\""};
    for (size_t i = 0; i < COUNT_OF(good); i++)
        if (!checked(good[i]).size) fail_msg("%s is refused", good[i]);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        if (checked(bad[i]).size) fail_msg("%s passes", bad[i]);

    static char nested[2000001];
    for (size_t i = 0, depths[] = {JSON_DEPTH_MAX, JSON_DEPTH_MAX + 1, sizeof nested / 2}; i < 3;
         i++) {
        memset(nested, '[', depths[i]);
        memset(nested + depths[i], ']', depths[i]);
        assert_int_equal(latch_json_check(nested, 2 * depths[i]).size > 0, i == 0);
    }
}

TEST(strings_are_unescaped_and_cut_between_characters) {
    struct latch_json json = checked("\"a\\n\\\"\\u00e9\\ud83d\\udca1\\ud83d\\u0000\"");
    const char *whole = "a\n\"é💡\uFFFD\uFFFD";
    char text[32];
    assert_int_equal(latch_json_string(json, text, sizeof text), strlen(whole));
    assert_string_equal(text, whole);
    assert_true(latch_json_is(json, whole));
    assert_false(latch_json_is(json, "a\n"));
    assert_int_equal(latch_json_string(json, text, 8), strlen(whole));
    assert_string_equal(text, "a\n\"é");
    assert_int_equal(
        latch_json_number(latch_json_member(checked("{\"]\":\"}\",\"a\\\\\":7}"), "a\\"), 0), 7);
}

TEST(numbers_are_exact_in_a_locale_with_a_decimal_comma) {
    setenv("LOCPATH", "build/locales", true);
    assert_non_null(setlocale(LC_NUMERIC, "de_DE"));
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_true(latch_json_number(checked("-12.5e-1"), 0) == -1.25);
    assert_true(latch_json_number(checked("0.00000000000000000000000000000000000000000000000001"),
                                  0) == 1e-50);
    assert_true(latch_json_number(checked("100000000000000000000000000000000000000000000000000"),
                                  0) == 1e50);
    assert_true(isinf(latch_json_number(checked("1e99999999999999999999999"), 0)));

    struct latch_buffer out = {.heap = &heap};
    latch_write_vec3(&out, NULL, (struct latch_vec3){0.1, -1.5e-7, NAN});
    assert_string_equal(out.bytes, "[0.1,-1.5e-07,null]");
    for (uint64_t i = 1; i < 20000; i++) {
        uint64_t bits = latch_mix(i);
        double value;
        memcpy(&value, &bits, sizeof value);
        latch_buffer_cut(&out, 0);
        latch_write_number(&out, NULL, value);
        if (isfinite(value) && latch_json_number(checked(out.bytes), 0) != value)
            fail_msg("%a is written as %s", value, out.bytes);
    }
    latch_buffer_free(&out);
    setlocale(LC_NUMERIC, "C");
}

int main(void) {
    char *text = read_whole_file("schema/wire-vectors.json");
    vectors = cJSON_Parse(text);
    free(text);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_decode_as_the_vectors_say),
        cmocka_unit_test(moves_encode_as_the_vectors_say),
        cmocka_unit_test(a_frame_that_stands_for_too_much_is_refused),
        cmocka_unit_test(only_json_in_utf8_passes),
        cmocka_unit_test(strings_are_unescaped_and_cut_between_characters),
        cmocka_unit_test(numbers_are_exact_in_a_locale_with_a_decimal_comma),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
