/* The service's counters, and their recent past for charts. */
#include "admin/routes/routes.h"
#include "webhook/webhook.h"

struct counters stats_now(const struct admin *admin) {
    struct counters now = {app_stats(admin->app),
                           admin->options.gateway_stats(admin->options.context)};
    for (size_t i = 0; i < REASON_COUNT; i++) now.app.refusals[i] += now.gateway.refusals[i];
    return now;
}

static struct sample *sample_at(struct sample_log *log, uint64_t number) {
    return &log->samples[number % COUNT_OF(log->samples)];
}

void stats_sample(struct admin *admin) {
    *sample_at(&admin->samples, admin->samples.count++) =
        (struct sample){app_now_ms(admin->app), stats_now(admin).app};
}

static void write_count(struct writer *writer, const char *key, uint64_t count) {
    write_integer(writer, key, (int64_t)count);
}

/* What was counted between the two. */
static void write_activity(struct writer *writer, const struct app_stats *before,
                           const struct app_stats *after) {
    write_count(writer, "players_online", after->players_online);
    write_count(writer, "commands", after->commands - before->commands);
    write_count(writer, "uses_started", after->uses_started - before->uses_started);
    write_count(writer, "uses_completed", after->uses_completed - before->uses_completed);
    write_count(writer, "uses_cancelled", after->uses_cancelled - before->uses_cancelled);
    write_object(writer, "refusals");
    for (size_t i = REASON_NONE + 1; i < REASON_COUNT; i++) {
        uint64_t count = after->refusals[i] - before->refusals[i];
        if (count) write_count(writer, reason_names[i], count);
    }
    write_object_end(writer);
}

static void write_mean(struct writer *writer, const char *key, const struct histogram *before,
                       const struct histogram *after) {
    uint64_t count = after->count - before->count;
    if (count)
        write_rounded(writer, key, (after->sum_ms - before->sum_ms) / (double)count);
    else
        write_raw(writer, key, "null");
}

static void write_samples(struct writer *writer, struct sample_log *log, int64_t since_ms) {
    write_array(writer, "samples");
    for (uint64_t i = log->count - MIN(log->count, SAMPLES_KEPT); i < log->count; i++) {
        const struct sample *sample = sample_at(log, i);
        const struct app_stats *before = i ? &sample_at(log, i - 1)->stats : &(struct app_stats){0};
        if (sample->at_ms <= since_ms) continue;
        write_object(writer, NULL);
        write_integer(writer, "at_ms", sample->at_ms);
        write_activity(writer, before, &sample->stats);
        write_mean(writer, "commit_ms", &before->commit_time, &sample->stats.commit_time);
        write_mean(writer, "lag_ms", &before->loop_lag, &sample->stats.loop_lag);
        write_object_end(writer);
    }
    write_array_end(writer);
}

static void write_histogram(struct writer *writer, const char *key,
                            const struct histogram *histogram) {
    write_object(writer, key);
    write_count(writer, "count", histogram->count);
    write_rounded(writer, "sum_ms", histogram->sum_ms);
    write_array(writer, "buckets");
    uint64_t so_far = 0;
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++) {
        so_far += histogram->buckets[i];
        write_object(writer, NULL);
        write_number(writer, "le_ms", histogram_bounds_ms[i]);
        write_count(writer, "count", so_far);
        write_object_end(writer);
    }
    write_array_end(writer);
    write_object_end(writer);
}

