#include "base/sweep.h"

static void put(sweep *points, size_t index, struct sweep_point point) {
    points->at[index] = point;
    point.member->index = index;
}

void sweep_move(sweep *points, struct sweep_member *member, struct vec3 pos) {
    size_t at = member->index;
    for (; at > 0 && points->at[at - 1].x > pos.x; at--) put(points, at, points->at[at - 1]);
    for (; at + 1 < points->count && points->at[at + 1].x < pos.x; at++)
        put(points, at, points->at[at + 1]);
    put(points, at, (struct sweep_point){pos.x, pos.z, member});
}

void sweep_add(sweep *points, struct sweep_member *member, struct vec3 pos) {
    member->index = points->count;
    VEC_PUSH(*points, (struct sweep_point){0});
    sweep_move(points, member, pos);
}

void sweep_remove(sweep *points, struct sweep_member *member) {
    points->count--;
    for (size_t at = member->index; at < points->count; at++) put(points, at, points->at[at + 1]);
}

static size_t count_below(const sweep *points, double x) {
    size_t low = 0, high = points->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (points->at[middle].x < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

sweep_run sweep_find(const sweep *points, double min_x, double max_x) {
    size_t first = count_below(points, min_x),
           end = count_below(points, nextafter(max_x, INFINITY));
    return (sweep_run){first < end ? &points->at[first] : NULL, first < end ? end - first : 0};
}
