/* What each kind of timer does when it comes due. */
#include "world/play/play.h"

static void respawn(struct context *context, const struct timer *timer) {
    struct object *object = map_get(&context->room->objects, timer_name(timer));
    context->cause = "respawn";
    if (object && object->now.placed && object->now.presence == PRESENCE_GONE)
        object_begin(context, object, object->now.placed, NULL);
}

static void give_up_on_player(struct context *context, const struct timer *timer) {
    struct player *player = room_find_player(context->world, context->room, timer_name(timer));
    if (player) membership_leave(context->world, player, LEAVE_TIMEOUT);
}

static void land(struct context *context, const struct timer *timer) {
    struct object *object = room_find_object(context->room, timer_name(timer));
    EDIT(context->world, object, next) next->flying = false;
}

static void decay(struct context *context, const struct timer *timer) {
    context->cause = "expire";
    object_remove(context, room_find_object(context->room, timer_name(timer)), PRESENCE_GONE);
}

/* Deleting an empty room takes more than one change, so world.c does what TIMER_EXPIRE is for. */
static void (*const when_due[])(struct context *context, const struct timer *timer) = {
    [TIMER_ACTIONS] = timer_actions_run,
    [TIMER_OBJECT] = timer_actions_run,
    [TIMER_PLAYER] = timer_actions_run,
    [TIMER_RESPAWN] = respawn,
    [TIMER_REJOIN] = give_up_on_player,
    [TIMER_LANDING] = land,
    [TIMER_DECAY] = decay,
};

/* What pays for its scripts, or NULL if it runs none. */
static struct script_budget *budget_of(struct room *room, const struct timer *timer) {
    if (timer->kind == TIMER_PLAYER) return &((struct player *)timer->owner)->budget;
    if (when_due[timer->kind] != timer_actions_run) return NULL;
    struct script_budget *budget = usage_timer_budget(room, timer->added_by);
    return budget || timer->kind == TIMER_ACTIONS ? budget : &room->budget;
}

void due_timer_run(struct world *world, struct timer *timer) {
    struct player *owner = timer->kind == TIMER_PLAYER ? (struct player *)timer->owner : NULL;
    if (owner && !owner->online) return; /* Their next join sets its alarm again. */
    struct room *room = owner ? owner->now.room : timer->room;
    /* A copy, since a player's budget goes with their last timer, and may return with the next. */
    struct script_budget *kept = budget_of(room, timer),
                         budget = kept ? *kept : (struct script_budget){0};
    int64_t wait_ms = script_budget_wait_ms(world, &budget);
    if (wait_ms) {
        alarm_set(world, &timer->alarm, ALARM_TIMER, world->now_ms + wait_ms);
        return;
    }
    struct refusal refusal;
    struct context context = context_for_room(world, room, "timer", &refusal);
    context.budget = &budget;
    journal_set_exists(world, &timer->entity, false);
    if (when_due[timer->kind]) when_due[timer->kind](&context, timer);
    kept = budget_of(room, timer);
    if (kept) kept->paid_at_us = budget.paid_at_us;
}
