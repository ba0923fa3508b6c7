#include "base/hash.h"
#include "base/text.h"
#include "unit/check.h"

TEST(cuts_only_at_a_whole_character) {
    const char text[] = "aé€😀";
    static const size_t kept[] = {0, 1, 1, 3, 3, 3, 6, 6, 6, 6, 10, 10};
    for (size_t capacity = 1; capacity <= COUNT_OF(kept); capacity++) {
        char copied[16], formatted[16];
        text_copy(copied, capacity, text);
        text_format(formatted, capacity, "%s", text);
        assert_int_equal(strlen(copied), kept[capacity - 1]);
        assert_string_equal(copied, formatted);
    }
}

TEST(knows_well_formed_utf8) {
    static const char *const good[] = {"", "\x7F", "\xC2\x80", "\xED\x9F\xBF", "\xF4\x8F\xBF\xBF"};
    static const char *const bad[] = {
        "\x80",     "\xC1\xBF",         "\xE0\x9F\xBF",     "\xED\xA0\x80",
        "\xE2\x82", "\xF0\x8F\xBF\xBF", "\xF4\x90\x80\x80", "\xFF",
        "\xC3("};
    for (size_t i = 0; i < COUNT_OF(good); i++) assert_true(utf8_valid(good[i], strlen(good[i])));
    for (size_t i = 0; i < COUNT_OF(bad); i++) assert_false(utf8_valid(bad[i], strlen(bad[i])));
}

TEST(null_is_a_text_of_its_own) {
    static const char *const names[] = {NULL, "a"};
    assert_true(text_equal(NULL, NULL));
    assert_false(text_equal(NULL, ""));
    assert_int_equal(text_index(names, 2, "a"), 1);
    assert_int_equal(text_index(names, 2, NULL), -1);
    assert_int_not_equal(hash_text(0, NULL), hash_text(0, ""));
}

TEST(saved_fingerprints_keep_their_meaning) {
    assert_int_equal(hash_number(hash_text(0, "A door, with a name"), 1.5), 0xBA9985AF79D64C35u);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cuts_only_at_a_whole_character),
        cmocka_unit_test(knows_well_formed_utf8),
        cmocka_unit_test(null_is_a_text_of_its_own),
        cmocka_unit_test(saved_fingerprints_keep_their_meaning),
    };
    return cmocka_run_group_tests_name("text", tests, NULL, NULL);
}
