#include "world/actions.h"

#include "base/text.h"
#include "world/conditions.h"
#include "world/facts.h"
#include "world/item_actions.h"
#include "world/journal.h"
#include "world/object_actions.h"
#include "world/quantity.h"
#include "world/scripts.h"
#include "world/tell.h"
#include "world/timers.h"
#include "world/travel.h"

static bool adjust(struct scene *scene, const struct action *action) {
    struct gauge gauge;
    if (!gauge_require(scene, &action->quantity, &gauge)) return false;
    double value = without_dust(action->relative ? gauge.value + action->amount : action->amount);
    /* A variable has no limits, but a strict price must not overdraw it. */
    double min = gauge.attribute || value >= gauge.value ? gauge.min : 0;
    if (!action->strict || (value >= min && value <= gauge.max))
        return (action->relative ? gauge_add : gauge_set)(scene, &gauge, action->amount);

    double limit = value < min ? min : gauge.max;
    deny(scene, value < min ? REASON_NOT_ENOUGH : REASON_NO_ROOM,
         "That would take %s from %g to %g; the limit is %g.", gauge.name, gauge.value, value,
         limit);
    refusal_add_number(scene->refusal, "value", value);
    refusal_add_number(scene->refusal, "limit", limit);
    return false;
}

static bool apply_effect(struct scene *scene, const struct action *action) {
    const struct effect *effect = action->effect;
    int64_t until_ms = effect->duration_ms ? scene->world->now_ms + effect->duration_ms : 0;
    fact_set(scene->world, &scene->player->entity, FACT_EFFECT, effect->definition.id,
             (double)until_ms);
    return true;
}

static bool remove_effect(struct scene *scene, const struct action *action) {
    fact_unset(scene->world, &scene->player->entity, FACT_EFFECT, action->effect->definition.id);
    return true;
}

static bool cue(struct scene *scene, const struct action *action) {
    const char *object = action->object ? action->object : scene->object ? scene->object->id : NULL;
    struct event event = {.type = EVENT_CUE, .cue = {action->name, object, action->data}};
    if (action->to_room)
        notify_room(scene->world, scene->room, NULL, event);
    else
        notify_player(scene->world, scene->player, event);
    return true;
}

static bool cancel_timer(struct scene *scene, const struct action *action) {
    timer_cancel(scene->world, scene->room, TIMER_ACTIONS, action->timer);
    return true;
}

static bool script(struct scene *scene, const struct action *action) {
    return script_run(scene, &action->script, HOOK_RUN, NULL);
}

enum need { NEEDS_PLAYER = 1, NEEDS_ROOM = 2 };

static const struct action_rule {
    bool (*apply)(struct scene *scene, const struct action *action);
    unsigned needs; /* Besides what its places and quantity need. */
} rules[ACTION_TYPE_COUNT] = {
    [ACTION_SET_STATE] = {set_object_state, NEEDS_ROOM},
    [ACTION_SET_ENABLED] = {set_object_enabled, NEEDS_ROOM},
    [ACTION_GIVE] = {give_items, 0},
    [ACTION_TAKE] = {take_items, 0},
    [ACTION_MOVE_ITEMS] = {move_items, 0},
    [ACTION_SPAWN] = {spawn_object, NEEDS_ROOM},
    [ACTION_REMOVE] = {remove_object, NEEDS_ROOM},
    [ACTION_PLACE] = {place_object, NEEDS_ROOM},
    [ACTION_ADJUST] = {adjust, 0},
    [ACTION_APPLY_EFFECT] = {apply_effect, NEEDS_PLAYER},
    [ACTION_REMOVE_EFFECT] = {remove_effect, NEEDS_PLAYER},
    [ACTION_CUE] = {cue, 0},
    [ACTION_TELEPORT] = {teleport, NEEDS_PLAYER | NEEDS_ROOM},
    [ACTION_AFTER] = {timer_after, NEEDS_ROOM},
    [ACTION_CANCEL_TIMER] = {cancel_timer, NEEDS_ROOM},
    [ACTION_SCRIPT] = {script, 0},
};

static unsigned place_needs(const struct place *place) {
    if (place->type == PLACE_VOID) return 0;
    return place->type == PLACE_CARRIED || place->type == PLACE_STASH ? NEEDS_PLAYER : NEEDS_ROOM;
}

