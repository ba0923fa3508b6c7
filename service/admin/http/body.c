/* A request's body, within the limits on the memory that all bodies may take together. */
#include "admin/http/server.h"
#include "json/schema.h"
#include "json/tree.h"

enum {
    ALL_BODIES_BYTES_MAX = 128 << 20,
    BODY_VALUES_MAX = JSON_BODY_BYTES_MAX / 4,
    ALL_BODIES_VALUES_MAX = 4 * BODY_VALUES_MAX,
    SMALL_BODY_VALUES_MAX = 1024,
};

/* Small bodies are bounded by the number of connections, and must not wait for large ones. */
static bool refuse_large(struct request *request) {
    return reply_error(request, REASON_OVERLOADED, "Too many large uploads are under way.");
}

bool body_add(struct request *request, const char *bytes, size_t size) {
    bool large = request->body.size + size > JSON_BODY_BYTES_MAX;
    /* A revision that is being restored may be larger than the limit by itself. */
    bool alone = request->admin->body_bytes == request->body.size;
    if (large && !alone && request->admin->body_bytes + size > ALL_BODIES_BYTES_MAX)
        return refuse_large(request);
    buffer_add(&request->body, bytes, size);
    request->admin->body_bytes += size;
    return true;
}

static bool fits_schema(struct request *request, const cJSON *json) {
    const struct schema *schema = schema_find(arena_format(
        &request->arena, "openapi.json#/components/schemas/%s", request->route->schema));
    struct problems problems = {0};
    bool fits = schema_check(schema, json, "", &problems);
    if (!fits) {
        const struct problem *first = problems.kept.at;
        struct refusal refusal;
        refuse(&refusal, REASON_BAD_REQUEST, "%s%s%s", first->path, *first->path ? ": " : "",
               first->message);
        reply_refusal(request, &refusal, &problems);
    }
    problems_free(&problems);
    return fits;
}

bool body_parse(struct request *request) {
    const struct buffer *text = &request->body;
    struct json_error error = {0};
    cJSON *json = text->size ? json_parse_at_most(text->bytes, text->size, BODY_VALUES_MAX, &error)
                             : cJSON_CreateObject();
    if (!json)
        return reply_error(request, error.too_many_values ? REASON_TOO_LARGE : REASON_BAD_REQUEST,
                           "%s", error.message);

    size_t values = tree_measure(json).values;
    bool has_room = values <= SMALL_BODY_VALUES_MAX ||
                    request->admin->body_values + values <= ALL_BODIES_VALUES_MAX;
    if (!fits_schema(request, json) || !(has_room || refuse_large(request))) {
        cJSON_Delete(json);
        return false;
    }
    request->json = json;
    request->admin->body_values += request->json_values = values;
    return true;
}

void body_drop(struct request *request) {
    request->admin->body_bytes -= request->body.size;
    request->admin->body_values -= request->json_values;
    buffer_free(&request->body);
    cJSON_Delete(request->json);
    request->json = NULL;
    request->json_values = 0;
}
