/* A request for a room or a player that another node owns is run there, whole: so its effect, its
 * receipt and its line of the admin's log are saved in one round.
 *
 * The owner is pinged first. When a link fails, nobody can say what had crossed it; this way a
 * request to a node that was already gone is known not to have run. */
#include "admin/http/server.h"
#include "base/text.h"

enum { RETRY_GAP_MS = 200 };

static void ping(struct request *request) {
    struct admin *admin = request->admin;
    app_disconnect(admin->app, &request->client);
    request->client.calls = NULL;
    request->relay.stage = RELAY_PINGED;
    request->relay.serial = ++admin->cluster.serial;
    struct message message;
    message_begin(&message, "ping", request->relay.serial);
    message_send(admin, request->relay.node, &message, NULL, 0);
    admin_keep_ticking(admin);
}

void relay_elsewhere(struct client *client, const struct command *command, int64_t node) {
    (void)command;
    struct request *request = CONTAINER_OF(client, struct request, client);
    struct app *app = request->admin->app;
    if (request->front.node) {
        reply_with(request, MHD_HTTP_MISDIRECTED_REQUEST);
        return;
    }
    request_release_leases(request);
    requests_retry(request->admin);
    request->relay.node = node;
    if (!request->relay.until_ms) request->relay.until_ms = app_now_ms(app) + CLUSTER_WAIT_MS;
    request->step = ping;
    request->step_round = app_pending_round(app);
}

static void give_up(struct request *request) {
    request->relay.stage = RELAY_NONE;
    if (!request->relay.may_have_run)
        reply_error(
            request, REASON_OVERLOADED,
            "The node that has that room or player cannot be reached, so nothing was done.");
    else
        reply_error(request, REASON_OUTCOME_UNKNOWN,
                    "The link to the node that was running this request was lost, so it may or may "
                    "not have been done. %s",
                    request->receipt.key
                        ? "Send it again with the same Idempotency-Key."
                        : "Only a request with an Idempotency-Key is safe to send again.");
}

/* This node's own app knows who the owner is now, and may have become it. */
static void start_again(struct request *request) {
    request->relay.stage = RELAY_NONE;
    request->step = idempotency_run;
}

static void pause_and_start_again(struct request *request) {
    request->relay.stage = RELAY_PAUSED;
    request->relay.retry_ms = app_now_ms(request->admin->app) + RETRY_GAP_MS;
}

/* Once it is sent, only the link's failure ends the wait: an erasure may take minutes. */
void relay_tick(struct request *request) {
    const struct admin *admin = request->admin;
    int64_t now_ms = app_now_ms(admin->app);
    if (request->relay.stage == RELAY_SENT) {
        if (!admin->stop.begun || now_ms < admin->stop.deadline_ms) return;
        request->relay.may_have_run = !request_is_read(request);
        give_up(request);
    } else if (admin->stop.begun || now_ms >= request->relay.until_ms) {
        give_up(request);
    } else if (request->relay.stage == RELAY_PAUSED && now_ms >= request->relay.retry_ms) {
        start_again(request);
    }
}

void relay_lost(struct admin *admin, int64_t node) {
    EACH(void *, it, admin->requests) {
        struct request *request = *it;
        if (request->relay.node != node) continue;
        if (request->relay.stage == RELAY_STREAMING) {
            request->relay.stage = RELAY_NONE;
            stream_end(request, "shutdown", "The room's node cannot be reached. Connect again.");
        } else if (request->relay.stage == RELAY_PINGED) {
            pause_and_start_again(request);
        } else if (request->relay.stage == RELAY_SENT) {
            request->relay.may_have_run = !request_is_read(request);
            if (request->relay.may_have_run && !request->receipt.key)
                give_up(request);
            else
                pause_and_start_again(request);
        }
    }
}

static struct request *awaiting(const struct admin *admin, const struct received *message,
                                enum relay_stage stage) {
    EACH(void *, it, admin->requests) {
        struct request *request = *it;
        if (request->relay.stage == stage && request->relay.serial == message->serial)
            return request;
    }
    return NULL;
}

static enum MHD_Result write_parameter(void *writer, enum MHD_ValueKind kind, const char *name,
                                       const char *value) {
    (void)kind;
    write_array(writer, NULL);
    write_text(writer, NULL, name);
    write_text(writer, NULL, value ? value : "");
    write_array_end(writer);
    return MHD_YES;
}

void relay_take_pong(struct admin *admin, const struct received *message) {
    struct request *request = awaiting(admin, message, RELAY_PINGED);
    if (!request) return;
    request->relay.stage = RELAY_SENT;
    struct message sent;
    message_begin(&sent, "request", request->relay.serial);
    struct writer *writer = &sent.writer;
    write_text(writer, "method", request->method);
    write_text(writer, "path", request->path);
    write_text(writer, "caller", request->caller.name);
    write_array(writer, "parameters");
    MHD_get_connection_values(request->connection, MHD_GET_ARGUMENT_KIND, write_parameter, writer);
    write_array_end(writer);
    if (request->receipt.key) {
        write_text(writer, "scope", request->receipt.scope);
        write_text(writer, "key", request->receipt.key);
        write_text(writer, "fingerprint",
                   arena_format(&request->arena, "%llx",
                                (unsigned long long)request->receipt.fingerprint));
    }
    /* As the handler has left it, since that may have drawn a new room's id. */
    char *body = json_print(request->json);
    message_send(admin, message->node, &sent, body, body ? strlen(body) : 0);
    free(body);
}

void relay_take_reply(struct admin *admin, const struct received *message) {
    struct request *request = awaiting(admin, message, RELAY_SENT);
    if (!request) return;
    unsigned status = (unsigned)json_integer(message->fields, "status", 0);
    request->relay.stage = RELAY_NONE;
    if (status == MHD_HTTP_MISDIRECTED_REQUEST) {
        pause_and_start_again(request);
    } else if (json_bool(message->fields, "stream", false)) {
        if (!stream_allowed(request)) return;
        request->relay.stage = RELAY_STREAMING;
        stream_open(request, NULL);
    } else {
        JSON_EACH(header, json_get(message->fields, "headers"))
            reply_header(request, arena_text(&request->arena, header->string), header->valuestring);
        buffer_add(&request->reply.body, message->payload, message->size);
        reply_with(request, status);
    }
}

/* A stream that nobody reads any more is cancelled when it next has something to say. */
void relay_take_entries(struct admin *admin, const struct received *message) {
    struct request *request = awaiting(admin, message, RELAY_STREAMING);
    bool last = json_bool(message->fields, "last", false);
    if (request && request->connection && !request->stream.ending) {
        stream_add_entries(request, message->payload, message->size);
        request->stream.ending |= last;
    } else if (!last) {
        struct message cancel;
        message_begin(&cancel, "cancel", message->serial);
        message_send(admin, message->node, &cancel, NULL, 0);
    }
}
