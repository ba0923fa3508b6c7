/* The state of the admin port. http/ takes a request from its socket to a route's handler, and the
 * reply back; the handlers are in routes/. */
#pragma once

#include "admin/admin.h"
#include "admin/http/reply.h"
#include "admin/http/router.h"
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

    route_list routes;
    const struct route *pages;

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

/* exchange.c: libmicrohttpd's callbacks for a request, whose `context` is the admin. */
void *exchange_inspect_uri(void *context, const char *uri, struct MHD_Connection *connection);
enum MHD_Result exchange_proceed(void *context, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *piece,
                                 size_t *piece_size, void **state);
void exchange_complete(void *context, struct MHD_Connection *connection, void **state,
                       enum MHD_RequestTerminationCode code);
/* Frees the requests that have closed and have no work out. */
void exchange_sweep(struct admin *admin);

/* Has libmicrohttpd run before the loop next sleeps. */
static inline void admin_wake(struct admin *admin) {
    if (!uv_is_closing((uv_handle_t *)&admin->wake)) uv_async_send(&admin->wake);
}

/* Starts the tick that feeds streams and gives up reads that nobody waits for. */
static inline void admin_keep_ticking(struct admin *admin) {
    if (!uv_is_active((uv_handle_t *)&admin->tick)) uv_timer_again(&admin->tick);
}
