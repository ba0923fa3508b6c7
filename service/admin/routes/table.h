/* Every route, as one table. schema/openapi.json describes them, and a test holds the two together.
 */
#pragma once

#include "admin/http/request.h"

#define API_ROOT "/api/v1"

enum { JSON_BODY_BYTES_MAX = 256 * 1024 };

struct route {
    const char *method, *path;
    /* The least role, or none. */
    enum audience {
        FOR_VIEWER = ROLE_VIEWER,
        FOR_DESIGNER = ROLE_DESIGNER,
        FOR_ADMIN = ROLE_ADMIN,
        FOR_ANYONE,
        FOR_ANY_HOST, /* Anyone, by whatever name they call us. */
    } audience;
    request_step *handle;

    const char *schema; /* Of its JSON body, among openapi.json's. */
    enum upload {
        UPLOAD_NONE,
        UPLOAD_ICON,
        UPLOAD_CONTENT, /* Large, and read off the loop. Takes dry_run. */
        UPLOAD_IMPORT,  /* The same, and takes the importer's options. */
    } upload;
    bool signs_in;   /* Without its CSRF token a session is ignored, not refused. */
    bool no_receipt; /* A POST that is safe to repeat, and whose answer is a secret. */

    enum query_kind query;     /* For ask_database. */
    enum command_type command; /* For run_command. */
};

typedef LIST(const struct route) route_list;
extern const route_list routes;

/* Sets the request's route, id and collection. False, having refused it, if there is no route. */
bool route_find(struct request *request);
size_t route_body_limit(const struct route *route);
/* Of a route that writes. */
bool route_takes_parameter(const struct route *route, const char *name);
bool route_keeps_receipt(const struct route *route);

/* The handlers, by file. */
// clang-format off
/* accounts.c */ request_step list_accounts, create_account, update_account, delete_account,
                              list_keys, create_key, revoke_key;
/* commands.c */ request_step run_command;
/* content.c  */ request_step get_content, get_rules, list_definitions, get_definition,
                              list_references;
/* drafts.c   */ request_step put_content, patch_content, put_rules, put_definition,
                              archive_definition, restore_revision, import_file;
/* export.c   */ request_step export_content;
/* feed.c     */ request_step get_events;
/* icons.c    */ request_step upload_icon, get_icon;
/* live.c     */ request_step watch_live, list_faults;
/* metrics.c  */ request_step get_metrics;
/* pages.c    */ request_step get_page, get_schema;
/* queries.c  */ request_step ask_database, get_revision;
/* sessions.c */ request_step get_session, sign_in, sign_out, set_up, change_password;
/* stats.c    */ request_step get_health, get_status, get_stats;
/* tokens.c   */ request_step create_token, get_play, create_play_token, teleport_test_player;
/* watch.c    */ request_step watch_room;
// clang-format on
