/* Group commit: one round is with the store while the next fills. */
#include "app/internal.h"

/* The busier the last round was, the longer the next one gathers. A lone client barely waits. */
enum { RECORDS_PER_GAP_MS = 3 };

uint64_t app_pending_round(const struct app *app) {
    return app->sealed + (app->filling->records.list.count || app->node.renewal_due);
}

uint64_t app_saved_round(const struct app *app) {
    return app->saved;
}

void app_save(struct app *app, const struct record *record) {
    records_add(&app->filling->records, record);
    EACH(struct observer *, observer, app->observers)
        if ((*observer)->record) (*observer)->record(*observer, record);
    app->turn_wanted = true;
}

void rounds_read(struct app *app, struct round_read read) {
    struct round_read *queued = mem_alloc(sizeof *queued);
    *queued = read;
    queued->subject = mem_text(read.subject);
    queued->detail = mem_text(read.detail);
    VEC_PUSH(app->filling->reads, queued);
    app->turn_wanted = true;
}

void rounds_acquire(struct app *app, enum lease_kind kind, int64_t offer_to,
                    struct round_read read) {
    assert(read.subject);
    read.acquires = app->node.id;
    read.lease = (struct lease_request){kind, .offer_to = offer_to};
    rounds_read(app, read);
}

static void read_free(struct round_read *read) {
    free((void *)read->subject);
    free((void *)read->detail);
    records_free(&read->records);
    VEC_FREE(read->hashes);
    free(read);
}

/* All in one transaction, since each would wait for the disk. */
static bool acquire_leases(struct store *store, const struct round *round) {
    VEC(struct lease_request *) requests = {0};
    EACH(struct round_read *, read, round->reads) {
        (*read)->lease.id = (*read)->subject;
        if ((*read)->acquires) VEC_PUSH(requests, &(*read)->lease);
    }
    bool ok = !requests.count || store_acquire(store, requests.at, requests.count);
    VEC_FREE(requests);
    return ok;
}

static void work(struct task *task) {
    struct round *round = CONTAINER_OF(task, struct round, task);
    struct store *store = round->app->config.store;
    int64_t node = round->app->node.id;
    store_set_clock(store, round->sealed_ms, round->sealed_utc_ms);
    round->failed = (round->records.list.count && !store_commit(store, &round->records)) ||
                    (node && !acquire_leases(store, round));
    EACH(struct round_read *, read, round->reads)
        if (!round->failed && (*read)->work &&
            (!(*read)->acquires || (*read)->lease.holder == node))
            round->failed = !(*read)->work(store, *read);
    if (node) round->news = store_news(store);
}

static void take_news(struct app *app, const struct round *round) {
    struct node_state *node = &app->node;
    struct cluster_news old = node->news;
    node->news = round->news;
    node->news_changed |= old.content_version != node->news.content_version ||
                          old.access_version != node->news.access_version ||
                          old.history_version != node->news.history_version;
    if (!round->records.list.count) return;
    int64_t now_ms = app->runtime->now_ms(app->runtime);
    if (now_ms - node->acknowledged_ms >= NODE_TRUST_MS) node->steady_since_ms = now_ms;
    node->acknowledged_ms = round->sealed_steady_ms;
}

/* What another node saved may name content that this one has yet to load. */
static bool content_is_behind(const struct app *app) {
    return app->node.news.content_version > app->config.catalogue->revision;
}

static void finish_read(struct app *app, struct round_read *read) {
    clock_advance(app);
    if (read->done) read->done(app, read);
    read_free(read);
    app->resume_wanted = true;
}

static bool brings_state(const struct app *app, const struct round_read *read) {
    return read->acquires && read->work && read->lease.holder == app->node.id;
}

void rounds_finish_deferred(struct app *app) {
    EACH(struct round_read *, read, app->node.deferred)
        if (content_is_behind(app) && brings_state(app, *read)) return;
    EACH(struct round_read *, read, app->node.deferred) finish_read(app, *read);
    app->node.deferred.count = 0;
}

static void take_read(struct app *app, struct round_read *read) {
    if (read->outdated) {
        read->outdated = false;
        VEC_PUSH(app->filling->reads, read);
    } else if (brings_state(app, read) && (app->node.deferred.count || content_is_behind(app))) {
        VEC_PUSH(app->node.deferred, read);
    } else {
        finish_read(app, read);
    }
}

static void done(struct task *task) {
    struct round *round = CONTAINER_OF(task, struct round, task);
    struct app *app = round->app;
    assert(round == app->saving);
    if (round->failed) {
        app->halted = true;
        app->runtime->halt(app->runtime, store_error(app->config.store));
        return;
    }
    if (app->node.id) take_news(app, round);
    if (round->records.list.count) {
        app->saved = app->sealed;
        app->resume_wanted |= app->saved == app->large_join_round;
        app->clock_saved_ms = round->sealed_ms;
        app->stats.records_saved += round->records.list.count;
        histogram_add(&app->stats.commit_time, app_now_ms(app) - round->sealed_ms);
        records_clear(&round->records);
    }
    EACH(struct round_read *, at, round->reads) {
        struct round_read *read = *at;
        *at = NULL;
        take_read(app, read);
    }
    round->reads.count = 0;
    app->saving = NULL;
}

static bool is_empty(const struct round *round) {
    return !round->records.list.count && !round->reads.count;
}

void rounds_hurry(struct app *app) {
    app->next_commit_ms = 0;
}

int64_t rounds_seal(struct app *app) {
    struct round *round = app->filling;
    if (app->saving || is_empty(round)) return NEVER_MS;
    if (!round->reads.count && app->now_ms < app->next_commit_ms) return app->next_commit_ms;
    int64_t gap_ms = (int64_t)round->records.list.count / RECORDS_PER_GAP_MS;
    if (gap_ms) app->next_commit_ms = app->now_ms + MIN(gap_ms, app->config.commit_gap_ms);
    assert(app->saved == app->sealed);
    assert(!app->node.renewal_due);
    app->sealed = app_pending_round(app);
    app->saving = round;
    app->filling = &app->rounds[round == &app->rounds[0]];
    round->app = app;
    round->task = (struct task){work, done};
    round->sealed_ms = app_now_ms(app);
    round->sealed_utc_ms = app_utc_ms(app);
    round->sealed_steady_ms = app->runtime->now_ms(app->runtime);
    app->runtime->on_store_thread(app->runtime, &round->task);
    return NEVER_MS;
}

bool rounds_idle(const struct app *app) {
    return !app->saving && is_empty(app->filling);
}

void rounds_free(struct app *app) {
    EACH(struct round_read *, read, app->node.deferred) read_free(*read);
    VEC_FREE(app->node.deferred);
    for (size_t i = 0; i < COUNT_OF(app->rounds); i++) {
        EACH(struct round_read *, read, app->rounds[i].reads) read_free(*read);
        VEC_FREE(app->rounds[i].reads);
        records_free(&app->rounds[i].records);
    }
}
