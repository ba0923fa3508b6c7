/* The webhook's life, and what it does at the end of each of the app's turns. */
#include "webhook/internal.h"

#include <assert.h>
#include <sodium.h>

static void note_record(struct observer *observer, const struct record *record) {
    if (record_is_in_feed(record)) CONTAINER_OF(observer, struct webhook, observer)->unread = true;
}

static void note_rewriting(struct observer *observer) {
    CONTAINER_OF(observer, struct webhook, observer)->outdated = true;
}

static void note_news(struct observer *observer) {
    struct webhook *webhook = CONTAINER_OF(observer, struct webhook, observer);
    int64_t version = app_news(webhook->app).history_version;
    webhook->outdated |= version != webhook->history_version;
    webhook->history_version = version;
}

/* Waking is enough: a turn comes before the next sleep. */
static void wake(uv_timer_t *timer) {
    CONTAINER_OF(timer, struct webhook, timer)->wake_ms = NEVER_MS;
}

/* Whether `due_ms` has come. If not, the loop will be awake when it does. */
static bool has_come(struct webhook *webhook, int64_t due_ms) {
    if (due_ms == NEVER_MS) return false;
    int64_t now_ms = app_now_ms(webhook->app);
    if (due_ms <= now_ms) return true;
    if (due_ms < webhook->wake_ms) {
        webhook->wake_ms = due_ms;
        uv_timer_start(&webhook->timer, wake, (uint64_t)(due_ms - now_ms), 0);
    }
    return false;
}

static void turn_ended(struct observer *observer) {
    struct webhook *webhook = CONTAINER_OF(observer, struct webhook, observer);
    if (!webhook->status.sending) {
        if (!webhook->acquiring && app_health(webhook->app) == NODE_READY &&
            has_come(webhook, webhook->acquire_ms))
            place_try_taking_over(webhook);
        return;
    }
    /* Another node may have taken over. If none has, this one still has the lease afterwards. */
    if (app_health(webhook->app) >= NODE_LAPSED) return;
    if (has_come(webhook, webhook->save_ms)) place_save(webhook);
    if (webhook->outdated && (webhook->querying || webhook->calling)) return;
    if (webhook->outdated) reading_begin_again(webhook);
    if (!webhook->batch.events) {
        /* Nothing tells a node that another has saved an event. */
        bool may_have_more = webhook->unread || app_node(webhook->app);
        if (!webhook->querying && may_have_more && has_come(webhook, webhook->read_ms))
            reading_next_batch(webhook);
        return;
    }
    if (!webhook->calling && app_saved_round(webhook->app) >= webhook->batch_round &&
        has_come(webhook, webhook->status.retry_ms))
        sending_attempt(webhook);
    if (!webhook->querying && has_come(webhook, webhook->beyond.count_ms)) reading_count(webhook);
}

struct webhook *webhook_open(const struct webhook_options *options, struct store *store,
                             const struct store_options *store_options, char *error,
                             size_t error_size) {
    struct webhook *webhook = mem_alloc(sizeof *webhook);
    webhook->options = *options;
    webhook->wake_ms = webhook->save_ms = NEVER_MS;
    webhook->unread = true;
    http_url_origin(options->url, webhook->status.origin);
    assert(*webhook->status.origin && options->keys[0].size);
    if (place_open(webhook, store, store_options, error, error_size)) return webhook;
    webhook_free(webhook);
    return NULL;
}

void webhook_start(struct webhook *webhook, uv_loop_t *uv, struct app *app) {
    webhook->app = app;
    webhook->client = http_client_create(uv);
    uv_timer_init(uv, &webhook->timer);
    webhook->observer = (struct observer){.record = note_record,
                                          .history_rewritten = note_rewriting,
                                          .cluster_changed = note_news,
                                          .turn_ended = turn_ended};
    app_observe(app, &webhook->observer);
    if (!app_node(app)) place_begin_sending(webhook);
}

void webhook_stop(struct webhook *webhook) {
    webhook->stopped = true;
    app_unobserve(webhook->app, &webhook->observer);
    http_client_close(webhook->client);
    uv_close((uv_handle_t *)&webhook->timer, NULL);
    if (webhook->save_ms != NEVER_MS) place_save(webhook);
}

void webhook_free(struct webhook *webhook) {
    if (!webhook) return;
    assert(!webhook->querying);
    batch_free(&webhook->batch);
    batch_free(&webhook->replaced);
    free(webhook->place.cursor);
    free(webhook->beyond.counted_through);
    sodium_memzero(webhook->options.keys, sizeof webhook->options.keys);
    free(webhook);
}

const struct webhook_options *webhook_options(const struct webhook *webhook) {
    return &webhook->options;
}

struct webhook_status webhook_status(const struct webhook *webhook) {
    struct webhook_status status = webhook->status;
    status.backlog_events = webhook->batch.events + webhook->beyond.events;
    status.missed_events = webhook->place.missed_events + webhook->beyond.pruned;
    status.missed_ms = webhook->place.missed_ms;
    return status;
}
