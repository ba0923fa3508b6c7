/* What an option does: its actions, its wiring, its channel and its object's script. A function
 * that is given no option takes that of the context's use. */
#include "world/play/play.h"

bool option_choose_variant(const struct context *context, const struct option *option,
                           size_t *variant) {
    for (*variant = 1; *variant <= option->variants.count; ++*variant) {
        struct evaluation when = {0};
        if (conditions_pass(context, option_variant(option, *variant)->when, &when)) return true;
        if (when.content_fault) return false;
    }
    *variant = 0;
    return true;
}

bool option_run_hook(const struct context *context, enum script_hook hook,
                     enum script_verdict *verdict) {
    const struct script_ref *script = object_script(context->world, context->use->object);
    return !script_defines(context->world, script, hook) ||
           script_run(context, script, hook, verdict);
}

static bool apply_with_wiring(const struct context *outer, const void *unused) {
    (void)unused;
    const struct option *option = outer->use->now.option;
    wiring on = outer->object ? outer->object->now.placed->on : (wiring){0};
    if (!on.count) return actions_apply(outer, option->actions);
    /* An item that the actions pick up is still at hand for the wiring. */
    struct context context = context_with_instance(outer, outer->object->ground, 0);
    return actions_apply(&context, option->actions) &&
           wiring_fire(&context, on, "option:", option->id) &&
           wiring_fire(&context, on, "option:", "*");
}

/* A player's other cooldowns are named for items, and no item's id has a '/'. */
struct cooldown_ref option_cooldown(const struct context *context, const struct option *option) {
    if (context->object) return (struct cooldown_ref){&context->object->entity, option->id};
    return (struct cooldown_ref){&context->player->entity,
                                 arena_format(&context->world->scratch, "/%s", option->id)};
}

bool option_apply(const struct context *context) {
    const struct option *option = context->use->now.option;
    if (option->cooldown_ms && (!context->object || object_is_here(&context->object->now))) {
        struct cooldown_ref cooldown = option_cooldown(context, option);
        cooldown_start(context->world, cooldown.owner, cooldown.name, option->cooldown_ms);
    }
    if (random_guard(context, apply_with_wiring, NULL)) return true;
    /* To a player who presses, all the ways of not fitting are one. */
    enum reason *reason = &context->refusal->reason;
    if (*reason == REASON_WRONG_SECTION || *reason == REASON_CONDITION_FAILED ||
        (*reason == REASON_LIMIT_REACHED && !context->refusal->is_exact))
        *reason = REASON_NO_ROOM;
    return false;
}

static bool find_channel(const struct context *context, struct quantity_ref *from,
                         struct quantity_ref *to) {
    const struct channel *channel = context->use->now.option->channel;
    return quantity_require(context, &channel->from, from) &&
           quantity_require(context, &channel->to, to);
}

bool option_run_channel(const struct context *context, enum script_verdict *verdict) {
    struct quantity_ref from, to;
    if (!find_channel(context, &from, &to)) return false;
    double elapsed_s = (double)(context->world->now_ms - context->use->now.stepped_ms) / 1000;
    double space = to.max - to.value,
           available = fmax(0, from.value - (isinf(from.min) ? 0 : from.min));
    double amount = fmin(value_rounded(context->use->now.option->channel->per_second * elapsed_s),
                         fmin(space, available));
    *verdict = amount >= space       ? SCRIPT_COMPLETE
               : amount >= available ? SCRIPT_CANCEL
                                     : SCRIPT_CONTINUE;
    return quantity_add(context, &from, -amount) && find_channel(context, &from, &to) &&
           quantity_add(context, &to, amount);
}

static bool do_all_that_is_left(const struct context *context, const void *unused) {
    (void)unused;
    const struct option *option = context->use->now.option;
    struct quantity_ref from, to;
    struct shared_store *store;
    return (!option->channel || find_channel(context, &from, &to)) &&
           (context->use->now.acting_ms || option_run_hook(context, HOOK_START, NULL)) &&
           option_apply(context) &&
           (!option_opens(option) || opening_is_possible(context, option, &store));
}

static bool rehearse(const struct context *context) {
    struct savepoint savepoint = journal_savepoint(context->world);
    context->world->journal.unanswered = false;
    bool fits =
        random_rehearse(context, do_all_that_is_left, NULL) || context->world->journal.unanswered;
    journal_roll_back(context->world, savepoint);
    return fits;
}

bool option_dry_run(const struct context *outer, const struct option *option) {
    if (outer->use) return rehearse(outer);
    struct use use = {.now = {.phase = PHASE_ACTING, .option = option},
                      .player = outer->player,
                      .room = outer->room,
                      .object = outer->object,
                      .side = outer->side,
                      .imagined = true};
    struct context context = *outer;
    context.use = &use;
    return option_choose_variant(outer, option, &use.variant) && rehearse(&context);
}