static unsigned action_needs(const struct action *action) {
    enum quantity_kind quantity = action->quantity.kind;
    /* A player who is in no room has no ground, which matters only if something overflows. */
    unsigned overflow = action->has_overflow ? place_needs(&action->overflow) & NEEDS_PLAYER : 0;
    switch (action->type) {
    case ACTION_GIVE: return place_needs(&action->to) | overflow;
    case ACTION_TAKE: return place_needs(&action->from);
    case ACTION_MOVE_ITEMS: return place_needs(&action->from) | place_needs(&action->to) | overflow;
    case ACTION_ADJUST:
        return quantity == QUANTITY_ATTRIBUTE || quantity == QUANTITY_PLAYER_VAR ? NEEDS_PLAYER
                                                                                 : NEEDS_ROOM;
    case ACTION_CUE: return action->to_room ? NEEDS_ROOM : NEEDS_PLAYER;
    default: return rules[action->type].needs;
    }
}

/* Content passes over what has nobody to act on. Whoever keeps the tally decides if that matters.
 */
static bool skip(const struct scene *scene, const struct action *action) {
    if (scene->tally) scene->tally->skipped += action->type != ACTION_CUE;
    return true;
}

/* Whether `min` wiring goes on without an action that was refused for this. Others can fill a room,
 * so that stops no such wiring. A player's own bag and purse stop only what is not a death. */
static bool is_excused(const struct scene *scene, enum reason reason) {
    return reason == REASON_ROOM_FULL || reason == REASON_LIMIT_REACHED ||
           (scene->urgency == URGENCY_DEATH &&
            (reason == REASON_NO_ROOM || reason == REASON_NOT_ENOUGH));
}

static bool try_action(struct scene *scene, const struct action *action) {
    struct mark mark = journal_mark(scene->world);
    if (rules[action->type].apply(scene, action)) return true;
    journal_roll_back(scene->world, mark);
    return false;
}

/* Or a player could keep all their loot by carrying more than a corpse holds. */
static bool try_spilling(struct scene *scene, const struct action *action) {
    if (scene->urgency != URGENCY_DEATH || scene->refusal->reason != REASON_NO_ROOM ||
        !scene->room || (action->type != ACTION_GIVE && action->type != ACTION_MOVE_ITEMS))
        return false;
    struct action spilling = *action;
    spilling.has_overflow = true;
    spilling.overflow = (struct place){.type = PLACE_GROUND, .slot = NO_SLOT};
    return try_action(scene, &spilling);
}

/* Refusing `min` wiring would undo the damage, and make whoever can cause the refusal immortal. */
static bool apply_or_leave_out(struct scene *scene, const struct action *action) {
    if (scene->unpaid && action->type == ACTION_GIVE)
        deny(scene, REASON_NOT_ENOUGH, "A price before it was not paid.");
    else if (try_action(scene, action) || try_spilling(scene, action))
        return true;
    if (!is_excused(scene, scene->refusal->reason)) return false;
    scene->unpaid |= scene->refusal->reason == REASON_NOT_ENOUGH;
    if (!scene->terse)
        fault(scene, "A `%s` in `min` wiring was left out: %s", action_type_name(action->type),
              scene->refusal->message);
    return true;
}

static bool apply(struct scene *scene, const struct action *action) {
    struct inquest when = {0};
    if (!conditions_pass(scene, action->when, &when)) return !when.broken;
    unsigned needs = action_needs(action);
    if (needs & NEEDS_PLAYER && !scene->player)
        return !scene->requested
                   ? skip(scene, action)
                   : deny(scene, REASON_BAD_REQUEST,
                          "That action needs a player: act on one, or add \"who\": \"room\".");
    if (needs & NEEDS_ROOM && !scene->room)
        return !scene->requested ||
               deny(scene, REASON_NOT_JOINED, "That action needs the player to be in a room.");
    if (scene->tally && action->only_for_target && !scene->target && !scene->object)
        scene->tally->skipped += scene->unaimed;
    else if (scene->tally)
        scene->tally->applied += action->type != ACTION_CUE && action->type != ACTION_SCRIPT;
    return scene->urgency >= URGENCY_MINIMUM ? apply_or_leave_out(scene, action)
                                             : rules[action->type].apply(scene, action);
}

