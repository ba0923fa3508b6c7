/* Queries, in three queues by how long they may take. */
#include "app/rounds.h"

#include <assert.h>

/* Some tens of milliseconds. The largest page of a list that has an index takes under half. */
enum { ORDINARY_STEPS_MAX = 500000 };

static enum read_class class_of(enum query_kind kind) {
    switch (kind) {
    case QUERY_EVENTS:
    case QUERY_ICON:
    case QUERY_BACKUPS: return READ_QUICK;
    case QUERY_AUDIT:
    case QUERY_BACKUP: return READ_HEAVY;
    default: return READ_ORDINARY;
    }
}

static void finish(struct inquiry *inquiry) {
    inquiry->stage = INQUIRY_IDLE;
    inquiry->done(inquiry);
}

static void finish_abandoned(struct inquiry *inquiry) {
    refuse(&inquiry->answer.refusal, REASON_OVERLOADED,
           "The read was given up, because the caller hung up or the server is stopping.");
    finish(inquiry);
}

static void start(struct inquiry *inquiry) {
    inquiry->stage = INQUIRY_RUNNING;
    app_offload(inquiry->app, &inquiry->task);
}

static void enqueue(struct inquiry *inquiry) {
    struct inquiry **first = &inquiry->app->inquiries[inquiry->read_class], **end = first;
    int alike = 0;
    for (; *end; end = &(*end)->next)
        alike += end != first && (*end)->query.kind == inquiry->query.kind;

    if (inquiry->abandoned) {
        finish_abandoned(inquiry);
    } else if (inquiry->read_class == READ_HEAVY && alike >= HEAVY_READS_WAITING_MAX) {
        refuse(&inquiry->answer.refusal, REASON_OVERLOADED,
               "%d slow reads like this one are waiting already.", HEAVY_READS_WAITING_MAX);
        finish(inquiry);
    } else {
        inquiry->stage = INQUIRY_WAITING;
        inquiry->next = NULL;
        *end = inquiry;
        if (end == first) start(inquiry);
    }
}

static void dequeue(struct inquiry *inquiry) {
    struct inquiry **link = &inquiry->app->inquiries[inquiry->read_class];
    while (*link != inquiry) link = &(*link)->next;
    *link = inquiry->next;
}

static void work(struct task *task) {
    struct inquiry *inquiry = CONTAINER_OF(task, struct inquiry, task);
    struct query query = inquiry->query;
    query.abandoned = &inquiry->abandoned;
    /* A revision's cost is bounded by a pack's size, and a restore must not wait for an audit. */
    if (inquiry->read_class == READ_ORDINARY && query.kind != QUERY_REVISION)
        query.steps_max = ORDINARY_STEPS_MAX;
    store_query(inquiry->app->config.store_options, &query, &inquiry->answer);
}

static void work_done(struct task *task) {
    struct inquiry *inquiry = CONTAINER_OF(task, struct inquiry, task);
    dequeue(inquiry);
    if (inquiry->next) start(inquiry->next);
    if (!inquiry->answer.cut_short) {
        finish(inquiry);
        return;
    }
    inquiry->answer = (struct answer){0};
    inquiry->read_class = READ_HEAVY;
    enqueue(inquiry);
}

static void all_is_saved(struct app *app, struct read *read) {
    (void)app;
    enqueue(read->context);
}

void app_inquire(struct app *app, struct inquiry *inquiry) {
    assert(inquiry->stage == INQUIRY_IDLE);
    inquiry->app = app;
    inquiry->task = (struct task){work, work_done};
    inquiry->stage = INQUIRY_SAVING;
    inquiry->read_class = class_of(inquiry->query.kind);
    inquiry->abandoned = false;
    rounds_read(app, (struct read){.done = all_is_saved, .context = inquiry});
}

void app_abandon(struct inquiry *inquiry) {
    if (inquiry->stage == INQUIRY_IDLE || inquiry->read_class == READ_QUICK) return;
    inquiry->abandoned = true;
    if (inquiry->stage != INQUIRY_WAITING) return;
    dequeue(inquiry);
    finish_abandoned(inquiry);
}
