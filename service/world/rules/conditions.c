/* Evaluating conditions, and saying which one failed without giving secrets away. */
#include "world/rules/items/items.h"

#include <assert.h>

/* UNSURE is for what the server does not answer. It passes, and so does its negation.
 * A question about a player or object that is not there is answered NO. */
enum verdict { NO, YES, UNSURE };

static enum verdict evaluate(const struct context *context, const struct condition *condition,
                             struct evaluation *evaluation);

static enum verdict measure(struct evaluation *evaluation, bool passes, double value,
                            double limit) {
    evaluation->measured = true;
    evaluation->value = value;
    evaluation->limit = limit;
    return passes ? YES : NO;
}

static enum verdict has_tag(const struct context *context, const struct condition *condition,
                            struct evaluation *evaluation) {
    (void)evaluation;
    return context->player && context_player_has_tag(context, condition->tag) ? YES : NO;
}

/* For working out a condition's values and places. What they miss is then no fault of the content.
 */
static struct context context_for_asking(const struct context *context) {
    struct context asking = *context;
    asking.from_request = true;
    return asking;
}

/* For one of those that was refused. Only a value that makes no sense stops the whole list. */
static enum verdict unanswered(const struct context *context, struct evaluation *evaluation) {
    enum reason reason = context->refusal->reason;
    evaluation->content_fault = reason == REASON_BAD_VALUE || reason == REASON_CONTENT_ERROR;
    evaluation->measured = false;
    return NO;
}

static enum verdict has_item(const struct context *context, const struct condition *condition,
                             struct evaluation *evaluation) {
    struct context asking = context_for_asking(context);
    int needed;
    double count;
    if (!value_count(&asking, &condition->count, &needed) ||
        !stacks_total(&asking, &condition->in, &condition->filter, false, &count))
        return unanswered(context, evaluation);
    return measure(evaluation, count >= needed, count, needed);
}

/* Those that the condition leaves out let every number pass. */
struct bounds {
    double below, at_least;
    struct scalar equals;
};

static bool find_bounds(const struct context *context, const struct condition *condition,
                        struct bounds *bounds) {
    *bounds = (struct bounds){INFINITY, -INFINITY};
    return (!condition->has_below || value_number(context, &condition->below, &bounds->below)) &&
           (!condition->has_at_least ||
            value_number(context, &condition->at_least, &bounds->at_least)) &&
           (!condition->has_equals || value_compute(context, &condition->equals, &bounds->equals));
}

static enum verdict within_bounds(const struct context *context, const struct condition *condition,
                                  const struct bounds *bounds, struct scalar value,
                                  struct evaluation *evaluation) {
    if (value.text && (condition->has_below || condition->has_at_least)) {
        value_refuse_text(context, condition->quantity.name);
        return unanswered(context, evaluation);
    }
    bool holds = true;
    if (condition->has_below)
        holds = measure(evaluation, value.number < bounds->below, value.number, bounds->below);
    if (holds && condition->has_at_least)
        holds =
            measure(evaluation, value.number >= bounds->at_least, value.number, bounds->at_least);
    if (holds && condition->has_equals) {
        holds = measure(evaluation, scalars_equal(value, bounds->equals), value.number,
                        bounds->equals.number);
        evaluation->measured = !value.text && !bounds->equals.text;
    }
    return holds ? YES : NO;
}

/* Of several instances that it may mean, any will do. */
static enum verdict compare_items(const struct context *context, const struct condition *condition,
                                  const struct bounds *bounds, struct evaluation *evaluation) {
    const char *name = condition->quantity.name;
    instance_vec found = {0};
    enum verdict verdict = item_var_candidates(context, &condition->quantity, &found)
                               ? NO
                               : unanswered(context, evaluation);
    for (size_t i = 0; i < found.count && verdict == NO && !evaluation->content_fault; i++) {
        verdict = within_bounds(context, condition, bounds,
                                item_var_read(context, found.at[i], name), evaluation);
        if (!item_var_is_shown(found.at[i], name)) evaluation->disclosure = DISCLOSE_TYPE;
    }
    VEC_FREE(found);
    return verdict;
}

