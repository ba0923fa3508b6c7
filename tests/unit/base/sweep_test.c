#include "base/hash.h"
#include "base/sweep.h"
#include "unit/check.h"

enum { WALKERS = 40, WIDTH = 20, STEPS = 2000 };

TEST(a_search_finds_exactly_the_points_in_its_range_as_they_come_move_and_go) {
    struct walker {
        struct sweep_member member;
        bool listed;
        double x;
    } walkers[WALKERS] = {0};
    sweep points = {0};
    for (uint64_t step = 0; step < STEPS; step++) {
        struct walker *walker = &walkers[hash_integer(1, step) % WALKERS];
        struct vec3 pos = {(double)(hash_integer(2, step) % WIDTH)};
        bool leaves = walker->listed && hash_integer(3, step) % 4 == 0;
        if (leaves)
            sweep_remove(&points, &walker->member);
        else
            (walker->listed ? sweep_move : sweep_add)(&points, &walker->member, pos);
        walker->listed = !leaves;
        walker->x = pos.x;

        double min_x = (double)(hash_integer(4, step) % WIDTH), max_x = min_x + 3;
        size_t expected = 0;
        for (size_t i = 0; i < WALKERS; i++)
            expected += walkers[i].listed && walkers[i].x >= min_x && walkers[i].x <= max_x;
        sweep_run run = sweep_find(&points, min_x, max_x);
        assert_int_equal(run.count, expected);
        EACH(const struct sweep_point, point, run)
            assert_near(CONTAINER_OF(point->member, struct walker, member)->x, point->x);
    }
    VEC_FREE(points);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_finds_exactly_the_points_in_its_range_as_they_come_move_and_go),
    };
    return cmocka_run_group_tests_name("sweep", tests, NULL, NULL);
}
