/* Queries, in three queues by how long they may take, and loads that keep in step with rounds. */
#include "app/cluster.h"
#include "app/internal.h"
#include "store/leases.h"

/* Some tens of milliseconds. The largest page of a list that has an index takes under half. */
enum { ORDINARY_STEPS_MAX = 500000 };

static enum read_class class_of(enum query_kind kind) {
    switch (kind) {
    case QUERY_EVENTS:
    case QUERY_EVENT_COUNT:
    case QUERY_ICON:
    case QUERY_BACKUPS: return READ_QUICK;
    case QUERY_AUDIT:
    case QUERY_MENTIONS:
    case QUERY_PLAYER_EXPORT:
    case QUERY_BACKUP: return READ_HEAVY;
    default: return READ_ORDINARY;
    }
}

static void finish(struct query_task *query_task) {
    query_task->stage = QUERY_TASK_IDLE;
    query_task->done(query_task);
}

static void finish_abandoned(struct query_task *query_task) {
    refuse(&query_task->answer.refusal, REASON_OVERLOADED,
           "The read was given up, because the caller hung up or the server is stopping.");
    finish(query_task);
}

static void start(struct query_task *query_task) {
    query_task->stage = QUERY_TASK_RUNNING;
    app_offload(query_task->app, &query_task->task);
}

static void enqueue(struct query_task *query_task) {
    struct query_task **first = &query_task->app->queries[query_task->read_class], **end = first;
    int alike = 0;
    for (; *end; end = &(*end)->next)
        alike += end != first && (*end)->query.kind == query_task->query.kind;

    if (query_task->abandoned) {
        finish_abandoned(query_task);
    } else if (query_task->read_class == READ_HEAVY && alike >= HEAVY_READS_WAITING_MAX) {
        refuse(&query_task->answer.refusal, REASON_OVERLOADED,
               "%d slow reads like this one are waiting already.", HEAVY_READS_WAITING_MAX);
        finish(query_task);
    } else {
        query_task->stage = QUERY_TASK_WAITING;
        query_task->next = NULL;
        *end = query_task;
        if (end == first) start(query_task);
    }
}

static void dequeue(struct query_task *query_task) {
    struct query_task **link = &query_task->app->queries[query_task->read_class];
    while (*link != query_task) link = &(*link)->next;
    *link = query_task->next;
}

static void work(struct task *task) {
    struct query_task *query_task = CONTAINER_OF(task, struct query_task, task);
    struct query query = query_task->query;
    query.abandoned = &query_task->abandoned;
    /* A revision's cost is bounded by a pack's size, and a restore must not wait for an audit. */
    if (query_task->read_class == READ_ORDINARY && query.kind != QUERY_REVISION)
        query.steps_max = ORDINARY_STEPS_MAX;
    store_query(query_task->app->config.store_options, &query, &query_task->answer);
}

static void work_done(struct task *task) {
    struct query_task *query_task = CONTAINER_OF(task, struct query_task, task);
    dequeue(query_task);
    if (query_task->next) start(query_task->next);
    if (!query_task->answer.cut_short) {
        finish(query_task);
        return;
    }
    query_task->answer = (struct answer){0};
    query_task->read_class = READ_HEAVY;
    enqueue(query_task);
}

static void all_is_saved(struct app *app, struct round_read *read) {
    (void)app;
    enqueue(read->context);
}

void app_query(struct app *app, struct query_task *query_task) {
    assert(query_task->stage == QUERY_TASK_IDLE);
    query_task->app = app;
    query_task->task = (struct task){work, work_done};
    query_task->stage = QUERY_TASK_SAVING;
    query_task->read_class = class_of(query_task->query.kind);
    query_task->abandoned = false;
    rounds_read(app, (struct round_read){.done = all_is_saved, .context = query_task});
}

void app_abandon_query(struct query_task *query_task) {
    if (query_task->stage == QUERY_TASK_IDLE || query_task->read_class == READ_QUICK) return;
    query_task->abandoned = true;
    if (query_task->stage != QUERY_TASK_WAITING) return;
    dequeue(query_task);
    finish_abandoned(query_task);
}

struct shared_load {
    enum shared_state state;
    void (*done)(void *context, const struct records *records);
    void *context;
};

static bool load_shared(struct store *store, struct round_read *read) {
    switch (((const struct shared_load *)read->context)->state) {
    case SHARED_CONTENT: return store_load_content(store, &read->records);
    case SHARED_ACCESS: return store_load_access(store, &read->records);
    case SHARED_WEBHOOK: return store_load_webhook(store, read->subject, &read->records);
    default: return store_load_nodes(store, &read->records);
    }
}

static void shared_loaded(struct app *app, struct round_read *read) {
    (void)app;
    struct shared_load *load = read->context;
    load->done(load->context, &read->records);
    free(load);
}

void app_load(struct app *app, enum shared_state state, const char *id,
              void (*done)(void *context, const struct records *records), void *context) {
    struct shared_load *load = mem_alloc(sizeof *load);
    *load = (struct shared_load){state, done, context};
    rounds_read(app, (struct round_read){load_shared, shared_loaded, id, .context = load});
}
