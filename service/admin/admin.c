/* Starts and stops the admin port, and runs libmicrohttpd on our loop: whenever its epoll
 * descriptor is readable, admin_wake() is called, or a second has passed. */
#include "admin/routes/routes.h"
#include "base/listen.h"
#include "base/text.h"

#include <errno.h>
#include <unistd.h>

enum { TICK_MS = 50, SILENCE_S = 30, STOP_WITHIN_MS = 2000 };

static void finish_stopping(struct admin *admin);

static void run(struct admin *admin) {
    MHD_run(admin->daemon);
    exchange_sweep(admin);
    /* 0 means that it has work left. Its only other deadline, SILENCE_S, is met by on_second(). */
    MHD_UNSIGNED_LONG_LONG timeout_ms;
    if (MHD_get_timeout(admin->daemon, &timeout_ms) == MHD_YES && !timeout_ms) admin_wake(admin);
    if (admin->stop.begun) finish_stopping(admin);
}

static void on_wake(uv_async_t *wake) {
    run(CONTAINER_OF(wake, struct admin, wake));
}

static void on_sockets(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    run(CONTAINER_OF(poll, struct admin, sockets));
}

/* A backup is wanted whether or not its caller waits to hear of it. */
static bool is_unwanted(const struct request *request) {
    return request->admin->stop.begun || (request->query_task.query.kind != QUERY_BACKUP &&
                                          connections_hung_up(request->connection));
}

/* Whether the request needs more ticks. libmicrohttpd does not watch a suspended connection. */
static bool tick(struct request *request) {
    if (request->gather.then) gather_tick(request);
    if (request->stream.open) {
        stream_tick(request);
    } else if (request->spread.awaited) {
        spreading_tick(request);
    } else if (request->relay.stage) {
        relay_tick(request);
    } else if (request->query_task.stage != QUERY_TASK_IDLE) {
        if (is_unwanted(request)) app_abandon_query(&request->query_task);
    } else if (request->pack_turn == PACK_TURN_AWAITED && !request->reply.status) {
        if (is_unwanted(request))
            reply_error(
                request, REASON_OVERLOADED,
                "The read was given up, because the caller hung up or the server is stopping.");
    } else {
        return request->gather.then;
    }
    return true;
}

static void on_tick(uv_timer_t *timer) {
    struct admin *admin = CONTAINER_OF(timer, struct admin, tick);
    bool any = false;
    EACH(void *, it, admin->requests) {
        struct request *request = *it;
        if (request->connection || request->front.node) any |= tick(request);
    }
    requests_poll(admin);
    if (admin->stop.begun)
        run(admin);
    else if (!any)
        uv_timer_stop(timer);
}

static void on_second(uv_timer_t *timer) {
    struct admin *admin = CONTAINER_OF(timer, struct admin, second);
    uv_timer_start(timer, on_second, (uint64_t)stats_sample(admin), 0);
    connections_expire(admin, app_now_ms(admin->app));
    run(admin);
}

static void on_turn_ended(struct observer *observer) {
    struct admin *admin = CONTAINER_OF(observer, struct admin, observer);
    EACH(void *, it, admin->requests) {
        struct request *request = *it;
        if (request->front.node)
            relayed_proceed(request);
        else if (!request->stream.reading && request_is_due(request))
            request_resume(request);
    }
}

static void on_cluster_changed(struct observer *observer) {
    struct admin *admin = CONTAINER_OF(observer, struct admin, observer);
    following_check(admin);
    live_check_history(admin);
    requests_poll(admin);
}

static void on_content_changed(struct observer *observer, const struct catalogue *previous) {
    live_note_save(observer, previous);
    if (CONTAINER_OF(observer, struct admin, observer)->options.peers) on_cluster_changed(observer);
}

static void save_record(void *context, const struct record *record) {
    struct admin *admin = context;
    admin->cluster.access.overtaken = true;
    app_save(admin->app, record);
}

static void join_cluster(struct admin *admin) {
    admin->cluster.content.queue = &admin->content;
    admin->cluster.access.version = -1; /* Nothing says how new the access in the options is. */
    admin->live.history_version = app_news(admin->app).history_version;
    receiving_start(admin);
    following_check(admin);
}

static struct MHD_Daemon *start_daemon(struct admin *admin, int listener) {
    // clang-format off
    return MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, exchange_proceed, admin,
        MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)ADMIN_CONNECTIONS_MAX,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)SILENCE_S,
        MHD_OPTION_URI_LOG_CALLBACK, exchange_inspect_uri, admin,
        MHD_OPTION_NOTIFY_COMPLETED, exchange_complete, admin,
        MHD_OPTION_NOTIFY_CONNECTION, connections_notify, admin,
        MHD_OPTION_END);
    // clang-format on
}

static bool open_port(struct admin *admin, const struct admin_options *options, char *error,
                      size_t error_size) {
    const char *problem = origin_options_problem(options);
    if (!problem && !proxies_parse(&admin->proxies, options->trusted_proxies))
        problem = "Trusted proxies are addresses or ranges, like 10.0.0.0/8.";
    if (problem) {
        text_copy(error, error_size, problem);
        return false;
    }
    int listener = listen_at(options->address, "admin", &admin->port, error, error_size);
    if (listener < 0) return false;
    admin->daemon = start_daemon(admin, listener);
    if (!admin->daemon)
        text_format(error, error_size, "The admin port cannot start: %s.", strerror(errno));
    return admin->daemon;
}

