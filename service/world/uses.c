#include "world/uses.h"

#include "world/actions.h"
#include "world/character.h"
#include "world/describe.h"
#include "world/facts.h"
#include "world/journal.h"
#include "world/objects.h"
#include "world/quantity.h"
#include "world/scripts.h"
#include "world/tell.h"

/* Positions lag behind presses, so drift is not counted at first. */
enum { SETTLING_MS = 250 };
/* A commit saves where its player stands, if that is this far from what was saved. */
static const double UNSAVED_WALK_M = 2;

static const unsigned WATCHED = CHECK(CHECK_OBJECT) | CHECK(CHECK_ENABLED) | CHECK(CHECK_OPTION) |
                                CHECK(CHECK_REACH) | CHECK(CHECK_REQUIRED_TAGS) |
                                CHECK(CHECK_SIGHT) | CHECK(CHECK_VISIBLE) | CHECK(CHECK_USABLE) |
                                CHECK(CHECK_COOLDOWN) | CHECK(CHECK_FITS);

static const unsigned MAY_RUN_SCRIPTS =
    CHECK(CHECK_OPTION) | CHECK(CHECK_VISIBLE) | CHECK(CHECK_USABLE) | CHECK(CHECK_FITS);

static const struct script_use *script_of(const struct use *use) {
    return &use->object->placed->interactable->script;
}

static bool run_hook(const struct scene *scene, enum script_hook hook,
                     enum script_verdict *verdict) {
    const struct script_use *script = script_of(scene->use);
    return !script_defines(scene->world, script, hook) || script_run(scene, script, hook, verdict);
}

static bool apply_option(const struct scene *scene) {
    const struct option *option = scene->use->option;
    wiring on = scene->object->placed->on;
    if (object_here(scene->object))
        cooldown_start(scene->world, &scene->object->entity, option->id, option->cooldown_ms);
    if (actions_apply(scene, option->actions) && wiring_fire(scene, on, "option:", option->id))
        return true;
    /* To a player who presses, all the ways of not fitting are one. */
    enum reason *reason = &scene->refusal->reason;
    if (*reason == REASON_WRONG_SECTION || *reason == REASON_LIMIT_REACHED)
        *reason = REASON_NO_ROOM;
    return false;
}

static bool find_channel(const struct scene *scene, struct gauge *from, struct gauge *to) {
    const struct channel *channel = scene->use->option->channel;
    return gauge_require(scene, &channel->from, from) && gauge_require(scene, &channel->to, to);
}

/* A press has no use yet, so it rehearses with a stand-in that is linked to nothing. */
static const struct use *stand_in(struct press *press) {
    struct world *world = press->scene.world;
    struct use *use = arena_alloc(&world->scratch, sizeof *use + 1);
    use->player = press->scene.player;
    use->object = press->scene.object;
    use->option = press->option;
    use->side = press->scene.side;
    use->phase = PHASE_ACTING;
    return press_variant(press, &use->variant) ? use : NULL;
}

bool use_rehearse(struct press *press) {
    struct scene scene = press->scene;
    if (!scene.use) scene.use = stand_in(press);
    if (!scene.use) return false;
    struct gauge from, to;
    struct mark mark = journal_mark(scene.world);
    bool fits = (!scene.use->option->channel || find_channel(&scene, &from, &to)) &&
                (scene.use->acting_ms || run_hook(&scene, HOOK_START, NULL)) &&
                apply_option(&scene);
    journal_roll_back(scene.world, mark);
    return fits;
}

static void enter_phase(struct world *world, struct use *use, enum phase phase) {
    journal_save(world, &use->entity);
    use->phase = phase;
    if (phase == PHASE_ACTING && use->option->server_only) return;
    notify_room(world, use->object->room, use->player,
                (struct event){.type = EVENT_USE, .use = describe_use(use)});
}

static bool finish_hook(const struct scene *scene, const void *context) {
    (void)context;
    return run_hook(scene, HOOK_FINISH, NULL);
}

