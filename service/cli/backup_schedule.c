/* Makes a backup whenever the newest is older than the interval, so restarts do not put it off. */
#include "cli/cli.h"

#include "base/log.h"

enum { RETRY_MS = 10 * 60 * 1000 };

static void answered(struct query_task *query_task);

static void ask(struct backup_schedule *schedule, enum query_kind kind) {
    schedule->query_task = (struct query_task){
        .query = {.kind = kind, .now_ms = app_now_ms(schedule->app)}, .done = answered};
    app_query(schedule->app, &schedule->query_task);
}

static void back_up(uv_timer_t *timer) {
    ask(CONTAINER_OF(timer, struct backup_schedule, timer), QUERY_BACKUP);
}

/* -1 for no backup. One dated by a clock that was ahead must not put off the next. */
static int64_t newest_age_ms(const struct answer *backups, int64_t now_ms) {
    EACH(const struct answer_row, row, backups->rows) {
        int64_t age_ms = now_ms - row->backup.at_ms;
        if (age_ms >= 0) return age_ms;
    }
    return -1;
}

/* The answer is the list of backups, which is asked for at the start, or the backup just made. */
static void answered(struct query_task *query_task) {
    struct backup_schedule *schedule = CONTAINER_OF(query_task, struct backup_schedule, query_task);
    struct answer *answer = &query_task->answer;
    int64_t wait_ms = schedule->every_ms;

    if (answer->refusal.reason) {
        if (!query_task->abandoned)
            log_line(LOG_ERROR, "backup_failed", "%s", answer->refusal.message);
        wait_ms = MIN(wait_ms, RETRY_MS);
    } else if (query_task->query.kind == QUERY_BACKUP) {
        log_line(LOG_INFO, "backup", "Made %s", answer->rows.at->backup.name);
    } else {
        int64_t age_ms = newest_age_ms(answer, app_now_ms(schedule->app));
        wait_ms = age_ms < 0 ? 0 : MAX(wait_ms - age_ms, 0);
    }
    answer_free(answer);
    if (!schedule->stopped) uv_timer_start(&schedule->timer, back_up, (uint64_t)wait_ms, 0);
}

void backup_schedule_start(struct backup_schedule *schedule, uv_loop_t *uv, struct app *app,
                           int64_t every_ms) {
    *schedule = (struct backup_schedule){.app = app, .every_ms = every_ms};
    uv_timer_init(uv, &schedule->timer);
    if (every_ms) ask(schedule, QUERY_BACKUPS);
}

void backup_schedule_stop(struct backup_schedule *schedule) {
    schedule->stopped = true;
    app_abandon_query(&schedule->query_task);
    uv_close((uv_handle_t *)&schedule->timer, NULL);
}
