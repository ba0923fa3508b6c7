/* The app runs on a steady clock, which takes its time from the system's at the start. This notices
 * when the two part, and when the time has moved far since the last run. */
#include "app/internal.h"

/* Less than a jump may be a leap second, or a pause between reading the two clocks. */
enum { JUMP_MIN_MS = 2000, LONG_GAP_MS = 30 * 60 * 1000 };

int64_t app_now_ms(const struct app *app) {
    int64_t now_ms = app->runtime->now_ms(app->runtime) + app->node.clock_offset_ms;
    return MAX(app->now_ms, now_ms);
}

int64_t app_utc_ms(const struct app *app) {
    return app->runtime->utc_ms(app->runtime);
}

void clock_advance(struct app *app) {
    int64_t before_ms = app->now_ms, due_ms = world_next_ms(app->world);
    app->now_ms = app_now_ms(app);
    /* It may have been taken over, so nothing more is said until a later round has been saved. */
    if (app->node.id &&
        app->runtime->now_ms(app->runtime) - app->node.acknowledged_ms >= NODE_TRUST_MS)
        app->node.renewal_due = true;
    if (app->winding_down) {
        world_set_clock(app->world, app->now_ms);
        return;
    }
    /* What fell due while its room was not loaded says nothing about the loop. */
    if (due_ms > before_ms && due_ms <= app->now_ms)
        histogram_add(&app->stats.loop_lag, app->now_ms - due_ms);
    world_advance(app->world, app->now_ms);
}

static long long seconds(int64_t ms) {
    return (llabs(ms) + 500) / 1000;
}

void clock_start(struct app *app) {
    int64_t gap_ms;
    if (!store_begin_run(app->config.store, app->now_ms, &gap_ms)) return;
    if (gap_ms <= -JUMP_MIN_MS)
        log_line(LOG_WARN, "clock_jumped",
                 "The clock is %lld s behind where the last run ended. Saved deadlines were moved "
                 "to match.",
                 seconds(gap_ms));
    else if (gap_ms >= LONG_GAP_MS)
        log_line(LOG_WARN, "clock_jumped",
                 "The clock is %lld s ahead of where the last run ended, through downtime or a "
                 "jump. Pruning does not count that time.",
                 seconds(gap_ms));
}

void clock_watch(struct app *app) {
    int64_t lead_ms = app_utc_ms(app) - app_now_ms(app), jump_ms = lead_ms - app->system_lead_ms;
    app->system_lead_ms = lead_ms;
    if (llabs(jump_ms) >= JUMP_MIN_MS)
        log_line(LOG_WARN, "clock_jumped",
                 "The system's clock went %s by %lld s. Tokens follow it; the game's clock and "
                 "timestamps do so from the next start.",
                 jump_ms > 0 ? "forward" : "back", seconds(jump_ms));
}
