/* Accepts and dials connections, and reads their frames. */
#include "peer/internal.h"

#include <endian.h>
#include <inttypes.h>
#include <netdb.h>
#include <unistd.h>

enum {
    UNPROVED_MAX = 256,
    UNPROVED_FRAME_BYTES_MAX = 1024,
    READ_BYTES = 64 * 1024,
    KEPT_BYTES_MAX = 1024 * 1024, /* Of an empty buffer's storage. */
};

/* Its clients would otherwise wait for a node that can save nothing more, until it found that out
 * from the database. */
_Noreturn static void exit_as_dead(const struct peer_socket *socket) {
    log_line(LOG_ERROR, "taken_over",
             "Node %" PRId64 " says that this one has been taken over. Stopping.", socket->node);
    _exit(1);
}

static void take_frame(struct peer_socket *socket, struct peer_frame frame) {
    if (frame.kind == FRAME_DEAD && socket->stage >= AWAITS_CHOICE) exit_as_dead(socket);
    if (socket->stage != SOCKET_LINKED) {
        proving_take(socket, frame);
    } else if (frame.kind >= FRAME_TOPIC && frame.kind < FRAME_TOPIC + PEER_TOPIC_COUNT) {
        struct peer_listener *listener = socket->peers->listeners[frame.kind - FRAME_TOPIC];
        if (listener) listener->received(listener, socket->node, frame.bytes, frame.size);
    }
}

static void take_frames(struct peer_socket *socket) {
    struct buffer *in = &socket->in;
    size_t at = 0;
    while (socket->stage != SOCKET_CLOSED && in->size - at >= FRAME_HEAD_BYTES) {
        uint32_t size;
        memcpy(&size, in->bytes + at, sizeof size);
        struct peer_frame frame = {(uint8_t)in->bytes[at + sizeof size],
                                   in->bytes + at + FRAME_HEAD_BYTES, le32toh(size)};
        if (socket->stage != SOCKET_LINKED && frame.size > UNPROVED_FRAME_BYTES_MAX) {
            proving_refuse_stranger(socket);
        } else if (frame.size > PEER_MESSAGE_BYTES_MAX) {
            peer_link_fail_socket(socket, "It sent a message that is too large.");
        } else if (in->size - at - FRAME_HEAD_BYTES < frame.size) {
            break;
        } else {
            take_frame(socket, frame);
            at += FRAME_HEAD_BYTES + frame.size;
        }
    }
    in->size -= at;
    if (at) memmove(in->bytes, in->bytes + at, in->size);
    if (!in->size && in->capacity > KEPT_BYTES_MAX) buffer_free(in);
}

static void make_room(uv_handle_t *handle, size_t suggested, uv_buf_t *room) {
    (void)suggested;
    struct peer_socket *socket = CONTAINER_OF(handle, struct peer_socket, tcp);
    size_t size = socket->stage == SOCKET_LINKED ? READ_BYTES : UNPROVED_FRAME_BYTES_MAX;
    *room = (uv_buf_t){buffer_reserve(&socket->in, size), size};
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *room) {
    (void)room;
    struct peer_socket *socket = CONTAINER_OF(stream, struct peer_socket, tcp);
    if (size < 0) peer_link_fail_socket(socket, "It closed the connection.");
    if (size <= 0) return;
    if (socket->stage == SOCKET_LINKED) socket->quiet_sweeps = socket->peers->unheard_sweeps = 0;
    socket->in.size += (size_t)size;
    take_frames(socket);
}

/* The oldest goes, so that connections that say nothing cannot keep a node out. */
static void limit_unproved(struct peers *peers) {
    size_t count = 0;
    for (size_t i = peers->unlinked.count; i-- > 0;)
        if (!peers->unlinked.at[i]->dialled && ++count > UNPROVED_MAX)
            peer_socket_close(peers->unlinked.at[i]);
}

static void on_connection(uv_stream_t *accepting, int status) {
    if (status) return;
    struct peers *peers = CONTAINER_OF(accepting, struct peers, accepting);
    struct peer_socket *socket = peer_socket_create(peers);
    struct sockaddr_storage from;
    if (uv_accept(accepting, (uv_stream_t *)&socket->tcp) ||
        uv_tcp_getpeername(&socket->tcp, (struct sockaddr *)&from, &(int){sizeof from})) {
        peer_socket_close(socket);
        return;
    }
    listen_host((struct sockaddr *)&from, socket->address);
    uv_read_start((uv_stream_t *)&socket->tcp, make_room, on_read);
    limit_unproved(peers);
}

void connecting_listen(struct peers *peers) {
    if (peers->descriptor < 0 || !app_find_node(peers->app, app_node(peers->app))) return;
    if (uv_tcp_open(&peers->accepting, peers->descriptor) ||
        uv_listen((uv_stream_t *)&peers->accepting, SOMAXCONN, on_connection))
        abort(); /* The socket listens already. */
    peers->descriptor = -1;
}

static void on_connect(uv_connect_t *connecting, int status) {
    struct peer_socket *socket = CONTAINER_OF(connecting, struct peer_socket, connecting);
    if (socket->stage == SOCKET_CLOSED) return;
    const struct node_record *node = app_find_node(socket->peers->app, socket->node);
    if (status || !node) {
        char cause[128];
        text_format(cause, sizeof cause, "Cannot connect: %s.",
                    status ? uv_strerror(status) : "it has stopped");
        peer_link_fail_socket(socket, cause);
        return;
    }
    uv_read_start((uv_stream_t *)&socket->tcp, make_room, on_read);
    proving_greet(socket, node);
}

/* A node's row holds a numeric address, so this does not block. */
static int start_connecting(struct peer_socket *socket) {
    char text[PEER_ADDRESS_SIZE];
    text_copy(text, sizeof text, socket->address);
    char *colon = strrchr(text, ':');
    if (!colon) return UV_EINVAL;
    *colon = text[strcspn(text, "]")] = '\0';
    struct addrinfo *found,
        hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICHOST | AI_NUMERICSERV};
    if (getaddrinfo(text + (*text == '['), colon + 1, &hints, &found)) return UV_EINVAL;
    int status = uv_tcp_connect(&socket->connecting, &socket->tcp, found->ai_addr, on_connect);
    freeaddrinfo(found);
    return status;
}

void connecting_dial(struct peers *peers, struct link *link) {
    const struct node_record *node = app_find_node(peers->app, link->node);
    if (!node || link->socket || link->dialling || link->rest_sweeps) return;
    struct peer_socket *socket = link->dialling = peer_socket_create(peers);
    socket->stage = AWAITS_CHALLENGE;
    socket->dialled = true;
    socket->node = node->id;
    text_copy(socket->address, sizeof socket->address, node->peer);
    link->rest_sweeps = 1;
    int status = start_connecting(socket);
    if (status) on_connect(&socket->connecting, status);
}