void use_run_ending(struct world *world, struct use *use) {
    const struct placed *placed = use->object->placed;
    if (!placed) return;
    struct refusal refusal;
    struct scene scene = scene_of_use(world, use, &refusal);
    if (use->acting_ms && script_of(use)->script)
        attempt(&scene, "The script's 'finish'", finish_hook, NULL);
    wiring_attempt(&scene, placed->on, use->committed ? "end:" : "cancel:", use->option->id);
}

void use_finish(struct world *world, struct use *use, const char *cause) {
    journal_save(world, &use->entity);
    use->cause = cause;
    enter_phase(world, use, PHASE_FINISHED);
    journal_set_exists(world, &use->entity, false);
    use_run_ending(world, use);
}

static void finish_refused(struct world *world, struct use *use, const struct refusal *refusal) {
    use_finish(world, use,
               refusal->reason == REASON_CONTENT_ERROR ? "content" : reason_names[refusal->reason]);
}

bool use_interrupt(struct world *world, struct use *use, enum interrupt interrupt) {
    if (use->phase == PHASE_OPEN || !(use->option->cancel_on & 1u << interrupt)) return false;
    use_finish(world, use, interrupt_names[interrupt]);
    return true;
}

static struct press press_of(struct world *world, struct use *use, struct refusal *refusal) {
    struct scene scene = scene_of_use(world, use, refusal);
    scene.terse = true;
    struct press press = press_begin(&scene, PURPOSE_PRESS);
    press_set_option(&press, use->option);
    press.waived_conditions = use->waived_conditions;
    return press;
}

static bool withstands(struct press *press, struct use *use, unsigned checks) {
    if (press_passes(press, checks & use->watched)) return true;
    finish_refused(press->scene.world, use, press->scene.refusal);
    return false;
}

/* Anybody's change may cause a review, so it is paid for as a prompt is, and goes stale likewise.
 */
bool use_withstands(struct world *world, struct use *use, unsigned checks) {
    struct refusal refusal;
    struct press press = press_of(world, use, &refusal);
    press.scene.budget = &use->player->prompt_budget;
    use->unreviewed = budget_wait_ms(world, press.scene.budget) > 0;
    return withstands(&press, use, use->unreviewed ? checks & ~MAY_RUN_SCRIPTS : checks);
}

/* Before it pays anything, no check is left out. */
static bool may_pay(struct world *world, struct use *use, bool commits) {
    struct refusal refusal;
    struct press press = press_of(world, use, &refusal);
    press.scene.deciding = commits;
    use->unreviewed = false;
    return withstands(&press, use, commits ? ~CHECK(CHECK_FITS) : ~0u);
}

static bool lacks_own_blocked_tags(const struct scene *scene, const struct use *use) {
    return lacks_tags(scene, use->object->placed->interactable->blocked_tags) &&
           lacks_tags(scene, use->option->blocked_tags);
}

bool use_takes_requests(const struct scene *scene) {
    const struct use *use = scene->player->use;
    return !use->heeds_blocked_tags ||
           (lacks_tags(scene, interactor_of(scene->world, scene->player).blocked_tags) &&
            (use->blocks_itself || lacks_own_blocked_tags(scene, use)));
}

void use_waive_own_closing(struct world *world, struct use *use) {
    struct refusal refusal;
    struct scene scene = scene_of_use(world, use, &refusal);
    scene.terse = true;
    bool disabled = !object_enabled(use->object), blocked = !lacks_own_blocked_tags(&scene, use);
    if (!disabled && !blocked) return;
    journal_save(world, &use->entity);
    if (disabled) use->watched &= ~CHECK(CHECK_ENABLED);
    use->blocks_itself |= blocked;
}

/* A use ignores its own changes: what they made fail is no longer watched. */
static void waive_own_changes(struct world *world, struct use *use) {
    if (!object_here(use->object)) return;
    struct refusal refusal;
    struct press press = press_of(world, use, &refusal);
    journal_save(world, &use->entity);
    use->waived_conditions |= press_failing_conditions(&press);
    static const enum check waivable[] = {CHECK_ENABLED, CHECK_OPTION, CHECK_REACH,
                                          CHECK_REQUIRED_TAGS, CHECK_SIGHT};
    for (size_t i = 0; i < COUNT_OF(waivable); i++)
        if (!press_passes(&press, CHECK(waivable[i]))) use->watched &= ~CHECK(waivable[i]);
}

