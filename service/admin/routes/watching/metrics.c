/* The counters in Prometheus's text format. */
#include "admin/routes/routes.h"
#include "webhook/webhook.h"

#include <inttypes.h>

/* Prometheus's own convention: a counter's name, and only that, ends in _total. */
static void add_help_and_type(struct buffer *out, const char *name, const char *type,
                              const char *help) {
    if (!type) type = strstr(name, "_total") ? "counter" : "gauge";
    buffer_format(out, "# HELP latch_%s %s\n# TYPE latch_%s %s\n", name, help, name, type);
}

static void add_number(struct buffer *out, const char *name, uint64_t value, const char *help) {
    add_help_and_type(out, name, NULL, help);
    buffer_format(out, "latch_%s %" PRIu64 "\n", name, value);
}

static void add_family(struct buffer *out, const char *name, const char *label,
                       const char *const *labels, const uint64_t *values, size_t count,
                       const char *help) {
    add_help_and_type(out, name, NULL, help);
    for (size_t i = 0; i < count; i++)
        buffer_format(out, "latch_%s{%s=\"%s\"} %" PRIu64 "\n", name, label, labels[i], values[i]);
}

static void add_histogram(struct buffer *out, const char *name, const struct histogram *histogram,
                          const char *help) {
    add_help_and_type(out, name, "histogram", help);
    uint64_t so_far = 0;
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++) {
        so_far += histogram->buckets[i];
        buffer_format(out, "latch_%s_bucket{le=\"%g\"} %" PRIu64 "\n", name,
                      histogram_bounds_ms[i] / 1000, so_far);
    }
    buffer_format(out, "latch_%s_bucket{le=\"+Inf\"} %" PRIu64 "\n", name, histogram->count);
    buffer_format(out, "latch_%s_sum %.6f\n", name, histogram->sum_ms / 1000);
    buffer_format(out, "latch_%s_count %" PRIu64 "\n", name, histogram->count);
}

static void add_game_port(struct buffer *out, const struct gateway_stats *game) {
    add_number(out, "connections", game->connections, "Open game sockets.");
    add_number(out, "hosts", game->hosts, "Open game sockets that are hosts.");
    add_number(out, "relay_routes", game->routes, "From this node's game sockets to other nodes.");
    add_number(out, "relay_channels", game->channels,
               "From other nodes' game sockets to this one.");
    add_number(out, "send_queue_bytes", game->queued_bytes, "Waiting to go to game clients.");
    add_number(out, "connections_accepted_total", game->connections_accepted,
               "Game sockets opened.");
    add_number(out, "connections_refused_total", game->connections_refused,
               "Turned away at a limit.");
    add_family(out, "connections_closed_total", "reason", closing_names, game->closings,
               CLOSING_COUNT, "Game sockets that the server closed.");
    add_number(out, "guests_made_total", game->guests_made, "New guests.");
    add_number(out, "token_keys", game->token_keys, "Usable keys of the login provider.");
    add_number(out, "token_key_fetches_total", game->key_fetches, "Fetches of those keys.");
    add_number(out, "token_key_fetches_failed_total", game->key_fetches_failed,
               "Fetches that brought no JWKS.");
    add_number(out, "messages_received_total", game->messages_received, "From game clients.");
    add_number(out, "received_bytes_total", game->bytes_received, "From game clients.");
    add_number(out, "frames_sent_total", game->frames_sent, "To game clients.");
    add_number(out, "sent_bytes_total", game->bytes_sent, "To game clients.");
}

static void add_app(struct buffer *out, const struct app_stats *app) {
    add_number(out, "rooms", app->rooms_loaded, "Rooms in memory.");
    add_number(out, "players", app->players_loaded, "Players in memory.");
    add_number(out, "players_online", app->players_online, "Players with a socket or a host.");
    add_number(out, "commands_total", app->commands, "Requests made of the world.");
    add_number(out, "commands_parked", app->commands_parked,
               "Waiting for a room or player to load.");
    add_number(out, "uses_started_total", app->uses_started, "Uses begun.");
    add_family(out, "uses_finished_total", "outcome", (const char *[]){"completed", "cancelled"},
               (uint64_t[]){app->uses_completed, app->uses_cancelled}, 2, "Uses ended.");
#define NAME_OF(constant, name) name,
#define COUNT_FOR(constant, name) app->refusals[constant],
    const char *const reasons[] = {GAME_REASONS(NAME_OF)};
    add_family(out, "refusals_total", "reason", reasons, (uint64_t[]){GAME_REASONS(COUNT_FOR)},
               COUNT_OF(reasons), "Requests refused.");
    add_number(out, "faults_total", app->faults, "Times that content misbehaved.");
    add_number(out, "store_queue_depth", app->records_queued, "Records waiting to be saved.");
    add_number(out, "records_saved_total", app->records_saved, "Records synced to disk.");
    add_histogram(out, "commit_duration_seconds", &app->commit_time, "Time to save a batch.");
    add_histogram(out, "loop_lag_seconds", &app->loop_lag, "How late deadlines are met.");
}

