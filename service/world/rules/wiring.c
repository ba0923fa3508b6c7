/* Wiring is the actions that content attaches to an event. An event's name is `kind` and then
 * `name`, as in "state:" and "open". Actions may fire more wiring, to a limited depth. */
#include "world/rules/rules.h"

static bool is_for(const struct wire *wire, const char *kind, const char *name) {
    return text_starts_with(wire->event, kind) && text_equal(wire->event + strlen(kind), name);
}

bool wiring_has(wiring on, const char *kind, const char *name) {
    EACH(const struct wire, wire, on)
        if (is_for(wire, kind, name)) return true;
    return false;
}

bool wiring_fire(const struct context *context, wiring on, const char *kind, const char *name) {
    EACH(const struct wire, wire, on) {
        if (!is_for(wire, kind, name)) continue;
        struct context wired = *context;
        wired.from_request = wired.item_lacks_target = false;
        if (!actions_apply(&wired, wire->actions)) return false;
    }
    return true;
}

void wiring_run_isolated(const struct context *outer, const char *what,
                         bool (*work)(const struct context *context, const void *argument),
                         const void *argument) {
    struct refusal refusal = {0};
    struct context context = *outer;
    context.refusal = &refusal;
    context.reason_only = context.from_request = false;
    context.trusted = true;
    if (context.mode == APPLY_FOR_REQUEST) context.mode = APPLY_FOR_EVENT;
    struct savepoint savepoint = journal_savepoint(context.world);
    if (random_guard(&context, work, argument)) return;
    journal_roll_back(context.world, savepoint);
    if (refusal.reason != REASON_CONTENT_ERROR)
        context_fault(&context, "%s could not apply: %s", what, refusal.message);
}

struct firing {
    wiring on;
    const char *kind, *name;
};

static bool fire(const struct context *context, const void *argument) {
    const struct firing *firing = argument;
    return wiring_fire(context, firing->on, firing->kind, firing->name);
}

void wiring_fire_isolated(const struct context *context, wiring on, const char *kind,
                          const char *name) {
    if (!on.count) return;
    char what[2 * ID_SIZE];
    text_format(what, sizeof what, "The wiring for '%s%s'", kind, name);
    wiring_run_isolated(context, what, fire, &(struct firing){on, kind, name});
}

void wiring_put_off(struct world *world, struct pending_wiring pending) {
    if (wiring_has(pending.on, pending.event, "")) VEC_PUSH(world->journal.wirings, pending);
}

static bool fire_one_pending(const struct context *outer, struct pending_wiring pending,
                             bool isolated) {
    /* Earlier wiring may have taken the object away. Only a section's is about something else. */
    if (pending.object && !pending.instance && !object_is_here(&pending.object->now)) return true;
    struct context context = context_with_instance(outer, pending.instance, pending.units);
    context.own_cause = NULL;
    context.units_spent = pending.units_spent;
    if (pending.player) context = context_about(&context, pending.player);
    if (pending.store) context.store = pending.store;
    if (pending.object) context.object = pending.object;
    if (!isolated) return wiring_fire(&context, pending.on, pending.event, "");
    wiring_fire_isolated(&context, pending.on, pending.event, "");
    return true;
}

/* What that wiring puts off in its turn is fired by its own actions, so the list does not grow. */
bool wiring_fire_pending(const struct context *context, size_t first) {
    struct journal *journal = &context->world->journal;
    for (size_t i = first; i < journal->wirings.count; i++) {
        /* A player who could carry enough to reach the limit of actions would be immortal. */
        if (context->mode == APPLY_FOR_DEATH &&
            journal->action_count > ACTIONS_PER_CHANGE_MAX / 2) {
            context_fault(context, "A death set off so much wiring that the rest was left out.");
            break;
        }
        if (!fire_one_pending(context, journal->wirings.at[i], false)) return false;
    }
    journal->wirings.count = first;
    return true;
}

bool wiring_fire_leftovers(struct world *world) {
    struct journal *journal = &world->journal;
    if (!journal->wirings.count) return false;
    for (size_t i = 0; i < journal->wirings.count; i++) {
        struct pending_wiring pending = journal->wirings.at[i];
        struct refusal refusal;
        struct context context =
            pending.player ? context_for_player(world, pending.player, pending.event, &refusal)
            : pending.room ? context_for_room(world, pending.room, pending.event, &refusal)
                           : context_for_store(world, pending.store, pending.event, &refusal);
        fire_one_pending(&context, pending, true);
    }
    journal->wirings.count = 0;
    return true;
}
