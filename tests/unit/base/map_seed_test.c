/* Keys that were chosen to collide must spread like any others, under any seed but the chooser's.
 */
#include "base/hash.h"
#include "base/map.h"
#include "base/text.h"
#include "unit/check.h"

enum { KEYS = 256, SLOTS = 512, SEEDS = 50, CROWD_MAX = 8, KEY_SIZE = 80 };

static char keys[KEYS][KEY_SIZE];

/* The most keys that have one home. */
static int largest_crowd(void) {
    int crowds[SLOTS] = {0}, largest = 0;
    for (int i = 0; i < KEYS; i++) {
        int crowd = ++crowds[map_hash(keys[i]) % SLOTS];
        largest = MAX(largest, crowd);
    }
    return largest;
}

static void assert_spread(void) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        map_seed(hash_integer(0, seed));
        assert_in_range(largest_crowd(), 1, CROWD_MAX);
    }
}

TEST(keys_that_collide_under_one_seed_spread_under_another) {
    map_seed(0x123456789ABCDEF0);
    for (int i = 0, tried = 0; i < KEYS; i += map_hash(keys[i]) % SLOTS == 0)
        text_format(keys[i], KEY_SIZE, "player-%d", tried++);
    assert_int_equal(largest_crowd(), KEYS);
    assert_spread();
}

/* Multiplying modulo 2^64 carries a word's top bit nowhere, so in a hash built on that, flips of it
 * can cancel whatever the seed. */
TEST(keys_that_differ_only_in_the_top_bits_of_their_words_spread) {
    for (int top = 0; top < 8; top += 7) {
        for (int i = 0; i < KEYS; i++) {
            text_format(keys[i], KEY_SIZE, "%064d", 0);
            for (int word = 0; word < 8; word++)
                if (i >> word & 1) keys[i][word * 8 + top] = (char)0xB0;
        }
        assert_spread();
    }
}

TEST(every_byte_counts_and_so_does_the_length) {
    uint64_t shorter = map_hash("");
    for (size_t size = 1; size < KEY_SIZE; size++) {
        char key[KEY_SIZE] = {0};
        uint64_t plain = map_hash(memset(key, 'a', size));
        assert_int_not_equal(plain, shorter);
        shorter = plain;
        for (size_t i = 0; i < size; key[i++] = 'a') {
            key[i] = 'b';
            assert_int_not_equal(map_hash(key), plain);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_that_collide_under_one_seed_spread_under_another),
        cmocka_unit_test(keys_that_differ_only_in_the_top_bits_of_their_words_spread),
        cmocka_unit_test(every_byte_counts_and_so_does_the_length),
    };
    return cmocka_run_group_tests_name("map seed", tests, NULL, NULL);
}