/* For the one acted upon, the one acting is the target. */
static bool apply_for(struct scene *scene, struct player *player, const struct action *action) {
    struct player *user = scene->player, *target = scene->target;
    scene->player = player;
    if (player != user) scene->target = user;
    bool applied = apply(scene, action);
    scene->player = user;
    scene->target = target;
    return applied;
}

/* Where no player is aimed at, the target is the object at hand. */
static bool apply_for_target(struct scene *scene, const struct action *action) {
    if (scene->target) return apply_for(scene, scene->target, action);
    if (!scene->object || action_needs(action) & NEEDS_PLAYER) return skip(scene, action);
    return apply(scene, action);
}

static bool apply_for_room(struct scene *scene, const struct action *action) {
    struct world *world = scene->world;
    struct room *room = scene->room;
    bool had_read_position = world->read_position, applied = true;
    world->read_position = false;
    size_t outer_turn = scene->turn;
    for (size_t i = 0; applied && i < room->players.count; i++) {
        scene->turn = i;
        applied = apply_for(scene, room->players.at[i], action);
    }
    scene->turn = outer_turn;
    room->read_afar |= AFAR_PLAYERS | (world->read_position ? AFAR_POSITIONS : 0);
    world->read_position |= had_read_position;
    return applied;
}

static bool apply_for_each(struct scene *scene, const struct action *action) {
    if (action->who == WHO_USER) return apply(scene, action);
    if (action->who == WHO_TARGET) return apply_for_target(scene, action);
    return !scene->room || apply_for_room(scene, action);
}

bool actions_apply(const struct scene *outer, action_list actions) {
    if (!actions.count) return true;
    struct scene scene = *outer;
    struct journal *journal = &scene.world->journal;
    scene.spawned = NULL;
    scene.deciding = true;
    if (!scene.depth++) journal->script_steps = journal->steps = 0;
    if (scene.depth > ACTION_DEPTH_MAX)
        return fault(&scene, "Wiring set off more wiring %d times over. Is there a loop?",
                     ACTION_DEPTH_MAX);
    EACH(const struct action, action, actions) {
        if (++journal->steps > ACTIONS_PER_CHANGE_MAX)
            return fault(&scene, "One change ran more than %d actions. Is there a loop?",
                         ACTIONS_PER_CHANGE_MAX);
        if (!apply_for_each(&scene, action)) return false;
    }
    return true;
}

static bool is_for(const struct wire *wire, const char *kind, const char *name) {
    return text_starts_with(wire->event, kind) && text_equal(wire->event + strlen(kind), name);
}

bool wiring_has(wiring on, const char *kind, const char *name) {
    EACH(const struct wire, wire, on)
        if (is_for(wire, kind, name)) return true;
    return false;
}

bool wiring_fire(const struct scene *scene, wiring on, const char *kind, const char *name) {
    EACH(const struct wire, wire, on) {
        if (!is_for(wire, kind, name)) continue;
        struct scene wired = *scene;
        wired.requested = wired.unaimed = false;
        if (!actions_apply(&wired, wire->actions)) return false;
    }
    return true;
}

void attempt(const struct scene *outer, const char *what,
             bool (*work)(const struct scene *scene, const void *context), const void *context) {
    struct refusal refusal = {0};
    struct scene scene = *outer;
    scene.refusal = &refusal;
    scene.terse = scene.requested = false;
    scene.trusted = true;
    if (scene.urgency == URGENCY_REQUEST) scene.urgency = URGENCY_EVENT;
    struct mark mark = journal_mark(scene.world);
    if (work(&scene, context)) return;
    journal_roll_back(scene.world, mark);
    if (refusal.reason != REASON_CONTENT_ERROR)
        fault(&scene, "%s could not apply: %s", what, refusal.message);
}

struct firing {
    wiring on;
    const char *kind, *name;
};

static bool fire(const struct scene *scene, const void *context) {
    const struct firing *firing = context;
    return wiring_fire(scene, firing->on, firing->kind, firing->name);
}

void wiring_attempt(const struct scene *scene, wiring on, const char *kind, const char *name) {
    if (!on.count) return;
    char what[2 * ID_SIZE];
    text_format(what, sizeof what, "The wiring for '%s%s'", kind, name);
    attempt(scene, what, fire, &(struct firing){on, kind, name});
}
