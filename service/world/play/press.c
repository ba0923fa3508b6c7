/* The checks on a press. Prompts, presses, running uses and explanations all run these same ones,
 * so they cannot disagree. */
#include "world/play/play.h"

static const char *name_of(const struct press *press) {
    return press->own ? press->option->id : object_name(press->context.object);
}

static const struct interactable *interactable_at(const struct press *press) {
    return interactable_of(press->context.world, press->context.object);
}

static bool object_is_present(struct press *press) {
    const struct object *object = press->context.object;
    if (object && object_is_here(&object->now) && object->bearer != press->context.player)
        return true;
    return context_refuse(&press->context, REASON_NO_OBJECT,
                          "There is no object '%s' in this room.", press->object_id);
}

bool press_is_idle(const struct context *context) {
    const struct use *use = context->player->use;
    if (!use) return true;
    if (!use->object)
        return context_refuse(context, REASON_BUSY, "You are already doing something.");
    context_refuse(context, REASON_BUSY, "You are already using %s.", object_name(use->object));
    refusal_add_text(context->refusal, "object", use->object->id);
    return false;
}

static bool player_is_idle(struct press *press) {
    return press_is_idle(&press->context);
}

static bool object_is_not_disabled(struct press *press) {
    return object_is_enabled(&press->context.object->now) ||
           context_refuse(&press->context, REASON_DISABLED, "%s is disabled.", name_of(press));
}

/* A trade occupies nobody, or an unwanted one could keep a player from being revived. */
static bool object_is_vacant(struct press *press) {
    const struct object *object = press->context.object;
    const struct use *use = object->uses;
    while (use && use->now.option->trade) use = use->next;
    if (!use || !object->now.placed->interactable->exclusive) return true;
    context_refuse(&press->context, REASON_OCCUPIED, "%s is using %s.", use->player->name,
                   name_of(press));
    refusal_add_text(press->context.refusal, "player", use->player->id);
    return false;
}

static bool option_exists(struct press *press) {
    const struct context *context = &press->context;
    option_list options;
    if (!script_options(context, &options)) return false;
    EACH(const struct option, option, options) {
        if (!text_equal(option->id, context->option) || !object_offers(context->object, option))
            continue;
        if (!press->option) press->option = option;
        press->context.opened = &press->option->container.store;
        return true;
    }
    if (press->own)
        return context_refuse(context, REASON_NO_OPTION, "You have no option '%s' of your own.",
                              context->option);
    const char *state = context->object->now.state;
    context_refuse(context, REASON_NO_OPTION, "%s has no option '%s'%s%s.", name_of(press),
                   context->option, state ? " while it is " : "", state ? state : "");
    if (state) refusal_add_text(context->refusal, "state", state);
    return false;
}

static bool params_are_right(struct press *press) {
    const struct ask *ask = &press->option->ask;
    return (!press->context.params && !ask->questions.count) ||
           asking_check(&press->context, ask, press->with_geometry);
}

static bool side_is_right(struct press *press) {
    text_list sides = press->option->sides;
    const char *side = press->context.side;
    if (!sides.count || (side && text_listed(sides, side))) return true;
    context_refuse(&press->context, REASON_WRONG_SIDE, "That is done from the %s of %s.",
                   sides.at[0], name_of(press));
    if (side) refusal_add_text(press->context.refusal, "side", side);
    refusal_add_text(press->context.refusal, "needed", sides.at[0]);
    return false;
}

bool press_within_reach(const struct context *context, const char *name, double distance_m,
                        double limit_m) {
    if (distance_m <= limit_m + 1e-9) return true;
    context_refuse(context, REASON_OUT_OF_REACH, "%s is %.2f m away; the limit is %.2f m.", name,
                   distance_m, limit_m);
    refusal_add_number(context->refusal, "distance_m", distance_m);
    refusal_add_number(context->refusal, "limit_m", limit_m);
    return false;
}

static bool object_is_in_reach(struct press *press) {
    const struct interactor *interactor = &press->interactor;
    double tolerance_m = press->purpose == PURPOSE_PRESS ? interactor->reach_tolerance_m : 0;
    return press_within_reach(
        &press->context, name_of(press),
        reach_to(press->context.player->now.pos, interactor, &press->context.object->now.body),
        interactor->reach_m + tolerance_m);
}

