/* Actions that are put off until later. */
#include "world/rules/items/items.h"

static const double DELAY_MAX_MS = 365 * 24 * 3600e3;

/* Where a timer is kept, and under what name. */
struct timer_address {
    struct entity *owner;
    enum timer_kind kind;
    char name[2 * ID_SIZE];
};

/* It refuses if the timer is an object's, and there is no such object. */
static bool find_address(const struct context *context, enum timer_scope scope,
                         const char *object_id, const char *name, struct timer_address *address) {
    *address = (struct timer_address){(struct entity *)context->room, TIMER_ACTIONS};
    if (scope == TIMER_SCOPE_PLAYER)
        *address = (struct timer_address){&context->player->entity, TIMER_PLAYER};
    text_copy(address->name, sizeof address->name, name);
    if (scope != TIMER_SCOPE_OBJECT) return true;

    struct object *object = read_object(context, object_id);
    if (!object) return context_no_object(context, object_id);
    *address = (struct timer_address){&object->entity, TIMER_OBJECT};
    text_format(address->name, sizeof address->name, "%s/%s", object->id, name);
    return true;
}

/* Returns whether there was one. */
static bool cancel_at(const struct context *context, const struct timer_address *address) {
    struct timer *timer = address->kind == TIMER_ACTIONS
                              ? timer_find(context->room, TIMER_ACTIONS, address->name)
                              : timer_find_owned(address->owner, address->name);
    if (timer) journal_set_exists(context->world, &timer->entity, false);
    return timer;
}

static bool owner_may_add(const struct context *context, const struct timer_address *address) {
    if (address->kind == TIMER_ACTIONS) return quota_allows_adding(context, QUOTA_TIMERS);
    bool players = address->kind == TIMER_PLAYER;
    read_set_note(context->world, address->owner, READ_OF_TIMERS);
    int count = 0, limit = players ? TIMERS_PER_PLAYER_MAX : TIMERS_PER_OBJECT_MAX;
    for (const struct timer *timer = *timers_of(address->owner); timer; timer = timer->next)
        count++;
    if (count < limit) return true;
    context_refuse(context, REASON_LIMIT_REACHED, "That %s already has %d timers.",
                   players ? "player" : "object", limit);
    refusal_add_number(context->refusal, "limit", limit);
    return false;
}

/* In the scratch arena, or NULL for NULL. */
static const char *print_json(struct world *world, const cJSON *json) {
    char *printed = json_print(json);
    const char *text = arena_text(&world->scratch, printed);
    free(printed);
    return text;
}

/* Who and what will be at hand when it fires, if they are still there. */
static struct timer_record record_at_hand(const struct context *context,
                                          const struct timer_address *address) {
    const struct object *object = address->kind == TIMER_OBJECT   ? (struct object *)address->owner
                                  : address->kind == TIMER_PLAYER ? NULL
                                                                  : context->object;
    const struct instance *instance = context->units_spent ? NULL : context_instance(context);
    struct timer_record record = {
        .kind = address->kind,
        .name = address->name,
        .object = object ? object->id : NULL,
        .player = context->player ? context->player->id : NULL,
        .target = context->target ? context->target->id : NULL,
        .instance = instance ? instance->id : NULL,
        .params = context->params ? print_json(context->world, context->params) : NULL,
    };
    record.added_by = address->kind == TIMER_PLAYER ? record.player : context->quota_player;
    /* A timer passes on those who have left, so that what they miss is reported. */
    const struct timer *parent = context->timer;
    if (parent && !record.player) record.player = parent->player;
    if (parent && !record.target && text_equal(record.player, parent->player))
        record.target = parent->target;
    return record;
}

bool action_after(struct context *context, const struct action *action) {
    struct world *world = context->world;
    int64_t ms;
    char generated[GENERATED_ID_SIZE];
    struct timer_address address;
    if (!action->timer) id_generate(world->ids, generated);
    if (!value_whole(context, &action->ms, "A delay", action->repeat ? REPEAT_MS_MIN : 0,
                     DELAY_MAX_MS, &ms) ||
        !find_address(context, action->scope, action->object,
                      action->timer ? action->timer : generated, &address))
        return false;
    if (address.kind == TIMER_OBJECT && !object_is_here(&((struct object *)address.owner)->now))
        return true;
    cancel_at(context, &address);
    if (!owner_may_add(context, &address)) return false;

    struct timer_record record = record_at_hand(context, &address);
    record.due_ms = world->now_ms + MAX(ms, 1);
    record.actions = action->json;
    record.repeat_ms = action->repeat ? ms : 0;
    record.catch_up = action->catch_up;
    struct timer *timer = timer_set_from(world, address.owner, &record);
    timer->short_timer_chain = ms < SHORT_TIMER_MS ? context->short_timer_chain + 1 : 0;
    return timer->short_timer_chain <= SHORT_TIMER_CHAIN_MAX ||
           context_fault(context, "Timers under %d ms set one another %d times. Is there a loop?",
                         SHORT_TIMER_MS, SHORT_TIMER_CHAIN_MAX);
}

