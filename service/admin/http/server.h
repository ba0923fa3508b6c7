/* The state of the admin port. http/ takes a request from its socket to a route's handler, and the
 * reply back; the handlers are in routes/. */
#pragma once

#include "admin/admin.h"
#include "admin/cluster/cluster.h"
#include "admin/http/router.h"
#include "auth/address.h"
#include "auth/attempts.h"
#include "base/log.h"
#include "editing/edit.h"

/* ---- routes/watching/live_log.c ---- */
enum { LIVE_ENTRIES_KEPT = 1000, LIVE_FAULTS_KEPT = 100 };
#define LIVE_SAVE_TYPE "content"

/* Two rings, empty when zeroed. Entry n is at n % its ring's length. */
struct live_log {
    struct live_entry {
        struct buffer json;
        const char *type;
        int64_t at_ms;
        uint64_t round;        /* Other nodes are not told of it until this is saved. */
        uint64_t room, player; /* Hashes of their ids. */
    } entries[LIVE_ENTRIES_KEPT];
    struct buffer faults[LIVE_FAULTS_KEPT]; /* Apart, so that a busy game does not flush them. */
    uint64_t entry_count, fault_count;
    uint64_t forgotten; /* The entries before this one are gone, though the ring had room. */
    int64_t history_version, erasures_applied; /* The second, since the first was the news. */
};

/* These three are callbacks of the admin's observer. */
void live_note_event(struct observer *observer, const struct event *event);
void live_note_save(struct observer *observer, const struct catalogue *previous);
void live_note_record(struct observer *observer, const struct record *record);
message_handler live_take_erasure;
/* Call it when the news has changed. */
void live_check_history(struct admin *admin);
/* 0 for no id. */
uint64_t live_hash(const char *id);
void live_log_free(struct live_log *log);

/* ---- routes/watching/stats.c ---- */
enum { SAMPLES_KEPT = 300 };

/* A ring of the counters as they stood each second. Empty when zeroed. */
struct sample_log {
    struct sample {
        int64_t at_ms;
        struct app_stats stats;
    } samples[SAMPLES_KEPT + 1];
    uint64_t count;
};

/* The app's refusals include those of the game port, which never reached it. */
struct counters {
    struct app_stats app;
    struct gateway_stats gateway;
};

struct counters stats_now(const struct admin *admin);
/* Returns how long it is until the next sample is due. */
int64_t stats_sample(struct admin *admin);

/* ---- admin.c ---- */
struct admin {
    struct app *app;
    struct admin_options options;
    int port;
    int64_t started_ms;

    route_list routes;
    const struct route *pages;
    question_list questions;
    struct admin_cluster cluster;

    struct access access;
    struct proxies proxies;
    struct attempts attempts, bearer_attempts;
    struct log_limit failures_logged;
    bool hashing; /* A password is out on a worker. */

    struct content_queue content;
    struct live_log live;
    struct sample_log samples;
    uint64_t replies[5]; /* By the first digit of their status, from 1. */

    struct MHD_Daemon *daemon;
    struct observer observer;
    uv_poll_t sockets;
    uv_async_t wake;
    uv_timer_t tick, second;
    pointer_vec requests, connections, lingering;
    size_t body_bytes, body_values; /* Of all requests. */

    struct {
        bool begun;
        int64_t deadline_ms;
        int handles_open;
        void (*done)(void *context);
        void *context;
    } stop;
};

/* Has libmicrohttpd run before the loop next sleeps. */
static inline void admin_wake(struct admin *admin) {
    if (!uv_is_closing((uv_handle_t *)&admin->wake)) uv_async_send(&admin->wake);
}

/* Starts the tick that feeds streams and gives up reads that nobody waits for. */
static inline void admin_keep_ticking(struct admin *admin) {
    if (!uv_is_active((uv_handle_t *)&admin->tick)) uv_timer_again(&admin->tick);
}

/* ---- exchange.c ---- */
/* libmicrohttpd's callbacks for a request, whose `context` is the admin. */
void *exchange_inspect_uri(void *context, const char *uri, struct MHD_Connection *connection);
enum MHD_Result exchange_proceed(void *context, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *piece,
                                 size_t *piece_size, void **state);
void exchange_complete(void *context, struct MHD_Connection *connection, void **state,
                       enum MHD_RequestTerminationCode code);
/* Frees the requests that have closed and have no work out. */
void exchange_sweep(struct admin *admin);

/* ---- connections.c ---- */
enum awaited { AWAIT_HEADERS, AWAIT_BODY, AWAIT_NOTHING };

/* libmicrohttpd's callback for a connection that starts or ends. */
void connections_notify(void *context, struct MHD_Connection *connection, void **state,
                        enum MHD_ConnectionNotificationCode code);
/* Starts the clock on what the client is to send next. */
void connections_await(struct admin *admin, struct MHD_Connection *connection,
                       enum awaited awaited);
/* Whether the client has closed its end, if only for sending. */
bool connections_hung_up(struct MHD_Connection *connection);
/* Keeps reading, for a moment, from a socket that is about to be closed. Closing on unread bytes
 * resets the connection, and a client that is still sending would then never read its refusal.
 * libmicrohttpd has no lingering close, and SO_LINGER covers only unsent bytes, so this reads from
 * a duplicate of the descriptor. */
void connections_linger(struct admin *admin, struct MHD_Connection *connection);
/* Drops those whose time was up at `now_ms`. */
void connections_expire(struct admin *admin, int64_t now_ms);

/* ---- origin.c ---- */
enum { ORIGIN_SIZE = 280 };

