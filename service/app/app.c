/* The app's life, and its turn of the loop. */
#include "app/queues.h"
#include "app/residency.h"
#include "app/rounds.h"
#include "app/subscribers.h"
#include "app/upkeep.h"
#include "base/hash.h"
#include "base/heap.h"

const double histogram_bounds_ms[HISTOGRAM_BUCKETS] = {1,   2,   5,   10,   20,   50,
                                                       100, 200, 500, 1000, 2000, 5000};

void histogram_add(struct histogram *histogram, int64_t ms) {
    size_t bucket = 0;
    while (bucket < HISTOGRAM_BUCKETS && (double)ms > histogram_bounds_ms[bucket]) bucket++;
    if (bucket < HISTOGRAM_BUCKETS) histogram->buckets[bucket]++;
    histogram->count++;
    histogram->sum_ms += (double)ms;
}

struct app *app_create(const struct app_config *config, struct runtime *runtime) {
    struct app *app = mem_alloc(sizeof *app);
    app->config = *config;
    app->runtime = runtime;
    app->now_ms = app_now_ms(app);
    /* Ids are public and the seed is secret, so they get only part of a hash of it. */
    app->ids = id_generator_start(app->now_ms, hash_text(config->seed, "mint"));
    app->listener = subscribers_listener();
    app->filling = &app->rounds[0];
    struct world_config world = {config->catalogue, config->scripts,
                                 &app->ids,         MAX(1, 1000 / config->tick_hz),
                                 app->now_ms,       hash_text(config->seed, "world")};
    app->world = world_create(&world, &app->listener);
    upkeep_start(app);
    return app;
}

void app_destroy(struct app *app) {
    queues_free(app);
    world_destroy(app->world);
    residency_free(app);
    rounds_free(app);
    if (app->config.scripts) app->config.scripts->forget(app->config.scripts);
    catalogue_free(app->config.catalogue);
    VEC_FREE(app->observers);
    buffer_free(&app->receipt_text);
    free(app);
}

void app_advance(struct app *app) {
    int64_t before_ms = app->now_ms, due_ms = world_next_ms(app->world);
    app->now_ms = app_now_ms(app);
    if (app->winding_down) {
        world_set_clock(app->world, app->now_ms);
        return;
    }
    /* What fell due while its room was not loaded says nothing about the loop. */
    if (due_ms > before_ms && due_ms <= app->now_ms)
        histogram_add(&app->stats.loop_lag, app->now_ms - due_ms);
    world_advance(app->world, app->now_ms);
}

int64_t app_turn(struct app *app) {
    if (app->halted) return NEVER_MS;
    app_collect_commands(app);
    app_advance(app);
    if (app->resume_wanted || (app->unpause_ms && app->now_ms >= app->unpause_ms))
        queues_resume(app);
    int64_t wake_ms = app->winding_down ? NEVER_MS : upkeep_turn(app);
    int64_t seal_ms = rounds_seal(app);

    app->turn_wanted = false;
    for (size_t i = app->observers.count; i-- > 0;) {
        struct observer *observer = i < app->observers.count ? app->observers.at[i] : NULL;
        if (observer && observer->turn_ended) observer->turn_ended(observer);
    }
    if (app->turn_wanted || app->resume_wanted) return app->now_ms;
    if (app->unpause_ms) seal_ms = MIN(seal_ms, app->unpause_ms);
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
    app_advance(app);
    struct catalogue *previous = app->config.catalogue;
    app->config.catalogue = catalogue;
    EACH(struct observer *, observer, app->observers) {
        if ((*observer)->content_changed) (*observer)->content_changed(*observer, previous);
    }
    world_swap_catalogue(app->world, catalogue);

    /* Freeing a large one takes tens of milliseconds. */
    struct disposal *disposal = mem_alloc(sizeof *disposal);
    *disposal = (struct disposal){{dispose, disposed}, previous};
    app_offload(app, &disposal->task);
}

void app_observe(struct app *app, struct observer *observer) {
    VEC_PUSH(app->observers, observer);
}

void app_unobserve(struct app *app, struct observer *observer) {
    VEC_DISCARD(app->observers, observer);
}

void app_collect_commands(struct app *app) {
    EACH(struct observer *, observer, app->observers) {
        if ((*observer)->submit_waiting) (*observer)->submit_waiting(*observer);
    }
}

void app_emit_to_observers(struct app *app, const struct event *event) {
    EACH(struct observer *, observer, app->observers) {
        if ((*observer)->event) (*observer)->event(*observer, event);
    }
}

int64_t app_now_ms(const struct app *app) {
    return app->runtime->now_ms(app->runtime);
}

int64_t app_utc_ms(const struct app *app) {
    return app->runtime->utc_ms(app->runtime);
}

void app_generate_id(struct app *app, char id[GENERATED_ID_SIZE]) {
    id_generate(&app->ids, id);
}

const struct catalogue *app_catalogue(const struct app *app) {
    return app->config.catalogue;
}

struct app_stats app_stats(const struct app *app) {
    struct app_stats stats = app->stats;
    stats.records_queued =
        app->filling->records.list.count + (app->saving ? app->saving->records.list.count : 0);
    MAP_EACH(const struct room_handle, room, &app->rooms)
        stats.rooms_loaded += world_room_status(room->in_world).exists;
    MAP_EACH(const struct player_handle, player, &app->players) {
        stats.players_loaded += world_player_status(player->in_world).exists;
        stats.players_online += player->own.client || player->host.client;
    }
    return stats;
}