/* Runs a part of the use whole or not at all. If it fails, the use is over. */
static bool run_part(struct world *world, struct use *use,
                     bool (*part)(const struct scene *scene, enum script_verdict *verdict),
                     enum script_verdict *verdict) {
    struct refusal refusal;
    struct scene scene = scene_of_use(world, use, &refusal);
    struct mark mark = journal_mark(world);
    if (!part(&scene, verdict)) {
        journal_roll_back(world, mark);
        finish_refused(world, use, &refusal);
        return false;
    }
    if (world->journal.entries.count > mark.entries) waive_own_changes(world, use);
    return true;
}

void use_conclude(struct world *world, struct use *use) {
    const struct option *option = use->option;
    if ((option->container == PLACE_VOID && !option->dialogue) || !object_here(use->object)) {
        use_finish(world, use, NULL);
        return;
    }
    enter_phase(world, use, PHASE_OPEN);
    use->node = option->dialogue ? option->dialogue->start : NULL;
    use->request_ms = world->now_ms;
}

void use_commit(struct world *world, struct use *use) {
    if (!may_pay(world, use, true)) return;
    struct refusal refusal;
    struct scene scene = scene_of_use(world, use, &refusal);
    struct player *player = use->player;
    struct mark mark = journal_mark(world);

    journal_save(world, &use->entity);
    use->committed = true;
    use->approaching = false;
    enter_phase(world, use, PHASE_COMMITTED);
    struct use_record record = {use->id,         scene.room->id,  player->id,
                                use->object->id, use->option->id, world->now_ms};
    VEC_PUSH(world->journal.history, (struct record){.kind = RECORD_USE, .use = record});
    if (!apply_option(&scene)) {
        journal_roll_back(world, mark);
        finish_refused(world, use, &refusal);
        return;
    }
    use_waive_own_closing(world, use);
    if (vec3_distance(player->pos, player->saved_pos) > UNSAVED_WALK_M)
        journal_save(world, &player->entity);
    const struct variant *variant = use_variant(use);
    if (world->now_ms - use->acting_ms < variant->commit_ms ||
        variant->commit_ms == variant->duration_ms)
        use_conclude(world, use);
}

/* Says "complete" when the target is full, and "cancel" when the source is empty. */
static bool flow(const struct scene *scene, enum script_verdict *verdict) {
    struct gauge from, to;
    if (!find_channel(scene, &from, &to)) return false;
    double elapsed_s = (double)(scene->world->now_ms - scene->use->stepped_ms) / 1000;
    double space = to.max - to.value,
           stock = fmax(0, from.value - (isinf(from.min) ? 0 : from.min));
    double amount =
        fmin(without_dust(scene->use->option->channel->per_second * elapsed_s), fmin(space, stock));
    *verdict = amount >= space   ? SCRIPT_COMPLETE
               : amount >= stock ? SCRIPT_CANCEL
                                 : SCRIPT_CONTINUE;
    return gauge_add(scene, &from, -amount) && find_channel(scene, &from, &to) &&
           gauge_add(scene, &to, amount);
}

static bool tick_hook(const struct scene *scene, enum script_verdict *verdict) {
    return run_hook(scene, HOOK_TICK, verdict);
}

static bool start_hook(const struct scene *scene, enum script_verdict *verdict) {
    (void)verdict;
    return run_hook(scene, HOOK_START, NULL);
}

bool use_steps(struct world *world, const struct use *use) {
    return use->option->channel || script_defines(world, script_of(use), HOOK_TICK);
}