static bool player_is_facing(struct press *press) {
    const struct context *context = &press->context;
    double own_deg = context->object->now.placed->interactable->facing_deg;
    double limit_deg = (own_deg > 0 ? own_deg : press->interactor.facing_deg) / 2;
    if (limit_deg >= 180) return true;
    double angle_deg = body_turn_deg(&context->object->now.body, context->player->now.pos,
                                     context->player->now.look);
    if (angle_deg <= limit_deg + 1e-9) return true;
    context_refuse(context, REASON_NOT_FACING,
                   "%s is %.0f° from where you look; the limit is %.0f°.", name_of(press),
                   angle_deg, limit_deg);
    refusal_add_number(context->refusal, "angle_deg", angle_deg);
    refusal_add_number(context->refusal, "limit_deg", limit_deg);
    return false;
}

static bool tags_are(const struct context *context, text_list tags, bool wanted) {
    EACH(const char *const, tag, tags) {
        if (context_player_has_tag(context, *tag) == wanted) continue;
        if (wanted)
            context_refuse(context, REASON_MISSING_TAG, "That needs the tag %s.", *tag);
        else
            context_refuse(context, REASON_BLOCKED_TAG, "That cannot be done with the tag %s.",
                           *tag);
        refusal_add_text(context->refusal, "tag", *tag);
        return false;
    }
    return true;
}

bool press_lacks_tags(const struct context *context, text_list blocked) {
    return tags_are(context, blocked, false);
}

static bool has_required_tags(struct press *press) {
    const struct context *context = &press->context;
    return tags_are(context, press->interactor.required_tags, true) &&
           tags_are(context, interactable_at(press)->required_tags, true) &&
           tags_are(context, press->option->required_tags, true);
}

static bool lacks_blocked_tags(struct press *press) {
    const struct context *context = &press->context;
    return press_lacks_tags(context, press->interactor.blocked_tags) &&
           press_lacks_tags(context, interactable_at(press)->blocked_tags) &&
           press_lacks_tags(context, press->option->blocked_tags);
}

bool press_refuse_unseen(const struct context *context, const char *name,
                         const struct obstacle *obstacle) {
    const struct object *object = obstacle->object;
    context_refuse(context, REASON_NO_SIGHT, "%s is hidden by %s.", name,
                   object ? object->now.placed->name : "a wall");
    if (object) refusal_add_text(context->refusal, "blocked_by", object->id);
    return false;
}

static bool object_is_in_sight(struct press *press) {
    const struct context *context = &press->context;
    const struct player *player = context->player;
    enum sight sight = press->interactor.sight;
    if (sight == SIGHT_NONE) return true;
    bool by_camera = sight == SIGHT_VIEW && press->purpose == PURPOSE_PROMPT && player->has_camera;
    struct obstacle obstacle;
    return (reach_sees_object(context->world, context->object,
                              reach_eye(player->now.pos, &press->interactor), &obstacle) &&
            (!by_camera ||
             reach_sees_object(context->world, context->object, player->camera, &obstacle))) ||
           press_refuse_unseen(context, name_of(press), &obstacle);
}

enum { CONDITION_LISTS = 4, FIRST_USABLE_LIST = 2 };

/* Evaluates the lists from `first` up to `end`, until one fails or, with `failing`, to the last.
 * Conditions are numbered across all four, and those past the 63rd share a bit. */
static bool evaluate_lists(struct press *press, size_t first, size_t end, uint64_t *failing) {
    const struct interactable *interactable = interactable_at(press);
    condition_list lists[CONDITION_LISTS] = {interactable->visible, press->option->visible,
                                             interactable->usable, press->option->usable};
    size_t number = 0;
    for (size_t list = 0; list < end; number += lists[list++].count) {
        for (size_t i = 0; list >= first && i < lists[list].count; i++) {
            uint64_t bit = (uint64_t)1 << MIN(number + i, 63);
            if (press->waived_conditions & bit ||
                condition_passes(&press->context, &lists[list].at[i], &press->evaluation))
                continue;
            if (!failing)
                return conditions_refuse(&press->context, &press->evaluation,
                                         list < FIRST_USABLE_LIST ? DISCLOSE_NOTHING
                                                                  : DISCLOSE_ALL);
            *failing |= bit;
            press->evaluation.content_fault = false;
        }
    }
    return true;
}

uint64_t press_failing_conditions(struct press *press) {
    uint64_t failing = 0;
    evaluate_lists(press, 0, CONDITION_LISTS, &failing);
    return failing;
}

static bool option_is_visible(struct press *press) {
    bool visible = evaluate_lists(press, 0, FIRST_USABLE_LIST, NULL);
    press->evaluation.client_visible_count = press->evaluation.client_count;
    return visible;
}

static bool option_is_usable(struct press *press) {
    return evaluate_lists(press, FIRST_USABLE_LIST, CONDITION_LISTS, NULL);
}

