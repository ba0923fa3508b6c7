/* Takes a request through libmicrohttpd's calls: one for its headers, one for each piece of its
 * body, and then one each time that it is resumed. */
#include "admin/http/server.h"
#include "base/text.h"

enum { STREAM_CHUNK_BYTES = 16 * 1024 };

static char ambiguous_uri; /* Only its address is used. */

/* The handler sees a URI decoded, where %00 would cut it short and %2F change its route. */
void *exchange_inspect_uri(void *context, const char *uri, struct MHD_Connection *connection) {
    (void)context, (void)connection;
    const char *slash = strcasestr(uri, "%2f");
    bool ambiguous = strstr(uri, "%00") || (slash && slash < uri + strcspn(uri, "?"));
    return ambiguous ? &ambiguous_uri : NULL;
}

static bool write_takes_parameter(const struct route *route, const char *name) {
    return route->upload == UPLOAD_IMPORT || text_equal(name, route->parameter) ||
           (route->upload == UPLOAD_CONTENT && text_equal(name, "dry_run"));
}

static enum MHD_Result check_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                       const char *value) {
    (void)kind;
    struct request *request = context;
    if (!utf8_valid(name, strlen(name)) || (value && !utf8_valid(value, strlen(value))))
        reply_error(request, REASON_BAD_REQUEST, "The query is not UTF-8.");
    /* A write must not go ahead for real because its dry_run was misspelt or is not offered. */
    else if (!request_is_read(request) && !write_takes_parameter(request->route, name))
        reply_error(request, REASON_BAD_REQUEST, "This route has no parameter \"%s\".", name);
    return request->reply.status ? MHD_NO : MHD_YES;
}

static bool refuse_body(struct request *request) {
    return reply_error(request, REASON_TOO_LARGE, "This route takes a body of at most %zu KiB.",
                       route_body_limit(request->route) / 1024);
}

static unsigned long long declared_size(const struct request *request) {
    const char *length = request_header(request, "Content-Length");
    return length ? strtoull(length, NULL, 10) : 0;
}

/* All that can be decided from the headers. */
static bool admit(struct request *request, bool ambiguous) {
    const struct admin *admin = request->admin;
    if (admin->stop.begun)
        return reply_error(request, REASON_OVERLOADED, "The server is stopping.");
    if (ambiguous || !utf8_valid(request->path, strlen(request->path)) ||
        !utf8_valid(request->method, strlen(request->method)))
        return reply_error(request, REASON_BAD_REQUEST,
                           "The address must be UTF-8, with no NUL, and no id can hold a '/'.");
    if (!route_find(request, admin->routes, admin->pages) || !authorize_request(request))
        return false;
    MHD_get_connection_values(request->connection, MHD_GET_ARGUMENT_KIND, check_parameter, request);
    if (request->reply.status || !parameter_flag(request, "dry_run", &request->dry_run))
        return false;
    return declared_size(request) <= route_body_limit(request->route) || refuse_body(request);
}

/* No reply can be sent in the middle of a body, so after a refusal the rest is thrown away. */
static void receive(struct request *request, const char *piece, size_t size) {
    if (request->reply.status) return;
    request->received_bytes += size;
    if (request->received_bytes > route_body_limit(request->route))
        refuse_body(request);
    else if (request->multipart.parser)
        multipart_add(request, piece, size);
    else
        body_add(request, piece, size);
    if (request->reply.status) body_drop(request);
}

/* Pages and monitoring go on while a node has lapsed, which is when they are most wanted. */
static bool must_catch_up(const struct request *request) {
    return text_starts_with(request->path, API_ROOT) && request->route->access != FOR_ANY_HOST &&
           !following_is_current(request->admin);
}

static void begin(struct request *request) {
    struct admin *admin = request->admin;
    connections_await(admin, request->connection, AWAIT_NOTHING);
    if (must_catch_up(request)) {
        if (!request->held_ms) request->held_ms = app_now_ms(admin->app);
        if (admin->stop.begun || app_now_ms(admin->app) - request->held_ms >= CLUSTER_WAIT_MS)
            reply_out_of_touch(request);
        else
            request_poll(request, begin);
        return;
    }
    /* Again, since a key may have been revoked while it waited, or a slow body arrived. */
    if ((request->held_ms || !request_is_read(request)) && !authorize_request(request)) return;
    if (request->multipart.parser && !multipart_end(request)) return;
    if (!request->route->schema || body_parse(request)) idempotency_begin(request);
}

