/* The table of routes, their handlers, and what those share. */
#pragma once

#include "admin/http/server.h"

extern const route_list route_table;
extern const struct route route_for_pages;

/* The handlers, by file. */
// clang-format off
/* commands.c    */ request_step handle_command;
/* content.c     */ request_step handle_get_content, handle_get_rules, handle_list_definitions,
                                 handle_get_definition, handle_list_references;
/* revisions.c   */ request_step handle_restore_revision, handle_undo_revision;
/* drafts.c      */ request_step handle_put_content, handle_patch_content, handle_put_rules,
                                 handle_put_definition, handle_archive_definition,
                                  handle_import_file;
/* export.c      */ request_step handle_export_content;
/* events.c      */ request_step handle_get_events;
/* icons.c       */ request_step handle_upload_icon, handle_get_icon;
/* odds.c        */ request_step handle_odds;
/* pages.c       */ request_step handle_get_page, handle_get_schema, handle_get_example;
/* queries.c     */ request_step handle_query, handle_get_revision, handle_list_economy,
                                 handle_get_item_economy, handle_get_currency_economy,
                                 handle_get_player_history, handle_export_player,
                                 handle_list_players;
/* stores.c      */ request_step handle_list_store_kinds;
/* tokens.c      */ request_step handle_create_token, handle_get_play, handle_create_play_token,
                                 handle_teleport_test_player;
/* room_stream.c */ request_step handle_watch_room;
/* In access/: */
/* accounts.c    */ request_step handle_list_accounts, handle_create_account, handle_update_account,
                                 handle_delete_account, handle_list_keys, handle_create_key,
                                 handle_revoke_key;
/* admin_log.c   */ request_step handle_get_admin_log;
/* backups.c     */ request_step handle_download_backup;
/* sessions.c    */ request_step handle_get_session, handle_sign_in, handle_sign_out, handle_set_up,
                                 handle_change_password;
/* In watching/: */
/* faults.c      */ request_step handle_list_faults;
/* live.c        */ request_step handle_watch_live;
/* metrics.c     */ request_step handle_get_metrics;
/* nodes.c       */ request_step handle_list_nodes, handle_list_leases;
/* stats.c       */ request_step handle_get_stats;
/* status.c      */ request_step handle_get_health, handle_get_readiness, handle_get_status;
/* webhook.c     */ request_step handle_get_webhook;
// clang-format on

/* What those ask of the other nodes. */
extern const struct peer_question question_faults, question_live, question_online, question_stats,
    question_totals, question_webhook;
extern const question_list route_questions;

/* ---- watching/status.c ---- */
/* A sentence, or NULL if a balancer may send callers here. */
const char *status_why_not_ready(const struct admin *admin);

/* ---- content.c ---- */
/* The ETag of what the route names, or NULL if that does not exist. A worker may call these. */
const char *etag_of_pack(struct request *request, const struct catalogue *catalogue);
const char *etag_of_rules(struct request *request, const struct catalogue *catalogue);
const char *etag_of_definition(struct request *request, const struct catalogue *catalogue);
/* False, having set `refusal`. */
bool content_refuse_missing(const struct request *request, struct refusal *refusal);

/* Runs `work` on a worker, where it may write the request's reply and state; then, on the loop,
 * `then`. Refuses the request if too much is waiting. */
void content_read(struct request *request,
                  void (*work)(struct request *request, const struct catalogue *catalogue),
                  request_step *then);
/* For a request that is not answered yet: lets others read the content before it does so again. */
void content_end_turn(struct request *request);
void content_reply_busy(struct request *request);

/* ---- icons.c ---- */
/* PNG, JPEG or WebP, as its bytes say; NULL for anything else, or if it is too large. */
const char *icon_media_type(const void *bytes, size_t size);
/* An upload's id is its hash. False if `id` is such a hash, of another picture. */
bool icon_id_fits(const char *id, const void *bytes, size_t size);
/* It must have a media type. */
void icon_save(struct app *app, const char *id, const void *bytes, size_t size);

/* ---- queries.c ---- */
/* Fills request->query_task.query from the path and the parameters. False, having refused the
 * request, if they are malformed. */
bool query_from_request(struct request *request, enum query_kind kind);
/* Asks request->query_task.query. A refusal answers the request, and `then` follows otherwise. */
void query_ask(struct request *request, request_step *then);
/* Answers the request with the JSON of its query's answer. */
void query_reply(struct request *request);
/* Fetches the path's revision into request->query_task.answer, and goes on to `then`. */
void query_revision(struct request *request, request_step *then);
void query_revision_numbered(struct request *request, int64_t number, request_step *then);
