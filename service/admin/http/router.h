/* What a route is, and which one a request is for. */
#pragma once

#include "admin/http/request.h"

#define API_ROOT "/api/v1"

enum { JSON_BODY_BYTES_MAX = 256 * 1024, ICON_BYTES_MAX = 256 * 1024 };

struct route {
    const char *method, *path;
    /* Who may use it: the least role, or anyone. */
    enum route_access {
        FOR_VIEWER = ROLE_VIEWER,
        FOR_SUPPORT = ROLE_SUPPORT,
        FOR_DESIGNER = ROLE_DESIGNER,
        FOR_ADMIN = ROLE_ADMIN,
        FOR_LOGIN = ROLE_LOGIN,
        FOR_ANYONE,
        FOR_ANY_HOST, /* Anyone, by whatever name they call us. */
    } access;
    request_step *handle;

    const char *schema;    /* Of its JSON body, among openapi.json's. */
    const char *parameter; /* Of a write with no body: the one that its query may have. */
    enum upload {
        UPLOAD_NONE,
        UPLOAD_ICON,
        UPLOAD_CONTENT, /* Large, and read off the loop. Takes dry_run. */
        UPLOAD_IMPORT,  /* The same, and takes the importer's options and multipart bodies. */
    } upload;
    bool signs_in;   /* Without its CSRF token a session is ignored, not refused. */
    bool no_receipt; /* A write that is safe to repeat, and whose answer is not to be kept. */

    enum query_kind query;     /* For handle_query. */
    enum command_type command; /* For handle_command. */
};

typedef LIST(const struct route) route_list;

/* Sets the request's route, id, key and collection. False, having refused it, if there is no route.
 * `pages` takes the reads outside /api/ that no other route does. */
bool route_find(struct request *request, route_list routes, const struct route *pages);
size_t route_body_limit(const struct route *route);
