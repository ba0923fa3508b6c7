#include "base/bvh.h"
#include "base/hash.h"
#include "base/text.h"
#include "unit/check.h"

enum { THINGS = 2000 };

static struct thing {
    struct body body;
    char id[8];
    bool present;
} things[THINGS];

static uint64_t random_state = 1;

static double between(double low, double high) {
    random_state = hash_integer(random_state, 1);
    return low + (high - low) * (double)(random_state >> 11) * 0x1p-53;
}

/* Keeps the nearest, with ties going to the lower id. */
struct best {
    struct bvh_seeker seeker;
    const struct thing *thing;
    double distance_m;
    int questions;
};

static bool beats(const struct best *best, double distance_m, const char *id) {
    if (distance_m > best->seeker.range_m) return false;
    if (!best->thing || distance_m < best->distance_m - 1e-9) return true;
    return distance_m < best->distance_m + 1e-9 && strcmp(id, best->thing->id) < 0;
}

static bool wants(struct bvh_seeker *seeker, double distance_m, const char *id) {
    ((struct best *)seeker)->questions++;
    return beats((struct best *)seeker, distance_m, id);
}

static void take(struct bvh_seeker *seeker, void *item) {
    struct best *best = (struct best *)seeker;
    const struct thing *thing = item;
    double distance_m = seeker->flat ? body_flat_distance(&thing->body, seeker->feet)
                                     : body_distance(&thing->body, seeker->feet, seeker->height_m);
    if (!beats(best, distance_m, thing->id)) return;
    best->thing = thing;
    best->distance_m = distance_m;
}

static void toggle(struct bvh *bvh, struct thing *thing, struct body body) {
    text_format(thing->id, sizeof thing->id, "%d", (int)(thing - things));
    if (thing->present) {
        bvh_remove(bvh, &thing->body, thing->id);
    } else {
        thing->body = body;
        bvh_add(bvh, &body, thing->id, thing, 7);
    }
    thing->present = !thing->present;
}

static void assert_finds_all_in(const struct bvh *bvh, struct rect area) {
    pointer_vec found = {0};
    bvh_search(bvh, area, &found);
    for (struct thing *thing = things; thing < things + THINGS; thing++) {
        struct rect own = body_bounds(&thing->body);
        if (thing->present && own.min_x <= area.max_x && own.max_x >= area.min_x &&
            own.min_z <= area.max_z && own.max_z >= area.min_z) {
            size_t before = found.count;
            VEC_DISCARD(found, thing);
            assert_int_equal(found.count, before - 1);
        }
    }
    assert_int_equal(found.count, 0);
    VEC_FREE(found);
}

TEST(it_finds_what_a_full_scan_does) {
    struct bvh bvh = {0};
    for (int step = 0; step < 6000; step++) {
        struct vec3 pos = {round(between(-9, 9)), between(0, 4), between(-9, 9)};
        double size_m = between(0.1, 2);
        struct shape shape = step % 2 ? (struct shape){SHAPE_BOX, {size_m, 1, 0.3}}
                                      : (struct shape){SHAPE_SPHERE, {size_m, size_m, size_m}};
        toggle(&bvh, &things[(int)between(0, THINGS)],
               (struct body){frame_at(pos, between(0, 360)), shape});
        if (step % 51) continue;

        double range_m = step % 5 ? between(0, 3) : INFINITY;
        struct best sought = {{vec3_scale(pos, 1.3), 1.6, step % 4 == 0, wants, take, range_m}},
                    scanned = sought;
        bvh_seek(&bvh, &sought.seeker);
        for (struct thing *thing = things; thing < things + THINGS; thing++)
            if (thing->present) take(&scanned.seeker, thing);
        assert_ptr_equal(sought.thing, scanned.thing);
        assert_finds_all_in(&bvh, rect_around(pos, pos, size_m));
    }
    bvh_free(&bvh);
}

TEST(it_passes_over_a_heap_on_one_spot) {
    struct bvh bvh = {0};
    memset(things, 0, sizeof things);
    for (struct thing *thing = things; thing < things + THINGS; thing++)
        toggle(&bvh, thing,
               (struct body){frame_at((struct vec3){1, 0, 2}, 0), {SHAPE_SPHERE, {0.3, 0.3, 0.3}}});
    struct best best = {{{0}, 1.6, false, wants, take, INFINITY}};
    bvh_seek(&bvh, &best.seeker);
    assert_ptr_equal(best.thing, &things[0]);
    assert_in_range(best.questions, 1, 100);
    bvh_free(&bvh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_what_a_full_scan_does),
        cmocka_unit_test(it_passes_over_a_heap_on_one_spot),
    };
    return cmocka_run_group_tests_name("base/bvh", tests, NULL, NULL);
}
