#include "world/use_progress.h"

#include "world/change.h"
#include "world/character.h"
#include "world/dialogue.h"
#include "world/journal.h"
#include "world/tell.h"
#include "world/uses.h"

/* Less than this is jitter, and not progress toward a spot. */
static const double PROGRESS_M = 0.01, PROGRESS_DEG = 1;

/* Each is NEVER_MS while it does not apply. */
struct deadlines {
    int64_t timeout_ms, stall_ms, step_ms, commit_ms, end_ms;
};

/* The clock counts whole milliseconds, so one is added: a hold must never end early. */
static struct deadlines deadlines_of(struct world *world, const struct use *use) {
    struct deadlines due = {NEVER_MS, NEVER_MS, NEVER_MS, NEVER_MS, NEVER_MS};
    if (!use->entity.exists) return due;
    const struct variant *variant = use_variant(use);
    if (use->approaching) {
        struct interactor interactor = interactor_of(world, use->player);
        due.timeout_ms = use->started_ms + interactor.approach_timeout_ms;
        due.stall_ms = use->progress_ms + interactor.approach_stall_ms;
    }
    if (use->phase == PHASE_OPEN) {
        due.timeout_ms = use->request_ms + room_rules(use->object->room)->open_idle_ms;
    } else if (use->committed) {
        due.end_ms = use->acting_ms + variant->duration_ms + 1;
    } else if (use->acting_ms) {
        int64_t wait_ms = budget_wait_ms(world, &use->player->budget);
        if (use_steps(world, use))
            due.step_ms = MAX(use->stepped_ms + world->tick_ms, world->now_ms + wait_ms);
        if (variant->duration_ms) due.commit_ms = use->acting_ms + variant->commit_ms + 1;
    }
    return due;
}

static void ring(struct world *world, struct alarm *alarm) {
    struct use *use = CONTAINER_OF(alarm, struct use, alarm);
    struct deadlines due = deadlines_of(world, use);
    int64_t now_ms = world->now_ms;
    journal_save(world, &use->entity);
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
    change_commit(world);
}

void use_schedule(struct world *world, struct use *use) {
    struct deadlines due = deadlines_of(world, use);
    int64_t first_ms =
        MIN(MIN(due.timeout_ms, due.stall_ms), MIN(due.step_ms, MIN(due.commit_ms, due.end_ms)));
    use->alarm.ring = ring;
    heap_set(&world->alarms, &use->alarm.deadline, first_ms);
}

static bool has_arrived(struct world *world, struct use *use) {
    struct player *player = use->player;
    struct interactor interactor = interactor_of(world, player);
    double distance_m = vec3_length(vec3_flat(vec3_sub(use->spot, player->pos)));
    double angle_deg = fabs(turn_deg(yaw_of(player->look), yaw_of(use->spot_look)));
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
    if (use->approaching) return false;
    if (world->now_ms < use->settled_ms) use->rest = use->player->pos;
    return vec3_distance(use->rest, use->player->pos) >
           room_rules(use->object->room)->hold_drift_m + 1e-9;
}

void use_review(struct world *world, struct use *use) {
    if (use->phase == PHASE_OPEN) {
        unsigned checks = CHECK(CHECK_ENABLED) | CHECK(CHECK_REACH) | CHECK(CHECK_SIGHT);
        if (!use_withstands(world, use, checks)) return;
        if (use->node)
            dialogue_tell(world, use);
        else
            tell_container(world, use);
        return;
    }
    if (use->hurt && use_interrupt(world, use, INTERRUPT_DAMAGE)) return;
    if (has_drifted(world, use) && use_interrupt(world, use, INTERRUPT_MOVE)) return;
    if (use->committed || !use_withstands(world, use, ~0u)) return;
    if (use->approaching && has_arrived(world, use)) use_arrive(world, use);
}
