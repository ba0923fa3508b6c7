/* How often each property was put to the test. One that never was has passed for nothing. */
#pragma once

#include <stdbool.h>

enum test_case {
    CASE_SEAM_WALKED,
    CASE_SEAM_LOOKED_THROUGH,
    CASE_FARE_DELIVERED,
    CASE_FARE_REFUSED,
    CASE_DART_HIT,
    CASE_DART_REFUSED,
    CASE_SCRIPT_BESIDE_HOG,
    CASE_HOG_RECONNECTED,
    CASE_TIMER_BESIDE_HOG,
    CASE_OBJECT_BESIDE_HOG,
    CASE_HOG_EVICTED,
    CASE_ADJUSTED_PAST_LIMIT,
    CASE_EFFECT_GONE,
    CASE_ROW_FOR_PRESS,
    CASE_ROW_BY_CONTENT,
    CASE_CROWDED_VIEW,
    CASE_TAG_LOST,
    CASE_COOLDOWN_BEGUN,
    CASE_CONTAINER_DISABLED,
    CASE_STUNNED_REQUEST,
    CASE_IDLE_DESPITE_REFUSALS,
    CASE_SECRET_KEPT,
    CASE_ROLL_REPEATED,
    CASE_USE_WIRING,
    CASE_USE_WIRING_AFTER_CRASH,
    CASE_PLACE_AFTER_DOWNTIME,
    CASE_PLACE_AFTER_JUMP,
    CASE_GUEST_AFTER_JUMP,
    CASE_GUEST_ERASED,
    CASE_EFFECT_AFTER_JUMP,
    CASE_COUNT,
};

void coverage_count(enum test_case test_case);
/* Prints the counts. With `demand_all`, false if any is 0. */
bool coverage_report(bool demand_all);
