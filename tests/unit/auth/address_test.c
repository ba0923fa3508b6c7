#include "auth/address.h"

#include "auth/allowance.h"
#include "unit/check.h"

#include <arpa/inet.h>

static void assert_client(const char *trusted, const char *forwarded_for, const char *expected) {
    struct sockaddr_in peer = {.sin_family = AF_INET, .sin_addr = {inet_addr("10.0.0.9")}};
    struct proxies proxies = {0};
    assert_true(proxies_parse(&proxies, trusted));
    char key[ADDRESS_KEY_SIZE];
    address_key(proxies_client(&proxies, address_of((struct sockaddr *)&peer), forwarded_for), key);
    assert_string_equal(key, expected);
    proxies_free(&proxies);
}

TEST(only_a_trusted_proxy_is_believed) {
    assert_client(NULL, "192.0.2.1", "10.0.0.9");
    assert_client("10.0.0.0/29", "192.0.2.1", "10.0.0.9");
    assert_client("10.0.0.0/28", "192.0.2.1", "192.0.2.1");
    assert_client("::1, 10.0.0.9", "198.51.100.7, 192.0.2.1", "192.0.2.1");
    assert_client("10.0.0.0/8", "198.51.100.7, 192.0.2.1,10.1.1.1", "192.0.2.1");
}

TEST(a_header_that_says_nothing_leaves_the_proxy_itself) {
    const char *headers[] = {NULL, "", ",", "unknown", "192.0.2.1, junk", "[", ":"};
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        assert_client("10.0.0.9", headers[i], "10.0.0.9");
}

TEST(ports_are_passed_over_and_ipv6_counts_by_its_network) {
    assert_client("10.0.0.9", "192.0.2.1:5000", "192.0.2.1");
    assert_client("10.0.0.9", "::ffff:192.0.2.1", "192.0.2.1");
    assert_client("10.0.0.9", "[2001:db8:0:1:2:3:4:5]:5000", "2001:db8:0:1::/64");
}

TEST(a_malformed_list_is_refused) {
    const char *lists[] = {"localhost", "10.0.0.0/33", "10.0.0.0/", "::/129", "::/-1", ",::1"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        struct proxies proxies = {0};
        assert_false(proxies_parse(&proxies, lists[i]));
        proxies_free(&proxies);
    }
}

TEST(an_allowance_gives_its_burst_and_then_its_rate) {
    struct rate rate = {.per_second = 10, .burst = 3};
    struct allowance allowance = {0};
    assert_true(allowance_spend(&allowance, rate, 3, 1000));
    assert_false(allowance_spend(&allowance, rate, 1, 1099));
    assert_true(allowance_spend(&allowance, rate, 1, 1100));
    assert_false(allowance_spend(&allowance, rate, 4, 1000000));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_trusted_proxy_is_believed),
        cmocka_unit_test(a_header_that_says_nothing_leaves_the_proxy_itself),
        cmocka_unit_test(ports_are_passed_over_and_ipv6_counts_by_its_network),
        cmocka_unit_test(a_malformed_list_is_refused),
        cmocka_unit_test(an_allowance_gives_its_burst_and_then_its_rate),
    };
    return cmocka_run_group_tests_name("address", tests, NULL, NULL);
}
