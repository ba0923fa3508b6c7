/* The one evaluator: prompts, presses, running uses and explanations all ask these checks. */
#pragma once

#include "world/conditions.h"
#include "world/space.h"

/* The first to fail names the refusal, so this order is part of the protocol. */
enum check {
    CHECK_OBJECT,
    CHECK_IDLE,
    CHECK_ENABLED,
    CHECK_VACANT,
    CHECK_OPTION,
    CHECK_SIDE,
    CHECK_REACH,
    CHECK_FACING,
    CHECK_REQUIRED_TAGS,
    CHECK_BLOCKED_TAGS,
    CHECK_SIGHT,
    CHECK_VISIBLE,
    CHECK_USABLE,
    CHECK_INPUT,
    CHECK_COOLDOWN,
    CHECK_FITS,
    CHECK_COUNT,
};

/* A set of checks is these, or-ed together. */
#define CHECK(check) (1u << (check))

unsigned checks_for(enum validation validation);

/* A prompt has no tolerance for lag, may need sight from the camera, and asks every condition. */
enum purpose { PURPOSE_PROMPT, PURPOSE_PRESS };

struct press {
    struct scene scene;
    enum purpose purpose;
    struct interactor interactor;
    const char *object_id; /* For the refusal, when the scene has no object. */
    enum input input;
    const struct side *side;
    const struct option *option; /* Given, or found by CHECK_OPTION from `scene.option`. */
    struct inquest inquest;
    uint64_t waived_conditions;
};

struct press press_begin(const struct scene *scene, enum purpose purpose);
/* Turns to another object, which may be NULL, and finds the player's side of it. */
void press_set_object(struct press *press, struct object *object);
void press_set_option(struct press *press, const struct option *option);
/* Runs the checks in order, and refuses at the first that fails. */
bool press_passes(struct press *press, unsigned checks);
/* A bit for each of the object's and the option's conditions that fails. */
uint64_t press_failing_conditions(struct press *press);
/* Which variant applies, from 1, or 0 for none. False if content is at fault. */
bool press_variant(struct press *press, size_t *variant);

/* Refusals that the use of an item shares. */
bool lacks_tags(const struct scene *scene, text_list blocked);
bool within_reach(const struct scene *scene, const char *name, double distance_m, double limit_m);
bool out_of_sight(const struct scene *scene, const char *name, const struct obstacle *obstacle);
bool cooled_down(const struct scene *scene, const char *name, int64_t left_ms);
