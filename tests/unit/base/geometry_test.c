#include "base/geometry.h"
#include "unit/check.h"

static struct body box_at(struct vec3 pos, double yaw_deg, struct vec3 size) {
    return (struct body){frame_at(pos, yaw_deg), {SHAPE_BOX, size}};
}

static bool crosses(const struct body *body, struct vec3 from, struct vec3 to) {
    double fraction;
    return body_crossed(body, from, to, 0, &fraction);
}

TEST(yaw_turns_z_toward_x) {
    struct frame frame = frame_at((struct vec3){10, 1, 0}, 90);
    struct vec3 front = frame_to_world(&frame, (struct vec3){0, 0, 2});
    assert_near(vec3_distance(front, (struct vec3){12, 1, 0}), 0);
    assert_near(frame_to_local(&frame, front).z, 2);
    assert_near(yaw_of((struct vec3){1, 0, 0}), 90);
    assert_near(turn_deg(350, 10), 20);
    assert_near(turn_deg(10, 710), -20);
}

TEST(a_sector_holds_its_edges_and_nothing_beyond) {
    for (int middle = -180; middle <= 360; middle += 45) {
        for (int half = 0; half <= 180; half += 15) {
            struct sector sector = sector_about(middle, half);
            for (int yaw = 0; yaw < 360; yaw += 5) {
                struct frame turned = frame_at((struct vec3){0}, yaw);
                assert_int_equal(
                    sector_holds(&sector, frame_to_world(&turned, (struct vec3){0, 1, 3})),
                    fabs(turn_deg(middle, yaw)) <= half);
            }
            assert_int_equal(sector_holds(&sector, (struct vec3){0, 1, 0}),
                             fabs(turn_deg(middle, 0)) <= half);
        }
    }
}

TEST(reach_is_from_the_player_s_whole_height) {
    struct body shelf = box_at((struct vec3){0, 4.6, 5}, 0, (struct vec3){2, 1, 2});
    assert_near(body_distance(&shelf, (struct vec3){0}, 1.6), 5);
    assert_near(body_flat_distance(&shelf, (struct vec3){0}), 4);
    struct body ball = {frame_at((struct vec3){3, 0, 0}, 0), {SHAPE_SPHERE, {1, 1, 1}}};
    assert_near(body_distance(&ball, (struct vec3){0}, 1.6), 2.5);
    assert_near(body_distance(&ball, (struct vec3){3, 2, 0}, 1.6), 1);
}

TEST(facing_is_to_the_nearest_edge) {
    struct body wall = box_at((struct vec3){0, 0, 2}, 0, (struct vec3){2, 1, 2});
    assert_near(body_turn_deg(&wall, (struct vec3){0}, (struct vec3){0.5, 0, 1}), 0);
    assert_near(body_turn_deg(&wall, (struct vec3){0}, (struct vec3){1, 0, 0}), 45);
    assert_near(body_turn_deg(&wall, (struct vec3){0}, (struct vec3){0, 0, -1}), 135);
    assert_near(body_turn_deg(&wall, (struct vec3){0, 5, 2}, (struct vec3){1, 0, 0}), 0);
}

TEST(grazing_is_not_crossing) {
    struct body wall = box_at((struct vec3){0}, 180, (struct vec3){2, 3, 0.2});
    double fraction;
    assert_true(
        body_crossed(&wall, (struct vec3){0, 1, -1.1}, (struct vec3){0, 1, 0.9}, 0, &fraction));
    assert_near(fraction, 0.5);
    assert_false(crosses(&wall, (struct vec3){1, 1, -1}, (struct vec3){1, 1, 1}));
    assert_false(crosses(&wall, (struct vec3){0, 3, -1}, (struct vec3){0, 3, 1}));
    assert_false(crosses(&wall, (struct vec3){0, 1, -1}, (struct vec3){0, 1, -0.1}));
    assert_true(
        body_crossed(&wall, (struct vec3){1.05, 1, -1}, (struct vec3){1.05, 1, 1}, 0.1, &fraction));
    assert_false(body_encloses(&wall, (struct vec3){0, 0, 0}));
    assert_true(body_encloses(&wall, (struct vec3){0, 0.1, 0}));
}

static double random_between(unsigned *seed, double low, double high) {
    return low + (high - low) * rand_r(seed) / RAND_MAX;
}

static struct vec3 random_point(unsigned *seed, double low, double high) {
    double x = random_between(seed, low, high), y = random_between(seed, low, high);
    return (struct vec3){x, y, random_between(seed, low, high)};
}

