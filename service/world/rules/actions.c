/* Applying a list of actions. After a refusal, the caller rolls the journal back. */
#include "world/rules/items/items.h"

#include <assert.h>

static bool apply_effect(struct context *context, const struct action *action) {
    const struct effect *effect = action->effect;
    int64_t until_ms = effect->duration_ms ? context->world->now_ms + effect->duration_ms : 0;
    fact_set(context->world, &context->player->entity, FACT_EFFECT, effect->definition.id,
             (double)until_ms);
    return true;
}

static bool remove_effect(struct context *context, const struct action *action) {
    fact_unset(context->world, &context->player->entity, FACT_EFFECT,
               action->effect->definition.id);
    return true;
}

static bool cue(struct context *context, const struct action *action) {
    const char *object = action->object    ? action->object
                         : context->object ? context->object->id
                                           : NULL;
    struct event event = {.type = EVENT_CUE, .cue = {action->name, object, action->data}};
    if (action->to_room)
        emit_on_commit_to_room(context->world, context->room, NULL, event);
    else
        emit_on_commit_to_player(context->world, context->player, event);
    return true;
}

static bool emit(struct context *context, const struct action *action) {
    struct emit_record record = {.name = action->name,
                                 .data = action->data,
                                 .room = context->room ? context->room->id : NULL,
                                 .player = context->player ? context->player->id : NULL,
                                 .object = context->object ? context->object->id : NULL,
                                 .ref = context->ref,
                                 .at_ms = context->world->now_ms};
    VEC_PUSH(context->world->journal.history, (struct record){.kind = RECORD_EMIT, .emit = record});
    return true;
}

static bool script(struct context *context, const struct action *action) {
    return script_run(context, &action->script, HOOK_RUN, NULL);
}

enum need { NEEDS_PLAYER = 1, NEEDS_ROOM = 2 };

/* An instance that is named may be the one at hand, which needs nobody to carry it. */
static unsigned carried_needs(const struct item_filter *filter) {
    return filter && !filter->instance ? NEEDS_PLAYER : 0;
}

static unsigned place_needs(const struct place *place) {
    if (place->type == PLACE_VOID || place->type == PLACE_STORE) return 0;
    if (place->type == PLACE_MAIL) return place->store.key ? 0 : NEEDS_PLAYER;
    if (place->type == PLACE_ITEM) return carried_needs(place->bag);
    return holder_type_is_players(place->type) ? NEEDS_PLAYER : NEEDS_ROOM;
}

/* A player who is in no room has no ground, which matters only if something overflows. */
static unsigned give_needs(const struct action *action) {
    unsigned overflow = action->overflow.given ? place_needs(&action->overflow) & NEEDS_PLAYER : 0;
    return place_needs(&action->to) | overflow;
}

static unsigned take_needs(const struct action *action) {
    bool computed = action->filter.instance && action->filter.instance->formula;
    return computed && !action->from.given ? 0 : place_needs(&action->from);
}

static unsigned move_needs(const struct action *action) {
    return take_needs(action) | give_needs(action);
}

static unsigned adjust_needs(const struct action *action) {
    enum quantity_kind kind = action->quantity.kind;
    if (kind == QUANTITY_STORE_VAR) return 0;
    if (kind == QUANTITY_ITEM_VAR) return carried_needs(action->quantity.carried);
    return kind == QUANTITY_ATTRIBUTE || kind == QUANTITY_PLAYER_VAR ? NEEDS_PLAYER : NEEDS_ROOM;
}

static unsigned cue_needs(const struct action *action) {
    return action->to_room ? NEEDS_ROOM : NEEDS_PLAYER;
}

static unsigned timer_needs(const struct action *action) {
    return action->scope == TIMER_SCOPE_PLAYER ? NEEDS_PLAYER : NEEDS_ROOM;
}

/* What each action does, and what it needs at hand: always, or by its fields. */
static const struct action_handler {
    bool (*apply)(struct context *context, const struct action *action);
    unsigned needs;
    unsigned (*needs_by_fields)(const struct action *action);
} handlers[] = {
    [ACTION_SET_STATE] = {action_set_state, NEEDS_ROOM},
    [ACTION_SET_ENABLED] = {action_set_enabled, NEEDS_ROOM},
    [ACTION_GIVE] = {action_give, 0, give_needs},
    [ACTION_TAKE] = {action_take, 0, take_needs},
    [ACTION_MOVE_ITEMS] = {action_move_items, 0, move_needs},
    [ACTION_SPAWN] = {action_spawn, NEEDS_ROOM},
    [ACTION_REMOVE] = {action_remove, NEEDS_ROOM},
    [ACTION_PLACE] = {action_place, NEEDS_ROOM},
    [ACTION_ADJUST] = {action_adjust, 0, adjust_needs},
    [ACTION_APPLY_EFFECT] = {apply_effect, NEEDS_PLAYER},
    [ACTION_REMOVE_EFFECT] = {remove_effect, NEEDS_PLAYER},
    [ACTION_CUE] = {cue, 0, cue_needs},
    [ACTION_TELEPORT] = {action_teleport, NEEDS_PLAYER | NEEDS_ROOM},
    [ACTION_AFTER] = {action_after, 0, timer_needs},
    [ACTION_CANCEL_TIMER] = {action_cancel_timer, 0, timer_needs},
    [ACTION_SCRIPT] = {script},
    [ACTION_ROLL] = {action_roll, 0, give_needs},
    [ACTION_END_USES] = {action_end_uses, NEEDS_ROOM},
    [ACTION_EMIT] = {emit},
    [ACTION_SHOW_MENU] = {action_show_menu, NEEDS_PLAYER | NEEDS_ROOM},
};
_Static_assert(COUNT_OF(handlers) == ACTION_TYPE_COUNT, "Each action needs a row.");