static enum verdict compare(const struct context *context, const struct condition *condition,
                            struct evaluation *evaluation) {
    struct context asking = context_for_asking(context);
    struct bounds bounds;
    struct quantity_ref ref;
    if (!find_bounds(&asking, condition, &bounds)) return unanswered(context, evaluation);
    if (condition->quantity.kind == QUANTITY_ITEM_VAR)
        return compare_items(&asking, condition, &bounds, evaluation);
    if (!quantity_find(&asking, &condition->quantity, &ref)) return NO;
    if (ref.owner->kind == ENTITY_STORE && !ref.shown) evaluation->disclosure = DISCLOSE_TYPE;
    /* One that has no value is as much an empty text as it is 0. */
    if (ref.unset && text_equal(bounds.equals.text, "")) bounds.equals.text = NULL;
    return within_bounds(context, condition, &bounds, (struct scalar){ref.value, ref.text},
                         evaluation);
}

static enum verdict state(const struct context *context, const struct condition *condition,
                          struct evaluation *evaluation) {
    (void)evaluation;
    const struct object *object = read_object(context, condition->object);
    return object && text_equal(object->now.state, condition->state) ? YES : NO;
}

static enum verdict distance(const struct context *context, const struct condition *condition,
                             struct evaluation *evaluation) {
    const struct object *object = read_object(context, condition->object);
    if (!object || !context->player) return NO;

    struct context asking = context_for_asking(context);
    double max_m;
    if (!value_number(&asking, &condition->max_m, &max_m)) return unanswered(context, evaluation);

    struct interactor interactor = character_interactor(context->world, context->player);
    double distance_m = reach_to(read_position(context), &interactor, &object->now.body);
    return measure(evaluation, distance_m <= max_m + 1e-9, distance_m, max_m);
}

static enum verdict sight(const struct context *context, const struct condition *condition,
                          struct evaluation *evaluation) {
    (void)evaluation;
    const struct object *object = read_object(context, condition->object);
    if (!object || !context->player) return NO;

    double height_m = condition->has_from_height
                          ? condition->from_height_m
                          : character_interactor(context->world, context->player).eye_height_m;
    struct line line = {vec3_raised(read_position(context), height_m), reach_anchor(object),
                        .toward = object};
    if (condition->has_to_height)
        line.to = vec3_raised(object->now.body.frame.pos, condition->to_height_m);
    return read_sight(context, &line) ? YES : NO;
}

static enum verdict any(const struct context *context, const struct condition *condition,
                        struct evaluation *evaluation) {
    size_t unsure = 0, client_count = evaluation->client_count;
    EACH(const struct condition, part, condition->of) {
        enum verdict verdict = evaluate(context, part, evaluation);
        if (verdict == YES || evaluation->content_fault) return verdict;
        unsure += verdict == UNSURE;
    }
    /* A row can ask the game for all of some conditions, but not for one of them. */
    if (unsure > 1) evaluation->client_count = client_count;
    return unsure ? UNSURE : NO;
}

static enum verdict all(const struct context *context, const struct condition *condition,
                        struct evaluation *evaluation) {
    enum verdict whole = YES;
    EACH(const struct condition, part, condition->of) {
        enum verdict verdict = evaluate(context, part, evaluation);
        if (verdict == NO) return NO;
        if (verdict == UNSURE) whole = UNSURE;
    }
    return whole;
}

static enum verdict client(const struct context *context, const struct condition *condition,
                           struct evaluation *evaluation) {
    (void)context;
    if (evaluation->client_count < CLIENT_CONDITIONS_MAX)
        evaluation->client[evaluation->client_count++] = condition->name;
    return UNSURE;
}

static enum verdict script(const struct context *context, const struct condition *condition,
                           struct evaluation *evaluation) {
    bool passed = false;
    evaluation->content_fault = !script_run_condition(context, &condition->script, &passed,
                                                      &evaluation->reason_tag, &evaluation->verb);
    return passed ? YES : NO;
}

typedef enum verdict evaluator(const struct context *context, const struct condition *condition,
                               struct evaluation *evaluation);

