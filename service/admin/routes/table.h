/* Every route, as one table, which a test holds to schema/openapi.json. */
#pragma once

#include "admin/http/server.h"

extern const route_list route_table;
extern const struct route route_for_pages;

/* The handlers, by file. */
// clang-format off
/* accounts.c    */ request_step handle_list_accounts, handle_create_account, handle_update_account,
                                 handle_delete_account, handle_list_keys, handle_create_key,
                                 handle_revoke_key;
/* commands.c    */ request_step handle_command;
/* content.c     */ request_step handle_get_content, handle_get_rules, handle_list_definitions,
                                 handle_get_definition, handle_list_references;
/* drafts.c      */ request_step handle_put_content, handle_patch_content, handle_put_rules,
                                 handle_put_definition, handle_archive_definition,
                                 handle_restore_revision, handle_import_file;
/* export.c      */ request_step handle_export_content;
/* events.c      */ request_step handle_get_events;
/* icons.c       */ request_step handle_upload_icon, handle_get_icon;
/* live.c        */ request_step handle_watch_live, handle_list_faults;
/* metrics.c     */ request_step handle_get_metrics;
/* pages.c       */ request_step handle_get_page, handle_get_schema;
/* queries.c     */ request_step handle_query, handle_get_revision;
/* sessions.c    */ request_step handle_get_session, handle_sign_in, handle_sign_out, handle_set_up,
                                 handle_change_password;
/* stats.c       */ request_step handle_get_health, handle_get_status, handle_get_stats;
/* tokens.c      */ request_step handle_create_token, handle_get_play, handle_create_play_token,
                                 handle_teleport_test_player;
/* room_stream.c */ request_step handle_watch_room;
// clang-format on
