#include "world/conditions.h"

#include "base/text.h"
#include "world/character.h"
#include "world/item_actions.h"
#include "world/quantity.h"
#include "world/scripts.h"
#include "world/space.h"

/* UNSURE is for what the server does not answer. It passes, and so does its negation.
 * A question about a player or object that is not there is answered NO. */
enum verdict { NO, YES, UNSURE };

static enum verdict judge(const struct scene *scene, const struct condition *condition,
                          struct inquest *inquest);

static enum verdict measure(struct inquest *inquest, bool passes, double value, double limit) {
    inquest->measured = true;
    inquest->value = value;
    inquest->limit = limit;
    return passes ? YES : NO;
}

static enum verdict has_tag(const struct scene *scene, const struct condition *condition,
                            struct inquest *inquest) {
    (void)inquest;
    return scene->player && player_has_tag(scene, condition->tag) ? YES : NO;
}

static enum verdict has_item(const struct scene *scene, const struct condition *condition,
                             struct inquest *inquest) {
    if (!scene->player) return NO;
    double count = 0;
    for (const struct instance *instance = scene->player->carried; instance;
         instance = instance->next)
        if (item_matches(instance->item, condition->item, condition->tag)) count += instance->count;
    return measure(inquest, count >= condition->count, count, condition->count);
}

static enum verdict compare(const struct scene *scene, const struct condition *condition,
                            struct inquest *inquest) {
    struct gauge gauge;
    if (!gauge_find(scene, &condition->quantity, &gauge)) return NO;
    double value = gauge.value;
    bool holds = true;
    if (condition->has_below)
        holds = measure(inquest, value < condition->below, value, condition->below);
    if (holds && condition->has_at_least)
        holds = measure(inquest, value >= condition->at_least, value, condition->at_least);
    if (holds && condition->has_equals)
        holds = measure(inquest, value == condition->equals, value, condition->equals);
    return holds ? YES : NO;
}

static enum verdict state(const struct scene *scene, const struct condition *condition,
                          struct inquest *inquest) {
    (void)inquest;
    const struct object *object = scene_object(scene, condition->object);
    return object && text_equal(object->state, condition->state) ? YES : NO;
}

static enum verdict distance(const struct scene *scene, const struct condition *condition,
                             struct inquest *inquest) {
    const struct object *object = scene_object(scene, condition->object);
    if (!object || !scene->player) return NO;
    scene->world->read_position = true;
    struct interactor interactor = interactor_of(scene->world, scene->player);
    double distance_m = reach_to(scene->player, &interactor, &object->body);
    return measure(inquest, distance_m <= condition->max_m + 1e-9, distance_m, condition->max_m);
}

static enum verdict sight(const struct scene *scene, const struct condition *condition,
                          struct inquest *inquest) {
    (void)inquest;
    const struct object *object = scene_object(scene, condition->object);
    if (!object || !scene->player) return NO;
    scene->world->read_position = true;
    double height_m = condition->has_from_height
                          ? condition->from_height_m
                          : interactor_of(scene->world, scene->player).eye_height_m;
    struct line line = {vec3_raised(scene->player->pos, height_m), anchor_of(object),
                        .toward = object};
    if (condition->has_to_height)
        line.to = vec3_raised(object->body.frame.pos, condition->to_height_m);
    struct obstacle obstacle;
    return line_blocked(scene->world, scene->room, &line, &obstacle) ? NO : YES;
}

static enum verdict any(const struct scene *scene, const struct condition *condition,
                        struct inquest *inquest) {
    size_t unsure = 0, client_count = inquest->client_count;
    EACH(const struct condition, part, condition->of) {
        enum verdict verdict = judge(scene, part, inquest);
        if (verdict == YES || inquest->broken) return verdict;
        unsure += verdict == UNSURE;
    }
    /* A row can ask the game for all of some conditions, but not for one of them. */
    if (unsure > 1) inquest->client_count = client_count;
    return unsure ? UNSURE : NO;
}

static enum verdict all(const struct scene *scene, const struct condition *condition,
                        struct inquest *inquest) {
    enum verdict whole = YES;
    EACH(const struct condition, part, condition->of) {
        enum verdict verdict = judge(scene, part, inquest);
        if (verdict == NO) return NO;
        if (verdict == UNSURE) whole = UNSURE;
    }
    return whole;
}

static enum verdict client(const struct scene *scene, const struct condition *condition,
                           struct inquest *inquest) {
    (void)scene;
    if (inquest->client_count < CLIENT_CONDITIONS_MAX)
        inquest->client[inquest->client_count++] = condition->name;
    return UNSURE;
}

static enum verdict script(const struct scene *scene, const struct condition *condition,
                           struct inquest *inquest) {
    bool passed = false;
    inquest->broken =
        !script_holds(scene, &condition->script, &passed, &inquest->reason_tag, &inquest->verb);
    return passed ? YES : NO;
}

typedef enum verdict judgement(const struct scene *scene, const struct condition *condition,
                               struct inquest *inquest);

static judgement *const judgements[CONDITION_TYPE_COUNT] = {
    [CONDITION_HAS_TAG] = has_tag, [CONDITION_HAS_ITEM] = has_item, [CONDITION_COMPARE] = compare,
    [CONDITION_STATE] = state,     [CONDITION_DISTANCE] = distance, [CONDITION_SIGHT] = sight,
    [CONDITION_ANY] = any,         [CONDITION_ALL] = all,           [CONDITION_CLIENT] = client,
    [CONDITION_SCRIPT] = script,
};