struct admin *admin_start(uv_loop_t *uv, struct app *app, const struct admin_options *options,
                          char *error, size_t error_size) {
    struct admin *admin = mem_alloc(sizeof *admin);
    if (!open_port(admin, options, error, error_size)) {
        proxies_free(&admin->proxies);
        free(admin);
        return NULL;
    }
    admin->app = app;
    admin->routes = route_table;
    admin->pages = &route_for_pages;
    admin->questions = route_questions;
    admin->options = *options;
    admin->started_ms = app_now_ms(app);
    admin->content = (struct content_queue){.app = app, .options = options->compiler_config};
    admin->access = (struct access){.save = save_record, .context = admin};
    access_open(&admin->access, options->access, options->admin_key);
    admin->observer = (struct observer){.event = live_note_event,
                                        .record = live_note_record,
                                        .content_changed = on_content_changed,
                                        .cluster_changed = on_cluster_changed,
                                        .turn_ended = on_turn_ended};
    app_observe(app, &admin->observer);

    uv_poll_init(uv, &admin->sockets,
                 MHD_get_daemon_info(admin->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    uv_poll_start(&admin->sockets, UV_READABLE, on_sockets);
    uv_async_init(uv, &admin->wake, on_wake);
    uv_timer_init(uv, &admin->tick);
    uv_timer_start(&admin->tick, on_tick, TICK_MS, TICK_MS); /* It stops when nothing needs it. */
    uv_timer_init(uv, &admin->second);
    uv_timer_start(&admin->second, on_second, 1000, 0);
    if (options->peers) join_cluster(admin);
    return admin;
}

int admin_port(const struct admin *admin) {
    return admin->port;
}

bool admin_setup_link(struct admin *admin, char *link, size_t link_size) {
    if (admin->access.accounts.count) return false;
    char secret[SECRET_SIZE], host[LISTEN_HOST_SIZE], origin[ORIGIN_SIZE];
    /* The links that other nodes have printed stay good. */
    if (app_nodes(admin->app).count <= 1) access_withdraw_setup(&admin->access);
    access_offer_setup(&admin->access, app_now_ms(admin->app), secret);
    listen_host(admin->options.address, host);
    bool anywhere = text_equal(host, "0.0.0.0") || text_equal(host, "[::]");
    if (!origin_public(admin, origin))
        text_format(origin, sizeof origin, "http://%s:%d", anywhere ? "127.0.0.1" : host,
                    admin->port);
    text_format(link, link_size, "%s/#/setup?token=%s", origin, secret);
    return true;
}

void admin_stop(struct admin *admin, void (*stopped)(void *context), void *context) {
    admin->stop.begun = true;
    admin->stop.deadline_ms = app_now_ms(admin->app) + STOP_WITHIN_MS;
    admin->stop.done = stopped;
    admin->stop.context = context;
    int listener = MHD_quiesce_daemon(admin->daemon);
    if (listener >= 0) close(listener);
    admin_keep_ticking(admin);
    admin_wake(admin);
}

static void on_closed(uv_handle_t *handle) {
    struct admin *admin = handle->data;
    if (--admin->stop.handles_open) return;
    void (*done)(void *context) = admin->stop.done;
    void *context = admin->stop.context;
    access_close(&admin->access);
    proxies_free(&admin->proxies);
    attempts_free(&admin->attempts);
    attempts_free(&admin->bearer_attempts);
    live_log_free(&admin->live);
    VEC_FREE(admin->requests);
    VEC_FREE(admin->connections);
    VEC_FREE(admin->lingering);
    free(admin);
    done(context);
}

static void finish_stopping(struct admin *admin) {
    /* Work in hand is always waited for: libmicrohttpd aborts if it stops while a connection is
     * suspended. A client that is slow to send or to read is waited for only until the deadline. */
    bool may_wait = app_now_ms(admin->app) < admin->stop.deadline_ms;
    EACH(void *, it, admin->requests) {
        const struct request *request = *it;
        if (may_wait || request->suspended || request->querying) return;
        if (request->front.node && !request->stream.reading) return;
    }
    if (admin->cluster.access.loading || admin->cluster.content.busy) return;

    uv_handle_t *handles[] = {(uv_handle_t *)&admin->sockets, (uv_handle_t *)&admin->wake,
                              (uv_handle_t *)&admin->tick, (uv_handle_t *)&admin->second};
    admin->stop.handles_open = COUNT_OF(handles);
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        handles[i]->data = admin;
        uv_close(handles[i], on_closed);
    }
    MHD_stop_daemon(admin->daemon);
    if (admin->options.peers) receiving_stop(admin);
    EACH(void *, it, admin->requests) {
        struct request *request = *it;
        request->front.gone = true;
        if (request->front.node) relayed_proceed(request);
    }
    exchange_sweep(admin);
    connections_expire(admin, INT64_MAX);
    app_unobserve(admin->app, &admin->observer);
}
