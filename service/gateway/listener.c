/* The listening socket is ours and not libwebsockets', which binds every interface when told
 * 127.0.0.1, spins when descriptors run out, and cannot say why it turns a client away. */
#include "base/listen.h"
#include "base/text.h"
#include "gateway/connection.h"

#include <errno.h>
#include <netinet/tcp.h>

enum {
    ACCEPTS_PER_TURN = 64,
    KERNEL_UNSENT_BYTES = 128 * 1024,
};

bool listener_open(struct gateway *gateway, char *error, size_t error_size) {
    gateway->listener = listen_at((const struct sockaddr *)&gateway->options.address, "game",
                                  &gateway->port, error, error_size);
    return gateway->listener >= 0;
}

void listener_close(struct gateway *gateway) {
    uv_close((uv_handle_t *)&gateway->accepting, NULL);
    close(gateway->listener);
}

void handshake_refuse(int descriptor, const char *status, const char *sentence) {
    char text[4096];
    /* Closing with the request unread would reset the connection, and might lose the answer. */
    recv(descriptor, text, sizeof text, MSG_DONTWAIT);
    text_format(text, sizeof text,
                "HTTP/1.1 %s\r\nContent-Type: text/plain\r\nContent-Length: %zu\r\n"
                "Connection: close\r\n\r\n%s\n",
                status, strlen(sentence) + 1, sentence);
    send(descriptor, text, strlen(text), MSG_DONTWAIT | MSG_NOSIGNAL);
}

static void refuse_connection(struct connection *connection, const char *status,
                              const char *sentence) {
    struct gateway *gateway = connection->gateway;
    gateway->stats.connections_refused++;
    handshake_refuse(connection->descriptor, status, sentence);
    if (!log_allowed(&gateway->log_limit, "connection_refused", gateway_now_ms(gateway))) return;
    char key[ADDRESS_KEY_SIZE];
    address_key(connection->address, key);
    log_line(LOG_WARN, "connection_refused", "From %s: %s", key, sentence);
}

bool peer_admit(struct connection *connection) {
    struct gateway *gateway = connection->gateway;
    char key[ADDRESS_KEY_SIZE];
    address_key(connection->address, key);
    struct peer *peer = map_get(&gateway->peers, key);
    if (!peer) {
        peer = mem_alloc(sizeof *peer);
        memcpy(peer->key, key, sizeof key);
        map_put(&gateway->peers, peer->key, peer);
    }
    if (peer->connections >= gateway->options.limits.connections_per_address) {
        refuse_connection(connection, "429 Too Many Requests",
                          "This address has too many connections.");
        return false;
    }
    peer->connections++;
    connection->peer = peer;
    return true;
}

static struct rate guest_rate(const struct gateway *gateway) {
    double per_minute = (double)gateway->options.limits.guests_per_minute;
    return (struct rate){per_minute / 60, per_minute};
}

bool peer_spend_guest(struct connection *connection) {
    const struct gateway *gateway = connection->gateway;
    return allowance_spend(&connection->peer->guests, guest_rate(gateway), 1,
                           gateway_now_ms(gateway));
}

void peers_sweep(struct gateway *gateway) {
    VEC(struct peer *) idle = {0};
    MAP_EACH(struct peer, peer, &gateway->peers) {
        if (!peer->connections &&
            allowance_spent(&peer->guests, guest_rate(gateway), gateway_now_ms(gateway)) == 0)
            VEC_PUSH(idle, peer);
    }
    EACH(struct peer *, peer, idle) free(map_remove(&gateway->peers, (*peer)->key));
    VEC_FREE(idle);
}

static bool admit(struct connection *connection) {
    struct gateway *gateway = connection->gateway;
    if (gateway->all.count > gateway->options.limits.connections) {
        refuse_connection(connection, "503 Service Unavailable",
                          "The server has too many connections.");
        return false;
    }
    /* A proxy says whom it speaks for in the handshake, and that address is counted then. */
    return proxies_trust(&gateway->proxies, connection->address) || peer_admit(connection);
}

static void take_connection(struct gateway *gateway, int descriptor, struct address address) {
    struct connection *connection = connection_create(gateway, descriptor, address);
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
    socket_adopt(connection);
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
    if (!uv_is_active((uv_handle_t *)&gateway->accepting))
        uv_poll_start(&gateway->accepting, UV_READABLE, accept_some);
}