static void add_webhook(struct buffer *out, const struct webhook *webhook, int64_t now_ms) {
    struct webhook_status status = webhook_status(webhook);
    add_number(out, "webhook_sending", status.sending, "1 if this server is the one that sends.");
    if (!status.sending) return;
    int64_t age_ms = status.oldest_ms ? MAX(now_ms - status.oldest_ms, 0) : 0;
    add_number(out, "webhook_backlog_events", (uint64_t)status.backlog_events,
               "Events that wait to be delivered.");
    add_number(out, "webhook_backlog_age_seconds", (uint64_t)age_ms / 1000,
               "How old the first of them is.");
    add_number(out, "webhook_delivered_events_total", (uint64_t)status.delivered_events,
               "Events that the receiver took.");
    add_number(out, "webhook_failures_total", (uint64_t)status.failures, "Attempts that failed.");
    add_number(out, "webhook_missed_events_total", (uint64_t)status.missed_events,
               "Events pruned before the webhook had read them, in any run.");
}

static void add_node(struct buffer *out, const struct admin *admin) {
    const struct node_record *own = app_find_node(admin->app, app_node(admin->app));
    node_list nodes = app_nodes(admin->app);
    uint64_t live = 0, relayed = 0;
    EACH(const struct node_record, node, nodes) live += !node->expired;
    EACH(void *, it, admin->requests) relayed += ((const struct request *)*it)->front.node != 0;
    add_number(out, "node_id", (uint64_t)app_node(admin->app), "This run's number in the cluster.");
    add_number(out, "node_ready", !status_why_not_ready(admin), "1 if it is fit for new callers.");
    add_number(out, "node_lapsed", app_health(admin->app) >= NODE_LAPSED,
               "1 if it has not reached the database lately.");
    add_help_and_type(out, "node_load_ratio", NULL, "How much of the time its loop is busy.");
    buffer_format(out, "latch_node_load_ratio %g\n", own ? own->load_pct / 100.0 : 0);
    add_number(out, "cluster_nodes", live, "Live nodes that it knows of, itself included.");
    add_number(out, "http_relayed_requests", relayed,
               "Requests and streams that it is running for other nodes.");
}

static void add_process(struct buffer *out, const struct admin *admin) {
    size_t resident = 0;
    uv_resident_set_memory(&resident);
    add_help_and_type(out, "build_info", NULL, "The version that is running.");
    buffer_add_text(out, "latch_build_info{version=\"" LATCH_VERSION "\"} 1\n");
    add_number(out, "start_time_seconds", (uint64_t)admin->started_ms / 1000, "Since 1970.");
    add_number(out, "resident_memory_bytes", resident, "Memory in use.");
    add_number(out, "content_revision", (uint64_t)app_catalogue(admin->app)->revision,
               "The revision in use.");
    add_number(out, "http_connections", admin->connections.count, "Open on the admin port.");
    add_number(out, "http_body_bytes", admin->body_bytes, "Request bodies in memory.");
    add_family(out, "http_responses_total", "status", (const char *[]){"2xx", "3xx", "4xx", "5xx"},
               admin->replies + 1, 4, "Answers of the admin port.");
}

void handle_get_metrics(struct request *request) {
    struct counters now = stats_now(request->admin);
    add_game_port(&request->reply.body, &now.gateway);
    add_app(&request->reply.body, &now.app);
    if (request->admin->options.webhook)
        add_webhook(&request->reply.body, request->admin->options.webhook,
                    app_now_ms(request->admin->app));
    if (app_node(request->admin->app)) add_node(&request->reply.body, request->admin);
    add_process(&request->reply.body, request->admin);
    request->reply.media_type = "text/plain; version=0.0.4; charset=utf-8";
    reply_ok(request);
}
