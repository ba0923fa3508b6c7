#include "gateway/websockets.h"

#include "base/log.h"

#include <sys/resource.h>

enum {
    HEADER_BYTES_MAX = 16 * 1024, /* Browsers send the whole site's cookies. */
    DESCRIPTORS_KEPT = 1024,      /* For the database and the admin port. */
};

const char websockets_missing[] =
    "libwebsockets cannot use libuv. Is libwebsockets-evlib-uv installed?";

int64_t websockets_fit_descriptors(int64_t connections) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return connections;
    rlim_t kept = MIN(DESCRIPTORS_KEPT, limit.rlim_max / 2);
    limit.rlim_cur = MIN((rlim_t)connections + kept, limit.rlim_max);
    if (setrlimit(RLIMIT_NOFILE, &limit) != 0) return connections;
    int64_t allowed = (int64_t)(limit.rlim_cur - kept);
    if (allowed < connections)
        log_line(LOG_WARN, "few_descriptors",
                 "The system allows %llu descriptors, which is enough for %lld connections",
                 (unsigned long long)limit.rlim_max, (long long)allowed);
    return allowed;
}

/* Clients can cause these at will, and what matters among them is reported in our own words. */
static void log_library_line(int level, const char *line) {
    (void)level;
    log_line(LOG_DEBUG, "libwebsockets", "%.*s", (int)strcspn(line, "\n"), line);
}

struct lws_vhost *websockets_start(uv_loop_t *uv, int port, const struct lws_protocols *protocols,
                                   void *user, struct lws_context **context) {
    /* Its own liveness check counts only pongs, and keeps a sorted list of all connections. */
    static const lws_retry_bo_t no_liveness_check = {0};
    struct lws_context_creation_info info = {
        .port = port,
        .user = user,
        .protocols = protocols,
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
        .foreign_loops = (void *[]){uv},
        .pcontext = context,
        .max_http_header_data = HEADER_BYTES_MAX,
        .retry_and_idle_policy = &no_liveness_check,
        .gid = -1,
        .uid = -1,
    };
    lws_set_log_level(LLL_ERR | LLL_WARN, log_library_line);
    *context = lws_create_context(&info);
    return *context ? lws_create_vhost(*context, &info) : NULL;
}
