#include "admin/routes/table.h"

#include "admin/routes/icons.h"
#include "base/text.h"
#include "import/import.h"

#define API(verb, place, least, ...)                                                               \
    { .method = #verb, .path = API_ROOT place, .audience = FOR_##least, .handle = __VA_ARGS__ }
#define TOP(verb, place, least, ...)                                                               \
    { .method = #verb, .path = place, .audience = FOR_##least, .handle = __VA_ARGS__ }

// clang-format off
static const struct route table[] = {
    TOP(GET,    "/healthz",                ANY_HOST, get_health),
    TOP(GET,    "/metrics",                VIEWER,   get_metrics),
    API(GET,    "/status",                 VIEWER,   get_status),
    API(GET,    "/stats",                  VIEWER,   get_stats),
    API(GET,    "/schema/{id}",            ANY_HOST, get_schema),

    API(GET,    "/session",                ANYONE,   get_session),
    API(POST,   "/session",                ANYONE,   sign_in, .schema = "SignIn", .signs_in = true),
    API(DELETE, "/session",                ANYONE,   sign_out),
    API(PUT,    "/session/password",       VIEWER,   change_password, .schema = "PasswordChange"),
    API(POST,   "/setup",                  ANYONE,   set_up, .schema = "Setup", .signs_in = true),
    API(GET,    "/accounts",               ADMIN,    list_accounts),
    API(POST,   "/accounts",               ADMIN,    create_account, .schema = "NewAccount"),
    API(PATCH,  "/accounts/{id}",          ADMIN,    update_account, .schema = "AccountChange"),
    API(DELETE, "/accounts/{id}",          ADMIN,    delete_account),
    API(GET,    "/keys",                   ADMIN,    list_keys),
    API(POST,   "/keys",                   ADMIN,    create_key, .schema = "NewKey"),
    API(DELETE, "/keys/{id}",              ADMIN,    revoke_key),
    API(POST,   "/tokens",                 ADMIN,    create_token, .schema = "NewToken", .no_receipt = true),
    API(GET,    "/play",                   ANYONE,   get_play),
    API(POST,   "/play/teleport",          DESIGNER, teleport_test_player, .command = COMMAND_ACT, .schema = "PlayTeleport"),
    API(POST,   "/play/token",             DESIGNER, create_play_token, .schema = "NewPlayToken", .no_receipt = true),

    API(GET,    "/content",                VIEWER,   get_content),
    API(PUT,    "/content",                DESIGNER, put_content, .upload = UPLOAD_CONTENT),
    API(PATCH,  "/content",                DESIGNER, patch_content, .upload = UPLOAD_CONTENT),
    API(GET,    "/rules",                  VIEWER,   get_rules),
    API(PUT,    "/rules",                  DESIGNER, put_rules, .upload = UPLOAD_CONTENT),
    API(GET,    "/{collection}",           VIEWER,   list_definitions),
    API(GET,    "/{collection}/{id}",      VIEWER,   get_definition),
    API(PUT,    "/{collection}/{id}",      DESIGNER, put_definition, .upload = UPLOAD_CONTENT),
    API(DELETE, "/{collection}/{id}",      DESIGNER, archive_definition, .upload = UPLOAD_CONTENT),
    API(GET,    "/{collection}/{id}/references", VIEWER, list_references),
    API(GET,    "/revisions",              VIEWER,   ask_database, .query = QUERY_REVISIONS),
    API(GET,    "/revisions/{id}",         VIEWER,   get_revision),
    API(POST,   "/revisions/{id}/restore", DESIGNER, restore_revision, .upload = UPLOAD_CONTENT),
    API(POST,   "/import",                 DESIGNER, import_file, .upload = UPLOAD_IMPORT),
    API(GET,    "/export",                 VIEWER,   export_content),
    API(POST,   "/icons",                  DESIGNER, upload_icon, .upload = UPLOAD_ICON),
    API(GET,    "/icons/{id}",             ANY_HOST, get_icon),

    API(GET,    "/rooms",                  VIEWER,   ask_database, .query = QUERY_ROOMS),
    API(POST,   "/rooms",                  DESIGNER, run_command, .command = COMMAND_CREATE_ROOM, .schema = "NewRoom"),
    API(GET,    "/rooms/{id}",             VIEWER,   run_command, .command = COMMAND_READ_ROOM),
    API(DELETE, "/rooms/{id}",             ADMIN,    run_command, .command = COMMAND_DELETE_ROOM),
    API(POST,   "/rooms/{id}/reset",       ADMIN,    run_command, .command = COMMAND_RESET_ROOM),
    API(POST,   "/rooms/{id}/actions",     ADMIN,    run_command, .command = COMMAND_ACT_ON_ROOM, .schema = "Actions"),
    API(GET,    "/rooms/{id}/live",        VIEWER,   watch_room),
    API(GET,    "/players",                VIEWER,   ask_database, .query = QUERY_PLAYERS),
    API(GET,    "/players/{id}",           VIEWER,   run_command, .command = COMMAND_READ_PLAYER),
    API(GET,    "/players/{id}/explain",   VIEWER,   run_command, .command = COMMAND_EXPLAIN),
    API(POST,   "/players/{id}/actions",   ADMIN,    run_command, .command = COMMAND_ACT, .schema = "Actions"),
    API(POST,   "/players/{id}/release",   ADMIN,    run_command, .command = COMMAND_FORCE_RELEASE),
    API(POST,   "/players/{id}/kick",      ADMIN,    run_command, .command = COMMAND_KICK),

    API(GET,    "/instances",              VIEWER,   ask_database, .query = QUERY_INSTANCES),
    API(GET,    "/instances/{id}/history", VIEWER,   ask_database, .query = QUERY_HISTORY),
    API(GET,    "/item-counts",            VIEWER,   ask_database, .query = QUERY_ITEM_COUNTS),
    API(GET,    "/audit",                  VIEWER,   ask_database, .query = QUERY_AUDIT),
    API(GET,    "/events",                 VIEWER,   get_events),
    API(GET,    "/live",                   VIEWER,   watch_live),
    API(GET,    "/faults",                 VIEWER,   list_faults),
    API(GET,    "/backups",                ADMIN,    ask_database, .query = QUERY_BACKUPS),
    API(POST,   "/backups",                ADMIN,    ask_database, .query = QUERY_BACKUP),
    API(GET,    "/admin-log",              VIEWER,   ask_database, .query = QUERY_ADMIN_LOG),
};
// clang-format on

const route_list routes = {table, COUNT_OF(table)};

static const struct route page_route = TOP(GET, "/", ANYONE, get_page);

static bool matches(struct request *request, const char *pattern) {
    const char *path = request->path, *id = NULL;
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
    if (id) request->id = arena_format(&request->arena, "%.*s", (int)strcspn(id, "/"), id);
    return true;
}

bool route_find(struct request *request) {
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
    request->route = &page_route;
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

bool route_takes_parameter(const struct route *route, const char *name) {
    return route->upload == UPLOAD_IMPORT ||
           (route->upload == UPLOAD_CONTENT && text_equal(name, "dry_run"));
}

bool route_keeps_receipt(const struct route *route) {
    return text_equal(route->method, "POST") && !route->signs_in && !route->no_receipt;
}
