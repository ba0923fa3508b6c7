#include "admin/http/router.h"

#include "admin/http/server.h"
#include "base/text.h"
#include "import/import.h"

static const char *segment_at(struct request *request, const char *start) {
    return start ? arena_format(&request->arena, "%.*s", (int)strcspn(start, "/"), start) : NULL;
}

static bool matches(struct request *request, const char *pattern) {
    const char *path = request->path, *id = NULL, *key = NULL;
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++) return false;
            continue;
        }
        char segment[ID_SIZE];
        size_t size = strcspn(path, "/");
        if (size == 0) return false;
        if (text_starts_with(pattern, "{id}")) {
            id = path;
        } else if (text_starts_with(pattern, "{key}")) {
            key = path;
        } else {
            text_copy(segment, MIN(size + 1, sizeof segment), path);
            int collection = text_index(collection_names, COLLECTION_COUNT, segment);
            if (collection < 0) return false;
            request->collection = (enum collection)collection;
        }
        path += size;
        pattern += strcspn(pattern, "/");
    }
    if (*path) return false;
    request->id = segment_at(request, id);
    request->key = segment_at(request, key);
    return true;
}

bool route_find(struct request *request, route_list routes, const struct route *pages) {
    const char *method = request_is_read(request) ? "GET" : request->method, *allowed = NULL;
    EACH(const struct route, route, routes) {
        if (!matches(request, route->path)) continue;
        request->route = route;
        if (text_equal(route->method, method)) return true;
        allowed = allowed ? arena_format(&request->arena, "%s, %s", allowed, route->method)
                          : route->method;
    }
    if (allowed) {
        reply_header(request, "Allow", allowed);
        return reply_error(request, REASON_METHOD_NOT_ALLOWED, "This route takes %s.", allowed);
    }
    request->route = pages;
    if (request_is_read(request) && !text_starts_with(request->path, "/api/")) return true;
    return reply_error(request, REASON_NOT_FOUND,
                       "There is no such route. " API_ROOT "/schema/openapi lists them all.");
}

size_t route_body_limit(const struct route *route) {
    switch (route->upload) {
    case UPLOAD_ICON: return ICON_BYTES_MAX;
    case UPLOAD_CONTENT:
    case UPLOAD_IMPORT: return IMPORT_BYTES_MAX;
    default: return JSON_BODY_BYTES_MAX;
    }
}
