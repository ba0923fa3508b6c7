#include "base/buffer.h"
#include "base/geometry.h"
#include "base/hash.h"
#include "base/text.h"
#include "unit/rules/stage.h"

#define CHECKED "'rules': {'movement': 'checked', 'move_burst_ms': 60000}"

/* A wall along z = 3, with a door in it from x = -0.7 to 0.7. */
#define WALL                                                                                       \
    CHECKED ", 'solids': [{'pos': [-2.7, 0, 3], 'shape': {'box': [4, 3, 0.2]}},"                   \
            " {'pos': [2.7, 0, 3], 'shape': {'box': [4, 3, 0.2]}}],"                               \
            "'objects': [{'id': 'door', 'interactable': 'shutter', 'pos': [0, 0, 3]},"             \
            " {'id': 'prize', 'item': 'wire', 'pos': [0.7, 1.45, 3.6]}]"

static const cJSON *walk(struct actor *actor, struct vec3 to) {
    return say(actor, "'type': 'move', 'pos': [%.17g, %.17g, %.17g]", to.x, to.y, to.z);
}

TEST(nobody_walks_reaches_or_throws_between_a_door_and_its_wall) {
    stage_open("", WALL);
    struct actor *ada = join("ada");
    assert_ok(move(ada, 0.7, 0, 2.5));
    assert_refused(move(ada, 0.7, 0, 4), "blocked");
    assert_refused(move(ada, 0.7, 0, 3), "blocked");
    assert_refused(press(ada, "prize", "pick_up"), "no_sight");

    act("ada", "{'type': 'give', 'item': 'relay'}");
    const cJSON *drop = say(ada, "'type': 'drop', 'instance': '%s'", instance_of("ada", "relay"));
    struct vec3 landed;
    json_vec3(object_read(json_text(drop, "object", "")), "pos", &landed);
    assert_true(landed.z < 2.9);

    act_on_room("{'type': 'set_state', 'object': 'door', 'state': 'open'}");
    assert_ok(move(ada, 0.7, 0, 4));
}

TEST(small_steps_get_no_further) {
    static const double steps_m[] = {0.004, 1e-6, 1e-13};
    stage_open("", WALL);
    struct actor *ada = join("ada");
    for (size_t i = 0; i < 2 * COUNT_OF(steps_m); i++) {
        double step_m = steps_m[i / 2];
        struct vec3 at = {i % 2 ? 0.7 : 2, 0, 2.900001 - 10 * step_m};
        assert_ok(move(ada, at.x, 0, 2));
        assert_ok(walk(ada, at));
        for (int j = 0; j < 70; j++, at.z += step_m) walk(ada, at);
        assert_refused(move(ada, at.x, 0, 4), "blocked");
        assert_ok(move(ada, at.x, 0, 2));
    }
}

TEST(sliding_along_a_wall_and_round_its_end_still_works) {
    stage_open("", WALL);
    struct actor *ada = join("ada");
    assert_ok(move(ada, -4, 0, 2.9));
    assert_ok(move(ada, 0.7, 0, 2.9));
    assert_ok(move(ada, 4.7, 0, 2.9));
    assert_ok(move(ada, 4.7, 0, 3.1));
    assert_ok(move(ada, -4, 0, 3.1));
}

TEST(one_may_step_out_of_a_seam_that_closed) {
    stage_open("", WALL);
    struct actor *ada = join("ada");
    act_on_room("{'type': 'set_state', 'object': 'door', 'state': 'open'}");
    assert_ok(move(ada, 0.7, 0, 3));
    act_on_room("{'type': 'set_state', 'object': 'door', 'state': 'closed'}");
    assert_ok(move(ada, 0.7, 0, 2));
}

TEST(an_item_rests_on_the_seam_between_two_tables) {
    stage_open("", "'solids': [{'pos': [-0.5, 0, 1], 'shape': {'box': [1, 0.5, 1]}},"
                   " {'pos': [0.5, 0, 1], 'shape': {'box': [1, 0.5, 1]}}]");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'relay'}");
    const cJSON *drop = say(ada, "'type': 'drop', 'instance': '%s'", instance_of("ada", "relay"));
    assert_fits(object_read(json_text(drop, "object", "")), "{'pos': [0, 0.5, 1]}");
}

