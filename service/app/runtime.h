/* Making and driving an app. The clock and the threads are handed in: loop.h gives the real ones,
 * and the simulator its own. */
#pragma once

#include "app/app.h"
#include "base/keyed_hash.h"
#include "store/store.h"
#include "world/script_engine.h"

struct runtime {
    /* UTC as it was at the start, advancing steadily. */
    int64_t (*now_ms)(struct runtime *runtime);
    /* The system's clock, which may be set forward or back at any time. */
    int64_t (*utc_ms)(struct runtime *runtime);
    /* Each runs `work` elsewhere, then `done` on the loop, never before returning. */
    void (*on_store_thread)(struct runtime *runtime, struct task *task);
    void (*on_worker)(struct runtime *runtime, struct task *task);
    /* The store failed, so memory may be ahead of the disk. Nothing more is saved or released. */
    void (*halt)(struct runtime *runtime, const char *cause);
    /* The CPU time that the loop's thread has used. It may be NULL. */
    int64_t (*cpu_ms)(struct runtime *runtime);
};

struct app_config {
    struct store *store; /* Borrowed, as are its options and the engine. */
    const struct store_options *store_options;
    struct catalogue *catalogue;   /* Taken. */
    struct script_engine *scripts; /* Or NULL, which makes every script fail. */
    uint64_t seed;                 /* Random and secret. */
    int tick_hz;
    int rooms_per_player;  /* How many rooms made on demand one player may have at a time. */
    int64_t idle_ms;       /* How long an unused room or player stays loaded. */
    int64_t commit_gap_ms; /* The longest that changes may gather after a commit began. */
    struct retention retention;
    char draw_key[HASH_KEY_SIZE]; /* Random and secret too, and never mixed into an id. */
};

struct app *app_create(const struct app_config *config, struct runtime *runtime);
/* Does what is due, sends the filling round to the store, and tells observers that the turn has
 * ended. Call it before each sleep; it returns when to wake at the latest. */
int64_t app_turn(struct app *app);
/* Stops timers and upkeep, and saves where players stand. Call it before clients are sent away, so
 * that a slow stop costs nobody their place, and again after. Keep turning until app_settled(). */
void app_wind_down(struct app *app);
/* Nothing is unsaved, parked, or out on another thread. */
bool app_settled(const struct app *app);
/* No task may be out. Clients and observers are not told. */
void app_destroy(struct app *app);
