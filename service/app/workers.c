/* Work that is too slow for the loop and for the store's thread. */
#include "app/rounds.h"

struct errand {
    struct task task;
    struct task *inner;
    struct app *app;
};

static void errand_work(struct task *task) {
    struct task *inner = CONTAINER_OF(task, struct errand, task)->inner;
    inner->work(inner);
}

static void errand_done(struct task *task) {
    struct errand *errand = CONTAINER_OF(task, struct errand, task);
    errand->app->tasks_out--;
    errand->inner->done(errand->inner);
    free(errand);
}

void app_offload(struct app *app, struct task *task) {
    struct errand *errand = mem_alloc(sizeof *errand);
    *errand = (struct errand){{errand_work, errand_done}, task, app};
    app->tasks_out++;
    app->runtime->on_worker(app->runtime, &errand->task);
}
