/* The steps of a use. What makes it take the next one is in use_progress.c.
 *
 *     started --> moving --> arrived --> acting --> committed --> open --> finished
 *
 * It skips those that its option has no need of, and may go to finished from any. It commits at
 * most once, and only that step applies the option's actions. */
#include "world/play/play.h"

/* Positions lag behind presses, so drift is not counted at first. */
enum { SETTLING_MS = 250 };
/* A commit saves where its player stands, if that is this far from what was saved. */
static const double UNSAVED_WALK_M = 2;

static const unsigned MAY_RUN_SCRIPTS = CHECK_BIT(CHECK_OPTION) | CHECK_BIT(CHECK_VISIBLE) |
                                        CHECK_BIT(CHECK_USABLE) | CHECK_BIT(CHECK_FITS);

void use_enter_phase(struct world *world, struct use *use, enum phase phase) {
    EDIT(world, use, next) next->phase = phase;
    if (phase == PHASE_ACTING && use->now.option->server_only) return;
    struct event event = {.type = EVENT_USE, .use = describe_use(use)};
    /* A copy, since the object may be gone or made into another by the end of the change. */
    const struct placed *placed = use->object ? use->object->now.placed : NULL;
    if (placed && placed->name) event.use.object_name = arena_text(&world->scratch, placed->name);
    emit_on_commit_to_room(world, use->room, use->player, event);
}

static bool finish_hook(const struct context *context, const void *argument) {
    (void)argument;
    return option_run_hook(context, HOOK_FINISH, NULL);
}

void use_fire_ending(struct world *world, struct use *use) {
    const struct placed *placed = use->object ? use->object->now.placed : NULL;
    if (!placed) return;
    struct refusal refusal;
    struct context context = context_for_use(world, use, &refusal);
    if (use->now.acting_ms && object_script(world, use->object)->script)
        wiring_run_isolated(&context, "The script's 'finish'", finish_hook, NULL);
    wiring_fire_isolated(&context, placed->on,
                         use->now.committed ? "end:" : "cancel:", use->now.option->id);
}

static void emit_trade_cancelled(struct world *world, const struct use *use, const char *cause) {
    for (int side = 0; side < 2; side++) {
        struct trade_info *last = SCRATCH(world, struct trade_info, 1);
        *last = describe_trade(world, use, side);
        last->finished = true;
        last->cause = cause ? cause : "close";
        emit_on_commit_to_player(world, trade_player(use, side),
                                 (struct event){.type = EVENT_TRADE, .trade = last});
    }
}

void use_finish(struct world *world, struct use *use, const char *cause) {
    if (use->now.phase == PHASE_OPEN && use->trade && use->trade->version && !use->now.traded)
        emit_trade_cancelled(world, use, cause);
    EDIT(world, use, next) next->cause = cause;
    use_enter_phase(world, use, PHASE_FINISHED);
    journal_set_exists(world, &use->entity, false);
    use_fire_ending(world, use);
}

void use_finish_refused(struct world *world, struct use *use, const struct refusal *refusal) {
    use_finish(world, use,
               refusal->reason == REASON_CONTENT_ERROR ? "content" : reason_names[refusal->reason]);
}

bool use_interrupt(struct world *world, struct use *use, enum interrupt interrupt) {
    if (use->now.phase == PHASE_OPEN || !(use->now.option->cancel_on & 1u << interrupt))
        return false;
    use_finish(world, use, interrupt_names[interrupt]);
    return true;
}

static struct press press_for_use(struct world *world, struct use *use, struct refusal *refusal) {
    struct context context = context_for_use(world, use, refusal);
    context.reason_only = true;
    struct press press = press_begin(&context, PURPOSE_PRESS);
    press_set_option(&press, use->now.option);
    press.own = !use->object;
    press.with_geometry = use->checks_geometry;
    press.waived_conditions = use->now.waived_conditions;
    return press;
}

static bool still_passes(struct press *press, struct use *use, unsigned checks) {
    if (use->item ? !(checks & CHECK_BIT(CHECK_FITS)) ||
                        item_use_dry_run(&press->context, &use->item_request)
                  : press_passes(press, checks & use->now.watched))
        return true;
    use_finish_refused(press->context.world, use, press->context.refusal);
    return false;
}

/* Anybody's change may cause a recheck, so its scripts are paid for as a prompt's are. */
bool use_recheck(struct world *world, struct use *use, unsigned checks) {
    struct refusal refusal;
    struct press press = press_for_use(world, use, &refusal);
    press.context.budget = &use->player->prompt_budget;
    use->skipped_checks = script_budget_wait_ms(world, press.context.budget) > 0;
    return still_passes(&press, use, use->skipped_checks ? checks & ~MAY_RUN_SCRIPTS : checks);
}

/* What belongs to others closes as soon as the player could no longer open it: a prisoner who is
 * set free keeps their things, as does a guild that has thrown somebody out. */