void use_step(struct world *world, struct use *use) {
    if (use->unreviewed && !may_pay(world, use, false)) return;
    bool channel = use->option->channel != NULL;
    enum script_verdict flowed = SCRIPT_SILENT, said = SCRIPT_SILENT;
    if ((channel && !run_part(world, use, flow, &flowed)) ||
        !run_part(world, use, tick_hook, &said))
        return;
    journal_save(world, &use->entity);
    use->stepped_ms = world->now_ms;

    bool instant = !channel && !use_variant(use)->duration_ms && said == SCRIPT_SILENT;
    if (said == SCRIPT_CANCEL)
        use_finish(world, use, "script");
    else if (flowed == SCRIPT_COMPLETE || said == SCRIPT_COMPLETE || instant)
        use_commit(world, use);
    else if (flowed == SCRIPT_CANCEL)
        use_finish(world, use, "source_empty");
}

static void settle(struct world *world, struct use *use) {
    use->rest = use->player->pos;
    use->settled_ms = world->now_ms + SETTLING_MS;
}

static void begin_acting(struct world *world, struct use *use) {
    journal_save(world, &use->entity);
    use->acting_ms = use->stepped_ms = world->now_ms;
    settle(world, use);
    const struct variant *variant = use_variant(use);
    bool steps = use_steps(world, use);
    if (variant->duration_ms || steps) enter_phase(world, use, PHASE_ACTING);
    if (!run_part(world, use, start_hook, NULL)) return;
    if (steps && !variant->duration_ms)
        use_step(world, use);
    else if (!variant->commit_ms)
        use_commit(world, use);
}

void use_arrive(struct world *world, struct use *use) {
    enter_phase(world, use, PHASE_ARRIVED);
    use->approaching = false;
    settle(world, use);
    if (use->acting_ms)
        use->phase = PHASE_ACTING;
    else
        begin_acting(world, use);
}

bool use_own_option(struct world *world, struct use *use, const cJSON *source) {
    struct problems problems = {0};
    cJSON *list = cJSON_CreateArray();
    cJSON_AddItemReferenceToArray(list, (cJSON *)source);
    struct snippet *snippet = snippet_compile(world->catalogue, SNIPPET_OPTIONS, list, &problems);
    cJSON_Delete(list);
    problems_free(&problems);
    if (!snippet) return false;
    if (use->scripted) VEC_PUSH(world->snippets, use->scripted);
    use->scripted = snippet;
    use->option = snippet->options.at;
    return true;
}

static void aim_at_spot(struct use *use, const struct side *side) {
    const struct frame *frame = &use->object->body.frame;
    use->has_spot = use->approaching = true;
    use->spot = frame_to_world(frame, side->spot);
    use->spot_look = vec3_unit(vec3_flat(vec3_sub(frame->pos, use->spot)), use->player->look);
    use->closest_m = use->closest_deg = INFINITY;
    use->progress_ms = use->started_ms;
}

struct use *use_start(struct press *press, unsigned checks) {
    struct world *world = press->scene.world;
    char id[GENERATED_ID_SIZE];
    id_generate(world->ids, id);
    struct use *use = entity_new(ENTITY_USE, id);
    use->player = press->scene.player;
    use->object = press->scene.object;
    use->option = press->option;
    use->side = world_intern(world, press->scene.side);
    use->watched = checks & WATCHED;
    use->heeds_blocked_tags = checks & CHECK(CHECK_BLOCKED_TAGS);
    use->started_ms = world->now_ms;
    if (!press_variant(press, &use->variant) ||
        (script_defines(world, script_of(use), HOOK_OPTIONS) &&
         !use_own_option(world, use, press->option->source))) {
        entity_free(world, &use->entity);
        deny(&press->scene, REASON_CONTENT_ERROR, "A script failed.");
        return NULL;
    }

    enum approach approach = use_variant(use)->approach;
    if (approach != APPROACH_NONE && press->side && press->side->has_spot)
        aim_at_spot(use, press->side);
    journal_set_exists(world, &use->entity, true);
    enter_phase(world, use, PHASE_STARTED);
    if (use->approaching) enter_phase(world, use, PHASE_MOVING);
    if (!use->approaching || approach == APPROACH_PARALLEL) begin_acting(world, use);
    return use;
}
