#include "unit/import/maps.h"

int load_station(void **state) {
    *state = json_file("schema/examples/station.json");
    return 0;
}

int free_station(void **state) {
    cJSON_Delete(*state);
    return 0;
}

static int solids_at(const cJSON *layout, struct vec3 point) {
    int count = 0;
    JSON_EACH(solid, json_get(layout, "solids")) {
        struct vec3 pos, size;
        assert_true(json_vec3(solid, "pos", &pos) &&
                    json_vec3(json_get(solid, "shape"), "box", &size));
        struct body body = {frame_at(pos, json_number(solid, "yaw_deg", 0)), {SHAPE_BOX, size}};
        count += body_encloses(&body, point);
    }
    return count;
}

void assert_walls(const cJSON *layout, const char *picture) {
    char *drawn = mem_text(picture);
    struct vec3 point = {0.5, 1, -0.5};
    for (char *at = drawn; *at; at++) {
        if (*at == '/') {
            point = (struct vec3){0.5, 1, point.z - 1};
            continue;
        }
        *at = ".#2"[MIN(solids_at(layout, point), 2)];
        point.x++;
    }
    assert_string_equal(drawn, picture);
    free(drawn);
}
