#include "world/press.h"

#include "base/text.h"
#include "world/character.h"
#include "world/facts.h"
#include "world/objects.h"
#include "world/scripts.h"
#include "world/uses.h"

static const char *name_of(const struct press *press) {
    return press->scene.object->placed->name;
}

static bool object_is_here(struct press *press) {
    if (press->scene.object && object_here(press->scene.object)) return true;
    return deny(&press->scene, REASON_NO_OBJECT, "There is no object '%s' in this room.",
                press->object_id);
}

static bool player_is_idle(struct press *press) {
    const struct use *use = press->scene.player->use;
    if (!use) return true;
    deny(&press->scene, REASON_BUSY, "You are already using %s.", use->object->placed->name);
    refusal_add_text(press->scene.refusal, "object", use->object->id);
    return false;
}

static bool object_is_enabled(struct press *press) {
    return object_enabled(press->scene.object) ||
           deny(&press->scene, REASON_DISABLED, "%s is disabled.", name_of(press));
}

static bool object_is_vacant(struct press *press) {
    const struct object *object = press->scene.object;
    if (!object->uses || !object->placed->interactable->exclusive) return true;
    deny(&press->scene, REASON_OCCUPIED, "%s is using %s.", object->uses->player->name,
         name_of(press));
    refusal_add_text(press->scene.refusal, "player", object->uses->player->id);
    return false;
}

static bool option_is_offered(struct press *press) {
    const struct scene *scene = &press->scene;
    option_list options;
    if (!script_options(scene, &options)) return false;
    EACH(const struct option, option, options) {
        if (!text_equal(option->id, scene->option) || !option_in_state(option, scene->object))
            continue;
        if (!press->option) press->option = option;
        return true;
    }
    const char *state = scene->object->state;
    deny(scene, REASON_NO_OPTION, "%s has no option '%s'%s%s.", name_of(press), scene->option,
         state ? " while it is " : "", state ? state : "");
    if (state) refusal_add_text(scene->refusal, "state", state);
    return false;
}

static bool side_is_right(struct press *press) {
    text_list sides = press->option->sides;
    const char *side = press->scene.side;
    if (!sides.count || (side && text_listed(sides, side))) return true;
    deny(&press->scene, REASON_WRONG_SIDE, "That is done from the %s of %s.", sides.at[0],
         name_of(press));
    if (side) refusal_add_text(press->scene.refusal, "side", side);
    refusal_add_text(press->scene.refusal, "needed", sides.at[0]);
    return false;
}

bool within_reach(const struct scene *scene, const char *name, double distance_m, double limit_m) {
    if (distance_m <= limit_m + 1e-9) return true;
    deny(scene, REASON_OUT_OF_REACH, "%s is %.2f m away; the limit is %.2f m.", name, distance_m,
         limit_m);
    refusal_add_number(scene->refusal, "distance_m", distance_m);
    refusal_add_number(scene->refusal, "limit_m", limit_m);
    return false;
}

static bool object_is_in_reach(struct press *press) {
    const struct interactor *interactor = &press->interactor;
    double tolerance_m = press->purpose == PURPOSE_PRESS ? interactor->reach_tolerance_m : 0;
    return within_reach(&press->scene, name_of(press),
                        reach_to(press->scene.player, interactor, &press->scene.object->body),
                        interactor->reach_m + tolerance_m);
}

static bool player_is_facing(struct press *press) {
    const struct scene *scene = &press->scene;
    double own_deg = scene->object->placed->interactable->facing_deg;
    double limit_deg = (own_deg > 0 ? own_deg : press->interactor.facing_deg) / 2;
    if (limit_deg >= 180) return true;
    double angle_deg = body_turn_deg(&scene->object->body, scene->player->pos, scene->player->look);
    if (angle_deg <= limit_deg + 1e-9) return true;
    deny(scene, REASON_NOT_FACING, "%s is %.0f° from where you look; the limit is %.0f°.",
         name_of(press), angle_deg, limit_deg);
    refusal_add_number(scene->refusal, "angle_deg", angle_deg);
    refusal_add_number(scene->refusal, "limit_deg", limit_deg);
    return false;
}

