#include "base/geometry.h"

/* How deep a line may cut into a body and still only graze it. */
static const double GRAZE_M = 1e-6;
static const double DEG_PER_RADIAN = 180 / M_PI;
static const struct vec3 AHEAD = {0, 0, 1};

struct vec3 vec3_unit(struct vec3 v, struct vec3 otherwise) {
    double length = vec3_length(v);
    return length > 1e-9 ? vec3_scale(v, 1 / length) : otherwise;
}

double yaw_of(struct vec3 direction) {
    return atan2(direction.x, direction.z) * DEG_PER_RADIAN;
}

double turn_deg(double from_deg, double to_deg) {
    double turn = to_deg - from_deg;
    return turn - 360 * rint(turn / 360);
}

static struct vec3 direction_of(double yaw_deg) {
    return (struct vec3){sin(yaw_deg / DEG_PER_RADIAN), 0, cos(yaw_deg / DEG_PER_RADIAN)};
}

struct sector sector_about(double yaw_deg, double half_angle_deg) {
    return (struct sector){direction_of(yaw_deg), direction_of(fmin(half_angle_deg + 1e-9, 180))};
}

/* Where `point` lies for one who looks along `look`: x is to the side, and z ahead. */
static struct vec3 as_seen(struct vec3 look, struct vec3 point) {
    return (struct vec3){point.x * look.z - point.z * look.x, 0, vec3_dot(point, look)};
}

bool sector_holds(const struct sector *sector, struct vec3 direction) {
    if (direction.x == 0 && direction.z == 0) direction = AHEAD;
    struct vec3 seen = as_seen(sector->middle, direction);
    seen.x = fabs(seen.x);
    return as_seen(sector->edge, seen).x <= 0 || sector->edge.z == -1;
}

struct frame frame_at(struct vec3 pos, double yaw_deg) {
    double radians = yaw_deg / DEG_PER_RADIAN;
    return (struct frame){pos, yaw_deg, sin(radians), cos(radians)};
}

struct vec3 frame_to_world(const struct frame *frame, struct vec3 local) {
    struct vec3 turned = {local.x * frame->cos_yaw + local.z * frame->sin_yaw, local.y,
                          local.z * frame->cos_yaw - local.x * frame->sin_yaw};
    return vec3_add(frame->pos, turned);
}

struct vec3 frame_to_local(const struct frame *frame, struct vec3 world) {
    struct vec3 offset = vec3_sub(world, frame->pos);
    return (struct vec3){offset.x * frame->cos_yaw - offset.z * frame->sin_yaw, offset.y,
                         offset.z * frame->cos_yaw + offset.x * frame->sin_yaw};
}

struct rect rect_around(struct vec3 a, struct vec3 b, double margin) {
    return (struct rect){(a.x < b.x ? a.x : b.x) - margin, (a.z < b.z ? a.z : b.z) - margin,
                         (a.x > b.x ? a.x : b.x) + margin, (a.z > b.z ? a.z : b.z) + margin};
}

static struct vec3 half_size(const struct body *body) {
    return vec3_scale(body->shape.size, 0.5);
}

/* `point` along the body's own axes, from its centre. */
static inline struct vec3 from_centre(const struct body *body, struct vec3 point) {
    return vec3_raised(frame_to_local(&body->frame, point), -body->shape.size.y / 2);
}

struct vec3 body_centre(const struct body *body) {
    return vec3_raised(body->frame.pos, body->shape.size.y / 2);
}

struct rect body_bounds(const struct body *body) {
    struct vec3 half = half_size(body), pos = body->frame.pos;
    if (body->shape.kind != SHAPE_BOX) return rect_around(pos, pos, half.x);
    double sine = fabs(body->frame.sin_yaw), cosine = fabs(body->frame.cos_yaw);
    struct vec3 corner = {half.x * cosine + half.z * sine, 0, half.z * cosine + half.x * sine};
    return rect_around(vec3_sub(pos, corner), vec3_add(pos, corner), 0);
}

/* The way out to `point` from the nearest point of the body; both along its axes. */
static inline struct vec3 overhang(const struct body *body, struct vec3 point) {
    struct vec3 half = half_size(body);
    if (body->shape.kind == SHAPE_BOX)
        return (struct vec3){point.x - clamp(point.x, -half.x, half.x),
                             point.y - clamp(point.y, -half.y, half.y),
                             point.z - clamp(point.z, -half.z, half.z)};
    double distance = vec3_length(point);
    return vec3_scale(point, distance > half.x ? 1 - half.x / distance : 0);
}

struct vec3 body_nearest(const struct body *body, struct vec3 point) {
    struct vec3 local = from_centre(body, point);
    struct vec3 nearest = vec3_sub(local, overhang(body, local));
    return frame_to_world(&body->frame, vec3_raised(nearest, body->shape.size.y / 2));
}

double body_distance(const struct body *body, struct vec3 feet, double height) {
    struct vec3 local = from_centre(body, feet);
    local.y = clamp(0, local.y, local.y + height);
    return vec3_length(overhang(body, local));
}

double body_flat_distance(const struct body *body, struct vec3 point) {
    return vec3_length(overhang(body, vec3_flat(from_centre(body, point))));
}

/* Whether one of the box's own level axes runs between it and the other box. */
static bool axis_separates(const struct body *box, const struct body *other, double touch_m) {
    struct body local = {
        frame_at(from_centre(box, other->frame.pos), other->frame.yaw_deg - box->frame.yaw_deg),
        other->shape};
    struct rect bounds = body_bounds(&local);
    struct vec3 half = half_size(box);
    return bounds.min_x >= half.x - touch_m || bounds.max_x <= touch_m - half.x ||
           bounds.min_z >= half.z - touch_m || bounds.max_z <= touch_m - half.z;
}

