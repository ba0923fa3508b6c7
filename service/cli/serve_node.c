/* What `latch serve` does only as a node of a cluster: its peer port, and leaving in good order. */
#include "base/log.h"
#include "cli/cli.h"
#include "gateway/gateway.h"

#include <unistd.h>

/* Together they are within the 30 s that supervisors commonly wait before they kill. */
enum { HAND_OVER_MS = 12000, SEND_AWAY_MS = 7000, STOP_MS = 25000 };

static bool is_wildcard(const struct sockaddr_storage *address) {
    const void *any = address;
    return address->ss_family == AF_INET6
               ? IN6_IS_ADDR_UNSPECIFIED(&((const struct sockaddr_in6 *)any)->sin6_addr)
               : ((const struct sockaddr_in *)any)->sin_addr.s_addr == htonl(INADDR_ANY);
}

static void cut_off(void *context, bool is_cut_off) {
    struct serve_node *node = context;
    if (is_cut_off)
        app_drain(node->app);
    else if (!node->leaving)
        app_stop_draining(node->app);
}

bool serve_node_open(struct serve_node *node, const struct settings *settings, const char *secret,
                     const char *previous_secret) {
    if (!secret)
        return cli_error("With --database, set LATCH_TOKEN_SECRET, the same for every node. Make "
                         "one with `openssl rand -hex 32`.");
    struct peers_options options = {
        .secret = secret, .previous_secret = previous_secret, .cut_off = cut_off, .context = node};
    const struct endpoint *advertised =
        *settings->peer_advertise.host ? &settings->peer_advertise : &settings->peer;
    if (!endpoint_resolve(&settings->peer, &options.address) ||
        !endpoint_resolve(advertised, &options.advertised))
        return false;
    if (is_wildcard(&options.advertised))
        return cli_error("Other nodes cannot connect to %s. Give --peer this machine's private "
                         "address, or say with --peer-advertise where they reach it.",
                         advertised->host);
    node->drain_delay_ms = settings->drain_delay_ms;
    char error[512];
    node->peers = peers_open(&options, error, sizeof error);
    return node->peers || cli_error("%s", error);
}

void serve_node_start(struct serve_node *node, uv_loop_t *uv, struct app *app) {
    node->app = app;
    peers_start(node->peers, uv, app);
}

static void exit_when_overdue(void *context) {
    (void)context;
    uv_sleep(STOP_MS);
    log_line(LOG_ERROR, "stop_timed_out",
             "Could not finish stopping within %d s. Is the database reachable? Nothing that a "
             "client was told is lost, and other nodes take over what this one held.",
             STOP_MS / 1000);
    _exit(1);
}

/* On a thread, since any of the others may be waiting for the database, which has no limit. */
void serve_node_limit_stopping(void) {
    uv_thread_t thread;
    if (uv_thread_create(&thread, exit_when_overdue, NULL) == 0) pthread_detach(thread);
}

/* The gateway's sweeps wake the loop, so no wait overruns by much. */
void serve_node_leave(struct serve_node *node, uv_loop_t *uv, struct gateway *gateway) {
    node->leaving = true;
    app_drain(node->app);
    /* Until a balancer has seen /readyz fail it sends requests, and closing would lose them. */
    uint64_t noticed_ms = uv_now(uv) + (uint64_t)node->drain_delay_ms;
    uint64_t end_ms = uv_now(uv) + HAND_OVER_MS;
    while (!app_drained(node->app) && app_health(node->app) < NODE_LAPSED && uv_now(uv) < end_ms)
        uv_run(uv, UV_RUN_ONCE);
    if (!app_drained(node->app))
        log_line(LOG_WARN, "drain_unfinished", "Not all could be handed to other nodes");
    while (uv_now(uv) < noticed_ms) uv_run(uv, UV_RUN_ONCE);

    gateway_drain(gateway);
    end_ms = uv_now(uv) + SEND_AWAY_MS;
    while (!gateway_drained(gateway) && uv_now(uv) < end_ms) uv_run(uv, UV_RUN_ONCE);
}