static bool tags_are(const struct scene *scene, text_list tags, bool wanted) {
    EACH(const char *const, tag, tags) {
        if (player_has_tag(scene, *tag) == wanted) continue;
        if (wanted)
            deny(scene, REASON_MISSING_TAG, "That needs the tag %s.", *tag);
        else
            deny(scene, REASON_BLOCKED_TAG, "That cannot be done with the tag %s.", *tag);
        refusal_add_text(scene->refusal, "tag", *tag);
        return false;
    }
    return true;
}

bool lacks_tags(const struct scene *scene, text_list blocked) {
    return tags_are(scene, blocked, false);
}

static bool has_required_tags(struct press *press) {
    const struct scene *scene = &press->scene;
    return tags_are(scene, press->interactor.required_tags, true) &&
           tags_are(scene, scene->object->placed->interactable->required_tags, true) &&
           tags_are(scene, press->option->required_tags, true);
}

static bool lacks_blocked_tags(struct press *press) {
    const struct scene *scene = &press->scene;
    return lacks_tags(scene, press->interactor.blocked_tags) &&
           lacks_tags(scene, scene->object->placed->interactable->blocked_tags) &&
           lacks_tags(scene, press->option->blocked_tags);
}

bool out_of_sight(const struct scene *scene, const char *name, const struct obstacle *obstacle) {
    const struct object *object = obstacle->object;
    deny(scene, REASON_NO_SIGHT, "%s is hidden by %s.", name,
         object ? object->placed->name : "a wall");
    if (object) refusal_add_text(scene->refusal, "blocked_by", object->id);
    return false;
}

static bool object_is_in_sight(struct press *press) {
    const struct scene *scene = &press->scene;
    const struct player *player = scene->player;
    enum sight sight = press->interactor.sight;
    if (sight == SIGHT_NONE) return true;
    bool by_camera = sight == SIGHT_VIEW && press->purpose == PURPOSE_PROMPT && player->has_camera;
    struct obstacle obstacle;
    return (object_in_sight(scene->world, scene->object, eye_of(player, &press->interactor),
                            &obstacle) &&
            (!by_camera ||
             object_in_sight(scene->world, scene->object, player->camera, &obstacle))) ||
           out_of_sight(scene, name_of(press), &obstacle);
}

enum { CONDITION_LISTS = 4, FIRST_USABLE_LIST = 2 };

/* Asks the lists from `first` up to `end`, until one fails or, with `failing`, to the last.
 * Conditions are numbered across all four, and those past the 63rd share a bit. */
static bool ask(struct press *press, size_t first, size_t end, uint64_t *failing) {
    const struct interactable *interactable = press->scene.object->placed->interactable;
    condition_list lists[CONDITION_LISTS] = {interactable->visible, press->option->visible,
                                             interactable->usable, press->option->usable};
    size_t number = 0;
    for (size_t list = 0; list < end; number += lists[list++].count) {
        for (size_t i = 0; list >= first && i < lists[list].count; i++) {
            uint64_t bit = (uint64_t)1 << MIN(number + i, 63);
            if (press->waived_conditions & bit ||
                condition_passes(&press->scene, &lists[list].at[i], &press->inquest))
                continue;
            if (!failing)
                return condition_failed(&press->scene, &press->inquest,
                                        list < FIRST_USABLE_LIST ? DISCLOSE_NOTHING : DISCLOSE_ALL);
            *failing |= bit;
            press->inquest.broken = false;
        }
    }
    return true;
}

uint64_t press_failing_conditions(struct press *press) {
    uint64_t failing = 0;
    ask(press, 0, CONDITION_LISTS, &failing);
    return failing;
}

static bool option_is_visible(struct press *press) {
    return ask(press, 0, FIRST_USABLE_LIST, NULL);
}

