#include "gateway/limits.h"

#include "base/buffer.h"
#include "base/text.h"
#include "unit/check.h"

TEST(each_limit_has_a_field_of_its_own_and_its_default_in_the_manual) {
    struct buffer manual = {0};
    assert_true(buffer_add_file(&manual, "docs/limits.md"));
    for (size_t i = 0; i < GATEWAY_LIMIT_COUNT; i++) {
        const struct gateway_limit *limit = &gateway_limit_table[i];
        assert_int_equal(limit->offset, i * sizeof(int64_t));
        assert_in_range(limit->by_default, limit->least, limit->most);
        char row[128];
        text_format(row, sizeof row, "| `--%s` | %lld |", limit->flag,
                    (long long)limit->by_default);
        if (!strstr(buffer_text(&manual), row)) fail_msg("The manual lacks %s", row);
    }
    buffer_free(&manual);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_limit_has_a_field_of_its_own_and_its_default_in_the_manual),
    };
    return cmocka_run_group_tests_name("limits", tests, NULL, NULL);
}