/* A sentence, or NULL if the URLs are well-formed. */
const char *origin_options_problem(const struct admin_options *options);
/* The public URL, with no '/' at its end. False if there is none. */
bool origin_public(const struct admin *admin, char origin[ORIGIN_SIZE]);

/* Whether the Host header is a name of ours, and not one that a stranger has pointed here. */
bool origin_host_known(const struct request *request);
/* Whether the request comes from a page of ours, or from no page at all. */
bool origin_is_own(const struct request *request);
/* Whether the browser speaks TLS, to a proxy in front of us. */
bool origin_secure(const struct request *request);
/* Where this request's browser finds the game port. */
const char *origin_game_url(struct request *request);

/* ---- authorize.c ---- */
#define SESSION_COOKIE "latch_session"

/* Sets request->caller. False, having refused the request, unless it may take its route. */
bool authorize_request(struct request *request);

/* ---- guess_limits.c ---- */
/* False, having refused the request, if there have been too many wrong guesses. `name` is the
 * account that is aimed at, or NULL. */
bool guess_limits_allow(struct request *request, const char *name);
/* Follows guess_limits_allow(), and returns `right`. */
bool guess_limits_record(struct request *request, const char *name, bool right);

/* Who holds a bearer key. From an address that has guessed too often, a key that could be a guess
 * is nobody's, right or wrong, and a route that needs a caller is refused. */
struct caller guess_limits_check_key(struct request *request, const char *key);
message_handler guess_limits_take_guess;

/* ---- body.c ---- */
/* These two return false having refused the request. */
bool body_add(struct request *request, const char *bytes, size_t size);
/* Sets request->json, and holds it to the route's schema. */
bool body_parse(struct request *request);
/* Frees both forms of it. */
void body_drop(struct request *request);

/* ---- multipart.c ---- */
/* Sets request->multipart.parser, if the body is to be multipart/form-data. */
void multipart_begin(struct request *request);
/* These two may refuse the request, and the second then returns false. */
void multipart_add(struct request *request, const char *bytes, size_t size);
bool multipart_end(struct request *request);
/* An array of request->multipart.file_count, which borrows the body. Release it with free(). */
NEVER_NULL struct import_file *multipart_files(const struct request *request);

/* ---- parameters.c ---- */
/* NULL if it is missing or empty. A copy, since a stream's work may outlive its connection. */
const char *parameter_text(struct request *request, const char *name);
/* These refuse the request, and return false, if the parameter is there and malformed. */
bool parameter_flag(struct request *request, const char *name, bool *flag);
bool parameter_integer(struct request *request, const char *name, int64_t least, int64_t most,
                       int64_t *integer);
/* A date like 2026-01-31, as a count of days from 1970. */
bool parameter_day(struct request *request, const char *name, int64_t *day);

/* ---- idempotency.c ---- */
/* A step: answers from the request's receipt if it has one, and otherwise runs its handler. */
void idempotency_begin(struct request *request);
/* The same, for one whose `receipt` is filled in already. */
void idempotency_run(struct request *request);

/* ---- reply.c ---- */
void reply_header(struct request *request, const char *name, const char *value);
/* Sets the ETag, and answers 304 if the client has that already. */
bool reply_if_unchanged(struct request *request, const char *etag);
/* A success also puts its receipt and its line of the admin log in the round that is filling: so
 * answer from the callback that made the change. */
void reply_with(struct request *request, unsigned status);
void reply_ok(struct request *request);
/* Returns false, for `return reply_error(...)`. */
PRINTF_LIKE(3)
bool reply_error(struct request *request, enum reason reason, const char *format, ...);
/* For a node that has lapsed. It returns false too. */
bool reply_out_of_touch(struct request *request);
/* `problems` may be NULL. */
void reply_refusal(struct request *request, const struct refusal *refusal,
                   const struct problems *problems);
/* For a refusal with more to say: between these, write `errors` and any other members. */
void reply_refusal_begin(struct request *request, const struct refusal *refusal);
void reply_refusal_end(struct request *request, const struct refusal *refusal);

/* A page: between these, write its entries. */
void reply_page_begin(struct request *request);
void reply_page_end(struct request *request, const char *next);

/* ---- download.c ---- */
/* Answers with the file at `path`, for a browser to save under its name, which must need no
 * quoting. It takes the request's state. */
void reply_download(struct request *request, const char *path, const char *media_type);
struct MHD_Response *download_response(struct download *download);

/* ---- listing.c ---- */
struct listed {
    const char *name;
    const void *value;
};
typedef VEC(struct listed) listing;

/* Answers with the page that `after` and `limit` ask for, and frees `entries`. */
void reply_listing(struct request *request, listing *entries,
                   void (*write_entry)(struct writer *writer, const void *value));

/* ---- passwords.c ---- */
struct password_work {
    /* If set, `guess` is checked against this account's password. */
    const char *account, *guess;
    /* If set, and any guess was right, it is hashed into `hash`. */
    const char *password;
    /* Runs once the work is done, and finds this as request->state. Unless the guess was wrong, it
     * may change accounts and sessions. */
    request_step *then;

    bool right; /* The guess is the account's password, still. */
    char hash[PASSWORD_HASH_SIZE];

    struct request *request;
    char saved_hash[PASSWORD_HASH_SIZE];
    struct task task;
};

/* False, having refused the request, if `password` is given and not fit to be one, or too many are
 * waiting. Ask before counting a guess, so that only one that is checked counts. */
bool passwords_admit(struct request *request, const char *password);
/* Refuses the request likewise. */
void passwords_work(struct request *request, struct password_work work);
