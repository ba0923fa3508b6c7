/* Makes a backup whenever the newest is older than the interval, so restarts do not put it off. */
#pragma once

#include "app/app.h"

#include <uv.h>

/* It must stay put until the loop has ended. */
struct backup_schedule {
    struct app *app;
    int64_t every_ms;
    bool stopped;
    uv_timer_t timer;
    struct query_task query_task;
};

/* With an interval of 0 it makes none. */
void backup_schedule_start(struct backup_schedule *schedule, uv_loop_t *uv, struct app *app,
                           int64_t every_ms);
/* A backup that has begun is finished. */
void backup_schedule_stop(struct backup_schedule *schedule);
