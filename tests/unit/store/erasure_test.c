/* Which text an erasure takes for the player's, and what it makes of it. */
#include "base/text.h"
#include "model/erasure.h"
#include "model/id.h"
#include "unit/check.h"

#define ALIAS "erased-0123456789ab"

static void expect(const struct erasure *erasure, enum text_form form, const char *text,
                   const char *wanted) {
    struct arena arena = {0};
    const char *result = erasure_apply(erasure, form, text, &arena);
    if (wanted)
        assert_string_equal(result, wanted);
    else
        assert_ptr_equal(result, text);
    assert_ptr_equal(erasure_apply(erasure, form, result, &arena), result);
    arena_free(&arena);
}

TEST(each_form_changes_only_what_names_the_player) {
    static const struct {
        enum text_form form;
        const char *text, *wanted;
    } cases[] = {
        {FORM_PLAYER, "steam:7", ALIAS},
        {FORM_PLAYER, "ada-2"},
        {FORM_PLAYER, "Ада \"Ace\""},
        {FORM_TEXT, "ada, ada and Canada", ALIAS ", " ALIAS " and Canada"},
        {FORM_TEXT, "éada adaя ada7 steam:77"},
        {FORM_LABEL, "home_ada", "home_" ALIAS},
        {FORM_LABEL, "Ада \"Ace\""},
        {FORM_GROUP, "den/ada", "den/" ALIAS},
        {FORM_GROUP, "den/ada-2"},
        {FORM_ADDRESS, "ada/ada", "ada/" ALIAS},
        {FORM_ADDRESS, "mail/ada-2"},
        {FORM_VARS, "{\"ada\":1.50,\"by\":\"Ада \\\"Ace\\\"\"}",
         "{\"ada\":1.50,\"by\":\"" ALIAS "\"}"},
        {FORM_JSON, "200 {\"type\":\"ada\",\"ids\":[\"\\u0061da\"]}",
         "200 {\"type\":\"ada\",\"ids\":[\"" ALIAS "\"]}"},
        {FORM_DATA, "{\"ada\": 3}", "{\"" ALIAS "\": 3}"},
        {FORM_LOCATION, "item with player ada/BAG/0", "item with player " ALIAS "/BAG/0"},
        {FORM_LOCATION, "mail mail/ada/3", "mail mail/" ALIAS "/3"},
        {FORM_LOCATION, "container hall/ada/0"},
        {FORM_REQUEST, "POST /stores/bank/ada/actions", "POST /stores/bank/" ALIAS "/actions"},
        {FORM_REQUEST, "PUT /items/ada"},
    };
    struct erasure erasure = erasure_begin(ALIAS, "ada", "steam:7", "Ада \"Ace\"");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect(&erasure, cases[i].form, cases[i].text, cases[i].wanted);
}

TEST(a_short_term_is_matched_only_whole) {
    struct erasure erasure = erasure_begin(ALIAS, "100", NULL, "al");
    expect(&erasure, FORM_TEXT, "al has 100 gold", NULL);
    expect(&erasure, FORM_TEXT, "al", ALIAS);
    expect(&erasure, FORM_LABEL, "100", NULL);
    erasure = erasure_begin(ALIAS, ALIAS_PREFIX, NULL, NULL);
    expect(&erasure, FORM_TEXT, ALIAS_PREFIX, ALIAS);
}

TEST(the_games_own_words_are_spared) {
    struct erasure erasure = erasure_begin(ALIAS, "open", "shut", "Sword");
    erasure_spare_content(
        &erasure, "{\"state\":\"open\",\"name\":\"Old Sword\",\"lua\":\"s == \\\"shut\\\"\"}");
    expect(&erasure, FORM_TEXT, "open", NULL);
    expect(&erasure, FORM_TEXT, "shut", NULL);
    expect(&erasure, FORM_TEXT, "Old Sword", NULL);
    expect(&erasure, FORM_TEXT, "Sword", ALIAS);
    expect(&erasure, FORM_PLAYER, "open", ALIAS);
}

TEST(a_key_that_fitted_still_fits) {
    char key[PLAYER_ID_BYTES_MAX + 1], wanted[sizeof key];
    text_format(key, sizeof key, "%0124d-ada", 0);
    text_format(wanted, sizeof wanted, "%0124d-9ab", 0);
    struct erasure erasure = erasure_begin(ALIAS, "ada", NULL, NULL);
    expect(&erasure, FORM_TEXT, key, wanted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_changes_only_what_names_the_player),
        cmocka_unit_test(a_short_term_is_matched_only_whole),
        cmocka_unit_test(the_games_own_words_are_spared),
        cmocka_unit_test(a_key_that_fitted_still_fits),
    };
    return cmocka_run_group_tests_name("store/erasure", tests, NULL, NULL);
}
