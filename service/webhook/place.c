/* The webhook's place in the feed, as the store keeps it. */
#include "store/leases.h"
#include "webhook/internal.h"

/* There is one webhook, whose place outlasts a change of address. */
#define WEBHOOK_ID "main"

static struct record as_record(const struct webhook *webhook) {
    return (struct record){.kind = RECORD_WEBHOOK,
                           .webhook = {WEBHOOK_ID, webhook->place.cursor,
                                       webhook->place.batch_events, webhook->place.gap,
                                       webhook->place.missed_events, webhook->place.missed_ms}};
}

void place_move(struct webhook *webhook, const char *cursor) {
    free(webhook->place.cursor);
    webhook->place.cursor = mem_text(cursor);
}

void place_save(struct webhook *webhook) {
    struct record record = as_record(webhook);
    app_save(webhook->app, &record);
    webhook->save_ms = NEVER_MS;
}

static bool find_first(struct webhook *webhook, const struct store_options *store_options,
                       char *error, size_t error_size) {
    struct query query = {QUERY_EVENTS, .after = webhook->options.from_oldest ? NULL : "now",
                          .limit = 1};
    struct answer answer = {0};
    store_query(store_options, &query, &answer);
    if (answer.refusal.reason)
        text_copy(error, error_size, answer.refusal.message);
    else
        place_move(webhook, answer.feed.start);
    answer_free(&answer);
    return webhook->place.cursor;
}

static void take_saved(struct webhook *webhook, const struct webhook_record *saved) {
    place_move(webhook, saved->cursor);
    webhook->place.batch_events = saved->batch_events;
    webhook->place.gap = saved->gap;
    webhook->place.missed_events = saved->missed_events;
    webhook->place.missed_ms = saved->missed_ms;
}

bool place_open(struct webhook *webhook, struct store *store,
                const struct store_options *store_options, char *error, size_t error_size) {
    struct records saved = {0}, changes = {0};
    bool sound = store_load_webhook(store, WEBHOOK_ID, &saved);
    /* Of nodes that start together, a later one must not move the place on to its own "now". */
    if (sound && !saved.list.count && store_node(store))
        sound = store_await_job(store, JOB_WEBHOOK_START, &changes) &&
                store_load_webhook(store, WEBHOOK_ID, &saved);
    if (sound && saved.list.count) {
        take_saved(webhook, &saved.list.at->webhook);
    } else if (sound && find_first(webhook, store_options, error, error_size)) {
        struct record first = as_record(webhook);
        records_add(&changes, &first);
    }
    if (sound && changes.list.count) sound = store_commit(store, &changes);
    if (!sound) text_copy(error, error_size, store_error(store));
    records_free(&saved);
    records_free(&changes);
    return sound && webhook->place.cursor;
}

void place_begin_sending(struct webhook *webhook) {
    webhook->status.sending = true;
    log_line(LOG_INFO, "webhook_started", "Posting events to %s, from the cursor %s",
             webhook->status.origin, webhook->place.cursor);
}

static void on_place(void *context, const struct records *saved) {
    struct webhook *webhook = context;
    webhook->acquiring = false;
    if (webhook->stopped) return;
    if (saved->list.count) take_saved(webhook, &saved->list.at->webhook);
    place_begin_sending(webhook);
}

static void on_holder(void *context, int64_t holder) {
    struct webhook *webhook = context;
    webhook->acquiring = holder == app_node(webhook->app) && !webhook->stopped;
    if (webhook->acquiring) app_load(webhook->app, SHARED_WEBHOOK, WEBHOOK_ID, on_place, webhook);
}

void place_try_taking_over(struct webhook *webhook) {
    webhook->acquiring = true;
    webhook->acquire_ms = app_now_ms(webhook->app) + NODE_RENEW_MS;
    app_acquire(webhook->app, LEASE_JOB, shared_job_names[JOB_WEBHOOK], on_holder, webhook);
}
