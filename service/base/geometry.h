/* Boxes and spheres in metres, with +Y up. Yaw turns +Z toward +X. Grazing is not crossing. */
#pragma once

#include <math.h>
#include <stdbool.h>

struct vec3 {
    double x, y, z;
};

struct shape {
    enum shape_kind { SHAPE_NONE, SHAPE_BOX, SHAPE_SPHERE } kind;
    struct vec3 size; /* A sphere's diameter, three times. */
};

/* Where something stands and which way it is turned. Make one with frame_at(). */
struct frame {
    struct vec3 pos;
    double yaw_deg, sin_yaw, cos_yaw;
};

/* A shape standing on its frame. */
struct body {
    struct frame frame;
    struct shape shape;
};

/* A range of yaws, which can be tested without trigonometry. Make one with sector_about(). */
struct sector {
    struct vec3 middle, edge; /* The edge is as seen from the middle. */
};

/* An area seen from above. */
struct rect {
    double min_x, min_z, max_x, max_z;
};

static inline struct vec3 vec3_add(struct vec3 a, struct vec3 b) {
    return (struct vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline struct vec3 vec3_sub(struct vec3 a, struct vec3 b) {
    return (struct vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline struct vec3 vec3_scale(struct vec3 v, double factor) {
    return (struct vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline struct vec3 vec3_raised(struct vec3 v, double height) {
    return (struct vec3){v.x, v.y + height, v.z};
}

static inline struct vec3 vec3_flat(struct vec3 v) {
    return (struct vec3){v.x, 0, v.z};
}

static inline double vec3_dot(struct vec3 a, struct vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double vec3_length(struct vec3 v) {
    return sqrt(vec3_dot(v, v));
}

static inline double vec3_distance(struct vec3 a, struct vec3 b) {
    return vec3_length(vec3_sub(a, b));
}

static inline bool vec3_equal(struct vec3 a, struct vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* In two steps, which compile to no branch. */
static inline double clamp(double value, double low, double high) {
    double capped = value > high ? high : value;
    return capped < low ? low : capped;
}

/* Of length 1, or `otherwise` if `v` has no direction. */
struct vec3 vec3_unit(struct vec3 v, struct vec3 otherwise);
/* The yaw of a direction, seen from above. */
double yaw_of(struct vec3 direction);
/* The shortest turn from one yaw to another, from -180 to 180. */
double turn_deg(double from_deg, double to_deg);

struct sector sector_about(double yaw_deg, double half_angle_deg);
/* Seen from above. Its edges are in it. */
bool sector_holds(const struct sector *sector, struct vec3 direction);

struct frame frame_at(struct vec3 pos, double yaw_deg);
struct vec3 frame_to_world(const struct frame *frame, struct vec3 local);
struct vec3 frame_to_local(const struct frame *frame, struct vec3 world);

#define RECT_EVERYWHERE ((struct rect){-INFINITY, -INFINITY, INFINITY, INFINITY})
struct rect rect_around(struct vec3 a, struct vec3 b, double margin);

struct vec3 body_centre(const struct body *body);
struct rect body_bounds(const struct body *body);
/* The point of the body nearest to `point`, which is `point` itself when inside. */
struct vec3 body_nearest(const struct body *body, struct vec3 point);
/* The shortest distance to the vertical line that rises `height` from `feet`. */
double body_distance(const struct body *body, struct vec3 feet, double height);
double body_flat_distance(const struct body *body, struct vec3 point);
/* Seen from above, the least turn from `look` that points at some of the body. */
double body_turn_deg(const struct body *body, struct vec3 from, struct vec3 look);
/* A direction whose yaw is that turn. */
struct vec3 body_turn(const struct body *body, struct vec3 from, struct vec3 look);
/* Whether that direction is in the sector, which must be about a yaw of 0. */
bool body_is_ahead(const struct body *body, struct vec3 from, struct vec3 look,
                   const struct sector *ahead);
/* Inside, and not merely on the surface. */
bool body_encloses(const struct body *body, struct vec3 point);
/* Whether they share any space. To touch, to within a millimetre, is not to overlap. */
bool bodies_overlap(const struct body *a, const struct body *b);
/* Whether a ball of `radius` moving from `from` to `to` enters the body. If so, *fraction is how
 * far along it first does. A box's edges count as square. */
bool body_crossed(const struct body *body, struct vec3 from, struct vec3 to, double radius,
                  double *fraction);