TEST(a_step_along_the_seam_of_two_zones_is_noticed) {
    stage_open("", "'zones': [{'id': 'a', 'pos': [-1, 0, 2], 'shape': {'box': [2, 1, 1]},"
                   "  'on': {'enter': [{'type': 'cue', 'name': 'alarm'}]}},"
                   " {'id': 'b', 'pos': [1, 0, 2], 'shape': {'box': [2, 1, 1]},"
                   "  'on': {'enter': [{'type': 'cue', 'name': 'alarm'}]}}]");
    struct actor *ada = join("ada");
    move(ada, 0, 0, 4);
    assert_heard(ada, "'name': 'alarm'");
}

TEST(what_a_door_shuts_over_is_reachable_and_what_a_cabinet_holds_is_not) {
    stage_open(
        "",
        "'objects': [{'id': 'door', 'interactable': 'shutter', 'pos': [0, 0, 1], 'state': 'open'},"
        " {'id': 'mat', 'item': 'wire', 'pos': [0.4, 0, 1]},"
        " {'id': 'behind', 'item': 'wire', 'pos': [-0.4, 0, 1.15]},"
        " {'id': 'cabinet', 'interactable': 'shutter', 'pos': [0, 0, -1], 'shape': {'box': [1, 2, "
        "0.6]}},"
        " {'id': 'key', 'item': 'vault_key', 'pos': [0, 1, -1]}]");
    struct actor *ada = join("ada");
    act("ada", "{'type': 'give', 'item': 'relay'}");
    const cJSON *drop = say(ada, "'type': 'drop', 'instance': '%s'", instance_of("ada", "relay"));
    act_on_room("{'type': 'set_state', 'object': 'door', 'state': 'closed'}");
    pass_ms(1000);
    assert_refused(press(ada, "key", "pick_up"), "no_sight");
    assert_refused(press(ada, "behind", "pick_up"), "no_sight");
    assert_ok(press(ada, "mat", "pick_up"));
    move(ada, 0, 0, 2);
    assert_ok(press(ada, json_text(drop, "object", ""), "pick_up"));
}

TEST(sight_follows_attachments_as_deep_as_content_allows) {
    struct buffer layout = {0};
    buffer_format(&layout, "'objects': [{'id': 'p0', 'interactable': 'shutter', 'pos': [0, 0, 1]}");
    for (int i = 1; i <= 16; i++)
        buffer_format(
            &layout,
            ", {'id': 'p%d', 'interactable': 'lever', 'pos': [0, 0, 1.5], 'attached_to': 'p%d'}", i,
            i - 1);
    buffer_add_byte(&layout, ']');
    stage_open("", buffer_text(&layout));
    buffer_free(&layout);
    assert_ok(press(join("ada"), "p16", "pull"));
}

static uint64_t random_state;

static double between(double low, double high) {
    random_state = hash_integer(random_state, 1);
    return low + (high - low) * (double)(random_state >> 11) * 0x1p-53;
}

/* A multiple of `cell`, where the seams are, or just beside one, or anything. */
static double probe(double cell, int cells) {
    static const double offsets_m[] = {0, 0, 0, 0, 1e-7, -1e-7, 0.002, -0.002, 0.011, -0.011, 0.3};
    return cell * round(between(-cells, cells)) + offsets_m[(int)between(0, 11)];
}

/* A cube of side 2 about the player's waist, tiled with plates that meet only at their edges. */
static void add_sealed_box(struct buffer *layout, const struct frame *frame, double thick_m) {
    for (int plate = 0; plate < 24; plate++) {
        int axis = plate / 8;
        double at[3], size[3] = {1, 1, 1};
        at[axis] = (plate & 4 ? 1 : -1) * (1 + thick_m / 2);
        at[(axis + 1) % 3] = plate & 2 ? 0.5 : -0.5;
        at[(axis + 2) % 3] = plate & 1 ? 0.5 : -0.5;
        size[axis] = thick_m;
        struct vec3 pos = frame_to_world(frame, (struct vec3){at[0], at[1] - size[1] / 2, at[2]});
        int turns = (int)between(0, 4);
        buffer_format(
            layout,
            "%s{'pos': [%.4f, %.4f, %.4f], 'yaw_deg': %.17g, 'shape': {'box': [%g, %g, %g]}}",
            plate ? "," : "", pos.x, pos.y, pos.z, frame->yaw_deg - 90 * turns,
            size[turns % 2 ? 2 : 0], size[1], size[turns % 2 ? 0 : 2]);
    }
}

