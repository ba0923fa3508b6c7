#include "gateway/allowances.h"

#include "unit/check.h"

static const struct rate rate = {10, 50};

TEST(a_player_is_remembered_while_connected_or_in_debt_and_no_longer) {
    struct player_allowances all = {0};
    struct allowances *first = allowances_hold(&all, "ada"), *second = allowances_hold(&all, "ada");
    assert_true(allowance_spend(&first->messages, rate, 50, 1000));
    assert_false(allowance_spend(&second->messages, rate, 1, 1000));
    allowances_release(&all, first);
    allowances_forget(&all, 2000);
    allowances_release(&all, second);
    allowances_release(&all, allowances_hold(&all, "bob"));
    allowances_forget(&all, 999);
    assert_int_equal(all.by_player.count, 1);

    struct allowances *back = allowances_hold(&all, "ada");
    assert_false(allowance_spend(&back->messages, rate, 1, 1000));
    allowances_forget(&all, 2000);
    assert_int_equal(all.by_player.count, 1);
    allowances_release(&all, back);
    allowances_forget(&all, 2000);
    assert_int_equal(all.by_player.count + all.absent.count, 0);
    allowances_free(&all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_is_remembered_while_connected_or_in_debt_and_no_longer),
    };
    return cmocka_run_group_tests_name("allowances", tests, NULL, NULL);
}
