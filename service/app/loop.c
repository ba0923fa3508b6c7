#include "app/loop.h"

#include "base/heap.h"
#include "base/log.h"
#include "store/leases.h"

#include <stdatomic.h>
#include <unistd.h>

struct app_loop {
    struct runtime runtime;
    struct app *app;
    uv_loop_t *uv;
    uv_prepare_t before_sleep;
    uv_timer_t alarm;
    clockid_t steady_clock;
    int64_t utc_minus_steady_ms;

    struct store *store;
    uv_thread_t store_thread;
    uv_sem_t task_posted;
    struct task *posted; /* NULL ends the thread. The app posts one at a time. */
    _Atomic(struct task *) finished;
    uv_async_t task_finished;

    void (*settled)(void *context);
    void *settled_context;
    int open_handles;
};

static struct app_loop *loop_of(struct runtime *runtime) {
    return CONTAINER_OF(runtime, struct app_loop, runtime);
}

static int64_t read_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static int64_t now_ms(struct runtime *runtime) {
    return loop_of(runtime)->utc_minus_steady_ms + read_ms(loop_of(runtime)->steady_clock);
}

static int64_t utc_ms(struct runtime *runtime) {
    (void)runtime;
    return read_ms(CLOCK_REALTIME);
}

static int64_t cpu_ms(struct runtime *runtime) {
    (void)runtime;
    return read_ms(CLOCK_THREAD_CPUTIME_ID);
}

static void serve_store(void *context) {
    struct app_loop *loop = context;
    for (;;) {
        uv_sem_wait(&loop->task_posted);
        struct task *task = loop->posted;
        if (!task) return;
        task->work(task);
        atomic_store(&loop->finished, task);
        uv_async_send(&loop->task_finished);
        store_maintain(loop->store); /* While the replies go out and the next round gathers. */
    }
}

static void on_store_thread(struct runtime *runtime, struct task *task) {
    struct app_loop *loop = loop_of(runtime);
    loop->posted = task;
    uv_sem_post(&loop->task_posted);
}

static void store_task_finished(uv_async_t *async) {
    struct task *task =
        atomic_exchange(&CONTAINER_OF(async, struct app_loop, task_finished)->finished, NULL);
    if (task) task->done(task);
}

static void work(uv_work_t *request) {
    struct task *task = request->data;
    task->work(task);
}

static void work_done(uv_work_t *request, int status) {
    (void)status;
    struct task *task = request->data;
    free(request);
    task->done(task);
}

static void on_worker(struct runtime *runtime, struct task *task) {
    uv_work_t *request = mem_alloc(sizeof *request);
    request->data = task;
    uv_queue_work(loop_of(runtime)->uv, request, work, work_done);
}

/* Nothing is flushed or closed: no word of what may not be saved must get out. */
static void halt(struct runtime *runtime, const char *cause) {
    (void)runtime;
    log_line(LOG_ERROR, "store_failed", "%s Stopping; a restart loads what was saved.", cause);
    _exit(1);
}

static void handle_closed(uv_handle_t *handle) {
    struct app_loop *loop = handle->data;
    if (!--loop->open_handles) free(loop);
}

static void close_now(void *context) {
    struct app_loop *loop = context;
    on_store_thread(&loop->runtime, NULL);
    uv_thread_join(&loop->store_thread);
    uv_sem_destroy(&loop->task_posted);
    app_destroy(loop->app);

    uv_handle_t *handles[] = {(uv_handle_t *)&loop->before_sleep, (uv_handle_t *)&loop->alarm,
                              (uv_handle_t *)&loop->task_finished};
    loop->open_handles = COUNT_OF(handles);
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        handles[i]->data = loop;
        uv_close(handles[i], handle_closed);
    }
}

/* Waking is enough: the turn comes before the next sleep. */
static void wake(uv_timer_t *timer) {
    (void)timer;
}

static void turn(uv_prepare_t *prepare) {
    struct app_loop *loop = CONTAINER_OF(prepare, struct app_loop, before_sleep);
    store_task_finished(&loop->task_finished); /* Under load, its wake-up is a whole turn away. */
    int64_t wake_ms = app_turn(loop->app);
    if (loop->settled && app_settled(loop->app)) {
        void (*settled)(void *context) = loop->settled;
        loop->settled = NULL;
        uv_timer_start(&loop->alarm, wake, 0, 0); /* First, since `settled` may close it. */
        settled(loop->settled_context);
    } else if (wake_ms == NEVER_MS) {
        uv_timer_stop(&loop->alarm);
    } else {
        uv_update_time(loop->uv);
        int64_t wait_ms = wake_ms - app_now_ms(loop->app);
        uv_timer_start(&loop->alarm, wake, (uint64_t)MAX(wait_ms, 0), 0);
    }
}

struct app_loop *app_loop_start(uv_loop_t *uv, const struct app_config *config) {
    struct app_loop *loop = mem_alloc(sizeof *loop);
    loop->runtime = (struct runtime){now_ms, utc_ms, on_store_thread, on_worker, halt, cpu_ms};
    loop->uv = uv;
    loop->store = config->store;
    /* A node's leases run out while its machine is suspended, so that time has to count. */
    loop->steady_clock = store_node(config->store) ? CLOCK_BOOTTIME : CLOCK_MONOTONIC;
    loop->utc_minus_steady_ms = read_ms(CLOCK_REALTIME) - read_ms(loop->steady_clock);
    loop->app = app_create(config, &loop->runtime);

    uv_prepare_init(uv, &loop->before_sleep);
    uv_prepare_start(&loop->before_sleep, turn);
    uv_timer_init(uv, &loop->alarm);
    if (uv_async_init(uv, &loop->task_finished, store_task_finished) ||
        uv_sem_init(&loop->task_posted, 0) ||
        uv_thread_create(&loop->store_thread, serve_store, loop))
        halt(&loop->runtime, "The store's thread could not be started.");
    return loop;
}

struct app *app_loop_app(const struct app_loop *loop) {
    return loop->app;
}

void app_loop_wind_down(struct app_loop *loop, void (*settled)(void *context), void *context) {
    app_wind_down(loop->app);
    loop->settled = settled;
    loop->settled_context = context;
    uv_timer_start(&loop->alarm, wake, 0, 0);
}

void app_loop_close(struct app_loop *loop) {
    app_loop_wind_down(loop, close_now, loop);
}
