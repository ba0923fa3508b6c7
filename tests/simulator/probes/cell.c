#include "simulator/probes/cell.h"

#include "base/text.h"
#include "simulator/run.h"
#include "simulator/scenario.h"

static const double RADIUS_M = 2.6;

struct box {
    struct vec3 pos, size, across, along;
};

static struct box safe, parts[16];
static size_t part_count;

static struct box box_of(const cJSON *placed, const cJSON *shaped) {
    double yaw = json_number(placed, "yaw_deg", 0) * M_PI / 180;
    struct box box = {.across = {cos(yaw), 0, -sin(yaw)}, .along = {sin(yaw), 0, cos(yaw)}};
    json_vec3(placed, "pos", &box.pos);
    json_vec3(json_get(shaped, "shape"), "box", &box.size);
    return box;
}

static struct box box_of_object(const char *id) {
    return box_of(AUTHORED("layouts", "yard", "objects", id), AUTHORED("interactables", id));
}

static void read_once(void) {
    if (part_count) return;
    safe = box_of_object("safe");
    parts[part_count++] = box_of_object("gate");
    JSON_EACH(solid, AUTHORED("layouts", "yard", "solids")) {
        struct box box = box_of(solid, solid);
        if (cell_is_near(box.pos) && part_count < COUNT_OF(parts)) parts[part_count++] = box;
    }
}

struct vec3 cell_centre(void) {
    read_once();
    return safe.pos;
}

bool cell_is_near(struct vec3 point) {
    return vec3_length(vec3_flat(vec3_sub(point, cell_centre()))) < RADIUS_M;
}

bool cell_holds(struct vec3 point) {
    struct vec3 offset = vec3_sub(point, cell_centre());
    return fabs(vec3_dot(offset, safe.across)) < safe.size.x / 2 &&
           fabs(vec3_dot(offset, safe.along)) < safe.size.z / 2 && offset.y < safe.size.y;
}

static double either_half(double size) {
    return chance(50) ? size / 2 : -size / 2;
}

/* Mostly none, or else up to 3 mm. */
static double jitter_m(void) {
    return chance(60) ? 0 : ((double)roll(61) - 30) / 10000;
}

/* Through an upright edge of the part, or over the middle of its top. */
static struct seam seam_of(const struct box *part) {
    bool over = chance(25);
    double x = over ? 0 : either_half(part->size.x), z = either_half(part->size.z);
    struct vec3 mouth = vec3_add(vec3_scale(part->across, x + jitter_m()),
                                 vec3_add(part->pos, vec3_scale(part->along, z + jitter_m())));
    mouth.y = over ? part->pos.y + part->size.y : WAIST_M;
    struct vec3 way = chance(70) ? part->along : part->across;
    double to_middle_m = vec3_dot(vec3_sub(safe.pos, mouth), way);
    return (struct seam){vec3_add(mouth, vec3_scale(way, -copysign(0.6, to_middle_m))), mouth,
                         vec3_add(mouth, vec3_scale(way, to_middle_m))};
}

struct seam cell_any_seam(void) {
    read_once();
    for (;;) {
        struct seam seam = seam_of(&parts[roll(part_count)]);
        /* The roof's underside and the walls' inner faces are a little beyond the safe. */
        struct vec3 inward = vec3_scale(vec3_sub(safe.pos, seam.inside), 0.1);
        if (cell_holds(vec3_add(seam.inside, inward))) return seam;
    }
}