static evaluator *const evaluators[] = {
    [CONDITION_HAS_TAG] = has_tag, [CONDITION_HAS_ITEM] = has_item, [CONDITION_COMPARE] = compare,
    [CONDITION_STATE] = state,     [CONDITION_DISTANCE] = distance, [CONDITION_SIGHT] = sight,
    [CONDITION_ANY] = any,         [CONDITION_ALL] = all,           [CONDITION_CLIENT] = client,
    [CONDITION_SCRIPT] = script,
};
_Static_assert(COUNT_OF(evaluators) == CONDITION_TYPE_COUNT, "Each condition needs a row.");

static void negate_client_conditions(const struct context *context, struct evaluation *evaluation,
                                     size_t first) {
    if (evaluation->client_count != first + 1) {
        evaluation->client_count = first;
        return;
    }
    const char *name = evaluation->client[first];
    evaluation->client[first] =
        name[0] == '!' ? name + 1 : arena_format(&context->world->scratch, "!%s", name);
}

/* A variable that must equal a number is a code, as on a keypad. A bound that is worked out may
 * come from a secret variable. */
static enum disclosure disclosure_of(const struct condition *condition) {
    if (condition->secret) return DISCLOSE_WORDS;
    bool code = condition->has_equals && condition->quantity.kind != QUANTITY_ATTRIBUTE;
    bool computed = condition->count.formula || condition->below.formula ||
                    condition->at_least.formula || condition->equals.formula ||
                    condition->max_m.formula;
    bool unseen = condition->type == CONDITION_HAS_ITEM &&
                  stacks_may_be_secret(&condition->in, &condition->filter);
    return code || computed || unseen || condition->who != WHO_USER ? DISCLOSE_TYPE : DISCLOSE_ALL;
}

static enum verdict ask_about(const struct context *context, struct player *player,
                              const struct condition *condition, struct evaluation *evaluation) {
    struct context theirs = context_about(context, player);
    return player ? evaluators[condition->type](&theirs, condition, evaluation) : NO;
}

static enum verdict ask_about_whom(const struct context *context, const struct condition *condition,
                                   struct evaluation *evaluation) {
    if (condition->who == WHO_USER)
        return evaluators[condition->type](context, condition, evaluation);
    if (condition->who == WHO_TARGET)
        return ask_about(context, context->target, condition, evaluation);
    enum verdict whole = context->room ? YES : NO;
    struct player *player;
    for (size_t i = 0; whole != NO && (player = read_room_player(context, i)); i++) {
        enum verdict verdict = ask_about(context, player, condition, evaluation);
        if (verdict != YES) whole = verdict;
    }
    return whole;
}

static enum verdict ask_for_row(const struct context *context, const struct condition *condition,
                                struct evaluation *evaluation) {
    struct journal *journal = &context->world->journal;
    bool outer = journal->unanswered;
    journal->unanswered = false;
    enum verdict verdict = ask_about_whom(context, condition, evaluation);
    if (journal->unanswered) {
        evaluation->unanswered = true;
        evaluation->content_fault = false;
        verdict = UNSURE;
    }
    journal->unanswered |= outer;
    return verdict;
}

/* A failure keeps the words of the outermost condition that has some. */
static enum verdict evaluate(const struct context *context, const struct condition *condition,
                             struct evaluation *evaluation) {
    if (evaluation->enforcing && !condition->validate) return UNSURE;
    size_t client_count = evaluation->client_count;
    evaluation->measured = false;
    evaluation->failed = NULL;
    evaluation->disclosure = DISCLOSE_ALL;
    enum verdict verdict = context->for_row && context->params && !condition->of.count
                               ? ask_for_row(context, condition, evaluation)
                               : ask_about_whom(context, condition, evaluation);
    evaluation->disclosure = MAX(evaluation->disclosure, disclosure_of(condition));
    if (evaluation->content_fault) return NO;
    if (verdict == UNSURE) {
        if (condition->negated) negate_client_conditions(context, evaluation, client_count);
    } else {
        evaluation->client_count = client_count;
        if (condition->negated) verdict = verdict == YES ? NO : YES;
    }
    if (verdict != NO) {
        evaluation->reason_tag = evaluation->verb = NULL;
        return verdict;
    }
    /* An `all` is named by the part that failed, but no part is asked about an absent player. */
    if (condition->type != CONDITION_ALL || condition->negated || !evaluation->failed)
        evaluation->failed = condition;
    if (condition->type == CONDITION_ANY) evaluation->measured = false;
    /* The words of a part would tell which part failed. */
    if (condition->secret && condition->of.count) evaluation->reason_tag = evaluation->verb = NULL;
    bool scripted = condition->type == CONDITION_SCRIPT;
    if (condition->reason_tag && !(scripted && evaluation->reason_tag))
        evaluation->reason_tag = condition->reason_tag;
    if (condition->verb && !(scripted && evaluation->verb)) evaluation->verb = condition->verb;
    return NO;
}

