/* Group commit: one round is with the store while the next fills. */
#include "app/internal.h"

/* The busier the last round was, the longer the next one gathers. A lone client barely waits. */
enum { RECORDS_PER_GAP_MS = 3 };

uint64_t app_pending_round(const struct app *app) {
    return app->sealed + (app->filling->records.list.count > 0);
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

static void read_free(struct round_read *read) {
    free((void *)read->subject);
    free((void *)read->detail);
    records_free(&read->records);
    VEC_FREE(read->hashes);
    free(read);
}

static void work(struct task *task) {
    struct round *round = CONTAINER_OF(task, struct round, task);
    struct store *store = round->app->config.store;
    store_set_clock(store, round->sealed_ms, round->sealed_utc_ms);
    round->failed = round->records.list.count && !store_commit(store, &round->records);
    EACH(struct round_read *, read, round->reads)
        if (!round->failed && (*read)->work) round->failed = !(*read)->work(store, *read);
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
    if (round->records.list.count) {
        app->saved = app->sealed;
        app->resume_wanted |= app->saved == app->large_join_round;
        app->clock_saved_ms = round->sealed_ms;
        app->stats.records_saved += round->records.list.count;
        histogram_add(&app->stats.commit_time, app_now_ms(app) - round->sealed_ms);
        records_clear(&round->records);
    }
    EACH(struct round_read *, read, round->reads) {
        clock_advance(app);
        if ((*read)->done) (*read)->done(app, *read);
        read_free(*read);
        app->resume_wanted = true;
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
    app->sealed = app_pending_round(app);
    app->saving = round;
    app->filling = &app->rounds[round == &app->rounds[0]];
    round->app = app;
    round->task = (struct task){work, done};
    round->sealed_ms = app_now_ms(app);
    round->sealed_utc_ms = app_utc_ms(app);
    app->runtime->on_store_thread(app->runtime, &round->task);
    return NEVER_MS;
}

bool rounds_idle(const struct app *app) {
    return !app->saving && is_empty(app->filling);
}

void rounds_free(struct app *app) {
    for (size_t i = 0; i < COUNT_OF(app->rounds); i++) {
        EACH(struct round_read *, read, app->rounds[i].reads) read_free(*read);
        VEC_FREE(app->rounds[i].reads);
        records_free(&app->rounds[i].records);
    }
}
