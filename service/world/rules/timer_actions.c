/* Actions that are put off until later. */
#include "world/rules/rules.h"

bool action_after(struct context *context, const struct action *action) {
    struct world *world = context->world;
    char generated[GENERATED_ID_SIZE];
    if (action->timer)
        timer_cancel(world, context->room, TIMER_ACTIONS, action->timer);
    else
        id_generate(world->ids, generated);
    if (!quota_allows_adding(context, QUOTA_TIMERS)) return false;
    struct timer_record record = {
        .kind = TIMER_ACTIONS,
        .name = action->timer ? action->timer : generated,
        .due_ms = world->now_ms + MAX(action->ms, 1),
        .actions = action->json,
        .object = context->object ? context->object->id : NULL,
        .player = context->player ? context->player->id : NULL,
        .target = context->target ? context->target->id : NULL,
        .added_by = context->quota_player,
    };
    /* A timer passes on those who have left, so that what they miss is reported. */
    const struct timer *parent = context->timer;
    if (parent && !record.player) record.player = parent->player;
    if (parent && !record.target && text_equal(record.player, parent->player))
        record.target = parent->target;
    struct timer *timer = timer_set_from(world, context->room, &record);
    timer->short_timer_chain = action->ms < SHORT_TIMER_MS ? context->short_timer_chain + 1 : 0;
    return timer->short_timer_chain <= SHORT_TIMER_CHAIN_MAX ||
           context_fault(context, "Timers under %d ms set one another %d times. Is there a loop?",
                         SHORT_TIMER_MS, SHORT_TIMER_CHAIN_MAX);
}

bool action_cancel_timer(struct context *context, const struct action *action) {
    timer_cancel(context->world, context->room, TIMER_ACTIONS, action->timer);
    return true;
}

static bool apply_saved_actions(const struct context *context, const void *json) {
    struct snippet *snippet = spawned_compile_json(context, SNIPPET_ACTIONS, json);
    if (!snippet) return false;
    VEC_PUSH(context->world->snippets, snippet);
    return actions_apply(context, snippet->actions);
}

static struct player *initiator_of(const struct world *world, const struct timer *timer) {
    return room_find_player(world, timer->room, timer->added_by ? timer->added_by : timer->player);
}

void timer_actions_run(struct context *context, const struct timer *timer) {
    struct object *object = map_get(&context->room->objects, timer->object);
    context->object = object && object->now.placed ? object : NULL;
    context->player = room_find_player(context->world, context->room, timer->player);
    context->target = room_find_player(context->world, context->room, timer->target);
    context->initiator = initiator_of(context->world, timer);
    if (timer->added_by && context->initiator) context->budget->also = &context->initiator->budget;
    context->timer = timer;
    context->quota_player = timer->added_by;
    context->mode = APPLY_FOR_TIMER;
    context->actor = timer->player;
    context->short_timer_chain = timer->short_timer_chain;
    struct action_counts counts = {0};
    context->counts = &counts;
    wiring_run_isolated(context, "A timer", apply_saved_actions, timer->actions);
    context->counts = NULL;

    const char *absent = timer->player && !context->player ? timer->player
                         : context->target                 ? NULL
                                                           : timer->target;
    if (absent && counts.skipped)
        context_fault(context, "A timer skipped %d of its actions, because '%s' has left the room.",
                      counts.skipped, absent);
}