static unsigned action_needs(const struct action *action) {
    const struct action_handler *handler = &handlers[action->type];
    assert(handler->apply);
    return handler->needs_by_fields ? handler->needs_by_fields(action) : handler->needs;
}

/* Content passes over what has nobody to act on. Whoever counts them decides if that matters. */
static bool skip(const struct context *context, const struct action *action) {
    if (context->counts) context->counts->skipped += action->type != ACTION_CUE;
    return true;
}

/* How much was missing, or did not fit, would give away a count that comes from a secret, or what
 * the player whose object is in use has. */
static void hide_secret_amount(const struct context *context, const struct action *action) {
    enum reason reason = context->refusal->reason;
    bool of_bearer = context->object && context->object->bearer &&
                     (action->who != WHO_USER || action->from.who == WHO_TARGET);
    if (context->trusted ||
        !(of_bearer || value_may_be_secret(&action->count) || value_may_be_secret(&action->amount)))
        return;
    if (reason == REASON_NOT_ENOUGH)
        context_refuse(context, reason, "That takes more than there is.");
    else if (reason == REASON_NO_ROOM || reason == REASON_WRONG_SECTION)
        context_refuse(context, reason, "There is no room for that.");
}

/* A player sees only a grey row or a refusal, and it is nearly always the content's mistake. */
static void report_bad_value(const struct context *context) {
    if (context->refusal->reason != REASON_BAD_VALUE || context->mode != APPLY_FOR_REQUEST ||
        context->from_request || context->reason_only)
        return;
    struct context reporting = *context;
    reporting.refusal = &(struct refusal){0};
    context_fault(&reporting, "%s", context->refusal->message);
}

/* The action, and then the wiring that it set off on the way. */
static bool run_handler(struct context *context, const struct action *action) {
    size_t first = context->world->journal.wirings.count;
    const char *outer_cause = context->own_cause;
    if (action->cause) context->own_cause = action->cause;
    bool ok = handlers[action->type].apply(context, action);
    if (!ok) {
        report_bad_value(context);
        hide_secret_amount(context, action);
    }
    ok = ok && wiring_fire_pending(context, first);
    context->own_cause = outer_cause;
    return ok;
}

/* Whether the list goes on without an action that was refused for this. Others can fill a room, so
 * that stops no `min` wiring. What a player carries or lacks stops only what is not a death. */
static bool is_excused(const struct context *context, enum reason reason) {
    const struct apply_mode_spec *mode = &apply_mode_specs[context->mode];
    bool players_own = reason_is_misfit(reason) || reason == REASON_NOT_ENOUGH ||
                       reason == REASON_NO_INSTANCE || reason == REASON_BAD_VALUE ||
                       reason == REASON_NO_STORE || reason == REASON_UNKNOWN_PLAYER;
    bool rooms = reason == REASON_ROOM_FULL || reason == REASON_LIMIT_REACHED ||
                 reason == REASON_BLOCKED || reason == REASON_UNKNOWN_ROOM ||
                 reason == REASON_INTERNAL;
    return (mode->survives_full_room && rooms) || (mode->survives_full_bag && players_own);
}

static bool try_action(struct context *context, const struct action *action) {
    struct savepoint savepoint = journal_savepoint(context->world);
    struct context before = *context;
    if (run_handler(context, action)) return true;
    journal_roll_back(context->world, savepoint);
    *context = before; /* It may have put at hand what the rollback has unmade. */
    return false;
}

/* On a death or after a draw, what does not fit goes to the ground, so that no loot is lost. */
static bool try_with_overflow(struct context *context, const struct action *action) {
    if (!apply_mode_specs[context->mode].overflows || !reason_is_misfit(context->refusal->reason) ||
        !context->room || (action->type != ACTION_GIVE && action->type != ACTION_MOVE_ITEMS))
        return false;
    struct action overflowing = *action;
    overflowing.overflow = OVERFLOW_TO_GROUND;
    return try_action(context, &overflowing);
}

