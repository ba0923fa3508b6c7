/* Runs an app on a libuv loop, with the real clock, a store thread and libuv's workers.
 * If the store fails, it logs the cause and ends the process with status 1. */
#pragma once

#include "app/runtime.h"

#include <uv.h>

struct app_loop;

struct app_loop *app_loop_start(uv_loop_t *uv, const struct app_config *config);
struct app *app_loop_app(const struct app_loop *loop);
/* Winds the app down, and calls `settled` once all is saved and released. The app goes on
 * turning, so that transports can then drain and close. */
void app_loop_wind_down(struct app_loop *loop, void (*settled)(void *context), void *context);
/* Once the app is settled again, destroys it and closes the handles, so that uv_run() returns. */
void app_loop_close(struct app_loop *loop);