static void negate_client_conditions(const struct scene *scene, struct inquest *inquest,
                                     size_t first) {
    if (inquest->client_count != first + 1) {
        inquest->client_count = first;
        return;
    }
    const char *name = inquest->client[first];
    inquest->client[first] =
        name[0] == '!' ? name + 1 : arena_format(&scene->world->scratch, "!%s", name);
}

/* A variable that must equal a number is a code, as on a keypad. */
static enum disclosure disclosure_of(const struct condition *condition) {
    if (condition->secret) return DISCLOSE_WORDS;
    bool code = condition->has_equals && condition->quantity.kind != QUANTITY_ATTRIBUTE;
    return code ? DISCLOSE_TYPE : DISCLOSE_ALL;
}

/* A failure keeps the words of the outermost condition that has some. */
static enum verdict judge(const struct scene *scene, const struct condition *condition,
                          struct inquest *inquest) {
    if (inquest->enforcing && !condition->validate) return UNSURE;
    size_t client_count = inquest->client_count;
    inquest->measured = false;
    inquest->disclosure = DISCLOSE_ALL;
    enum verdict verdict = judgements[condition->type](scene, condition, inquest);
    inquest->disclosure = MAX(inquest->disclosure, disclosure_of(condition));
    if (inquest->broken) return NO;
    if (verdict == UNSURE) {
        if (condition->negated) negate_client_conditions(scene, inquest, client_count);
    } else {
        inquest->client_count = client_count;
        if (condition->negated) verdict = verdict == YES ? NO : YES;
    }
    if (verdict != NO) {
        inquest->reason_tag = inquest->verb = NULL;
        return verdict;
    }
    if (condition->type != CONDITION_ALL || condition->negated) inquest->failed = condition;
    if (condition->type == CONDITION_ANY) inquest->measured = false;
    /* The words of a part would tell which part failed. */
    if (condition->secret && condition->of.count) inquest->reason_tag = inquest->verb = NULL;
    bool scripted = condition->type == CONDITION_SCRIPT;
    if (condition->reason_tag && !(scripted && inquest->reason_tag))
        inquest->reason_tag = condition->reason_tag;
    if (condition->verb && !(scripted && inquest->verb)) inquest->verb = condition->verb;
    return NO;
}

bool condition_passes(const struct scene *scene, const struct condition *condition,
                      struct inquest *inquest) {
    inquest->reason_tag = inquest->verb = NULL;
    return judge(scene, condition, inquest) != NO;
}

bool conditions_pass(const struct scene *scene, condition_list conditions,
                     struct inquest *inquest) {
    EACH(const struct condition, condition, conditions)
        if (!condition_passes(scene, condition, inquest)) return false;
    return true;
}

static const char *subject_of(const struct condition *condition) {
    if (condition->item) return condition->item->definition.id;
    if (condition->tag) return condition->tag;
    if (condition->quantity.name) return condition->quantity.name;
    if (condition->state) return condition->state;
    return condition->script.script ? condition->script.script->definition.id : condition->object;
}

static void name_condition(const struct scene *scene, const struct inquest *inquest, bool fully) {
    const struct condition *failed = inquest->failed;
    const char *subject = fully ? subject_of(failed) : NULL, *verb = inquest->verb;
    char numbers[80] = "";
    if (fully && inquest->measured)
        text_format(numbers, sizeof numbers, " (%g against %g)", inquest->value, inquest->limit);
    deny(scene, REASON_CONDITION_FAILED, "%s%s condition '%s%s%s%s' does not hold%s.",
         verb ? verb : "", verb ? ": the" : "The", failed->negated ? "not " : "",
         condition_type_name(failed->type), subject ? " " : "", subject ? subject : "", numbers);

    struct refusal *refusal = scene->refusal;
    refusal_add_text(refusal, "condition", condition_type_name(failed->type));
    if (numbers[0]) {
        refusal_add_number(refusal, "value", inquest->value);
        refusal_add_number(refusal, "limit", inquest->limit);
    } else if (fully && failed->tag) {
        refusal_add_text(refusal, "tag", failed->tag);
    }
}

bool condition_failed(const struct scene *scene, const struct inquest *inquest,
                      enum disclosure most) {
    if (inquest->broken) return false;
    enum disclosure disclosure = scene->trusted ? DISCLOSE_ALL : MAX(most, inquest->disclosure);
    if (scene->terse || disclosure == DISCLOSE_NOTHING)
        return deny(scene, REASON_CONDITION_FAILED, "That cannot be done now.");
    if (disclosure == DISCLOSE_WORDS)
        deny(scene, REASON_CONDITION_FAILED, "%s%s cannot be done now.",
             inquest->verb ? inquest->verb : "", inquest->verb ? ": that" : "That");
    else
        name_condition(scene, inquest, disclosure == DISCLOSE_ALL);
    text_copy(scene->refusal->reason_tag, sizeof scene->refusal->reason_tag, inquest->reason_tag);
    return false;
}

bool conditions_enforce(const struct scene *scene, condition_list conditions,
                        enum disclosure most) {
    struct inquest inquest = {.enforcing = true};
    struct scene deciding = *scene;
    deciding.deciding = true;
    return conditions_pass(&deciding, conditions, &inquest) ||
           condition_failed(scene, &inquest, most);
}
