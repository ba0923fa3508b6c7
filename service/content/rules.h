/* The settings of the game, compiled, with every default filled in. */
#pragma once

#include "content/vocabulary.h"

struct interactor {
    enum detection detection;
    enum tracking tracking;
    enum reach_metric { REACH_SHAPE, REACH_FLAT } reach_metric;
    enum sight { SIGHT_NONE, SIGHT_EYE, SIGHT_VIEW } sight;
    double near_m, eye_height_m, reach_m, reach_tolerance_m, facing_deg;
    double focus_half_angle_deg, aim_radius_m;
    text_list required_tags, blocked_tags;
    double approach_radius_m, approach_angle_deg;
    int64_t approach_stall_ms, approach_timeout_ms;
};

/* Overwrites the fields that `overrides`, a checked `interactor` object's compiled form, gives. */
struct interactor_overrides;
void interactor_override(struct interactor *interactor,
                         const struct interactor_overrides *overrides);

/* What a layout may override. */
struct rules {
    enum validation validation;
    enum movement { MOVEMENT_CHECKED, MOVEMENT_TRUSTED, MOVEMENT_HOST } movement;
    int64_t move_burst_ms, drop_flight_ms, open_idle_ms, rejoin_ms;
    double hold_drift_m;
    double pose_range_m;      /* Players this near always hear each other's poses. Default 30. */
    double object_range_m;    /* They are told only of what is this near. Default 0: of all. */
    int64_t ground_expire_ms; /* A dropped item is destroyed after this long. Default 0: never. */
    int64_t builds_per_player;
    struct interactor interactor;
    const char *json; /* All of the above, with attributes, sections and stash_slots. */
};

/* 2^53: a double, and so any JSON reader, holds each whole number up to this. */
#define MONEY_MAX 9007199254740992.0

struct attribute {
    const char *id;
    double start, min, max; /* An open end is -INFINITY or INFINITY. */
    bool damage;
    bool ledger; /* It is a currency. Its start and limits are whole, and within MONEY_MAX of 0. */
    bool tradable;
    wiring on;
};

/* One of `rules.stores`, or mail. */
struct store_kind {
    const char *id;
    section_list sections;
    var_list vars;
    text_list show;
};

struct encumbrance_tier {
    double above_pct;
    double every_pct; /* 0 for one stack. */
    const struct effect *effect;
};
