#include "admin/http/server.h"

#include "base/text.h"

#include <errno.h>
#include <inttypes.h>

const char *request_header(const struct request *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

const char *request_parameter(const struct request *request, const char *name) {
    const char *value = NULL;
    if (MHD_lookup_connection_value_n(request->connection, MHD_GET_ARGUMENT_KIND, name,
                                      strlen(name), &value, NULL) != MHD_YES)
        return NULL;
    return value ? value : "";
}

bool request_flag(struct request *request, const char *name, bool *flag) {
    static const char *const spellings[] = {"0", "false", "1", "true", ""};
    const char *text = request_parameter(request, name);
    int spelling = text ? text_index(spellings, COUNT_OF(spellings), text) : 0;
    *flag = spelling >= 2;
    return spelling >= 0 || reply_error(request, REASON_BAD_REQUEST, "%s must be 1 or 0.", name);
}

bool request_integer(struct request *request, const char *name, int64_t least, int64_t most,
                     int64_t *integer) {
    const char *text = request_parameter(request, name);
    if (!text) return true;
    char *end;
    errno = 0;
    *integer = strtoll(text, &end, 10);
    if (*text && !*end && !errno && *integer >= least && *integer <= most) return true;
    return reply_error(request, REASON_BAD_REQUEST, "%s must be a whole number from %lld to %lld.",
                       name, (long long)least, (long long)most);
}

bool request_is_read(const struct request *request) {
    return text_equal(request->method, "GET") || text_equal(request->method, "HEAD");
}

void request_log_body(struct request *request) {
    char *text = json_print(request->json);
    request->reply.log_detail = arena_text(&request->arena, text ? text : "{}");
    free(text);
}

void etag_of_hash(uint64_t hash, char etag[ETAG_SIZE]) {
    text_format(etag, ETAG_SIZE, "\"%016" PRIx64 "\"", hash);
}

/* Our tags are quoted, and hold no quote. A proxy that compresses puts W/ before them. */
bool etag_listed(const char *header, const char *etag) {
    return header && etag && (text_equal(header, "*") || strstr(header, etag));
}

void requests_retry(struct admin *admin) {
    EACH(void *, it, admin->requests) {
        struct request *request = *it;
        if (!request->retry) continue;
        request->step = request->retry;
        request->retry = NULL;
    }
}

void *request_state(struct request *request, size_t size, void (*release)(void *state)) {
    request->free_state = release;
    return request->state = arena_alloc(&request->arena, size);
}

static void on_answer(struct query_task *query_task) {
    struct request *request = CONTAINER_OF(query_task, struct request, query_task);
    if (query_task->answer.refusal.reason)
        reply_refusal(request, &query_task->answer.refusal, NULL);
    else
        request->after_query(request);
}

void request_query(struct request *request, request_step *then) {
    answer_free(&request->query_task.answer);
    request->query_task =
        (struct query_task){.query = request->query_task.query, .done = on_answer};
    request->after_query = then;
    app_query(request->admin->app, &request->query_task);
    admin_keep_ticking(request->admin);
}
