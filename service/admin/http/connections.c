/* The sockets under the requests. libmicrohttpd's own timeout is for silence only, so a client that
 * trickles its request would keep a connection for ever. The deadlines here cover all of it. */
#include "admin/http/server.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

enum {
    HEADERS_WITHIN_MS = 30000,
    HEADERS_WHEN_FULL_MS = 2000, /* Idle connections make way for those waiting to be accepted. */
    BODY_WITHIN_MS = 120000,
    LINGERING_MAX = 16,
    LINGER_MS = 3000,
};

struct http_connection {
    int socket;
    enum awaited awaited;
    int64_t since_ms;
};

struct lingering_socket {
    uv_tcp_t socket;
    struct admin *admin;
    int64_t deadline_ms;
};

static int socket_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

void connections_notify(void *context, struct MHD_Connection *connection, void **state,
                        enum MHD_ConnectionNotificationCode code) {
    struct admin *admin = context;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        struct http_connection *tracked = *state = mem_alloc(sizeof *tracked);
        *tracked =
            (struct http_connection){socket_of(connection), AWAIT_HEADERS, app_now_ms(admin->app)};
        VEC_PUSH(admin->connections, tracked);
    } else {
        VEC_DISCARD(admin->connections, *state);
        free(*state);
        /* At its limit libmicrohttpd stops listening, and starts again only in the run after a
         * connection has closed. No descriptor or timeout of its own asks for that run. */
        admin_wake(admin);
    }
}

void connections_await(struct admin *admin, struct MHD_Connection *connection,
                       enum awaited awaited) {
    struct http_connection *tracked =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    tracked->awaited = awaited;
    tracked->since_ms = app_now_ms(admin->app);
}

bool connections_hung_up(struct MHD_Connection *connection) {
    return poll(&(struct pollfd){socket_of(connection), POLLRDHUP}, 1, 0) > 0;
}

static void free_lingering(uv_handle_t *socket) {
    free(CONTAINER_OF(socket, struct lingering_socket, socket));
}

static void close_lingering(struct lingering_socket *lingering) {
    VEC_DISCARD(lingering->admin->lingering, lingering);
    uv_close((uv_handle_t *)&lingering->socket, free_lingering);
}

static void lend_buffer(uv_handle_t *socket, size_t suggested, uv_buf_t *buffer) {
    (void)socket, (void)suggested;
    static char bytes[64 * 1024];
    *buffer = uv_buf_init(bytes, sizeof bytes);
}

static void discard(uv_stream_t *socket, ssize_t size, const uv_buf_t *buffer) {
    (void)buffer;
    if (size < 0) close_lingering(CONTAINER_OF(socket, struct lingering_socket, socket));
}

void connections_linger(struct admin *admin, struct MHD_Connection *connection) {
    if (admin->lingering.count >= LINGERING_MAX) return;
    int copy = fcntl(socket_of(connection), F_DUPFD_CLOEXEC, 0);
    if (copy < 0) return;

    struct lingering_socket *lingering = mem_alloc(sizeof *lingering);
    lingering->admin = admin;
    lingering->deadline_ms = app_now_ms(admin->app) + LINGER_MS;
    VEC_PUSH(admin->lingering, lingering);
    uv_tcp_init(admin->sockets.loop, &lingering->socket);
    if (uv_tcp_open(&lingering->socket, copy) != 0) {
        close(copy);
        close_lingering(lingering);
    } else if (uv_read_start((uv_stream_t *)&lingering->socket, lend_buffer, discard) != 0) {
        close_lingering(lingering);
    }
}

void connections_expire(struct admin *admin, int64_t now_ms) {
    bool full = admin->connections.count >= ADMIN_CONNECTIONS_MAX;
    const int64_t within_ms[] = {[AWAIT_HEADERS] = full ? HEADERS_WHEN_FULL_MS : HEADERS_WITHIN_MS,
                                 [AWAIT_BODY] = BODY_WITHIN_MS,
                                 [AWAIT_NOTHING] = INT64_MAX};
    EACH(void *, it, admin->connections) {
        struct http_connection *tracked = *it;
        if (now_ms - tracked->since_ms < within_ms[tracked->awaited]) continue;
        shutdown(tracked->socket, SHUT_RDWR); /* libmicrohttpd then finds it closed. */
        tracked->awaited = AWAIT_NOTHING;
    }
    for (size_t i = admin->lingering.count; i-- > 0;) {
        struct lingering_socket *lingering = admin->lingering.at[i];
        if (lingering->deadline_ms <= now_ms) close_lingering(lingering);
    }
}