static bool opens_what_is_others(const struct option *option) {
    return option->trade || option->container.type == PLACE_CARRIED ||
           option->container.type == PLACE_STORE;
}

bool use_may_stay_open(struct world *world, struct use *use, struct script_budget *budget,
                       struct refusal *refusal) {
    const struct option *option = use->now.option;
    struct press press = press_for_use(world, use, refusal);
    press.context.reason_only = budget->for_prompts;
    press.context.budget = budget;
    unsigned checks = CHECK_BIT(CHECK_ENABLED) | CHECK_BIT(CHECK_REACH) | CHECK_BIT(CHECK_SIGHT);
    if (opens_what_is_others(option) &&
        !(budget->for_prompts && script_budget_wait_ms(world, budget)))
        checks |=
            CHECK_BIT(CHECK_REQUIRED_TAGS) | CHECK_BIT(CHECK_VISIBLE) | CHECK_BIT(CHECK_USABLE);
    if (!press_passes(&press, checks & use->now.watched)) return false;
    return !use->now.store ||
           store_resolve(&press.context, &option->container.store) == use->now.store ||
           context_refuse(&press.context, REASON_NO_STORE, "That is no longer your store.");
}

/* Before it pays anything, no check is left out. */
static bool passes_every_check(struct world *world, struct use *use, bool commits) {
    struct refusal refusal;
    struct press press = press_for_use(world, use, &refusal);
    press.context.consumes_draws = commits;
    use->skipped_checks = false;
    return still_passes(&press, use, commits ? ~CHECK_BIT(CHECK_FITS) : ~0u);
}

static bool lacks_own_blocked_tags(const struct context *context, const struct use *use) {
    return press_lacks_tags(context, interactable_of(context->world, use->object)->blocked_tags) &&
           press_lacks_tags(context, use->now.option->blocked_tags);
}

bool use_takes_requests(const struct context *context) {
    struct use *use = context->player->use;
    if (opens_what_is_others(use->now.option) &&
        !use_may_stay_open(context->world, use, context->budget, context->refusal))
        return false;
    return !use->checks_blocked_tags ||
           (press_lacks_tags(context,
                             character_interactor(context->world, context->player).blocked_tags) &&
            (use->now.blocks_itself || lacks_own_blocked_tags(context, use)));
}

void use_waive_own_blocks(struct world *world, struct use *use) {
    struct refusal refusal;
    struct context context = context_for_use(world, use, &refusal);
    context.reason_only = true;
    bool disabled = use->object && !object_is_enabled(&use->object->now),
         blocked = !lacks_own_blocked_tags(&context, use);
    if (!disabled && !blocked) return;
    EDIT(world, use, next) {
        if (disabled) next->watched &= ~CHECK_BIT(CHECK_ENABLED);
        next->blocks_itself |= blocked;
    }
}

/* A use ignores its own changes: what they made fail is no longer watched. */
static void waive_own_changes(struct world *world, struct use *use) {
    if (use->object && !object_is_here(&use->object->now)) return;
    struct refusal refusal;
    struct press press = press_for_use(world, use, &refusal);
    uint64_t failing_conditions = press_failing_conditions(&press);
    unsigned failing_checks = 0;
    static const enum check waivable[] = {CHECK_ENABLED, CHECK_OPTION, CHECK_REACH,
                                          CHECK_REQUIRED_TAGS, CHECK_SIGHT};
    for (size_t i = 0; i < COUNT_OF(waivable); i++)
        if (!press_passes(&press, CHECK_BIT(waivable[i]))) failing_checks |= CHECK_BIT(waivable[i]);
    EDIT(world, use, next) {
        next->waived_conditions |= failing_conditions;
        next->watched &= ~failing_checks;
    }
}

/* Runs a part of the use whole or not at all. If it fails, the use is over. */
static bool run_part(struct world *world, struct use *use,
                     bool (*part)(const struct context *context, enum script_verdict *verdict),
                     enum script_verdict *verdict) {
    struct refusal refusal;
    struct context context = context_for_use(world, use, &refusal);
    struct savepoint savepoint = journal_savepoint(world);
    if (!part(&context, verdict)) {
        journal_roll_back(world, savepoint);
        use_finish_refused(world, use, &refusal);
        return false;
    }
    if (world->journal.entries.count > savepoint.entries) waive_own_changes(world, use);
    return true;
}

/* The opener may have been invited to another, and not have answered. */
static void begin_trade(struct world *world, struct use *use) {
    struct use *invitation = trade_of(use->player);
    if (invitation)
        EDIT(world, invitation, next) next->dismissal = "close";
    if (!use->trade) use->trade = mem_alloc(sizeof *use->trade);
}

