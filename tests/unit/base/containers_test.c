/* Each container plays a seeded game against a plain array that does the same slowly. */
#include "base/arena.h"
#include "base/grid.h"
#include "base/heap.h"
#include "base/map.h"
#include "base/text.h"
#include "unit/check.h"

enum { THINGS = 200, ROUNDS = 20000 };

TEST(a_map_keeps_its_keys_through_removals) {
    static char keys[THINGS][8];
    bool present[THINGS] = {0};
    for (int i = 0; i < THINGS; i++) text_format(keys[i], sizeof keys[i], "k%d", i);
    struct map map = {0};
    assert_null(map_get(&map, "k1"));
    assert_null(map_remove(&map, "k1"));
    unsigned seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        int i = rand_r(&seed) % THINGS;
        assert_ptr_equal(map_get(&map, keys[i]), present[i] ? &present[i] : NULL);
        bool adding = rand_r(&seed) % 2;
        if (adding)
            map_put(&map, keys[i], &present[i]);
        else
            assert_ptr_equal(map_remove(&map, keys[i]), present[i] ? &present[i] : NULL);
        present[i] = adding;
    }
    size_t expected = 0, visited = 0;
    for (int i = 0; i < THINGS; i++) expected += present[i];
    MAP_EACH(bool, value, &map) visited += *value;
    assert_int_equal(map.count, expected);
    assert_int_equal(visited, expected);
    map_free(&map);
}

TEST(a_heap_gives_the_earliest_first) {
    static struct deadline deadlines[THINGS];
    int64_t due_ms[THINGS];
    for (int i = 0; i < THINGS; i++) due_ms[i] = NEVER_MS;
    struct heap heap = {0};
    unsigned seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        int i = rand_r(&seed) % THINGS;
        due_ms[i] = rand_r(&seed) % 4 ? rand_r(&seed) % 1000 : NEVER_MS;
        heap_set(&heap, &deadlines[i], due_ms[i]);
        int64_t earliest_ms = NEVER_MS, now_ms = rand_r(&seed) % 200;
        for (int j = 0; j < THINGS; j++) earliest_ms = MIN(earliest_ms, due_ms[j]);
        assert_int_equal(heap_next_ms(&heap), earliest_ms);
        struct deadline *due = heap_pop_due(&heap, now_ms);
        assert_true(!!due == (earliest_ms <= now_ms));
        if (!due) continue;
        assert_int_equal(due_ms[due - deadlines], earliest_ms);
        due_ms[due - deadlines] = NEVER_MS;
    }
    heap_free(&heap);
}

TEST(equal_deadlines_come_in_the_order_set) {
    struct deadline deadlines[20] = {0};
    struct heap heap = {0};
    for (int i = 0; i < 20; i++) heap_set(&heap, &deadlines[i], 5);
    heap_set(&heap, &deadlines[3], 5);
    for (int i = 0; i < 20; i++) assert_ptr_equal(heap_pop_due(&heap, 5), &deadlines[i]);
    heap_free(&heap);
}

static struct rect random_rect(unsigned *seed) {
    double x = rand_r(seed) % 2000 / 10.0 - 100, z = rand_r(seed) % 2000 / 10.0 - 100;
    int most = rand_r(seed) % 20 ? 12 : 400;
    return (struct rect){x, z, x + rand_r(seed) % most, z + rand_r(seed) % most};
}

TEST(a_grid_finds_each_overlap_once) {
    static struct thing {
        struct rect bounds;
        bool present;
        int found;
    } things[THINGS];
    struct grid grid = {0};
    pointer_vec found = {0};
    unsigned seed = 1;
    for (int round = 0; round < ROUNDS / 10; round++) {
        struct thing *changed = &things[rand_r(&seed) % THINGS];
        if (changed->present)
            grid_remove(&grid, changed->bounds, changed);
        else
            grid_add(&grid, changed->bounds = random_rect(&seed), changed);
        changed->present = !changed->present;

        struct rect area = random_rect(&seed);
        found.count = 0;
        grid_search(&grid, area, &found);
        EACH(void *, item, found) ((struct thing *)*item)->found++;
        for (struct thing *thing = things; thing < things + THINGS; thing++) {
            bool overlaps = thing->bounds.min_x <= area.max_x &&
                            thing->bounds.max_x >= area.min_x &&
                            thing->bounds.min_z <= area.max_z && thing->bounds.max_z >= area.min_z;
            assert_in_range(thing->found, thing->present && overlaps, thing->present);
            thing->found = 0;
        }
    }
    VEC_FREE(found);
    grid_free(&grid);
}