TEST(there_is_no_way_out_of_a_sealed_box) {
    static const double thicknesses_m[] = {0.2, 0.004, 1};
    for (int seed = 0; seed < 9; seed++) {
        random_state = (uint64_t)seed;
        double thick_m = thicknesses_m[seed % 3], waist_m = 0.8;
        struct frame frame = frame_at((struct vec3){0, waist_m, 0}, seed < 3 ? 0 : between(0, 360));
        struct buffer layout = {0};
        buffer_format(&layout, CHECKED
                      ", 'ground_y': -9, 'spawns': [{'id': 'in', 'pos': [0, 0, 0]}], 'solids': [");
        add_sealed_box(&layout, &frame, thick_m);
        buffer_add_byte(&layout, ']');
        stage_open("", buffer_text(&layout));
        buffer_free(&layout);

        struct actor *ada = join("ada");
        double at[3] = {0};
        int accepted = 0;
        for (int step = 0; step < 400; step++) {
            double to[3] = {at[0], at[1], at[2]};
            for (int changes = step % 3; changes >= 0; changes--)
                to[(int)between(0, 3)] = probe(1, 2);
            pass_ms(1000);
            struct vec3 waist = frame_to_world(&frame, (struct vec3){to[0], to[1], to[2]});
            if (!fits(walk(ada, vec3_raised(waist, -waist_m)), "{'ok': true}")) continue;
            memcpy(at, to, sizeof at);
            accepted++;
            if (fmax(fabs(at[0]), fmax(fabs(at[1]), fabs(at[2]))) > 1.02)
                fail_msg("Seed %d, step %d: out at %g, %g, %g.", seed, step, at[0], at[1], at[2]);
        }
        assert_in_range(accepted, 40, 360);
        stage_close(NULL);
    }
}

/* Tries to pick up an item that lies so high within a blocking box of that height. */
static const cJSON *reach_into(struct actor *ada, int box_m, int item_m) {
    char actions[400];
    text_format(actions, sizeof actions,
                "{'type': 'give', 'item': 'wire', 'to': {'type': 'ground', 'pos': [0, %d, 1]}},"
                "{'type': 'spawn', 'placed': {'id': 'x', 'interactable': 'shutter',"
                " 'pos': [0, 0, 1], 'shape': {'box': [1, %d, 1]}}}",
                item_m, box_m);
    assert_ok(admin((struct command){COMMAND_RESET_ROOM, .room = "r"}));
    assert_ok(act_on_room(actions));
    return press(ada, json_text(json_get(room_read("r"), "objects")->child, "id", ""), "pick_up");
}

TEST(a_thick_door_shuts_over_an_item_and_a_shelf_or_a_safe_hides_one) {
    stage_open("", "");
    struct actor *ada = join("ada");
    assert_ok(reach_into(ada, 3, 0));
    assert_refused(reach_into(ada, 3, 1), "no_sight");
    assert_refused(reach_into(ada, 1, 0), "no_sight");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(nobody_walks_reaches_or_throws_between_a_door_and_its_wall),
        stage_test(small_steps_get_no_further),
        stage_test(sliding_along_a_wall_and_round_its_end_still_works),
        stage_test(one_may_step_out_of_a_seam_that_closed),
        stage_test(an_item_rests_on_the_seam_between_two_tables),
        stage_test(a_step_along_the_seam_of_two_zones_is_noticed),
        stage_test(what_a_door_shuts_over_is_reachable_and_what_a_cabinet_holds_is_not),
        stage_test(sight_follows_attachments_as_deep_as_content_allows),
        stage_test(there_is_no_way_out_of_a_sealed_box),
        stage_test(a_thick_door_shuts_over_an_item_and_a_shelf_or_a_safe_hides_one),
    };
    return cmocka_run_group_tests_name("rules/seams", tests, NULL, NULL);
}
