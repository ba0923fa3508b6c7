/* Work that is too slow for the loop and for the store's thread. */
#include "app/internal.h"

struct worker_task {
    struct task task;
    struct task *inner;
    struct app *app;
};

static void run_inner(struct task *task) {
    struct task *inner = CONTAINER_OF(task, struct worker_task, task)->inner;
    inner->work(inner);
}

static void finish_inner(struct task *task) {
    struct worker_task *wrapper = CONTAINER_OF(task, struct worker_task, task);
    wrapper->app->tasks_out--;
    wrapper->inner->done(wrapper->inner);
    free(wrapper);
}

void app_offload(struct app *app, struct task *task) {
    struct worker_task *wrapper = mem_alloc(sizeof *wrapper);
    *wrapper = (struct worker_task){{run_inner, finish_inner}, task, app};
    app->tasks_out++;
    app->runtime->on_worker(app->runtime, &wrapper->task);
}
