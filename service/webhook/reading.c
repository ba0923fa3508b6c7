/* What the webhook asks of the feed: its next batch, and how much waits behind that. */
#include "webhook/internal.h"

#include <assert.h>

enum {
    /* A query hurries the game's commit, so one that has caught up lets events gather. */
    READ_EVERY_MS = 100,
    COUNT_EVERY_MS = 1000,
    SAVE_EVERY_MS = 10000,
    WARN_EVERY_MS = 60000,
};

static void log_missed(int64_t events) {
    log_line(LOG_ERROR, "webhook_missed_events",
             "Pruning has overtaken the webhook: up to %lld events were deleted, and will never be "
             "sent. Mend the receiver, or raise --prune-history-after.",
             (long long)events);
}

static void forget_count(struct webhook *webhook) {
    free(webhook->beyond.counted_through);
    webhook->beyond.counted_through = NULL;
    webhook->beyond.events = webhook->beyond.pruned = 0;
}

static void cross_gap(struct webhook *webhook, const struct answer *page) {
    if (page->feed.gap == FEED_GAP_RESTORED)
        log_line(LOG_WARN, "webhook_restored",
                 "The database was restored, so the webhook goes on from where the backup had got "
                 "to. The receiver may hold events that have been undone.");
    if (page->feed.pruned) {
        log_missed(page->feed.pruned);
        webhook->place.missed_events += page->feed.pruned;
        webhook->place.missed_ms = app_now_ms(webhook->app);
    }
    webhook->place.gap = MAX(webhook->place.gap, page->feed.gap);
    forget_count(webhook);
}

/* Its extent is saved before it is sent, so that a restart makes the same batch, with the same id.
 */
static void take_batch(struct webhook *webhook, const struct answer *page) {
    struct batch *batch = &webhook->batch;
    *batch = batch_make(page, webhook->place.gap);
    /* The receiver may have taken these events, and has only the id to tell it so. */
    if (text_equal(batch->last_cursor, webhook->replaced.last_cursor))
        text_copy(batch->id, sizeof batch->id, webhook->replaced.id);
    batch_free(&webhook->replaced);
    webhook->unread |= (size_t)batch->events < page->rows.count;
    webhook->beyond.events = MAX(webhook->beyond.events - batch->events, 0);
    webhook->status.oldest_ms = record_event_ms(&page->rows.at->record);

    place_move(webhook, page->feed.start);
    webhook->place.batch_events = batch->events;
    place_save(webhook);
    webhook->batch_round = app_pending_round(webhook->app);
}

/* The cursor moves on though the filters pass nothing, or pruning would overtake it. */
static void pass_over(struct webhook *webhook, const struct answer *page) {
    if (!page->next) webhook->status.oldest_ms = 0;
    webhook->status.failures_in_a_row = 0; /* With no batch, only a read can have failed. */
    if (text_equal(webhook->place.cursor, page->cursor)) return;
    place_move(webhook, page->cursor);
    webhook->place.batch_events = 0;
    webhook->save_ms = MIN(webhook->save_ms, app_now_ms(webhook->app) + SAVE_EVERY_MS);
    if (page->feed.gap) place_save(webhook);
}

static void take_page(struct webhook *webhook, const struct answer *page) {
    if (page->refusal.reason) {
        sending_failed(webhook, page->refusal.message, 0);
        webhook->unread = true;
        webhook->read_ms = webhook->status.retry_ms;
        return;
    }
    if (page->feed.gap) cross_gap(webhook, page);
    if (page->rows.count)
        take_batch(webhook, page);
    else
        pass_over(webhook, page);
    webhook->unread |= page->next != NULL;
    bool behind = page->next || (size_t)webhook->batch.events < page->rows.count;
    webhook->read_ms = behind ? 0 : app_now_ms(webhook->app) + READ_EVERY_MS;
}

/* A count that fails is not reported: the next read will fail too, and is. */
static void take_count(struct webhook *webhook, const struct answer *count) {
    int64_t now_ms = app_now_ms(webhook->app);
    webhook->beyond.count_ms = now_ms + (count->next ? READ_EVERY_MS : COUNT_EVERY_MS);
    if (count->refusal.reason) return;
    if (!count->feed.count_goes_on) webhook->beyond.events = 0;
    webhook->beyond.events += count->feed.count;
    free(webhook->beyond.counted_through);
    webhook->beyond.counted_through = mem_text(count->cursor);

    /* Said now, and not when the receiver is back, which may be never. */
    if (count->feed.pruned == webhook->beyond.pruned) return;
    webhook->beyond.pruned = count->feed.pruned;
    webhook->place.missed_ms = now_ms;
    if (now_ms < webhook->beyond.warn_ms) return;
    webhook->beyond.warn_ms = now_ms + WARN_EVERY_MS;
    log_missed(count->feed.pruned);
}

static void answered(struct query_task *query_task) {
    struct webhook *webhook = CONTAINER_OF(query_task, struct webhook, query_task);
    webhook->querying = false;
    free((void *)query_task->query.after);
    if (!webhook->stopped)
        (query_task->query.kind == QUERY_EVENTS ? take_page : take_count)(webhook,
                                                                          &query_task->answer);
    answer_free(&query_task->answer);
}

/* `after` is copied, since the batch may be taken and freed while its count is out. */
static void ask(struct webhook *webhook, enum query_kind kind, const char *after, int limit) {
    assert(!webhook->querying);
    const struct webhook_options *options = &webhook->options;
    webhook->querying = true;
    webhook->query_task =
        (struct query_task){.query = {.kind = kind,
                                      .types = options->types,
                                      .player = options->player,
                                      .room = options->room,
                                      .crosses_gaps = true,
                                      .counted_through = webhook->beyond.counted_through,
                                      .after = mem_text(after),
                                      .limit = limit},
                            .done = answered};
    app_query(webhook->app, &webhook->query_task);
}

void reading_next_batch(struct webhook *webhook) {
    assert(!webhook->batch.events);
    int limit = webhook->options.batch_events, sent_before = webhook->place.batch_events;
    webhook->unread = false;
    ask(webhook, QUERY_EVENTS, webhook->place.cursor,
        sent_before ? MIN(sent_before, limit) : limit);
}

void reading_begin_again(struct webhook *webhook) {
    assert(!webhook->querying && !webhook->calling);
    webhook->outdated = false;
    if (!webhook->batch.events) return;
    webhook->beyond.events += webhook->batch.events;
    webhook->replaced = webhook->batch;
    webhook->batch = (struct batch){0};
    webhook->unread = true;
}

void reading_count(struct webhook *webhook) {
    assert(webhook->batch.events);
    ask(webhook, QUERY_EVENT_COUNT, webhook->batch.last_cursor, 0);
}
