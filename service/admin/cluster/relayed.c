/* A request that another node has authorised and passed on. It is run as any other is, but has no
 * connection: its answer, or its stream, goes back over the link. */
#include "admin/http/server.h"
#include "base/text.h"

enum {
    RELAYED_MAX = 4096,
    PAYLOAD_BYTES_MAX = PEER_MESSAGE_BYTES_MAX - 4096,
    /* With more than this waiting for the link, a stream keeps its entries in its own backlog. */
    QUEUED_BYTES_MAX = 1 << 20,
};

void relayed_take_ping(struct admin *admin, const struct received *message) {
    struct message pong;
    message_begin(&pong, "pong", message->serial);
    message_send(admin, message->node, &pong, NULL, 0);
}

static const char *copy_field(struct request *request, const struct received *message,
                              const char *name, const char *otherwise) {
    return arena_text(&request->arena, json_text(message->fields, name, otherwise));
}

void relayed_take_request(struct admin *admin, const struct received *message) {
    struct request *request = request_create(admin, json_text(message->fields, "method", ""),
                                             json_text(message->fields, "path", ""));
    request->front.node = message->node;
    request->front.serial = message->serial;
    request->front.parameters = cJSON_DetachItemFromObject(message->fields, "parameters");
    text_copy(request->caller.name, sizeof request->caller.name,
              json_text(message->fields, "caller", ""));
    request->receipt.scope = copy_field(request, message, "scope", NULL);
    request->receipt.key = copy_field(request, message, "key", NULL);
    request->receipt.fingerprint =
        strtoull(json_text(message->fields, "fingerprint", ""), NULL, 16);
    if (message->size) request->json = json_parse(message->payload, message->size, NULL);

    if (admin->stop.begun)
        reply_with(request, MHD_HTTP_MISDIRECTED_REQUEST);
    else if (admin->requests.count > RELAYED_MAX)
        reply_error(request, REASON_OVERLOADED,
                    "The node that has that room or player is running %d requests already.",
                    RELAYED_MAX);
    else if (route_find(request, admin->routes, admin->pages))
        request->step = idempotency_run;
}

static void finish(struct request *request) {
    request->front.node = 0;
    request_close(request);
    admin_wake(request->admin);
}

static void send_reply(struct request *request) {
    struct reply *reply = &request->reply;
    if (reply->body.size > PAYLOAD_BYTES_MAX) {
        reply->headers.count = 0;
        reply_error(request, request_is_read(request) ? REASON_TOO_LARGE : REASON_OUTCOME_UNKNOWN,
                    "The answer is too large to pass between nodes. Ask node %lld itself.",
                    (long long)app_node(request->admin->app));
    }
    struct message message;
    message_begin(&message, "reply", request->front.serial);
    write_integer(&message.writer, "status", reply->status);
    write_bool(&message.writer, "stream", request->stream.open);
    write_object(&message.writer, "headers");
    EACH(const struct header, header, reply->headers)
        write_text(&message.writer, header->name, header->value);
    write_object_end(&message.writer);
    message_send(request->admin, request->front.node, &message, reply->body.bytes,
                 reply->body.size);
}

/* Whole entries, so that the other node may put its own between them. */
static void send_entries(struct request *request) {
    struct admin *admin = request->admin;
    struct stream *stream = &request->stream;
    size_t size = stream->saved - stream->sent;
    bool last = (stream->ending && !stream->holds.count) || size > PAYLOAD_BYTES_MAX;
    bool congested =
        peers_queued_bytes(admin->options.peers, request->front.node) > QUEUED_BYTES_MAX;
    if (!last && (!size || congested)) return;
    struct message message;
    message_begin(&message, "entries", request->front.serial);
    write_bool(&message.writer, "last", last);
    message_send(admin, request->front.node, &message, stream->bytes.bytes + stream->sent,
                 size > PAYLOAD_BYTES_MAX ? 0 : size);
    stream_mark_sent(stream, size);
    if (last) finish(request);
}

void relayed_proceed(struct request *request) {
    if (!request->stream.reading && !request_run_steps(request)) return;
    if (request->front.gone) {
        finish(request);
    } else if (request->stream.reading) {
        send_entries(request);
    } else {
        send_reply(request);
        request->stream.reading = request->stream.open;
        if (!request->stream.open) finish(request);
    }
}

/* What has begun is run to its end, as for a caller who hangs up. */
void relayed_lost(struct admin *admin, int64_t node) {
    EACH(void *, it, admin->requests) {
        struct request *request = *it;
        request->front.gone |= request->front.node == node;
    }
}

void relayed_take_cancel(struct admin *admin, const struct received *message) {
    EACH(void *, it, admin->requests) {
        struct request *request = *it;
        request->front.gone |=
            request->front.node == message->node && request->front.serial == message->serial;
    }
}