/* Refusing `min` wiring would undo the damage, and make whoever can cause the refusal immortal. */
static bool apply_or_leave_out(struct context *context, const struct action *action) {
    if (context->price_skipped && (action->type == ACTION_GIVE || action->type == ACTION_ROLL))
        context_refuse(context, REASON_NOT_ENOUGH, "A price before it was not paid.");
    else if (try_action(context, action) || try_with_overflow(context, action))
        return true;
    if (!is_excused(context, context->refusal->reason)) return false;
    context->price_skipped |= context->refusal->reason == REASON_NOT_ENOUGH;
    if (!context->reason_only)
        context_fault(context, "A `%s` in `min` wiring was left out: %s",
                      action_type_name(action->type), context->refusal->message);
    return true;
}

static bool apply(struct context *context, const struct action *action) {
    if (action->when.count) {
        struct evaluation when = {0};
        bool passes = conditions_pass(context, action->when, &when);
        if (when.unanswered) return false; /* A row cannot know what follows. */
        if (!passes) return !when.content_fault || is_excused(context, context->refusal->reason);
    }
    unsigned needs = action_needs(action);
    if (needs & NEEDS_PLAYER && !context->player)
        return !context->from_request
                   ? skip(context, action)
                   : context_refuse(
                         context, REASON_BAD_REQUEST,
                         "That action needs a player: act on one, or add \"who\": \"room\".");
    if (needs & NEEDS_ROOM && !context->room)
        return !context->from_request ||
               context_refuse(context, REASON_NOT_JOINED,
                              context->player ? "That action needs the player to be in a room."
                                              : "That action needs a room.");
    if (context->counts && action->only_for_target && !context->target && !context->object)
        context->counts->skipped += context->item_lacks_target;
    else if (context->counts)
        context->counts->applied += action->type != ACTION_CUE && action->type != ACTION_SCRIPT;
    const struct apply_mode_spec *mode = &apply_mode_specs[context->mode];
    return mode->survives_full_room || mode->overflows ? apply_or_leave_out(context, action)
                                                       : run_handler(context, action);
}

/* For the one acted upon, the one acting is the target. */
static bool apply_for(struct context *context, struct player *player, const struct action *action) {
    struct player *user = context->player, *target = context->target;
    context->player = player;
    if (player != user) context->target = user;
    bool applied = apply(context, action);
    context->player = user;
    context->target = target;
    return applied;
}

/* Where no player is aimed at, the target is the object at hand. */
static bool apply_for_target(struct context *context, const struct action *action) {
    if (context->target) return apply_for(context, context->target, action);
    if (!context->object || action_needs(action) & NEEDS_PLAYER) return skip(context, action);
    return apply(context, action);
}

static bool apply_for_room(struct context *context, const struct action *action) {
    bool applied = true;
    size_t outer_turn = context->turn;
    struct player *player;
    for (context->turn = 0; applied && (player = read_room_player(context, context->turn));
         context->turn++)
        applied = apply_for(context, player, action);
    context->turn = outer_turn;
    return applied;
}

static bool apply_for_each(struct context *context, const struct action *action) {
    if (action->who == WHO_USER) return apply(context, action);
    if (action->who == WHO_TARGET) return apply_for_target(context, action);
    return !context->room || apply_for_room(context, action);
}

bool actions_count_step(const struct context *context) {
    return ++context->world->journal.action_count <= ACTIONS_PER_CHANGE_MAX ||
           context_fault(context, "One change ran more than %d actions. Is there a loop?",
                         ACTIONS_PER_CHANGE_MAX);
}

bool actions_within_depth(const struct context *context) {
    return context->depth <= ACTION_DEPTH_MAX ||
           context_fault(context, "Wiring set off more wiring %d times over. Is there a loop?",
                         ACTION_DEPTH_MAX);
}

static bool apply_list(const struct context *outer, const void *argument) {
    const action_list *actions = argument;
    struct context context = *outer;
    struct journal *journal = &context.world->journal;
    context.spawned = NULL;
    context.instance = context_instance(outer); /* It stays at hand once it has been picked up. */
    context.consumes_draws = true;
    if (!context.depth++) journal->script_steps = journal->action_count = 0;
    if (!actions_within_depth(&context)) return false;
    EACH(const struct action, action, *actions)
        if (!actions_count_step(&context) || !apply_for_each(&context, action)) return false;
    return true;
}

/* A join or a lost connection cannot be made again later, so its actions alone wait for a store. */
static bool apply_or_put_off(const struct context *context, action_list actions) {
    struct journal *journal = &context->world->journal;
    struct savepoint savepoint = journal_savepoint(context->world);
    journal->missed = false;
    bool applied = random_guard(context, apply_list, &actions);
    if (!journal->missed) return applied;
    journal->missed = false;
    journal_roll_back(context->world, savepoint);
    return timer_actions_put_off(context, actions) ||
           context_fault(
               context,
               "These actions met a store that was not loaded, and could not wait for it.");
}

bool actions_apply(const struct context *context, action_list actions) {
    if (!actions.count) return true;
    return context->world->journal.cannot_wait && !context->depth
               ? apply_or_put_off(context, actions)
               : random_guard(context, apply_list, &actions);
}
