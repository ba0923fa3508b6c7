/* How the webhook is getting on, which only the node that sends knows. */
#include "webhook/webhook.h"

#include "admin/routes/routes.h"

static void write_time(struct writer *writer, const char *key, int64_t at_ms) {
    if (at_ms) write_integer(writer, key, at_ms);
}

static void write_webhook(struct writer *writer, const struct admin *admin) {
    const struct webhook *webhook = admin->options.webhook;
    const struct webhook_options *options = webhook_options(webhook);
    struct webhook_status status = webhook_status(webhook);
    write_object(writer, NULL);
    if (app_node(admin->app) && status.sending)
        write_integer(writer, "node", app_node(admin->app));
    else if (app_node(admin->app))
        write_raw(writer, "node", "null");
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

static void write_if_any(struct admin *admin, const cJSON *given, struct writer *writer) {
    (void)given;
    if (admin->options.webhook)
        write_webhook(writer, admin);
    else
        write_raw(writer, NULL, "null");
}

const struct peer_question question_webhook = {"webhook", write_if_any};

/* The sender's is best, and then that of any node that was given a webhook. */
static int worth(const cJSON *status) {
    return cJSON_IsObject(status) + cJSON_IsNumber(json_get(status, "node"));
}

static void reply_webhook(struct request *request) {
    cJSON *own = gather_own_answer(request->admin, &question_webhook, NULL);
    const cJSON *best = own;
    EACH(const struct peer_answer, answer, request->gather.answers)
        if (worth(answer->json) > worth(best)) best = answer->json;
    write_object(&request->writer, NULL);
    write_integer(&request->writer, "now_ms", app_now_ms(request->admin->app));
    write_json(&request->writer, "webhook", best);
    write_object_end(&request->writer);
    cJSON_Delete(own);
    reply_ok(request);
}

void handle_get_webhook(struct request *request) {
    gather(request, &question_webhook, NULL, reply_webhook);
}
