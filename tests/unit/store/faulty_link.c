#include "unit/store/faulty_link.h"

#include "base/buffer.h"
#include "base/text.h"
#include "unit/store/postgres.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { SYNC_MESSAGE_SIZE = 5, CHUNK_SIZE = 1 << 16 };

/* It serves one connection at a time, which is all that a store has. */
struct faulty_link {
    char url[600];
    int listener, server_port;
    pthread_t thread;
    atomic_int fault, round_trips;
    atomic_int orphan; /* The server's end of a connection whose client was cut off, or 0. */
    struct buffer delayed;
};

static struct sockaddr_in loopback(int port) {
    return (struct sockaddr_in){AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}};
}

static void send_all(int socket, const char *bytes, size_t size) {
    for (ssize_t sent; size && (sent = send(socket, bytes, size, MSG_NOSIGNAL)) > 0; bytes += sent)
        size -= (size_t)sent;
}

static bool receive(int socket, struct buffer *into) {
    ssize_t size = recv(socket, buffer_reserve(into, CHUNK_SIZE), CHUNK_SIZE, 0);
    if (size > 0) into->size += (size_t)size;
    return size > 0;
}

static bool ends_with(const struct buffer *bytes, const char *end, size_t size, size_t after) {
    return bytes->size >= size + after &&
           !memcmp(bytes->bytes + bytes->size - after - size, end, size);
}

/* Until ReadyForQuery, or the end of the connection. */
static void discard_reply(int server) {
    struct buffer reply = {0};
    while (!ends_with(&reply, "Z\0\0\0\5", 5, 1) && receive(server, &reply)) continue;
    buffer_free(&reply);
}

/* Returns whether the server's end stays open. */
static bool strike(struct faulty_link *link, enum link_fault fault, int client, int server,
                   struct buffer *call) {
    bool is_script = *call->bytes == 'Q'; /* It is one message, and a short one. */
    while (!is_script && !ends_with(call, "S\0\0\0\4", SYNC_MESSAGE_SIZE, 0) &&
           receive(client, call))
        continue;
    if (fault == LINK_LOSE_REPLY) send_all(server, call->bytes, call->size);
    if (fault == LINK_FREEZE || fault == LINK_HALF_OPEN)
        send_all(server, call->bytes, call->size - SYNC_MESSAGE_SIZE);
    if (fault == LINK_LOSE_REPLY || fault == LINK_FREEZE) discard_reply(server);
    if (fault == LINK_DELAY) buffer_add(&link->delayed, call->bytes, call->size);
    return fault == LINK_HALF_OPEN || fault == LINK_DELAY;
}

static bool relay(struct faulty_link *link, int client, int server) {
    struct buffer bytes = {0};
    bool stays_open = false, server_spoke = true;
    for (struct pollfd ends[] = {{client, POLLIN}, {server, POLLIN}}; poll(ends, 2, -1) > 0;) {
        bool from_server = ends[1].revents;
        bytes.size = 0;
        if (!receive(from_server ? server : client, &bytes)) break;
        link->round_trips += server_spoke && !from_server;
        server_spoke = from_server;
        enum link_fault fault =
            from_server ? LINK_SOUND : atomic_exchange(&link->fault, LINK_SOUND);
        if (fault) {
            stays_open = strike(link, fault, client, server, &bytes);
            break;
        }
        send_all(from_server ? client : server, bytes.bytes, bytes.size);
    }
    buffer_free(&bytes);
    return stays_open;
}

static void *serve(void *context) {
    struct faulty_link *link = context;
    for (int client; (client = accept(link->listener, NULL, NULL)) >= 0; close(client)) {
        struct sockaddr_in address = loopback(link->server_port);
        int server = socket(AF_INET, SOCK_STREAM, 0);
        if (connect(server, (struct sockaddr *)&address, sizeof address)) abort();
        setsockopt(server, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        if (relay(link, client, server)) server = atomic_exchange(&link->orphan, server);
        if (server) close(server);
    }
    return NULL;
}

struct faulty_link *faulty_link_open(const char *url) {
    struct faulty_link *link = mem_alloc(sizeof *link);
    PGconn *connection = test_database_connect(url);
    link->server_port = atoi(PQport(connection));
    PQfinish(connection);

    struct sockaddr_in address = loopback(0);
    link->listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(link->listener, (struct sockaddr *)&address, sizeof address) ||
        getsockname(link->listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) ||
        listen(link->listener, 8) || pthread_create(&link->thread, NULL, serve, link))
        abort();
    text_format(link->url, sizeof link->url, "%s&port=%d&sslmode=disable", url,
                ntohs(address.sin_port));
    return link;
}

const char *faulty_link_url(const struct faulty_link *link) {
    return link->url;
}

void faulty_link_fail_next(struct faulty_link *link, enum link_fault fault) {
    link->fault = fault;
}

bool faulty_link_mend(struct faulty_link *link) {
    return atomic_exchange(&link->fault, LINK_SOUND) == LINK_SOUND;
}

void faulty_link_deliver(struct faulty_link *link) {
    send_all(link->orphan, link->delayed.bytes, link->delayed.size);
    discard_reply(link->orphan);
    link->delayed.size = 0;
}

int faulty_link_round_trips(const struct faulty_link *link) {
    return link->round_trips;
}

void faulty_link_close(struct faulty_link *link) {
    shutdown(link->listener, SHUT_RDWR);
    pthread_join(link->thread, NULL);
    close(link->listener);
    if (link->orphan) close(link->orphan);
    buffer_free(&link->delayed);
    free(link);
}
