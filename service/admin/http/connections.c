#include "admin/http/connections.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

enum {
    HEADERS_WITHIN_MS = 30000,
    HEADERS_WHEN_FULL_MS = 2000, /* Idle connections make way for those waiting to be accepted. */
    BODY_WITHIN_MS = 120000,
    LINGERERS_MAX = 16,
    LINGER_MS = 3000,
};

struct peer {
    int socket;
    enum awaited awaited;
    int64_t since_ms;
};

struct lingerer {
    uv_tcp_t socket;
    struct admin *admin;
    int64_t deadline_ms;
};

static int socket_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

void peer_notify(void *context, struct MHD_Connection *connection, void **state,
                 enum MHD_ConnectionNotificationCode code) {
    struct admin *admin = context;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        struct peer *peer = *state = mem_alloc(sizeof *peer);
        *peer = (struct peer){socket_of(connection), AWAIT_HEADERS, app_now_ms(admin->app)};
        VEC_PUSH(admin->peers, peer);
    } else {
        VEC_DISCARD(admin->peers, *state);
        free(*state);
    }
}

void peer_await(struct admin *admin, struct MHD_Connection *connection, enum awaited awaited) {
    struct peer *peer =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    peer->awaited = awaited;
    peer->since_ms = app_now_ms(admin->app);
}

bool peer_hung_up(struct MHD_Connection *connection) {
    return poll(&(struct pollfd){socket_of(connection), POLLRDHUP}, 1, 0) > 0;
}

static void free_lingerer(uv_handle_t *socket) {
    free(CONTAINER_OF(socket, struct lingerer, socket));
}

static void close_lingerer(struct lingerer *lingerer) {
    VEC_DISCARD(lingerer->admin->lingerers, lingerer);
    uv_close((uv_handle_t *)&lingerer->socket, free_lingerer);
}

static void lend_bin(uv_handle_t *socket, size_t suggested, uv_buf_t *bin) {
    (void)socket, (void)suggested;
    static char bytes[64 * 1024];
    *bin = uv_buf_init(bytes, sizeof bytes);
}

static void discard(uv_stream_t *socket, ssize_t size, const uv_buf_t *bin) {
    (void)bin;
    if (size < 0) close_lingerer(CONTAINER_OF(socket, struct lingerer, socket));
}

void peer_linger(struct admin *admin, struct MHD_Connection *connection) {
    if (admin->lingerers.count >= LINGERERS_MAX) return;
    int copy = fcntl(socket_of(connection), F_DUPFD_CLOEXEC, 0);
    if (copy < 0) return;

    struct lingerer *lingerer = mem_alloc(sizeof *lingerer);
    lingerer->admin = admin;
    lingerer->deadline_ms = app_now_ms(admin->app) + LINGER_MS;
    VEC_PUSH(admin->lingerers, lingerer);
    uv_tcp_init(admin->sockets.loop, &lingerer->socket);
    if (uv_tcp_open(&lingerer->socket, copy) != 0) {
        close(copy);
        close_lingerer(lingerer);
    } else if (uv_read_start((uv_stream_t *)&lingerer->socket, lend_bin, discard) != 0) {
        close_lingerer(lingerer);
    }
}

void peers_expire(struct admin *admin, int64_t now_ms) {
    bool full = admin->peers.count >= ADMIN_CONNECTIONS_MAX;
    const int64_t within_ms[] = {[AWAIT_HEADERS] = full ? HEADERS_WHEN_FULL_MS : HEADERS_WITHIN_MS,
                                 [AWAIT_BODY] = BODY_WITHIN_MS,
                                 [AWAIT_NOTHING] = INT64_MAX};
    EACH(void *, it, admin->peers) {
        struct peer *peer = *it;
        if (now_ms - peer->since_ms < within_ms[peer->awaited]) continue;
        shutdown(peer->socket, SHUT_RDWR); /* libmicrohttpd then finds it closed. */
        peer->awaited = AWAIT_NOTHING;
    }
    for (size_t i = admin->lingerers.count; i-- > 0;) {
        struct lingerer *lingerer = admin->lingerers.at[i];
        if (lingerer->deadline_ms <= now_ms) close_lingerer(lingerer);
    }
}
