/* What moves a use on: time, and changes around it. */
#include "world/play/play.h"

/* Less than this is jitter, and not progress toward a spot. */
static const double PROGRESS_M = 0.01, PROGRESS_DEG = 1;

/* Each is NEVER_MS while it does not apply. */
struct deadlines {
    int64_t timeout_ms, stall_ms, step_ms, commit_ms, end_ms;
};

/* The clock counts whole milliseconds, so one is added: a hold must never end early. */
static struct deadlines deadlines_of(struct world *world, const struct use *use) {
    struct deadlines due = {NEVER_MS, NEVER_MS, NEVER_MS, NEVER_MS, NEVER_MS};
    if (!use->now.exists) return due;
    const struct variant *variant = use_variant(use);
    if (use->now.approaching) {
        struct interactor interactor = character_interactor(world, use->player);
        due.timeout_ms = use->started_ms + interactor.approach_timeout_ms;
        due.stall_ms = use->progress_ms + interactor.approach_stall_ms;
    }
    if (use->now.phase == PHASE_OPEN) {
        due.timeout_ms = use->request_ms + room_rules(use->room)->open_idle_ms;
    } else if (use->now.committed) {
        due.end_ms = use->now.acting_ms + variant->duration_ms + 1;
    } else if (use->now.acting_ms) {
        int64_t wait_ms = script_budget_wait_ms(world, &use->player->budget);
        if (use_has_steps(world, use))
            due.step_ms = MAX(use->now.stepped_ms + world->tick_ms, world->now_ms + wait_ms);
        if (variant->duration_ms) due.commit_ms = use->now.acting_ms + variant->commit_ms + 1;
    }
    return due;
}

void use_advance(struct world *world, struct use *use) {
    struct deadlines due = deadlines_of(world, use);
    int64_t now_ms = world->now_ms;
    journal_include(world, &use->entity);
    if (due.commit_ms <= now_ms)
        use_commit(world, use);
    else if (due.end_ms <= now_ms)
        use_conclude(world, use);
    else if (due.timeout_ms <= now_ms)
        use_finish(world, use, "timeout");
    else if (due.stall_ms <= now_ms)
        use_finish(world, use, "stalled");
    else if (due.step_ms <= now_ms)
        use_step(world, use);
}

void use_schedule(struct world *world, struct use *use) {
    struct deadlines due = deadlines_of(world, use);
    int64_t first_ms =
        MIN(MIN(due.timeout_ms, due.stall_ms), MIN(due.step_ms, MIN(due.commit_ms, due.end_ms)));
    alarm_set(world, &use->alarm, ALARM_USE, first_ms);
}

static bool has_arrived(struct world *world, struct use *use) {
    struct player *player = use->player;
    struct interactor interactor = character_interactor(world, player);
    double distance_m = vec3_length(vec3_flat(vec3_sub(use->spot, player->now.pos)));
    double angle_deg = fabs(turn_deg(yaw_of(player->now.look), yaw_of(use->spot_look)));
    bool on_spot = distance_m <= interactor.approach_radius_m + 1e-9;
    if (distance_m < use->closest_m - PROGRESS_M) {
        use->closest_m = distance_m;
        use->progress_ms = world->now_ms;
    }
    if (on_spot && angle_deg < use->closest_deg - PROGRESS_DEG) {
        use->closest_deg = angle_deg;
        use->progress_ms = world->now_ms;
    }
    return on_spot && angle_deg <= interactor.approach_angle_deg + 1e-9;
}

static bool has_drifted(const struct world *world, struct use *use) {
    if (use->now.approaching) return false;
    if (world->now_ms < use->settled_ms) use->rest = use->player->now.pos;
    return vec3_distance(use->rest, use->player->now.pos) >
           room_rules(use->room)->hold_drift_m + 1e-9;
}

void use_update(struct world *world, struct use *use) {
    if (use->now.phase == PHASE_OPEN) {
        struct refusal refusal;
        if (!use_may_stay_open(world, use, &use->player->prompt_budget, &refusal))
            use_finish_refused(world, use, &refusal);
        else if (use->trade && !trade_review(world, use))
            use_finish(world, use, reason_names[REASON_RATE_LIMITED]);
        return;
    }
    if (use->now.hurt && use_interrupt(world, use, INTERRUPT_DAMAGE)) return;
    if (has_drifted(world, use) && use_interrupt(world, use, INTERRUPT_MOVE)) return;
    if (use->now.committed || !use_recheck(world, use, ~0u)) return;
    if (use->now.approaching && has_arrived(world, use)) use_arrive(world, use);
}
