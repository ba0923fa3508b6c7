/* Every route, as one table, which a test holds to schema/openapi.json. */
#include "admin/routes/routes.h"

#define API(verb, place, least, ...)                                                               \
    { .method = #verb, .path = API_ROOT place, .access = FOR_##least, .handle = __VA_ARGS__ }
#define TOP(verb, place, least, ...)                                                               \
    { .method = #verb, .path = place, .access = FOR_##least, .handle = __VA_ARGS__ }

// clang-format off
static const struct route table[] = {
    TOP(GET,    "/healthz",                ANY_HOST, handle_get_health),
    TOP(GET,    "/readyz",                 ANY_HOST, handle_get_readiness),
    TOP(GET,    "/metrics",                VIEWER,   handle_get_metrics),
    API(GET,    "/status",                 VIEWER,   handle_get_status),
    API(GET,    "/stats",                  VIEWER,   handle_get_stats),
    API(GET,    "/nodes",                  VIEWER,   handle_list_nodes),
    API(GET,    "/leases",                 VIEWER,   handle_list_leases),
    API(GET,    "/schema/{id}",            ANY_HOST, handle_get_schema),
    API(GET,    "/examples/{id}",          VIEWER,   handle_get_example),

    API(GET,    "/session",                ANYONE,   handle_get_session),
    API(POST,   "/session",                ANYONE,   handle_sign_in, .schema = "SignIn", .signs_in = true),
    API(DELETE, "/session",                ANYONE,   handle_sign_out, .no_receipt = true),
    API(PUT,    "/session/password",       VIEWER,   handle_change_password, .schema = "PasswordChange"),
    API(POST,   "/setup",                  ANYONE,   handle_set_up, .schema = "Setup", .signs_in = true),
    API(GET,    "/accounts",               ADMIN,    handle_list_accounts),
    API(POST,   "/accounts",               ADMIN,    handle_create_account, .schema = "NewAccount"),
    API(PATCH,  "/accounts/{id}",          ADMIN,    handle_update_account, .schema = "AccountChange"),
    API(DELETE, "/accounts/{id}",          ADMIN,    handle_delete_account),
    API(GET,    "/keys",                   ADMIN,    handle_list_keys),
    API(POST,   "/keys",                   ADMIN,    handle_create_key, .schema = "NewKey"),
    API(DELETE, "/keys/{id}",              ADMIN,    handle_revoke_key),
    API(POST,   "/tokens",                 LOGIN,    handle_create_token, .schema = "NewToken", .no_receipt = true),
    API(GET,    "/play",                   ANYONE,   handle_get_play),
    API(POST,   "/play/teleport",          DESIGNER, handle_teleport_test_player, .command = COMMAND_ACT, .schema = "PlayTeleport"),
    API(POST,   "/play/token",             DESIGNER, handle_create_play_token, .schema = "NewPlayToken", .no_receipt = true),

    API(GET,    "/content",                VIEWER,   handle_get_content),
    API(PUT,    "/content",                DESIGNER, handle_put_content, .upload = UPLOAD_CONTENT),
    API(PATCH,  "/content",                DESIGNER, handle_patch_content, .upload = UPLOAD_CONTENT),
    API(GET,    "/rules",                  VIEWER,   handle_get_rules),
    API(PUT,    "/rules",                  DESIGNER, handle_put_rules, .upload = UPLOAD_CONTENT),
    API(GET,    "/{collection}",           VIEWER,   handle_list_definitions),
    API(GET,    "/{collection}/{id}",      VIEWER,   handle_get_definition),
    API(PUT,    "/{collection}/{id}",      DESIGNER, handle_put_definition, .upload = UPLOAD_CONTENT),
    API(DELETE, "/{collection}/{id}",      DESIGNER, handle_archive_definition, .upload = UPLOAD_CONTENT),
    API(GET,    "/{collection}/{id}/references", VIEWER, handle_list_references),
    API(GET,    "/tables/{id}/odds",       VIEWER,   handle_odds),
    API(POST,   "/tables/{id}/odds",       VIEWER,   handle_odds, .upload = UPLOAD_CONTENT, .no_receipt = true),
    API(GET,    "/revisions",              VIEWER,   handle_query, .query = QUERY_REVISIONS),
    API(GET,    "/revisions/{id}",         VIEWER,   handle_get_revision),
    API(POST,   "/revisions/{id}/restore", DESIGNER, handle_restore_revision, .upload = UPLOAD_CONTENT),
    API(POST,   "/revisions/{id}/undo",    DESIGNER, handle_undo_revision, .upload = UPLOAD_CONTENT, .parameter = "on_conflict"),
    API(POST,   "/import",                 DESIGNER, handle_import_file, .upload = UPLOAD_IMPORT),
    API(GET,    "/export",                 VIEWER,   handle_export_content),
    API(POST,   "/icons",                  DESIGNER, handle_upload_icon, .upload = UPLOAD_ICON),
    API(GET,    "/icons/{id}",             ANY_HOST, handle_get_icon),

    API(GET,    "/rooms",                  VIEWER,   handle_query, .query = QUERY_ROOMS),
    API(POST,   "/rooms",                  DESIGNER, handle_command, .command = COMMAND_CREATE_ROOM, .schema = "NewRoom"),
    API(GET,    "/rooms/{id}",             VIEWER,   handle_command, .command = COMMAND_READ_ROOM),
    API(DELETE, "/rooms/{id}",             ADMIN,    handle_command, .command = COMMAND_DELETE_ROOM),
    API(POST,   "/rooms/{id}/reset",       ADMIN,    handle_command, .command = COMMAND_RESET_ROOM, .parameter = "to_spawn"),
    API(POST,   "/rooms/{id}/actions",     ADMIN,    handle_command, .command = COMMAND_ACT_ON_ROOM, .schema = "Actions"),
    API(GET,    "/rooms/{id}/live",        VIEWER,   handle_watch_room),
    API(GET,    "/players",                VIEWER,   handle_list_players),
    API(GET,    "/players/{id}",           VIEWER,   handle_command, .command = COMMAND_READ_PLAYER),
    API(DELETE, "/players/{id}",           ADMIN,    handle_command, .command = COMMAND_ERASE),
    API(GET,    "/players/{id}/export",    SUPPORT,  handle_export_player),
    API(GET,    "/players/{id}/explain",   VIEWER,   handle_command, .command = COMMAND_EXPLAIN),
    API(POST,   "/players/{id}/actions",   ADMIN,    handle_command, .command = COMMAND_ACT, .schema = "Actions"),
    API(POST,   "/players/{id}/release",   SUPPORT,  handle_command, .command = COMMAND_FORCE_RELEASE),
    API(POST,   "/players/{id}/kick",      SUPPORT,  handle_command, .command = COMMAND_KICK),
    API(GET,    "/players/{id}/history",   VIEWER,   handle_get_player_history),
    API(PUT,    "/players/{id}/ban",       SUPPORT,  handle_command, .command = COMMAND_BAN, .schema = "Ban"),
    API(DELETE, "/players/{id}/ban",       SUPPORT,  handle_command, .command = COMMAND_BAN),
    API(GET,    "/stores",                 VIEWER,   handle_list_store_kinds),
    API(GET,    "/stores/{id}",            VIEWER,   handle_query, .query = QUERY_STORE_KEYS),
    API(GET,    "/stores/{id}/{key}",      VIEWER,   handle_command, .command = COMMAND_READ_STORE),
    API(POST,   "/stores/{id}/{key}/actions", ADMIN, handle_command, .command = COMMAND_ACT_ON_STORE, .schema = "StoreActions"),

    API(GET,    "/instances",              VIEWER,   handle_query, .query = QUERY_INSTANCES),
    API(GET,    "/instances/{id}/history", VIEWER,   handle_query, .query = QUERY_HISTORY),
    API(POST,   "/instances/{id}/return",  SUPPORT,  handle_command, .command = COMMAND_RETURN, .schema = "Return"),
    API(GET,    "/item-counts",            VIEWER,   handle_query, .query = QUERY_ITEM_COUNTS),
    API(GET,    "/economy",                VIEWER,   handle_list_economy),
    API(GET,    "/economy/items/{id}",     VIEWER,   handle_get_item_economy),
    API(GET,    "/economy/currencies/{id}", VIEWER,  handle_get_currency_economy),
    API(GET,    "/audit",                  VIEWER,   handle_query, .query = QUERY_AUDIT),
    API(GET,    "/events",                 VIEWER,   handle_get_events),
    API(GET,    "/webhook",                VIEWER,   handle_get_webhook),
    API(GET,    "/live",                   VIEWER,   handle_watch_live),
    API(GET,    "/faults",                 VIEWER,   handle_list_faults),
    API(GET,    "/backups",                ADMIN,    handle_query, .query = QUERY_BACKUPS),
    API(POST,   "/backups",                ADMIN,    handle_query, .query = QUERY_BACKUP),
    API(GET,    "/backups/{id}",           ADMIN,    handle_download_backup),
    API(GET,    "/admin-log",              VIEWER,   handle_get_admin_log),
};
// clang-format on

const route_list route_table = {table, COUNT_OF(table)};
const struct route route_for_pages = TOP(GET, "/", ANYONE, handle_get_page);

static const struct peer_question *const questions[] = {&question_faults, &question_live,
                                                        &question_online, &question_stats,
                                                        &question_totals, &question_webhook};
const question_list route_questions = {questions, COUNT_OF(questions)};
