#include "gateway/internal.h"

#include "unit/check.h"

static const struct rate rate = {10, 50};

TEST(a_player_is_remembered_while_connected_or_in_debt_and_no_longer) {
    struct rate_usage_table all = {0};
    struct rate_usage *first = rate_usage_hold(&all, "ada"), *second = rate_usage_hold(&all, "ada");
    assert_true(allowance_spend(&first->messages, rate, 50, 1000));
    assert_false(allowance_spend(&second->messages, rate, 1, 1000));
    rate_usage_release(&all, first);
    rate_usage_forget(&all, 2000);
    rate_usage_release(&all, second);
    rate_usage_release(&all, rate_usage_hold(&all, "bob"));
    rate_usage_forget(&all, 999);
    assert_int_equal(all.by_player.count, 1);

    struct rate_usage *back = rate_usage_hold(&all, "ada");
    assert_false(allowance_spend(&back->messages, rate, 1, 1000));
    rate_usage_forget(&all, 2000);
    assert_int_equal(all.by_player.count, 1);
    rate_usage_release(&all, back);
    rate_usage_forget(&all, 2000);
    assert_int_equal(all.by_player.count + all.absent.count, 0);
    rate_usage_free(&all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_is_remembered_while_connected_or_in_debt_and_no_longer),
    };
    return cmocka_run_group_tests_name("rate_usage", tests, NULL, NULL);
}
