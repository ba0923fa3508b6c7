/* The listening socket is ours and not libwebsockets', which binds every interface when told
 * 127.0.0.1, spins when descriptors run out, and cannot say why it turns a client away. */
#include "gateway/internal.h"

#include <errno.h>
#include <netinet/tcp.h>

enum {
    ACCEPTS_PER_TURN = 64,
    KERNEL_UNSENT_BYTES = 128 * 1024,
};

void listener_close(struct gateway *gateway) {
    if (gateway->listener < 0) return;
    uv_close((uv_handle_t *)&gateway->accepting, NULL);
    close(gateway->listener);
    gateway->listener = -1;
}

static bool admit(struct connection *connection) {
    struct gateway *gateway = connection->gateway;
    if ((int64_t)gateway->stats.connections > gateway->options.limits.connections) {
        address_refuse(connection, "503 Service Unavailable",
                       "The server has too many connections.");
        return false;
    }
    /* A proxy says whom it speaks for in the handshake, and that address is counted then. */
    return proxies_trust(&gateway->proxies, connection->address) || address_admit(connection);
}

static void take_connection(struct gateway *gateway, int descriptor, struct address address) {
    struct connection *connection = connection_create(gateway, descriptor, address);
    connection->client.calls = gateway->client_calls;
    if (!admit(connection)) {
        close(descriptor);
        connection_free(connection);
        return;
    }
    gateway->stats.connections_accepted++;
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    /* Otherwise the kernel hides megabytes for a client that does not read. */
    setsockopt(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){KERNEL_UNSENT_BYTES},
               sizeof(int));
    socket_events_adopt(connection);
}

static void accept_some(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    struct gateway *gateway = CONTAINER_OF(poll, struct gateway, accepting);
    for (int i = 0; i < ACCEPTS_PER_TURN; i++) {
        struct sockaddr_storage from = {0};
        int descriptor = accept4(gateway->listener, (struct sockaddr *)&from,
                                 &(socklen_t){sizeof from}, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (descriptor >= 0) {
            take_connection(gateway, descriptor, address_of((struct sockaddr *)&from));
            continue;
        }
        if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
            log_line(LOG_WARN, "accept_paused", "Cannot accept for now: %s", strerror(errno));
            uv_poll_stop(poll);
        }
        return;
    }
}

void listener_resume(struct gateway *gateway) {
    if (gateway->listener >= 0 && !uv_is_active((uv_handle_t *)&gateway->accepting))
        uv_poll_start(&gateway->accepting, UV_READABLE, accept_some);
}
