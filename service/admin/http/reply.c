/* Answering a request: add headers and write the body, and then make one call that answers. */
#include "admin/http/server.h"
#include "base/text.h"
#include "protocol/info.h"

enum { SMALL_REPLY_BYTES_MAX = 256 * 1024, UNREAD_REPLIES_BYTES_MAX = 64 << 20 };

/* Any other reason is a refused action: 409. */
static const unsigned statuses[REASON_COUNT] = {
    [REASON_BAD_REQUEST] = 400,
    [REASON_UNAUTHORIZED] = 401,
    [REASON_FORBIDDEN] = 403,
    [REASON_NOT_FOUND] = 404,
    [REASON_UNKNOWN_ROOM] = 404,
    [REASON_UNKNOWN_PLAYER] = 404,
    [REASON_METHOD_NOT_ALLOWED] = 405,
    [REASON_CURSOR_EXPIRED] = 410,
    [REASON_STALE] = 412,
    [REASON_TOO_LARGE] = 413,
    [REASON_INVALID_CONTENT] = 422,
    [REASON_RATE_LIMITED] = 429,
    [REASON_INTERNAL] = 500,
    [REASON_OUTCOME_UNKNOWN] = 502,
    [REASON_OVERLOADED] = 503,
};

void reply_header(struct request *request, const char *name, const char *value) {
    VEC_PUSH(request->reply.headers, (struct header){name, arena_text(&request->arena, value)});
}

bool reply_if_unchanged(struct request *request, const char *etag) {
    bool unchanged = etag_listed(request_header(request, "If-None-Match"), etag);
    reply_header(request, "ETag", etag);
    if (unchanged) reply_with(request, MHD_HTTP_NOT_MODIFIED);
    return unchanged;
}

static void log_change(const struct request *request) {
    struct app *app = request->admin->app;
    char action[256];
    text_format(action, sizeof action, "%s %s", request->method, request->path + strlen(API_ROOT));
    struct admin_log_record line = {app_now_ms(app), request->caller.name, action,
                                    request->reply.log_detail};
    app_save(app, &(struct record){.kind = RECORD_ADMIN_LOG, .admin_log = line});
}

static const char *etag_of(const struct reply *reply) {
    EACH(const struct header, header, reply->headers)
        if (text_equal(header->name, "ETag")) return header->value;
    return "";
}

/* Saves a success for idempotency.c to repeat, as `200"etag" body`. A request that was relayed has
 * given up its key, to the node that ran it. */
static void save_receipt(struct request *request) {
    struct reply *reply = &request->reply;
    if (request->receipt.key && request->key_lease.stage && reply->status < 300) {
        const char *body = reply->body_to_keep ? reply->body_to_keep : buffer_text(&reply->body);
        struct receipt_record receipt = {
            .scope = request->receipt.scope,
            .key = request->receipt.key,
            .fingerprint = request->receipt.fingerprint,
            .answer = arena_format(&request->arena, "%u%s %s", reply->status, etag_of(reply), body),
            .at_ms = app_now_ms(request->admin->app),
        };
        app_save(request->admin->app, &(struct record){.kind = RECORD_RECEIPT, .receipt = receipt});
    }
}

/* A reply stays in memory until its client has read it all. One that tells of a change must go out
 * whatever its size, and so must each caller's first large one: nobody is refused for another's. */
static bool lacks_room(const struct request *request, unsigned status) {
    bool changed = status < 300 && !request_is_read(request) && !request->dry_run;
    if (changed || request->reply.body.size <= SMALL_REPLY_BYTES_MAX ||
        !text_starts_with(request->path, API_ROOT))
        return false;
    size_t unread = 0, own = 0;
    EACH(void *, it, request->admin->requests) {
        const struct request *other = *it;
        if (!other->connection || !other->reply.status) continue;
        unread += other->reply.body.size;
        if (text_equal(other->caller.owner, request->caller.owner)) own += other->reply.body.size;
    }
    return unread > UNREAD_REPLIES_BYTES_MAX && own > SMALL_REPLY_BYTES_MAX;
}

void reply_with(struct request *request, unsigned status) {
    struct reply *reply = &request->reply;
    if (lacks_room(request, status)) {
        buffer_free(&reply->body);
        reply->headers.count = 0;
        reply_error(request, REASON_OVERLOADED, "Too many large answers are waiting to be read.");
        return;
    }
    reply->status = status;
    if (status < 300 && reply->log_detail && !request->dry_run) log_change(request);
    save_receipt(request);
    bool had_job = request->job_lease.stage == LEASE_STAGE_HELD;
    request_release_leases(request);
    if (had_job) spreading_begin(request);
    /* Pages and monitoring tell of no change, and must work when the disk is slow. */
    if (text_starts_with(request->path, API_ROOT))
        reply->round = app_pending_round(request->admin->app);
    requests_retry(request->admin);
}

void reply_ok(struct request *request) {
    reply_with(request, MHD_HTTP_OK);
}

void reply_refusal_begin(struct request *request, const struct refusal *refusal) {
    request->reply.body.size = 0;
    request->reply.media_type = request->reply.caching = NULL;
    request->writer.needs_comma = false;
    write_object(&request->writer, NULL);
    write_refusal_fields(&request->writer, refusal);
}

void reply_refusal_end(struct request *request, const struct refusal *refusal) {
    write_object_end(&request->writer);
    if (refusal->reason == REASON_UNAUTHORIZED) reply_header(request, "WWW-Authenticate", "Bearer");
    if (refusal->reason == REASON_OVERLOADED) reply_header(request, "Retry-After", "1");
    reply_with(request, statuses[refusal->reason] ? statuses[refusal->reason] : MHD_HTTP_CONFLICT);
}

void reply_refusal(struct request *request, const struct refusal *refusal,
                   const struct problems *problems) {
    reply_refusal_begin(request, refusal);
    write_problems(&request->writer, "errors", problems ? problems : &(struct problems){0});
    reply_refusal_end(request, refusal);
}

bool reply_error(struct request *request, enum reason reason, const char *format, ...) {
    struct refusal refusal = {.reason = reason};
    TEXT_FORMAT_ARGUMENTS(refusal.message, format);
    reply_refusal(request, &refusal, NULL);
    return false;
}

bool reply_out_of_touch(struct request *request) {
    return reply_error(
        request, REASON_OVERLOADED,
        "This node has been out of touch with the database, and has yet to catch up.");
}

void reply_page_begin(struct request *request) {
    write_object(&request->writer, NULL);
    write_array(&request->writer, "data");
}

void reply_page_end(struct request *request, const char *next) {
    write_array_end(&request->writer);
    write_text(&request->writer, "next", next);
    write_object_end(&request->writer);
    reply_ok(request);
}