bool timer_actions_put_off(const struct context *context, action_list actions) {
    struct world *world = context->world;
    if (!context->room) return false;
    struct timer_address address = {&context->room->entity, TIMER_ACTIONS, PUT_OFF_PREFIX};
    id_generate(world->ids, address.name + strlen(PUT_OFF_PREFIX));
    cJSON *list = cJSON_CreateArray();
    EACH(const struct action, action, actions)
        cJSON_AddItemReferenceToArray(list, (cJSON *)action->source);
    struct timer_record record = record_at_hand(context, &address);
    record.due_ms = world->now_ms;
    record.actions = print_json(world, list);
    cJSON_Delete(list);
    timer_set_from(world, address.owner, &record);
    return true;
}

bool action_cancel_timer(struct context *context, const struct action *action) {
    struct timer_address address;
    const bool at_hand[] = {[TIMER_SCOPE_ROOM] = true,
                            [TIMER_SCOPE_OBJECT] = context->object,
                            [TIMER_SCOPE_PLAYER] = context->player};
    for (enum timer_scope scope = 0; scope < TIMER_SCOPE_ANY; scope++) {
        if (action->scope == TIMER_SCOPE_ANY ? !at_hand[scope] : action->scope != scope) continue;
        if (!find_address(context, scope, action->object, action->timer, &address)) return false;
        if (cancel_at(context, &address)) break;
    }
    return true;
}

/* Each missed turn that it makes up for is a change of its own: the next is simply due already. */
static void set_again(struct world *world, const struct timer *timer) {
    int64_t turns_due = (world->now_ms - timer->due_ms) / timer->repeat_ms + 1;
    int64_t turns_lost = MAX(0, turns_due - MAX(1, timer->catch_up));
    struct timer_record record = export_timer(timer);
    record.due_ms += (turns_lost + 1) * timer->repeat_ms;
    timer_set_from(world, timer->owner, &record);
}

static bool apply_saved_actions(const struct context *context, const void *json) {
    struct snippet *snippet = spawned_compile_json(context, SNIPPET_ACTIONS, json);
    if (!snippet) return false;
    VEC_PUSH(context->world->snippets, snippet);
    return actions_apply(context, snippet->actions);
}

void timer_actions_run(struct context *context, const struct timer *timer) {
    if (timer->repeat_ms)
        set_again(context->world, timer); /* First, so that it can cancel itself. */
    struct object *object = map_get(&context->room->objects, timer->object);
    context->object = object && object->now.placed ? object : NULL;
    context->player = room_find_player(context->world, context->room, timer->player);
    context->target = room_find_player(context->world, context->room, timer->target);
    context->initiator = room_find_player(context->world, context->room,
                                          timer->added_by ? timer->added_by : timer->player);
    context->instance = timer->instance ? stacks_find_by_id(context, timer->instance) : NULL;
    context->units_spent = timer->instance && !context->instance;
    if (timer->added_by && context->initiator) context->budget->also = &context->initiator->budget;
    if (timer->params) {
        cJSON *params = json_parse(timer->params, strlen(timer->params), NULL);
        VEC_PUSH(context->world->trees, params);
        context->params = params;
    }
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

static struct timer *first_put_off(const struct room *room, const struct player *player) {
    struct timer *first = NULL;
    MAP_EACH(struct timer, timer, &room->timers)
        if (timer_is_put_off(timer) && (!player || text_equal(timer->player, player->id)) &&
            (!first || strcmp(timer->key, first->key) < 0))
            first = timer;
    return first;
}

void timer_actions_catch_up(struct world *world, struct room *room, const struct player *player) {
    struct timer *timer;
    while (room->put_off_count && !world->journal.missed && (timer = first_put_off(room, player))) {
        struct refusal refusal;
        struct context context = context_for_room(world, room, "timer", &refusal);
        struct script_budget budget = room->budget;
        context.budget = &budget;
        journal_set_exists(world, &timer->entity, false);
        timer_actions_run(&context, timer);
    }
}
