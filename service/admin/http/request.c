#include "admin/http/request.h"

#include "admin/http/server.h"
#include "base/text.h"

#include <inttypes.h>
#include <strings.h>

struct request *request_create(struct admin *admin, const char *method, const char *path) {
    struct request *request = mem_alloc(sizeof *request);
    request->admin = admin;
    request->method = arena_text(&request->arena, method);
    request->path = arena_text(&request->arena, path);
    request->writer.out = &request->reply.body;
    VEC_PUSH(admin->requests, request);
    return request;
}

bool request_is_due(const struct request *request) {
    uint64_t saved = app_saved_round(request->admin->app);
    if (request->reply.status) return request->reply.round <= saved && !request->spread.awaited;
    return request->step && request->step_round <= saved;
}

bool request_run_steps(struct request *request) {
    while (!request->reply.status && request_is_due(request)) {
        request_step *step = request->step;
        request->step = NULL;
        step(request);
    }
    return request_is_due(request);
}

static void release_lease(struct app *app, struct request_lease *lease) {
    if (lease->stage == LEASE_STAGE_HELD) app_release(app, lease->kind, lease->id);
    lease->stage = LEASE_STAGE_NONE;
}

void request_release_leases(struct request *request) {
    release_lease(request->admin->app, &request->key_lease);
    release_lease(request->admin->app, &request->job_lease);
}

void request_forget_answers(struct request *request) {
    EACH(struct peer_answer, answer, request->gather.answers) cJSON_Delete(answer->json);
    VEC_FREE(request->gather.answers);
}

void request_close(struct request *request) {
    request_release_leases(request);
    request->relay.stage = RELAY_NONE;
    if (request->client.calls) app_disconnect(request->admin->app, &request->client);
    /* It may have gone between its steps, holding what others wait for. */
    if (!request->reply.status) requests_retry(request->admin);
}

const char *request_header(const struct request *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

struct joining {
    const char *name;
    char separator;
    struct buffer text;
};

static enum MHD_Result join_value(void *context, enum MHD_ValueKind kind, const char *name,
                                  const char *value) {
    struct joining *joining = context;
    bool named = kind == MHD_HEADER_KIND ? strcasecmp(name, joining->name) == 0
                                         : text_equal(name, joining->name) && value && *value;
    if (!named) return MHD_YES;
    if (joining->text.size) buffer_add_byte(&joining->text, joining->separator);
    buffer_add_text(&joining->text, value);
    return MHD_YES;
}

static char *join_values(struct request *request, enum MHD_ValueKind kind, const char *name,
                         char separator) {
    struct joining joining = {name, separator};
    MHD_get_connection_values(request->connection, kind, join_value, &joining);
    char *text = arena_text(&request->arena, buffer_text(&joining.text));
    buffer_free(&joining.text);
    return text;
}

char *request_header_joined(struct request *request, const char *name, char separator) {
    if (!request_header(request, name)) return NULL;
    return join_values(request, MHD_HEADER_KIND, name, separator);
}

/* The header is a list like "br, gzip;q=0.8", in which a weight of 0 is a refusal. */
bool request_accepts_gzip(struct request *request) {
    char *rest = request_header_joined(request, "Accept-Encoding", ',');
    for (char *coding; (coding = strsep(&rest, ","));) {
        coding += strspn(coding, " \t");
        const char *weight = strchr(coding, '=');
        coding[strcspn(coding, "; \t")] = '\0';
        if (strcasecmp(coding, "gzip") == 0) return !weight || strpbrk(weight, "123456789");
    }
    return false;
}

const char *request_parameter_list(struct request *request, const char *name) {
    return join_values(request, MHD_GET_ARGUMENT_KIND, name, ',');
}

const char *request_parameter(const struct request *request, const char *name) {
    JSON_EACH(pair, request->front.parameters)
        if (text_equal(cJSON_GetStringValue(cJSON_GetArrayItem(pair, 0)), name))
            return cJSON_GetStringValue(cJSON_GetArrayItem(pair, 1));
    if (request->front.node) return NULL;
    const char *value = NULL;
    if (MHD_lookup_connection_value_n(request->connection, MHD_GET_ARGUMENT_KIND, name,
                                      strlen(name), &value, NULL) != MHD_YES)
        return NULL;
    return value ? value : "";
}

bool request_is_read(const struct request *request) {
    return text_equal(request->method, "GET") || text_equal(request->method, "HEAD");
}

void request_log_body(struct request *request) {
    char *text = json_print(request->json);
    request->reply.log_detail = arena_text(&request->arena, text ? text : "{}");
    free(text);
}

const char *etag_of_hash(struct request *request, uint64_t hash) {
    return arena_format(&request->arena, "\"%016" PRIx64 "\"", hash);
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
        if (request->front.node) admin_wake(admin); /* Its part of this turn may be over. */
    }
}

void request_poll(struct request *request, request_step *step) {
    request->poll = step;
    admin_keep_ticking(request->admin);
}

void requests_poll(struct admin *admin) {
    EACH(void *, it, admin->requests) {
        struct request *request = *it;
        if (!request->poll) continue;
        request->step = request->poll;
        request->poll = NULL;
    }
}

void *request_state(struct request *request, size_t size, void (*release)(void *state)) {
    request->free_state = release;
    return request->state = arena_alloc(&request->arena, size);
}

void request_suspend(struct request *request) {
    if (!request->suspended) MHD_suspend_connection(request->connection);
    request->suspended = true;
}

void request_resume(struct request *request) {
    if (!request->suspended) return;
    request->suspended = false;
    MHD_resume_connection(request->connection);
    admin_wake(request->admin);
}
