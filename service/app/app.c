/* The app's life, and its turn of the loop. */
#include "app/internal.h"

struct app *app_create(const struct app_config *config, struct runtime *runtime) {
    struct app *app = mem_alloc(sizeof *app);
    app->config = *config;
    app->runtime = runtime;
    node_start(app);
    app->now_ms = app_now_ms(app);
    /* Ids are public and the seed is secret, so they get only part of a hash of it. */
    app->ids = id_generator_start(app->now_ms, hash_text(config->seed, "mint"));
    if (app->node.id) app->ids.key = app->config.draw_key;
    app->listener = subscribers_listener;
    app->filling = &app->rounds[0];
    struct world_config world = {config->catalogue,
                                 config->scripts,
                                 &app->ids,
                                 MAX(1, 1000 / config->tick_hz),
                                 app->now_ms,
                                 hash_text(config->seed, "world"),
                                 config->rooms_per_player,
                                 app->config.draw_key};
    app->world = world_create(&world, &app->listener);
    upkeep_start(app);
    return app;
}

void app_destroy(struct app *app) {
    erasure_free(app);
    queues_free(app);
    world_destroy(app->world);
    residency_free(app);
    leases_free(app);
    node_free(app);
    rounds_free(app);
    if (app->config.scripts) app->config.scripts->forget(app->config.scripts);
    catalogue_free(app->config.catalogue);
    VEC_FREE(app->observers);
    buffer_free(&app->receipt_text);
    free(app);
}

/* Has what waited for a round, for content or for another node tried again. */
static void resume_for_cluster(struct app *app) {
    giving_leave_deferred(app);
    rounds_finish_deferred(app);
    leases_retry(app);
    if (!app->node.waits_to_move || !leases_may_release(app)) return;
    app->node.waits_to_move = false;
    app->resume_wanted = true;
}

static int64_t cluster_turn(struct app *app) {
    int64_t giving_ms = giving_turn(app);
    /* The commands that wait for what has just been given away follow it in this same turn. */
    if (app->node.elsewhere.count) scheduler_resume(app);
    int64_t retry_ms = leases_retry(app), node_ms = node_turn(app);
    return MIN(MIN(giving_ms, retry_ms), node_ms);
}

int64_t app_turn(struct app *app) {
    if (app->halted) return NEVER_MS;
    app->joining_ms = 0;
    observers_submit_waiting(app);
    if (app->node.id) resume_for_cluster(app);
    clock_advance(app);
    erasure_resume(app);
    if (app->resume_wanted || (app->throttle_end_ms && app->now_ms >= app->throttle_end_ms))
        scheduler_resume(app);
    leases_forget_holders(app); /* Before upkeep, which may free their handles. */
    int64_t wake_ms = app->winding_down ? NEVER_MS : upkeep_turn(app);
    int64_t cluster_ms = app->node.id ? cluster_turn(app) : NEVER_MS;
    int64_t seal_ms = rounds_seal(app);

    app->turn_wanted = false;
    for (size_t i = app->observers.count; i-- > 0;) {
        struct observer *observer = i < app->observers.count ? app->observers.at[i] : NULL;
        if (observer && observer->turn_ended) observer->turn_ended(observer);
    }
    if (app->turn_wanted || app->resume_wanted) return app->now_ms;
    seal_ms = MIN(seal_ms, cluster_ms);
    if (app->throttle_end_ms) seal_ms = MIN(seal_ms, app->throttle_end_ms);
    return app->winding_down ? seal_ms : MIN(MIN(wake_ms, seal_ms), world_next_ms(app->world));
}

void app_wind_down(struct app *app) {
    if (!app->winding_down) upkeep_save_clock(app);
    app->winding_down = true;
    MAP_EACH(struct player_handle, player, &app->players)
        world_save_player(app->world, player->in_world);
}

bool app_settled(const struct app *app) {
    return rounds_idle(app) && !app->stalled.count && !app->tasks_out;
}

struct disposal {
    struct task task;
    struct catalogue *catalogue;
};

static void dispose(struct task *task) {
    catalogue_free(CONTAINER_OF(task, struct disposal, task)->catalogue);
}

static void disposed(struct task *task) {
    free(CONTAINER_OF(task, struct disposal, task));
}

void app_swap_catalogue(struct app *app, struct catalogue *catalogue) {
    clock_advance(app);
    struct catalogue *previous = app->config.catalogue;
    app->config.catalogue = catalogue;
    EACH(struct observer *, observer, app->observers)
        if ((*observer)->content_changed) (*observer)->content_changed(*observer, previous);
    world_swap_catalogue(app->world, catalogue);
    app_renew(app);

    /* Freeing a large one takes tens of milliseconds. */
    struct disposal *disposal = mem_alloc(sizeof *disposal);
    *disposal = (struct disposal){{dispose, disposed}, previous};
    app_offload(app, &disposal->task);
}

void app_generate_id(struct app *app, char id[GENERATED_ID_SIZE]) {
    id_generate(&app->ids, id);
}

const char *app_id_prefix(const struct app *app) {
    return app->ids.prefix;
}

const struct catalogue *app_catalogue(const struct app *app) {
    return app->config.catalogue;
}