bool bodies_overlap(const struct body *a, const struct body *b) {
    static const double TOUCH_M = 1e-3;
    if (a->shape.kind == SHAPE_SPHERE)
        return body_distance(b, body_centre(a), 0) < half_size(a).x - TOUCH_M;
    if (b->shape.kind == SHAPE_SPHERE) return bodies_overlap(b, a);
    double apart_m = fabs(body_centre(a).y - body_centre(b).y);
    return apart_m < half_size(a).y + half_size(b).y - TOUCH_M && !axis_separates(a, b, TOUCH_M) &&
           !axis_separates(b, a, TOUCH_M);
}

struct vec3 body_turn(const struct body *body, struct vec3 from, struct vec3 look) {
    struct vec3 half = half_size(body), eye = vec3_flat(from_centre(body, from));
    struct vec3 gap = overhang(body, eye);
    if (vec3_dot(gap, gap) <= GRAZE_M * GRAZE_M) return AHEAD;
    if (look.x == 0 && look.z == 0) look.z = 1;
    look = as_seen((struct vec3){body->frame.sin_yaw, 0, body->frame.cos_yaw}, look);

    if (body->shape.kind != SHAPE_BOX) {
        /* The way to its centre, turned toward the look until it is a tangent. */
        struct vec3 centre = as_seen(look, vec3_scale(eye, -1));
        struct vec3 tangent = {half.x, 0, sqrt(vec3_dot(eye, eye) - half.x * half.x)};
        struct vec3 edge = as_seen(tangent, (struct vec3){fabs(centre.x), 0, centre.z});
        return edge.x > 0 ? edge : AHEAD;
    }
    struct vec3 nearest = {0, 0, -1};
    bool left = false, right = false;
    for (int i = 0; i < 4; i++) {
        struct vec3 corner = {i & 1 ? half.x : -half.x, 0, i & 2 ? half.z : -half.z};
        corner = as_seen(look, vec3_sub(corner, eye));
        left |= corner.x <= 0;
        right |= corner.x >= 0;
        corner.x = fabs(corner.x);
        if (as_seen(nearest, corner).x < 0 || (corner.x == 0 && corner.z > 0)) nearest = corner;
    }
    return left && right && vec3_dot(gap, look) < 0 ? AHEAD : nearest;
}

bool body_is_ahead(const struct body *body, struct vec3 from, struct vec3 look,
                   const struct sector *ahead) {
    /* Most bodies have their centre well inside the sector, or are wholly beyond its edge. Both
     * sides of each comparison are scaled by the length of the level part of `look`. */
    static const double CLEAR_M = 1e-6;
    struct vec3 centre = as_seen(look, vec3_flat(vec3_sub(body->frame.pos, from)));
    struct vec3 half = vec3_flat(half_size(body));
    double beyond = as_seen(ahead->edge, (struct vec3){fabs(centre.x), 0, centre.z}).x;
    double scale_squared = vec3_dot(vec3_flat(look), look);
    bool outside = (beyond > CLEAR_M) & (ahead->edge.z > 0) &
                   (beyond * beyond > (vec3_dot(half, half) + 0.001) * 1.001 * scale_squared);
    bool inside = beyond < -CLEAR_M;
    return inside || outside ? inside : sector_holds(ahead, body_turn(body, from, look));
}

double body_turn_deg(const struct body *body, struct vec3 from, struct vec3 look) {
    return yaw_of(body_turn(body, from, look));
}

bool body_encloses(const struct body *body, struct vec3 point) {
    double fraction;
    return body_crossed(body, point, point, 0, &fraction);
}

/* The part of a line, in fractions of its length, that is inside something. */
struct span {
    double enters, leaves;
};

static bool clip_to_slab(struct span *span, double start, double step, double half) {
    if (half <= 0) return false;
    if (fabs(step) < 1e-12) return fabs(start) < half;
    double near = (-copysign(half, step) - start) / step;
    double far = (copysign(half, step) - start) / step;
    if (near > span->enters) span->enters = near;
    if (far < span->leaves) span->leaves = far;
    return span->enters < span->leaves;
}

static bool clip_to_ball(struct span *span, struct vec3 start, struct vec3 step, double radius) {
    double a = vec3_dot(step, step), b = vec3_dot(start, step);
    double c = vec3_dot(start, start) - radius * radius;
    if (a < 1e-18) return c < 0;
    if (b * b <= a * c) return false;
    double root = sqrt(b * b - a * c);
    *span = (struct span){fmax(0, (-b - root) / a), fmin(1, (-b + root) / a)};
    return span->enters < span->leaves;
}

bool body_crossed(const struct body *body, struct vec3 from, struct vec3 to, double radius,
                  double *fraction) {
    struct vec3 start = from_centre(body, from), step = vec3_sub(from_centre(body, to), start);
    struct vec3 half = half_size(body);
    double margin = radius - GRAZE_M;
    struct span span = {0, 1};
    bool crossed = body->shape.kind == SHAPE_BOX
                       ? clip_to_slab(&span, start.x, step.x, half.x + margin) &&
                             clip_to_slab(&span, start.z, step.z, half.z + margin) &&
                             clip_to_slab(&span, start.y, step.y, half.y + margin)
                       : clip_to_ball(&span, start, step, half.x + margin);
    *fraction = span.enters;
    return crossed;
}