static void add_headers(struct MHD_Response *response, const struct reply *reply) {
    const struct header usual[] = {
        {"Cache-Control", reply->caching ? reply->caching : "no-store"},
        {"Content-Security-Policy",
         reply->policy ? reply->policy : "default-src 'none'; frame-ancestors 'none'"},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "same-origin"},
    };
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        MHD_add_response_header(response, usual[i].name, usual[i].value);
    if (reply->media_type || reply->body.size)
        MHD_add_response_header(response, "Content-Type",
                                reply->media_type ? reply->media_type : "application/json");
    EACH(const struct header, header, reply->headers)
        MHD_add_response_header(response, header->name, header->value);
}

static struct MHD_Response *make_response(struct request *request) {
    const struct reply *reply = &request->reply;
    if (reply->download) return download_response(reply->download);
    if (request->stream.open)
        return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_CHUNK_BYTES, stream_read,
                                                 request, NULL);
    return MHD_create_response_from_buffer(reply->body.size, reply->body.bytes,
                                           MHD_RESPMEM_PERSISTENT);
}

static enum MHD_Result send_reply(struct request *request) {
    struct reply *reply = &request->reply;
    request->stream.reading = request->stream.open;
    struct MHD_Response *response = make_response(request);
    if (!response) return MHD_NO;
    add_headers(response, reply);
    enum MHD_Result queued = MHD_queue_response(request->connection, reply->status, response);
    MHD_destroy_response(response);
    request->admin->replies[reply->status / 100 - 1]++;
    return queued;
}

static enum MHD_Result start(struct admin *admin, struct MHD_Connection *connection,
                             const char *method, const char *path, void **state) {
    bool ambiguous = *state == &ambiguous_uri;
    struct request *request = *state = request_create(admin, method, path);
    request->connection = connection;
    connections_await(admin, connection, AWAIT_BODY);

    if (admit(request, ambiguous)) {
        if (request->route->upload == UPLOAD_IMPORT) multipart_begin(request);
        request->step = begin;
        return MHD_YES;
    }
    /* Answering now closes the connection, which is only worth it to be spared a body. */
    request->refused_early = declared_size(request) || request_header(request, "Transfer-Encoding");
    return request->refused_early ? send_reply(request) : MHD_YES;
}

enum MHD_Result exchange_proceed(void *context, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *piece,
                                 size_t *piece_size, void **state) {
    (void)version;
    if (!*state || *state == &ambiguous_uri) return start(context, connection, method, path, state);
    struct request *request = *state;
    if (*piece_size) {
        receive(request, piece, *piece_size);
        *piece_size = 0;
        return MHD_YES;
    }

    if (request_run_steps(request)) return send_reply(request);
    request_suspend(request);
    return MHD_YES;
}

void exchange_complete(void *context, struct MHD_Connection *connection, void **state,
                       enum MHD_RequestTerminationCode code) {
    (void)code;
    connections_await(context, connection, AWAIT_HEADERS);
    if (!*state || *state == &ambiguous_uri) return;
    struct request *request = *state;
    *state = NULL;
    if (request->refused_early) connections_linger(context, connection);
    request->connection = NULL;
    request_close(request);
}

static void free_request(struct request *request) {
    if (request->free_state) request->free_state(request->state);
    if (request->multipart.parser) MHD_destroy_post_processor(request->multipart.parser);
    body_drop(request);
    cJSON_Delete(request->front.parameters);
    request_forget_answers(request);
    answer_free(&request->query_task.answer);
    stream_free(&request->stream);
    buffer_free(&request->reply.body);
    VEC_FREE(request->reply.headers);
    arena_free(&request->arena);
    free(request);
}

void exchange_sweep(struct admin *admin) {
    size_t kept = 0;
    EACH(void *, it, admin->requests) {
        struct request *request = *it;
        if (request->connection || request->front.node || request->querying)
            admin->requests.at[kept++] = request;
        else
            free_request(request);
    }
    admin->requests.count = kept;
}