bool condition_passes(const struct context *context, const struct condition *condition,
                      struct evaluation *evaluation) {
    evaluation->reason_tag = evaluation->verb = NULL;
    return evaluate(context, condition, evaluation) != NO;
}

bool conditions_pass(const struct context *context, condition_list conditions,
                     struct evaluation *evaluation) {
    EACH(const struct condition, condition, conditions)
        if (!condition_passes(context, condition, evaluation)) return false;
    return true;
}

static const char *subject_of(const struct condition *condition) {
    if (condition->filter.item) return condition->filter.item->definition.id;
    if (condition->filter.tag) return condition->filter.tag;
    if (condition->tag) return condition->tag;
    if (condition->quantity.name) return condition->quantity.name;
    if (condition->state) return condition->state;
    return condition->script.script ? condition->script.script->definition.id : condition->object;
}

static void name_condition(const struct context *context, const struct evaluation *evaluation,
                           bool fully) {
    const struct condition *failed = evaluation->failed;
    assert(failed);
    const char *subject = fully ? subject_of(failed) : NULL, *verb = evaluation->verb;
    char numbers[80] = "";
    if (fully && evaluation->measured)
        text_format(numbers, sizeof numbers, " (%g against %g)", evaluation->value,
                    evaluation->limit);
    context_refuse(context, REASON_CONDITION_FAILED, "%s%s condition '%s%s%s%s' does not hold%s.",
                   verb ? verb : "", verb ? ": the" : "The", failed->negated ? "not " : "",
                   condition_type_name(failed->type), subject ? " " : "", subject ? subject : "",
                   numbers);

    struct refusal *refusal = context->refusal;
    refusal_add_text(refusal, "condition", condition_type_name(failed->type));
    if (numbers[0]) {
        refusal_add_number(refusal, "value", evaluation->value);
        refusal_add_number(refusal, "limit", evaluation->limit);
    } else if (fully && failed->tag) {
        refusal_add_text(refusal, "tag", failed->tag);
    }
}

bool conditions_refuse(const struct context *context, const struct evaluation *evaluation,
                       enum disclosure most) {
    if (evaluation->content_fault) return false;
    enum disclosure disclosure =
        context->trusted ? DISCLOSE_ALL : MAX(most, evaluation->disclosure);
    if (context->reason_only || disclosure == DISCLOSE_NOTHING)
        return context_refuse(context, REASON_CONDITION_FAILED, "That cannot be done now.");
    if (disclosure == DISCLOSE_WORDS)
        context_refuse(context, REASON_CONDITION_FAILED, "%s%s cannot be done now.",
                       evaluation->verb ? evaluation->verb : "",
                       evaluation->verb ? ": that" : "That");
    else
        name_condition(context, evaluation, disclosure == DISCLOSE_ALL);
    text_copy(context->refusal->reason_tag, sizeof context->refusal->reason_tag,
              evaluation->reason_tag);
    return false;
}

bool conditions_enforce(const struct context *context, condition_list conditions,
                        enum disclosure most) {
    struct evaluation evaluation = {.enforcing = true};
    struct context consumes_draws = *context;
    consumes_draws.consumes_draws = true;
    return conditions_pass(&consumes_draws, conditions, &evaluation) ||
           conditions_refuse(context, &evaluation, most);
}
