/* The checks on a press. Prompts, presses, running uses and explanations all run these same ones,
 * so they cannot disagree. */
#pragma once

#include "world/rules/conditions.h"
#include "world/space/reach.h"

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

unsigned press_checks_for(enum validation validation);

/* A prompt has no tolerance for lag, may need sight from the camera, and evaluates every condition.
 */
enum purpose { PURPOSE_PROMPT, PURPOSE_PRESS };

struct press {
    struct context context;
    enum purpose purpose;
    struct interactor interactor;
    const char *object_id; /* For the refusal, when the context has no object. */
    enum input input;
    const struct side *side;
    const struct option *option; /* Given, or found by CHECK_OPTION from `context.option`. */
    struct evaluation evaluation;
    uint64_t waived_conditions;
};

struct press press_begin(const struct context *context, enum purpose purpose);
/* Turns to another object, which may be NULL, and finds the player's side of it. */
void press_set_object(struct press *press, struct object *object);
void press_set_option(struct press *press, const struct option *option);
/* Runs the checks in order, and refuses at the first that fails. */
bool press_passes(struct press *press, unsigned checks);
/* A bit for each of the object's and the option's conditions that fails. */
uint64_t press_failing_conditions(struct press *press);

/* Refusals that the use of an item shares. */
bool press_lacks_tags(const struct context *context, text_list blocked);
bool press_within_reach(const struct context *context, const char *name, double distance_m,
                        double limit_m);
bool press_refuse_unseen(const struct context *context, const char *name,
                         const struct obstacle *obstacle);
bool press_cooled_down(const struct context *context, const char *name, int64_t left_ms);
