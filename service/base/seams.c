#include "base/seams.h"

/* SEAM_RANGE_M covers a skin and the longest nudge, which is along a diagonal. */
static const double SKIN_M = 0.0025, NUDGE_M = 0.01;
enum { NUDGE_COUNT = 27 };

struct bodies {
    const struct body **at;
    size_t count;
};

/* What stops one try mostly stops the next, so it is moved to the front. */
static bool clear_of(struct bodies bodies, struct vec3 from, struct vec3 to, double margin_m) {
    for (size_t i = 0; i < bodies.count; i++) {
        const struct body *body = bodies.at[i];
        double fraction;
        if (!body_crossed(body, from, to, margin_m, &fraction)) continue;
        bodies.at[i] = bodies.at[0];
        bodies.at[0] = body;
        return false;
    }
    return true;
}

/* The point itself for 0, and then its neighbours on a cubic lattice. */
static struct vec3 nudged(struct vec3 point, int nudge) {
    static const double steps[] = {0, 1, -1};
    struct vec3 step = {steps[nudge % 3], steps[nudge / 3 % 3], steps[nudge / 9]};
    return vec3_add(point, vec3_scale(step, NUDGE_M));
}

/* Where a path may start for one end of a line: first the end's representative, and then the other
 * nudges that are joined to that. There are none for a point that is deep in a seam. */
struct ends {
    struct vec3 at[NUDGE_COUNT];
    int count;
};

static struct ends ends_near(struct bodies bodies, struct vec3 point, int most) {
    struct ends ends = {.count = 0};
    for (int nudge = 0; nudge < NUDGE_COUNT && ends.count < most; nudge++) {
        struct vec3 end = nudged(point, nudge);
        bool joined = ends.count
                          ? clear_of(bodies, ends.at[0], end, SKIN_M)
                          : clear_of(bodies, end, end, SKIN_M) && clear_of(bodies, point, end, 0);
        if (joined) ends.at[ends.count++] = end;
    }
    return ends;
}

static bool path_exists(struct bodies bodies, struct vec3 from, struct vec3 to, int most_ends) {
    struct ends starts = ends_near(bodies, from, most_ends),
                goals = ends_near(bodies, to, most_ends);
    for (int i = 0; i < starts.count; i++)
        for (int j = 0; j < goals.count; j++)
            if (clear_of(bodies, starts.at[i], goals.at[j], SKIN_M)) return true;
    return false;
}

bool seam_crossed(const struct body **bodies, size_t count, struct vec3 from, struct vec3 to) {
    struct bodies near = {bodies, count};
    return count > 1 && !path_exists(near, from, to, 1) &&
           !path_exists(near, from, to, NUDGE_COUNT);
}