void use_conclude(struct world *world, struct use *use) {
    const struct option *option = use->now.option;
    if (!option_opens(option) || (use->object && !object_is_here(&use->object->now))) {
        use_finish(world, use, NULL);
        return;
    }
    struct refusal refusal;
    struct context context = context_for_use(world, use, &refusal);
    struct shared_store *store;
    if (!opening_is_possible(&context, option, &store)) {
        use_finish_refused(world, use, &refusal);
        return;
    }
    if (store)
        EDIT(world, use, next) next->store = store;
    if (option->trade) begin_trade(world, use);
    use_enter_phase(world, use, PHASE_OPEN);
    if (option->dialogue)
        EDIT(world, use, next) next->node = option->dialogue->start;
    use->request_ms = world->now_ms;
}

void use_commit(struct world *world, struct use *use) {
    if (!passes_every_check(world, use, true)) return;
    struct refusal refusal;
    struct context context = context_for_use(world, use, &refusal);
    struct player *player = use->player;
    struct savepoint savepoint = journal_savepoint(world);

    EDIT(world, use, next) {
        next->committed = true;
        next->approaching = false;
    }
    use_enter_phase(world, use, PHASE_COMMITTED);
    struct committed_use record = {
        use->id,      context.room->id, player->id, use_object_id(use), use->now.option->id,
        world->now_ms};
    VEC_PUSH(world->journal.history, (struct record){.kind = RECORD_USE, .use = record});
    if (!(use->item ? item_use(&context, &use->item_request) : option_apply(&context))) {
        journal_roll_back(world, savepoint);
        use_finish_refused(world, use, &refusal);
        return;
    }
    use_waive_own_blocks(world, use);
    if (opens_what_is_others(use->now.option)) waive_own_changes(world, use);
    if (vec3_distance(player->now.pos, player->saved_pos) > UNSAVED_WALK_M)
        journal_include(world, &player->entity);
    const struct variant *variant = use_variant(use);
    if (world->now_ms - use->now.acting_ms < variant->commit_ms ||
        variant->commit_ms == variant->duration_ms)
        use_conclude(world, use);
}

static bool tick_hook(const struct context *context, enum script_verdict *verdict) {
    return option_run_hook(context, HOOK_TICK, verdict);
}

static bool start_hook(const struct context *context, enum script_verdict *verdict) {
    (void)verdict;
    return option_run_hook(context, HOOK_START, NULL);
}

bool use_has_steps(struct world *world, const struct use *use) {
    return use->now.option->channel ||
           script_defines(world, object_script(world, use->object), HOOK_TICK);
}

void use_step(struct world *world, struct use *use) {
    if (use->skipped_checks && !passes_every_check(world, use, false)) return;
    bool channel = use->now.option->channel != NULL;
    enum script_verdict flowed = SCRIPT_SILENT, said = SCRIPT_SILENT;
    if ((channel && !run_part(world, use, option_run_channel, &flowed)) ||
        !run_part(world, use, tick_hook, &said))
        return;
    EDIT(world, use, next) next->stepped_ms = world->now_ms;

    bool instant = !channel && !use_variant(use)->duration_ms && said == SCRIPT_SILENT;
    if (said == SCRIPT_CANCEL)
        use_finish(world, use, "script");
    else if (flowed == SCRIPT_COMPLETE || said == SCRIPT_COMPLETE || instant)
        use_commit(world, use);
    else if (flowed == SCRIPT_CANCEL)
        use_finish(world, use, "source_empty");
}

static void start_measuring_drift(struct world *world, struct use *use) {
    use->rest = use->player->now.pos;
    use->settled_ms = world->now_ms + SETTLING_MS;
}

void use_begin_acting(struct world *world, struct use *use) {
    EDIT(world, use, next) next->acting_ms = next->stepped_ms = world->now_ms;
    start_measuring_drift(world, use);
    const struct variant *variant = use_variant(use);
    bool steps = use_has_steps(world, use);
    if (variant->duration_ms || steps) use_enter_phase(world, use, PHASE_ACTING);
    if (!run_part(world, use, start_hook, NULL)) return;
    if (steps && !variant->duration_ms)
        use_step(world, use);
    else if (!variant->commit_ms)
        use_commit(world, use);
}

void use_arrive(struct world *world, struct use *use) {
    use_enter_phase(world, use, PHASE_ARRIVED);
    EDIT(world, use, next) {
        next->approaching = false;
        if (next->acting_ms) next->phase = PHASE_ACTING;
    }
    start_measuring_drift(world, use);
    if (!use->now.acting_ms) use_begin_acting(world, use);
}

/* The ending of a use may remove more objects, so the journal can grow meanwhile. */
void uses_finish_ended(struct world *world) {
    for (size_t i = 0; i < world->journal.entries.count; i++) {
        struct entity *entity = world->journal.entries.at[i].entity;
        struct use *use = (struct use *)entity;
        if (entity->kind == ENTITY_USE && use->now.exists && use->now.dismissal)
            use_finish(world, use, use->now.dismissal);
        struct object *object = (struct object *)entity;
        while (entity->kind == ENTITY_OBJECT && object->uses && !object_is_here(&object->now)) {
            use = object->uses;
            use_finish(world, use, use->now.committed ? NULL : reason_names[REASON_NO_OBJECT]);
        }
    }
}