static bool option_is_usable(struct press *press) {
    return ask(press, FIRST_USABLE_LIST, CONDITION_LISTS, NULL);
}

static bool input_is_right(struct press *press) {
    const char *needed = input_names[press->option->input];
    if (press->input == press->option->input) return true;
    deny(&press->scene, REASON_WRONG_INPUT, "That is on the input '%s'.", needed);
    refusal_add_text(press->scene.refusal, "input", input_names[press->input]);
    refusal_add_text(press->scene.refusal, "needed", needed);
    return false;
}

bool cooled_down(const struct scene *scene, const char *name, int64_t left_ms) {
    if (!left_ms) return true;
    deny(scene, REASON_COOLDOWN, "%s is ready again in %lld ms.", name, (long long)left_ms);
    refusal_add_number(scene->refusal, "remaining_ms", (double)left_ms);
    return false;
}

static bool option_has_cooled(struct press *press) {
    const struct scene *scene = &press->scene;
    return cooled_down(scene, name_of(press),
                       cooldown_left_ms(scene->world, scene->object->facts, press->option->id));
}

static bool actions_fit(struct press *press) {
    return use_rehearse(press);
}

static bool (*const checks_in_order[CHECK_COUNT])(struct press *press) = {
    [CHECK_OBJECT] = object_is_here,           [CHECK_IDLE] = player_is_idle,
    [CHECK_ENABLED] = object_is_enabled,       [CHECK_VACANT] = object_is_vacant,
    [CHECK_OPTION] = option_is_offered,        [CHECK_SIDE] = side_is_right,
    [CHECK_REACH] = object_is_in_reach,        [CHECK_FACING] = player_is_facing,
    [CHECK_REQUIRED_TAGS] = has_required_tags, [CHECK_BLOCKED_TAGS] = lacks_blocked_tags,
    [CHECK_SIGHT] = object_is_in_sight,        [CHECK_VISIBLE] = option_is_visible,
    [CHECK_USABLE] = option_is_usable,         [CHECK_INPUT] = input_is_right,
    [CHECK_COOLDOWN] = option_has_cooled,      [CHECK_FITS] = actions_fit,
};

bool press_passes(struct press *press, unsigned checks) {
    for (; checks; checks &= checks - 1)
        if (!checks_in_order[__builtin_ctz(checks)](press)) return false;
    return true;
}

unsigned checks_for(enum validation validation) {
    unsigned checks = CHECK(CHECK_COUNT) - 1;
    if (validation != VALIDATION_FULL)
        checks &=
            ~(CHECK(CHECK_SIDE) | CHECK(CHECK_REACH) | CHECK(CHECK_FACING) | CHECK(CHECK_SIGHT));
    if (validation == VALIDATION_OFF)
        checks &= ~(CHECK(CHECK_REQUIRED_TAGS) | CHECK(CHECK_BLOCKED_TAGS) | CHECK(CHECK_VISIBLE) |
                    CHECK(CHECK_USABLE));
    return checks;
}

struct press press_begin(const struct scene *scene, enum purpose purpose) {
    struct press press = {*scene, purpose, interactor_of(scene->world, scene->player)};
    press.inquest.enforcing = purpose == PURPOSE_PRESS;
    return press;
}

void press_set_object(struct press *press, struct object *object) {
    press->scene.object = object;
    press->scene.option = NULL;
    press->side = object ? side_at(object, press->scene.player->pos) : NULL;
    press->scene.side = press->side ? press->side->id : NULL;
}

void press_set_option(struct press *press, const struct option *option) {
    press->option = option;
    press->scene.option = option->id;
    press->input = option->input;
    press->inquest.broken = false;
    press->inquest.client_count = 0;
}

bool press_variant(struct press *press, size_t *variant) {
    for (*variant = 1; *variant <= press->option->variants.count; ++*variant) {
        struct inquest when = {0};
        if (conditions_pass(&press->scene, press->option->variants.at[*variant - 1].when, &when))
            return true;
        if (when.broken) return false;
    }
    *variant = 0;
    return true;
}