TEST(a_grid_finds_what_is_in_a_circle_once_and_little_else) {
    static const double origins_m[] = {0, 999000, -999000, 3e8, -3e8};
    unsigned seed = 2;
    for (size_t far = 0; far < COUNT_OF(origins_m); far++) {
        double origin_m = origins_m[far], slack_m = 0.001 + fabs(origin_m) * 2e-6;
        struct thing {
            struct rect bounds;
            int found;
        } things[200] = {0};
        struct grid grid = {0};
        for (struct thing *thing = things; thing < things + COUNT_OF(things); thing++) {
            struct vec3 pos = {origin_m + rand_r(&seed) % 1000 / 10.0, 0, rand_r(&seed) % 100};
            grid_add(&grid, thing->bounds = rect_around(pos, pos, rand_r(&seed) % 12), thing);
        }
        pointer_vec found = {0};
        for (int round = 0; round < 200; round++) {
            struct vec3 centre = {origin_m + rand_r(&seed) % 1000 / 10.0, 0, rand_r(&seed) % 100};
            double radius_m = rand_r(&seed) % (round % 10 ? 10 : 200);
            found.count = 0;
            grid_search_around(&grid, centre, radius_m, &found);
            EACH(void *, item, found) ((struct thing *)*item)->found++;
            for (struct thing *thing = things; thing < things + COUNT_OF(things); thing++) {
                struct rect own = thing->bounds;
                double distance_m = hypot(centre.x - clamp(centre.x, own.min_x, own.max_x),
                                          centre.z - clamp(centre.z, own.min_z, own.max_z));
                assert_in_range(thing->found, distance_m <= radius_m + 1e-9,
                                distance_m <= radius_m + slack_m);
                thing->found = 0;
            }
        }
        VEC_FREE(found);
        grid_free(&grid);
    }
}

TEST(a_grid_leaves_out_what_is_far) {
    static char items[10000];
    struct grid grid = {0};
    for (int i = 0; i < 10000; i++) {
        struct vec3 pos = {i % 100 * 4 + 2, 0, floor(i / 100.0) * 4 + 2};
        grid_add(&grid, rect_around(pos, pos, 1), &items[i]);
    }
    pointer_vec found = {0};
    grid_search(&grid, (struct rect){101, 101, 107, 107}, &found);
    assert_int_equal(found.count, 4);
    VEC_FREE(found);
    grid_free(&grid);
}

TEST(an_arena_gives_zeroed_aligned_blocks_that_stay_put) {
    struct arena arena = {0};
    for (int pass = 0; pass < 3; pass++, arena_reset(&arena)) {
        const char *first = arena_format(&arena, "pass %d", 7);
        for (size_t size = 0; size < 1000000; size = size * 3 + 1) {
            unsigned char *block = arena_alloc(&arena, size);
            assert_int_equal((uintptr_t)block % sizeof(double), 0);
            for (size_t i = 0; i < size; i++)
                if (block[i]++) fail_msg("Byte %zu of %zu is not zero", i, size);
            if (pass == 1 && size > 100) break;
        }
        assert_string_equal(first, "pass 7");
    }
    assert_null(arena_text(&arena, NULL));
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_keeps_its_keys_through_removals),
        cmocka_unit_test(a_heap_gives_the_earliest_first),
        cmocka_unit_test(equal_deadlines_come_in_the_order_set),
        cmocka_unit_test(a_grid_finds_each_overlap_once),
        cmocka_unit_test(a_grid_finds_what_is_in_a_circle_once_and_little_else),
        cmocka_unit_test(a_grid_leaves_out_what_is_far),
        cmocka_unit_test(an_arena_gives_zeroed_aligned_blocks_that_stay_put),
    };
    return cmocka_run_group_tests_name("containers", tests, NULL, NULL);
}