TEST(the_answers_agree_with_stepping_along_a_line) {
    unsigned seed = 1;
    for (int round = 0; round < 2000; round++) {
        struct vec3 pos = random_point(&seed, -1, 1), size = random_point(&seed, 0.5, 4);
        struct body body = box_at(pos, random_between(&seed, -360, 360), size);
        if (round % 3 == 0) body.shape = (struct shape){SHAPE_SPHERE, {size.x, size.x, size.x}};
        struct vec3 from = random_point(&seed, -5, 5), to = random_point(&seed, -5, 5);
        struct rect bounds = body_bounds(&body);
        double nearest_m = INFINITY, upright_m = INFINITY;
        for (int step = 0; step <= 200; step++) {
            struct vec3 point = vec3_add(from, vec3_scale(vec3_sub(to, from), step / 200.0));
            nearest_m = fmin(nearest_m, vec3_distance(point, body_nearest(&body, point)));
            struct vec3 above = vec3_raised(from, step / 100.0);
            upright_m = fmin(upright_m, vec3_distance(above, body_nearest(&body, above)));
            if (!body_encloses(&body, point)) continue;
            assert_true(crosses(&body, from, to));
            assert_true(point.x > bounds.min_x && point.x < bounds.max_x);
            assert_true(point.z > bounds.min_z && point.z < bounds.max_z);
            assert_near(body_turn_deg(&body, from, vec3_sub(to, from)), 0);
        }
        if (nearest_m > 0.05) assert_false(crosses(&body, from, to));
        assert_true(fabs(body_distance(&body, from, 2) - upright_m) < 0.01);
    }
}

TEST(the_least_turn_agrees_with_turning_until_a_ray_hits) {
    unsigned seed = 2;
    for (int round = 0; round < 500; round++) {
        struct vec3 size = random_point(&seed, 0.5, 4), from = random_point(&seed, -5, 5);
        struct body body = box_at((struct vec3){1, 0, -1}, random_between(&seed, -360, 360), size);
        if (round % 3 == 0) body.shape = (struct shape){SHAPE_SPHERE, {size.x, size.x, size.x}};
        struct vec3 look = random_point(&seed, -1, 1), far = {0, 0, 100};
        from.y = body_centre(&body).y;
        double turn = 0;
        for (;; turn += 0.25) {
            struct frame left = frame_at(from, yaw_of(look) - turn);
            struct frame right = frame_at(from, yaw_of(look) + turn);
            if (crosses(&body, from, frame_to_world(&left, far)) ||
                crosses(&body, from, frame_to_world(&right, far)))
                break;
        }
        assert_true(fabs(body_turn_deg(&body, from, look) - turn) <= 0.251);
    }
}

/* Whole numbers and eighths of a turn put many bodies exactly on an edge. */
TEST(a_body_is_ahead_just_when_its_least_turn_is_in_the_sector) {
    unsigned seed = 3;
    for (int round = 0; round < 100000; round++) {
        struct vec3 size = random_point(&seed, 0.01, 4), from = random_point(&seed, -6, 6);
        struct vec3 look = random_point(&seed, -1, 1);
        double yaw_deg = random_between(&seed, 0, 360), half_deg = random_between(&seed, 0, 180);
        if (round % 2) {
            size = (struct vec3){ceil(size.x), 1, ceil(size.z)};
            from = (struct vec3){rint(from.x), 0, rint(from.z)};
            look = (struct vec3){rint(look.x), look.y, rint(look.z)};
            yaw_deg = 45 * rint(yaw_deg / 45);
            half_deg = 45 * rint(half_deg / 45);
        }
        struct body body = box_at((struct vec3){1, 0, -1}, yaw_deg, size);
        if (round % 3 == 0) body.shape = (struct shape){SHAPE_SPHERE, {size.x, size.x, size.x}};
        struct sector ahead = sector_about(0, half_deg);
        assert_int_equal(body_is_ahead(&body, from, look, &ahead),
                         sector_holds(&ahead, body_turn(&body, from, look)));
    }
}

TEST(bodies_overlap_unless_they_only_touch_or_an_axis_parts_them) {
    struct vec3 cube = {1, 1, 1};
    struct body box = box_at((struct vec3){0}, 0, cube);
    struct body beside = box_at((struct vec3){1, 0, 0}, 0, cube),
                above = box_at((struct vec3){0, 1, 0}, 0, cube);
    struct body corner_in = box_at((struct vec3){1.15, 0, 0}, 45, cube);
    /* Its bounds meet the box, and only its own axis shows that it does not. */
    struct body diagonal = box_at((struct vec3){0.9, 0, 0.9}, 45, cube);
    struct body ball = {frame_at((struct vec3){0.9, 0, 0}, 0), {SHAPE_SPHERE, cube}};
    assert_false(bodies_overlap(&box, &beside) || bodies_overlap(&box, &above));
    assert_true(bodies_overlap(&box, &corner_in) && bodies_overlap(&corner_in, &box));
    assert_false(bodies_overlap(&box, &diagonal) || bodies_overlap(&diagonal, &box));
    assert_true(bodies_overlap(&box, &ball) && bodies_overlap(&ball, &box));
    ball.frame.pos.z = 0.9;
    assert_false(bodies_overlap(&box, &ball));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(yaw_turns_z_toward_x),
        cmocka_unit_test(a_sector_holds_its_edges_and_nothing_beyond),
        cmocka_unit_test(reach_is_from_the_player_s_whole_height),
        cmocka_unit_test(facing_is_to_the_nearest_edge),
        cmocka_unit_test(grazing_is_not_crossing),
        cmocka_unit_test(the_answers_agree_with_stepping_along_a_line),
        cmocka_unit_test(the_least_turn_agrees_with_turning_until_a_ray_hits),
        cmocka_unit_test(a_body_is_ahead_just_when_its_least_turn_is_in_the_sector),
        cmocka_unit_test(bodies_overlap_unless_they_only_touch_or_an_axis_parts_them),
    };
    return cmocka_run_group_tests_name("geometry", tests, NULL, NULL);
}
