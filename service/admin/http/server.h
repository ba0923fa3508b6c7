/* What the files of the admin port share. */
#pragma once

#include "admin/admin.h"
#include "admin/http/request.h"
#include "admin/routes/live.h"
#include "admin/routes/stats.h"
#include "auth/address.h"
#include "auth/attempts.h"
#include "base/log.h"
#include "editing/edit.h"

struct admin {
    struct app *app;
    struct admin_options options;
    int port;
    int64_t started_ms;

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
    uv_timer_t wake, tick, second;
    pointer_vec requests, peers, lingerers;
    size_t body_bytes, body_values; /* Of all requests. */

    struct {
        bool begun;
        int64_t deadline_ms;
        int handles_open;
        void (*done)(void *context);
        void *context;
    } stop;
};

/* exchange.c: libmicrohttpd's callbacks for a request, whose `context` is the admin. */
void *exchange_inspect_uri(void *context, const char *uri, struct MHD_Connection *connection);
enum MHD_Result exchange_proceed(void *context, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *piece,
                                 size_t *piece_size, void **state);
void exchange_complete(void *context, struct MHD_Connection *connection, void **state,
                       enum MHD_RequestTerminationCode code);
void request_suspend(struct request *request);
/* Lets a suspended request go on, in a moment. */
void request_resume(struct request *request);
/* Frees the requests that have closed and have no work out. */
void exchange_sweep(struct admin *admin);

/* admin.c: has libmicrohttpd run before the loop next sleeps. */
void admin_wake(struct admin *admin);
/* Starts the tick that feeds streams and gives up reads that nobody waits for. */
void admin_keep_ticking(struct admin *admin);
