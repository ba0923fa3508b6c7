#include "base/text.h"
#include "unit/content/packs.h"
#include "json/writer.h"

/* From a block of exactly its size, so that the sanitizer sees any read past the end. */
static cJSON *parse_exactly(const char *text, size_t size, struct json_error *error) {
    char *block = memcpy(mem_alloc(size), text, size);
    cJSON *value = json_parse(block, size, error);
    free(block);
    return value;
}

TEST(refuses_what_a_lenient_parser_lets_in) {
    static const char *const rows[][2] = {
        {"", "ends too soon"},
        {"{} x", "more after"},
        {"truex", "more after"},
        {"01", "more after"},
        {"1.", "ends too soon"},
        {"+1", "Expected a value"},
        {"NaN", "Expected a value"},
        {"1e999", "too large"},
        {"[1,]", "Expected a value"},
        {"{a:1}", "double quotes"},
        {"\xEF\xBB\xBF{}", "Expected a value"},
        {"\"a\\u0000b\"", "\\u0000"},
        {"\"\\uZZZZ\"", "four hex"},
        {"\"\\ud800x\"", "surrogate"},
        {"\"\\udc00\"", "surrogate"},
        {"\"\\x\"", "Unknown escape"},
        {"\"a\tb\"", "control character"},
        {"\"\xC0\x80\"", "UTF-8"},
        {"\"\xED\xA0\x80\"", "UTF-8"},
        {"{\"a\":1,\"\\u0061\":2}", "\"a\" is repeated"},
        {"{\n \"é\": tru}", "line 2, column 7"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct json_error error;
        assert_null(parse_exactly(rows[i][0], strlen(rows[i][0]), &error));
        if (!strstr(error.message, rows[i][1])) fail_msg("%s: %s", rows[i][0], error.message);
    }
}

TEST(refuses_every_cut_of_a_document) {
    const char text[] = "{\"a\":[1.5e+3,true,null,\"\\ud83d\\ude00é\\n\"],\"b\":{}}";
    for (size_t size = 0; size < strlen(text); size++) assert_null(parse_exactly(text, size, NULL));
    assert_json_equal(parse_exactly(text, strlen(text), NULL),
                      "{'a':[1500,true,null,'😀é\\n'],'b':{}}");
    assert_json_equal(parse_exactly("12", 2, NULL), "12");
}

TEST(caps_nesting) {
    for (size_t depth = JSON_DEPTH_MAX; depth <= JSON_DEPTH_MAX + 1; depth++) {
        char text[2 * JSON_DEPTH_MAX + 2];
        memset(text, '[', depth);
        memset(text + depth, ']', depth);
        cJSON *value = json_parse(text, 2 * depth, NULL);
        assert_true(!!value == (depth == JSON_DEPTH_MAX));
        cJSON_Delete(value);
    }
}

TEST(a_large_document_reads_like_a_small_one) {
    struct buffer text = {0};
    buffer_add_text(&text, "{\"list\":[");
    for (int i = 0; i < 9000; i++) buffer_format(&text, "\"v%d\",%d,", i, i);
    buffer_add_text(&text, "{}]");
    for (int i = 0; i < 9000; i++) buffer_format(&text, ",\"k%d\":[%d]", i, i);
    buffer_add_text(&text, "}");
    cJSON *value = json_parse(text.bytes, text.size, NULL);
    char *printed = json_print(value);
    assert_string_equal(printed, buffer_text(&text));
    free(printed);
    cJSON_Delete(value);

    text.size--;
    buffer_add_text(&text, ",\"k17\":0}");
    assert_null(json_parse(text.bytes, text.size, NULL));
    buffer_free(&text);
}

TEST(containers_and_what_they_hold_count_as_values) {
    static const char text[] = "{\"a\": [1, {}], \"b\": null}";
    struct json_error error;
    cJSON *value = json_parse_at_most(text, strlen(text), 5, &error);
    assert_true(value && !error.too_many_values);
    cJSON_Delete(value);
    assert_null(json_parse_at_most(text, strlen(text), 4, &error));
    assert_true(error.too_many_values);
    assert_null(json_parse_at_most(text, 8, 5, &error));
    assert_false(error.too_many_values);
}

static cJSON *parse_outline(const char *text, size_t values_max, struct json_error *error) {
    static const char *const through[] = {"layers"}, *const unbuilt[] = {"data"};
    static const struct json_outline outline = {{through, 1}, {unbuilt, 1}};
    return json_parse_outline(text, strlen(text), values_max, &outline, error);
}

static void add_copy(const cJSON *element, void *array) {
    cJSON_AddItemToArray(array, cJSON_Duplicate(element, true));
}

TEST(an_outline_keeps_as_text_only_the_arrays_that_it_leads_to) {
    static const char text[] = " {\"layers\": [{\"data\": [ 1 ,\n{\"x\": [2]}, \"]\" ]}, "
                               "{\"data\": [ ]}, 3], \"other\": [{\"data\": [4]}]}";
    struct json_error error;
    assert_null(parse_outline(text, 10, &error));
    assert_true(error.too_many_values);
    cJSON *outlined = parse_outline(text, 11, &error), *visited = cJSON_CreateArray();
    cJSON *layer = json_get(outlined, "layers")->child;
    assert_true(cJSON_IsRaw(json_get(layer, "data")));

    json_visit(json_get(layer, "data"), add_copy, visited);
    cJSON_ReplaceItemInObjectCaseSensitive(layer, "data", visited);
    cJSON *whole = json_parse(text, strlen(text), NULL);
    assert_true(cJSON_Compare(outlined, whole, true));
    cJSON_Delete(outlined);
    cJSON_Delete(whole);
}

TEST(an_outline_is_as_strict_as_a_whole_document) {
    static const char *const rows[][2] = {{"{\"data\": [1,]}", "Expected a value"},
                                          {"{\"data\": [1], \"data\": [2]}", "repeated"},
                                          {"{\"layers\": [{\"x\": 1e999}]}", "too large"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct json_error error;
        assert_null(parse_outline(rows[i][0], 100, &error));
        assert_non_null(strstr(error.message, rows[i][1]));
    }
}

TEST(getters_match_case_and_type) {
    cJSON *value =
        quoted_json("{'a':3.0,'b':1.5,'c':9007199254740992,'t':'x','v':[1,2,3],'w':[1,2,'3']}");
    assert_int_equal(json_integer(value, "a", -1), 3);
    assert_int_equal(json_integer(value, "A", -1), -1);
    assert_int_equal(json_integer(value, "b", -1), -1);
    assert_int_equal(json_integer(value, "c", -1), -1);
    assert_null(json_text(value, "a", NULL));
    assert_true(json_bool(NULL, "a", true));
    struct vec3 vector = {0};
    assert_false(json_vec3(value, "w", &vector));
    assert_true(json_vec3(value, "v", &vector) && vector.z == 3);
    cJSON_Delete(value);
}

static uint64_t hash_of(const char *text) {
    cJSON *value = quoted_json("%s", text);
    uint64_t hash = json_hash(value);
    cJSON_Delete(value);
    return hash;
}

TEST(hashes_are_equal_only_for_equal_values) {
    assert_int_equal(hash_of("{'a':1,'b':[0]}"), hash_of("{'b':[-0.0],'a':1.0}"));
    static const char *const values[] = {"{'a':1,'b':2}",
                                         "{'a':2,'b':1}",
                                         "[1,2]",
                                         "[2,1]",
                                         "[[1],2]",
                                         "[[1,2]]",
                                         "{}",
                                         "[]",
                                         "''",
                                         "0",
                                         "'0'",
                                         "null",
                                         "false",
                                         "true",
                                         "[[]]",
                                         "[null]"};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        for (size_t j = 0; j < i; j++)
            if (hash_of(values[i]) == hash_of(values[j]))
                fail_msg("%s and %s", values[i], values[j]);
}

TEST(the_writer_sees_to_commas_and_escapes) {
    struct buffer text = {0};
    struct writer writer = {.out = &text};
    write_object(&writer, NULL);
    write_text(&writer, "q\"", "a\\\n\x01é");
    write_optional_text(&writer, "absent", NULL);
    write_array(&writer, "list");
    write_array(&writer, NULL);
    write_array_end(&writer);
    write_text(&writer, NULL, NULL);
    write_integer(&writer, NULL, INT64_MIN);
    write_number(&writer, NULL, NAN);
    write_array_end(&writer);
    write_vec3(&writer, "pos", (struct vec3){-0.0004, 0.05, -12.3456});
    write_object_end(&writer);
    assert_string_equal(buffer_text(&text),
                        "{\"q\\\"\":\"a\\\\\\n\\u0001é\","
                        "\"list\":[[],null,-9223372036854775808,null],\"pos\":[0,0.05,-12.346]}");
    buffer_free(&text);
}

TEST(any_byte_anywhere_in_a_string_reads_back_the_same) {
    struct buffer out = {0};
    for (size_t size = 1; size <= 18; size++) {
        for (size_t place = 0; place < size; place++) {
            for (int byte = 1; byte < 128; byte++) {
                char text[] = "abcdefghijklmnopqr";
                text[size] = '\0';
                text[place] = (char)byte;
                out.size = 0;
                buffer_add_quoted(&out, text);
                cJSON *read = json_parse(out.bytes, out.size, NULL);
                assert_non_null(read);
                assert_string_equal(read->valuestring, text);
                cJSON_Delete(read);
            }
        }
    }
    buffer_free(&out);
}

TEST(numbers_read_back_the_same) {
    unsigned seed = 1;
    for (int i = 0; i < 20000; i++) {
        double number = (rand_r(&seed) - RAND_MAX / 2.0) * pow(10, rand_r(&seed) % 40 - 25);
        if (i % 2) number = round(number * 1000) / 1000;
        if (i == 0) number = 5000000000000001;
        struct buffer text = {0};
        write_number(&(struct writer){.out = &text}, NULL, number);
        cJSON *value = json_parse(text.bytes, text.size, NULL);
        if (!value || value->valuedouble != number)
            fail_msg("%.17g is not %s", number, buffer_text(&text));
        cJSON_Delete(value);
        buffer_free(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refuses_what_a_lenient_parser_lets_in),
        cmocka_unit_test(refuses_every_cut_of_a_document),
        cmocka_unit_test(caps_nesting),
        cmocka_unit_test(a_large_document_reads_like_a_small_one),
        cmocka_unit_test(containers_and_what_they_hold_count_as_values),
        cmocka_unit_test(an_outline_keeps_as_text_only_the_arrays_that_it_leads_to),
        cmocka_unit_test(an_outline_is_as_strict_as_a_whole_document),
        cmocka_unit_test(getters_match_case_and_type),
        cmocka_unit_test(hashes_are_equal_only_for_equal_values),
        cmocka_unit_test(the_writer_sees_to_commas_and_escapes),
        cmocka_unit_test(any_byte_anywhere_in_a_string_reads_back_the_same),
        cmocka_unit_test(numbers_read_back_the_same),
    };
    return cmocka_run_group_tests_name("json", tests, NULL, NULL);
}