static bool input_is_right(struct press *press) {
    const char *needed = input_names[press->option->input];
    if (press->input == press->option->input) return true;
    context_refuse(&press->context, REASON_WRONG_INPUT, "That is on the input '%s'.", needed);
    refusal_add_text(press->context.refusal, "input", input_names[press->input]);
    refusal_add_text(press->context.refusal, "needed", needed);
    return false;
}

bool press_cooled_down(const struct context *context, const char *name, int64_t left_ms) {
    if (!left_ms) return true;
    context_refuse(context, REASON_COOLDOWN, "%s is ready again in %lld ms.", name,
                   (long long)left_ms);
    refusal_add_number(context->refusal, "remaining_ms", (double)left_ms);
    return false;
}

static bool cooldown_is_over(struct press *press) {
    const struct context *context = &press->context;
    struct cooldown_ref cooldown = option_cooldown(context, press->option);
    return press_cooled_down(
        context, name_of(press),
        cooldown_left_ms(context->world, *facts_of(cooldown.owner), cooldown.name));
}

static bool actions_fit(struct press *press) {
    return option_dry_run(&press->context, press->option);
}

static bool (*const checks_in_order[CHECK_COUNT])(struct press *press) = {
    [CHECK_OBJECT] = object_is_present,
    [CHECK_IDLE] = player_is_idle,
    [CHECK_ENABLED] = object_is_not_disabled,
    [CHECK_VACANT] = object_is_vacant,
    [CHECK_OPTION] = option_exists,
    [CHECK_PARAMS] = params_are_right,
    [CHECK_SIDE] = side_is_right,
    [CHECK_REACH] = object_is_in_reach,
    [CHECK_FACING] = player_is_facing,
    [CHECK_REQUIRED_TAGS] = has_required_tags,
    [CHECK_BLOCKED_TAGS] = lacks_blocked_tags,
    [CHECK_SIGHT] = object_is_in_sight,
    [CHECK_VISIBLE] = option_is_visible,
    [CHECK_USABLE] = option_is_usable,
    [CHECK_INPUT] = input_is_right,
    [CHECK_COOLDOWN] = cooldown_is_over,
    [CHECK_FITS] = actions_fit,
};

static const unsigned OF_AN_OBJECT = CHECK_BIT(CHECK_OBJECT) | CHECK_BIT(CHECK_ENABLED) |
                                     CHECK_BIT(CHECK_VACANT) | CHECK_BIT(CHECK_SIDE) |
                                     CHECK_BIT(CHECK_REACH) | CHECK_BIT(CHECK_FACING) |
                                     CHECK_BIT(CHECK_SIGHT);

bool press_passes(struct press *press, unsigned checks) {
    if (press->own) checks &= ~OF_AN_OBJECT;
    for (; checks; checks &= checks - 1)
        if (!checks_in_order[__builtin_ctz(checks)](press)) return false;
    return true;
}

unsigned press_checks_for(enum validation validation) {
    unsigned checks = CHECK_BIT(CHECK_COUNT) - 1;
    if (validation != VALIDATION_FULL)
        checks &= ~(CHECK_BIT(CHECK_SIDE) | CHECK_BIT(CHECK_REACH) | CHECK_BIT(CHECK_FACING) |
                    CHECK_BIT(CHECK_SIGHT));
    if (validation == VALIDATION_OFF)
        checks &= ~(CHECK_BIT(CHECK_REQUIRED_TAGS) | CHECK_BIT(CHECK_BLOCKED_TAGS) |
                    CHECK_BIT(CHECK_VISIBLE) | CHECK_BIT(CHECK_USABLE));
    return checks;
}

struct press press_begin(const struct context *context, enum purpose purpose) {
    struct press press = {*context, purpose, character_interactor(context->world, context->player)};
    press.evaluation.enforcing = purpose == PURPOSE_PRESS;
    return press;
}

void press_set_object(struct press *press, struct object *object) {
    press->context.object = object;
    press->context.target = object ? object->bearer : NULL;
    press->context.option = NULL;
    press->side = object ? reach_side_at(object, press->context.player->now.pos) : NULL;
    press->context.side = press->side ? press->side->id : NULL;
}

void press_set_option(struct press *press, const struct option *option) {
    press->option = option;
    press->context.option = option->id;
    press->context.opened = &option->container.store;
    if (press->context.for_row) press->context.params = option->ask.for_rows;
    press->input = option->input;
    press->evaluation.content_fault = false;
    press->evaluation.client_count = press->evaluation.client_visible_count = 0;
}