void handle_get_stats(struct request *request) {
    int64_t since_ms = 0;
    if (!parameter_integer(request, "since_ms", 0, INT64_MAX, &since_ms)) return;
    struct counters now = stats_now(request->admin);
    struct writer *writer = &request->writer;
    write_object(writer, NULL);
    write_integer(writer, "now_ms", app_now_ms(request->admin->app));
    write_integer(writer, "started_ms", request->admin->started_ms);
    write_count(writer, "connections", now.gateway.connections);
    write_count(writer, "players_loaded", now.app.players_loaded);
    write_count(writer, "rooms_loaded", now.app.rooms_loaded);
    write_count(writer, "commands_parked", now.app.commands_parked);
    write_count(writer, "records_queued", now.app.records_queued);
    write_count(writer, "records_saved", now.app.records_saved);
    write_count(writer, "faults", now.app.faults);
    write_activity(writer, &(struct app_stats){0}, &now.app);
    write_histogram(writer, "commit_time", &now.app.commit_time);
    write_histogram(writer, "loop_lag", &now.app.loop_lag);
    write_samples(writer, &request->admin->samples, since_ms);
    write_object_end(writer);
    reply_ok(request);
}

void handle_get_status(struct request *request) {
    const struct admin *admin = request->admin;
    const struct catalogue *catalogue = app_catalogue(admin->app);
    struct counters now = stats_now(admin);
    struct writer *writer = &request->writer;
    write_object(writer, NULL);
    write_text(writer, "version", LATCH_VERSION);
    write_integer(writer, "revision", catalogue->revision);
    write_integer(writer, "started_ms", admin->started_ms);
    write_integer(writer, "now_ms", app_now_ms(admin->app));
    write_bool(writer, "guests", admin->options.guests);
    write_text(writer, "game_url", origin_game_url(request));
    write_raw(writer, "rules", catalogue->rules.json);
    write_count(writer, "connections", now.gateway.connections);
    write_count(writer, "players_online", now.app.players_online);
    write_count(writer, "rooms_loaded", now.app.rooms_loaded);
    write_object_end(writer);
    reply_ok(request);
}

static void write_time(struct writer *writer, const char *key, int64_t at_ms) {
    if (at_ms) write_integer(writer, key, at_ms);
}

static void write_webhook(struct writer *writer, const struct webhook *webhook) {
    const struct webhook_options *options = webhook_options(webhook);
    struct webhook_status status = webhook_status(webhook);
    write_object(writer, "webhook");
    write_text(writer, "origin", status.origin);
    write_array(writer, "types");
    for (int i = 0; i < FEED_TYPE_COUNT; i++)
        if (options->types & 1U << i) write_text(writer, NULL, feed_type_names[i]);
    write_array_end(writer);
    write_optional_text(writer, "player", options->player);
    write_optional_text(writer, "room", options->room);
    write_integer(writer, "backlog_events", status.backlog_events);
    write_time(writer, "oldest_ms", status.oldest_ms);
    write_integer(writer, "delivered_events", status.delivered_events);
    write_time(writer, "delivered_ms", status.delivered_ms);
    write_integer(writer, "missed_events", status.missed_events);
    write_time(writer, "missed_ms", status.missed_ms);
    if (status.failures_in_a_row) {
        write_object(writer, "failing");
        write_text(writer, "error", status.error);
        write_integer(writer, "attempts", status.failures_in_a_row);
        write_integer(writer, "failed_ms", status.failed_ms);
        write_integer(writer, "retry_ms", status.retry_ms);
        write_object_end(writer);
    }
    write_object_end(writer);
}

void handle_get_webhook(struct request *request) {
    const struct admin *admin = request->admin;
    struct writer *writer = &request->writer;
    write_object(writer, NULL);
    write_integer(writer, "now_ms", app_now_ms(admin->app));
    if (admin->options.webhook)
        write_webhook(writer, admin->options.webhook);
    else
        write_raw(writer, "webhook", "null");
    write_object_end(writer);
    reply_ok(request);
}

void handle_get_health(struct request *request) {
    const struct admin_options *options = &request->admin->options;
    if (!options->gateway_stats(options->context).serving) {
        reply_error(request, REASON_OVERLOADED, "The game port takes no connections. See the log.");
        return;
    }
    write_raw(&request->writer, NULL, "{\"ok\":true}");
    reply_ok(request);
}
